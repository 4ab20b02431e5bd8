/* Copies a machine, as wits.machine has shaped it, into the binding's draft. The Lua half has
 * checked it, but a script can forge a sense to await, so nothing here trusts what it reads. */
#include "lua/bind/definition.h"
#include "lua/bind/handles.h"

/* The arguments of `compile`, in machines.c. The last three come from wits.brains, and may be
 * empty. */
enum { MACHINE = 1, INITIAL, FORMER_STATES, FORMER_EDGES, RESTARTS };

const char *const WITS_SENSE_KINDS[] = {"near", "sees", "touching", "arrived", "blocked", "after",
                                        "held", "no",   "any",      "all",     NULL};
static const char *const NODE_KINDS[] = {
    "sequence", "selector", "priority", "parallel", "random",    "utility", "option", "invert",
    "loop",     "timeout",  "cooldown", "during",   "condition", "wait",    "action", NULL};
static const char *const HISTORIES[] = {"shallow", "deep", NULL};

/* Each item is appended while still blank, so that the draft owns a value as soon as it is kept. */
#define APPEND(L, binding, array)                                                                  \
    (check_room(L, (array)->count,                                                                 \
                WITS_RESERVE(&(binding)->allocator, array, (array)->count + 1)),                   \
     memset(&(array)->items[(array)->count], 0, WITS_ITEM_SIZE(array)), (array)->count++)

static void check_room(lua_State *L, uint32_t count, bool reserved) {
    if (!reserved) wits_raise_no_memory(L);
    if (count >= WITS_MOST_PARTS)
        wits_raise(L, "past the limit of %d edges, senses or tree nodes in one machine",
                   WITS_MOST_PARTS);
}

/* Comes before the first field of each machine, state, edge, sense and node. */
static void check_part(lua_State *L) {
    luaL_checkstack(L, LUA_MINSTACK, "for a machine");
    if (!lua_istable(L, -1)) wits_raise_wrong(L, -1, "a part of a machine", "a table");
}

/* All of these read a field of the table at the top of the stack. */
static int push_field(lua_State *L, const char *key) {
    lua_pushstring(L, key);
    return lua_rawget(L, -2);
}

static wits_value value_field(lua_State *L, wits_binding *binding, const char *key) {
    wits_value value = push_field(L, key) == LUA_TNIL ? 0 : wits_keep(L, binding, -1);
    lua_pop(L, 1);
    return value;
}

static wits_name name_field(lua_State *L, wits_binding *binding, const char *key) {
    wits_name name = push_field(L, key) == LUA_TNIL ? 0 : wits_check_name(L, binding, -1, key);
    lua_pop(L, 1);
    return name;
}

static bool flag_field(lua_State *L, const char *key) {
    push_field(L, key);
    bool flag = lua_toboolean(L, -1);
    lua_pop(L, 1);
    return flag;
}

static int choice_field(lua_State *L, const char *key, const char *const *choices) {
    push_field(L, key);
    int choice = wits_check_choice(L, -1, key, choices);
    lua_pop(L, 1);
    return choice;
}

static wits_amount amount_field(lua_State *L, wits_binding *binding, const char *key) {
    wits_amount amount = {0};
    if (push_field(L, key) == LUA_TNUMBER)
        amount.number = wits_check_number(L, -1, key, &WITS_EXTENT);
    else amount.script = wits_keep(L, binding, -1);
    lua_pop(L, 1);
    return amount;
}

static uint32_t lineage(lua_State *L, int table, uint32_t index) {
    lua_rawgeti(L, table, index);
    uint32_t entry = (uint32_t)lua_tointeger(L, -1);
    lua_pop(L, 1);
    return entry;
}

static void check_shape(lua_State *L, int depth, bool sound) {
    if (depth > WITS_DEEPEST || !sound) wits_raise(L, "this sense or tree was not made by wits");
}

static void read_sense(lua_State *L, wits_binding *binding, wits_senses *senses, int depth) {
    uint32_t index = APPEND(L, binding, senses);
    wits_sense *sense = &senses->items[index];
    sense->size = 1;
    if (!wits_is_a(L, -1, "wits.sense")) {
        wits_check_callable(L, -1, "a sense");
        sense->kind = WITS_SENSE_CUSTOM;
        sense->script = wits_keep(L, binding, -1);
        return;
    }
    check_part(L);
    sense->kind = (wits_sense_kind)choice_field(L, "kind", WITS_SENSE_KINDS);
    sense->script = value_field(L, binding, "filter");
    sense->first = amount_field(L, binding, "first");
    sense->second = amount_field(L, binding, "second");
    if (push_field(L, "tag") != LUA_TNIL) sense->tag = wits_check_tag(L, binding, -1);
    lua_pop(L, 1);

    lua_Integer operands = (lua_Integer)lua_rawlen(L, -1);
    check_shape(L, depth, (operands > 0) == (sense->kind >= WITS_SENSE_HELD));
    for (lua_Integer i = 1; i <= operands; i++, lua_pop(L, 1)) {
        lua_rawgeti(L, -1, i);
        read_sense(L, binding, senses, depth + 1);
    }
    senses->items[index].size = senses->count - index;
}

void wits_read_sense(lua_State *L, wits_binding *binding, int index, wits_senses *senses) {
    lua_pushvalue(L, index);
    read_sense(L, binding, senses, 1);
    lua_pop(L, 1);
}

/* Whether there is one. */
static bool sense_field(lua_State *L, wits_binding *binding, uint32_t *sense) {
    bool sensed = push_field(L, "sense") != LUA_TNIL;
    *sense = binding->draft->senses.count;
    if (sensed) read_sense(L, binding, &binding->draft->senses, 1);
    lua_pop(L, 1);
    return sensed;
}

