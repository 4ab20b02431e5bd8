/* A Lua state of the library's own, and the requests that pass between it and the host. */
#include <lualib.h>
#include <stdlib.h>

#include "api/journal.h"
#include "lua/runtime/messages.h"

/* Packed by the build, since a game brings no Lua libraries for this state. */
extern const unsigned char wits_dkjson[];
extern const size_t wits_dkjson_size;

typedef struct conversion {
    wits_message message;
    wits_table_mode mode;
} conversion;

static int write_values(lua_State *L) {
    conversion *self = lua_touserdata(L, 1);
    lua_remove(L, 1);
    self->message = wits_write_message(L, self->mode);
    return 0;
}

static int read_values(lua_State *L) {
    const conversion *self = lua_touserdata(L, 1);
    lua_pop(L, 1);
    return wits_read_message(L, &self->message);
}

/* Calls one of those two with the top `count` values. A finalizer that called the host meanwhile
 * would overwrite the message, so that is refused. */
static bool convert(lua_State *L, lua_CFunction function, conversion *job, int count) {
    wits_runtime *runtime = wits_runtime_of(L);
    lua_pushcfunction(L, function);
    lua_pushlightuserdata(L, job);
    lua_rotate(L, -count - 2, 2);
    runtime->is_shut = true;
    int status = lua_pcall(L, count + 1, LUA_MULTRET, 0);
    runtime->is_shut = false;
    return status == LUA_OK;
}

int wits_ask_host(lua_State *L) {
    wits_runtime *runtime = wits_runtime_of(L);
    const char *request = luaL_checkstring(L, 1);
    if (runtime->is_shut) return luaL_error(L, "a finalizer cannot call the host");
    wits_host *host = runtime->host;
    if (!host) return luaL_error(L, "the host answers no requests");
    conversion arguments = {.mode = WITS_TABLES_COPIED_WITH_HANDLES};
    if (!convert(L, write_values, &arguments, lua_gettop(L) - 1)) return lua_error(L);
    *host = (wits_host){host->answer, host->user, request, .arguments = arguments.message};
    runtime->answers++;
    bool ok = host->answer(host);
    runtime->answers--;
    if (!ok && host->reply.count == 0) return luaL_error(L, "the host could not answer");
    if (!convert(L, read_values, &(conversion){.message = host->reply}, 0) || !ok)
        return lua_error(L);
    return lua_gettop(L) - 1;
}

/* Requests --------------------------------------------------------------------------------------*/

typedef struct exchange {
    const char *request;
    conversion arguments, reply;
} exchange;

static int serve(lua_State *L) {
    exchange *self = lua_touserdata(L, 1);
    lua_rawgeti(L, LUA_REGISTRYINDEX, wits_runtime_of(L)->requests);
    if (lua_getfield(L, -1, self->request) == LUA_TNIL)
        return luaL_error(L, "unknown request '%s'", self->request);
    lua_replace(L, 1);
    lua_settop(L, 1);
    if (!convert(L, read_values, &self->arguments, 0)) return lua_error(L);
    lua_call(L, lua_gettop(L) - 1, LUA_MULTRET);
    luaL_checkstack(L, 2, "for a reply");
    return convert(L, write_values, &self->reply, lua_gettop(L)) ? 0 : lua_error(L);
}

static wits_status refuse(wits_message *reply) {
    static const char TEXT[] = "not enough memory";
    static const wits_item ITEM = {WITS_ITEM_STRING, .size = sizeof TEXT - 1, .text = TEXT};
    *reply = (wits_message){&ITEM, 1};
    return WITS_LUA_ERROR;
}

wits_status wits_runtime_request(wits_runtime *runtime, const char *request,
                                 const wits_message *arguments, wits_message *reply) {
    if (!runtime || !request || !arguments || !reply) return WITS_INVALID;
    lua_State *L = runtime->L;
    if (!lua_checkstack(L, 3)) return refuse(reply);
    exchange self = {request, .arguments.message = *arguments};
    self.reply.mode = strcmp(request, "call") == 0 ? WITS_TABLES_COPIED : WITS_TABLES_BY_HANDLE;
    lua_pushcfunction(L, serve);
    lua_pushlightuserdata(L, &self);
    bool ok = lua_pcall(L, 1, 0, 0) == LUA_OK;
    if (!ok && !convert(L, write_values, &self.reply, 1)) {
        lua_pop(L, 1);
        return refuse(reply);
    }
    *reply = self.reply.message;
    return ok ? WITS_OK : WITS_LUA_ERROR;
}

