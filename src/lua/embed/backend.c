/* The backend of a scene. Each `..._in_lua` runs as a protected call. */
#include <stdlib.h>

#include "lua/bind/body.h"
#include "lua/bind/dispatch.h"
#include "lua/bind/handles.h"
#include "lua/bind/name_gc.h"
#include "lua/bind/properties.h"
#include "lua/bind/recording.h"
#include "lua/bind/spawn.h"
#include "lua/embed/embed.h"

static bool call_in_lua(wits_api *api, void (*run)(lua_State *, wits_protected_call *),
                        const void *input, void *output, wits_status error_status) {
    return wits_call_protected(api, &(wits_protected_call){run, input, output, error_status});
}

static bool is_busy(const wits_api *api) {
    const wits_scene *scene = (const wits_scene *)api;
    return scene->binding->dispatcher || scene->binding->observers || scene->reloading;
}

/* Delivers what is queued. Given an output, it first steps, and puts the status there. */
static void dispatch_in_lua(lua_State *L, wits_protected_call *call) {
    wits_binding *binding = wits_binding_of(L);
    if (call->output) wits_tell_recorder(L, binding, "before_step");
    wits_begin_dispatch(L, binding);
    call->error_status = WITS_FAULT;
    if (call->output) *(wits_status *)call->output = wits_step_and_test(binding);
    wits_end_dispatch(L, binding);
}

static bool step(wits_api *api) {
    wits_status status = WITS_OK;
    return call_in_lua(api, dispatch_in_lua, NULL, &status, WITS_OVER_LIMIT) &&
           wits_need_ok(api, status, WITS_LIMIT_OF_TICKS);
}

/* If Lua has no room for a call, the queue waits for the next one. */
static bool flush(wits_api *api) {
    return call_in_lua(api, dispatch_in_lua, NULL, NULL, WITS_OVER_LIMIT) ||
           api->status != WITS_FAULT;
}

static void keep_in_lua(lua_State *L, wits_protected_call *call) {
    wits_binding *binding = wits_binding_of(L);
    wits_push_variant(L, binding->world, call->input);
    *(wits_value *)call->output = wits_keep(L, binding, -1);
}

static bool keep(wits_api *api, const wits_variant *variant, wits_value *value) {
    return call_in_lua(api, keep_in_lua, variant, value, WITS_OVER_LIMIT);
}

static void sweep_names_in_lua(lua_State *L, wits_protected_call *call) {
    (void)call;
    wits_sweep_names(L, wits_binding_of(L));
}

static bool sweep_names(wits_api *api) {
    return call_in_lua(api, sweep_names_in_lua, NULL, NULL, WITS_NO_MEMORY);
}

static void add_name_in_lua(lua_State *L, wits_protected_call *call) {
    lua_pushstring(L, call->input);
    *(wits_name *)call->output = wits_check_name(L, wits_binding_of(L), 1, "event");
}

static bool add_name(wits_api *api, const char *text, wits_name *name) {
    return call_in_lua(api, add_name_in_lua, text, name, WITS_OVER_LIMIT);
}

static void add_tag_in_lua(lua_State *L, wits_protected_call *call) {
    lua_pushstring(L, call->input);
    *(wits_tag *)call->output = wits_check_tag(L, wits_binding_of(L), 1);
}

static bool add_tag(wits_api *api, const char *text, wits_tag *tag) {
    return call_in_lua(api, add_tag_in_lua, text, tag, WITS_OVER_LIMIT);
}

static void find_machine_in_lua(lua_State *L, wits_protected_call *call) {
    lua_pushstring(L, call->input);
    *(wits_machine **)call->output = wits_check_machine(L, wits_binding_of(L), 1);
}

static bool find_machine(wits_api *api, const char *name, wits_machine **machine) {
    return call_in_lua(api, find_machine_in_lua, name, machine, WITS_INVALID);
}

typedef struct spawn_input {
    const wits_spawn_request *request;
    const wits_field *fields;
    size_t field_count;
} spawn_input;

static void spawn_in_lua(lua_State *L, wits_protected_call *call) {
    enum { NAME = 1, DATA };
    const spawn_input *input = call->input;
    wits_binding *binding = wits_check_writable(L, wits_binding_of(L));
    lua_pushstring(L, input->request->name);
    if (input->field_count == 0) lua_pushnil(L);
    else wits_push_fields(L, binding->world, input->fields, input->field_count);
    wits_push_new_agent(L, binding->world, NAME, DATA);
    wits_spawn_agent(L, binding, input->request);
}

/* An error that comes once the agent exists is a fault of its scripts, not a refusal. */
static bool spawn(wits_api *api, const wits_spawn_request *request, const wits_field *fields,
                  size_t field_count) {
    uint32_t last_id = api->world->last_id;
    spawn_input input = {request, fields, field_count};
    if (call_in_lua(api, spawn_in_lua, &input, NULL, WITS_INVALID)) return true;
    if (api->world->last_id != last_id) api->status = WITS_FAULT;
    return false;
}

static void despawn_in_lua(lua_State *L, wits_protected_call *call) {
    wits_push_agent(L, *(const uint32_t *)call->input);
    wits_queue_despawn(L, wits_binding_of(L), 1);
}

static bool despawn(wits_api *api, uint32_t slot) {
    return call_in_lua(api, despawn_in_lua, &slot, NULL, WITS_OVER_LIMIT);
}

static void hash_in_lua(lua_State *L, wits_protected_call *call) {
    wits_push_method(L, "hash");
    lua_call(L, 1, 1);
    *(uint64_t *)call->output = strtoull(lua_tostring(L, -1), NULL, 16);
}

static bool hash(wits_api *api, uint64_t *result) {
    return call_in_lua(api, hash_in_lua, NULL, result, WITS_OVER_LIMIT);
}

static void save_in_lua(lua_State *L, wits_protected_call *call) {
    wits_push_method(L, "save");
    lua_call(L, 1, 2);
    if (lua_isnil(L, -2)) lua_error(L);
    size_t size;
    const char *bytes = lua_tolstring(L, -2, &size);
    *(bool *)call->output = wits_keep_save(wits_binding_of(L)->world->api, bytes, size);
}

static bool save(wits_api *api) {
    bool kept = false;
    return call_in_lua(api, save_in_lua, NULL, &kept, WITS_INVALID) && kept;
}

static void destroy(wits_api *api) {
    wits_tell_scenes_recorder(api, "finish");
    wits_detach_scene((wits_scene *)api);
}

const wits_backend WITS_LUA_BACKEND = {is_busy,  step,    flush,        keep,  sweep_names,
                                       add_name, add_tag, find_machine, spawn, despawn,
                                       hash,     save,    destroy};
