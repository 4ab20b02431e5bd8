/* Who is near: the same queries on an agent and on the world. */
#include "lua/bind/handles.h"
#include "lua/bind/methods.h"

enum { FEW_NEIGHBOURS = 128 };

typedef struct query {
    lua_State *L;
    wits_world *world;
    wits_query query;
    int filter; /* where it is on the stack, or 0 */
    bool asked_by_agent, failed;
} query;

/* As wits_check_number does, but asks for the type only once. Nil is unlimited. */
static inline float read_range(lua_State *L, int index) {
    int type = lua_type(L, index);
    if (type == LUA_TNONE || type == LUA_TNIL) return INFINITY;
    double range = type == LUA_TNUMBER ? lua_tonumber(L, index) : NAN;
    if (!(range >= 0)) wits_raise_wrong(L, index, "range", WITS_EXTENT.description);
    return (float)range;
}

/* Reads the tag, range and filter that start at `first`. */
WITS_ALWAYS_INLINE query *read_query(query *self, wits_binding *binding, int first) {
    lua_State *L = self->L;
    self->world = binding->world;
    self->query.tag = wits_optional_tag(L, binding, first);
    self->query.range = read_range(L, first + 1);
    if (lua_gettop(L) > first + 1 && !lua_isnil(L, first + 2)) {
        self->filter = first + 2;
        wits_check_callable(L, self->filter, "filter");
    }
    return self;
}

WITS_ALWAYS_INLINE query *agent_query(query *self) {
    wits_binding *binding = wits_binding_of(self->L);
    self->asked_by_agent = true;
    self->query.except = wits_check_self(self->L, binding);
    self->query.centre = wits_space_position(&binding->world->space, self->query.except);
    return read_query(self, binding, 2);
}

static query *world_query(query *self) {
    wits_binding *binding = wits_check_world(self->L);
    self->query.except = WITS_NO_SLOT;
    self->query.centre = wits_check_coordinates(self->L, 2);
    return read_query(self, binding, 4);
}

static void push_filter_call(const query *self, uint32_t slot) {
    lua_pushvalue(self->L, self->filter);
    wits_push_agent(self->L, slot);
    if (self->asked_by_agent) lua_pushvalue(self->L, 1);
    else lua_pushnil(self->L);
}

static bool pop_accepted(lua_State *L) {
    bool accepted = lua_toboolean(L, -1);
    lua_pop(L, 1);
    return accepted;
}

/* Called from the core, so an error waits on the stack until the search has returned. */
static wits_verdict call_filter(void *context, uint32_t slot) {
    query *self = context;
    push_filter_call(self, slot);
    self->failed = lua_pcall(self->L, 2, 1, 0) != LUA_OK;
    if (self->failed) return WITS_GIVE_UP;
    return pop_accepted(self->L) ? WITS_ACCEPT : WITS_REJECT;
}

static bool find_nearest(query *self, wits_neighbour *found) {
    if (!self->filter)
        return self->asked_by_agent
                   ? wits_space_nearest_cached(&self->world->space, &self->query, found)
                   : wits_space_nearest(&self->world->space, &self->query, found);
    wits_filter filter = {call_filter, self};
    wits_check_status(self->L, wits_world_search(self->world, &self->query, filter, found), NULL);
    if (self->failed) lua_error(self->L);
    return found->agent.id != 0;
}

static inline int nearest(query *self) {
    wits_neighbour found;
    if (!find_nearest(self, &found)) {
        lua_pushnil(self->L);
        return 1;
    }
    wits_push_agent(self->L, found.agent.slot);
    lua_pushnumber(self->L, sqrt(found.squared_distance));
    return 2;
}

/* Any but a few neighbours go into a userdata on the stack. */
static wits_neighbour *gather(const query *self, wits_neighbour *few, uint32_t *count) {
    wits_space *space = &self->world->space;
    *count = wits_space_within(space, &self->query, few, FEW_NEIGHBOURS);
    if (*count < FEW_NEIGHBOURS) return few;
    *count = wits_space_count(space, &self->query);
    wits_neighbour *many = lua_newuserdatauv(self->L, *count * sizeof *many, 0);
    *count = wits_space_within(space, &self->query, many, *count);
    return many;
}

/* A filter may despawn anyone, even one that it has already accepted. */
static uint32_t apply_filter(const query *self, wits_neighbour *found, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        if (!wits_world_has(self->world, found[i].agent)) continue;
        push_filter_call(self, found[i].agent.slot);
        lua_call(self->L, 2, 1);
        if (!pop_accepted(self->L)) found[i].agent.id = 0;
    }
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++)
        if (wits_world_has(self->world, found[i].agent)) found[kept++] = found[i];
    return kept;
}

static int within(query *self) {
    wits_neighbour few[FEW_NEIGHBOURS];
    uint32_t count;
    wits_neighbour *found = gather(self, few, &count);
    if (self->filter) count = apply_filter(self, found, count);
    lua_createtable(self->L, (int)count, 0);
    for (uint32_t i = 0; i < count; i++) {
        wits_push_agent(self->L, found[i].agent.slot);
        lua_rawseti(self->L, -2, (lua_Integer)i + 1);
    }
    return 1;
}

static int count_within(query *self) {
    uint32_t count;
    if (self->filter) {
        wits_neighbour few[FEW_NEIGHBOURS], *found = gather(self, few, &count);
        count = apply_filter(self, found, count);
    } else {
        count = wits_space_count(&self->world->space, &self->query);
    }
    lua_pushinteger(self->L, count);
    return 1;
}

static int agent_nearest(lua_State *L) {
    return nearest(agent_query(&(query){.L = L}));
}

static int agent_within(lua_State *L) {
    return within(agent_query(&(query){.L = L}));
}

static int agent_count_within(lua_State *L) {
    return count_within(agent_query(&(query){.L = L}));
}

static int world_nearest(lua_State *L) {
    return nearest(world_query(&(query){.L = L}));
}

static int world_within(lua_State *L) {
    return within(world_query(&(query){.L = L}));
}

static int world_count_within(lua_State *L) {
    return count_within(world_query(&(query){.L = L}));
}

static int distance(lua_State *L) {
    const wits_binding *binding = wits_binding_of(L);
    const wits_space *space = &binding->world->space;
    wits_vector from = wits_space_position(space, wits_check_self(L, binding));
    wits_target target = wits_check_target(L, binding, &(int){2});
    wits_vector to = target.agent.id ? wits_space_position(space, target.agent.slot) : target.point;
    lua_pushnumber(L, sqrt(wits_squared_distance(from, to)));
    return 1;
}

static int can_see(lua_State *L) {
    const wits_binding *binding = wits_binding_of(L);
    const wits_world *world = binding->world;
    wits_vector from = wits_world_viewpoint(world, wits_check_self(L, binding));
    wits_target target = wits_check_target(L, binding, &(int){2});
    wits_vector to =
        target.agent.id ? wits_world_viewpoint(world, target.agent.slot) : target.point;
    lua_pushboolean(L, wits_world_in_sight(world, from, to));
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
