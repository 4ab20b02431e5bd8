/* The releases of Lua that wits serves. Reloading reads the bytecode of 5.4, and the specs fail on
 * its releases before 5.4.4. */
#ifndef WITS_BASE_LUA_VERSION_H
#define WITS_BASE_LUA_VERSION_H

#include <lua.h>

#if LUA_VERSION_NUM != 504 || LUA_VERSION_RELEASE_NUM < 50404
#pragma message "These are the headers of " LUA_RELEASE
#error "wits needs Lua 5.4.4 or a later 5.4 (Debian: liblua5.4-dev)"
#endif

/* Only this release has the second parameter. */
#if LUA_VERSION_RELEASE_NUM == 50405
#define lua_resetthread(L) lua_resetthread(L, NULL)
#endif

/* Raises unless the Lua that is running suits the headers that wits was built with. */
void wits_check_lua_version(lua_State *L);

#endif
