/* The state that ties one core world to Lua.
 *
 * Each world has its own closures for its methods and its agents', and all of them have the same
 * upvalues. The core only runs scripts below one of those closures, so its callbacks reach the same
 * tables through the same pseudo-indices. Such callbacks never raise: an error would jump over the
 * core's frames. */
#ifndef WITS_BIND_BINDING_H
#define WITS_BIND_BINDING_H

#include "core/world/world.h"
#include "lua/base/tables.h"
#include "lua/bind/agent_index.h"
#include "lua/bind/arguments.h"
#include "lua/bind/profile.h"
#include "lua/bind/references.h"
#include "lua/bind/runaways.h"
#include "lua/sandbox/call.h"

#define WITS_BINDING lua_upvalueindex(1)
#define WITS_VALUES lua_upvalueindex(2)  /* by wits_value */
#define WITS_AGENTS lua_upvalueindex(3)  /* by slot + 1 */
#define WITS_NAMES lua_upvalueindex(4)   /* from string to wits_name, and back */
#define WITS_TAGS lua_upvalueindex(5)    /* from string to wits_tag, and back */
#define WITS_PRIVATE lua_upvalueindex(6) /* by the indices below; storing never allocates */
enum { WITS_UPVALUES = 6 };

enum { WITS_FAULTS_SHOWN = 4 };

enum {
    WITS_PRIVATE_WORLD = 1,
    WITS_PRIVATE_AGENT_METATABLE,
    WITS_PRIVATE_RESERVED, /* from the names that are no fields, to what to write instead */
    WITS_PRIVATE_HOOKS,    /* the world's Lua half */
    WITS_PRIVATE_UPDATE,
    WITS_PRIVATE_PROPERTIES,
    WITS_PRIVATE_TRACER,
    WITS_PRIVATE_ON_TRANSITION,
    WITS_PRIVATE_PROBE,
    WITS_PRIVATE_RECORDER,
    WITS_PRIVATE_SPARE_COROUTINES, /* a list, once there has been one */
    WITS_PRIVATE_RUNAWAYS,         /* the message of each wits_runaway */
    WITS_PRIVATE_FAULTS = WITS_PRIVATE_RUNAWAYS +
                          WITS_MOST_RUNAWAYS, /* the first few that the call under way will raise */
    WITS_PRIVATE_SIZE = WITS_PRIVATE_FAULTS + WITS_FAULTS_SHOWN - 1
};

typedef struct wits_binding {
    wits_world *world;
    wits_allocator allocator;
    const void *world_table;
    wits_script_limits limits;
    wits_runaways runaways;
    wits_references references;
    int spare_coroutines; /* the length of their list */
    wits_agent_index agent_index;
    const void *last_tag_text;
    wits_tag last_tag;

    lua_State *dispatcher; /* the thread on which the core is running scripts, if any */
    wits_caller caller;    /* prepared on that stack */
    uint32_t self;         /* the slot of the latest callback's agent: most calls are about it */
    lua_State *running_coroutine; /* the coroutine that the core has resumed, if any */
    wits_wait wait;               /* what it is yielding for */
    lua_Integer faults;           /* that no on_fault has taken, in the call under way */
    int perform_status;           /* of the function that `perform` last ran */
    int observers;                /* calls under way that may not change the world */
    wits_random observers_random;
    bool finished, finishing;
    bool has_properties;
    WITS_ARRAY(wits_cost) costs;
    struct wits_journal *journal; /* NULL unless the world is recording */

    /* Owned here while they are read in, since an error may come at any point. */
    wits_machine *draft;
    wits_senses senses;

    /* Where `world` points. A closing state frees it only after the last finalizer, so one of an
     * engine's that still has the handle finds a world of zeros. */
    wits_world storage;
} wits_binding;

/* The core of the world whose table is at `index`. Raises if that is no world. */
wits_world *wits_to_world(lua_State *L, int index);

static inline wits_binding *wits_binding_of(lua_State *L) {
    wits_binding *binding = lua_touserdata(L, WITS_BINDING);
    if (!binding->world) wits_raise(L, "this world has been collected");
    return binding;
}

#endif
