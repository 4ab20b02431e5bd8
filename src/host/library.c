#include "host/library.h"

#include <lauxlib.h>
#include <lualib.h>

#include "lua/base/modules.h"
#include "os/os.h"

void wits_preload(lua_State *L, const char *name, lua_CFunction open) {
    luaL_getsubtable(L, LUA_REGISTRYINDEX, LUA_PRELOAD_TABLE);
    lua_pushcfunction(L, open);
    lua_setfield(L, -2, name);
    lua_pop(L, 1);
}

void wits_open_library(lua_State *L, const char *folder) {
    luaL_openlibs(L);
    wits_preload(L, "wits.core", luaopen_wits_core);
    wits_preload(L, "wits.sandbox", luaopen_wits_sandbox);
    wits_preload(L, "wits.codec", luaopen_wits_codec);
    wits_preload(L, "wits.journal", luaopen_wits_journal);
    wits_preload(L, "wits.packing", luaopen_wits_packing);
    wits_preload(L, "wits.os.system", wits_open_system);

    lua_getglobal(L, LUA_LOADLIBNAME);
    lua_pushfstring(L, "%s/?.lua;%s/?/init.lua;", folder, folder);
    lua_getfield(L, -2, "path");
    lua_concat(L, 2);
    lua_setfield(L, -2, "path");
    lua_pop(L, 1);
}
