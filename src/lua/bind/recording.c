#include "lua/bind/recording.h"

#include "api/api.h"
#include "api/journal.h"
#include "lua/bind/handles.h"
#include "lua/bind/methods.h"

static int call_method(lua_State *L) {
    lua_getfield(L, 1, lua_touserdata(L, 2));
    lua_pushvalue(L, 1);
    lua_call(L, 1, 0);
    return 0;
}

void wits_call_recorder(lua_State *L, const wits_binding *binding, const char *method) {
    int top = lua_gettop(L);
    bool ok = lua_checkstack(L, 3);
    if (ok) {
        lua_pushcfunction(L, call_method);
        lua_rawgeti(L, WITS_PRIVATE, WITS_PRIVATE_RECORDER);
        lua_pushlightuserdata(L, (void *)method);
        ok = lua_pcall(L, 2, 0, 0) == LUA_OK;
    }
    if (!ok && binding->journal) binding->journal->failed = true;
    lua_settop(L, top);
}

/* Unlike a wrapper in Lua, it keeps its caller's line and its own name through a tail call. */
int wits_call_recorded_method(lua_State *L) {
    const wits_journal *journal = lua_touserdata(L, lua_upvalueindex(3));
    lua_pushvalue(L, lua_upvalueindex(journal && !journal->host_has_control ? 1 : 2));
    lua_insert(L, 1);
    lua_call(L, lua_gettop(L) - 1, LUA_MULTRET);
    return lua_gettop(L);
}

bool wits_find_method_call(lua_State *L, lua_Debug *call) {
    enum { MOST_FRAMES_BETWEEN = 3 };
    if (!lua_getstack(L, 0, call)) return false;
    if (!lua_checkstack(L, 3)) return true;
    int top = lua_gettop(L);
    lua_getinfo(L, "f", call);
    lua_Debug outer;
    for (int level = 1; level <= MOST_FRAMES_BETWEEN + 1 && lua_getstack(L, level, &outer);
         level++) {
        lua_settop(L, top + 1);
        lua_getinfo(L, "f", &outer);
        if (lua_tocfunction(L, -1) != wits_call_recorded_method) continue;
        if (lua_getupvalue(L, -1, 1) && lua_rawequal(L, -1, top + 1)) *call = outer;
        break;
    }
    lua_settop(L, top);
    return true;
}

/* set_recorder(recorder, journal), where the recorder keeps the journal alive; or with neither. */
static int set_recorder(lua_State *L) {
    wits_binding *binding = wits_binding_of(L);
    binding->journal = lua_isnoneornil(L, 1) ? NULL : luaL_checkudata(L, 2, "wits.journal");
    if (binding->world->api) binding->world->api->journal = binding->journal;
    lua_settop(L, 1);
    lua_rawseti(L, WITS_PRIVATE, WITS_PRIVATE_RECORDER);
    return 0;
}

/* The steps that have ended, and the id of the latest agent. */
static int progress(lua_State *L) {
    const wits_world *world = wits_binding_of(L)->world;
    lua_pushinteger(L, (lua_Integer)world->steps - world->ticking);
    lua_pushinteger(L, world->last_id);
    return 2;
}

/* place(agent, x, y) is wits_set_position, which no method of an agent does quite alike. */
static int place(lua_State *L) {
    const wits_binding *binding = wits_binding_of(L);
    wits_world_place(binding->world, wits_check_agent(L, binding, 1), wits_check_coordinates(L, 2));
    return 0;
}

/* set_walls(left, top, width, height, cells) is wits_set_walls. */
static int set_walls(lua_State *L) {
    wits_api api = {.world = wits_binding_of(L)->world};
    wits_extent extent = {(int32_t)luaL_checkinteger(L, 1), (int32_t)luaL_checkinteger(L, 2),
                          (int32_t)luaL_checkinteger(L, 3), (int32_t)luaL_checkinteger(L, 4)};
    size_t size;
    const char *cells = luaL_optlstring(L, 5, NULL, &size);
    luaL_argcheck(L, !cells || size == (size_t)extent.width * (size_t)extent.height, 5,
                  "cells missing");
    if (!wits_replace_walls(&api, extent, (const uint8_t *)cells)) wits_raise(L, "%s", api.message);
    return 0;
}

/* Unlike agent_with_id, it finds one that has despawned but has yet to run its exits. */
static int recorded_agent(lua_State *L) {
    uint32_t slot =
        wits_world_slot_of(wits_binding_of(L)->world, (uint32_t)luaL_checkinteger(L, 1));
    if (slot == WITS_NO_SLOT) return 0;
    wits_push_agent(L, slot);
    return 1;
}

static int agent_methods(lua_State *L) {
    lua_rawgeti(L, WITS_PRIVATE, WITS_PRIVATE_AGENT_METATABLE);
    lua_getfield(L, -1, "__index");
    return 1;
}

const luaL_Reg WITS_RECORDING_FUNCTIONS[] = {{"agent_methods", agent_methods},
                                             {"recorded_agent", recorded_agent},
                                             {"set_walls", set_walls},
                                             {"set_recorder", set_recorder},
                                             {"progress", progress},
                                             {"place", place},
                                             {NULL, NULL}};
