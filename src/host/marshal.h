/* The only way between a run's Lua state and its host's: plain data, copied. */
#ifndef WITS_HOST_MARSHAL_H
#define WITS_HOST_MARSHAL_H

#include <lua.h>

/* Pushes on `to` copies of the top `count` values of `from`: nil, booleans, numbers, strings and
 * tables of those, without their metatables. No code of `from` runs and it allocates no object.
 * Errors are raised in `to`, and may leave extra values on the stack of `from`. */
void wits_marshal(lua_State *from, lua_State *to, int count);

#endif
