/* Reads a graph of values. Whatever the bytes say, it takes memory in proportion to their number.
 */
#include "lua/bind/claims.h"
#include "lua/bind/events.h"
#include "lua/bind/identity.h"
#include "lua/bind/paths.h"
#include "lua/bind/save/values.h"
#include "lua/sandbox/sandbox.h"

typedef struct reader {
    lua_State *L;
    wits_lua_save *save;
    wits_archive *archive;
    uint64_t string_count;
    uint32_t last_made; /* the number of an object */
    uint64_t room;      /* bytes that could still hold fields */
    /* Places on the stack. */
    int objects, strings;              /* by number */
    int externals, details, addresses; /* the fields of the links */
} reader;

static bool check(const reader *self, bool ok, const char *damage) {
    return wits_archive_check(self->archive, ok, damage);
}

/* Making the objects --------------------------------------------------------------------------- */

static void push_agent(lua_State *L, const wits_saved_object *object) {
    lua_createtable(L, (int)object->items, (int)object->fields);
    lua_rawgeti(L, WITS_PRIVATE, WITS_PRIVATE_AGENT_METATABLE);
    lua_setmetatable(L, -2);
    if (object->kind == WITS_OBJECT_AGENT) return;
    lua_pushinteger(L, (lua_Integer)object->id);
    wits_note_identity(L, WITS_DEPARTED_IDS, lua_absindex(L, -2));
}

/* One that the Lua half has not supplied starts as an empty table, for it to fill in. */
static void push_external(const reader *self, lua_Integer number) {
    lua_State *L = self->L;
    if (lua_rawgeti(L, self->externals, number) != LUA_TNIL) return;
    lua_pop(L, 1);
    lua_newtable(L);
    lua_pushvalue(L, -1);
    lua_rawseti(L, self->externals, number);
}

static void push_empty_object(const reader *self, const wits_saved_object *object) {
    lua_State *L = self->L;
    switch (object->kind) {
    case WITS_OBJECT_TABLE: lua_createtable(L, (int)object->items, (int)object->fields); break;
    case WITS_OBJECT_TIMER: wits_push_timer(L); break;
    case WITS_OBJECT_CLAIM: wits_push_claim(L); break;
    case WITS_OBJECT_DISTANCES: wits_read_distances(L, self->archive); break;
    case WITS_OBJECT_EXTERNAL: push_external(self, (lua_Integer)object->id); break;
    default: push_agent(L, object);
    }
}

static void make_object(reader *self) {
    wits_lua_save *save = self->save;
    wits_saved_object object = {0};
    wits_archive_object(self->archive, &object, self->last_made);
    self->last_made = object.number;
    uint64_t size = object.items + 2 * (uint64_t)object.fields;
    bool is_new = object.number - 1 < save->objects.count &&
                  save->objects.items[object.number - 1].number == 0;
    if (!check(self, is_new, "an object with a wrong number") ||
        !check(self, size <= self->room, "a table with too many fields") ||
        !check(self, save->binding || object.kind == WITS_OBJECT_TABLE, "a misplaced object"))
        return;
    self->room -= size;
    save->objects.items[object.number - 1] = object;
    push_empty_object(self, &object);
    if (object.address) {
        lua_pushvalue(self->L, -1);
        lua_pushinteger(self->L, (lua_Integer)object.address);
        lua_rawset(self->L, self->addresses);
    }
    lua_rawseti(self->L, self->objects, object.number);
}

static void make_objects(reader *self, const char *section) {
    wits_lua_save *save = self->save;
    wits_archive_begin(self->archive, section);
    uint32_t count = wits_archive_count(self->archive, 0);
    WITS_RELEASE(&save->allocator, &save->objects);
    if (!WITS_RESERVE(&save->allocator, &save->objects, count)) wits_raise_no_memory(self->L);
    save->objects.count = count;
    lua_createtable(self->L, (int)count, 0);
    lua_replace(self->L, self->objects);
    for (uint32_t i = 0; i < count && !self->archive->failed; i++) make_object(self);
    wits_archive_end(self->archive);
}

/* Filling them --------------------------------------------------------------------------------- */

static void push_new_string(reader *self) {
    wits_text text = wits_archive_text(self->archive, (wits_text){0});
    lua_pushlstring(self->L, text.bytes, text.length);
    lua_pushvalue(self->L, -1);
    lua_rawseti(self->L, self->strings, (lua_Integer)++self->string_count);
}

/* Pushes it, and returns its type. After a failure it is nil. */
static int read_value(reader *self) {
    lua_State *L = self->L;
    wits_archive *archive = self->archive;
    uint64_t code = wits_archive_uint(archive, 0, INT64_MAX);
    switch (code) {
    case WITS_CODE_NIL: lua_pushnil(L); break;
    case WITS_CODE_FALSE:
    case WITS_CODE_TRUE: lua_pushboolean(L, code == WITS_CODE_TRUE); break;
    case WITS_CODE_INTEGER:
        lua_pushinteger(L, wits_archive_int(archive, 0, INT64_MIN, INT64_MAX));
        break;
    case WITS_CODE_FLOAT: lua_pushnumber(L, wits_archive_any_double(archive, 0)); break;
    case WITS_CODE_NEW_STRING: push_new_string(self); break;
    default:
        code -= WITS_CODE_REFERENCE;
        lua_rawgeti(L, code % 2 ? self->objects : self->strings, (lua_Integer)(code / 2) + 1);
        check(self, !lua_isnil(L, -1), "a reference to nothing");
    }
    return lua_type(L, -1);
}

