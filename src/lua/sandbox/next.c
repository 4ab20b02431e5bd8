/* `next` in an order that repeats.
 *
 * A small table is searched at each call, for the least key in the order of key_order.h that is
 * greater than the one given. A larger one gets an index that lists its keys. Lua cannot tell when
 * a table gains a key, and looking costs as much as a whole loop. So new keys join the end of the
 * list only when a loop gets there, or when all the listed ones have been cleared. */
#include "lua/base/tables.h"
#include "lua/sandbox/key_order.h"
#include "lua/sandbox/sandbox.h"
#include "lua/sandbox/watch.h"

#include <lauxlib.h>

enum { FEW_KEYS = 32 };

/* The stack. The last two are the index's user values, and hold no key alive. */
enum { TABLE = 1, KEY, INDEXES, INDEX, LIST, POSITIONS };

/* Their addresses are the registry's keys for the indexes, which are weak tables by table. The
 * order depends on when `next` was called, so code that only looks at a world has its own. */
static const char INDEXES_KEYS[2];

/* Pushes the answer, a key and its value or two nils. Gives up after FEW_KEYS keys. */
static bool search(lua_State *L) {
    bool has_floor = !lua_isnil(L, KEY);
    wits_key floor = has_floor ? wits_read_key(L, KEY) : (wits_key){0}, least = {0};
    int answer = lua_gettop(L) + 1, seen = 0;
    lua_settop(L, answer + 1);
    for (lua_pushnil(L); lua_next(L, TABLE); lua_pop(L, 1)) {
        if (++seen > FEW_KEYS) return false;
        wits_key key = wits_read_key(L, -2);
        if (has_floor && wits_compare_keys(&key, &floor) <= 0) continue;
        if (!lua_isnil(L, answer) && wits_compare_keys(&key, &least) > 0) continue;
        least = key;
        lua_copy(L, -2, answer);
        lua_copy(L, -1, answer + 1);
    }
    return true;
}

void wits_push_key_indexes(lua_State *L) {
    const char *key = &INDEXES_KEYS[wits_watch_here()->observing];
    if (lua_rawgetp(L, LUA_REGISTRYINDEX, key) != LUA_TNIL) return;
    lua_pop(L, 1);
    wits_push_weak_table(L);
    lua_pushvalue(L, -1);
    lua_rawsetp(L, LUA_REGISTRYINDEX, key);
}

/* Pushes the indexes, and the table's or nil. */
static wits_key_index *push_index(lua_State *L, int table) {
    wits_push_key_indexes(L);
    lua_pushvalue(L, table);
    lua_rawget(L, -2);
    return lua_touserdata(L, -1);
}

static void push_empty_lists(lua_State *L) {
    lua_newtable(L);
    lua_createtable(L, 0, 1);
    wits_put_string(L, "__mode", "v");
    lua_setmetatable(L, -2);
    wits_push_weak_table(L);
}

/* Pushes it, above the indexes. */
static wits_key_index *add_index(lua_State *L, int table) {
    wits_key_index *index = lua_newuserdatauv(L, sizeof *index, 2);
    *index = (wits_key_index){.first = 1};
    push_empty_lists(L);
    lua_setiuservalue(L, -3, 2);
    lua_setiuservalue(L, -2, 1);
    lua_pushvalue(L, table);
    lua_pushvalue(L, -2);
    lua_rawset(L, -4);
    return index;
}

wits_key_index *wits_push_key_index(lua_State *L, int table, bool anew) {
    if (anew) wits_push_key_indexes(L);
    wits_key_index *index = anew ? add_index(L, table) : push_index(L, table);
    if (!index) return NULL;
    lua_getiuservalue(L, -1, 1);
    lua_getiuservalue(L, -2, 2);
    return index;
}

/* Where a loop goes on from after the key at `key`, or -1 for one that the index has not seen. */
static int position_of(lua_State *L, int key) {
    lua_pushvalue(L, key);
    int position = lua_rawget(L, POSITIONS) == LUA_TNIL ? -1 : (int)lua_tointeger(L, -1);
    lua_pop(L, 1);
    return position;
}

