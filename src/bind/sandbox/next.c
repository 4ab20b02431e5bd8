/* `next` in the order of key_order.h: it gives the least key that is greater than the one given.
 *
 * A small table is searched at each call. A larger one gets an index, which has its keys in order
 * and serves until the table gains a key. An index saves time and changes no answer, so it does not
 * matter to a run whether a scene's `draw` has made one. */
#include "base/memory.h"
#include "bind/sandbox/creation.h"
#include "bind/sandbox/key_order.h"
#include "bind/sandbox/sandbox.h"
#include "bind/sandbox/watch.h"
#include "bind/tables.h"

#include <lauxlib.h>
#include <limits.h>
#include <stddef.h>

enum {
    FEW_KEYS = 8,
    SEARCHES_PER_SORT = 4, /* about what a sort costs */
};

/* The stack. LIST is the index's user value: a weak list of keys. */
enum { TABLE = 1, KEY, INDEXES, INDEX, LIST };

typedef struct key_index {
    lua_Unsigned length; /* the table's, since lua_rawseti adds keys without clearing the mark */
    unsigned char mark;  /* the bits that were set in the table */
    int searches;        /* for the first key, made while there was no list */
    int count;           /* of the list; 0 if there is none */
    int first;           /* the keys before this position have been cleared */
    int cursor;          /* the position of the key last given within a loop, or 0 */
    unsigned call;       /* the call into the scripts during which it was given */
} key_index;

/* Its address is the registry's key for the indexes, a weak table by table. */
static const char INDEXES_KEY;

/* Lua's API cannot tell whether a table has gained a key, but Lua 5.4 keeps track. A table has a
 * bit for each of these metamethods that it is known to lack, and an assignment to an absent key
 * clears them all. So setting them marks a table as unchanged. */
static const char *const METAMETHODS[] = {"__index", "__newindex", "__gc",
                                          "__mode",  "__len",      "__eq"};

/* The start of `Table`, in Lua's lobject.h. */
typedef struct table_header {
    void *next;
    unsigned char type, color, lacks;
} table_header;

static unsigned char *lacks_of(lua_State *L) {
    return (unsigned char *)lua_topointer(L, TABLE) + offsetof(table_header, lacks);
}

static unsigned char mark_for(lua_State *L) {
    unsigned char mark = 0;
    for (size_t i = 0; i < WITS_COUNT(METAMETHODS); i++, lua_pop(L, 1)) {
        lua_pushstring(L, METAMETHODS[i]);
        if (lua_rawget(L, TABLE) == LUA_TNIL) mark |= 1U << i;
    }
    return mark;
}

static bool may_have_grown(lua_State *L, const key_index *index) {
    return !index->mark || (*lacks_of(L) & index->mark) != index->mark ||
           lua_rawlen(L, TABLE) > index->length;
}

static void reset_index(lua_State *L, key_index *index) {
    *index = (key_index){.length = lua_rawlen(L, TABLE), .mark = mark_for(L)};
    *lacks_of(L) |= index->mark;
    lua_pushnil(L);
    lua_setiuservalue(L, INDEX, 1);
}

static key_index *push_index(lua_State *L) {
    if (lua_rawgetp(L, LUA_REGISTRYINDEX, &INDEXES_KEY) == LUA_TNIL) {
        wits_push_weak_table(L);
        lua_copy(L, -1, INDEXES);
        lua_rawsetp(L, LUA_REGISTRYINDEX, &INDEXES_KEY);
    }
    lua_pushvalue(L, TABLE);
    lua_rawget(L, INDEXES);
    return lua_touserdata(L, INDEX);
}

static key_index *add_index(lua_State *L) {
    lua_settop(L, INDEXES);
    key_index *index = lua_newuserdatauv(L, sizeof *index, 1);
    reset_index(L, index);
    lua_pushvalue(L, TABLE);
    lua_pushvalue(L, INDEX);
    lua_rawset(L, INDEXES);
    return index;
}

static void push_list(lua_State *L, key_index *index) {
    if (lua_getiuservalue(L, INDEX, 1) != LUA_TNIL) return;
    lua_pop(L, 1);
    int count = wits_push_sorted_keys(L, TABLE);
    lua_createtable(L, 0, 1);
    wits_put_string(L, "__mode", "v");
    lua_setmetatable(L, LIST);
    lua_pushvalue(L, LIST);
    lua_setiuservalue(L, INDEX, 1);
    index->count = count;
    index->first = 1;
}

