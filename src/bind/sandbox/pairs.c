/* `pairs` in an order that is the same in every process. */
#include "bind/identity.h"
#include "bind/sandbox/sandbox.h"

#include <lauxlib.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum { FEW_KEYS = 24 };

typedef enum rank { NUMBER, STRING, BOOLEAN, AGENT, OTHER } rank;

typedef struct key {
    rank rank;
    int slot;          /* in the list of keys as `next` gave them */
    lua_Number number; /* rounded for a large integer, in which case `integer` breaks the tie */
    lua_Integer integer;
    const char *text;
    size_t length;
} key;

/* The iterator's upvalues. A sequence needs no list of keys. */
enum { TABLE = 1, POSITION, COUNT, KEYS };

static key read_key(lua_State *L, int slot) {
    key self = {.rank = OTHER, .slot = slot};
    switch (lua_type(L, -1)) {
    case LUA_TNUMBER:
        self.rank = NUMBER;
        self.number = lua_tonumber(L, -1);
        self.integer = lua_isinteger(L, -1) ? lua_tointeger(L, -1) : LUA_MAXINTEGER;
        break;
    case LUA_TSTRING:
        self.rank = STRING;
        self.text = lua_tolstring(L, -1, &self.length);
        break;
    case LUA_TBOOLEAN:
        self.rank = BOOLEAN;
        self.integer = lua_toboolean(L, -1);
        break;
    case LUA_TTABLE:
        self.integer = wits_agent_id(L, -1);
        if (self.integer) self.rank = AGENT;
        break;
    default: break;
    }
    return self;
}

static int compare_keys(const void *first, const void *second) {
    const key *a = first;
    const key *b = second;
    if (a->rank != b->rank) return a->rank < b->rank ? -1 : 1;
    if (a->rank == STRING) {
        int order = memcmp(a->text, b->text, a->length < b->length ? a->length : b->length);
        return order ? order : (a->length > b->length) - (a->length < b->length);
    }
    if (a->number != b->number) return a->number < b->number ? -1 : 1;
    if (a->integer != b->integer) return a->integer < b->integer ? -1 : 1;
    return a->slot - b->slot;
}

static void push_sorted_keys(lua_State *L, int count) {
    key few[FEW_KEYS];
    key *keys = count <= FEW_KEYS ? few : lua_newuserdatauv(L, (size_t)count * sizeof(key), 0);
    lua_createtable(L, count, 0);
    int list = lua_gettop(L);
    int found = 0; /* fewer than counted if a weak table has just lost entries */
    for (lua_pushnil(L); found < count && lua_next(L, 1); found++) {
        lua_copy(L, -2, -1);
        keys[found] = read_key(L, found + 1);
        lua_rawseti(L, list, found + 1);
    }
    lua_settop(L, list);
    qsort(keys, (size_t)found, sizeof(key), compare_keys);

    /* Follows each cycle of the permutation, with its first key held on the stack. */
    for (int first = 1; first <= found; first++) {
        if (keys[first - 1].slot == first) continue;
        lua_rawgeti(L, list, first);
        for (int to = first, from = 0; from != first; to = from) {
            from = keys[to - 1].slot;
            keys[to - 1].slot = to;
            if (from != first) lua_rawgeti(L, list, from);
            lua_rawseti(L, list, to);
        }
    }
    if (keys != few) lua_remove(L, -2);
}

/* As with `next`, a field cleared during the loop is passed over. */
static int next_in_sequence(lua_State *L) {
    lua_Integer count = lua_tointeger(L, lua_upvalueindex(COUNT));
    for (lua_Integer index = lua_tointeger(L, 2); index < count;) {
        lua_pushinteger(L, ++index);
        if (lua_rawgeti(L, lua_upvalueindex(TABLE), index) != LUA_TNIL) return 2;
        lua_pop(L, 2);
    }
    lua_pushnil(L);
    return 1;
}

static int next_in_order(lua_State *L) {
    lua_Integer position = lua_isnoneornil(L, 2) ? 0 : lua_tointeger(L, lua_upvalueindex(POSITION));
    while (lua_rawgeti(L, lua_upvalueindex(KEYS), ++position) != LUA_TNIL) {
        lua_pushinteger(L, position);
        lua_replace(L, lua_upvalueindex(POSITION));
        lua_pushvalue(L, -1);
        if (lua_rawget(L, lua_upvalueindex(TABLE)) != LUA_TNIL) return 2;
        lua_pop(L, 2);
    }
    return 1;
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
    int count = 0;
    bool is_sequence = true;
    for (lua_pushnil(L); lua_next(L, 1); lua_pop(L, 1)) {
        count++;
        is_sequence = is_sequence && lua_isinteger(L, -2) && lua_tointeger(L, -2) == count;
    }
    lua_pushvalue(L, 1);
    lua_pushinteger(L, 0);
    lua_pushinteger(L, count);
    if (is_sequence) {
        lua_pushcclosure(L, next_in_sequence, COUNT);
    } else {
        push_sorted_keys(L, count);
        lua_pushcclosure(L, next_in_order, KEYS);
    }
    lua_pushvalue(L, 1);
    lua_pushnil(L);
    return 3;
}