/* Whether a loop that started now would come to the key on top of the stack. */
static bool is_listed(lua_State *L, const wits_key_index *index) {
    int position = position_of(L, -1);
    lua_rawgeti(L, LIST, position);
    bool listed = position >= index->first && lua_rawequal(L, -1, -2);
    lua_pop(L, 1);
    return listed;
}

static bool has_new_keys(lua_State *L, const wits_key_index *index) {
    for (lua_pushnil(L); lua_next(L, TABLE);) {
        lua_pop(L, 1);
        if (is_listed(L, index)) continue;
        lua_pop(L, 1);
        return true;
    }
    return false;
}

/* Pops a key into the new list and positions at `list`, and returns the list's length. A key that
 * is left out still gets a position, since a loop under way may have just cleared it. */
static int carry_key(lua_State *L, int list, int count, bool is_kept) {
    if (is_kept) {
        lua_pushvalue(L, -1);
        lua_rawseti(L, list, ++count);
    }
    lua_pushinteger(L, count);
    lua_rawset(L, list + 1);
    return count;
}

static bool is_in_table(lua_State *L) {
    lua_pushvalue(L, -1);
    bool present = lua_rawget(L, TABLE) != LUA_TNIL;
    lua_pop(L, 1);
    return present;
}

/* Lists the keys anew: those that are left in their old order, and then the new ones, sorted. */
static void relist(lua_State *L, wits_key_index *index) {
    int list = lua_gettop(L) + 1, count = 0;
    push_empty_lists(L);
    for (int position = 1; position <= index->count; position++) {
        if (lua_rawgeti(L, LIST, position) == LUA_TNIL) lua_pop(L, 1);
        else count = carry_key(L, list, count, position >= index->first && is_in_table(L));
    }
    for (int i = 1, keys = wits_push_sorted_keys(L, TABLE); i <= keys; i++) {
        lua_rawgeti(L, -1, i);
        if (is_listed(L, index)) lua_pop(L, 1);
        else count = carry_key(L, list, count, true);
    }
    lua_copy(L, list, LIST);
    lua_copy(L, list + 1, POSITIONS);
    lua_pop(L, 1);
    lua_setiuservalue(L, INDEX, 2);
    lua_setiuservalue(L, INDEX, 1);
    *index = (wits_key_index){.count = count, .first = 1};
}

/* Pushes the listed field that follows KEY, if there is one. */
static bool push_following(lua_State *L, wits_key_index *index) {
    bool starts = lua_isnil(L, KEY);
    int position = starts ? 0 : position_of(L, KEY);
    if (position < 0) return false;
    for (position = position < index->first ? index->first : position + 1; position <= index->count;
         position++, lua_pop(L, 2)) {
        lua_rawgeti(L, LIST, position);
        lua_pushvalue(L, -1);
        if (lua_rawget(L, TABLE) != LUA_TNIL) break;
    }
    if (starts) index->first = position;
    return position <= index->count;
}

static int next_by_index(lua_State *L, wits_key_index *index) {
    lua_getiuservalue(L, INDEX, 1);
    lua_getiuservalue(L, INDEX, 2);
    if (push_following(L, index)) return 2;
    if (has_new_keys(L, index)) {
        relist(L, index);
        if (push_following(L, index)) return 2;
    }
    if (!lua_isnil(L, KEY) && position_of(L, KEY) < 0)
        return luaL_error(L, "invalid key to 'next'");
    lua_pushnil(L);
    return 1;
}

int wits_sandbox_next(lua_State *L) {
    luaL_checktype(L, TABLE, LUA_TTABLE);
    lua_settop(L, KEY);
    wits_key_index *index = push_index(L, TABLE);
    if (index) return next_by_index(L, index);
    if (search(L)) return lua_isnil(L, -2) ? 1 : 2;
    lua_settop(L, INDEXES);
    return next_by_index(L, add_index(L, TABLE));
}
