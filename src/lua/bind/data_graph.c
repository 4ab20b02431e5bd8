#include "lua/bind/data_graph.h"

#include "core/base/inline.h"
#include "core/world/claims.h"
#include "core/world/hash.h"
#include "lua/bind/address_map.h"
#include "lua/bind/handles.h"
#include "lua/bind/identity.h"

/* The rest of the stack. */
enum {
    NAMES = WITS_GRAPH_LISTING + 1, /* these five are the fields of WITS_GRAPH_CODE */
    MODULES,
    CHUNKS,
    VARIABLES,
    OLD_VARIABLES,
    OBJECTS, /* by node */
    READER,
    OBJECT, /* the one being read */
    ENTRY,  /* its description in the listing */
};

enum { WEAK_KEYS = 1, WEAK_VALUES = 2 };
enum { LONG_STRING = 64, RECENT_STRINGS = 64 };

typedef struct reader {
    lua_State *L;
    const wits_world *world;
    wits_allocator allocator;
    wits_graph graph;
    wits_address_map memos;                    /* an object's node, or a long string's hash */
    wits_address_entry recent[RECENT_STRINGS]; /* short strings: mostly the same few keys */
    WITS_ARRAY(uint32_t) weak_tables;
    uint32_t strong_count; /* the nodes found with no help from a weak table; 0 until known */
    uint64_t content;      /* of the node being read */
    bool lists;
} reader;

/* One side of a field: a plain value's hash, or else a node. */
typedef struct side {
    uint64_t hash;
    uint32_t node;
} side;

static void need_memory(const reader *self, bool granted) {
    if (!granted) wits_raise_no_memory(self->L);
}

/* Finding nodes -------------------------------------------------------------------------------- */

static wits_address_entry *find_memo(const reader *self, const void *address) {
    return wits_address_map_find(&self->memos, address);
}

static void add_memo(reader *self, wits_address_entry added) {
    need_memory(self, wits_address_map_add(&self->memos, &self->allocator, added));
}

static uint32_t node_of(reader *self, int index) {
    const void *address = lua_topointer(self->L, index);
    uint32_t node = (uint32_t)find_memo(self, address)->value;
    if (node) return node;
    node = self->graph.nodes.count;
    need_memory(self, WITS_PUSH(&self->allocator, &self->graph.nodes, (wits_graph_node){0}));
    add_memo(self, (wits_address_entry){address, node});
    lua_pushvalue(self->L, index);
    lua_rawseti(self->L, OBJECTS, node);
    return node;
}

static uint64_t hash_string(reader *self, int index) {
    size_t length;
    const char *text = lua_tolstring(self->L, index, &length);
    bool is_long = length > LONG_STRING;
    wits_address_entry *known =
        is_long ? find_memo(self, text) : &self->recent[wits_hash_address(text) % RECENT_STRINGS];
    if (known->address == text) return known->value;
    wits_address_entry hashed = {text, wits_hash_bytes(LUA_TSTRING, text, length)};
    if (is_long) add_memo(self, hashed);
    else *known = hashed;
    return hashed.value;
}

/* Numbers that are equal in Lua hash alike, and so do all NaNs. */
static uint64_t hash_number(lua_State *L, int index) {
    int whole;
    lua_Integer integer = lua_tointegerx(L, index, &whole);
    if (whole) return wits_hash(0x696e7465676572, (uint64_t)integer);
    lua_Number number = lua_tonumber(L, index);
    return wits_hash_number(0x666c6f6174, isnan(number) ? 0 : number);
}

static bool is_object(int type) {
    return type == LUA_TTABLE || type == LUA_TFUNCTION || type == LUA_TUSERDATA ||
           type == LUA_TTHREAD;
}

static side side_of(reader *self, int index) {
    int type = lua_type(self->L, index);
    if (type == LUA_TNUMBER) return (side){.hash = hash_number(self->L, index)};
    if (type == LUA_TSTRING) return (side){.hash = hash_string(self, index)};
    if (is_object(type)) return (side){.node = node_of(self, index)};
    return (side){.hash = wits_hash((uint64_t)type << 1, (uint64_t)lua_toboolean(self->L, index))};
}