/* Pushes the answer, a key and its value or two nils. Gives up after `most` keys. */
static bool search(lua_State *L, int most) {
    bool has_floor = !lua_isnil(L, KEY);
    wits_key floor = has_floor ? wits_read_key(L, KEY) : (wits_key){0}, least = {0};
    int answer = lua_gettop(L) + 1;
    lua_settop(L, answer + 1);
    for (lua_pushnil(L); lua_next(L, TABLE); lua_pop(L, 1)) {
        if (most-- == 0) return false;
        wits_key key = wits_read_key(L, -2);
        if (has_floor && wits_compare_keys(&key, &floor) <= 0) continue;
        if (!lua_isnil(L, answer) && wits_compare_keys(&key, &least) > 0) continue;
        least = key;
        lua_copy(L, -2, answer);
        lua_copy(L, -1, answer + 1);
    }
    return true;
}

/* Pushes the first field from `position` on that is still there, and returns its position. */
static int push_field(lua_State *L, const key_index *index, int position) {
    for (; position <= index->count; position++, lua_pop(L, 2)) {
        lua_rawgeti(L, LIST, position);
        lua_pushvalue(L, -1);
        if (lua_rawget(L, TABLE) != LUA_TNIL) return position;
    }
    lua_settop(L, LIST + 2);
    return position;
}

/* A binary search, around the holes that the collector leaves. The key need not be in the list. */
static int position_after_key(lua_State *L, const key_index *index) {
    wits_key key = wits_read_key(L, KEY);
    int low = index->first, high = index->count + 1;
    for (; low < high; lua_settop(L, LIST)) {
        int middle = low + (high - low) / 2, probe = middle;
        for (; probe < high && lua_rawgeti(L, LIST, probe) == LUA_TNIL; probe++) lua_pop(L, 1);
        wits_key found = probe < high ? wits_read_key(L, -1) : key;
        if (probe < high && wits_compare_keys(&found, &key) <= 0) low = probe + 1;
        else high = middle;
    }
    return low;
}

static void push_first(lua_State *L, key_index *index) {
    if (may_have_grown(L, index)) reset_index(L, index);
    index->cursor = 0;
    if (index->count == 0 && index->searches < SEARCHES_PER_SORT) {
        index->searches++;
        search(L, INT_MAX);
        return;
    }
    push_list(L, index);
    index->first = push_field(L, index, index->first);
}

/* Whether the key is the one that a loop was last given, in the call that is under way. */
static bool continues_loop(lua_State *L, const key_index *index, unsigned call) {
    if (index->cursor == 0 || index->call != call) return false;
    lua_getiuservalue(L, INDEX, 1);
    lua_rawgeti(L, LIST, index->cursor);
    bool continues = lua_rawequal(L, -1, KEY);
    lua_settop(L, INDEX);
    return continues;
}

/* A loop may not add keys, but clearing a key twice also takes the mark off. So a loop
 * keeps its list, or each step might sort again. */
static void push_following(lua_State *L, key_index *index) {
    unsigned call = atomic_load_explicit(&wits_watch_here()->call, memory_order_relaxed);
    bool continues = continues_loop(L, index, call);
    if (!continues && may_have_grown(L, index)) reset_index(L, index);
    push_list(L, index);
    int position = continues ? index->cursor + 1 : position_after_key(L, index);
    index->cursor = push_field(L, index, position);
    index->call = call;
}

/* Lua's own takes the mark off even when the key is there. */
int wits_sandbox_rawset(lua_State *L) {
    luaL_checktype(L, TABLE, LUA_TTABLE);
    luaL_checkany(L, KEY);
    luaL_checkany(L, 3);
    lua_pushvalue(L, KEY);
    int old_type = lua_rawget(L, TABLE);
    unsigned char lacks = *lacks_of(L);
    lua_settop(L, 3);
    lua_rawset(L, TABLE);
    if (old_type != LUA_TNIL) *lacks_of(L) |= lacks & ((1U << WITS_COUNT(METAMETHODS)) - 1);
    return 1;
}

int wits_sandbox_swap_keys(lua_State *L) {
    wits_swap_creation_ranks(L, 1, 2);
    lua_pushnil(L);
    lua_rawsetp(L, LUA_REGISTRYINDEX, &INDEXES_KEY);
    return 0;
}

int wits_sandbox_next(lua_State *L) {
    luaL_checktype(L, TABLE, LUA_TTABLE);
    lua_settop(L, KEY);
    key_index *index = push_index(L);
    if (index || !search(L, FEW_KEYS)) {
        if (!index) index = add_index(L);
        if (lua_isnil(L, KEY)) push_first(L, index);
        else push_following(L, index);
    }
    return lua_isnil(L, -2) ? 1 : 2;
}
