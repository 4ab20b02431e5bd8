/* wits_lua_load, and the listeners that it sets. */
#include "lua/embed/embed.h"

typedef struct loading {
    wits_scene_desc desc;
    wits_world **world;
    wits_status error_status;
} loading;

/* The stack of `load`. */
enum { LOADING = 1, OPTIONS, SCENE };

/* The engine may keep the name, so it gets the world's copy, which Lua never collects. */
static const char *permanent_name(lua_State *L, const wits_world *world, int index) {
    const char *text = lua_tostring(L, index);
    wits_name name = text ? wits_known_name(world, text) : 0;
    return name ? wits_name_text(world, name) : text;
}

static int forward_transition(lua_State *L) {
    const wits_scene *scene = lua_touserdata(L, lua_upvalueindex(1));
    const wits_api *api = &scene->api;
    if (api->world)
        api->on_transition(&(wits_transition){
            api->world, api->user, wits_scene_agent(L, scene, 1), permanent_name(L, api->world, 2),
            permanent_name(L, api->world, 3), permanent_name(L, api->world, 4)});
    return 0;
}

static int forward_fault(lua_State *L) {
    const wits_scene *scene = lua_touserdata(L, lua_upvalueindex(1));
    const wits_api *api = &scene->api;
    if (!api->world) return lua_error(L);
    api->on_fault(&(wits_fault){api->world, api->user, wits_scene_agent(L, scene, 1),
                                lua_tostring(L, 2), lua_tostring(L, 3)});
    return 0;
}

static void push_listener(lua_State *L, lua_CFunction forward, bool wanted) {
    if (wanted) {
        lua_pushvalue(L, lua_upvalueindex(1));
        lua_pushcclosure(L, forward, 1);
    } else {
        lua_pushnil(L);
    }
}

/* attach(world) gives the listeners. Its upvalues are the scene and the engine's variable. */
static int attach(lua_State *L) {
    const wits_api *api = lua_touserdata(L, lua_upvalueindex(1));
    lua_pushvalue(L, lua_upvalueindex(1));
    wits_attach_scene(L, 1);
    *(wits_world **)lua_touserdata(L, lua_upvalueindex(2)) = api->world;
    push_listener(L, forward_transition, api->on_transition);
    push_listener(L, forward_fault, api->on_fault);
    return 2;
}

static int collect(lua_State *L) {
    wits_detach_scene(lua_touserdata(L, 1));
    return 0;
}

static wits_scene *push_scene(lua_State *L, const wits_scene_desc *desc) {
    wits_scene *scene = lua_newuserdatauv(L, sizeof *scene, 1);
    lua_rawgeti(L, LUA_REGISTRYINDEX, LUA_RIDX_MAINTHREAD);
    *scene = (wits_scene){.api = {.backend = &WITS_LUA_BACKEND,
                                  .on_transition = desc->on_transition,
                                  .on_fault = desc->on_fault,
                                  .user = desc->user},
                          .main = lua_tothread(L, -1)};
    lua_pop(L, 1);
    lua_createtable(L, 0, 1);
    lua_pushcfunction(L, collect);
    lua_setfield(L, -2, "__gc");
    lua_setmetatable(L, -2);
    return scene;
}

/* Its upvalue is a copy of the descriptor. */
static int read_file(lua_State *L) {
    const wits_scene_desc *desc = lua_touserdata(L, lua_upvalueindex(1));
    size_t size = 0;
    const void *bytes = desc->read(desc->user, luaL_checkstring(L, 1), &size);
    if (bytes) lua_pushlstring(L, bytes, size);
    return bytes ? 1 : 0;
}

static void put_reader(lua_State *L, const wits_scene_desc *desc) {
    *(wits_scene_desc *)lua_newuserdatauv(L, sizeof *desc, 0) = *desc;
    lua_pushcclosure(L, read_file, 1);
    lua_setfield(L, -2, "read");
}

static void push_options(lua_State *L, const wits_scene_desc *desc) {
    lua_newtable(L);
    if (desc->read) put_reader(L, desc);
    wits_put_string(L, "record", desc->record);
    if (desc->seed) wits_put_integer(L, "seed", (lua_Integer)desc->seed);
    if (desc->skip_setup) wits_put_boolean(L, "setup", false);
    if (desc->saved) {
        lua_pushlstring(L, desc->saved, desc->saved_size);
        lua_setfield(L, -2, "saved");
    }
    wits_push_fields(L, NULL, desc->params, desc->param_count);
    lua_setfield(L, -2, "params");
    lua_newtable(L);
    if (desc->time_limit > 0) wits_put_number(L, "seconds", desc->time_limit);
    lua_setfield(L, -2, "limits");
    lua_newtable(L);
    if (desc->globals) {
        lua_pushlightuserdata(L, desc->user);
        luaL_setfuncs(L, desc->globals, 1);
    }
    lua_setfield(L, -2, "globals");
}

static int load(lua_State *L) {
    loading *self = lua_touserdata(L, LOADING);
    if (lua_gettop(L) < OPTIONS) lua_newtable(L);
    wits_open_modules(L);
    lua_settop(L, OPTIONS);
    wits_scene *scene = push_scene(L, &self->desc);

    self->error_status = WITS_LUA_ERROR;
    wits_push_engine_function(L, "load");
    lua_pushstring(L, self->desc.path);
    lua_pushvalue(L, OPTIONS);
    push_options(L, &self->desc);
    lua_pushvalue(L, SCENE);
    lua_pushlightuserdata(L, self->world);
    lua_pushcclosure(L, attach, 2);
    if (lua_pcall(L, 4, 0, 0) == LUA_OK) return 0;
    wits_detach_scene(scene);
    return lua_error(L);
}

static bool check_options(wits_api *api, lua_State *L, int index) {
    int top = lua_gettop(L);
    return index == 0 || (index >= -top && index <= top && lua_istable(L, index)) ||
           WITS_REFUSE(api, WITS_INVALID, "wits_scene_desc.options is not the index of a table");
}

static bool read_scene(wits_api *api, wits_scene_desc *whole, const wits_scene_desc *given) {
    return WITS_READ(api, wits_scene_desc, whole, given, 0) &&
           wits_need_text(api, whole->path, "wits_scene_desc.path") &&
           (!whole->saved_size || wits_need(api, whole->saved, "wits_scene_desc.saved")) &&
           wits_need_number(api, whole->time_limit, &WITS_EXTENT, "wits_scene_desc.time_limit") &&
           wits_need_fields(api, whole->params, whole->param_count, "wits_scene_desc.params");
}

static bool call_load(wits_api *api, lua_State *L, loading *self) {
    int options = self->desc.options ? lua_absindex(L, self->desc.options) : 0;
    lua_pushcfunction(L, load);
    lua_pushlightuserdata(L, self);
    if (options) lua_pushvalue(L, options);
    return wits_pcall(api, L, options ? OPTIONS : LOADING, &self->error_status);
}

wits_status wits_lua_load(lua_State *L, const wits_scene_desc *desc, wits_world **world,
                          char *message, size_t capacity) {
    wits_api api = {0};
    loading self = {.world = world, .error_status = WITS_INVALID};
    if (world) *world = NULL;
    bool ok = wits_need(&api, world, "world") && wits_need_state_to_call(&api, L) &&
              read_scene(&api, &self.desc, desc) && check_options(&api, L, self.desc.options) &&
              call_load(&api, L, &self);
    if (world && !ok) *world = NULL;
    return wits_status_with_message(&api, ok, message, capacity);
}