/* Adding to the node being read ---------------------------------------------------------------- */

static void add_sides(reader *self, side key, side value) {
    uint64_t hash = wits_hash(key.hash * 3, value.hash); /* so that a = b is not b = a */
    if (!key.node && !value.node) self->content += hash;
    else
        need_memory(self, WITS_PUSH(&self->allocator, &self->graph.edges,
                                    (wits_graph_edge){hash, {key.node, value.node}}));
}

/* Pushes how the listing has a key or a value. */
static void push_listed(lua_State *L, int index, side listed) {
    if (listed.node || lua_islightuserdata(L, index) || lua_isnil(L, index)) {
        const char *type = luaL_typename(L, index);
        lua_createtable(L, 0, 1);
        if (listed.node) wits_put_integer(L, "node", listed.node);
        else wits_put_string(L, "text", type);
    } else {
        lua_pushvalue(L, index);
    }
}

static void list_side(lua_State *L, int index, side listed) {
    push_listed(L, index, listed);
    lua_rawseti(L, ENTRY, (lua_Integer)lua_rawlen(L, ENTRY) + 1);
}

/* Takes the key and value on top of the stack, and leaves them there. */
static void add_field(reader *self) {
    side key = side_of(self, -2), value = side_of(self, -1);
    add_sides(self, key, value);
    if (!self->lists) return;
    list_side(self->L, -2, key);
    list_side(self->L, -1, value);
}

/* Pops a value that is held otherwise than as a field. `format` words its place from `name`. */
static void add_part(reader *self, uint64_t key, const char *format, const char *name) {
    lua_State *L = self->L;
    side value = side_of(self, -1);
    add_sides(self, (side){.hash = key}, value);
    if (self->lists) {
        lua_createtable(L, 0, 2);
        wits_put_integer(L, "key", (lua_Integer)key);
        lua_pushfstring(L, format, name);
        lua_setfield(L, -2, "text");
        lua_rawseti(L, ENTRY, (lua_Integer)lua_rawlen(L, ENTRY) + 1);
        list_side(L, -1, value);
    }
    lua_pop(L, 1);
}

/* Inlined, so that the compiler works out the hash of a literal. */
WITS_ALWAYS_INLINE uint64_t hash_text(const char *text) {
    return wits_hash_bytes(0, text, strlen(text));
}

/* Says what the node is. The detail is a name, which may be NULL, and a number. */
WITS_ALWAYS_INLINE void set_kind(reader *self, const char *kind, const char *name,
                                 uint64_t number) {
    self->content += wits_hash(wits_hash(hash_text(kind), name ? hash_text(name) : 0), number);
    if (!self->lists) return;
    lua_pushvalue(self->L, ENTRY);
    wits_put_string(self->L, "kind", kind);
    wits_put_string(self->L, "name", name);
    wits_put_integer(self->L, "number", (lua_Integer)number);
    lua_pop(self->L, 1);
}

static void add_payload(void *context, const wits_payload *payload) {
    static const char *const PLACES[] = {
        [WITS_PAYLOAD_OF_STATE] = "payload of '%s'",
        [WITS_PAYLOAD_FINDING] = "finding in '%s'",
        [WITS_PAYLOAD_REMEMBERED] = "remembered payload of '%s'",
        [WITS_PAYLOAD_OF_TIMER] = "payload of timer '%s'",
        [WITS_PAYLOAD_OF_EVENT] = "payload of waiting event '%s'",
    };
    reader *self = context;
    lua_State *L = self->L;
    wits_push_name(L, payload->name);
    const char *name = lua_tostring(L, -1);
    wits_push_value(L, payload->value);
    add_part(self, wits_payload_key(self->world, payload), PLACES[payload->kind], name);
    lua_pop(L, 1);
}

/* Reading each kind of object ------------------------------------------------------------------ */

