/* The Lua modules on the two sides of the door. */
#ifndef WITS_HOST_RUN_H
#define WITS_HOST_RUN_H

#include <lua.h>

/* wits.run, for the host: opens runs, sends them requests, and takes snapshots. */
int wits_open_run(lua_State *L);

/* wits.host.packing, inside a run: the parts of the picture that are too many for Lua. */
int wits_open_packing(lua_State *L);

#endif
