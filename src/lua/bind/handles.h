/* Turns Lua's agents, names and tags into the core's numbers, and back. */
#ifndef WITS_BIND_HANDLES_H
#define WITS_BIND_HANDLES_H

#include "lua/bind/binding.h"

wits_binding *wits_check_world(lua_State *L);
wits_binding *wits_check_writable(lua_State *L, wits_binding *binding);
/* Whether it is one of this world's agents, and gone or going. */
bool wits_has_despawned(lua_State *L, const wits_binding *binding, int index);
uint32_t wits_check_agent(lua_State *L, const wits_binding *binding, int index);
_Noreturn void wits_raise_not_self(lua_State *L);
/* Moves `index` past the agent, point or pair of coordinates. */
wits_target wits_check_target(lua_State *L, const wits_binding *binding, int *index);
wits_name wits_find_name(lua_State *L, int index);
wits_name wits_check_name(lua_State *L, wits_binding *binding, int index, const char *what);
wits_tag wits_check_tag(lua_State *L, wits_binding *binding, int index);
wits_tag wits_look_up_tag(lua_State *L, wits_binding *binding, int index);
/* Takes in the names and tags that the core has added by itself, as it does from a save. */
void wits_learn_names(lua_State *L, const wits_world *world);

static inline uint32_t wits_find_agent(lua_State *L, const wits_binding *binding, int index) {
    const wits_agent_index *agents = &binding->agent_index;
    const void *table = lua_topointer(L, index);
    if (!table || !agents->buckets) return WITS_NO_SLOT;
    if (agents->tables.items[binding->self] == table) return binding->self;
    return wits_agent_index_find(agents, table);
}

static inline uint32_t wits_check_self(lua_State *L, const wits_binding *binding) {
    uint32_t slot = wits_find_agent(L, binding, 1);
    if (slot == WITS_NO_SLOT) wits_raise_not_self(L);
    return slot;
}

/* Nil is anyone. Queries mostly name the same tag as the last. */
static inline wits_tag wits_optional_tag(lua_State *L, wits_binding *binding, int index) {
    const void *text = lua_topointer(L, index);
    return text && text == binding->last_tag_text ? binding->last_tag
                                                  : wits_look_up_tag(L, binding, index);
}

static inline void wits_push_agent(lua_State *L, uint32_t slot) {
    lua_rawgeti(L, WITS_AGENTS, (lua_Integer)slot + 1);
}

/* Both push nil for 0. */
static inline void wits_push_name(lua_State *L, wits_name name) {
    if (name) lua_rawgeti(L, WITS_NAMES, name);
    else lua_pushnil(L);
}

static inline void wits_push_value(lua_State *L, wits_value value) {
    if (value) lua_rawgeti(L, WITS_VALUES, value);
    else lua_pushnil(L);
}

static inline void wits_put_name(lua_State *L, const char *key, wits_name name) {
    wits_push_name(L, name);
    lua_setfield(L, -2, key);
}

static inline void wits_put_value(lua_State *L, const char *key, wits_value value) {
    wits_push_value(L, value);
    lua_setfield(L, -2, key);
}

#endif
