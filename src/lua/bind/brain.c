/* What an agent can ask about its brain, and how its coroutines wait. */
#include "lua/bind/definition.h"
#include "lua/bind/events.h"
#include "lua/bind/handles.h"
#include "lua/bind/methods.h"
#include "lua/bind/name_gc.h"

/* NULL for an agent with no brain, which is in no state. */
static const wits_mind *mind_of_self(lua_State *L) {
    const wits_binding *binding = wits_binding_of(L);
    return wits_world_mind(binding->world, wits_check_self(L, binding));
}

static int state(lua_State *L) {
    const wits_mind *mind = mind_of_self(L);
    wits_push_name(L, mind ? wits_mind_state(mind) : 0);
    return 1;
}

static int states(lua_State *L) {
    const wits_mind *mind = mind_of_self(L);
    lua_newtable(L);
    uint32_t cursor = 0;
    lua_Integer count = 0;
    for (wits_name leaf; mind && (leaf = wits_mind_next_leaf(mind, &cursor));) {
        wits_push_name(L, leaf);
        lua_rawseti(L, -2, ++count);
    }
    return 1;
}

static int in_state(lua_State *L) {
    const wits_mind *mind = mind_of_self(L);
    wits_machine *machine = mind ? wits_mind_machine(mind) : NULL;
    wits_state_index state = machine ? wits_machine_find(machine, wits_find_name(L, 2)) : 0;
    if (machine && !state) wits_check_state(L, wits_binding_of(L), 2, machine);
    lua_pushboolean(L, state && wits_mind_is_in(mind, state));
    return 1;
}

static int time_in_state(lua_State *L) {
    const wits_mind *mind = mind_of_self(L);
    lua_pushnumber(L, (mind ? wits_mind_time_in_state(mind) : 0) *
                          wits_binding_of(L)->world->brains.tick);
    return 1;
}

static int history(lua_State *L) {
    const wits_mind *mind = mind_of_self(L);
    lua_newtable(L);
    for (uint32_t i = 0; mind && i < wits_transition_log_count(wits_mind_log(mind)); i++) {
        const wits_log_entry *entry = wits_transition_log_at(wits_mind_log(mind), i);
        lua_createtable(L, 0, 4);
        wits_put_integer(L, "tick", entry->tick);
        wits_put_name(L, "from", entry->from);
        wits_put_name(L, "to", entry->to);
        wits_put_name(L, "event", entry->event);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    return 1;
}

static wits_binding *check_can_wait(lua_State *L, const char *method) {
    wits_binding *binding = wits_binding_of(L);
    uint32_t slot = wits_check_self(L, binding);
    if (binding->running_coroutine != L || !lua_isyieldable(L))
        wits_raise(L, "%s needs a coroutine: call it from a state's run or a tree's action",
                   method);
    if (slot != binding->self) wits_raise(L, "an agent can only %s in its own coroutine", method);
    return binding;
}

static wits_ticks check_ticks(lua_State *L, const wits_binding *binding, int index,
                              const char *what) {
    return wits_ticks_in(wits_check_number(L, index, what, &WITS_EXTENT),
                         binding->world->brains.tick);
}

static int wait(lua_State *L) {
    wits_binding *binding = check_can_wait(L, "wait");
    binding->wait.ticks = check_ticks(L, binding, 2, "seconds");
    return lua_yield(L, 0);
}

static wits_awaited_sense *check_awaited_sense(lua_State *L, wits_binding *binding, int index) {
    const wits_brains *brains = &binding->world->brains;
    if (!wits_is_a(L, index, "wits.sense") && !lua_isfunction(L, index))
        wits_raise_wrong(L, index, "what it awaits", "a sense or an event's name");
    if (luaL_getmetafield(L, index, "__data") != LUA_TNIL) lua_replace(L, index);
    wits_senses *senses = &binding->senses;
    wits_senses_release_values(&brains->scripts, senses->items, senses->count);
    senses->count = 0;
    wits_read_sense(L, binding, index, senses);
    wits_awaited_sense *awaited = wits_awaited_sense_create(brains, senses->items);
    if (!awaited) wits_raise_no_memory(L);
    senses->count = 0;
    return awaited;
}

/* The core resumes a coroutine with nil only when its time is up. */
static int finish_await(lua_State *L, int status, lua_KContext context) {
    (void)status, (void)context;
    if (!lua_isnil(L, -1)) return 1;
    lua_pushliteral(L, "timeout");
    return 2;
}

static int await(lua_State *L) {
    wits_binding *binding = check_can_wait(L, "await");
    wits_sweep_if_due(L, binding);
    wits_wait wait = {.ticks = WITS_NEVER};
    if (!lua_isnoneornil(L, 3)) wait.ticks = check_ticks(L, binding, 3, "timeout");
    if (lua_type(L, 2) == LUA_TSTRING) wait.event = wits_check_name(L, binding, 2, "event");
    else wait.awaited = check_awaited_sense(L, binding, 2);
    binding->wait = wait;
    return lua_yieldk(L, 0, 0, finish_await);
}

const luaL_Reg WITS_BRAIN_METHODS[] = {
    {"state", state},       {"states", states},
    {"in_state", in_state}, {"time_in_state", time_in_state},
    {"history", history},   {"wait", wait},
    {"await", await},       {NULL, NULL},
};
