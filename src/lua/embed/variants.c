/* The engine's values, as Lua has them. */
#include "lua/bind/handles.h"
#include "lua/embed/embed.h"

void wits_push_variant(lua_State *L, const wits_world *world, const wits_variant *variant) {
    switch (variant->type) {
    case WITS_TYPE_NIL: lua_pushnil(L); break;
    case WITS_TYPE_BOOLEAN: lua_pushboolean(L, variant->as.boolean); break;
    case WITS_TYPE_INTEGER: lua_pushinteger(L, variant->as.integer); break;
    case WITS_TYPE_NUMBER: lua_pushnumber(L, variant->as.number); break;
    case WITS_TYPE_STRING: lua_pushstring(L, variant->as.string); break;
    case WITS_TYPE_AGENT: wits_push_agent(L, wits_world_slot_of(world, variant->as.agent)); break;
    case WITS_TYPE_POINT: wits_push_point(L, variant->as.point); break;
    case WITS_TYPE_POINTER: lua_pushlightuserdata(L, variant->as.pointer); break;
    }
}

void wits_push_fields(lua_State *L, const wits_world *world, const wits_field *fields,
                      size_t count) {
    lua_newtable(L);
    for (size_t i = 0; i < count; i++) {
        wits_push_variant(L, world, &fields[i].value);
        lua_setfield(L, -2, fields[i].name);
    }
}

/* From the metatable, since a script may have put a field of that name on the world. */
void wits_push_method(lua_State *L, const char *name) {
    lua_rawgeti(L, WITS_PRIVATE, WITS_PRIVATE_WORLD);
    luaL_getmetafield(L, -1, "__index");
    lua_getfield(L, -1, name);
    lua_remove(L, -2);
    lua_insert(L, -2);
}
