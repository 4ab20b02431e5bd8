/* world:spawn and world:agents. */
#include "lua/bind/body.h"
#include "lua/bind/dispatch.h"
#include "lua/bind/events.h"
#include "lua/bind/faults.h"
#include "lua/bind/fields.h"
#include "lua/bind/handles.h"
#include "lua/bind/identity.h"
#include "lua/bind/methods.h"
#include "lua/bind/name_gc.h"

enum { OPTIONS = 2, FEW_TAGS = 8 };
enum { BRAIN, STATE, NAME, TAGS, DATA, FIRST_SETTING };
static const char *const KEYS[] = {"brain", "state", "name", "tags", "data", WITS_SETTING_NAMES,
                                   NULL};

/* Where the values of the first keys lie on the stack. */
static int argument(int key) {
    return OPTIONS + 1 + key;
}

static void read_options(lua_State *L, wits_settings *settings) {
    lua_settop(L, OPTIONS);
    lua_settop(L, argument(DATA));
    if (lua_isnil(L, OPTIONS)) return;
    wits_check_table(L, OPTIONS, "options");
    int places[WITS_COUNT(KEYS)];
    uint32_t given = wits_unpack_options(L, OPTIONS, "key", KEYS, places);
    for (int key = 0; key < FIRST_SETTING; key++)
        if (given & 1U << key) lua_copy(L, places[key], argument(key));
    wits_read_settings(L, given >> FIRST_SETTING, &places[FIRST_SETTING], settings);
    lua_settop(L, argument(DATA));
}

static void read_brain(lua_State *L, wits_binding *binding, wits_spawn_request *spawn) {
    if (!lua_isnil(L, argument(BRAIN))) {
        wits_push_hook(L, "brain");
        lua_pushvalue(L, argument(BRAIN));
        lua_call(L, 1, 1);
        spawn->machine = binding->world->machines.items[lua_tointeger(L, -1)];
        lua_pop(L, 1);
    }
    if (lua_isnil(L, argument(STATE))) return;
    if (!spawn->machine) wits_raise(L, "an agent needs a brain to start in a state");
    spawn->state = wits_check_state(L, binding, argument(STATE), spawn->machine);
}

/* Any but a few tags go into a userdata on the stack. */
static void read_tags(lua_State *L, wits_binding *binding, wits_tag *tags,
                      wits_spawn_request *spawn) {
    if (lua_isnil(L, argument(TAGS))) return;
    spawn->tag_count = (uint32_t)wits_check_list(L, argument(TAGS), "tags");
    if (spawn->tag_count > FEW_TAGS)
        tags = lua_newuserdatauv(L, spawn->tag_count * sizeof *tags, 0);
    for (uint32_t i = 0; i < spawn->tag_count; i++) {
        lua_rawgeti(L, argument(TAGS), (lua_Integer)i + 1);
        tags[i] = wits_check_tag(L, binding, -1);
        lua_pop(L, 1);
    }
    spawn->tags = tags;
}

static void copy_data(lua_State *L) {
    if (lua_isnil(L, argument(DATA))) return;
    wits_check_table(L, argument(DATA), "data");
    wits_copy_fields(L, argument(DATA));
}

/* Everything that can fail in Lua comes before the agent exists in the core. */
static void push_table(lua_State *L, const wits_world *world) {
    lua_createtable(L, 0, 2);
    lua_pushinteger(L, (lua_Integer)world->last_id + 1);
    lua_setfield(L, -2, "id");
    if (!lua_isnil(L, argument(NAME))) {
        if (lua_type(L, argument(NAME)) != LUA_TSTRING)
            wits_raise_wrong(L, argument(NAME), "name", "a string");
        lua_pushvalue(L, argument(NAME));
        lua_setfield(L, -2, "name");
        lua_pushvalue(L, argument(NAME));
        wits_note_identity(L, WITS_GIVEN_NAMES, lua_absindex(L, -2));
    }
    copy_data(L);
    lua_rawgeti(L, WITS_PRIVATE, WITS_PRIVATE_AGENT_METATABLE);
    lua_setmetatable(L, -2);
}

static void check_room(lua_State *L, const wits_world *world, wits_status status) {
    if (status == WITS_OVER_LIMIT)
        wits_raise(L, "past the limit of %I agents (limits.agents)",
                   (lua_Integer)world->settings.limits.agents);
    wits_check_status(L, status, NULL);
}

static uint32_t add_agent(lua_State *L, wits_binding *binding, const wits_spawn_request *spawn) {
    wits_world *world = binding->world;
    wits_handle agent;
    if (spawn->machine) wits_check_loop_guard(L, world);
    check_room(L, world, wits_world_reserve(world, &agent.slot));
    if (!wits_agent_index_reserve(&binding->agent_index, &binding->allocator, agent.slot))
        wits_raise_no_memory(L);
    lua_pushvalue(L, -1);
    lua_rawseti(L, WITS_AGENTS, (lua_Integer)agent.slot + 1);
    /* A crowd takes long to set up, but no loop can go on making it bigger than ever. */
    if (agent.slot == world->agents.count) wits_script_progress();
    check_room(L, world, wits_world_spawn(world, spawn, &agent));
    wits_agent_index_add(&binding->agent_index, lua_topointer(L, -1), agent.slot);
    return agent.slot;
}

static int spawn(lua_State *L) {
    wits_binding *binding = wits_check_writable(L, wits_check_world(L));
    wits_settings settings = {.body = wits_default_body(), .looks.visible = true};
    read_options(L, &settings);
    wits_sweep_if_due(L, binding);
    wits_tag tags[FEW_TAGS];
    wits_spawn_request spawn = {.body = settings.body};
    read_brain(L, binding, &spawn);
    read_tags(L, binding, tags, &spawn);
    push_table(L, binding->world);

    uint32_t slot = add_agent(L, binding, &spawn);
    settings.looks.id = binding->world->last_id;
    binding->world->agents.items[slot] = settings.looks;
    if (!lua_isnil(L, argument(NAME))) {
        wits_push_hook(L, "named");
        lua_pushvalue(L, argument(NAME));
        lua_pushvalue(L, -3);
        lua_call(L, 2, 0);
    }
    wits_dispatch(L, binding);
    return 1;
}

static const wits_handle *push_members(lua_State *L, const wits_world *world, wits_tag tag,
                                       uint32_t *count) {
    wits_space_members(&world->space, tag, count);
    wits_handle *handles = lua_newuserdatauv(L, *count * sizeof *handles, 0);
    wits_world_list(world, tag, handles);
    return handles;
}

/* The list may include some that are gone. It is in order of id, and lasts while it is on the stack
 * and nobody spawns. */
const wits_handle *wits_push_tagged(lua_State *L, const wits_world *world, wits_tag tag,
                                    uint32_t *count) {
    if (tag != WITS_ANYONE) return push_members(L, world, tag, count);
    *count = world->roster.count;
    return world->roster.items;
}

static int agents(lua_State *L) {
    wits_binding *binding = wits_check_world(L);
    uint32_t count;
    const wits_handle *handles =
        wits_push_tagged(L, binding->world, wits_optional_tag(L, binding, 2), &count);
    lua_createtable(L, (int)count, 0);
    lua_Integer listed = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (!wits_world_has(binding->world, handles[i])) continue;
        wits_push_agent(L, handles[i].slot);
        lua_rawseti(L, -2, ++listed);
    }
    return 1;
}

const luaL_Reg WITS_POPULATION_METHODS[] = {{"spawn", spawn}, {"agents", agents}, {NULL, NULL}};
