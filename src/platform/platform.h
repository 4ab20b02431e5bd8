/* The Lua modules that reach the operating system and the screen. */
#ifndef WITS_PLATFORM_PLATFORM_H
#define WITS_PLATFORM_PLATFORM_H

#include <lua.h>

int wits_open_system(lua_State *L);

#endif
