/* Scenes in an engine's own Lua 5.4 state. Link libwits-lua in place of libwits, and Lua itself.
 *
 * The state needs the standard libraries. Nothing here raises a Lua error, and only the two
 * functions that push change the stack. The first scene starts a watchdog thread and takes the
 * signal SIGVTALRM, unless its `time_limit` is INFINITY. */
#ifndef WITS_LUA_H
#define WITS_LUA_H

#include "wits.h"

#if defined(LUA_VERSION_NUM) && (LUA_VERSION_NUM != 504 || LUA_VERSION_RELEASE_NUM < 50404)
#error "wits needs Lua 5.4.4 or a later 5.4"
#endif

#ifdef __cplusplus
extern "C" {
#endif

struct lua_State;
struct luaL_Reg;

typedef struct wits_scene_desc {
    size_t size;
    const char *path;         /* a folder with a main.lua, or one Lua file */
    uint64_t seed;            /* 0 leaves the scene's own */
    const wits_field *params; /* overrides of the scene's */
    size_t param_count;
    const struct luaL_Reg *globals; /* functions for scripts; the upvalue of each is `user` */
    double time_limit;              /* seconds for one callback; the scene's own by default */
    bool skip_setup;                /* runs neither `setup` nor `update` */
    int options; /* the stack index of a table of further options for wits.load, or 0 */
    void (*on_transition)(const wits_transition *transition);
    void (*on_fault)(const wits_fault *fault); /* without it, the call gives WITS_FAULT */
    void *user;
    /* Gives a script or a map in place of the disk, or NULL if there is none. The bytes need last
     * only until it is next called. */
    const void *(*read)(void *user, const char *path, size_t *size);
    const char *record; /* a file in which to record the run, for `wits replay` */
    const void *saved;  /* from wits_save_world: the world goes on from there, with no `setup` */
    size_t saved_size;
} wits_scene_desc;

/* Makes `require "wits"` work in the state, as loading a scene also does. From then on the engine
 * may remove or replace standard functions. A failure leaves its reason in `message`, if given. */
WITS_API wits_status wits_lua_open(struct lua_State *L, char *message, size_t capacity);
/* Loads a scene and sets it up; `world` is set in between. A failure leaves NULL there, and its
 * reason in `message` unless that is NULL. Closing the state destroys its worlds. */
WITS_API wits_status wits_lua_load(struct lua_State *L, const wits_scene_desc *desc,
                                   wits_world **world, char *message, size_t capacity);
/* Runs the scripts again and swaps them in; after WITS_LUA_ERROR the old ones go on. `summary` may
 * be NULL, and what it is given lasts until the next reload. */
WITS_API wits_status wits_lua_reload(wits_world *world, const char **summary);
/* Whether a script or map differs from what the last load or reload saw. It reads them all. */
WITS_API bool wits_lua_needs_reload(wits_world *world);

/* Reads what scripts find on the agent under that name. A table with the numbers `x` and `y` is a
 * POINT; any other, or a function, is refused. A string lasts until the world next changes. */
WITS_API wits_status wits_lua_get_field(wits_world *world, wits_id agent, const char *name,
                                        wits_variant *value);
/* Assigns to it, unless the name is one that agents reserve. NULL or NIL removes the field. */
WITS_API wits_status wits_lua_set_field(wits_world *world, wits_id agent, const char *name,
                                        const wits_variant *value);

/* Pushes the world as scripts have it. A failure pushes nothing. */
WITS_API wits_status wits_lua_push_world(struct lua_State *L, wits_world *world);
/* Pushes an agent as scripts have it. A failure pushes nothing. */
WITS_API wits_status wits_lua_push_agent(struct lua_State *L, wits_world *world, wits_id agent);
/* The world from wits_lua_load that the value is, or is an agent of; else NULL. */
WITS_API wits_world *wits_lua_to_world(struct lua_State *L, int index);
/* The agent of that world that the value is; else 0. */
WITS_API wits_id wits_lua_to_agent(struct lua_State *L, const wits_world *world, int index);

#ifdef __cplusplus
}
#endif

#endif
