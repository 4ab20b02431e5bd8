/* What the API leaves to a world's kind, for a scene. Each `..._in_lua` is an errand. */
#include <stdio.h>
#include <stdlib.h>

#include "lua/bind/body.h"
#include "lua/bind/dispatch.h"
#include "lua/bind/handles.h"
#include "lua/bind/identity.h"
#include "lua/bind/name_gc.h"
#include "lua/embed/embed.h"

static bool send(wits_api *api, void (*run)(lua_State *, wits_errand *), const void *input,
                 void *output, wits_status blame) {
    return wits_run_errand(api, &(wits_errand){run, input, output, blame});
}

static bool is_busy(const wits_api *api) {
    const wits_scene *scene = (const wits_scene *)api;
    return scene->binding->dispatcher || scene->binding->observers || scene->reloading;
}

/* Steps if there is an output, for the status of that. */
static void drive_in_lua(lua_State *L, wits_errand *errand) {
    wits_binding *binding = wits_binding_of(L);
    wits_begin_dispatch(L, binding);
    errand->blame = WITS_FAULT;
    if (errand->output) *(wits_status *)errand->output = wits_world_step(binding->world);
    wits_end_dispatch(L, binding);
}

static bool step(wits_api *api) {
    wits_status status = WITS_OK;
    return send(api, drive_in_lua, NULL, &status, WITS_OVER_LIMIT) &&
           wits_accept(api, status, WITS_LIMIT_OF_TICKS);
}

/* If Lua has no room for a call, the queue waits for the next one. */
static bool flush(wits_api *api) {
    return send(api, drive_in_lua, NULL, NULL, WITS_OVER_LIMIT) || api->status != WITS_FAULT;
}

static void keep_in_lua(lua_State *L, wits_errand *errand) {
    wits_binding *binding = wits_binding_of(L);
    wits_push_variant(L, binding->world, errand->input);
    *(wits_value *)errand->output = wits_keep(L, binding, -1);
}

static bool keep(wits_api *api, const wits_variant *variant, wits_value *value) {
    return send(api, keep_in_lua, variant, value, WITS_OVER_LIMIT);
}

static void sweep_names_in_lua(lua_State *L, wits_errand *errand) {
    (void)errand;
    wits_sweep_names(L, wits_binding_of(L));
}

static bool sweep_names(wits_api *api) {
    return send(api, sweep_names_in_lua, NULL, NULL, WITS_NO_MEMORY);
}

static void add_name_in_lua(lua_State *L, wits_errand *errand) {
    lua_pushstring(L, errand->input);
    *(wits_name *)errand->output = wits_check_name(L, wits_binding_of(L), 1, "event");
}

static bool add_name(wits_api *api, const char *text, wits_name *name) {
    return send(api, add_name_in_lua, text, name, WITS_OVER_LIMIT);
}

static void add_tag_in_lua(lua_State *L, wits_errand *errand) {
    lua_pushstring(L, errand->input);
    *(wits_tag *)errand->output = wits_check_tag(L, wits_binding_of(L), 1);
}

static bool add_tag(wits_api *api, const char *text, wits_tag *tag) {
    return send(api, add_tag_in_lua, text, tag, WITS_OVER_LIMIT);
}

static void put_body(lua_State *L, const wits_body_desc *body) {
    static const char *const AVOIDANCES[] = {NULL, "push", "steer"};
    char color[sizeof "#rrggbbaa"];
    (void)snprintf(color, sizeof color, "#%08x", (unsigned)body->color);
    wits_put_number(L, "x", body->position.x);
    wits_put_number(L, "y", body->position.y);
    wits_put_number(L, "vx", body->velocity.x);
    wits_put_number(L, "vy", body->velocity.y);
    wits_put_number(L, "heading", body->heading);
    wits_put_number(L, "speed", body->speed);
    wits_put_number(L, "radius", body->radius);
    wits_put_number(L, "turn_rate", body->turn_rate);
    wits_put_number(L, "acceleration", body->acceleration);
    wits_put_string(L, "avoid", AVOIDANCES[body->avoid]);
    wits_put_boolean(L, "driven", body->driven);
    wits_put_boolean(L, "visible", body->visible);
    wits_put_string(L, "color", body->color ? color : NULL);
}

static void spawn_in_lua(lua_State *L, wits_errand *errand) {
    const wits_agent_desc *desc = errand->input;
    wits_push_method(L, "spawn");
    lua_newtable(L);
    put_body(L, desc->body);
    wits_put_string(L, "brain", desc->brain);
    wits_put_string(L, "state", desc->state);
    wits_put_string(L, "name", desc->name);
    wits_push_fields(L, wits_binding_of(L)->world, desc->fields, desc->field_count);
    lua_setfield(L, -2, "data");
    lua_newtable(L);
    for (size_t i = 0; i < desc->tag_count; i++) {
        lua_pushstring(L, desc->tags[i]);
        wits_append(L);
    }
    lua_setfield(L, -2, "tags");
    lua_call(L, 2, 0);
}

/* An error that comes once the agent exists is no refusal. */
static bool spawn(wits_api *api, const wits_agent_desc *desc) {
    uint32_t last_id = api->world->last_id;
    if (send(api, spawn_in_lua, desc, NULL, WITS_INVALID)) return true;
    if (api->world->last_id != last_id) api->status = WITS_FAULT;
    return false;
}

static void despawn_in_lua(lua_State *L, wits_errand *errand) {
    wits_push_agent(L, *(const uint32_t *)errand->input);
    wits_queue_despawn(L, wits_binding_of(L), 1);
}

static bool despawn(wits_api *api, uint32_t slot) {
    return send(api, despawn_in_lua, &slot, NULL, WITS_OVER_LIMIT);
}

static void find_in_lua(lua_State *L, wits_errand *errand) {
    wits_push_method(L, "find");
    lua_pushstring(L, errand->input);
    lua_call(L, 2, 1);
    *(wits_id *)errand->output = wits_scene_agent(L, lua_touserdata(L, WITS_SCENE), 1);
}

static wits_id find(wits_api *api, const char *name) {
    wits_id agent = 0;
    send(api, find_in_lua, name, &agent, WITS_OVER_LIMIT);
    return agent;
}

/* The binding keeps the string for as long as the agent. */
static void name_in_lua(lua_State *L, wits_errand *errand) {
    wits_push_agent(L, *(const uint32_t *)errand->input);
    wits_identify(L);
    *(const char **)errand->output = lua_tostring(L, -1);
}

static const char *name_of(wits_api *api, uint32_t slot) {
    const char *name = NULL;
    send(api, name_in_lua, &slot, &name, WITS_OVER_LIMIT);
    return name;
}

static void hash_in_lua(lua_State *L, wits_errand *errand) {
    wits_push_method(L, "hash");
    lua_call(L, 1, 1);
    *(uint64_t *)errand->output = strtoull(lua_tostring(L, -1), NULL, 16);
}

static bool hash(wits_api *api, uint64_t *result) {
    return send(api, hash_in_lua, NULL, result, WITS_OVER_LIMIT);
}

static void destroy(wits_api *api) {
    wits_detach_scene((wits_scene *)api);
}

const wits_backend WITS_LUA_BACKEND = {is_busy,  step,    flush,  keep,    sweep_names,
                                       add_name, add_tag, spawn,  despawn, find,
                                       name_of,  hash,    destroy};
