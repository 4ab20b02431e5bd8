/* A world: agents, their events, and the tick.
 *
 * Whatever would run a script (a spawn, an event, a despawn, new code) only joins the queue. The
 * host drains it with wits_world_flush when none of its callbacks is under way. */
#ifndef WITS_WORLD_WORLD_H
#define WITS_WORLD_WORLD_H

#include "core/brain/brain.h"
#include "core/motion/motion.h"
#include "core/world/ranges.h"
#include "core/world/storm.h"
#include "core/world/timers.h"

typedef struct wits_world wits_world;

typedef struct wits_world_limits {
    uint32_t agents;
    uint32_t events; /* in the queue; and as many again on timers */
    uint32_t parked; /* events that wait for a reload to resume faulted agents */
} wits_world_limits;

typedef struct wits_world_settings {
    wits_allocator allocator;
    wits_motion_settings motion;
    wits_world_limits limits;
    wits_scripts scripts;
    /* Both get the scripts' host. `update` may be NULL. */
    void (*update)(void *host, double dt);
    void (*removed)(void *host, uint32_t slot);
} wits_world_settings;

/* What the tick does not read. */
typedef struct wits_agent {
    uint32_t id;    /* 0 while the slot is free */
    uint32_t color; /* 0xRRGGBBAA */
    bool colored, visible;
    bool despawned; /* its exits are still to run */
} wits_agent;

typedef enum wits_event_kind {
    WITS_EVENT_FIRED,
    WITS_EVENT_BROADCAST, /* skips an agent that does not expect it */
    WITS_EVENT_SWITCH,
    WITS_EVENT_START,
    WITS_EVENT_STOP,
    WITS_EVENT_EDIT,   /* of the machine whose index is in the agent's slot */
    WITS_EVENT_RELOAD, /* an edit that also resumes the machine's faulted agents */
    WITS_EVENT_UNPARK
} wits_event_kind;

typedef struct wits_event {
    wits_handle agent;
    wits_value payload;
    wits_name name;
    uint16_t chain;
    wits_event_kind kind;
} wits_event;

/* One entry that stands for a broadcast to each of world->audience. */
static inline bool wits_is_shared_broadcast(wits_event event) {
    return event.kind == WITS_EVENT_BROADCAST && event.agent.id == 0;
}

/* Watches, for a sleeping mind, whether anyone with the tag is in range. */
typedef struct wits_range_watch {
    wits_tag tag;
    float range;
    bool occupied;
} wits_range_watch;

/* That nobody with the tag is within the range, for some moves to come. */
typedef struct wits_empty_range {
    wits_tag tag;
    float range;
    uint64_t until; /* on the lookouts' clock */
} wits_empty_range;

enum { WITS_WATCHED_BY_SENSES = 1, WITS_WATCHED_BY_QUERIES = 2 };

typedef struct wits_forecasts {
    WITS_ARRAY(wits_range_watch) posts;     /* by slot */
    WITS_ARRAY(wits_ticks) next_look;       /* by slot */
    WITS_ARRAY(uint32_t) due;               /* working space */
    WITS_ARRAY(wits_empty_range) clearings; /* by slot: from the last query that a script made */
    uint64_t clock;                         /* counts moves, and leaps at a stir */
} wits_forecasts;

/* When to free the names and tags that nothing uses. */
typedef struct wits_sweep {
    bool due;
    uint32_t population; /* falling below this makes it due too: agents take names with them */
    uint32_t blockers;   /* calls under way that hold numbers where marking cannot find them */
    wits_name event;     /* the latest to be delivered, which has left the queue */
} wits_sweep;

typedef enum wits_stage {
    WITS_STAGE_TIMERS,
    WITS_STAGE_UPDATE,
    WITS_STAGE_SENSES,
    WITS_STAGE_BRAINS,
    WITS_STAGE_MOTION,
    WITS_STAGES
} wits_stage;

struct wits_world {
    wits_world_settings settings;
    struct wits_api *api; /* NULL unless an engine has the world, through the C API */
    wits_space space;
    wits_motion *motion;
    wits_walls *walls;  /* NULL without a map */
    bool walls_changed; /* since the bodies were last told */
    wits_brains brains;
    WITS_ARRAY(wits_machine *) machines;
    wits_names tags;
    wits_sweep sweep;
    WITS_ARRAY(uint8_t) watched; /* by tag: whose forecasts depend on it */
    wits_forecasts lookouts;
    float longest_step; /* what forecasts take nobody to exceed in a tick */

