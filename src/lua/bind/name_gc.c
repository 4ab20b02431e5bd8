#include "lua/bind/name_gc.h"

#include "core/brain/names.h"

/* Clearing a key that is there allocates nothing. */
static void forget_number(lua_State *L, int table, uint32_t number) {
    int top = lua_gettop(L);
    if (lua_rawgeti(L, table, number) != LUA_TNIL) {
        lua_pushnil(L);
        lua_rawseti(L, table, number);
    }
    lua_pushvalue(L, -1);
    if (lua_rawget(L, table) != LUA_TNIL) {
        lua_pop(L, 1);
        lua_pushnil(L);
        lua_rawset(L, table);
    }
    lua_settop(L, top);
}

static void forget_unused(lua_State *L, int table, const wits_names *names) {
    for (uint32_t number = 1; number <= names->spellings.count; number++)
        if (wits_names_is_unused(names, number)) forget_number(L, table, number);
}

void wits_sweep_names(lua_State *L, wits_binding *binding) {
    wits_names *names = &binding->world->brains.names, *tags = &binding->world->tags;
    wits_world_mark_names(binding->world);
    wits_machine_mark_names(binding->draft, names, tags);
    for (uint32_t i = 0; i < binding->costs.count; i++) {
        wits_names_mark(names, binding->costs.items[i].machine);
        wits_names_mark(names, binding->costs.items[i].state);
        wits_names_mark(names, binding->costs.items[i].action);
    }
    for (uint32_t i = 0; i < binding->runaways.count; i++)
        wits_names_mark(names, binding->runaways.items[i].site.state);
    forget_unused(L, WITS_NAMES, names);
    forget_unused(L, WITS_TAGS, tags);
    binding->last_tag_text = NULL;
    wits_world_sweep_names(binding->world);
}
