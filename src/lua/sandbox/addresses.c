/* `tostring` and `string.format` with made-up addresses, which repeat from run to run. Libraries
 * use such text as a key, and sort by it. NaN loses its sign, which processors disagree on. */
#include "lua/sandbox/sandbox.h"

#include <lauxlib.h>
#include <math.h>
#include <stdint.h>
#include <string.h>

/* Its address is the registry's key for the function that makes them up. */
static const char SOURCE_KEY;

int wits_sandbox_set_addresses(lua_State *L) {
    lua_settop(L, 1);
    lua_rawsetp(L, LUA_REGISTRYINDEX, &SOURCE_KEY);
    return 0;
}

/* Outside a scene it is the real one. */
static void *address_of(lua_State *L, int index) {
    if (lua_rawgetp(L, LUA_REGISTRYINDEX, &SOURCE_KEY) != LUA_TNIL) {
        lua_pushvalue(L, index);
        lua_call(L, 1, 1);
    }
    uintptr_t made_up = (uintptr_t)lua_tointeger(L, -1);
    lua_pop(L, 1);
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): it is only ever printed. */
    return (void *)(made_up ? made_up : (uintptr_t)lua_topointer(L, index));
}

static void hide_sign_of_nan(lua_State *L, int index) {
    if (lua_type(L, index) != LUA_TNUMBER || !isnan(lua_tonumber(L, index))) return;
    lua_pushnumber(L, NAN);
    lua_replace(L, index);
}

void wits_hide_address(lua_State *L, int index) {
    hide_sign_of_nan(L, index);
    if (lua_type(L, index) < LUA_TTABLE) return;
    int top = lua_gettop(L);
    if (luaL_getmetafield(L, index, "__tostring") == LUA_TNIL) {
        bool is_named = luaL_getmetafield(L, index, "__name") == LUA_TSTRING;
        const char *kind = is_named ? lua_tostring(L, -1) : luaL_typename(L, index);
        lua_pushfstring(L, "%s: %p", kind, address_of(L, index));
        lua_replace(L, index);
    }
    lua_settop(L, top);
}

int wits_sandbox_tostring(lua_State *L) {
    luaL_checkany(L, 1);
    wits_hide_address(L, 1);
    luaL_tolstring(L, 1, NULL);
    return 1;
}

/* Changes the arguments that would show an address, and leaves the rest to Lua. */
int wits_sandbox_format(lua_State *L) {
    size_t length;
    const char *at = luaL_checklstring(L, 1, &length), *end = at + length;
    for (int index = 2; index <= lua_gettop(L) && at < end; at++) {
        if (*at != '%' || *++at == '%') continue;
        at += strspn(at, "-+ #.0123456789");
        if (*at == 's') wits_hide_address(L, index);
        else hide_sign_of_nan(L, index);
        if (*at == 'p' && lua_topointer(L, index)) {
            lua_pushlightuserdata(L, address_of(L, index));
            lua_replace(L, index);
        }
        index++;
    }
    return wits_sandbox_standard(L);
}
