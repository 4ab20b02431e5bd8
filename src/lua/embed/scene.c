/* What only a scene's world can do: reload, and give its world and agents as Lua values. */
#include "lua/embed/embed.h"

bool wits_need_scene(wits_api *api) {
    return api && (api->backend == &WITS_LUA_BACKEND ||
                   WITS_REFUSE(api, WITS_INVALID, "the world is not from wits_lua_load"));
}

/* world:reload returns a failure of the scripts, and raises a fault of the new code. */
static void reload_in_lua(lua_State *L, wits_protected_call *call) {
    wits_scene *scene = lua_touserdata(L, WITS_SCENE);
    wits_push_method(L, "reload");
    scene->reloading = true;
    int status = lua_pcall(L, 1, 2, 0);
    scene->reloading = false;
    if (status == LUA_ERRRUN) call->error_status = WITS_FAULT;
    if (status != LUA_OK || !lua_toboolean(L, 1)) lua_error(L);
    *(const char **)call->output = lua_tostring(L, 2);
    lua_setiuservalue(L, WITS_SCENE, 1);
}

wits_status wits_lua_reload(wits_world *world, const char **summary) {
    wits_api *api = wits_api_of(world);
    const char *text = "";
    bool ok = wits_need_scene(api) && wits_need_idle(api, __func__) &&
              wits_call_protected(
                  api, &(wits_protected_call){reload_in_lua, NULL, &text, WITS_LUA_ERROR});
    if (summary) *summary = text;
    return wits_status_of(api, ok);
}

static void compare_in_lua(lua_State *L, wits_protected_call *call) {
    wits_push_engine_function(L, "needs_reload");
    lua_rawgeti(L, WITS_PRIVATE, WITS_PRIVATE_WORLD);
    lua_call(L, 1, 1);
    *(bool *)call->output = lua_toboolean(L, -1);
}

bool wits_lua_needs_reload(wits_world *world) {
    wits_api *api = wits_api_of(world);
    bool changed = false;
    if (wits_need_scene(api))
        wits_call_protected(api,
                            &(wits_protected_call){compare_in_lua, NULL, &changed, WITS_LUA_ERROR});
    return changed;
}

/* Pushes an item of a table that is one of the binding's upvalues. */
static bool push_item(lua_State *L, wits_api *api, int table, lua_Integer key) {
    if (!wits_need_scene(api) || !wits_need_stack(api, L)) return false;
    wits_tell_scenes_recorder(api, "expose_world");
    if (!wits_push_upvalue(L, (wits_scene *)api, table))
        return WITS_REFUSE(api, WITS_INVALID, "the world belongs to another Lua state");
    lua_rawgeti(L, -1, key);
    lua_remove(L, -2);
    return true;
}

wits_status wits_lua_push_world(lua_State *L, wits_world *world) {
    wits_api *api = wits_api_of(world);
    return wits_status_of(api, push_item(L, api, WITS_PRIVATE, WITS_PRIVATE_WORLD));
}

wits_status wits_lua_push_agent(lua_State *L, wits_world *world, wits_id agent) {
    wits_api *api = wits_api_of(world);
    uint32_t slot;
    return wits_status_of(api, wits_need_agent(api, agent, &slot) &&
                                   push_item(L, api, WITS_AGENTS, (lua_Integer)slot + 1));
}

wits_world *wits_lua_to_world(lua_State *L, int index) {
    if (!L || !lua_checkstack(L, 3) || !lua_istable(L, index) || !lua_getmetatable(L, index))
        return NULL;
    const wits_scene *scene = wits_scene_of_metatable(L);
    lua_pop(L, 1);
    return scene ? scene->api.world : NULL;
}

wits_id wits_lua_to_agent(lua_State *L, const wits_world *world, int index) {
    const wits_api *api = wits_api_of(world);
    if (!L || !api || api->backend != &WITS_LUA_BACKEND) return 0;
    return wits_scene_agent(L, (const wits_scene *)api, index);
}
