/* The coroutines of states' runs and trees' actions. The core calls these, so none raises. */
#include "lua/bind/callbacks.h"
#include "lua/bind/faults.h"
#include "lua/bind/handles.h"
#include "lua/sandbox/sandbox.h"

/* A coroutine takes a kilobyte, so a crowd that dropped each after use would keep Lua's collector
 * busy. Those that have ended are kept as spares. */
enum { MOST_SPARES = 256, MOST_CALLS_REUSED = 16 };

/* The list of spares is made at its full size, so that adding to it cannot raise. */
static int new_coroutine(lua_State *L) {
    if (lua_rawgeti(L, 1, WITS_PRIVATE_SPARE_COROUTINES) == LUA_TNIL) {
        lua_createtable(L, MOST_SPARES, 0);
        lua_rawseti(L, 1, WITS_PRIVATE_SPARE_COROUTINES);
    }
    lua_newthread(L);
    return 1;
}

/* Pushes a spare or a new coroutine. Without memory, this pushes an error and gives NULL. */
static lua_State *take_coroutine(lua_State *L, wits_binding *binding) {
    if (binding->spare_coroutines == 0) {
        lua_pushcfunction(L, new_coroutine);
        lua_pushvalue(L, WITS_PRIVATE);
        return lua_pcall(L, 1, 1, 0) == LUA_OK ? lua_tothread(L, -1) : NULL;
    }
    lua_rawgeti(L, WITS_PRIVATE, WITS_PRIVATE_SPARE_COROUTINES);
    lua_rawgeti(L, -1, binding->spare_coroutines);
    lua_pushnil(L);
    lua_rawseti(L, -3, binding->spare_coroutines--);
    lua_replace(L, -2);
    return lua_tothread(L, -1);
}

/* A script that had a handle to a spare could resume or close another agent's coroutine. */
static void keep_as_spare(lua_State *L, wits_binding *binding, int coroutine) {
    if (binding->spare_coroutines == MOST_SPARES || wits_coroutine_is_exposed(L, coroutine)) return;
    lua_rawgeti(L, WITS_PRIVATE, WITS_PRIVATE_SPARE_COROUTINES);
    lua_pushvalue(L, coroutine);
    lua_rawseti(L, -2, ++binding->spare_coroutines);
    lua_pop(L, 1);
}

/* Pushes the coroutine, and then what it is to be given. */
static lua_State *push_coroutine(wits_binding *binding, const wits_call *call, int *arguments) {
    lua_State *L = binding->dispatcher;
    if (!call->resumes) {
        lua_State *coroutine = take_coroutine(L, binding);
        wits_push_value(L, call->script);
        *arguments = wits_push_arguments(L, call);
        return coroutine;
    }
    wits_push_value(L, call->script);
    if (call->payload || call->timed_out) wits_push_value(L, call->payload);
    else lua_pushboolean(L, true);
    *arguments = 1;
    return lua_tothread(L, -2);
}

/* The coroutine is at the top of the stack. A bare coroutine.yield waits for one tick. */
static bool suspend(wits_binding *binding, const wits_call *call, wits_reply *reply) {
    if (!call->resumes && !wits_keep_result(binding, call, -1, &reply->value)) return false;
    reply->suspended = true;
    reply->wait = binding->wait;
    binding->wait = (wits_wait){0};
    return true;
}

/* A script that has a handle may have ended it, or be running it at this moment. */
static bool is_waiting(lua_State *coroutine) {
    return lua_status(coroutine) == LUA_YIELD;
}

static bool resume(wits_binding *binding, const wits_call *call, wits_reply *reply) {
    lua_State *L = binding->dispatcher;
    int top = lua_gettop(L), arguments, results;
    lua_State *coroutine = push_coroutine(binding, call, &arguments);
    int moved = lua_gettop(L) - (top + 1);
    if (!coroutine || !lua_checkstack(coroutine, moved + 2))
        return wits_refuse_call(binding, call, "not enough memory");
    if (call->resumes && !is_waiting(coroutine))
        return wits_refuse_call(binding, call,
                                "a script resumed or closed the coroutine that waited here");
    lua_xmove(L, coroutine, moved);

    binding->running_coroutine = coroutine;
    int status = wits_script_resume(L, coroutine, arguments, &results, &binding->limits);
    binding->running_coroutine = NULL;
    if (status == LUA_YIELD) {
        lua_pop(coroutine, results);
        return suspend(binding, call, reply);
    }
    if (status == LUA_OK) {
        lua_settop(coroutine, 2);
        lua_xmove(coroutine, L, 2);
        keep_as_spare(L, binding, top + 1);
    }
    return wits_finish_call(binding, call, reply, status);
}

/* Lua 5.4.4 leaves the handler of an xpcall in force when it closes a coroutine that waits inside
 * one. So only one that waits in a few plain Lua calls can serve again. */
static bool can_be_reused(lua_State *coroutine) {
    lua_Debug frame;
    for (int level = 1; lua_getstack(coroutine, level, &frame); level++) {
        lua_getinfo(coroutine, "S", &frame);
        if (frame.what[0] == 'C' || level > MOST_CALLS_REUSED) return false;
    }
    return true;
}

static bool close_coroutine(wits_binding *binding, const wits_call *call) {
    lua_State *L = binding->dispatcher;
    wits_push_value(L, call->script);
    lua_State *coroutine = lua_tothread(L, -1);
    if (!is_waiting(coroutine)) return true;
    bool is_reusable = can_be_reused(coroutine);
    int status = wits_script_close(L, coroutine, &binding->limits);
    if (status == LUA_OK && is_reusable) keep_as_spare(L, binding, lua_gettop(L));
    if (status != LUA_OK) wits_report_error(binding, call->slot, call->state, status);
    return status == LUA_OK;
}

bool wits_call_coroutine(wits_binding *binding, const wits_call *call, wits_reply *reply) {
    lua_State *L = binding->dispatcher;
    int top = lua_gettop(L);
    bool fine = call->role == WITS_ROLE_CLOSE ? close_coroutine(binding, call)
                                              : resume(binding, call, reply);
    wits_awaited_sense_destroy(&binding->world->brains, binding->wait.awaited);
    binding->wait = (wits_wait){0};
    lua_settop(L, top);
    return fine;
}
