/* A script's own coroutines. Hooks belong to one coroutine, so the watch must know which runs. */
#include "lua/sandbox/line_hook.h"
#include "lua/sandbox/sandbox.h"
#include "lua/sandbox/watch.h"

#include <lauxlib.h>

/* Lua 5.4.4 does not count closes that start closes, and would overflow the C stack. */
enum { DEEPEST_CLOSE = 190 };

static lua_State *check_coroutine(lua_State *L) {
    luaL_checktype(L, 1, LUA_TTHREAD);
    return lua_tothread(L, 1);
}

static int reset(lua_State *L, lua_State *coroutine) {
    wits_line_hook_pass(L, coroutine);
    wits_watch *watch = wits_watch_here();
    wits_watch_frame frame;
    wits_watch_enter(watch, &frame, coroutine, NULL);
    int status = lua_resetthread(coroutine);
    wits_watch_leave(watch, &frame);
    return status;
}

/* Takes the top `arguments` values. Gives the number of results, or -1 and an error value. */
static int resume(lua_State *L, lua_State *coroutine, int arguments) {
    if (!lua_checkstack(coroutine, arguments)) luaL_error(L, "too many arguments to resume");
    lua_xmove(L, coroutine, arguments);
    wits_watch *watch = wits_watch_here();
    wits_watch_frame frame;
    int results = 0;
    wits_watch_enter(watch, &frame, coroutine, NULL);
    int status = wits_line_hook_resume(coroutine, L, arguments, &results);
    wits_watch_leave(watch, &frame);
    if (wits_watch_stopping(watch)) {
        if (lua_status(coroutine) == LUA_YIELD && reset(L, coroutine) != LUA_OK)
            lua_pop(coroutine, 1);
        wits_watch_check(L);
    }
    if (status > LUA_YIELD) {
        lua_xmove(coroutine, L, 1);
        return -1;
    }
    if (!lua_checkstack(L, results + 1)) {
        lua_pop(coroutine, results);
        luaL_error(L, "too many results to resume");
    }
    lua_xmove(coroutine, L, results);
    return results;
}

int wits_sandbox_resume(lua_State *L) {
    int results = resume(L, check_coroutine(L), lua_gettop(L) - 1);
    lua_pushboolean(L, results >= 0);
    lua_replace(L, 1);
    return lua_gettop(L);
}

static int resume_wrapped(lua_State *L) {
    lua_State *coroutine = lua_tothread(L, lua_upvalueindex(1));
    int results = resume(L, coroutine, lua_gettop(L));
    if (results >= 0) return results;
    if (lua_status(coroutine) > LUA_YIELD) {
        lua_xmove(L, coroutine, 1);
        reset(L, coroutine);
        lua_xmove(coroutine, L, 1);
    }
    if (lua_type(L, -1) == LUA_TSTRING) {
        luaL_where(L, 1);
        lua_insert(L, -2);
        lua_concat(L, 2);
    }
    return lua_error(L);
}

int wits_sandbox_wrap(lua_State *L) {
    luaL_checktype(L, 1, LUA_TFUNCTION);
    lua_State *coroutine = lua_newthread(L);
    lua_pushvalue(L, 1);
    lua_xmove(L, coroutine, 1);
    lua_pushcclosure(L, resume_wrapped, 1);
    return 1;
}

int wits_sandbox_close(lua_State *L) {
    lua_State *coroutine = check_coroutine(L);
    lua_Debug level;
    if (lua_status(coroutine) == LUA_OK && lua_getstack(coroutine, 0, &level))
        return luaL_error(L, "cannot close a %s coroutine", coroutine == L ? "running" : "normal");
    int depth = 0;
    for (const wits_watch_frame *frame = wits_watch_here()->frame; frame; frame = frame->outer)
        depth++;
    if (depth > DEEPEST_CLOSE) return luaL_error(L, "C stack overflow");

    bool is_clean = reset(L, coroutine) == LUA_OK;
    lua_pushboolean(L, is_clean);
    if (is_clean) return 1;
    lua_xmove(coroutine, L, 1);
    return 2;
}
