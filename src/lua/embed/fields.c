/* An agent's fields, as the engine reads and writes them. */
#include "lua/bind/fields.h"
#include "api/journal.h"
#include "lua/bind/handles.h"
#include "lua/embed/embed.h"

typedef struct field_access {
    wits_id agent;
    uint32_t slot;
    const char *name;
    const wits_variant *value; /* to write */
} field_access;

/* The stack of both protected calls. */
enum { AGENT = 1, NAME, VALUE };

static bool need_field(wits_api *api, field_access *access) {
    return wits_need_scene(api) && wits_need_agent(api, access->agent, &access->slot) &&
           wits_need_text(api, access->name, "name");
}

static void get_in_lua(lua_State *L, wits_protected_call *call) {
    const field_access *access = call->input;
    wits_push_agent(L, access->slot);
    lua_pushstring(L, access->name);
    lua_pushvalue(L, NAME);
    /* Of the reserved names, only `id` and `name` are fields, and an agent need not have a name. */
    if (lua_rawget(L, AGENT) == LUA_TNIL && strcmp(access->name, "name") != 0 &&
        wits_is_reserved_field(L, NAME))
        luaL_error(L, "'%s' is not a field: agents reserve that name", access->name);
    if (!wits_to_variant(L, lua_touserdata(L, WITS_SCENE), VALUE, call->output))
        luaL_error(L, "the field '%s' holds a %s, which no wits_variant can: use %s", access->name,
                   luaL_typename(L, VALUE), "wits_lua_push_agent");
}

wits_status wits_lua_get_field(wits_world *world, wits_id agent, const char *name,
                               wits_variant *value) {
    wits_api *api = wits_api_of(world);
    field_access access = {.agent = agent, .name = name};
    wits_protected_call call = {get_in_lua, &access, value, WITS_INVALID};
    return wits_status_of(api, need_field(api, &access) && wits_need(api, value, "value") &&
                                   wits_call_protected(api, &call));
}

/* The recorder itself writes the assignments to any agent that the engine has had as a Lua value,
 * so that they stay in order with those that the engine made through Lua. */
static void record(lua_State *L, wits_journal *journal, const field_access *access) {
    lua_rawgeti(L, WITS_PRIVATE, WITS_PRIVATE_RECORDER);
    lua_getfield(L, -1, "write_if_watched");
    lua_insert(L, -2);
    lua_pushvalue(L, AGENT);
    if (lua_pcall(L, 2, 1, 0) != LUA_OK) journal->failed = true;
    else if (!lua_toboolean(L, -1))
        wits_journal_assign(journal, access->agent, access->name, access->value);
}

static void set_in_lua(lua_State *L, wits_protected_call *call) {
    const field_access *access = call->input;
    const wits_binding *binding = wits_check_writable(L, wits_binding_of(L));
    wits_push_agent(L, access->slot);
    lua_pushstring(L, access->name);
    wits_push_variant(L, binding->world, access->value);
    wits_assign_field(L);
    if (binding->journal) record(L, binding->journal, access);
}

wits_status wits_lua_set_field(wits_world *world, wits_id agent, const char *name,
                               const wits_variant *value) {
    static const wits_variant NIL = {WITS_TYPE_NIL, {0}};
    wits_api *api = wits_api_of(world);
    field_access access = {.agent = agent, .name = name, .value = value ? value : &NIL};
    wits_protected_call call = {set_in_lua, &access, NULL, WITS_INVALID};
    return wits_status_of(api, need_field(api, &access) &&
                                   wits_need_variant(api, access.value, name) &&
                                   wits_call_protected(api, &call));
}
