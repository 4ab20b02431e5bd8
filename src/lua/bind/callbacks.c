/* The core's calls to scripts. Nothing here raises, so nothing allocates outside a protected call.
 */
#include <stdio.h>

#include "core/base/os.h"
#include "core/world/requests.h"
#include "lua/bind/callbacks.h"
#include "lua/bind/faults.h"
#include "lua/bind/handles.h"
#include "lua/bind/probe.h"

enum { FETCH_AHEAD = 3 };

void wits_push_judged(lua_State *L, const wits_call *call) {
    if (call->payload) wits_push_value(L, call->payload);
    else wits_push_agent(L, call->other);
}

int wits_push_arguments(lua_State *L, const wits_call *call) {
    if (call->role == WITS_ROLE_FILTER) wits_push_judged(L, call);
    wits_push_agent(L, call->slot);
    switch (call->role) {
    case WITS_ROLE_ENTER:
        wits_push_value(L, call->payload);
        wits_push_name(L, call->leaf);
        wits_push_name(L, call->event);
        return 4;
    case WITS_ROLE_EXIT:
        wits_push_name(L, call->leaf);
        wits_push_name(L, call->event);
        return 3;
    case WITS_ROLE_GUARD:
    case WITS_ROLE_ACTION:
    case WITS_ROLE_RUN:
    case WITS_ROLE_LEAF: wits_push_value(L, call->payload); return 2;
    case WITS_ROLE_FILTER: return 2;
    case WITS_ROLE_NOTICE:
        wits_push_agent(L, call->other);
        lua_pushnumber(L, call->distance);
        return 3;
    default: return 1;
    }
}

bool wits_keep_result(wits_binding *binding, const wits_call *call, int index, wits_value *value) {
    return wits_try_keep(binding->dispatcher, binding, index, value) ||
           wits_refuse_call(binding, call, "not enough memory");
}

bool wits_decode_result(wits_binding *binding, const wits_call *call, lua_CFunction decode,
                        void *decoded) {
    lua_State *L = binding->dispatcher;
    int top = lua_gettop(L);
    lua_pushcfunction(L, decode);
    lua_pushlightuserdata(L, binding);
    lua_pushlightuserdata(L, decoded);
    lua_pushvalue(L, top - 1);
    wits_push_value(L, call->payload);
    int status = wits_script_call_prepared(L, &binding->caller, 4, 1, &binding->limits);
    bool ok = status == LUA_OK && lua_isnil(L, -1);
    if (status != LUA_OK) wits_report_error(binding, call->slot, call->state, status);
    else if (!ok) wits_refuse_call(binding, call, lua_tostring(L, -1));
    lua_settop(L, top);
    return ok;
}

static bool read_event(wits_binding *binding, const wits_call *call, wits_reply *reply) {
    lua_State *L = binding->dispatcher;
    wits_error error;
    wits_name event = wits_find_name(L, -2);
    if (lua_type(L, -2) != LUA_TSTRING) {
        wits_fail(&error, WITS_INVALID, "%s must return an event's name or nothing, not a %s",
                  call->role == WITS_ROLE_RUN ? "run" : "reason", luaL_typename(L, -2));
    } else if (wits_world_check_event(binding->world, call->slot, event, lua_tostring(L, -2),
                                      &error)) {
        if (!wits_keep_result(binding, call, -1, &reply->value)) return false;
        reply->event = event;
        return true;
    }
    return wits_refuse_call(binding, call, error.text);
}

static bool read_number(wits_binding *binding, const wits_call *call, wits_reply *reply) {
    lua_State *L = binding->dispatcher;
    bool is_number = lua_type(L, -2) == LUA_TNUMBER, is_score = call->role == WITS_ROLE_SCORE;
    reply->number = is_number ? lua_tonumber(L, -2) : NAN;
    if (reply->number >= (is_score ? -INFINITY : 0)) return true;
    char message[128];
    const char *given = isnan(reply->number) ? "NaN" : "a negative one";
    const char *what = is_score ? "a score" : "a function that stands for a number";
    if (call->role == WITS_ROLE_NOTICE) what = "notice";
    (void)snprintf(message, sizeof message, "%s must return a number, not %s", what,
                   is_number ? given : luaL_typename(L, -2));
    return wits_refuse_call(binding, call, message);
}

