/* Tells a listener all that one agent's brain does, for explaining it:
 *   listener("call", role, state, script, its action's name, the other agent of a filter)
 *   listener("reply", ok, yes, suspended, event, value, number)
 *   listener("sense", kind, holds, tag, amount, elapsed, finding)
 *   listener("claim", outcome, what)
 *   listener("plan", outcome, the machine's index, the positions of the state and of the node in
 *            its tree, the cost, the missing true facts, the missing false facts, each step...)
 *   listener("edge", outcome, the machine's index, the edge's position) */
#include "lua/bind/probe.h"

#include "core/brain/kinds.h"
#include "lua/bind/callbacks.h"
#include "lua/bind/events.h"
#include "lua/bind/handles.h"
#include "lua/bind/methods.h"
#include "lua/sandbox/line_hook.h"

enum { MOST_VALUES = 12 + WITS_LONGEST_PLAN };

static const char *const OUTCOMES[] = {"fails", "holds", "refused", "already there"};

/* Takes a C string for each light userdata, since making Lua strings may raise. */
static int call_listener(lua_State *L) {
    for (int i = 2; i <= lua_gettop(L); i++) {
        if (!lua_islightuserdata(L, i)) continue;
        lua_pushstring(L, lua_touserdata(L, i));
        lua_replace(L, i);
    }
    lua_call(L, lua_gettop(L) - 1, 0);
    return 0;
}

static void push_word(lua_State *L, const char *word) {
    lua_pushlightuserdata(L, (void *)word);
}

/* Returns the height of the stack before, or -1 if it has no room. */
static int begin(lua_State *L, const char *subject) {
    int top = lua_gettop(L);
    if (!lua_checkstack(L, MOST_VALUES)) return -1;
    lua_pushcfunction(L, call_listener);
    lua_rawgeti(L, WITS_PRIVATE, WITS_PRIVATE_PROBE);
    push_word(L, subject);
    return top;
}

/* A listener that fails misses a step, and the agent goes on as it would have. */
static void finish(wits_binding *binding, int top) {
    lua_State *L = binding->dispatcher;
    wits_script_call(L, lua_gettop(L) - top - 1, 0, &binding->limits);
    lua_settop(L, top);
}

/* What a branch goes by. A plan may start with any of its actions, so it has no such name. */
static wits_name first_action_in(const wits_node *branch) {
    for (uint32_t i = 0; i < branch->size && branch[i].kind != WITS_NODE_PLAN; i++)
        if (branch[i].kind == WITS_NODE_ACTION) return branch[i].name;
    return 0;
}

wits_name wits_action_of_call(const wits_binding *binding, const wits_call *call) {
    if (call->role != WITS_ROLE_LEAF && call->role != WITS_ROLE_SCORE &&
        call->role != WITS_ROLE_RESOURCE)
        return 0;
    const wits_machine *machine = wits_mind_machine(wits_world_mind(binding->world, call->slot));
    wits_span nodes = wits_state_at(machine, call->state_index)->nodes;
    for (uint32_t i = nodes.begin; i < nodes.end; i++) {
        const wits_node *node = &machine->nodes.items[i];
        if (node->script == call->script || node->amount.script == call->script)
            return first_action_in(node);
    }
    return 0;
}

void wits_probe_call(wits_binding *binding, const wits_call *call) {
    lua_State *L = binding->dispatcher;
    int top = begin(L, "call");
    if (top < 0) return;
    push_word(L, WITS_ROLE_NAMES[call->role]);
    wits_push_name(L, call->state);
    wits_push_value(L, call->script);
    wits_push_name(L, wits_action_of_call(binding, call));
    if (call->role == WITS_ROLE_FILTER || call->role == WITS_ROLE_NOTICE) wits_push_judged(L, call);
    finish(binding, top);
}

void wits_probe_reply(wits_binding *binding, const wits_reply *reply, bool ok) {
    lua_State *L = binding->dispatcher;
    int top = begin(L, "reply");
    if (top < 0) return;
    lua_pushboolean(L, ok);
    lua_pushboolean(L, reply->yes);
    lua_pushboolean(L, reply->suspended);
    wits_push_name(L, reply->event);
    wits_push_value(L, reply->value);
    lua_pushnumber(L, reply->number);
    finish(binding, top);
}

static void push_sense(lua_State *L, const wits_reasoning *reasoning) {
    bool perceives = reasoning->outcome == WITS_PROBE_PERCEIVES;
    push_word(L, perceives ? "perception" : WITS_SENSE_KINDS[reasoning->sense->kind].name);
    lua_pushboolean(L, reasoning->outcome == WITS_PROBE_HOLDS);
    lua_rawgeti(L, WITS_TAGS, reasoning->sense->tag);
    lua_pushnumber(L, reasoning->amount);
    lua_pushnumber(L, reasoning->elapsed);
    wits_push_value(L, reasoning->finding);
}

static void push_plan(lua_State *L, const wits_machine *machine, const wits_reasoning *reasoning) {
    const wits_plan *plan = reasoning->plan;
    uint32_t root = wits_state_at(machine, reasoning->state)->nodes.begin;
    lua_pushinteger(L, machine->index);
    lua_pushinteger(L, reasoning->state);
    lua_pushinteger(L, reasoning->node - &machine->nodes.items[root] + 1);
    lua_pushnumber(L, plan->cost);
    lua_pushinteger(L, (lua_Integer)plan->missing.yes);
    lua_pushinteger(L, (lua_Integer)plan->missing.no);
    for (uint32_t i = 0; i < plan->length; i++) lua_pushinteger(L, plan->steps[i] + 1);
}

static void push_node(lua_State *L, const wits_mind *mind, const wits_reasoning *reasoning) {
    push_word(L, OUTCOMES[reasoning->outcome]);
    if (reasoning->plan) push_plan(L, wits_mind_machine(mind), reasoning);
    else wits_push_value(L, reasoning->finding);
}

static const char *subject_of(const wits_reasoning *reasoning) {
    if (reasoning->node) return WITS_NODE_KINDS[reasoning->node->kind].name;
    return reasoning->sense ? "sense" : "edge";
}

void wits_probe_reasoning(void *host, const wits_reasoning *reasoning) {
    wits_binding *binding = host;
    lua_State *L = binding->dispatcher;
    int top = begin(L, subject_of(reasoning));
    if (top < 0) return;
    if (reasoning->sense) {
        push_sense(L, reasoning);
    } else if (reasoning->node) {
        push_node(L, wits_world_mind(binding->world, reasoning->slot), reasoning);
    } else {
        const wits_mind *mind = wits_world_mind(binding->world, reasoning->slot);
        push_word(L, OUTCOMES[reasoning->outcome]);
        lua_pushinteger(L, wits_mind_machine(mind)->index);
        lua_pushinteger(L, reasoning->edge);
    }
    finish(binding, top);
}

/* set_probe(agent, listener) also wakes it, so that no forecast answers for its senses. */
static int set_probe(lua_State *L) {
    wits_binding *binding = wits_binding_of(L);
    binding->world->brains.probed = 0;
    if (lua_isnoneornil(L, 1)) return 0;
    uint32_t slot = wits_check_agent(L, binding, 1);
    wits_mind_wake(wits_check_mind(L, binding, slot));
    lua_settop(L, 2);
    lua_rawseti(L, WITS_PRIVATE, WITS_PRIVATE_PROBE);
    binding->world->brains.probed = binding->world->space.id[slot];
    return 0;
}

const luaL_Reg WITS_PROBE_FUNCTIONS[] = {
    {"set_probe", set_probe}, {"set_line_listener", wits_set_line_listener}, {NULL, NULL}};
