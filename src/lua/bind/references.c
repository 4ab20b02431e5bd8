/* Keeps alive the Lua values that the core refers to. Free places in their table hold `false`, so
 * filling one cannot allocate. */
#include "lua/bind/binding.h"

enum { GROWTH = 32 };

/* Takes the binding and the table of values. */
static int add_places(lua_State *L) {
    wits_binding *binding = lua_touserdata(L, 1);
    for (int i = 0; i < GROWTH; i++) {
        lua_pushboolean(L, false);
        lua_rawseti(L, 2, (lua_Integer)binding->references.table.count + 1);
        if (!wits_references_grow(&binding->references, &binding->allocator)) break;
    }
    return 0;
}

static wits_value take_place(lua_State *L, wits_binding *binding) {
    if (wits_references_are_full(&binding->references)) {
        lua_pushcfunction(L, add_places);
        lua_pushlightuserdata(L, binding);
        lua_pushvalue(L, WITS_VALUES);
        if (lua_pcall(L, 2, 0, 0) != LUA_OK) lua_pop(L, 1);
    }
    return wits_references_take(&binding->references);
}

bool wits_try_keep(lua_State *L, wits_binding *binding, int index, wits_value *value) {
    *value = 0;
    if (lua_isnoneornil(L, index)) return true;
    *value = take_place(L, binding);
    if (!*value) return false;
    lua_pushvalue(L, index);
    lua_rawseti(L, WITS_VALUES, *value);
    return true;
}

wits_value wits_keep(lua_State *L, wits_binding *binding, int index) {
    wits_value value;
    if (!wits_try_keep(L, binding, index, &value)) wits_raise_no_memory(L);
    return value;
}

void wits_values_sweep(lua_State *L, wits_binding *binding) {
    for (wits_value value; (value = wits_references_collect(&binding->references));) {
        lua_pushboolean(L, false);
        lua_rawseti(L, WITS_VALUES, value);
    }
}
