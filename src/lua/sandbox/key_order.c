#include "lua/sandbox/key_order.h"

#include "lua/base/tables.h"
#include "lua/bind/identity.h"
#include "lua/sandbox/creation.h"

#include <lauxlib.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum { FEW_KEYS = 24 };
enum { NUMBER, HUGE_NUMBER, STRING, BOOLEAN, AGENT, NAMED, OBJECT };

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

/* Its address is the registry's key for the names, a weak table by object. */
static const char NAMES_KEY;

int wits_name_key(lua_State *L) {
    luaL_checktype(L, 2, LUA_TSTRING);
    if (!lua_toboolean(L, 3) && wits_creation_rank(L, 1) > 0) return 0;
    lua_settop(L, 2);
    if (lua_rawgetp(L, LUA_REGISTRYINDEX, &NAMES_KEY) == LUA_TNIL) {
        wits_push_weak_table(L);
        lua_copy(L, -1, 3);
        lua_rawsetp(L, LUA_REGISTRYINDEX, &NAMES_KEY);
    }
    lua_pushvalue(L, 1);
    if (lua_rawget(L, 3) != LUA_TNIL) return 0;
    lua_pushvalue(L, 1);
    lua_pushvalue(L, 2);
    lua_rawset(L, 3);
    return 0;
}

static wits_key read_object(lua_State *L, int index) {
    int top = lua_gettop(L);
    wits_key key = {.kind = OBJECT,
                    .number = (lua_Number)wits_agent_id(L, index),
                    .integer = wits_creation_rank(L, index),
                    .text = lua_topointer(L, index)};
    if (key.number > 0) {
        key.kind = AGENT;
    } else if (lua_rawgetp(L, LUA_REGISTRYINDEX, &NAMES_KEY) == LUA_TTABLE) {
        lua_pushvalue(L, index);
        if (lua_rawget(L, -2) == LUA_TSTRING) {
            key.kind = NAMED;
            key.text = lua_tolstring(L, -1, &key.length);
        }
    }
    lua_settop(L, top);
    return key;
}

/* The largest integers round up to a float that is greater than them all, and so must follow them.
 */
static wits_key read_number(lua_State *L, int index) {
    lua_Number number = lua_tonumber(L, index);
    if (lua_isinteger(L, index))
        return (wits_key){.kind = NUMBER, .number = number, .integer = lua_tointeger(L, index)};
    bool is_huge = number >= -(lua_Number)LUA_MININTEGER;
    return (wits_key){
        .kind = is_huge ? HUGE_NUMBER : NUMBER, .number = number, .integer = LUA_MAXINTEGER};
}

wits_key wits_read_key(lua_State *L, int index) {
    switch (lua_type(L, index)) {
    case LUA_TNUMBER: return read_number(L, index);
    case LUA_TSTRING: {
        wits_key key = {.kind = STRING};
        key.text = lua_tolstring(L, index, &key.length);
        return key;
    }
    case LUA_TBOOLEAN: return (wits_key){.kind = BOOLEAN, .integer = lua_toboolean(L, index)};
    default: return read_object(L, lua_absindex(L, index));
    }
}

int wits_compare_keys(const void *first, const void *second) {
    const wits_key *a = first, *b = second;
    if (a->kind != b->kind) return a->kind - b->kind;
    if (a->kind == STRING || a->kind == NAMED) {
        int order = memcmp(a->text, b->text, a->length < b->length ? a->length : b->length);
        if (order) return order;
        if (a->length != b->length) return COMPARE(a->length, b->length);
    }
    if (a->number != b->number) return COMPARE(a->number, b->number);
    if (a->integer != b->integer) return COMPARE(a->integer, b->integer);
    return COMPARE((uintptr_t)a->text, (uintptr_t)b->text);
}

/* Reorders the list on top of the stack to match its keys, whose slots say where each one is now.
 * It follows each cycle of the permutation, with the cycle's first value held on the stack. */
static void permute(lua_State *L, wits_key *keys, int count) {
    int list = lua_gettop(L);
    for (int first = 1; first <= count; first++) {
        if (keys[first - 1].slot == first) continue;
        lua_rawgeti(L, list, first);
        for (int to = first, from = 0; from != first; to = from) {
            from = keys[to - 1].slot;
            keys[to - 1].slot = to;
            if (from != first) lua_rawgeti(L, list, from);
            lua_rawseti(L, list, to);
        }
    }
}

int wits_push_sorted_keys(lua_State *L, int index) {
    index = lua_absindex(L, index);
    luaL_checkstack(L, 8, NULL);
    int count = 0;
    for (lua_pushnil(L); lua_next(L, index); lua_pop(L, 1)) count++;
    wits_key few[FEW_KEYS];
    wits_key *keys = count <= FEW_KEYS ? few : lua_newuserdatauv(L, (size_t)count * sizeof *few, 0);
    lua_createtable(L, count, 0);
    int list = lua_gettop(L);
    int found = 0; /* fewer than counted if a weak table has just lost entries */
    for (lua_pushnil(L); found < count && lua_next(L, index); found++) {
        lua_copy(L, -2, -1);
        keys[found] = wits_read_key(L, -1);
        keys[found].slot = found + 1;
        lua_rawseti(L, list, found + 1);
    }
    lua_settop(L, list);
    qsort(keys, (size_t)found, sizeof *keys, wits_compare_keys);
    permute(L, keys, found);
    if (keys != few) lua_remove(L, -2);
    return found;
}
