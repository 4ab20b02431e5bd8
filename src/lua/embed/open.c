/* Puts the library into a Lua state, with no file on any path.
 *
 * Engines take functions away from their scripts, replace `require` and empty `package.loaded`. So
 * the library's modules have globals of their own, copied at the opening, and their own `require`.
 */
#include "lua/base/modules.h"
#include "lua/embed/embed.h"
#include "lua/embed/modules.h"

/* Its address is the registry's key for that `require`. */
static const char REQUIRE_KEY;

#define LOADED lua_upvalueindex(1)
#define GLOBALS lua_upvalueindex(2)
#define ENGINES_REQUIRE lua_upvalueindex(3)

static const luaL_Reg IN_C[] = {
    {"wits.sandbox", luaopen_wits_sandbox}, {"wits.codec", luaopen_wits_codec},
    {"wits.journal", luaopen_wits_journal}, {"wits.packing", luaopen_wits_packing},
    {"wits.core", luaopen_wits_core},       {NULL, NULL}};

static const char *const STANDARD[] = {
    "_VERSION", "assert",    "collectgarbage", "error",    "getmetatable", "ipairs", "load",
    "next",     "pairs",     "pcall",          "rawequal", "rawget",       "rawlen", "rawset",
    "require",  "select",    "setmetatable",   "tonumber", "tostring",     "type",   "xpcall",
    "package",  "coroutine", "debug",          "io",       "math",         "os",     "string",
    "table",    "utf8"};

/* Pushes nothing if the module is not one of the library's. */
static bool push_loader(lua_State *L, const char *name) {
    for (const luaL_Reg *module = IN_C; module->name; module++) {
        if (strcmp(module->name, name) != 0) continue;
        lua_pushcfunction(L, module->func);
        return true;
    }
    for (const wits_packed_module *module = wits_packed_modules; module->name; module++) {
        if (strcmp(module->name, name) != 0) continue;
        if (luaL_loadbufferx(L, (const char *)module->text, module->length, module->chunk, "t"))
            lua_error(L);
        lua_pushvalue(L, GLOBALS);
        lua_setupvalue(L, -2, 1);
        return true;
    }
    return false;
}

static int require(lua_State *L) {
    const char *name = luaL_checkstring(L, 1);
    if (lua_getfield(L, LOADED, name) != LUA_TNIL) return 1;
    bool is_ours = push_loader(L, name);
    if (!is_ours) lua_pushvalue(L, ENGINES_REQUIRE);
    lua_pushvalue(L, 1);
    lua_call(L, 1, 1);
    if (!is_ours) return 1;
    lua_pushvalue(L, -1);
    lua_setfield(L, LOADED, name);
    luaL_getsubtable(L, LUA_REGISTRYINDEX, LUA_LOADED_TABLE); /* where tracebacks look */
    lua_pushvalue(L, -2);
    lua_setfield(L, -2, name);
    lua_pop(L, 1);
    return 1;
}

/* Without the metamethods by which an engine may have made its globals strict. */
static int push_global(lua_State *L, const char *name) {
    lua_pushglobaltable(L);
    lua_pushstring(L, name);
    int type = lua_rawget(L, -2);
    lua_remove(L, -2);
    return type;
}

static void check_state(lua_State *L) {
    for (size_t i = 0; i < WITS_COUNT(STANDARD); i++, lua_pop(L, 1))
        if (push_global(L, STANDARD[i]) == LUA_TNIL)
            luaL_error(L,
                       "wits needs Lua's standard libraries, and the state has no '%s': open them "
                       "all, and call wits_lua_open before you remove any",
                       STANDARD[i]);
    luaL_getsubtable(L, LUA_REGISTRYINDEX, LUA_LOADED_TABLE);
    if (lua_getfield(L, -1, "wits.core") != LUA_TNIL)
        luaL_error(L, "the state has another copy of wits: call wits_lua_open before require");
    lua_pop(L, 2);
}

static void replace_with_copy(lua_State *L) {
    int original = lua_gettop(L);
    lua_newtable(L);
    for (lua_pushnil(L); lua_next(L, original);) {
        lua_pushvalue(L, -2);
        lua_insert(L, -2);
        lua_rawset(L, original + 1);
    }
    lua_replace(L, original);
}

static void push_require(lua_State *L) {
    lua_newtable(L);
    push_global(L, "string"); /* the very table that holds the methods of strings */
    lua_setfield(L, -2, "string");
    lua_newtable(L);
    int globals = lua_gettop(L);
    for (size_t i = 0; i < WITS_COUNT(STANDARD); i++) {
        if (push_global(L, STANDARD[i]) == LUA_TTABLE) replace_with_copy(L);
        lua_setfield(L, globals, STANDARD[i]);
    }
    lua_pushvalue(L, globals);
    lua_setfield(L, globals, "_G");
    push_global(L, "require");
    lua_pushcclosure(L, require, 3);

    lua_getupvalue(L, -1, 2);
    lua_pushvalue(L, -2);
    lua_setfield(L, -2, "require");
    lua_pop(L, 1);
}

static void preload(lua_State *L, const char *name) {
    luaL_getsubtable(L, LUA_REGISTRYINDEX, LUA_PRELOAD_TABLE);
    lua_pushvalue(L, -2);
    lua_setfield(L, -2, name);
    lua_pop(L, 1);
}

int wits_open_modules(lua_State *L) {
    luaL_checkversion(L);
    if (lua_rawgetp(L, LUA_REGISTRYINDEX, &REQUIRE_KEY) != LUA_TNIL) return 0;
    check_state(L);
    /* Now, since they wrap standard functions. Opening one again does no harm. */
    for (const luaL_Reg *module = IN_C; module->name; module++) {
        lua_pushcfunction(L, module->func);
        lua_call(L, 0, 0);
    }
    push_require(L);
    preload(L, "wits");
    preload(L, "wits.assert");
    lua_rawsetp(L, LUA_REGISTRYINDEX, &REQUIRE_KEY);
    return 0;
}

void wits_push_engine_function(lua_State *L, const char *name) {
    lua_rawgetp(L, LUA_REGISTRYINDEX, &REQUIRE_KEY);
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
    bool ok = wits_need_state_to_call(&api, L);
    if (ok) lua_pushcfunction(L, wits_open_modules);
    ok = ok && wits_pcall(&api, L, 0, &(wits_status){WITS_INVALID});
    return wits_status_with_message(&api, ok, message, capacity);
}
