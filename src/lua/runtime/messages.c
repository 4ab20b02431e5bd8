#include "lua/runtime/messages.h"

#include <math.h>

#include "lua/bind/identity.h"

enum { DEEPEST_TABLE = 200, SLOTS_FOR_A_VALUE = 8 };

static void check_depth(lua_State *L, int depth) {
    if (depth > DEEPEST_TABLE)
        luaL_error(L, "cannot copy tables that are nested more than %d deep", DEEPEST_TABLE);
    luaL_checkstack(L, SLOTS_FOR_A_VALUE, "for a message");
}

/* Most messages have no table, so a slot holds nil until the first needs to be remembered. */
static void need_table_at(lua_State *L, int index) {
    if (!lua_isnil(L, index)) return;
    lua_newtable(L);
    lua_replace(L, index);
}

/* Both kinds of handle are kept in a table from handles to values, and back. 0 is none. */
static uint32_t find_handle(lua_State *L, int reference, int index) {
    lua_rawgeti(L, LUA_REGISTRYINDEX, reference);
    lua_pushvalue(L, index);
    lua_rawget(L, -2);
    uint32_t handle = (uint32_t)lua_tointeger(L, -1);
    lua_pop(L, 2);
    return handle;
}

/* Pushes the value, or nil. */
static bool push_by_handle(lua_State *L, int reference, uint32_t handle) {
    lua_rawgeti(L, LUA_REGISTRYINDEX, reference);
    int type = lua_rawgeti(L, -1, handle);
    lua_remove(L, -2);
    return type != LUA_TNIL;
}

static void note_handle(lua_State *L, int reference, int index, uint32_t handle) {
    lua_rawgeti(L, LUA_REGISTRYINDEX, reference);
    lua_pushvalue(L, index);
    lua_rawseti(L, -2, handle);
    lua_pushvalue(L, index);
    lua_pushinteger(L, handle);
    lua_rawset(L, -3);
    lua_pop(L, 1);
}

/* Writing ---------------------------------------------------------------------------------------*/

typedef struct writer {
    lua_State *L;
    wits_runtime *runtime;
    wits_table_mode mode;
    int copied; /* the stack index of a table from each copied table to the index of its item */
} writer;

static void write_value(const writer *self, int index, int depth);

static void write_item(const writer *self, wits_item item) {
    wits_runtime *runtime = self->runtime;
    if (!WITS_RESERVE(&runtime->allocator, &runtime->items, runtime->items.count + 1))
        luaL_error(self->L, "not enough memory");
    runtime->items.items[runtime->items.count++] = item;
}

static uint32_t handle_of(const writer *self, int index) {
    wits_runtime *runtime = self->runtime;
    uint32_t handle = find_handle(self->L, runtime->handles, index);
    if (handle) return handle;
    /* After four billion the numbers come round again, and a few are still in use. */
    for (bool is_taken = true; is_taken; lua_pop(self->L, 1)) {
        handle = ++runtime->last_handle;
        is_taken = push_by_handle(self->L, runtime->handles, handle) || handle == 0;
    }
    note_handle(self->L, runtime->handles, index, handle);
    return handle;
}

static void write_table(const writer *self, int index, int depth) {
    lua_State *L = self->L;
    check_depth(L, depth);
    need_table_at(L, self->copied);
    const void *table = lua_topointer(L, index);
    bool is_known = lua_rawgetp(L, self->copied, table) != LUA_TNIL;
    uint32_t place = is_known ? (uint32_t)lua_tointeger(L, -1) : self->runtime->items.count;
    lua_pop(L, 1);
    if (is_known) {
        write_item(self, (wits_item){WITS_ITEM_SAME_TABLE, .size = place});
        return;
    }
    lua_pushinteger(L, place);
    lua_rawsetp(L, self->copied, table);
    uint32_t handle = self->mode == WITS_TABLES_COPIED_WITH_HANDLES ? handle_of(self, index) : 0;
    write_item(self, (wits_item){WITS_ITEM_TABLE, .handle = handle});
    for (lua_pushnil(L); lua_next(L, index); lua_pop(L, 1)) {
        write_value(self, lua_gettop(L) - 1, depth + 1);
        write_value(self, lua_gettop(L), depth + 1);
        self->runtime->items.items[place].size++;
    }
}

