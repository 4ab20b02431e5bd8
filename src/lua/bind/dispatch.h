/* Lends a Lua thread to the core, for the scripts that it has to run. */
#ifndef WITS_BIND_DISPATCH_H
#define WITS_BIND_DISPATCH_H

#include "lua/bind/binding.h"

/* Lets the core run scripts on this thread, until wits_end_dispatch raises any fault of theirs. */
void wits_begin_dispatch(lua_State *L, wits_binding *binding);
void wits_end_dispatch(lua_State *L, wits_binding *binding);
/* Drains the queue, unless a callback is under way. */
void wits_dispatch(lua_State *L, wits_binding *binding);

#endif