static void read_node(lua_State *L, wits_binding *binding, int depth) {
    check_part(L);
    wits_machine *machine = binding->draft;
    uint32_t index = APPEND(L, binding, &machine->nodes);
    wits_node *node = &machine->nodes.items[index];
    wits_node_kind kind = node->kind = (wits_node_kind)choice_field(L, "kind", NODE_KINDS);
    node->amount = amount_field(L, binding, "amount");
    node->script = value_field(L, binding, "script");
    node->name = name_field(L, binding, "name");
    bool sensed = sense_field(L, binding, &node->sense);

    lua_Integer children = (lua_Integer)lua_rawlen(L, -1);
    check_shape(L, depth,
                (children > 0) == (kind < WITS_NODE_CONDITION) &&
                    sensed == (kind == WITS_NODE_DURING || kind == WITS_NODE_CONDITION));
    for (lua_Integer i = 1; i <= children; i++, lua_pop(L, 1)) {
        lua_rawgeti(L, -1, i);
        read_node(L, binding, depth + 1);
    }
    machine->nodes.items[index].size = machine->nodes.count - index;
}

/* Pops a list of names, or nil. */
static wits_span read_destinations(lua_State *L, wits_binding *binding) {
    wits_machine *machine = binding->draft;
    wits_span span = {.begin = machine->destinations.count};
    for (lua_Integer i = 1; lua_istable(L, -1) && i <= (lua_Integer)lua_rawlen(L, -1); i++) {
        uint32_t index = APPEND(L, binding, &machine->destinations);
        lua_rawgeti(L, -1, i);
        machine->destinations.items[index].name = wits_check_name(L, binding, -1, "a state's name");
        lua_pop(L, 1);
    }
    lua_pop(L, 1);
    span.end = machine->destinations.count;
    return span;
}

static void read_edge(lua_State *L, wits_binding *binding) {
    uint32_t index = APPEND(L, binding, &binding->draft->edges);
    wits_edge *edge = &binding->draft->edges.items[index];
    edge->event = name_field(L, binding, "event");
    edge->guard = value_field(L, binding, "guard");
    edge->action = value_field(L, binding, "action");
    edge->sensed = !edge->event && sense_field(L, binding, &edge->sense);
    edge->former = lineage(L, FORMER_EDGES, index + 1);
    edge->back = flag_field(L, "back");
    if (edge->back) return;
    push_field(L, "to");
    edge->to = read_destinations(L, binding);
}

/* Calls `read` on each item of the list in a field. */
static void read_list(lua_State *L, wits_binding *binding, const char *key,
                      void (*read)(lua_State *, wits_binding *)) {
    push_field(L, key);
    lua_Integer count = wits_check_list(L, -1, key);
    for (lua_Integer i = 1; i <= count; i++, lua_pop(L, 1)) {
        lua_rawgeti(L, -1, i);
        check_part(L);
        read(L, binding);
    }
    lua_pop(L, 1);
}

static wits_state *read_edges_and_tree(lua_State *L, wits_binding *binding) {
    wits_machine *machine = binding->draft;
    uint32_t index = APPEND(L, binding, &machine->states);
    wits_state *state = &machine->states.items[index];
    state->edges.begin = machine->edges.count;
    state->senses.begin = machine->senses.count;
    state->nodes.begin = machine->nodes.count;
    read_list(L, binding, "edges", read_edge);
    state->tree_senses = machine->senses.count;
    if (push_field(L, "tree") != LUA_TNIL && index != WITS_ROOT) read_node(L, binding, 1);
    lua_pop(L, 1);
    state->edges.end = machine->edges.count;
    state->senses.end = machine->senses.count;
    state->nodes.end = machine->nodes.count;
    return state;
}

static void read_state(lua_State *L, wits_binding *binding) {
    uint32_t index = binding->draft->states.count;
    wits_state *state = read_edges_and_tree(L, binding);
    state->name = name_field(L, binding, "name");
    check_shape(L, 0, state->name != 0);
    state->parent_name = name_field(L, binding, "parent");
    state->parallel = flag_field(L, "parallel");
    state->interrupt = flag_field(L, "interrupt");
    if (flag_field(L, "history"))
        state->history = (wits_history)(1 + choice_field(L, "history", HISTORIES));
    state->enter = value_field(L, binding, "enter");
    state->exit = value_field(L, binding, "exit");
    state->stay = value_field(L, binding, "stay");
    state->reason = value_field(L, binding, "reason");
    state->act = value_field(L, binding, "act");
    state->run = value_field(L, binding, "run");
    state->former = (wits_state_index)lineage(L, FORMER_STATES, index);
    state->restart = (wits_restart)lineage(L, RESTARTS, index);
    push_field(L, "initial");
    state->initial = read_destinations(L, binding);
}

void wits_read_machine(lua_State *L, wits_binding *binding) {
    for (int i = FORMER_STATES; i <= RESTARTS; i++) luaL_checktype(L, i, LUA_TTABLE);
    wits_machine *machine = binding->draft;
    lua_pushvalue(L, MACHINE);
    check_part(L);
    machine->name = name_field(L, binding, "name");
    push_field(L, "think");
    machine->think =
        wits_at_least_one(wits_ticks_in(lua_tonumber(L, -1), binding->world->brains.tick));
    lua_pop(L, 1);
    wits_state *root = read_edges_and_tree(L, binding);
    root->name = machine->name;
    lua_pushvalue(L, INITIAL);
    root->initial = read_destinations(L, binding);
    read_list(L, binding, "states", read_state);
}
