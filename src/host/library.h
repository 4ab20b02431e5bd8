/* The library's modules, for each Lua state that the executable makes. */
#ifndef WITS_HOST_LIBRARY_H
#define WITS_HOST_LIBRARY_H

#include <lua.h>

/* Makes `require` give `open`'s result for `name`. */
void wits_preload(lua_State *L, const char *name, lua_CFunction open);

/* Opens Lua's own libraries and lets `require` find those of wits, with the Lua half in `folder`.
 */
void wits_open_library(lua_State *L, const char *folder);

#endif