    WITS_ARRAY(wits_agent) agents;  /* by slot */
    WITS_ARRAY(wits_handle) roster; /* by id, with some that are gone: see wits_world_has */
    WITS_ARRAY(uint32_t) free_slots;
    uint32_t last_id;

    WITS_ARRAY(wits_event) queue, parked; /* the latter wait for faulted agents */
    uint32_t delivered;                   /* how far into the queue draining has come */
    uint32_t answering;                   /* 1 + the chain of the event being delivered, or 0 */
    WITS_ARRAY(wits_handle) audience;     /* of the queue's shared broadcasts */
    uint32_t shared_broadcasts;
    wits_storm storm;
    uint32_t resumptions; /* counts the reloads of machines, which resume faulted agents */
    wits_timers timers;
    uint64_t steps; /* paused ones too */
    bool paused, idling, draining, ticking;

    bool profiled;
    double stage_seconds[WITS_STAGES];
};

/* world.c */
wits_world *wits_world_create(const wits_world_settings *settings);
/* Calls no script, and releases no values: they are the host's to drop with the world. */
void wits_world_destroy(wits_world *world);
/* The same two in the caller's memory, which releasing leaves all zero. */
bool wits_world_init(wits_world *world, const wits_world_settings *settings);
void wits_world_release(wits_world *world);
/* Takes over a finished machine, and sets its index. */
wits_status wits_world_add_machine(wits_world *world, wits_machine *machine);
/* Takes over the walls, which may be NULL. */
void wits_world_set_walls(wits_world *world, wits_walls *walls);
bool wits_world_set_wall(wits_world *world, int32_t column, int32_t row, bool solid);

/* names.c */
wits_status wits_world_name(wits_world *world, const char *text, size_t length, wits_name *name);
wits_status wits_world_tag(wits_world *world, const char *text, size_t length, wits_tag *tag);
/* When a sweep is due, a host calls these two before it numbers any name or tag, from a callback or
 * not. In between, it marks those that it stores itself, and forgets the unused. */
void wits_world_mark_names(wits_world *world);
void wits_world_sweep_names(wits_world *world);

/* agents.c */
typedef struct wits_spawn_request {
    wits_body body;
    wits_machine *machine; /* may be NULL */
    wits_name state;       /* 0 for the initial one */
    const wits_tag *tags;
    uint32_t tag_count;
} wits_spawn_request;

wits_body wits_default_body(void);
/* A `move` that is no longer than 1. */
wits_order wits_move_order(double dx, double dy);
/* Makes room for one more agent, and gives the slot that it will have. */
wits_status wits_world_reserve(wits_world *world, uint32_t *slot);
/* Past the limit of agents, or with a brain at the end of the longest chain, it is refused. */
wits_status wits_world_spawn(wits_world *world, const wits_spawn_request *spawn,
                             wits_handle *agent);
wits_status wits_world_despawn(wits_world *world, uint32_t slot);
void wits_world_remove(wits_world *world, uint32_t slot);
void wits_world_set_body(wits_world *world, uint32_t slot, const wits_body *body);
void wits_world_place(wits_world *world, uint32_t slot, wits_vector position);
wits_status wits_world_set_tag(wits_world *world, uint32_t slot, wits_tag tag, bool present);

/* roster.c */
/* That of the first agent whose id is at least this one. */
uint32_t wits_world_roster_place(const wits_world *world, uint32_t id);
/* A despawned agent keeps its slot until its exits have run. `hint` is a place in the roster,
 * which makes the search quick for a caller who asks in order of id. */
uint32_t wits_world_slot_from(const wits_world *world, uint32_t id, uint32_t *hint);
/* Writes all the tag's members, by id. */
void wits_world_list(const wits_world *world, wits_tag tag, wits_handle *agents);
void wits_world_tidy_roster(wits_world *world);

static inline uint32_t wits_world_slot_of(const wits_world *world, uint32_t id) {
    uint32_t hint = 0;
    return wits_world_slot_from(world, id, &hint);
}

