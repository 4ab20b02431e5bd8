/* Size limits on the standard functions whose loops in C a mere number can make endless. */
#include "lua/sandbox/sandbox.h"
#include "lua/sandbox/watch.h"

#include <lauxlib.h>

enum { MOST_ELEMENTS = 1 << 24, MOST_BYTES = 1 << 26 };

static void check_range(lua_State *L, const char *name, lua_Integer first, lua_Integer last) {
    if ((lua_Number)last - (lua_Number)first >= MOST_ELEMENTS)
        luaL_error(L, "table.%s: too many elements (the limit is %d)", name, MOST_ELEMENTS);
}

int wits_sandbox_rep(lua_State *L) {
    size_t length = 0;
    size_t separator = 0;
    luaL_checklstring(L, 1, &length);
    lua_Number count = (lua_Number)luaL_checkinteger(L, 2);
    luaL_optlstring(L, 3, "", &separator);
    if (length + separator == 0) {
        lua_pushliteral(L, "");
        return 1;
    }
    /* The host's strings have the same methods, and no limit. */
    if (count * (lua_Number)(length + separator) > MOST_BYTES &&
        wits_watch_timing(wits_watch_here()))
        return luaL_error(L, "string.rep: result too large (the limit is %d bytes)", MOST_BYTES);
    return wits_sandbox_standard(L);
}

int wits_sandbox_move(lua_State *L) {
    check_range(L, "move", luaL_checkinteger(L, 2), luaL_checkinteger(L, 3));
    return wits_sandbox_standard(L);
}

static lua_Integer length_of_list(lua_State *L) {
    return lua_istable(L, 1) ? luaL_len(L, 1) : 0;
}

int wits_sandbox_concat(lua_State *L) {
    lua_Integer last = lua_isnoneornil(L, 4) ? length_of_list(L) : luaL_checkinteger(L, 4);
    check_range(L, "concat", luaL_optinteger(L, 3, 1), last);
    return wits_sandbox_standard(L);
}

int wits_sandbox_insert(lua_State *L) {
    if (lua_gettop(L) == 3) check_range(L, "insert", luaL_checkinteger(L, 2), length_of_list(L));
    return wits_sandbox_standard(L);
}

int wits_sandbox_remove(lua_State *L) {
    if (!lua_isnoneornil(L, 2))
        check_range(L, "remove", luaL_checkinteger(L, 2), length_of_list(L));
    return wits_sandbox_standard(L);
}
