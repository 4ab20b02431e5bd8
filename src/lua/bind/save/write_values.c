/* Writes a graph of values. Keys go in the order of `pairs`, so equal worlds give equal bytes. */
#include <stdlib.h>

#include "lua/bind/handles.h"
#include "lua/bind/identity.h"
#include "lua/bind/paths.h"
#include "lua/bind/save/values.h"
#include "lua/sandbox/creation.h"
#include "lua/sandbox/key_order.h"
#include "lua/sandbox/sandbox.h"

/* `#` may count holes. A list with more than this many for each field is saved as if it had none.
 */
enum { HOLES_PER_FIELD = 4096 };
enum { FETCH_AHEAD = 8 };

typedef struct writer {
    lua_State *L;
    wits_lua_save *save;
    wits_archive *archive;
    lua_Integer string_count;
    bool has_collected, has_addresses;
    /* Places on the stack. */
    int externals, describe, addresses; /* the policy's fields */
    int strings;                        /* each one's number */
    int objects;                        /* by number */
    int keys;                           /* of the table being written, in Lua's order */
} writer;

void wits_archive_object(wits_archive *archive, wits_saved_object *object, uint32_t previous) {
    object->number =
        (uint32_t)wits_archive_usually(archive, object->number, previous + 1, UINT32_MAX);
    object->kind = wits_archive_uint(archive, object->kind, WITS_OBJECT_KINDS - 1);
    object->address = wits_archive_usually(archive, object->address, 0, UINT32_MAX);
    if (object->kind != WITS_OBJECT_TABLE && object->kind != WITS_OBJECT_DISTANCES)
        object->id = wits_archive_uint(archive, object->id, INT64_MAX);
    if (object->kind > WITS_OBJECT_DESPAWNED_AGENT) return;
    object->items = (uint32_t)wits_archive_uint(archive, object->items, INT32_MAX);
    object->fields = (uint32_t)wits_archive_uint(archive, object->fields, INT32_MAX);
}

static void write_number(const writer *self, uint64_t number) {
    wits_archive_uint(self->archive, number, UINT64_MAX);
}

/* What a table on the stack has for a key, as an integer; or 0. */
static lua_Integer integer_for(lua_State *L, int table, int key) {
    lua_pushvalue(L, key);
    lua_rawget(L, table);
    lua_Integer integer = lua_tointeger(L, -1);
    lua_pop(L, 1);
    return integer;
}

/* 0 for an object that has not been met. */
static uint32_t number_of(const writer *self, int index) {
    const void *address = lua_topointer(self->L, index);
    return (uint32_t)wits_address_map_find(&self->save->numbers, address)->value;
}

static void write_string(writer *self, int index) {
    lua_Integer number = integer_for(self->L, self->strings, index);
    write_number(self,
                 number ? WITS_CODE_REFERENCE + 2 * (uint64_t)(number - 1) : WITS_CODE_NEW_STRING);
    if (number) return;
    wits_text text;
    text.bytes = lua_tolstring(self->L, index, &text.length);
    wits_archive_text(self->archive, text);
    lua_pushvalue(self->L, index);
    lua_pushinteger(self->L, ++self->string_count);
    lua_rawset(self->L, self->strings);
}

/* The object joins the list, to be written in its turn. */
static uint32_t add_object(const writer *self, int index) {
    lua_State *L = self->L;
    wits_lua_save *save = self->save;
    uint32_t number = save->objects.count + 1;
    wits_address_entry entry = {lua_topointer(L, index), number};
    uint64_t ranked = (uint64_t)wits_creation_rank(L, index) << 32 | number;
    if (!WITS_PUSH(&save->allocator, &save->objects, (wits_saved_object){0}) ||
        !WITS_PUSH(&save->allocator, &save->ranked, ranked) ||
        !wits_address_map_add(&save->numbers, &save->allocator, entry))
        wits_raise_no_memory(L);
    lua_pushvalue(L, index);
    lua_rawseti(L, self->objects, number);
    return number;
}

