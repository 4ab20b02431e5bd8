/* The engine's values as Lua has them, and back again. */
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

static bool get_number(lua_State *L, int table, const char *key, lua_Number *number) {
    lua_pushstring(L, key);
    bool found = lua_rawget(L, table) == LUA_TNUMBER;
    *number = lua_tonumber(L, -1);
    lua_pop(L, 1);
    return found;
}

/* One that has despawned is still known by its id. */
static wits_id to_agent(lua_State *L, const wits_scene *scene, int index) {
    wits_id living = wits_scene_agent(L, scene, index);
    if (living || !lua_getmetatable(L, index)) return living;
    bool is_ours = lua_topointer(L, -1) == scene->metatables[1];
    lua_pop(L, 1);
    lua_Number id;
    return is_ours && get_number(L, index, "id", &id) && id >= 1 && id <= UINT32_MAX ? (wits_id)id
                                                                                     : 0;
}

static bool table_to_variant(lua_State *L, const wits_scene *scene, int index,
                             wits_variant *variant) {
    wits_id agent = to_agent(L, scene, index);
    lua_Number x, y;
    if (agent) *variant = (wits_variant){WITS_TYPE_AGENT, .as.agent = agent};
    else if (get_number(L, index, "x", &x) && get_number(L, index, "y", &y))
        *variant = (wits_variant){WITS_TYPE_POINT, .as.point = {(float)x, (float)y}};
    else return false;
    return true;
}

bool wits_to_variant(lua_State *L, const wits_scene *scene, int index, wits_variant *variant) {
    switch (lua_type(L, index)) {
    case LUA_TNIL: *variant = (wits_variant){WITS_TYPE_NIL, {0}}; return true;
    case LUA_TBOOLEAN:
        *variant = (wits_variant){WITS_TYPE_BOOLEAN, .as.boolean = lua_toboolean(L, index)};
        return true;
    case LUA_TNUMBER:
        *variant = lua_isinteger(L, index)
                       ? (wits_variant){WITS_TYPE_INTEGER, .as.integer = lua_tointeger(L, index)}
                       : (wits_variant){WITS_TYPE_NUMBER, .as.number = lua_tonumber(L, index)};
        return true;
    case LUA_TSTRING:
        *variant = (wits_variant){WITS_TYPE_STRING, .as.string = lua_tostring(L, index)};
        return true;
    case LUA_TLIGHTUSERDATA:
        *variant = (wits_variant){WITS_TYPE_POINTER, .as.pointer = lua_touserdata(L, index)};
        return true;
    case LUA_TTABLE: return table_to_variant(L, scene, index, variant);
    default: return false;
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