/* Pushes what one of the tables on the stack has for a key, and returns its type. */
static int look_up(lua_State *L, int table, int key) {
    lua_pushvalue(L, key);
    return lua_rawget(L, table);
}

/* NULL unless a module has the object. The table of names keeps the string alive. */
static const char *name_of(lua_State *L, int object) {
    const char *name = look_up(L, NAMES, object) == LUA_TSTRING ? lua_tostring(L, -1) : NULL;
    lua_pop(L, 1);
    return name;
}

/* NULL unless the object's metatable has a string there. */
static const char *metafield(lua_State *L, const char *key) {
    int type = luaL_getmetafield(L, OBJECT, key);
    const char *text = type == LUA_TSTRING ? lua_tostring(L, -1) : NULL;
    if (type != LUA_TNIL) lua_pop(L, 1);
    return text;
}

static bool may_be_collected(const reader *self, int index) {
    if (!is_object(lua_type(self->L, index))) return false;
    uint64_t node = find_memo(self, lua_topointer(self->L, index))->value;
    return !node || node >= self->strong_count;
}

/* Whether the field on top of the stack has the function that loading put there. */
static bool is_method(lua_State *L, int loaded) {
    if (!lua_isfunction(L, -1)) return false;
    look_up(L, loaded, -2);
    bool same = lua_rawequal(L, -1, -2);
    lua_pop(L, 1);
    return same;
}

/* `loaded` is 0, or where the stack has the table as loading left it. */
static void read_fields(reader *self, int weakness, int loaded) {
    lua_State *L = self->L;
    for (lua_pushnil(L); lua_next(L, OBJECT); lua_pop(L, 1)) {
        if (weakness & WEAK_KEYS && may_be_collected(self, -2)) continue;
        if (weakness & WEAK_VALUES && may_be_collected(self, -1)) continue;
        if (!loaded || !is_method(L, loaded)) add_field(self);
    }
}

/* A module's class counts by its name, so that an edit to its methods is not yet a difference. */
static void read_metatable(reader *self) {
    lua_State *L = self->L;
    if (!lua_getmetatable(L, OBJECT)) return;
    if (name_of(L, -1)) lua_rawget(L, NAMES);
    add_part(self, hash_text("metatable"), "%s", "metatable");
}

static void read_table(reader *self, uint32_t node) {
    lua_State *L = self->L;
    const char *mode = metafield(L, "__mode");
    int weakness = 0;
    if (mode)
        weakness = (strchr(mode, 'k') ? WEAK_KEYS : 0) | (strchr(mode, 'v') ? WEAK_VALUES : 0);
    if (weakness && !self->strong_count) {
        need_memory(self, WITS_PUSH(&self->allocator, &self->weak_tables, node));
        return;
    }
    bool is_module = look_up(L, MODULES, OBJECT) == LUA_TTABLE;
    if (is_module) set_kind(self, "module", name_of(L, OBJECT), 0);
    read_fields(self, weakness, is_module ? lua_gettop(L) : 0);
    read_metatable(self);
}

static bool is_from_script(lua_State *L) {
    lua_Debug info;
    lua_pushvalue(L, OBJECT);
    lua_getinfo(L, ">S", &info);
    return lua_getfield(L, CHUNKS, info.source) != LUA_TNIL;
}

/* A closure that a callback made counts by its own variables. Those of modules start afresh at
 * each reload, and the host's could lead anywhere. */
static void read_function(reader *self) {
    lua_State *L = self->L;
    const char *name = name_of(L, OBJECT);
    set_kind(self, "function", name, 0);
    if (name || !is_from_script(L)) return;
    int variables = look_up(L, OLD_VARIABLES, OBJECT) == LUA_TTABLE ? lua_gettop(L) : VARIABLES;
    for (int i = 1; (name = lua_getupvalue(L, OBJECT, i)); i++) {
        bool is_own = lua_rawgetp(L, variables, lua_upvalueid(L, OBJECT, i)) == LUA_TNIL;
        lua_pop(L, 1);
        if (is_own && strcmp(name, "_ENV") != 0)
            add_part(self, hash_text(name), "variable %s", name);
        else lua_pop(L, 1);
    }
}