wits_world *wits_runtime_world(const wits_runtime *runtime) {
    return runtime ? runtime->world : NULL;
}

/* Private to the LuaJIT module, whose JIT can compile a call that never calls back. It does what
 * `agent:set { x = x, y = y }` does, and gives false where that would raise. */
WITS_API bool wits_runtime_move(wits_runtime *runtime, wits_id agent, double x, double y) {
    wits_api *api = wits_api_of(wits_runtime_world(runtime));
    uint32_t slot;
    if (!wits_need_agent(api, agent, &slot) || ((wits_scene *)api)->binding->observers)
        return false;
    wits_body_settings settings; /* only its position is used */
    wits_error error;
    if (!wits_setting_set(&WITS_BODY_SETTINGS[WITS_SETTING_X], &settings, x, &error) ||
        !wits_setting_set(&WITS_BODY_SETTINGS[WITS_SETTING_Y], &settings, y, &error))
        return false;
    wits_motion_set_position(api->world->motion, slot, settings.body.position);
    if (api->journal && api->journal->host_has_control)
        wits_journal_set(api->journal, api->world, agent, &settings, WITS_POSITION_SETTINGS);
    return true;
}

/* Opening and closing ---------------------------------------------------------------------------*/

/* load(path, options) gives the world. */
static int load(lua_State *L) {
    wits_runtime *runtime = wits_runtime_of(L);
    wits_scene_desc scene = {sizeof scene, lua_tostring(L, 1), .options = 2};
    char message[WITS_LONGEST_MESSAGE];
    if (runtime->world) return luaL_error(L, "a runtime holds only one scene");
    if (wits_lua_load(L, &scene, &runtime->world, message, sizeof message) != WITS_OK)
        lua_pushstring(L, message);
    else if (wits_lua_push_world(L, runtime->world) != WITS_OK)
        lua_pushstring(L, wits_last_error(runtime->world));
    else return 1;
    return lua_error(L);
}

static int open_dkjson(lua_State *L) {
    if (luaL_loadbuffer(L, (const char *)wits_dkjson, wits_dkjson_size, "=dkjson")) lua_error(L);
    lua_call(L, 0, 1);
    return 1;
}

static int prepare_state(lua_State *L) {
    wits_runtime *runtime = wits_runtime_of(L);
    luaL_openlibs(L);
    wits_open_modules(L);
    luaL_getsubtable(L, LUA_REGISTRYINDEX, LUA_PRELOAD_TABLE);
    lua_pushcfunction(L, open_dkjson);
    lua_setfield(L, -2, "dkjson");
    lua_getfield(L, -1, "wits"); /* the library's own `require` */
    lua_pushliteral(L, "wits.runtime");
    lua_call(L, 1, 1);
    lua_pushcfunction(L, load);
    lua_pushcfunction(L, wits_ask_host);
    lua_call(L, 2, 4);
    runtime->host_metatable = luaL_ref(L, LUA_REGISTRYINDEX);
    runtime->host_values = luaL_ref(L, LUA_REGISTRYINDEX);
    runtime->handles = luaL_ref(L, LUA_REGISTRYINDEX);
    runtime->requests = luaL_ref(L, LUA_REGISTRYINDEX);
    return 0;
}

wits_runtime *wits_runtime_open(wits_host *host) {
    wits_runtime *runtime = malloc(sizeof *runtime);
    lua_State *L = runtime ? luaL_newstate() : NULL;
    if (!L) {
        free(runtime);
        return NULL;
    }
    *runtime = (wits_runtime){L, .host = host};
    runtime->allocator.resize = lua_getallocf(L, &runtime->allocator.user);
    *(wits_runtime **)lua_getextraspace(L) = runtime;
    lua_pushcfunction(L, prepare_state);
    if (lua_pcall(L, 0, 0, 0) == LUA_OK) return runtime;
    wits_runtime_close(runtime);
    return NULL;
}

wits_status wits_runtime_close(wits_runtime *runtime) {
    if (!runtime) return WITS_OK;
    if (runtime->answers) return WITS_IN_CALLBACK;
    runtime->is_shut = true;
    lua_close(runtime->L);
    WITS_RELEASE(&runtime->allocator, &runtime->items);
    free(runtime);
    return WITS_OK;
}
