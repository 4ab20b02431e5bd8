/* Joins the core's state and the scripts' values in one saved game. wits/save/ calls these
 * functions, and src/types/core.lua describes them. */
#include "lua/bind/save/save.h"

#include "lua/bind/dispatch.h"
#include "lua/bind/handles.h"
#include "lua/bind/methods.h"
#include "lua/bind/save/values.h"
#include "lua/sandbox/key_order.h"

/* The header is plain data, which is needed before there is a world. */
static const wits_value_sections HEADER = {"lua header objects", "lua header fields", NULL, false};
static const wits_value_sections DATA = {"lua objects", "lua fields",
                                         WITS_PRIVATE_SECTION("key orders"), true};

/* A save's user values. */
enum { KEPT_TEXT = 1, KEPT_BINDING, KEPT_OBJECTS };

static int release(lua_State *L) {
    wits_lua_save *save = lua_touserdata(L, 1);
    wits_save_release(&save->core);
    WITS_RELEASE(&save->allocator, &save->objects);
    WITS_RELEASE(&save->allocator, &save->keys);
    WITS_RELEASE(&save->allocator, &save->ranked);
    wits_address_map_release(&save->numbers, &save->allocator);
    return 0;
}

static wits_lua_save *push_save(lua_State *L, wits_binding *binding) {
    static const luaL_Reg METAMETHODS[] = {{"__close", release}, {"__gc", release}, {NULL, NULL}};
    wits_lua_save *save = lua_newuserdatauv(L, sizeof *save, KEPT_OBJECTS);
    *save = (wits_lua_save){.binding = binding};
    save->allocator.resize = lua_getallocf(L, &save->allocator.user);
    if (luaL_newmetatable(L, "wits.save")) luaL_setfuncs(L, METAMETHODS, 0);
    lua_setmetatable(L, -2);
    if (!binding) return save;
    lua_pushvalue(L, WITS_BINDING);
    lua_setiuservalue(L, -2, KEPT_BINDING);
    return save;
}

static int push_failure(lua_State *L, const wits_lua_save *save) {
    lua_pushnil(L);
    lua_pushstring(L, save->core.archive.error.text);
    return 2;
}

/* Saving --------------------------------------------------------------------------------------- */

/* These two add the core's share to the root, which is on top of the stack. */
static void put_held_values(lua_State *L, const wits_save *save) {
    lua_createtable(L, (int)save->values.count, 0);
    for (uint32_t i = 0; i < save->values.count; i++) {
        wits_push_value(L, save->values.items[i].value);
        lua_rawseti(L, -2, i + 1);
    }
    lua_setfield(L, -2, "held");
}

static void put_machines(lua_State *L, const wits_save *save, int handles) {
    lua_createtable(L, (int)save->machines.count, 0);
    for (uint32_t i = 0; i < save->machines.count; i++) {
        lua_rawgeti(L, handles, (lua_Integer)save->machines.items[i].saved->index + 1);
        lua_rawseti(L, -2, i + 1);
    }
    lua_setfield(L, -2, "machines");
}

/* Pushes words for where the core has each of its values. */
static void push_places(lua_State *L, const wits_save *save) {
    static const char *const PLACES[] = {
        [WITS_PAYLOAD_OF_STATE] = "agent %I's payload of '%s'",
        [WITS_PAYLOAD_FINDING] = "agent %I's finding in '%s'",
        [WITS_PAYLOAD_REMEMBERED] = "agent %I's remembered payload of '%s'",
        [WITS_PAYLOAD_OF_TIMER] = "agent %I's payload of timer '%s'",
        [WITS_PAYLOAD_OF_EVENT] = "agent %I's payload of waiting event '%s'",
    };
    lua_createtable(L, (int)save->values.count, 0);
    for (uint32_t i = 0; i < save->values.count; i++) {
        const wits_saved_value *held = &save->values.items[i];
        lua_Integer agent = held->agent;
        if (held->is_remembered) lua_pushfstring(L, "an agent that agent %I remembers", agent);
        else
            lua_pushfstring(L, PLACES[held->payload.kind], agent,
                            wits_names_text(&save->brains->names, held->payload.name));
        lua_rawseti(L, -2, i + 1);
    }
}