/* All timers that have fired or been cancelled are alike. */
static void read_timer(reader *self, const wits_timer_id *timer_id) {
    lua_getiuservalue(self->L, OBJECT, 1);
    const wits_world *world = ((const wits_binding *)lua_touserdata(self->L, -1))->world;
    uint32_t place = world ? wits_timers_find(&world->timers, *timer_id) : 0;
    if (place) set_kind(self, "timer", NULL, wits_world_hash_timer(world, place, 0));
    else set_kind(self, "spent timer", NULL, 0);
}

/* So are all claims that have ended. */
static void read_claim(reader *self, const wits_claim_id *id) {
    lua_getiuservalue(self->L, OBJECT, 1);
    const wits_world *world = ((const wits_binding *)lua_touserdata(self->L, -1))->world;
    uint32_t index = world ? wits_claims_find(&world->brains.claims, *id) : 0;
    if (index) set_kind(self, "claim", NULL, wits_world_hash_claim(world, index, 0));
    else set_kind(self, "ended claim", NULL, 0);
}

/* Pushes a field of the data behind a handle, and gives its type. */
static int push_handle_field(lua_State *L, const char *key) {
    if (luaL_getmetafield(L, OBJECT, "__data") != LUA_TTABLE) return LUA_TNIL;
    lua_pushstring(L, key);
    return lua_rawget(L, -2);
}

/* A machine counts by its name, a link by its id, a distance field by its bytes, and the library's
 * other handles by their kind alone. */
static void read_handle(reader *self, const char *kind) {
    lua_State *L = self->L;
    const char *name = NULL, *field = luaL_testudata(L, OBJECT, "wits.distances");
    uint64_t hash = field ? wits_hash_bytes(0, field, lua_rawlen(L, OBJECT)) : 0;
    if (strcmp(kind, "machine") == 0 && push_handle_field(L, "name") == LUA_TSTRING)
        name = lua_tostring(L, -1);
    if (strcmp(kind, "link") == 0 && push_handle_field(L, "id") == LUA_TNUMBER)
        hash = (uint64_t)lua_tointeger(L, -1);
    set_kind(self, kind, name, hash);
}

static void read_agent(reader *self, lua_Integer id) {
    set_kind(self, "agent", NULL, (uint64_t)id);
    read_fields(self, 0, 0);
}

static void read_object(reader *self, uint32_t node) {
    static const char OURS[] = "wits.";
    lua_State *L = self->L;
    if (lua_isfunction(L, OBJECT)) {
        read_function(self);
        return;
    }
    const char *kind = metafield(L, "__name");
    bool is_ours = kind && strncmp(kind, OURS, strlen(OURS)) == 0;
    lua_Integer id = is_ours && lua_istable(L, OBJECT) ? wits_agent_id(L, OBJECT) : 0;
    const wits_timer_id *timer_id = is_ours ? luaL_testudata(L, OBJECT, "wits.timer") : NULL;
    const wits_claim_id *claim_id = is_ours ? luaL_testudata(L, OBJECT, "wits.claim") : NULL;
    if (id) read_agent(self, id);
    else if (timer_id) read_timer(self, timer_id);
    else if (claim_id) read_claim(self, claim_id);
    else if (is_ours) read_handle(self, kind + strlen(OURS));
    else if (lua_istable(L, OBJECT)) read_table(self, node);
    else set_kind(self, luaL_typename(L, OBJECT), NULL, 0);
}

/* The walk ------------------------------------------------------------------------------------- */

static void open_node(reader *self, uint32_t node) {
    lua_rawgeti(self->L, OBJECTS, node);
    self->content = 0;
    self->graph.nodes.items[node].first_edge = self->graph.edges.count;
    if (!self->lists) return;
    lua_newtable(self->L);
    lua_pushvalue(self->L, ENTRY);
    lua_rawseti(self->L, WITS_GRAPH_LISTING, node);
}

