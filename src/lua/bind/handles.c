/* From worlds, agents, names and tags in Lua to their numbers in the core. */
#include "lua/bind/handles.h"
#include "lua/bind/name_gc.h"

wits_binding *wits_check_world(lua_State *L) {
    wits_binding *binding = wits_binding_of(L);
    if (lua_topointer(L, 1) != binding->world_table)
        wits_raise(L, "call a world's methods with a colon, as in world:step()");
    return binding;
}

wits_binding *wits_check_writable(lua_State *L, wits_binding *binding) {
    if (binding->observers) wits_raise(L, "draw, report and properties cannot change the world");
    return binding;
}

static bool is_our_agent(lua_State *L, int index) {
    if (!lua_getmetatable(L, index)) return false;
    lua_rawgeti(L, WITS_PRIVATE, WITS_PRIVATE_AGENT_METATABLE);
    bool ours = lua_rawequal(L, -1, -2);
    lua_pop(L, 2);
    return ours;
}

bool wits_has_despawned(lua_State *L, const wits_binding *binding, int index) {
    if (!lua_istable(L, index)) return false;
    uint32_t slot = wits_find_agent(L, binding, index);
    return slot == WITS_NO_SLOT ? is_our_agent(L, index)
                                : binding->world->agents.items[slot].despawned;
}

static _Noreturn void raise_absent(lua_State *L, int index) {
    bool ours = is_our_agent(L, index);
    wits_raise(L, "%s %s", luaL_tolstring(L, index, NULL),
               ours ? "has despawned" : "belongs to another world");
}

uint32_t wits_check_agent(lua_State *L, const wits_binding *binding, int index) {
    uint32_t slot = wits_find_agent(L, binding, index);
    if (slot != WITS_NO_SLOT) return slot;
    if (wits_is_a(L, index, "wits.agent")) raise_absent(L, lua_absindex(L, index));
    wits_raise_wrong(L, index, "target", "an agent");
}

void wits_raise_not_self(lua_State *L) {
    if (wits_is_a(L, 1, "wits.agent")) raise_absent(L, 1);
    wits_raise(L, "call an agent's methods with a colon, as in self:stop()");
}

wits_target wits_check_target(lua_State *L, const wits_binding *binding, int *index) {
    int first = (*index)++;
    if (lua_type(L, first) == LUA_TNUMBER) {
        (*index)++;
        return (wits_target){.point = wits_check_coordinates(L, first)};
    }
    if (!lua_istable(L, first)) wits_raise_wrong(L, first, "target", "an agent, a point, or x, y");
    uint32_t slot = wits_find_agent(L, binding, first);
    if (slot != WITS_NO_SLOT)
        return (wits_target){.agent = wits_world_handle(binding->world, slot)};
    if (wits_is_a(L, first, "wits.agent")) raise_absent(L, first);
    return (wits_target){.point = wits_check_point(L, first, "target")};
}

static uint32_t find_number(lua_State *L, int table, int index) {
    lua_pushvalue(L, index);
    uint32_t number = lua_rawget(L, table) == LUA_TNUMBER ? (uint32_t)lua_tointeger(L, -1) : 0;
    lua_pop(L, 1);
    return number;
}

static void note_number(lua_State *L, int table, int index, uint32_t number) {
    lua_pushvalue(L, index);
    lua_pushvalue(L, -1);
    lua_rawseti(L, table, number);
    lua_pushinteger(L, number);
    lua_rawset(L, table);
}

static const char *check_text(lua_State *L, int index, const char *what, size_t *length) {
    if (lua_type(L, index) != LUA_TSTRING || lua_rawlen(L, index) == 0)
        wits_raise_wrong(L, index, what, "a string that is not empty");
    return lua_tolstring(L, index, length);
}

/* 0 for a name that this world has not met. Never raises. */
wits_name wits_find_name(lua_State *L, int index) {
    return (wits_name)find_number(L, WITS_NAMES, index);
}

wits_name wits_check_name(lua_State *L, wits_binding *binding, int index, const char *what) {
    wits_name name = wits_find_name(L, index);
    if (name) return name;
    size_t length;
    const char *text = check_text(L, index, what, &length);
    wits_check_status(L, wits_world_name(binding->world, text, length, &name), WITS_LIMIT_OF_NAMES);
    note_number(L, WITS_NAMES, index, name);
    return name;
}

wits_tag wits_check_tag(lua_State *L, wits_binding *binding, int index) {
    wits_tag tag = find_number(L, WITS_TAGS, index);
    if (tag) return tag;
    size_t length;
    const char *text = check_text(L, index, "tag", &length);
    wits_check_status(L, wits_world_tag(binding->world, text, length, &tag), WITS_LIMIT_OF_TAGS);
    note_number(L, WITS_TAGS, index, tag);
    return tag;
}

static void note_numbers(lua_State *L, int table, const wits_names *names) {
    for (uint32_t number = 1; number <= names->spellings.count; number++) {
        const wits_spelling *spelling = &names->spellings.items[number - 1];
        if (!spelling->text) continue;
        lua_pushlstring(L, spelling->text, spelling->length);
        note_number(L, table, lua_gettop(L), number);
        lua_pop(L, 1);
    }
}

void wits_learn_names(lua_State *L, const wits_world *world) {
    note_numbers(L, WITS_NAMES, &world->brains.names);
    note_numbers(L, WITS_TAGS, &world->tags);
}

/* The table of tags keeps the string at `last_tag_text` alive. */
wits_tag wits_look_up_tag(lua_State *L, wits_binding *binding, int index) {
    if (lua_isnoneornil(L, index)) return WITS_ANYONE;
    wits_sweep_if_due(L, binding);
    binding->last_tag = wits_check_tag(L, binding, index);
    lua_rawgeti(L, WITS_TAGS, binding->last_tag);
    binding->last_tag_text = lua_topointer(L, -1);
    lua_pop(L, 1);
    return binding->last_tag;
}