static int write_save(lua_State *L) {
    enum { HEADER_ROOT = 1, ROOT, POLICY, HANDLES };
    wits_binding *binding = wits_binding_of(L);
    lua_settop(L, HANDLES);
    wits_lua_save *save = push_save(L, binding);
    lua_toclose(L, -1);
    wits_archive_create(&save->core.archive, &save->allocator);
    if (!wits_world_save(binding->world, &save->core)) return push_failure(L, save);
    lua_pushvalue(L, ROOT);
    put_held_values(L, &save->core);
    put_machines(L, &save->core, HANDLES);
    wits_put_boolean(L, "finished", binding->finished);
    lua_pushboolean(L, lua_rawgeti(L, WITS_PRIVATE, WITS_PRIVATE_UPDATE) != LUA_TNIL);
    lua_setfield(L, ROOT, "updates");
    if (!wits_write_values(L, save, DATA, ROOT, POLICY) ||
        !wits_write_values(L, save, HEADER, HEADER_ROOT, POLICY)) {
        lua_pushnil(L);
        lua_insert(L, -2);
        push_places(L, &save->core);
        return 3;
    }
    wits_text text = wits_archive_finish(&save->core.archive);
    if (!text.bytes) return push_failure(L, save);
    lua_pushlstring(L, text.bytes, text.length);
    return 1;
}

/* Loading -------------------------------------------------------------------------------------- */

/* Takes a save's text and its links, and pushes the save and the root. */
static wits_lua_save *read_graph(lua_State *L, wits_binding *binding,
                                 wits_value_sections sections) {
    enum { TEXT = 1, LINKS, SAVE };
    wits_text text;
    text.bytes = luaL_checklstring(L, TEXT, &text.length);
    lua_settop(L, LINKS);
    wits_lua_save *save = push_save(L, binding);
    lua_pushvalue(L, TEXT);
    lua_setiuservalue(L, SAVE, KEPT_TEXT);
    wits_archive *archive = &save->core.archive;
    if (wits_archive_open(archive, &save->allocator, text) && wits_archive_has(archive, "c values"))
        wits_archive_refuse(archive, WITS_INVALID, "the save is of a world that has no scene");
    if (archive->failed) return save;
    wits_read_values(L, save, sections, LINKS);
    lua_setiuservalue(L, SAVE, KEPT_OBJECTS);
    return save;
}

int wits_read_save_header(lua_State *L) {
    const wits_lua_save *save = read_graph(L, NULL, HEADER);
    return save->core.archive.failed ? push_failure(L, save) : 1;
}

static int read_save(lua_State *L) {
    const wits_lua_save *save = read_graph(L, wits_binding_of(L), DATA);
    return save->core.archive.failed ? push_failure(L, save) : 2;
}

static wits_value new_value(void *host) {
    wits_binding *binding = host;
    wits_value value;
    lua_pushboolean(binding->dispatcher, false);
    wits_try_keep(binding->dispatcher, binding, -1, &value);
    lua_pop(binding->dispatcher, 1);
    return value;
}

/* The core needs a Lua stack for the references that it makes, though it runs no script. */
static bool read_in_core(lua_State *L, wits_lua_save *save,
                         bool (*read)(wits_world *, wits_save *)) {
    save->core.new_value = new_value;
    save->binding->dispatcher = L;
    bool ok = read(save->binding->world, &save->core);
    save->binding->dispatcher = NULL;
    return ok;
}

/* The stack of `restore`. */
enum { SAVE = 1, ROOT, INDICES, RENAMES, OBJECTS };

/* Takes a table from old names to new, or nil, on top of the stack. */
static void rename_states(lua_State *L, wits_binding *binding, wits_machine *outline) {
    for (uint32_t i = 1; lua_istable(L, -1) && i < outline->states.count; i++, lua_pop(L, 1)) {
        wits_name *name = &outline->states.items[i].name;
        lua_pushstring(L, wits_names_text(&binding->world->brains.names, *name));
        if (lua_rawget(L, -2) == LUA_TSTRING) *name = wits_check_name(L, binding, -1, "a state");
    }
}

static bool match_machines(lua_State *L, wits_lua_save *save) {
    wits_world *world = save->binding->world;
    wits_save *core = &save->core;
    if (!read_in_core(L, save, wits_world_read_machines) ||
        !wits_archive_check(&core->archive, lua_rawlen(L, INDICES) == core->machines.count,
                            "a wrong number of machines"))
        return false;
    for (uint32_t i = 0; i < core->machines.count; i++, lua_pop(L, 2)) {
        lua_rawgeti(L, INDICES, i + 1);
        core->machines.items[i].current = world->machines.items[lua_tointeger(L, -1)];
        lua_rawgeti(L, RENAMES, i + 1);
        rename_states(L, save->binding, core->machines.items[i].saved);
    }
    return true;
}