static wits_item item_of_object(const writer *self, int index) {
    lua_State *L = self->L;
    const wits_world *world = self->runtime->world;
    bool is_function = lua_isfunction(L, index);
    uint32_t handle = find_handle(L, self->runtime->host_values, index);
    if (handle)
        return (wits_item){is_function ? WITS_ITEM_HOST_FUNCTION : WITS_ITEM_HOST_OBJECT,
                           .handle = handle};
    wits_item item = {is_function ? WITS_ITEM_FUNCTION : WITS_ITEM_OBJECT,
                      .handle = handle_of(self, index)};
    if (world && wits_lua_to_world(L, index) == world) {
        item.type = wits_is_a(L, index, "wits.world") ? WITS_ITEM_WORLD : WITS_ITEM_AGENT;
        item.integer = wits_agent_id(L, index);
    }
    return item;
}

static wits_item item_of_number(lua_State *L, int index) {
    double number = lua_tonumber(L, index);
    if (lua_isinteger(L, index))
        return (wits_item){WITS_ITEM_INTEGER, .integer = lua_tointeger(L, index), .number = number};
    /* LuaJIT keeps pointers in the spare bits of a NaN, so it must get only the usual one. */
    return (wits_item){WITS_ITEM_NUMBER, .number = isnan(number) ? NAN : number};
}

static wits_item item_of(const writer *self, int index) {
    lua_State *L = self->L;
    switch (lua_type(L, index)) {
    case LUA_TNIL: return (wits_item){.type = WITS_ITEM_NIL};
    case LUA_TBOOLEAN:
        return (wits_item){.type = lua_toboolean(L, index) ? WITS_ITEM_TRUE : WITS_ITEM_FALSE};
    case LUA_TNUMBER: return item_of_number(L, index);
    case LUA_TSTRING:
        if (lua_rawlen(L, index) > INT32_MAX) luaL_error(L, "cannot copy a string of over 2 GB");
        return (wits_item){WITS_ITEM_STRING, .size = (uint32_t)lua_rawlen(L, index),
                           .text = lua_tostring(L, index)};
    default: return item_of_object(self, index);
    }
}

static bool is_plain_table(lua_State *L, int index) {
    if (!lua_istable(L, index)) return false;
    if (!lua_getmetatable(L, index)) return true;
    lua_pop(L, 1);
    return false;
}

static void write_value(const writer *self, int index, int depth) {
    if (self->mode != WITS_TABLES_BY_HANDLE && is_plain_table(self->L, index))
        write_table(self, index, depth);
    else write_item(self, item_of(self, index));
}

/* A message points into its values' strings, which the collector must not free while the host can
 * still send them back. So the values move to a spare stack, in place of the last message's. */
static void anchor_values(lua_State *L, wits_runtime *runtime) {
    if (!runtime->anchor) {
        lua_State *thread = lua_newthread(L);
        luaL_ref(L, LUA_REGISTRYINDEX);
        runtime->anchor = thread;
    }
    lua_settop(runtime->anchor, 0);
    if (!lua_checkstack(runtime->anchor, lua_gettop(L))) luaL_error(L, "not enough memory");
    lua_xmove(L, runtime->anchor, lua_gettop(L));
}

wits_message wits_write_message(lua_State *L, wits_table_mode mode) {
    wits_runtime *runtime = wits_runtime_of(L);
    check_depth(L, 0);
    lua_pushnil(L);
    writer self = {L, runtime, mode, lua_gettop(L)};
    runtime->items.count = 0;
    for (int index = 1; index < self.copied; index++) write_value(&self, index, 1);
    lua_pop(L, 1);
    anchor_values(L, runtime);
    return (wits_message){runtime->items.items, runtime->items.count};
}

/* Reading ---------------------------------------------------------------------------------------*/

