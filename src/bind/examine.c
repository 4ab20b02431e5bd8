/* What tools may ask about an agent, and scripts cannot. */
#include "bind/binding.h"

static int is_blocked(lua_State *L) {
    const wits_binding *binding = wits_binding_of(L);
    uint32_t slot = wits_check_agent(L, binding, 1);
    lua_pushboolean(L, wits_motion_blocked(binding->world->motion, slot));
    return 1;
}

static int hash_of(lua_State *L) {
    const wits_binding *binding = wits_binding_of(L);
    uint32_t slot = wits_check_agent(L, binding, 1);
    lua_pushinteger(L, (lua_Integer)wits_world_hash_agent(binding->world, slot, 0));
    return 1;
}

const luaL_Reg WITS_EXAMINE_FUNCTIONS[] = {
    {"is_blocked", is_blocked}, {"hash_of", hash_of}, {NULL, NULL}};
