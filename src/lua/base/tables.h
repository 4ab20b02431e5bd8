/* Building Lua tables. Each `put` sets a field of the table on top of the stack. */
#ifndef WITS_BASE_TABLES_H
#define WITS_BASE_TABLES_H

#include <lua.h>
#include <stdbool.h>

static inline void wits_put_integer(lua_State *L, const char *key, lua_Integer integer) {
    lua_pushinteger(L, integer);
    lua_setfield(L, -2, key);
}

static inline void wits_put_number(lua_State *L, const char *key, lua_Number number) {
    lua_pushnumber(L, number);
    lua_setfield(L, -2, key);
}

static inline void wits_put_boolean(lua_State *L, const char *key, bool boolean) {
    lua_pushboolean(L, boolean);
    lua_setfield(L, -2, key);
}

static inline void wits_put_string(lua_State *L, const char *key, const char *text) {
    lua_pushstring(L, text);
    lua_setfield(L, -2, key);
}

/* Pops a value onto the end of the list below it. */
static inline void wits_append(lua_State *L) {
    lua_rawseti(L, -2, (lua_Integer)lua_rawlen(L, -2) + 1);
}

/* Its keys are weak. */
static inline void wits_push_weak_table(lua_State *L) {
    lua_newtable(L);
    lua_createtable(L, 0, 1);
    wits_put_string(L, "__mode", "k");
    lua_setmetatable(L, -2);
}

#endif