/* Nil and NaN cannot be keys. */
static bool is_key(lua_State *L, int index) {
    return !lua_isnil(L, index) && lua_rawequal(L, index, index);
}

static void read_fields(reader *self, int table, const wits_saved_object *object) {
    lua_State *L = self->L;
    for (uint32_t i = 1; i <= object->items; i++) {
        read_value(self);
        lua_rawseti(L, table, i);
    }
    for (uint32_t i = 0; i < object->fields; i++) {
        read_value(self);
        if (!check(self, is_key(L, -1), "a field with no key")) return;
        read_value(self);
        lua_rawset(L, table);
    }
}

/* Scripts may have no finalizers, so the table is given its metatable while that has none. */
static void read_metatable(reader *self, int table) {
    lua_State *L = self->L;
    int type = read_value(self), metatable = lua_gettop(L);
    if (type == LUA_TNIL) return;
    if (!check(self, type == LUA_TTABLE && self->save->binding, "a wrong metatable")) return;
    lua_pushliteral(L, "__gc");
    lua_pushvalue(L, -1);
    bool has_finalizer = lua_rawget(L, metatable) != LUA_TNIL;
    if (has_finalizer) {
        lua_pushvalue(L, -2);
        lua_pushnil(L);
        lua_rawset(L, metatable);
    }
    lua_pushvalue(L, metatable);
    lua_setmetatable(L, table);
    if (has_finalizer) lua_rawset(L, metatable);
}

static void read_given_name(reader *self, int agent) {
    int type = read_value(self);
    if (type != LUA_TNIL && check(self, type == LUA_TSTRING, "a wrong name of an agent"))
        wits_note_identity(self->L, WITS_GIVEN_NAMES, agent);
}

static void fill_object(reader *self, const wits_saved_object *object) {
    lua_State *L = self->L;
    lua_rawgeti(L, self->objects, object->number);
    int index = lua_gettop(L);
    if (object->kind == WITS_OBJECT_EXTERNAL) {
        read_value(self);
        lua_rawseti(L, self->details, (lua_Integer)object->id);
    } else if (object->kind <= WITS_OBJECT_DESPAWNED_AGENT) {
        if (object->kind == WITS_OBJECT_TABLE) read_metatable(self, index);
        else read_given_name(self, index);
        read_fields(self, index, object);
    }
    lua_settop(L, index - 1);
}

/* Pops a key. */
static void set_position(const reader *self, int positions, lua_Integer position) {
    if (!check(self, is_key(self->L, -1), "a wrong key in an order of keys")) return;
    lua_pushinteger(self->L, position);
    lua_rawset(self->L, positions);
}

static void read_key_index(reader *self, int table) {
    lua_State *L = self->L;
    wits_key_index *index = wits_push_key_index(L, table, true);
    int positions = lua_gettop(L), list = positions - 1;
    index->count = (int)wits_archive_count(self->archive, 0);
    index->first = (int)wits_archive_uint(self->archive, 0, (uint64_t)index->count + 1);
    check(self, index->first > 0, "a wrong order of keys");
    for (int position = 1; position <= index->count; position++, lua_settop(L, positions)) {
        if (read_value(self) == LUA_TNIL) continue;
        lua_pushvalue(L, -1);
        lua_rawseti(L, list, position);
        set_position(self, positions, position);
    }
    for (; read_value(self) != LUA_TNIL; lua_settop(L, positions))
        set_position(self, positions,
                     (lua_Integer)wits_archive_uint(self->archive, 0, (uint64_t)index->count));
}

static void read_key_indexes(reader *self) {
    int top = lua_gettop(self->L);
    for (; read_value(self) != LUA_TNIL; lua_settop(self->L, top))
        if (check(self, lua_istable(self->L, -1), "an order of keys with no table"))
            read_key_index(self, top + 1);
}

void wits_read_values(lua_State *L, wits_lua_save *save, wits_value_sections sections, int links) {
    luaL_checkstack(L, 2 * LUA_MINSTACK, NULL);
    wits_archive *archive = &save->core.archive;
    reader self = {.L = L, .save = save, .archive = archive, .room = archive->sections.length};
    int root = lua_gettop(L) + 1;
    lua_settop(L, self.objects = root + 1);
    lua_newtable(L), self.strings = lua_gettop(L);
    lua_getfield(L, links, "externals"), self.externals = lua_gettop(L);
    lua_getfield(L, links, "details"), self.details = lua_gettop(L);
    lua_getfield(L, links, "addresses"), self.addresses = lua_gettop(L);
    make_objects(&self, sections.objects);
    wits_archive_begin(archive, sections.fields);
    read_value(&self);
    lua_replace(L, root);
    for (uint32_t i = 0; i < save->objects.count && !archive->failed; i++)
        fill_object(&self, &save->objects.items[i]);
    wits_archive_end(archive);
    if (sections.key_orders && wits_archive_has(archive, sections.key_orders)) {
        wits_archive_begin(archive, sections.key_orders);
        read_key_indexes(&self);
        wits_archive_end(archive);
    }
    lua_settop(L, self.objects);
}
