#include "host/marshal.h"

#include <lauxlib.h>
#include <stdbool.h>

enum { DEEPEST = 100 };

typedef struct copier {
    lua_State *from, *to;
    int copies; /* where `to` has a table of the tables copied so far, or nil until there is one */
} copier;

static void copy_value(const copier *self, int index, int depth);

static bool push_earlier_copy(const copier *self, const void *original) {
    if (lua_isnil(self->to, self->copies)) {
        lua_newtable(self->to);
        lua_replace(self->to, self->copies);
    }
    if (lua_rawgetp(self->to, self->copies, original) != LUA_TNIL) return true;
    lua_pop(self->to, 1);
    return false;
}

static void copy_table(const copier *self, int index, int depth) {
    lua_State *from = self->from, *to = self->to;
    if (depth > DEEPEST || !lua_checkstack(from, 2) || !lua_checkstack(to, 4))
        luaL_error(to, "tables are nested more than %d deep", DEEPEST);
    const void *original = lua_topointer(from, index);
    if (push_earlier_copy(self, original)) return;

    lua_createtable(to, (int)lua_rawlen(from, index), 0);
    lua_pushvalue(to, -1);
    lua_rawsetp(to, self->copies, original);
    for (lua_pushnil(from); lua_next(from, index); lua_pop(from, 1)) {
        copy_value(self, lua_gettop(from) - 1, depth + 1);
        copy_value(self, lua_gettop(from), depth + 1);
        lua_rawset(to, -3);
    }
}

static void copy_value(const copier *self, int index, int depth) {
    lua_State *from = self->from, *to = self->to;
    switch (lua_type(from, index)) {
    case LUA_TNIL: lua_pushnil(to); break;
    case LUA_TBOOLEAN: lua_pushboolean(to, lua_toboolean(from, index)); break;
    case LUA_TNUMBER:
        if (lua_isinteger(from, index)) lua_pushinteger(to, lua_tointeger(from, index));
        else lua_pushnumber(to, lua_tonumber(from, index));
        break;
    case LUA_TSTRING:
        lua_pushlstring(to, lua_tostring(from, index), lua_rawlen(from, index));
        break;
    case LUA_TTABLE: copy_table(self, index, depth); break;
    default: luaL_error(to, "a %s is not plain data", luaL_typename(from, index));
    }
}

void wits_marshal(lua_State *from, lua_State *to, int count) {
    luaL_checkstack(to, count + 2, NULL);
    lua_pushnil(to);
    copier self = {.from = from, .to = to, .copies = lua_gettop(to)};
    for (int last = lua_gettop(from), i = last - count + 1; i <= last; i++) copy_value(&self, i, 0);
    lua_remove(to, self.copies);
}
