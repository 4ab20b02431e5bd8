/* A stable `table.sort`. It merges copies, so a comparison that fails leaves the list as it was. */
#include "lua/sandbox/sandbox.h"
#include "lua/sandbox/watch.h"

#include <lauxlib.h>
#include <limits.h>

/* Stack slots */
enum { LIST = 1, ORDER, COPY, SPARE, LEFT, RIGHT };

static bool right_goes_first(lua_State *L) {
    if (lua_isnil(L, ORDER)) return lua_compare(L, RIGHT, LEFT, LUA_OPLT);
    lua_pushvalue(L, ORDER);
    lua_pushvalue(L, RIGHT);
    lua_pushvalue(L, LEFT);
    lua_call(L, 2, 1);
    bool answer = lua_toboolean(L, -1);
    lua_pop(L, 1);
    return answer;
}

/* Merges the runs [first, middle) and [middle, end) of `from` into `to`. */
static void merge(lua_State *L, int from, int to, int first, int middle, int end) {
    int left = first;
    int right = middle;
    lua_rawgeti(L, from, left);
    lua_rawgeti(L, from, right);
    for (int out = first; out < end; out++) {
        bool takes_right = right < end && (left == middle || right_goes_first(L));
        int taken = takes_right ? RIGHT : LEFT;
        lua_pushvalue(L, taken);
        lua_rawseti(L, to, out);
        lua_rawgeti(L, from, takes_right ? ++right : ++left);
        lua_replace(L, taken);
    }
    lua_pop(L, 2);
}

/* Sorts [first, end) into `to`, given that both tables hold the same there. */
static void sort_into(lua_State *L, int from, int to, int first, int end) {
    if (end - first < 2) return;
    int middle = first + (end - first) / 2;
    sort_into(L, to, from, first, middle);
    sort_into(L, to, from, middle, end);
    wits_watch_check(L);
    merge(L, from, to, first, middle, end);
}

/* Any valid order finds the sorted list in order. Lua's own sort notices only some that are not. */
static void check_order(lua_State *L, int count) {
    for (int i = 1; i < count; i++) {
        lua_rawgeti(L, COPY, i);
        lua_rawgeti(L, COPY, i + 1);
        if (right_goes_first(L))
            luaL_error(L, "invalid order function for sorting: it puts two items each before the "
                          "other, as <= does with equal ones");
        lua_pop(L, 2);
    }
}

int wits_sandbox_sort(lua_State *L) {
    luaL_checktype(L, LIST, LUA_TTABLE);
    if (!lua_isnoneornil(L, ORDER)) luaL_checktype(L, ORDER, LUA_TFUNCTION);
    lua_settop(L, ORDER);
    lua_Integer length = luaL_len(L, LIST);
    if (length < 2) return 0;
    luaL_argcheck(L, length < INT_MAX, LIST, "array too big");
    int count = (int)length;
    lua_createtable(L, count, 0);
    lua_createtable(L, count, 0);
    for (int i = 1; i <= count; i++) {
        lua_geti(L, LIST, i);
        lua_pushvalue(L, -1);
        lua_rawseti(L, COPY, i);
        lua_rawseti(L, SPARE, i);
    }
    sort_into(L, SPARE, COPY, 1, count + 1);
    if (!lua_isnil(L, ORDER)) check_order(L, count);
    for (int i = 1; i <= count; i++) {
        lua_rawgeti(L, COPY, i);
        lua_seti(L, LIST, i);
    }
    return 0;
}
