/* The core's calls to Lua. Nothing here raises, so nothing here allocates outside a protected call.
 */
#include <stdio.h>

#include "base/clock.h"
#include "bind/binding.h"

enum { FETCH_AHEAD = 3 };

static int push_arguments(lua_State *L, const wits_call *call) {
    if (call->role == WITS_ROLE_FILTER) wits_push_agent(L, call->other);
    wits_push_agent(L, call->slot);
    switch (call->role) {
    case WITS_ROLE_STAY:
    case WITS_ROLE_ACT:
    case WITS_ROLE_REASON: lua_pushnumber(L, call->dt); return 2;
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
    default: return 1;
    }
}

static bool refuse(wits_binding *binding, const wits_call *call, const char *message) {
    wits_report_problem(binding, call, message);
    return false;
}

static bool keep(wits_binding *binding, const wits_call *call, int index, wits_value *value) {
    return wits_try_keep(binding->driver, binding, index, value) ||
           refuse(binding, call, "not enough memory");
}

static bool read_event(wits_binding *binding, const wits_call *call, wits_reply *reply) {
    lua_State *L = binding->driver;
    char message[256];
    wits_name event = wits_find_name(L, -2);
    if (event && wits_mind_expects(wits_world_mind(binding->world, call->slot), event)) {
        if (!keep(binding, call, -1, &reply->value)) return false;
        reply->event = event;
        return true;
    }
    if (lua_type(L, -2) == LUA_TSTRING)
        wits_describe_unknown_event(binding, call->slot, lua_tostring(L, -2), message,
                                    sizeof message);
    else
        (void)snprintf(message, sizeof message,
                       "%s must return an event's name or nothing, not a %s",
                       call->role == WITS_ROLE_RUN ? "run" : "reason", luaL_typename(L, -2));
    return refuse(binding, call, message);
}

static bool read_number(wits_binding *binding, const wits_call *call, wits_reply *reply) {
    lua_State *L = binding->driver;
    bool is_number = lua_type(L, -2) == LUA_TNUMBER, is_score = call->role == WITS_ROLE_SCORE;
    reply->number = is_number ? lua_tonumber(L, -2) : NAN;
    if (reply->number >= (is_score ? -INFINITY : 0)) return true;
    char message[128];
    const char *given = isnan(reply->number) ? "NaN" : "a negative one";
    (void)snprintf(message, sizeof message, "%s must return a number, not %s",
                   is_score ? "a score" : "a function that stands for a number",
                   is_number ? given : luaL_typename(L, -2));
    return refuse(binding, call, message);
}

/* Reads the two results at the top of the stack. */
static bool read_results(wits_binding *binding, const wits_call *call, wits_reply *reply) {
    lua_State *L = binding->driver;
    bool truthy = lua_toboolean(L, -2);
    switch (call->role) {
    case WITS_ROLE_REASON:
    case WITS_ROLE_RUN: return !truthy || read_event(binding, call, reply);
    case WITS_ROLE_AMOUNT:
    case WITS_ROLE_SCORE: return read_number(binding, call, reply);
    case WITS_ROLE_LEAF: reply->yes = truthy || lua_isnil(L, -2); return true;
    case WITS_ROLE_SENSE:
        reply->yes = truthy;
        return lua_isboolean(L, -2) || keep(binding, call, -2, &reply->value);
    default: reply->yes = truthy; return true;
    }
}

static bool conclude(wits_binding *binding, const wits_call *call, wits_reply *reply, int status) {
    if (status != LUA_OK) {
        wits_report_error(binding, call->slot, call->state);
        return false;
    }
    bool fine = read_results(binding, call, reply);
    lua_pop(binding->driver, 2);
    return fine;
}

static int new_coroutine(lua_State *L) {
    lua_newthread(L);
    return 1;
}

/* Most actions never wait, so the coroutine of one that has returned serves the next. */
static lua_State *push_fresh_coroutine(lua_State *L) {
    lua_rawgeti(L, WITS_SHELF, WITS_SHELF_SPARE_COROUTINE);
    lua_State *spare = lua_tothread(L, -1);
    lua_pushnil(L);
    lua_rawseti(L, WITS_SHELF, WITS_SHELF_SPARE_COROUTINE);
    if (spare && lua_status(spare) == LUA_OK && lua_gettop(spare) == 0) return spare;
    lua_pop(L, 1);
    lua_pushcfunction(L, new_coroutine);
    lua_pcall(L, 0, 1, 0);
    return lua_tothread(L, -1);
}

