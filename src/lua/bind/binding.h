/* What the files of the binding share.
 *
 * Each world has its own closures for its methods and its agents', and all of them have the same
 * upvalues. The core only runs scripts below one of those closures, so its callbacks reach the same
 * tables through the same pseudo-indices. Such callbacks never raise: an error would jump over the
 * core's frames. */
#ifndef WITS_BIND_BINDING_H
#define WITS_BIND_BINDING_H

#include "core/world/world.h"
#include "lua/bind/arguments.h"
#include "lua/bind/tables.h"
#include "lua/sandbox/call.h"

#define WITS_BINDING lua_upvalueindex(1)
#define WITS_VALUES lua_upvalueindex(2) /* by wits_value */
#define WITS_AGENTS lua_upvalueindex(3) /* by slot + 1 */
#define WITS_NAMES lua_upvalueindex(4)  /* from string to wits_name, and back */
#define WITS_TAGS lua_upvalueindex(5)   /* from string to wits_tag, and back */
#define WITS_SHELF lua_upvalueindex(6)  /* the things below; storing one never allocates */
enum { WITS_UPVALUES = 6 };

enum { WITS_FAULTS_SHOWN = 4, WITS_MOST_RUNAWAYS = 32 };

enum {
    WITS_SHELF_WORLD = 1,
    WITS_SHELF_AGENT_METATABLE,
    WITS_SHELF_RESERVED, /* from the names that are no fields, to what to write instead */
    WITS_SHELF_HOOKS,    /* the world's Lua half */
    WITS_SHELF_UPDATE,
    WITS_SHELF_TRACER,
    WITS_SHELF_ON_TRANSITION,
    WITS_SHELF_PROBE,
    WITS_SHELF_SPARE_COROUTINE,
    WITS_SHELF_RUNAWAYS, /* the message of each wits_runaway */
    WITS_SHELF_FAULTS = WITS_SHELF_RUNAWAYS +
                        WITS_MOST_RUNAWAYS, /* the first few that the call under way will raise */
    WITS_SHELF_SIZE = WITS_SHELF_FAULTS + WITS_FAULTS_SHOWN - 1
};

typedef struct wits_anchor {
    uint32_t references;
    wits_value next;
    uint32_t cost; /* its row in the profile, from 1 */
} wits_anchor;

typedef struct wits_values {
    WITS_ARRAY(wits_anchor) anchors;
    wits_value free, released; /* lists; the released still hold their Lua values */
} wits_values;

/* Finds an agent's slot from the address of its table, which so needs no hidden field. */
typedef struct wits_directory {
    WITS_ARRAY(const void *) tables; /* by slot */
    uint32_t *buckets, bucket_count; /* slot + 1 */
} wits_directory;

/* The time spent in one callback of one state. */
typedef struct wits_cost {
    wits_value script;
    wits_role role;
    wits_name machine, state;
    uint64_t calls;
    double seconds;
} wits_cost;

/* A state of a machine, which stands for all the scripts that are called there. */
typedef struct wits_site {
    uint32_t machine;
    wits_name state;
} wits_site;

/* A state in which a script has been stopped for its time or memory. */
typedef struct wits_runaway {
    wits_site site;
    uint32_t overruns;
    bool is_recent; /* one of them was in this step */
} wits_runaway;

typedef struct wits_runaways {
    wits_runaway items[WITS_MOST_RUNAWAYS];
    uint32_t count, latest;
    uint32_t recent_overruns, recent_sites; /* in this step */
    uint64_t step;                          /* these two are the world's, as last seen */
    uint32_t resumptions;
    double seconds; /* the limit on a call, before any cut */
} wits_runaways;

typedef struct wits_binding {
    wits_world *world;
    wits_allocator allocator;
    const void *world_table;
    wits_script_limits limits;
    wits_runaways runaways;
    wits_values values;
    wits_directory directory;
    const void *last_tag_text;
    wits_tag last_tag;

    lua_State *driver;  /* the thread below which the core is running scripts, if it is */
    wits_caller caller; /* prepared on that stack */
    uint32_t self;      /* the slot of the latest callback's agent: most calls are about it */
    lua_State *running_coroutine; /* the coroutine that the core has resumed, if any */
    wits_wait wait;               /* what it is yielding for */
    lua_Integer faults;           /* that no on_fault has taken, in the call under way */
    int observers;                /* calls under way that may not change the world */
    wits_random observers_random;
    bool finished, finishing;
    WITS_ARRAY(wits_cost) costs;

    /* Owned here while they are read in, since an error may come at any point. */
    wits_machine *draft;
    wits_senses senses;

    /* Where `world` points. A closing state frees it only after the last finalizer, so one of an
     * engine's that still has the handle finds a world of zeros. */
    wits_world home;
} wits_binding;

/* The core of the world whose table is at `index`. Raises if that is no world. */
wits_world *wits_to_world(lua_State *L, int index);

