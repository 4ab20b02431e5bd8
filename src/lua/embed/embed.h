/* What the files behind wits/lua.h share.
 *
 * The engine calls from plain C, so whatever may raise a Lua error runs as a protected call, on the
 * state's main thread. It runs inside a closure that has the same upvalues as the world's methods
 * (see bind/binding.h). The registry keeps that closure, and so the world, under three addresses:
 * the scene's, and those of the metatables of the world and of its agents. */
#ifndef WITS_EMBED_EMBED_H
#define WITS_EMBED_EMBED_H

#include "api/api.h"
#include "lua/bind/binding.h"
#include "wits/lua.h"

/* A userdata, and the closure's last upvalue. Its user value is the latest reload's summary. */
typedef struct wits_scene {
    wits_api api; /* its world is NULL once the engine has destroyed it */
    wits_binding *binding;
    lua_State *main;
    const void *metatables[2];
    bool reloading; /* scripts may call the engine as they load */
} wits_scene;

#define WITS_SCENE lua_upvalueindex(WITS_UPVALUES + 1)

typedef struct wits_protected_call wits_protected_call;

struct wits_protected_call {
    void (*run)(lua_State *L, wits_protected_call *call);
    const void *input;
    void *output;
    wits_status error_status; /* what a Lua error gives; `run` may change it as it goes */
};

extern const wits_backend WITS_LUA_BACKEND;

/* protected_call.c */
/* Like lua_pcall with no results. `error_status` is read after the error. */
bool wits_pcall(wits_api *api, lua_State *L, int arguments, const wits_status *error_status);
bool wits_need_stack(wits_api *api, lua_State *L);
bool wits_call_protected(wits_api *api, wits_protected_call *call);
void wits_tell_scenes_recorder(wits_api *api, const char *method);
/* Takes the scene from the top of the stack, and joins it to the world at `index`. */
void wits_attach_scene(lua_State *L, int index);
void wits_detach_scene(wits_scene *scene);
/* Pushes an upvalue of the scene's closure; or nothing, if `L` is another Lua state. */
bool wits_push_upvalue(lua_State *L, const wits_scene *scene, int pseudo_index);
/* The scene that has the metatable on top of the stack. */
wits_scene *wits_scene_of_metatable(lua_State *L);
/* The id of the scene's agent at `index`, or 0. */
wits_id wits_scene_agent(lua_State *L, const wits_scene *scene, int index);

/* variants.c. `world` may be NULL where no variant is an agent. */
void wits_push_variant(lua_State *L, const wits_world *world, const wits_variant *variant);
void wits_push_fields(lua_State *L, const wits_world *world, const wits_field *fields,
                      size_t count);
/* False for a value that no variant can hold. A string lasts as long as Lua keeps it. */
bool wits_to_variant(lua_State *L, const wits_scene *scene, int index, wits_variant *variant);
/* Pushes one of the world's methods, and the world. */
void wits_push_method(lua_State *L, const char *name);

/* scene.c */
bool wits_need_scene(wits_api *api);

/* open.c */
bool wits_need_state_to_call(wits_api *api, lua_State *L);
/* These two raise. */
int wits_open_modules(lua_State *L);
/* Pushes a function of wits/engine.lua. */
void wits_push_engine_function(lua_State *L, const char *name);

#endif