/* Pushes the coroutine, and then what it is to be given. */
static lua_State *push_coroutine(lua_State *L, const wits_call *call, int *arguments) {
    if (!call->resumes) {
        lua_State *coroutine = push_fresh_coroutine(L);
        wits_push_value(L, call->script);
        *arguments = push_arguments(L, call);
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
    if (!call->resumes && !keep(binding, call, -1, &reply->value)) return false;
    reply->suspended = true;
    reply->wait = binding->wait;
    binding->wait = (wits_wait){0};
    return true;
}

/* A script can get hold of its coroutine, and may have ended it, or be running it at this moment.
 */
static bool is_waiting(lua_State *coroutine) {
    return lua_status(coroutine) == LUA_YIELD;
}

static bool resume(wits_binding *binding, const wits_call *call, wits_reply *reply) {
    lua_State *L = binding->driver;
    int top = lua_gettop(L), arguments, results;
    lua_State *coroutine = push_coroutine(L, call, &arguments);
    int moved = lua_gettop(L) - (top + 1);
    if (!coroutine || !lua_checkstack(coroutine, moved + 2))
        return refuse(binding, call, "not enough memory");
    if (call->resumes && !is_waiting(coroutine))
        return refuse(binding, call, "a script resumed or closed the coroutine that waited here");
    lua_xmove(L, coroutine, moved);

    binding->routine = coroutine;
    int status = wits_script_resume(L, coroutine, arguments, &results, &binding->limits);
    binding->routine = NULL;
    if (status == LUA_YIELD) {
        lua_pop(coroutine, results);
        return suspend(binding, call, reply);
    }
    if (status == LUA_OK) {
        lua_rawseti(L, WITS_SHELF, WITS_SHELF_SPARE_COROUTINE);
        lua_settop(coroutine, 2);
        lua_xmove(coroutine, L, 2);
    }
    return conclude(binding, call, reply, status);
}

static bool abandon(wits_binding *binding, const wits_call *call) {
    lua_State *L = binding->driver;
    wits_push_value(L, call->script);
    lua_State *coroutine = lua_tothread(L, -1);
    if (!is_waiting(coroutine) || wits_script_close(L, coroutine, &binding->limits) == LUA_OK)
        return true;
    wits_report_error(binding, call->slot, call->state);
    return false;
}

static bool call_coroutine(wits_binding *binding, const wits_call *call, wits_reply *reply) {
    lua_State *L = binding->driver;
    int top = lua_gettop(L);
    bool fine =
        call->role == WITS_ROLE_CLOSE ? abandon(binding, call) : resume(binding, call, reply);
    wits_vigil_destroy(&binding->world->brains, binding->wait.vigil);
    binding->wait = (wits_wait){0};
    lua_settop(L, top);
    return fine;
}

/* Agents are mostly called in order of slot, and each one's table is far from the last. */
static void fetch_later_agent(const wits_binding *binding, uint32_t slot) {
    if (slot + FETCH_AHEAD >= binding->directory.tables.capacity) return;
    const void *table = binding->directory.tables.items[slot + FETCH_AHEAD];
    if (table) wits_fetch(table);
}

static inline bool dispatch(wits_binding *binding, const wits_call *call, wits_reply *reply) {
    lua_State *L = binding->driver;
    binding->self = call->slot;
    if (call->role >= WITS_ROLE_RUN) return call_coroutine(binding, call, reply);
    fetch_later_agent(binding, call->slot);
    lua_rawgeti(L, WITS_VALUES, call->script);
    int arguments = push_arguments(L, call);
    return conclude(binding, call, reply,
                    wits_script_call_prepared(L, binding->handler, arguments, 2, &binding->limits));
}

/* The thread that a call is going to run on, which a probe has to hook. */
static lua_State *thread_of(wits_binding *binding, const wits_call *call) {
    lua_State *L = binding->driver, *thread = L;
    if (call->resumes || call->role == WITS_ROLE_CLOSE) {
        wits_push_value(L, call->script);
        thread = lua_tothread(L, -1);
        lua_pop(L, 1);
    } else if (call->role >= WITS_ROLE_RUN) {
        thread = push_fresh_coroutine(L);
        lua_rawseti(L, WITS_SHELF, WITS_SHELF_SPARE_COROUTINE);
    }
    return thread;
}

__attribute__((cold)) static bool call_probed(wits_binding *binding, const wits_call *call,
                                              wits_reply *reply) {
    wits_probe_call(binding, call, thread_of(binding, call));
    bool fine = dispatch(binding, call, reply);
    wits_probe_reply(binding, reply, fine);
    return fine;
}

static bool call_script(void *host, const wits_call *call, wits_reply *reply) {
    wits_binding *binding = host;
    uint32_t probed = binding->world->brains.probed;
    if (probed && probed == binding->world->space.id[call->slot])
        return call_probed(binding, call, reply);
    if (!binding->world->profiled) return dispatch(binding, call, reply);
    double start = wits_seconds();
    bool fine = dispatch(binding, call, reply);
    wits_charge(binding, call, reply, start);
    return fine;
}

/* False when there is nothing on that place of the shelf, and then pushes nothing. */
static bool push_listener(lua_State *L, int place) {
    if (lua_rawgeti(L, WITS_SHELF, place) != LUA_TNIL) return true;
    lua_pop(L, 1);
    return false;
}

static bool tell(wits_binding *binding, int listener, const wits_news *news) {
    lua_State *L = binding->driver;
    if (!push_listener(L, listener)) return true;
    int first = lua_gettop(L);
    wits_push_agent(L, news->slot);
    wits_push_name(L, news->from);
    wits_push_name(L, news->to);
    wits_push_name(L, news->event);
    if (listener == WITS_SHELF_TRACER) {
        lua_pushinteger(L, (lua_Integer)news->kind + 1);
        wits_push_name(L, news->state);
        wits_push_name(L, news->action);
        const wits_machine *machine =
            wits_mind_machine(wits_world_mind(binding->world, news->slot));
        lua_pushinteger(L, machine->index);
        /* Once a replacement waits, Lua knows the edges by their places in that. */
        lua_pushinteger(L, machine->replacement ? 0 : news->edge);
    }
    if (wits_script_call(L, lua_gettop(L) - first, 0, &binding->limits) == LUA_OK) return true;
    wits_report_error(binding, news->slot, news->to);
    return false;
}

static bool announce(void *host, const wits_news *news) {
    bool traced = tell(host, WITS_SHELF_TRACER, news);
    return (news->kind != WITS_NEWS_TRANSITION || tell(host, WITS_SHELF_ON_TRANSITION, news)) &&
           traced;
}

static void fault(void *host, uint32_t slot, wits_name state, const char *message) {
    wits_report_problem(host, &(wits_call){.slot = slot, .state = state}, message);
}

static wits_value agent_value(void *host, uint32_t slot) {
    wits_binding *binding = host;
    wits_value value;
    wits_push_agent(binding->driver, slot);
    wits_try_keep(binding->driver, binding, -1, &value);
    lua_pop(binding->driver, 1);
    return value;
}

static void update(void *host, double dt) {
    wits_binding *binding = host;
    lua_State *L = binding->driver;
    if (!push_listener(L, WITS_SHELF_UPDATE)) return;
    lua_rawgeti(L, WITS_SHELF, WITS_SHELF_WORLD);
    lua_pushnumber(L, dt);
    if (wits_script_call(L, 2, 0, &binding->limits) == LUA_OK) return;
    lua_pushnil(L);
    lua_rawseti(L, WITS_SHELF, WITS_SHELF_UPDATE);
    wits_report_error(binding, WITS_NO_SLOT, 0);
}

static void removed(void *host, uint32_t slot) {
    wits_binding *binding = host;
    wits_directory_remove(&binding->directory, slot);
    lua_pushboolean(binding->driver, false);
    lua_rawseti(binding->driver, WITS_AGENTS, (lua_Integer)slot + 1);
}

wits_world_settings wits_host_settings(wits_binding *binding) {
    return (wits_world_settings){
        .allocator = binding->allocator,
        .scripts = {binding, call_script, announce, fault, agent_value, wits_value_retain,
                    wits_value_release, wits_probe_reasoning},
        .update = update,
        .removed = removed,
    };
}
