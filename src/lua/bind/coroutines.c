/* The coroutines of states' runs and trees' actions. The core calls these, so none raises. */
#include "lua/bind/callbacks.h"
#include "lua/bind/faults.h"
#include "lua/bind/handles.h"
#include "lua/sandbox/sandbox.h"

static int new_coroutine(lua_State *L) {
    lua_newthread(L);
    return 1;
}

/* Most actions never wait, so one spare coroutine serves them all: the core's calls do not nest.
 * Without memory, this pushes an error and gives NULL. */
static lua_State *push_spare(lua_State *L) {
    if (lua_rawgeti(L, WITS_PRIVATE, WITS_PRIVATE_SPARE_COROUTINE) == LUA_TNIL) {
        lua_pop(L, 1);
        lua_pushcfunction(L, new_coroutine);
        if (lua_pcall(L, 0, 1, 0) != LUA_OK) return NULL;
        lua_pushvalue(L, -1);
        lua_rawseti(L, WITS_PRIVATE, WITS_PRIVATE_SPARE_COROUTINE);
    }
    return lua_tothread(L, -1);
}

/* Only a coroutine that has returned can be the spare, and only if no script has a handle to it,
 * which would then resume or close another agent's. */
static void update_spare(lua_State *L, int coroutine, bool was_spare, bool returned) {
    bool is_spare = returned && !wits_coroutine_is_exposed(L, coroutine);
    if (is_spare == was_spare) return;
    if (is_spare) lua_pushvalue(L, coroutine);
    else lua_pushnil(L);
    lua_rawseti(L, WITS_PRIVATE, WITS_PRIVATE_SPARE_COROUTINE);
}

/* Pushes the coroutine, and then what it is to be given. */
static lua_State *push_coroutine(lua_State *L, const wits_call *call, int *arguments) {
    if (!call->resumes) {
        lua_State *coroutine = push_spare(L);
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
    lua_State *coroutine = push_coroutine(L, call, &arguments);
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
    update_spare(L, top + 1, !call->resumes, status == LUA_OK);
    if (status == LUA_YIELD) {
        lua_pop(coroutine, results);
        return suspend(binding, call, reply);
    }
    if (status == LUA_OK) {
        lua_settop(coroutine, 2);
        lua_xmove(coroutine, L, 2);
    }
    return wits_finish_call(binding, call, reply, status);
}

static bool close_coroutine(wits_binding *binding, const wits_call *call) {
    lua_State *L = binding->dispatcher;
    wits_push_value(L, call->script);
    lua_State *coroutine = lua_tothread(L, -1);
    if (!is_waiting(coroutine)) return true;
    int status = wits_script_close(L, coroutine, &binding->limits);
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
