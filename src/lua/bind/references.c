/* Keeps alive the Lua values that the core holds. Free places hold `false`, so filling one cannot
 * allocate, and releasing one touches no Lua state, so the core may do that at any time. */
#include "lua/bind/binding.h"

enum { GROWTH = 32 };

/* Takes the binding and the table of values. */
static int add_places(lua_State *L) {
    wits_binding *binding = lua_touserdata(L, 1);
    wits_values *values = &binding->values;
    if (!WITS_RESERVE(&binding->allocator, &values->references,
                      values->references.count + GROWTH + 1))
        return 0;
    for (int i = 0; i < GROWTH; i++) {
        lua_pushboolean(L, false);
        lua_rawseti(L, 2, (lua_Integer)values->references.count + 1);
        values->references.items[++values->references.count].next = values->free;
        values->free = values->references.count;
    }
    return 0;
}

static wits_value take_place(lua_State *L, wits_binding *binding) {
    wits_values *values = &binding->values;
    if (!values->released && !values->free) {
        lua_pushcfunction(L, add_places);
        lua_pushlightuserdata(L, binding);
        lua_pushvalue(L, WITS_VALUES);
        if (lua_pcall(L, 2, 0, 0) != LUA_OK) lua_pop(L, 1);
    }
    wits_value *list = values->released ? &values->released : &values->free, value = *list;
    if (value) *list = values->references.items[value].next;
    return value;
}

bool wits_try_keep(lua_State *L, wits_binding *binding, int index, wits_value *value) {
    *value = 0;
    if (lua_isnoneornil(L, index)) return true;
    *value = take_place(L, binding);
    if (!*value) return false;
    binding->values.references.items[*value] = (wits_reference){.count = 1};
    lua_pushvalue(L, index);
    lua_rawseti(L, WITS_VALUES, *value);
    return true;
}

wits_value wits_keep(lua_State *L, wits_binding *binding, int index) {
    wits_value value;
    if (!wits_try_keep(L, binding, index, &value)) wits_raise_no_memory(L);
    return value;
}

void wits_value_retain(void *binding, wits_value value) {
    ((wits_binding *)binding)->values.references.items[value].count++;
}

void wits_value_release(void *binding, wits_value value) {
    wits_values *values = &((wits_binding *)binding)->values;
    wits_reference *reference = &values->references.items[value];
    if (--reference->count > 0) return;
    reference->next = values->released;
    values->released = value;
}

/* Lets the collector have what the core has released. */
void wits_values_sweep(lua_State *L, wits_binding *binding) {
    wits_values *values = &binding->values;
    while (values->released) {
        wits_value value = values->released;
        values->released = values->references.items[value].next;
        values->references.items[value].next = values->free;
        values->free = value;
        lua_pushboolean(L, false);
        lua_rawseti(L, WITS_VALUES, value);
    }
}
