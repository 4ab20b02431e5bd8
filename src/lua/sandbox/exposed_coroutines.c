/* The coroutines that scripts have asked for with `coroutine.running`, and which cannot be reused.
 * Nothing short of wrapping that function can tell, and a new coroutine for every action would
 * double what a simple one costs. */
#include "lua/sandbox/sandbox.h"

#include "lua/base/tables.h"
#include "lua/sandbox/watch.h"

#include <lauxlib.h>

/* Its address is the registry's key for a weak set of them. */
static const char KNOWN_KEY;

static void note(lua_State *L) {
    if (lua_rawgetp(L, LUA_REGISTRYINDEX, &KNOWN_KEY) == LUA_TNIL) {
        wits_push_weak_table(L);
        lua_pushvalue(L, -1);
        lua_rawsetp(L, LUA_REGISTRYINDEX, &KNOWN_KEY);
    }
    lua_pushthread(L);
    lua_pushboolean(L, true);
    lua_rawset(L, -3);
    lua_pop(L, 1);
}

/* The host's own coroutines run under no watch, and pass straight through. */
static int running(lua_State *L) {
    const wits_watch *watch = wits_watch_here();
    if (wits_watch_timing(watch) && watch->frame && watch->frame->L == L) note(L);
    return wits_sandbox_standard(L);
}

void wits_track_exposed_coroutines(lua_State *L) {
    int top = lua_gettop(L);
    luaL_getsubtable(L, LUA_REGISTRYINDEX, LUA_LOADED_TABLE);
    if (lua_getfield(L, -1, "coroutine") == LUA_TTABLE &&
        lua_getfield(L, -1, "running") == LUA_TFUNCTION && lua_tocfunction(L, -1) != running) {
        lua_pushcclosure(L, running, 1);
        lua_setfield(L, -2, "running");
    }
    lua_settop(L, top);
}

bool wits_coroutine_is_exposed(lua_State *L, int index) {
    bool known = false;
    if (lua_rawgetp(L, LUA_REGISTRYINDEX, &KNOWN_KEY) != LUA_TNIL) {
        lua_pushvalue(L, index);
        known = lua_rawget(L, -2) != LUA_TNIL;
        lua_pop(L, 1);
    }
    lua_pop(L, 1);
    return known;
}