static void close_node(reader *self, uint32_t node) {
    wits_graph_node *read = &self->graph.nodes.items[node];
    read->content = self->content;
    read->edge_count = self->graph.edges.count - read->first_edge;
    lua_settop(self->L, READER);
}

static void read_node(reader *self, uint32_t node) {
    open_node(self, node);
    read_object(self, node);
    close_node(self, node);
}

static void read_roots(reader *self) {
    const wits_world *world = self->world;
    wits_payload_visitor visitor = {add_payload, self};
    uint32_t node = node_of(self, WITS_GRAPH_ROOT);
    for (uint32_t i = 0; i < world->roster.count; i++) {
        if (!wits_world_has(world, world->roster.items[i])) continue;
        wits_push_agent(self->L, world->roster.items[i].slot);
        self->graph.roots = node_of(self, -1);
        lua_pop(self->L, 1);
    }
    open_node(self, node);
    read_fields(self, 0, 0);
    wits_world_each_queued_payload(world, &visitor);
    close_node(self, node);
    for (uint32_t i = 0; i < world->roster.count; i++) {
        if (!wits_world_has(world, world->roster.items[i])) continue;
        open_node(self, ++node);
        read_agent(self, world->roster.items[i].id);
        wits_world_each_payload(world, world->roster.items[i].slot, &visitor);
        close_node(self, node);
    }
}

/* Weak tables come last. Only the entries that the rest keeps alive count, because the others last
 * as long as the collector pleases. */
static void read_the_rest(reader *self) {
    uint32_t node = self->graph.roots + 1;
    while (node < self->graph.nodes.count) read_node(self, node++);
    self->strong_count = node;
    for (uint32_t i = 0; i < self->weak_tables.count; i++)
        read_node(self, self->weak_tables.items[i]);
    while (node < self->graph.nodes.count) read_node(self, node++);
}

static int release_reader(lua_State *L) {
    reader *self = lua_touserdata(L, 1);
    WITS_RELEASE(&self->allocator, &self->graph.nodes);
    WITS_RELEASE(&self->allocator, &self->graph.edges);
    WITS_RELEASE(&self->allocator, &self->weak_tables);
    wits_address_map_release(&self->memos, &self->allocator);
    return 0;
}

static reader *push_reader(lua_State *L, const wits_binding *binding) {
    static const luaL_Reg METAMETHODS[] = {
        {"__close", release_reader}, {"__gc", release_reader}, {NULL, NULL}};
    reader *self = lua_newuserdatauv(L, sizeof *self, 0);
    *self = (reader){.L = L,
                     .world = binding->world,
                     .allocator = binding->allocator,
                     .graph.roots = 1,
                     .lists = lua_istable(L, WITS_GRAPH_LISTING)};
    if (luaL_newmetatable(L, "wits.graph_reader")) luaL_setfuncs(L, METAMETHODS, 0);
    lua_setmetatable(L, -2);
    lua_toclose(L, -1);
    return self;
}

wits_graph *wits_read_data_graph(lua_State *L, const wits_binding *binding) {
    static const char *const CODE[] = {"names", "modules", "chunks", "variables", "old_variables"};
    lua_settop(L, WITS_GRAPH_LISTING);
    luaL_checkstack(L, ENTRY + LUA_MINSTACK, NULL);
    for (size_t i = 0; i < WITS_COUNT(CODE); i++) lua_getfield(L, WITS_GRAPH_CODE, CODE[i]);
    uint32_t expected = wits_world_population(binding->world) + 16;
    lua_createtable(L, (int)expected, 0);
    reader *self = push_reader(L, binding);
    need_memory(self, wits_address_map_reserve(&self->memos, &self->allocator, expected));
    need_memory(self, WITS_RESERVE(&self->allocator, &self->graph.nodes, expected));
    self->graph.nodes.count = 1;
    read_roots(self);
    read_the_rest(self);
    return &self->graph;
}