static void add_agents(const writer *self) {
    const wits_world *world = self->save->binding->world;
    for (uint32_t i = 0; i < world->roster.count; i++) {
        if (!wits_world_has(world, world->roster.items[i])) continue;
        wits_push_agent(self->L, world->roster.items[i].slot);
        uint32_t number = add_object(self, lua_gettop(self->L));
        self->save->objects.items[number - 1] =
            (wits_saved_object){.kind = WITS_OBJECT_AGENT, .id = world->roster.items[i].id};
        lua_pop(self->L, 1);
    }
}

static void write_reference(const writer *self, int index) {
    uint32_t number = number_of(self, index);
    if (!number) number = add_object(self, index);
    write_number(self, WITS_CODE_REFERENCE + 2 * (uint64_t)(number - 1) + 1);
}

/* Pops it. */
static void write_value(writer *self) {
    lua_State *L = self->L;
    int index = lua_gettop(L), type = lua_type(L, index);
    if (type == LUA_TNIL) {
        write_number(self, WITS_CODE_NIL);
    } else if (type == LUA_TBOOLEAN) {
        write_number(self, lua_toboolean(L, index) ? WITS_CODE_TRUE : WITS_CODE_FALSE);
    } else if (lua_isinteger(L, index)) {
        write_number(self, WITS_CODE_INTEGER);
        wits_archive_int(self->archive, lua_tointeger(L, index), INT64_MIN, INT64_MAX);
    } else if (type == LUA_TNUMBER) {
        write_number(self, WITS_CODE_FLOAT);
        wits_archive_any_double(self->archive, lua_tonumber(L, index));
    } else if (type == LUA_TSTRING) {
        write_string(self, index);
    } else {
        write_reference(self, index);
    }
    lua_pop(L, 1);
}

/* Lists and sorts the keys other than those from 1 to `items`, and returns how many the table has
 * in all. */
static size_t sort_keys(const writer *self, int table, lua_Unsigned items) {
    lua_State *L = self->L;
    wits_lua_save *save = self->save;
    size_t total = 0;
    save->keys.count = 0;
    for (lua_pushnil(L); lua_next(L, table); total++) {
        lua_pop(L, 1);
        if (lua_isinteger(L, -1) && (lua_Unsigned)lua_tointeger(L, -1) - 1 < items) continue;
        wits_key key = wits_read_key(L, -1);
        key.slot = (int)save->keys.count + 1;
        if (!WITS_PUSH(&save->allocator, &save->keys, key)) wits_raise_no_memory(L);
        lua_pushvalue(L, -1);
        lua_rawseti(L, self->keys, key.slot);
    }
    if (save->keys.count > 1)
        qsort(save->keys.items, save->keys.count, sizeof(wits_key), wits_compare_keys);
    return total;
}

static void write_fields(writer *self, int table, wits_saved_object *object) {
    lua_State *L = self->L;
    lua_Unsigned items = lua_rawlen(L, table);
    if (items / HOLES_PER_FIELD > sort_keys(self, table, items)) sort_keys(self, table, items = 0);
    object->items = (uint32_t)items, object->fields = self->save->keys.count;
    for (uint32_t i = 1; i <= object->items; i++) {
        lua_rawgeti(L, table, i);
        write_value(self);
    }
    for (uint32_t i = 0; i < object->fields; i++) {
        lua_rawgeti(L, self->keys, self->save->keys.items[i].slot);
        lua_pushvalue(L, -1);
        write_value(self);
        lua_rawget(L, table);
        write_value(self);
    }
}

/* After a full collection, a weak table has only what something else keeps alive. */
static void write_table(writer *self, int table, wits_saved_object *object) {
    lua_State *L = self->L;
    bool has_metatable = lua_getmetatable(L, table);
    if (!has_metatable) lua_pushnil(L);
    write_value(self);
    if (has_metatable && !self->has_collected &&
        luaL_getmetafield(L, table, "__mode") != LUA_TNIL) {
        lua_gc(L, LUA_GCCOLLECT);
        self->has_collected = true;
    }
    write_fields(self, table, object);
}

/* A living one has had its kind and id since add_agents. */
static void write_agent(writer *self, int agent, wits_saved_object *object) {
    lua_State *L = self->L;
    if (object->kind != WITS_OBJECT_AGENT) {
        object->kind = WITS_OBJECT_DESPAWNED_AGENT;
        object->id = (uint64_t)wits_agent_id(L, agent);
    }
    lua_getiuservalue(L, WITS_BINDING, WITS_GIVEN_NAMES);
    lua_pushvalue(L, agent);
    lua_rawget(L, -2);
    write_value(self);
    write_fields(self, agent, object);
}

