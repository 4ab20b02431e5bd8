/* Puts the library into a Lua state, with no file on any path. */
#include "bind/modules.h"
#include "embed/embed.h"
#include "embed/modules.h"

static int load_module(lua_State *L) {
    const wits_packed_module *module = lua_touserdata(L, lua_upvalueindex(1));
    if (luaL_loadbufferx(L, (const char *)module->text, module->length, module->chunk, "t"))
        return lua_error(L);
    lua_pushstring(L, module->name);
    lua_call(L, 1, 1);
    return 1;
}

static void check_libraries(lua_State *L) {
    static const char *const GLOBALS[] = {"pairs", "require", "package", "coroutine", "debug", "io",
                                          "math",  "os",      "string",  "table",     "utf8"};
    lua_pushglobaltable(L);
    for (size_t i = 0; i < WITS_COUNT(GLOBALS); i++, lua_pop(L, 1)) {
        lua_pushstring(L, GLOBALS[i]);
        if (lua_rawget(L, -2) == LUA_TNIL)
            luaL_error(L, "wits needs Lua's standard libraries, and the state has no '%s'",
                       GLOBALS[i]);
    }
}

int wits_open_modules(lua_State *L) {
    static const luaL_Reg IN_C[] = {{"wits.sandbox", luaopen_wits_sandbox},
                                    {"wits.codec", luaopen_wits_codec},
                                    {"wits.core", luaopen_wits_core},
                                    {NULL, NULL}};
    luaL_checkversion(L);
    luaL_getsubtable(L, LUA_REGISTRYINDEX, LUA_PRELOAD_TABLE);
    int preload = lua_gettop(L);
    lua_getfield(L, preload, "wits.core"); /* the last to be set */
    if (lua_tocfunction(L, -1) == luaopen_wits_core) return 0;
    check_libraries(L);
    luaL_getsubtable(L, LUA_REGISTRYINDEX, LUA_LOADED_TABLE);
    if (lua_getfield(L, -1, "wits.core") != LUA_TNIL)
        luaL_error(L, "the state has another copy of wits: call wits_lua_open before require");

    lua_settop(L, preload);
    for (const wits_packed_module *module = wits_packed_modules; module->name; module++) {
        lua_pushlightuserdata(L, (void *)module);
        lua_pushcclosure(L, load_module, 1);
        lua_setfield(L, preload, module->name);
    }
    luaL_setfuncs(L, IN_C, 0);
    return 0;
}

void wits_push_engine_function(lua_State *L, const char *name) {
    lua_getglobal(L, "require");
    lua_pushliteral(L, "wits.engine");
    lua_call(L, 1, 1);
    lua_getfield(L, -1, name);
    lua_remove(L, -2);
}

bool wits_need_state_to_call(wits_api *api, lua_State *L) {
    return wits_need_stack(api, L) &&
           (lua_status(L) == LUA_OK ||
            WITS_REFUSE(api, WITS_INVALID, "L is a coroutine that has yielded or failed"));
}

wits_status wits_lua_open(lua_State *L, char *message, size_t capacity) {
    wits_api api = {0};
    bool fine = wits_need_state_to_call(&api, L);
    if (fine) lua_pushcfunction(L, wits_open_modules);
    fine = fine && wits_attempt(&api, L, 0, &(wits_status){WITS_INVALID});
    return wits_answer_into(&api, fine, message, capacity);
}
