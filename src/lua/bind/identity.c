#include "lua/bind/identity.h"

#include "lua/bind/handles.h"

/* Its address is the metatable's key for the binding, which no script can forge. */
static const char BINDING_KEY;

void wits_keep_identities(lua_State *L, int binding) {
    for (int table = 1; table <= WITS_IDENTITY_TABLES; table++) {
        wits_push_weak_table(L);
        lua_setiuservalue(L, binding, table);
    }
    lua_pushvalue(L, binding);
    lua_rawsetp(L, -2, &BINDING_KEY);
}

void wits_note_identity(lua_State *L, int table, int agent) {
    lua_getiuservalue(L, WITS_BINDING, table);
    lua_pushvalue(L, agent);
    lua_pushvalue(L, -3);
    lua_rawset(L, -3);
    lua_pop(L, 2);
}

/* Pushes nothing, and gives NULL, for a value that is no agent. */
static const wits_binding *push_binding_of(lua_State *L, int agent) {
    if (!lua_getmetatable(L, agent)) return NULL;
    lua_rawgetp(L, -1, &BINDING_KEY);
    lua_remove(L, -2);
    const wits_binding *binding = lua_touserdata(L, -1);
    if (!binding) lua_pop(L, 1);
    return binding;
}

/* Replaces the binding on top of the stack with what one of its tables has on the agent. */
static void look_up(lua_State *L, int table, int agent) {
    lua_getiuservalue(L, -1, table);
    lua_pushvalue(L, agent);
    lua_rawget(L, -2);
    lua_replace(L, -3);
    lua_pop(L, 1);
}

lua_Integer wits_agent_id(lua_State *L, int index) {
    index = lua_absindex(L, index);
    const wits_binding *binding = push_binding_of(L, index);
    if (!binding) return 0;
    uint32_t slot = wits_find_agent(L, binding, index);
    if (slot == WITS_NO_SLOT) look_up(L, WITS_DEPARTED_IDS, index);
    lua_Integer id =
        slot == WITS_NO_SLOT ? lua_tointeger(L, -1) : binding->world->agents.items[slot].id;
    lua_pop(L, 1);
    return id;
}

int wits_identify(lua_State *L) {
    lua_settop(L, 1);
    lua_pushinteger(L, wits_agent_id(L, 1));
    if (!push_binding_of(L, 1)) return 0;
    look_up(L, WITS_GIVEN_NAMES, 1);
    return 2;
}

int wits_describe_agent(lua_State *L) {
    luaL_argexpected(L, wits_identify(L), 1, "agent");
    const char *name = lua_tostring(L, -1);
    lua_pushfstring(L, name ? "agent %I '%s'" : "agent %I", lua_tointeger(L, -2), name);
    return 1;
}
