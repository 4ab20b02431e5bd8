/* Gets from the engine's C into a scene's Lua and back, without ever raising. */
#include "lua/bind/handles.h"
#include "lua/bind/recording.h"
#include "lua/embed/embed.h"

static bool is_out_of_memory(const char *message) {
    static const char WORDS[] = "not enough memory";
    size_t length = strlen(message), tail = sizeof WORDS - 1;
    return length >= tail && strcmp(message + length - tail, WORDS) == 0;
}

bool wits_pcall(wits_api *api, lua_State *L, int arguments, const wits_status *error_status) {
    if (lua_pcall(L, arguments, 0, 0) == LUA_OK) return true;
    const char *message =
        lua_type(L, -1) == LUA_TSTRING ? lua_tostring(L, -1) : "an error that is not a string";
    bool no_memory = *error_status != WITS_FAULT && is_out_of_memory(message);
    wits_set_error(api, no_memory ? WITS_NO_MEMORY : *error_status, "%s", message);
    lua_pop(L, 1);
    return false;
}

bool wits_need_stack(wits_api *api, lua_State *L) {
    enum { SLOTS = 4 };
    return wits_need(api, L, "L") &&
           (lua_checkstack(L, SLOTS) || WITS_REFUSE(api, WITS_NO_MEMORY, "the Lua stack is full"));
}

static int run(lua_State *L) {
    wits_protected_call *call = lua_touserdata(L, 1);
    lua_settop(L, 0);
    call->run(L, call);
    return 0;
}

bool wits_call_protected(wits_api *api, wits_protected_call *call) {
    lua_State *L = ((wits_scene *)api)->main;
    if (!wits_need_stack(api, L)) return false;
    if (lua_status(L) != LUA_OK)
        return WITS_REFUSE(api, WITS_INVALID, "the state's main thread has yielded or failed");
    lua_rawgetp(L, LUA_REGISTRYINDEX, api);
    lua_pushlightuserdata(L, call);
    return wits_pcall(api, L, 1, &call->error_status);
}

static void tell_recorder(lua_State *L, wits_protected_call *call) {
    wits_tell_recorder(L, wits_binding_of(L), call->input);
}

void wits_tell_scenes_recorder(wits_api *api, const char *method) {
    if (api->journal)
        wits_call_protected(api,
                            &(wits_protected_call){tell_recorder, method, NULL, WITS_NO_MEMORY});
}

static int number_of_upvalue(int pseudo_index) {
    return LUA_REGISTRYINDEX - pseudo_index;
}

void wits_attach_scene(lua_State *L, int index) {
    int box = lua_gettop(L);
    wits_scene *scene = lua_touserdata(L, box);
    lua_getmetatable(L, index);
    scene->metatables[0] = lua_topointer(L, -1);
    lua_getfield(L, -1, "__index");
    lua_getfield(L, -1, "step");
    int step = lua_gettop(L);
    for (int i = 1; i <= WITS_UPVALUES; i++) lua_getupvalue(L, step, i);
    scene->binding = lua_touserdata(L, step + number_of_upvalue(WITS_BINDING));
    lua_rawgeti(L, step + number_of_upvalue(WITS_PRIVATE), WITS_PRIVATE_AGENT_METATABLE);
    scene->metatables[1] = lua_topointer(L, -1);
    lua_copy(L, box, -1);
    lua_pushcclosure(L, run, WITS_UPVALUES + 1);

    scene->api.allocator = scene->binding->allocator;
    scene->api.world = scene->binding->world;
    scene->api.journal = scene->binding->journal;
    scene->api.world->api = &scene->api;
    const void *keys[] = {scene, scene->metatables[0], scene->metatables[1]};
    for (size_t i = 0; i < WITS_COUNT(keys); i++) {
        lua_pushvalue(L, -1);
        lua_rawsetp(L, LUA_REGISTRYINDEX, keys[i]);
    }
    lua_settop(L, box - 1);
}

/* Scripts may still refer to the world, which then lives on as an ordinary Lua one. */
void wits_detach_scene(wits_scene *scene) {
    if (!scene->api.world) return;
    if (scene->binding->world) scene->binding->world->api = NULL;
    scene->api.world = NULL;
    wits_api_release(&scene->api);
    const void *keys[] = {scene, scene->metatables[0], scene->metatables[1]};
    for (size_t i = 0; i < WITS_COUNT(keys) && lua_checkstack(scene->main, 1); i++) {
        lua_pushnil(scene->main);
        lua_rawsetp(scene->main, LUA_REGISTRYINDEX, keys[i]);
    }
}

static bool push_upvalue(lua_State *L, const void *key, int pseudo_index) {
    lua_rawgetp(L, LUA_REGISTRYINDEX, key);
    bool found =
        lua_tocfunction(L, -1) == run && lua_getupvalue(L, -1, number_of_upvalue(pseudo_index));
    lua_remove(L, found ? -2 : -1);
    return found;
}

bool wits_push_upvalue(lua_State *L, const wits_scene *scene, int pseudo_index) {
    return push_upvalue(L, scene, pseudo_index);
}

wits_scene *wits_scene_of_metatable(lua_State *L) {
    if (!push_upvalue(L, lua_topointer(L, -1), WITS_SCENE)) return NULL;
    wits_scene *scene = lua_touserdata(L, -1);
    lua_pop(L, 1);
    return scene->api.world ? scene : NULL;
}

wits_id wits_scene_agent(lua_State *L, const wits_scene *scene, int index) {
    uint32_t slot =
        lua_istable(L, index) ? wits_find_agent(L, scene->binding, index) : WITS_NO_SLOT;
    return slot == WITS_NO_SLOT ? 0 : scene->api.world->agents.items[slot].id;
}