typedef struct reader {
    lua_State *L;
    wits_message message;
    size_t next;
    int copies; /* the stack index of a table from the index of an item to its table */
} reader;

static void read_value(reader *self, int depth);

static void read_table(reader *self, uint32_t pairs, int depth) {
    lua_State *L = self->L;
    need_table_at(L, self->copies);
    lua_newtable(L);
    lua_pushvalue(L, -1);
    lua_rawseti(L, self->copies, (lua_Integer)self->next - 1);
    for (uint32_t i = 0; i < pairs; i++) {
        read_value(self, depth + 1);
        read_value(self, depth + 1);
        lua_rawset(L, -3);
    }
}

/* Stands for a function of the host's. Its upvalue is the handle. */
static int call_host(lua_State *L) {
    lua_pushliteral(L, "call");
    push_by_handle(L, wits_runtime_of(L)->host_values,
                   (uint32_t)lua_tointeger(L, lua_upvalueindex(1)));
    lua_rotate(L, 1, 2);
    return wits_ask_host(L);
}

static void read_host_value(lua_State *L, const wits_item *item) {
    const wits_runtime *runtime = wits_runtime_of(L);
    if (item->handle == 0) luaL_error(L, "the handle of a host's value is 0");
    if (push_by_handle(L, runtime->host_values, item->handle)) return;
    lua_pop(L, 1);
    if (item->type == WITS_ITEM_HOST_FUNCTION) {
        lua_pushinteger(L, item->handle);
        lua_pushcclosure(L, call_host, 1);
    } else {
        lua_newtable(L);
        lua_rawgeti(L, LUA_REGISTRYINDEX, runtime->host_metatable);
        lua_setmetatable(L, -2);
    }
    note_handle(L, runtime->host_values, lua_gettop(L), item->handle);
}

static void read_value(reader *self, int depth) {
    lua_State *L = self->L;
    check_depth(L, depth);
    if (self->next == self->message.count) luaL_error(L, "the message ends inside a table");
    const wits_item *item = &self->message.items[self->next++];
    switch (item->type) {
    case WITS_ITEM_NIL: lua_pushnil(L); break;
    case WITS_ITEM_FALSE:
    case WITS_ITEM_TRUE: lua_pushboolean(L, item->type == WITS_ITEM_TRUE); break;
    case WITS_ITEM_INTEGER: lua_pushinteger(L, item->integer); break;
    case WITS_ITEM_NUMBER: lua_pushnumber(L, item->number); break;
    case WITS_ITEM_STRING:
        if (item->size && !item->text) luaL_error(L, "the text of a string is NULL");
        lua_pushlstring(L, item->text, item->size);
        break;
    case WITS_ITEM_TABLE: read_table(self, item->size, depth); break;
    case WITS_ITEM_SAME_TABLE:
        need_table_at(L, self->copies);
        if (lua_rawgeti(L, self->copies, item->size) == LUA_TNIL)
            luaL_error(L, "item %I is no earlier table", (lua_Integer)item->size);
        break;
    case WITS_ITEM_WORLD:
    case WITS_ITEM_AGENT:
    case WITS_ITEM_FUNCTION:
    case WITS_ITEM_OBJECT:
        if (!push_by_handle(L, wits_runtime_of(L)->handles, item->handle))
            luaL_error(L, "the handle %I is not in use", (lua_Integer)item->handle);
        break;
    case WITS_ITEM_HOST_FUNCTION:
    case WITS_ITEM_HOST_OBJECT: read_host_value(L, item); break;
    default: luaL_error(L, "%d is no wits_item_type", (int)item->type);
    }
}

int wits_read_message(lua_State *L, const wits_message *message) {
    if (message->count && !message->items) luaL_error(L, "the items of a message are NULL");
    check_depth(L, 0);
    lua_pushnil(L);
    reader self = {L, *message, 0, lua_gettop(L)};
    while (self.next < message->count) read_value(&self, 1);
    lua_remove(L, self.copies);
    return lua_gettop(L) - self.copies + 1;
}