/* A timer or a claim of this world's, or NULL. */
static const void *own_handle(const writer *self, int index, const char *type) {
    const void *id = luaL_testudata(self->L, index, type);
    if (!id) return NULL;
    lua_getiuservalue(self->L, index, 1);
    return lua_touserdata(self->L, -1) == self->save->binding ? id : NULL;
}

static bool identify_handle(const writer *self, int index, wits_saved_object *object) {
    const wits_timer_id *timer = own_handle(self, index, "wits.timer");
    const wits_claim_id *claim = timer ? NULL : own_handle(self, index, "wits.claim");
    if (timer) object->kind = WITS_OBJECT_TIMER, object->id = timer->serial;
    else if (claim) object->kind = WITS_OBJECT_CLAIM, object->id = claim->serial;
    else if (luaL_testudata(self->L, index, "wits.distances")) object->kind = WITS_OBJECT_DISTANCES;
    return object->kind != WITS_OBJECT_TABLE;
}

static bool write_external(writer *self, int index, wits_saved_object *object) {
    lua_State *L = self->L;
    lua_pushvalue(L, self->describe);
    lua_pushvalue(L, index);
    lua_call(L, 1, 2);
    object->kind = WITS_OBJECT_EXTERNAL, object->id = (uint64_t)lua_tointeger(L, -2);
    write_value(self);
    return object->id > 0;
}

static bool is_external(const writer *self, int index) {
    lua_pushvalue(self->L, index);
    return lua_rawget(self->L, self->externals) != LUA_TNIL;
}

/* Whether it is an agent, a world or another of the library's tables. */
static bool is_ours(lua_State *L, int index) {
    return luaL_getmetafield(L, index, "__name") == LUA_TSTRING &&
           strncmp(lua_tostring(L, -1), "wits.", strlen("wits.")) == 0;
}

/* Leaves the object on top of the stack. False if it cannot be saved. */
static bool write_object(writer *self, uint32_t number) {
    lua_State *L = self->L;
    lua_rawgeti(L, self->objects, number + FETCH_AHEAD);
    __builtin_prefetch(lua_topointer(L, -1));
    lua_pop(L, 1);
    lua_rawgeti(L, self->objects, number);
    int index = lua_gettop(L);
    wits_saved_object object = self->save->objects.items[number - 1];
    object.number = number;
    if (self->has_addresses) object.address = (uint64_t)integer_for(L, self->addresses, index);
    bool ok = true, lives = object.kind == WITS_OBJECT_AGENT;
    if (!lives && lua_istable(L, index) && !is_ours(L, index) && !is_external(self, index))
        write_table(self, index, &object);
    else if (lives || wits_has_despawned(L, self->save->binding, index))
        write_agent(self, index, &object);
    else ok = identify_handle(self, index, &object) || write_external(self, index, &object);
    self->save->objects.items[number - 1] = object;
    lua_settop(L, index);
    return ok;
}

/* Whether the value on top of the stack is plain, or else in the save. */
static bool is_saved(const writer *self) {
    int type = lua_type(self->L, -1);
    return type == LUA_TBOOLEAN || type == LUA_TNUMBER || type == LUA_TSTRING ||
           (type != LUA_TNIL && number_of(self, -1));
}

/* The index has keys that were cleared, too: a script may add one again, or go on from it. */
static void write_key_index(writer *self, const wits_key_index *index) {
    lua_State *L = self->L;
    int positions = lua_gettop(L), list = positions - 1;
    write_number(self, (uint64_t)index->count);
    write_number(self, (uint64_t)index->first);
    for (int position = 1; position <= index->count; position++) {
        lua_rawgeti(L, list, position);
        if (!is_saved(self)) lua_pushnil(L);
        write_value(self);
        lua_settop(L, positions);
    }
    int count = wits_push_sorted_keys(L, positions), keys = lua_gettop(L);
    for (int i = 1; i <= count; i++, lua_settop(L, keys)) {
        lua_rawgeti(L, keys, i);
        lua_Integer position = integer_for(L, positions, keys + 1);
        lua_rawgeti(L, list, position);
        bool is_listed = lua_rawequal(L, -1, -2);
        lua_pop(L, 1);
        if (is_listed || !is_saved(self)) continue;
        write_value(self);
        write_number(self, (uint64_t)position);
    }
    write_number(self, WITS_CODE_NIL);
}

