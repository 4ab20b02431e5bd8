/* The Lua modules that reach the operating system: signals, the clock and child processes. */
#ifndef WITS_OS_OS_H
#define WITS_OS_OS_H

#include <lua.h>

int wits_open_system(lua_State *L);
int wits_open_process(lua_State *L);

#endif
