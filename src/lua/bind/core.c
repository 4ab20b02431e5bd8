/* The module wits.core: makes a world, with its methods and its agents'. */
#include "core/base/suggestion.h"
#include "lua/base/lua_version.h"
#include "lua/base/modules.h"
#include "lua/bind/definition.h"
#include "lua/bind/fields.h"
#include "lua/bind/identity.h"
#include "lua/bind/methods.h"
#include "lua/bind/save/save.h"
#include "lua/bind/terrain.h"
#include "lua/sandbox/sandbox.h"

/* The stack of `create`: its arguments, and then the upvalues. */
enum { WORLD = 1, OPTIONS, HOOKS, FIRST_UPVALUE, PRIVATE = FIRST_UPVALUE + WITS_UPVALUES - 1 };

static int collect(lua_State *L) {
    wits_binding *binding = luaL_checkudata(L, 1, "wits.binding");
    if (binding->world) {
        wits_machine_drop(binding->draft);
        wits_world_release(binding->world);
    }
    WITS_RELEASE(&binding->allocator, &binding->senses);
    WITS_RELEASE(&binding->allocator, &binding->costs);
    WITS_RELEASE(&binding->allocator, &binding->references.table);
    wits_agent_index_release(&binding->agent_index, &binding->allocator);
    binding->world = NULL;
    return 0;
}

static wits_binding *push_binding(lua_State *L) {
    wits_binding *binding = lua_newuserdatauv(L, sizeof *binding, WITS_IDENTITY_TABLES);
    *binding = (wits_binding){.world_table = lua_topointer(L, WORLD)};
    binding->allocator.resize = lua_getallocf(L, &binding->allocator.user);
    if (luaL_newmetatable(L, "wits.binding")) {
        lua_pushcfunction(L, collect);
        lua_setfield(L, -2, "__gc");
    }
    lua_setmetatable(L, -2);
    return binding;
}

/* Pushes a table of closures over the upvalues. */
static void push_closures(lua_State *L, const luaL_Reg *const *lists) {
    lua_newtable(L);
    for (; *lists; lists++) {
        for (int i = 0; i < WITS_UPVALUES; i++) lua_pushvalue(L, FIRST_UPVALUE + i);
        luaL_setfuncs(L, *lists, WITS_UPVALUES);
    }
}

static void create_agent_metatable(lua_State *L) {
    static const luaL_Reg METAMETHODS[] = {
        {"__newindex", wits_assign_field}, {"__tostring", wits_describe_agent}, {NULL, NULL}};
    push_closures(L, (const luaL_Reg *const[]){METAMETHODS, NULL});
    lua_pushliteral(L, "wits.agent");
    lua_setfield(L, -2, "__name");
    wits_keep_identities(L, FIRST_UPVALUE);
    push_closures(L, (const luaL_Reg *const[]){WITS_BODY_METHODS, WITS_BRAIN_METHODS,
                                               WITS_ORDER_METHODS, WITS_AGENT_EVENTS,
                                               WITS_AGENT_QUERIES, NULL});
    wits_reserve_fields(L, lua_gettop(L));
    lua_rawseti(L, PRIVATE, WITS_PRIVATE_RESERVED);
    lua_pushvalue(L, WORLD);
    lua_setfield(L, -2, "world");
    lua_setfield(L, -2, "__index");
    lua_rawseti(L, PRIVATE, WITS_PRIVATE_AGENT_METATABLE);
}