/* directory.c */
bool wits_directory_reserve(wits_directory *directory, const wits_allocator *allocator,
                            uint32_t slot);
void wits_directory_add(wits_directory *directory, const void *table, uint32_t slot);
void wits_directory_remove(wits_directory *directory, uint32_t slot);
uint32_t wits_directory_find(const wits_directory *directory, const void *table);
void wits_directory_release(wits_directory *directory, const wits_allocator *allocator);

/* handles.c: from Lua values to the core's numbers, and back. */
wits_binding *wits_check_world(lua_State *L);
wits_binding *wits_check_writable(lua_State *L, wits_binding *binding);
/* Whether it is one of this world's agents, and gone or going. */
bool wits_has_despawned(lua_State *L, const wits_binding *binding, int index);
uint32_t wits_check_agent(lua_State *L, const wits_binding *binding, int index);
_Noreturn void wits_raise_not_self(lua_State *L);
/* Moves `index` past the agent, point or pair of coordinates. */
wits_target wits_check_target(lua_State *L, const wits_binding *binding, int *index);
wits_name wits_find_name(lua_State *L, int index);
wits_name wits_check_name(lua_State *L, wits_binding *binding, int index, const char *what);
wits_tag wits_check_tag(lua_State *L, wits_binding *binding, int index);
wits_tag wits_look_up_tag(lua_State *L, wits_binding *binding, int index);

static inline wits_binding *wits_binding_of(lua_State *L) {
    wits_binding *binding = lua_touserdata(L, WITS_BINDING);
    if (!binding->world) wits_raise(L, "this world has been collected");
    return binding;
}

static inline uint32_t wits_find_agent(lua_State *L, const wits_binding *binding, int index) {
    const wits_directory *directory = &binding->directory;
    const void *table = lua_topointer(L, index);
    if (!table || !directory->buckets) return WITS_NO_SLOT;
    if (directory->tables.items[binding->self] == table) return binding->self;
    return wits_directory_find(directory, table);
}

static inline uint32_t wits_check_self(lua_State *L, const wits_binding *binding) {
    uint32_t slot = wits_find_agent(L, binding, 1);
    if (slot == WITS_NO_SLOT) wits_raise_not_self(L);
    return slot;
}

/* Nil is anyone. Queries mostly name the same tag as the last. */
static inline wits_tag wits_optional_tag(lua_State *L, wits_binding *binding, int index) {
    const void *text = lua_topointer(L, index);
    return text && text == binding->last_tag_text ? binding->last_tag
                                                  : wits_look_up_tag(L, binding, index);
}

static inline void wits_push_agent(lua_State *L, uint32_t slot) {
    lua_rawgeti(L, WITS_AGENTS, (lua_Integer)slot + 1);
}

/* Both push nil for 0. */
static inline void wits_push_name(lua_State *L, wits_name name) {
    if (name) lua_rawgeti(L, WITS_NAMES, name);
    else lua_pushnil(L);
}

static inline void wits_push_value(lua_State *L, wits_value value) {
    if (value) lua_rawgeti(L, WITS_VALUES, value);
    else lua_pushnil(L);
}

static inline void wits_put_name(lua_State *L, const char *key, wits_name name) {
    wits_push_name(L, name);
    lua_setfield(L, -2, key);
}

static inline void wits_put_value(lua_State *L, const char *key, wits_value value) {
    wits_push_value(L, value);
    lua_setfield(L, -2, key);
}

/* values.c. Keeping nil gives 0. */
bool wits_try_keep(lua_State *L, wits_binding *binding, int index, wits_value *value);
wits_value wits_keep(lua_State *L, wits_binding *binding, int index);
void wits_value_retain(void *binding, wits_value value);
void wits_value_release(void *binding, wits_value value);
void wits_values_sweep(lua_State *L, wits_binding *binding);

/* host.c */
wits_world_settings wits_host_settings(wits_binding *binding);

/* callbacks.c. Those that give false have reported a fault. */
bool wits_call_script(void *host, const wits_call *call, wits_reply *reply);
int wits_push_arguments(lua_State *L, const wits_call *call);
/* Pops the two results of a call into the reply, or else the two strings of its failure. */
bool wits_conclude(wits_binding *binding, const wits_call *call, wits_reply *reply, int status);
bool wits_keep_result(wits_binding *binding, const wits_call *call, int index, wits_value *value);

/* routines.c: the calls from WITS_ROLE_RUN on. */
bool wits_call_coroutine(wits_binding *binding, const wits_call *call, wits_reply *reply);
/* The thread that such a call is going to run on, which a probe has to hook. NULL without memory.
 */
lua_State *wits_coroutine_thread(lua_State *L, const wits_call *call);

