#include "lua/base/lua_version.h"

#include <lauxlib.h>
#include <stdlib.h>
#include <string.h>

/* Only this text tells the releases of 5.4 apart, and a host need not export it. */
#pragma weak lua_ident

static long running_release(void) {
    static const char PREFIX[] = "Lua 5.4.";
    const char *ident = lua_ident, *found = ident ? strstr(ident, PREFIX) : NULL;
    return found ? strtol(found + strlen(PREFIX), NULL, 10) : LUA_VERSION_RELEASE_NUM % 100;
}

void wits_check_lua_version(lua_State *L) {
    luaL_checkversion(L);
    int running = (int)running_release(), built = LUA_VERSION_RELEASE_NUM % 100;
    if (running < 4)
        luaL_error(L, "wits needs Lua 5.4.4 or a later 5.4, and this is Lua 5.4.%d", running);
    /* 5.4.5 is not binary compatible with any other release: see lua_resetthread. */
    if ((running == 5) != (built == 5))
        luaL_error(L, "wits was built for Lua 5.4.%d, and this is Lua 5.4.%d: build it again",
                   built, running);
}