/* create(world, options, hooks) gives the world's methods, and the functions behind the scenes. */
static int create(lua_State *L) {
    for (int i = WORLD; i <= HOOKS; i++) luaL_checktype(L, i, LUA_TTABLE);
    lua_settop(L, HOOKS);
    luaL_checkstack(L, 4 * WITS_UPVALUES, NULL);
    wits_create_core_world(L, push_binding(L), OPTIONS);
    while (lua_gettop(L) < PRIVATE - 1) lua_newtable(L);
    lua_createtable(L, WITS_PRIVATE_SIZE, 0);
    lua_pushvalue(L, WORLD);
    lua_rawseti(L, PRIVATE, WITS_PRIVATE_WORLD);
    lua_pushvalue(L, HOOKS);
    lua_rawseti(L, PRIVATE, WITS_PRIVATE_HOOKS);
    create_agent_metatable(L);

    push_closures(L, (const luaL_Reg *const[]){WITS_TIME_METHODS, WITS_POPULATION_METHODS,
                                               WITS_WORLD_EVENTS, WITS_WORLD_QUERIES,
                                               WITS_NEWS_METHODS, WITS_LEVEL_METHODS,
                                               WITS_CLAIM_METHODS, WITS_PATH_METHODS, NULL});
    push_closures(L, (const luaL_Reg *const[]){
                         WITS_SCENE_FUNCTIONS, WITS_MACHINE_FUNCTIONS, WITS_LEVEL_FUNCTIONS,
                         WITS_PROFILE_FUNCTIONS, WITS_INSPECTION_FUNCTIONS, WITS_HASH_FUNCTIONS,
                         WITS_PERCEPTION_FUNCTIONS, WITS_PROBE_FUNCTIONS, WITS_PICK_FUNCTIONS,
                         WITS_CLAIM_FUNCTIONS, WITS_SAVE_FUNCTIONS, WITS_RECORDING_FUNCTIONS,
                         WITS_SITUATION_FUNCTIONS, NULL});
    lua_pushvalue(L, FIRST_UPVALUE + 1);
    lua_setfield(L, -2, "values");
    return 2;
}

wits_world *wits_to_world(lua_State *L, int index) {
    int top = lua_gettop(L);
    if (!wits_is_a(L, index, "wits.world") || luaL_getmetafield(L, index, "__index") == LUA_TNIL ||
        lua_getfield(L, -1, "step") != LUA_TFUNCTION || !lua_getupvalue(L, -1, 1))
        wits_raise(L, "a world is needed here");
    const wits_binding *binding = luaL_checkudata(L, -1, "wits.binding");
    lua_settop(L, top);
    return binding->world;
}

static int locate(lua_State *L) {
    luaL_checkstring(L, 1);
    lua_settop(L, 1);
    wits_locate(L);
    return 1;
}

static int describe(lua_State *L) {
    wits_push_description(L, 1);
    return 1;
}

static int unknown(lua_State *L) {
    wits_suggestion suggestion = {.given = luaL_checkstring(L, 2)};
    luaL_checktype(L, 3, LUA_TTABLE);
    for (lua_Integer i = 1; lua_rawgeti(L, 3, i) != LUA_TNIL; i++, lua_pop(L, 1))
        if (lua_type(L, -1) == LUA_TSTRING) wits_suggestion_offer(&suggestion, lua_tostring(L, -1));
    wits_push_unknown(L, luaL_checkstring(L, 1), suggestion.given, suggestion.best);
    return 1;
}

int luaopen_wits_core(lua_State *L) {
    static const luaL_Reg FUNCTIONS[] = {{"create", create},
                                         {"locate", locate},
                                         {"describe", describe},
                                         {"unknown", unknown},
                                         {"identify", wits_identify},
                                         {"list_terrains", wits_list_terrains},
                                         {"digest", wits_digest},
                                         {"read_save_header", wits_read_save_header},
                                         {NULL, NULL}};
    wits_check_lua_version(L);
    wits_track_exposed_coroutines(L);
    luaL_newlib(L, FUNCTIONS);
    wits_put_string(L, "version", WITS_VERSION);
    wits_put_integer(L, "deepest", WITS_DEEPEST);
    wits_put_integer(L, "most_states", WITS_MOST_STATES);
    wits_put_integer(L, "most_links", WITS_MOST_LINKS);
    wits_put_integer(L, "most_perceptions", WITS_MOST_PERCEPTIONS);
    wits_put_integer(L, "most_facts", WITS_MOST_FACTS);
    wits_put_integer(L, "most_steps", WITS_MOST_STEPS);
    wits_put_kinds(L);
    wits_put_features(L);
    wits_put_integer(L, "default_agents", WITS_DEFAULT_AGENTS);
    wits_put_integer(L, "default_events", WITS_DEFAULT_EVENTS);
    return 1;
}
