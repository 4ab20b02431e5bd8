/* A Lua state of its own in an arena, as a Lua module. */
#ifndef WITS_HOST_RUN_H
#define WITS_HOST_RUN_H

#include <lua.h>

/* wits.host.run: opens runs, sends them requests, and takes snapshots. */
int wits_open_run(lua_State *L);

#endif
