/* `pairs` in the order of key_order.h. A loop visits the keys that the table had at its start. */
#include "lua/sandbox/key_order.h"
#include "lua/sandbox/sandbox.h"

#include <lauxlib.h>
#include <stdbool.h>

/* The iterator's upvalues. KEYS is a list of them, or just their number for a sequence. */
enum { TABLE = 1, POSITION, KEYS };

/* Pushes nil for a position before the first key or after the last. */
static int push_key(lua_State *L, lua_Integer position) {
    lua_Integer sequence = lua_tointeger(L, lua_upvalueindex(KEYS));
    if (sequence == 0) return lua_rawgeti(L, lua_upvalueindex(KEYS), position);
    bool exists = position >= 1 && position <= sequence;
    if (exists) lua_pushinteger(L, position);
    else lua_pushnil(L);
    return exists ? LUA_TNUMBER : LUA_TNIL;
}

/* For a call that does not follow on from the last: lists the keys afresh, and counts those that do
 * not come after the one given. */
static lua_Integer find_position(lua_State *L) {
    int count = wits_push_sorted_keys(L, 1), position = 0;
    lua_replace(L, lua_upvalueindex(KEYS));
    if (lua_isnil(L, 2)) return 0;
    for (wits_key given = wits_read_key(L, 2); position < count; position++) {
        push_key(L, position + 1);
        wits_key key = wits_read_key(L, -1);
        lua_pop(L, 1);
        if (wits_compare_keys(&key, &given) > 0) break;
    }
    return position;
}

static int iterate(lua_State *L) {
    if (!lua_rawequal(L, 1, lua_upvalueindex(TABLE))) return wits_sandbox_next(L);
    lua_Integer position = lua_tointeger(L, lua_upvalueindex(POSITION));
    lua_settop(L, 2);
    push_key(L, position);
    if (!lua_rawequal(L, 2, 3)) position = find_position(L);
    while (push_key(L, ++position) != LUA_TNIL) {
        lua_pushinteger(L, position);
        lua_replace(L, lua_upvalueindex(POSITION));
        lua_pushvalue(L, -1);
        if (lua_rawget(L, 1) != LUA_TNIL) return 2;
        lua_pop(L, 2); /* as with `next`, a field cleared during the loop is passed over */
    }
    return 1;
}

/* The length of the table at index 1 if it is a sequence and nothing more, or else 0. */
static lua_Integer sequence_length(lua_State *L) {
    lua_Integer count = 0;
    for (lua_pushnil(L); lua_next(L, 1); lua_pop(L, 1)) {
        if (lua_isinteger(L, -2) && lua_tointeger(L, -2) == ++count) continue;
        lua_pop(L, 2);
        return 0;
    }
    return count;
}

static int three_results(lua_State *L, int status, lua_KContext context) {
    (void)L, (void)status, (void)context;
    return 3;
}

int wits_sandbox_pairs(lua_State *L) {
    if (lua_gettop(L) > 0 && luaL_getmetafield(L, 1, "__pairs") != LUA_TNIL) {
        lua_pushvalue(L, 1);
        lua_callk(L, 1, 3, 0, three_results);
        return 3;
    }
    luaL_checktype(L, 1, LUA_TTABLE);
    lua_settop(L, 1);
    lua_Integer length = sequence_length(L);
    lua_pushvalue(L, 1);
    lua_pushinteger(L, 0);
    if (length > 0) lua_pushinteger(L, length);
    else wits_push_sorted_keys(L, 1);
    lua_pushcclosure(L, iterate, KEYS);
    lua_pushvalue(L, 1);
    lua_pushnil(L);
    return 3;
}