/* Reads the two results at the top of the stack. */
static bool read_results(wits_binding *binding, const wits_call *call, wits_reply *reply) {
    lua_State *L = binding->dispatcher;
    bool truthy = lua_toboolean(L, -2);
    switch (call->role) {
    case WITS_ROLE_REASON:
    case WITS_ROLE_RUN: return !truthy || read_event(binding, call, reply);
    case WITS_ROLE_NOTICE:
    case WITS_ROLE_AMOUNT:
    case WITS_ROLE_SCORE: return read_number(binding, call, reply);
    case WITS_ROLE_RESOURCE: return wits_read_resource(binding, call, reply);
    case WITS_ROLE_FACTS: return wits_read_facts(binding, call, reply);
    case WITS_ROLE_LEAF: reply->yes = truthy || (lua_isnil(L, -2) && lua_isnil(L, -1)); return true;
    case WITS_ROLE_SENSE:
        reply->yes = truthy;
        return lua_isboolean(L, -2) || wits_keep_result(binding, call, -2, &reply->value);
    default: reply->yes = truthy; return true;
    }
}

bool wits_finish_call(wits_binding *binding, const wits_call *call, wits_reply *reply, int status) {
    if (status != LUA_OK) {
        wits_report_error(binding, call->slot, call->state, status);
        return false;
    }
    bool ok = read_results(binding, call, reply);
    lua_pop(binding->dispatcher, 2);
    return ok;
}

/* Agents are mostly called in order of slot, and each one's table is far from the last. */
static void fetch_later_agent(const wits_binding *binding, uint32_t slot) {
    if (slot + FETCH_AHEAD >= binding->agent_index.tables.capacity) return;
    const void *table = binding->agent_index.tables.items[slot + FETCH_AHEAD];
    if (table) wits_fetch(table);
}

WITS_NEVER_INLINE bool call_function(wits_binding *binding, const wits_call *call,
                                     wits_reply *reply) {
    lua_State *L = binding->dispatcher;
    lua_rawgeti(L, WITS_VALUES, call->script);
    if (call->role == WITS_ROLE_RESOURCE && !wits_is_callable(L, -1)) {
        lua_pushnil(L);
        return wits_finish_call(binding, call, reply, LUA_OK);
    }
    int arguments = wits_push_arguments(L, call);
    int status = wits_script_call_prepared(L, &binding->caller, arguments, 2, &binding->limits);
    return wits_finish_call(binding, call, reply, status);
}

/* `stay`, `act` and `reason` are most of all calls, and mostly have nothing to say. */
WITS_ALWAYS_INLINE bool call_with_dt(wits_binding *binding, const wits_call *call,
                                     wits_reply *reply) {
    lua_State *L = binding->dispatcher;
    int results = call->role == WITS_ROLE_REASON ? 2 : 0;
    lua_rawgeti(L, WITS_VALUES, call->script);
    wits_push_agent(L, call->slot);
    lua_pushnumber(L, call->dt);
    int status = wits_script_call_prepared(L, &binding->caller, 2, results, &binding->limits);
    if (status != LUA_OK || (results && lua_toboolean(L, -2)))
        return wits_finish_call(binding, call, reply, status);
    if (results) lua_pop(L, 2);
    return true;
}

WITS_ALWAYS_INLINE bool dispatch(wits_binding *binding, const wits_call *call, wits_reply *reply) {
    binding->self = call->slot;
    if (call->role >= WITS_ROLE_RUN) return wits_call_coroutine(binding, call, reply);
    fetch_later_agent(binding, call->slot);
    bool takes_dt = call->role >= WITS_ROLE_STAY && call->role <= WITS_ROLE_REASON;
    return takes_dt ? call_with_dt(binding, call, reply) : call_function(binding, call, reply);
}

/* While an agent is probed, or the world profiled. */
WITS_NEVER_INLINE bool call_observed(wits_binding *binding, const wits_call *call,
                                     wits_reply *reply) {
    const wits_world *world = binding->world;
    bool probed = world->brains.probed && world->brains.probed == world->space.id[call->slot];
    bool profiled = world->times && !probed;
    if (probed) wits_probe_call(binding, call);
    double start = profiled ? wits_seconds() : 0;
    bool ok = dispatch(binding, call, reply);
    if (profiled) wits_profile_call(binding, call, reply, start);
    binding->world->sweep.blockers++; /* the core has not yet stored the names in the reply */
    if (probed) wits_probe_reply(binding, reply, ok);
    binding->world->sweep.blockers--;
    return ok;
}

bool wits_call_script(void *host, const wits_call *call, wits_reply *reply) {
    wits_binding *binding = host;
    if (binding->world->brains.probed || binding->world->times)
        return call_observed(binding, call, reply);
    return dispatch(binding, call, reply);
}