/* False if the world has no such agent, or has met it already. */
static bool adopt_agent(lua_State *L, const wits_lua_save *save, const wits_saved_object *object,
                        uint32_t *hint) {
    wits_binding *binding = save->binding;
    uint32_t slot = object->id <= UINT32_MAX
                        ? wits_world_slot_from(binding->world, (uint32_t)object->id, hint)
                        : WITS_NO_SLOT;
    if (slot == WITS_NO_SLOT || binding->agent_index.tables.items[slot]) return false;
    lua_rawgeti(L, OBJECTS, object->number);
    wits_agent_index_add(&binding->agent_index, lua_topointer(L, -1), slot);
    if (slot < save->core.agent_values.capacity && save->core.agent_values.items[slot]) {
        lua_pushvalue(L, -1);
        lua_rawseti(L, WITS_VALUES, save->core.agent_values.items[slot]);
    }
    lua_rawseti(L, WITS_AGENTS, (lua_Integer)slot + 1);
    return true;
}

static void link_handle(lua_State *L, const wits_world *world, const wits_saved_object *object) {
    lua_rawgeti(L, OBJECTS, object->number);
    if (object->kind == WITS_OBJECT_TIMER)
        *(wits_timer_id *)lua_touserdata(L, -1) = wits_restored_timer(world, object->id);
    else *(wits_claim_id *)lua_touserdata(L, -1) = wits_restored_claim(world, object->id);
    lua_pop(L, 1);
}

/* Gives the living agents their tables, and timers and claims their ids. */
static bool link_objects(lua_State *L, wits_lua_save *save) {
    wits_binding *binding = save->binding;
    const wits_world *world = binding->world;
    if (world->agents.count && !wits_agent_index_reserve(&binding->agent_index, &binding->allocator,
                                                         world->agents.count - 1))
        wits_raise_no_memory(L);
    uint32_t agents = 0, hint = 0;
    bool ok = true;
    for (uint32_t i = 0; ok && i < save->objects.count; i++) {
        const wits_saved_object *object = &save->objects.items[i];
        if (object->kind == WITS_OBJECT_TIMER || object->kind == WITS_OBJECT_CLAIM)
            link_handle(L, world, object);
        if (object->kind == WITS_OBJECT_AGENT) ok = adopt_agent(L, save, object, &hint), agents++;
    }
    return wits_archive_check(&save->core.archive, ok && agents == wits_world_population(world),
                              "an agent without its fields");
}

static bool adopt_held_values(lua_State *L, wits_save *save) {
    bool ok = lua_getfield(L, ROOT, "held") == LUA_TTABLE;
    for (uint32_t i = 0; ok && i < save->values.count; i++) {
        ok = lua_rawgeti(L, -1, i + 1) != LUA_TNIL;
        lua_rawseti(L, WITS_VALUES, save->values.items[i].value);
    }
    return wits_archive_check(&save->archive, ok, "a missing payload");
}

/* After a failure the world is of no use, and the caller drops it. */
static int restore(lua_State *L) {
    wits_binding *binding = wits_binding_of(L);
    wits_lua_save *save = luaL_checkudata(L, SAVE, "wits.save");
    lua_settop(L, RENAMES);
    lua_getiuservalue(L, SAVE, KEPT_OBJECTS);
    if (!match_machines(L, save)) return push_failure(L, save);
    if (!read_in_core(L, save, wits_world_restore) || !link_objects(L, save) ||
        !adopt_held_values(L, &save->core))
        return push_failure(L, save);
    wits_learn_names(L, binding->world);
    binding->world->steps = 0; /* a timeline counts them from the start of its run */
    lua_getfield(L, ROOT, "finished");
    binding->finished = lua_toboolean(L, -1);
    lua_pushboolean(L, true);
    return 1;
}

static int resume(lua_State *L) {
    wits_binding *binding = wits_binding_of(L);
    wits_lua_save *save = luaL_checkudata(L, 1, "wits.save");
    wits_begin_dispatch(L, binding);
    wits_world_resume(binding->world, &save->core);
    wits_end_dispatch(L, binding);
    return 0;
}

/* FNV-1a. Unlike the world's hash, this is the same in every release. */
int wits_digest(lua_State *L) {
    size_t length;
    const unsigned char *bytes = (const unsigned char *)luaL_checklstring(L, 1, &length);
    uint64_t digest = 0xcbf29ce484222325U;
    for (size_t i = 0; i < length; i++) digest = (digest ^ bytes[i]) * 0x100000001b3U;
    lua_pushinteger(L, (lua_Integer)digest);
    return 1;
}

const luaL_Reg WITS_SAVE_FUNCTIONS[] = {
    {"write_save", write_save},
    {"read_save", read_save},
    {"restore", restore},
    {"resume", resume},
    {NULL, NULL},
};
