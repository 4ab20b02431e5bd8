/* The parts of the module "wits.sandbox": stand-ins for those of Lua's standard functions that are
 * not repeatable, would hide a runaway script, or reach the host's own tables. */
#ifndef WITS_SANDBOX_SANDBOX_H
#define WITS_SANDBOX_SANDBOX_H

#include <lauxlib.h>
#include <stdbool.h>

/* `pairs` and `next` in a fixed order, and a stable `table.sort`. */
int wits_sandbox_pairs(lua_State *L);
int wits_sandbox_next(lua_State *L);
int wits_sandbox_sort(lua_State *L);

/* The functions of `math` that give the same bits on every platform. */
extern const luaL_Reg wits_sandbox_math[];

/* `next` keeps a list of the keys of a large table. */
typedef struct wits_key_index {
    int count; /* of the list */
    int first; /* the keys before this position have been cleared */
} wits_key_index;

/* For a saved game: pushes a table whose keys are the tables that have an index. */
void wits_push_key_indexes(lua_State *L);
/* Likewise: the index of the table at a positive place on the stack, or NULL; or with
 * `anew`, an empty one in its place. The stack then ends with the list, and the keys' positions. */
wits_key_index *wits_push_key_index(lua_State *L, int table, bool anew);

/* `tostring`, `string.format` and `sandbox.set_addresses`, by which scripts see no real address. */
int wits_sandbox_tostring(lua_State *L);
int wits_sandbox_format(lua_State *L);
int wits_sandbox_set_addresses(lua_State *L);
/* If the value at a positive index would be shown by its address, replaces it with its text. */
void wits_hide_address(lua_State *L, int index);

/* `coroutine.resume`, `wrap` and `close`, which tell the watch what is running. */
int wits_sandbox_resume(lua_State *L);
int wits_sandbox_wrap(lua_State *L);
int wits_sandbox_close(lua_State *L);

/* Has `coroutine.running` note each coroutine that it hands out. Unlike the stand-ins, this goes
 * into the state's own library, since a world's callbacks need not come from a scene. */
void wits_track_exposed_coroutines(lua_State *L);
/* Whether a script may have a handle to the coroutine at `index`. Never raises. */
bool wits_coroutine_is_exposed(lua_State *L, int index);

/* These have the standard function as their upvalue, and refuse work that it could not finish. */
int wits_sandbox_rep(lua_State *L);
int wits_sandbox_find(lua_State *L);
int wits_sandbox_match(lua_State *L);
int wits_sandbox_gmatch(lua_State *L);
int wits_sandbox_gsub(lua_State *L);
int wits_sandbox_move(lua_State *L);
int wits_sandbox_concat(lua_State *L);
int wits_sandbox_insert(lua_State *L);
int wits_sandbox_remove(lua_State *L);

/* Hands the call over to that upvalue, in this frame, so that its errors read as usual. */
static inline int wits_sandbox_standard(lua_State *L) {
    lua_CFunction standard = lua_tocfunction(L, lua_upvalueindex(1));
    if (standard) return standard(L);
    lua_pushvalue(L, lua_upvalueindex(1)); /* the host has replaced it with Lua */
    lua_insert(L, 1);
    lua_call(L, lua_gettop(L) - 1, LUA_MULTRET);
    return lua_gettop(L);
}

#endif
