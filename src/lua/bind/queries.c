/* Who is near: the same queries on an agent and on the world. */
#include "lua/bind/handles.h"
#include "lua/bind/methods.h"

enum { FEW_NEIGHBOURS = 128 };

typedef struct question {
    lua_State *L;
    wits_world *world;
    wits_query query;
    int filter; /* where it is on the stack, or 0 */
    bool asked_by_agent, failed;
} question;

/* As wits_check_number does, but asks for the type only once. Nil is unlimited. */
static inline float read_range(lua_State *L, int index) {
    int type = lua_type(L, index);
    if (type == LUA_TNONE || type == LUA_TNIL) return INFINITY;
    double range = type == LUA_TNUMBER ? lua_tonumber(L, index) : NAN;
    if (!(range >= 0)) wits_raise_wrong(L, index, "range", WITS_EXTENT.description);
    return (float)range;
}

/* Reads the tag, range and filter that start at `first`. */
WITS_ALWAYS_INLINE question *read_question(question *ask, wits_binding *binding, int first) {
    lua_State *L = ask->L;
    ask->world = binding->world;
    ask->query.tag = wits_optional_tag(L, binding, first);
    ask->query.range = read_range(L, first + 1);
    if (lua_gettop(L) > first + 1 && !lua_isnil(L, first + 2)) {
        ask->filter = first + 2;
        wits_check_callable(L, ask->filter, "filter");
    }
    return ask;
}

WITS_ALWAYS_INLINE question *agents_question(question *ask) {
    wits_binding *binding = wits_binding_of(ask->L);
    ask->asked_by_agent = true;
    ask->query.except = wits_check_self(ask->L, binding);
    ask->query.centre = wits_space_position(&binding->world->space, ask->query.except);
    return read_question(ask, binding, 2);
}

static question *worlds_question(question *ask) {
    wits_binding *binding = wits_check_world(ask->L);
    ask->query.except = WITS_NO_SLOT;
    ask->query.centre = wits_check_coordinates(ask->L, 2);
    return read_question(ask, binding, 4);
}

static void push_filter_call(const question *ask, uint32_t slot) {
    lua_pushvalue(ask->L, ask->filter);
    wits_push_agent(ask->L, slot);
    if (ask->asked_by_agent) lua_pushvalue(ask->L, 1);
    else lua_pushnil(ask->L);
}

static bool pop_verdict(lua_State *L) {
    bool accepted = lua_toboolean(L, -1);
    lua_pop(L, 1);
    return accepted;
}

/* Called from the core, so an error waits on the stack until the search has returned. */
static wits_verdict ask_filter(void *context, uint32_t slot) {
    question *ask = context;
    push_filter_call(ask, slot);
    ask->failed = lua_pcall(ask->L, 2, 1, 0) != LUA_OK;
    if (ask->failed) return WITS_GIVE_UP;
    return pop_verdict(ask->L) ? WITS_ACCEPT : WITS_REJECT;
}

static bool find_nearest(question *ask, wits_neighbour *found) {
    if (!ask->filter)
        return ask->asked_by_agent ? wits_world_nearest(ask->world, &ask->query, found)
                                   : wits_space_nearest(&ask->world->space, &ask->query, found);
    wits_filter filter = {ask_filter, ask};
    wits_check_status(ask->L, wits_world_search(ask->world, &ask->query, filter, found), NULL);
    if (ask->failed) lua_error(ask->L);
    return found->agent.id != 0;
}

static inline int nearest(question *ask) {
    wits_neighbour found;
    if (!find_nearest(ask, &found)) {
        lua_pushnil(ask->L);
        return 1;
    }
    wits_push_agent(ask->L, found.agent.slot);
    lua_pushnumber(ask->L, sqrt(found.squared_distance));
    return 2;
}

/* Any but a few neighbours go into a userdata on the stack. */
static wits_neighbour *gather(const question *ask, wits_neighbour *few, uint32_t *count) {
    wits_space *space = &ask->world->space;
    *count = wits_space_within(space, &ask->query, few, FEW_NEIGHBOURS);
    if (*count < FEW_NEIGHBOURS) return few;
    *count = wits_space_count(space, &ask->query);
    wits_neighbour *many = lua_newuserdatauv(ask->L, *count * sizeof *many, 0);
    *count = wits_space_within(space, &ask->query, many, *count);
    return many;
}

/* A filter may despawn anyone, even one that it has already accepted. */
static uint32_t apply_filter(const question *ask, wits_neighbour *found, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        if (!wits_world_has(ask->world, found[i].agent)) continue;
        push_filter_call(ask, found[i].agent.slot);
        lua_call(ask->L, 2, 1);
        if (!pop_verdict(ask->L)) found[i].agent.id = 0;
    }
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++)
        if (wits_world_has(ask->world, found[i].agent)) found[kept++] = found[i];
    return kept;
}

static int within(question *ask) {
    wits_neighbour few[FEW_NEIGHBOURS];
    uint32_t count;
    wits_neighbour *found = gather(ask, few, &count);
    if (ask->filter) count = apply_filter(ask, found, count);
    lua_createtable(ask->L, (int)count, 0);
    for (uint32_t i = 0; i < count; i++) {
        wits_push_agent(ask->L, found[i].agent.slot);
        lua_rawseti(ask->L, -2, (lua_Integer)i + 1);
    }
    return 1;
}

static int count_within(question *ask) {
    uint32_t count;
    if (ask->filter) {
        wits_neighbour few[FEW_NEIGHBOURS], *found = gather(ask, few, &count);
        count = apply_filter(ask, found, count);
    } else {
        count = wits_space_count(&ask->world->space, &ask->query);
    }
    lua_pushinteger(ask->L, count);
    return 1;
}

static int agent_nearest(lua_State *L) {
    return nearest(agents_question(&(question){.L = L}));
}

static int agent_within(lua_State *L) {
    return within(agents_question(&(question){.L = L}));
}

static int agent_count_within(lua_State *L) {
    return count_within(agents_question(&(question){.L = L}));
}

static int world_nearest(lua_State *L) {
    return nearest(worlds_question(&(question){.L = L}));
}

static int world_within(lua_State *L) {
    return within(worlds_question(&(question){.L = L}));
}

static int world_count_within(lua_State *L) {
    return count_within(worlds_question(&(question){.L = L}));
}

/* From the agent to its target. */
static wits_box check_line(lua_State *L, const wits_binding *binding) {
    const wits_space *space = &binding->world->space;
    wits_vector from = wits_space_position(space, wits_check_self(L, binding));
    wits_target target = wits_check_target(L, binding, &(int){2});
    return (wits_box){from, target.agent.id ? wits_space_position(space, target.agent.slot)
                                            : target.point};
}

static int distance(lua_State *L) {
    wits_box line = check_line(L, wits_binding_of(L));
    lua_pushnumber(L, sqrt(wits_squared_distance(line.low, line.high)));
    return 1;
}

static int can_see(lua_State *L) {
    const wits_binding *binding = wits_binding_of(L);
    wits_box line = check_line(L, binding);
    lua_pushboolean(L, wits_world_in_sight(binding->world, line.low, line.high));
    return 1;
}

const luaL_Reg WITS_AGENT_QUERIES[] = {
    {"nearest", agent_nearest}, {"within", agent_within}, {"count_within", agent_count_within},
    {"distance", distance},     {"can_see", can_see},     {NULL, NULL},
};
const luaL_Reg WITS_WORLD_QUERIES[] = {
    {"nearest", world_nearest},
    {"within", world_within},
    {"count_within", world_count_within},
    {NULL, NULL},
};
