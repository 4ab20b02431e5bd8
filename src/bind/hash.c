/* world:hash: the core's hash, and the plain fields of the agents and of world.data. */
#include <inttypes.h>
#include <stdio.h>

#include "bind/binding.h"

/* False for a value that has no repeatable hash. */
static bool hash_value(lua_State *L, int index, uint64_t *hash) {
    int type = lua_type(L, index);
    *hash = wits_hash(*hash, (uint64_t)type);
    if (type == LUA_TSTRING) {
        size_t length;
        const char *text = lua_tolstring(L, index, &length);
        *hash = wits_hash_bytes(*hash, text, length);
    } else if (type == LUA_TNUMBER) {
        int whole;
        lua_Integer integer = lua_tointegerx(L, index, &whole);
        lua_Number number = lua_tonumber(L, index);
        *hash = whole ? wits_hash(*hash, (uint64_t)integer)
                      : wits_hash_number(~*hash, isnan(number) ? 0 : number);
    } else {
        *hash = wits_hash(*hash, (uint64_t)lua_toboolean(L, index));
    }
    return type == LUA_TSTRING || type == LUA_TNUMBER || type == LUA_TBOOLEAN;
}

/* Pops a table. A sum, because the order of its keys differs between processes. */
static uint64_t hash_fields(lua_State *L) {
    uint64_t sum = 0;
    for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) {
        uint64_t field = 0;
        if (hash_value(L, -2, &field) && hash_value(L, -1, &field)) sum += field;
    }
    lua_pop(L, 1);
    return sum;
}

static int hash(lua_State *L) {
    const wits_world *world = wits_check_world(L)->world;
    uint64_t hash = wits_world_hash(world);
    if (lua_getfield(L, 1, "data") == LUA_TTABLE) hash = wits_hash(hash, hash_fields(L));
    for (uint32_t i = 0; i < world->roster.count; i++) {
        if (!wits_world_has(world, world->roster.items[i])) continue;
        wits_push_agent(L, world->roster.items[i].slot);
        hash = wits_hash(hash, hash_fields(L));
    }
    char text[17];
    (void)snprintf(text, sizeof text, "%016" PRIx64, hash);
    lua_pushstring(L, text);
    return 1;
}

/* One agent's share of it. */
static int hash_of(lua_State *L) {
    const wits_binding *binding = wits_binding_of(L);
    uint64_t hash = wits_world_hash_agent(binding->world, wits_check_agent(L, binding, 1), 0);
    lua_settop(L, 1);
    lua_pushinteger(L, (lua_Integer)wits_hash(hash, hash_fields(L)));
    return 1;
}

const luaL_Reg WITS_HASH_METHODS[] = {{"hash", hash}, {NULL, NULL}};
const luaL_Reg WITS_HASH_FUNCTIONS[] = {{"hash_of", hash_of}, {NULL, NULL}};