static inline wits_handle wits_world_handle(const wits_world *world, uint32_t slot) {
    return (wits_handle){slot, world->agents.items[slot].id};
}

/* Whether the agent has not despawned. */
static inline bool wits_world_has(const wits_world *world, wits_handle agent) {
    return wits_space_holds(&world->space, agent);
}

static inline wits_mind *wits_world_mind(const wits_world *world, uint32_t slot) {
    return world->brains.minds.items[slot];
}

static inline uint32_t wits_world_population(const wits_world *world) {
    return world->agents.count - world->free_slots.count;
}

static inline bool wits_world_sweep_is_due(const wits_world *world) {
    const wits_sweep *sweep = &world->sweep;
    return (sweep->due || wits_world_population(world) < sweep->population) && !sweep->blockers;
}

static inline bool wits_world_at_loop_limit(const wits_world *world) {
    return world->brains.chain >= WITS_LOOP_GUARD_LIMIT;
}

/* events.c. Each of these takes over the payload, whatever it returns. */
wits_status wits_world_post(wits_world *world, wits_event event);
/* Reaches all of its audience, which may list some that are gone; or, when refused, none. */
wits_status wits_world_broadcast(wits_world *world, wits_name name, wits_value payload,
                                 const wits_handle *audience, uint32_t count);
wits_status wits_world_post_later(wits_world *world, wits_event event, wits_ticks delay,
                                  wits_timer_id *timer_id);
bool wits_world_cancel(wits_world *world, wits_timer_id timer_id);
void wits_world_cancel_all(wits_world *world, uint32_t slot);
/* Takes over a finished machine, to follow the latest one of that index. */
wits_status wits_world_replace_machine(wits_world *world, uint32_t index, wits_machine *machine,
                                       bool resume);
void wits_world_deliver_timers(wits_world *world);
void wits_world_drain(wits_world *world);

static inline void wits_world_flush(wits_world *world) {
    if (world->queue.count) wits_world_drain(world);
}

/* storm.c */
void wits_storm_begin_drain(wits_world *world);
/* An entry has just left the queue. */
void wits_storm_advance(wits_world *world);
/* Has `deliver` deal with an event, and charges for what it posts. */
void wits_storm_deliver(wits_world *world, wits_event event,
                        void (*deliver)(wits_world *, wits_event));

/* look.c */
wits_status wits_world_search(wits_world *world, const wits_query *query, wits_filter filter,
                              wits_neighbour *found);
bool wits_world_in_sight(const wits_world *world, wits_vector from, wits_vector to);
wits_sense_result wits_world_sense(void *world, const wits_sense_query *look);

/* forecast.c */
wits_sense_result wits_forecast(wits_world *world, uint32_t slot, wits_range_watch lookout);
/* The nearest to the agent that the query excepts, which is at its centre. */
bool wits_world_nearest(wits_world *world, const wits_query *query, wits_neighbour *nearest);
bool wits_forecasts_reserve(wits_forecasts *lookouts, const wits_allocator *allocator,
                            uint32_t slots);
void wits_forecasts_release(wits_forecasts *lookouts, const wits_allocator *allocator);
void wits_range_watch_start(wits_world *world, uint32_t slot, wits_range_watch lookout,
                            wits_ticks calm);
void wits_range_watch_stop(wits_world *world, uint32_t slot);
void wits_world_check_range_watches(wits_world *world);
/* Makes forecasts allow for someone who goes that far in a tick. */
void wits_forecasts_allow_step(wits_world *world, float step);
/* Something that senses could not foresee has happened: to anyone, to a tag or to an agent. */
void wits_forecasts_expire_all(wits_world *world);
void wits_forecasts_expire_tag(wits_world *world, wits_tag tag);
void wits_forecasts_expire_agent(wits_world *world, uint32_t slot);

/* tick.c. WITS_OVER_LIMIT when the clock has run out. */
wits_status wits_world_step(wits_world *world);

/* wording.c */
void wits_word_unknown_event(const wits_world *world, uint32_t slot, const char *event,
                             char *message, size_t size);
void wits_word_unknown_state(const wits_world *world, const wits_machine *machine,
                             const char *state, char *message, size_t size);

#endif
