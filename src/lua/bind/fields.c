/* An agent is its own blackboard, but for a few names whose assignment can only be a mistake. */
#include "lua/bind/fields.h"
#include "lua/bind/body.h"

static void reserve(lua_State *L, const char *name, const char *advice) {
    lua_pushfstring(L, advice, name, name);
    lua_setfield(L, -2, name);
}

/* Pushes the table of reserved names. */
void wits_reserve_fields(lua_State *L, int methods) {
    /* This list never grows, since a new name would take a field away from someone's script. */
    static const char *const SETTINGS[] = {
        "x",      "y",     "vx",      "vy",    "heading", "speed", "turn_rate", "acceleration",
        "radius", "color", "visible", "avoid", "driven"};
    lua_newtable(L);
    for (lua_pushnil(L); lua_next(L, methods); lua_pop(L, 2)) {
        lua_pushvalue(L, -3);
        reserve(L, lua_tostring(L, -3), "'%s' is a method of agents: give the field another name");
    }
    for (size_t i = 0; i < WITS_COUNT(SETTINGS); i++)
        reserve(L, SETTINGS[i], "'%s' is a body setting: write self:set { %s = ... }");
    reserve(L, "position", "'%s' is a method of agents: to move one, write self:set { x =, y = }");
    reserve(L, "state", "'%s' is a method of agents: to change state, write self:switch(name)");
    reserve(L, "name", "an agent's '%s' is given once: write world:spawn { %s = ... }");
    reserve(L, "id", "an agent's '%s' cannot change: give the field another name");
    reserve(L, "world", "an agent's '%s' cannot change: give the field another name");
}

/* Pushes the table of reserved names, and its advice for the key or nil. */
static bool push_advice(lua_State *L, int key) {
    lua_rawgeti(L, WITS_PRIVATE, WITS_PRIVATE_RESERVED);
    lua_pushvalue(L, key);
    return lua_rawget(L, -2) != LUA_TNIL;
}

static bool is_reserved(lua_State *L, int key, const void *unused) {
    (void)unused;
    bool reserved = push_advice(L, key);
    lua_pop(L, 2);
    return reserved;
}

bool wits_is_reserved_field(lua_State *L, int key) {
    return is_reserved(L, key, NULL);
}

static _Noreturn void raise_reserved(lua_State *L, int key) {
    push_advice(L, key);
    wits_raise(L, "%s", lua_tostring(L, -1));
}

int wits_assign_field(lua_State *L) {
    luaL_checktype(L, 1, LUA_TTABLE);
    lua_settop(L, 3);
    if (is_reserved(L, 2, NULL)) raise_reserved(L, 2);
    lua_rawset(L, 1);
    return 0;
}

void wits_copy_fields(lua_State *L, int source) {
    int agent = lua_gettop(L), key = agent + 1;
    for (lua_pushnil(L); lua_next(L, source);) {
        if (is_reserved(L, key, NULL)) {
            wits_push_first_key(L, source, is_reserved, NULL);
            raise_reserved(L, lua_gettop(L));
        }
        lua_pushvalue(L, key);
        lua_insert(L, -2);
        lua_rawset(L, agent);
    }
}