/* The order in which `next` visits a large table depends on the table's past. */
static void write_key_indexes(writer *self) {
    lua_State *L = self->L;
    lua_newtable(L);
    int indexed = lua_gettop(L); /* the tables that have an index, by number */
    wits_push_key_indexes(L);
    for (lua_pushnil(L); lua_next(L, indexed + 1); lua_pop(L, 1)) {
        uint32_t number = number_of(self, -2);
        if (!number) continue;
        lua_pushvalue(L, -2);
        lua_rawseti(L, indexed, number);
    }
    int count = wits_push_sorted_keys(L, indexed), numbers = lua_gettop(L);
    for (int i = 1; i <= count; i++, lua_settop(L, numbers)) {
        lua_rawgeti(L, numbers, i);
        lua_rawget(L, indexed);
        write_reference(self, numbers + 1);
        write_key_index(self, wits_push_key_index(L, numbers + 1, false));
    }
    write_number(self, WITS_CODE_NIL);
}

static int compare_ranks(const void *first, const void *second) {
    uint64_t a = *(const uint64_t *)first, b = *(const uint64_t *)second;
    return (a > b) - (a < b);
}

static void write_list_of_objects(const writer *self, const char *section) {
    wits_lua_save *save = self->save;
    wits_archive *archive = self->archive;
    qsort(save->ranked.items, save->ranked.count, sizeof(uint64_t), compare_ranks);
    wits_archive_begin(archive, section);
    wits_archive_count(archive, save->objects.count);
    for (uint32_t i = 0, previous = 0; i < save->objects.count; i++) {
        wits_saved_object *object = &save->objects.items[(uint32_t)save->ranked.items[i] - 1];
        wits_archive_object(archive, object, previous);
        previous = object->number;
        if (object->kind != WITS_OBJECT_DISTANCES) continue;
        lua_rawgeti(self->L, self->objects, object->number);
        wits_write_distances(self->L, -1, archive);
        lua_pop(self->L, 1);
    }
    wits_archive_end(archive);
}

bool wits_write_values(lua_State *L, wits_lua_save *save, wits_value_sections sections, int root,
                       int policy) {
    luaL_checkstack(L, 2 * LUA_MINSTACK, NULL);
    int top = lua_gettop(L);
    writer self = {.L = L, .save = save, .archive = &save->core.archive};
    lua_getfield(L, policy, "externals"), self.externals = lua_gettop(L);
    lua_getfield(L, policy, "describe"), self.describe = lua_gettop(L);
    lua_getfield(L, policy, "addresses"), self.addresses = lua_gettop(L);
    lua_pushnil(L);
    self.has_addresses = lua_next(L, self.addresses);
    lua_newtable(L), self.strings = lua_gettop(L);
    uint32_t agents = sections.has_agents ? wits_world_population(save->binding->world) : 0;
    lua_createtable(L, (int)agents, 0), self.objects = lua_gettop(L);
    lua_newtable(L), self.keys = lua_gettop(L);
    save->objects.count = save->ranked.count = 0;
    wits_address_map_release(&save->numbers, &save->allocator);
    if (!wits_address_map_reserve(&save->numbers, &save->allocator, agents))
        wits_raise_no_memory(L);
    if (agents) add_agents(&self);
    wits_archive_begin(self.archive, sections.fields);
    lua_pushvalue(L, root);
    write_value(&self);
    for (uint32_t number = 1; number <= save->objects.count; number++, lua_pop(L, 1))
        if (!write_object(&self, number)) return false;
    wits_archive_end(self.archive);
    if (sections.key_orders) {
        wits_archive_begin(self.archive, sections.key_orders);
        write_key_indexes(&self);
        wits_archive_end(self.archive);
    }
    write_list_of_objects(&self, sections.objects);
    lua_settop(L, top);
    return true;
}