extern const char *const WITS_ROLE_NAMES[];
/* profile.c: charges the time since `start` to a call that has returned. */
void wits_charge(wits_binding *binding, const wits_call *call, const wits_reply *reply,
                 double start);

/* probe.c: these tell the listener about the probed agent. A call runs on `thread`. */
void wits_probe_call(wits_binding *binding, const wits_call *call, lua_State *thread);
void wits_probe_reply(wits_binding *binding, const wits_reply *reply, bool fine);
void wits_probe_reasoning(void *host, const wits_reasoning *reasoning);

/* faults.c */
void wits_report_error(wits_binding *binding, uint32_t slot, wits_name state);
/* Reports the call as failed, and gives false. */
bool wits_refuse_call(wits_binding *binding, const wits_call *call, const char *message);
bool wits_report_text(wits_binding *binding, uint32_t slot, wits_name state, const char *message);
void wits_push_hook(lua_State *L, const char *name);
/* Pops an error, for wits_raise_faults to raise with any others. */
void wits_hold_fault(lua_State *L, wits_binding *binding);
void wits_raise_faults(lua_State *L, wits_binding *binding);

/* runaways.c */
#define WITS_SITE_OF_ON_FAULT ((wits_site){.machine = UINT32_MAX})
wits_site wits_site_of(const wits_binding *binding, uint32_t slot, wits_name state);
/* Takes note of the failure whose message is at `index`, if it was an overrun. */
void wits_note_failure(wits_binding *binding, wits_site site, int index);
/* Sets the seconds that a call there may take. False if it is not to be made at all. */
bool wits_allow_call(wits_binding *binding, wits_site site, double *seconds);
/* Reports the fault of a call that was not allowed, and gives false. */
bool wits_report_skipped(wits_binding *binding, uint32_t slot, wits_name state);

/* driving.c */
/* Lets the core run scripts on this thread, until wits_stop_driving raises any fault of theirs. */
void wits_start_driving(lua_State *L, wits_binding *binding);
void wits_stop_driving(lua_State *L, wits_binding *binding);
/* Drains the queue, unless a callback is under way. */
void wits_drive(lua_State *L, wits_binding *binding);

/* world_options.c */
void wits_create_core_world(lua_State *L, wits_binding *binding, int options);

/* definition.c: reads the arguments of `compile` into the draft. */
void wits_read_machine(lua_State *L, wits_binding *binding);
/* Appends the sense at `index`, and its operands, to `senses`. */
void wits_read_sense(lua_State *L, wits_binding *binding, int index, wits_senses *senses);

extern const char *const WITS_SENSE_KINDS[]; /* NULL for a script */

/* body.c */
/* Despawns the agent at `index`, and leaves its exits in the queue. */
void wits_dismiss(lua_State *L, const wits_binding *binding, int index);

typedef struct wits_settings {
    wits_body body;
    wits_agent looks;
} wits_settings;

#define WITS_SETTING_NAMES                                                                         \
    "x", "y", "vx", "vy", "heading", "speed", "turn_rate", "acceleration", "radius", "color",      \
        "visible", "avoid", "driven"

/* `given` and `places` are as wits_unpack_options has them for WITS_SETTING_NAMES. */
void wits_read_settings(lua_State *L, uint32_t given, const int *places, wits_settings *settings);

/* fields.c */
/* An agent's __newindex. */
int wits_assign_field(lua_State *L);
/* Copies the fields of the table at `source` to the agent on top of the stack. */
void wits_copy_fields(lua_State *L, int source);
void wits_reserve_fields(lua_State *L, int methods);

/* level.c: pushes nil and the reason, and returns 2. */
int wits_push_unreachable(lua_State *L);

/* population.c */
const wits_handle *wits_push_tagged(lua_State *L, const wits_world *world, wits_tag tag,
                                    uint32_t *count);

/* events.c */
void wits_check_loop_guard(lua_State *L, const wits_world *world);
wits_mind *wits_check_mind(lua_State *L, const wits_binding *binding, uint32_t slot);
wits_name wits_check_state(lua_State *L, wits_binding *binding, int index, wits_machine *machine);

extern const luaL_Reg WITS_BODY_METHODS[], WITS_BRAIN_METHODS[], WITS_ORDER_METHODS[],
    WITS_AGENT_EVENTS[], WITS_AGENT_QUERIES[];
extern const luaL_Reg WITS_TIME_METHODS[], WITS_POPULATION_METHODS[], WITS_WORLD_EVENTS[],
    WITS_WORLD_QUERIES[], WITS_LEVEL_METHODS[];
extern const luaL_Reg WITS_SCENE_FUNCTIONS[], WITS_MACHINE_FUNCTIONS[], WITS_LEVEL_FUNCTIONS[],
    WITS_PROFILE_FUNCTIONS[], WITS_INSPECTION_FUNCTIONS[], WITS_HASH_FUNCTIONS[],
    WITS_PROBE_FUNCTIONS[];

#endif
