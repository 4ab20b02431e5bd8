/* What the parts of motion share: how bodies are stored, and which passes each one needs. */
#ifndef WITS_MOTION_BODIES_H
#define WITS_MOTION_BODIES_H

#include "core/base/geometry.h"
#include "core/motion/motion.h"
#include "core/motion/sweeps.h"
#include "core/nav/collision.h"
#include "core/space/contacts.h"

enum { WITS_BLOCK = 64 }; /* slots to a word of a set; no two threads share a block */

typedef struct wits_route wits_route;
typedef struct wits_body_path wits_body_path;

/* A standing order and its progress. Routes are kept apart, as they outlast orders. */
typedef struct wits_task {
    union {
        struct {
            wits_target target;
            float within;
        };
        wits_flocking flock;
    };
    uint8_t kind; /* a wits_order_kind */
    bool loop, arrived;
} wits_task;

/* What the goal of a body that follows a path is at present. */
typedef enum wits_goal_kind {
    WITS_GOAL_TARGET,     /* the target or waypoint itself; always so without walls */
    WITS_GOAL_CORNER,     /* a corner on the way there */
    WITS_GOAL_PENDING,    /* none yet: the body waits for its search */
    WITS_GOAL_UNREACHABLE /* none: there is no path */
} wits_goal_kind;

/* What few bodies need. Once allocated, it lasts as long as the body. */
typedef struct wits_extras {
    wits_gaze gaze;
    wits_drive drive; /* every driven body has extras */
    wits_body_path *path;
} wits_extras;

/* The part of a body that the vector pass never reads. */
typedef struct wits_mover {
    wits_task task;
    float turn_rate, acceleration;
    wits_vector desired; /* this tick's velocity, were nobody in the way */
    union {
        wits_vector previous_heading; /* of a body that steers, until it has chosen */
        wits_vector chosen;           /* the velocity after avoidance */
    };
    wits_vector anchor; /* where it was when it last made progress */
    float frustration;  /* from 0 to 1: how much it has been held up of late */
    uint16_t stalled;   /* ticks since it last made progress */
    wits_costs costs;
    uint8_t avoid : 2;     /* a wits_avoidance */
    uint8_t goal_kind : 2; /* a wits_goal_kind */
    bool present : 1, driven : 1, frozen : 1;
    bool arriving : 1;  /* this tick's step ends exactly at the stopping distance */
    bool avoided;       /* `chosen` is final for this tick */
    wits_route *routes; /* the latest first */
    wits_extras *extras;
} wits_mover;

/* Bit sets of slots, one for each kind of work. A body in none is at rest, and costs nothing. */
typedef enum wits_set {
    WITS_DIRECT,   /* heads straight for its goal with no limits: the vector pass moves it */
    WITS_SCALAR,   /* is moved by scalar code */
    WITS_TRACKING, /* its target is an agent */
    WITS_ON_PATH,  /* follows a path round walls */
    WITS_AVOIDING,
    WITS_FLOCKING,
    WITS_SETS
} wits_set;

struct wits_motion {
    wits_space *space;
    wits_level *level;
    wits_walls *walls; /* the map's own, or NULL; a body's are wits_walls_of */
    wits_motion_settings settings;
    float tick;
    uint64_t ticks;
    uint16_t ticks_until_blocked;
    bool avx2;
    uint32_t next_searcher; /* the slot whose turn it is to search for a path */

    wits_sweeps sweeps;
    uint32_t driven_count;

    /* Working space for pushing. */
    wits_contacts contacts;
    WITS_ARRAY(struct wits_push_body) push_bodies; /* by slot */

    /* The arrays below are by slot, and lie in one allocation that starts with `movers`. */
    uint32_t capacity, blocks; /* slots allocated, and blocks of them ever used */
    wits_mover *movers;
    uint64_t *sets[WITS_SETS];
    float *goal_x, *goal_y; /* the point to head for; for wander and flock, a direction */
    float *reach;           /* how near to the goal is near enough */
    float *speed;
    float *heading_x, *heading_y; /* a unit vector */
    float *velocity_x, *velocity_y;
};

/* Puts the body in the sets that its settings, order and progress call for. */
void wits_update_sets(wits_motion *motion, uint32_t slot);
/* Has the body looked at afresh in the next tick, even if it seems to be at rest. */
void wits_wake(wits_motion *motion, uint32_t slot);
/* NULL without memory. */
wits_extras *wits_extras_of(wits_motion *motion, uint32_t slot);

/* Removes the lowest member from a word of a set, and returns its slot. */
static inline uint32_t wits_take_slot(uint64_t *members, uint32_t block) {
    uint32_t slot = block * WITS_BLOCK + (uint32_t)__builtin_ctzll(*members);
    *members &= *members - 1;
    return slot;
}

static inline bool wits_is_in(const wits_motion *motion, wits_set set, uint32_t slot) {
    return motion->sets[set][slot / WITS_BLOCK] >> (slot % WITS_BLOCK) & 1;
}

static inline wits_handle wits_target_agent(const wits_task *task) {
    return task->kind == WITS_ORDER_FLOCK ? (wits_handle){0} : task->target.agent;
}

/* Whether the order has an end to arrive at. */
static inline bool wits_has_destination(const wits_task *task) {
    return task->kind == WITS_ORDER_SEEK || task->kind == WITS_ORDER_PURSUE ||
           task->kind == WITS_ORDER_GO_TO || task->kind == WITS_ORDER_FOLLOW;
}

static inline bool wits_needs_path(const wits_motion *motion, const wits_task *task) {
    return motion->walls && (task->kind == WITS_ORDER_GO_TO || task->kind == WITS_ORDER_FOLLOW);
}

static inline bool wits_is_gazing(const wits_mover *mover) {
    return mover->extras && mover->extras->gaze.kind != WITS_GAZE_FREE;
}

/* Whether nothing but other bodies keeps it from a straight line to its goal, at full speed. */
static inline bool wits_goes_straight(const wits_motion *motion, const wits_mover *mover) {
    return wits_has_destination(&mover->task) && mover->task.kind != WITS_ORDER_PURSUE &&
           !motion->walls && !mover->driven && isinf(mover->turn_rate) &&
           isinf(mover->acceleration) && !wits_is_gazing(mover);
}

static inline wits_vector wits_goal(const wits_motion *motion, uint32_t slot) {
    return (wits_vector){motion->goal_x[slot], motion->goal_y[slot]};
}

static inline wits_vector wits_heading(const wits_motion *motion, uint32_t slot) {
    return (wits_vector){motion->heading_x[slot], motion->heading_y[slot]};
}

static inline wits_vector wits_velocity(const wits_motion *motion, uint32_t slot) {
    return (wits_vector){motion->velocity_x[slot], motion->velocity_y[slot]};
}

/* How others see the body move. */
static inline wits_vector wits_seen_velocity(const wits_motion *motion, uint32_t slot) {
    bool driven = motion->driven_count > 0 && motion->movers[slot].driven;
    return driven ? wits_driven_velocity(motion, slot) : wits_velocity(motion, slot);
}

static inline void wits_put_goal(wits_motion *motion, uint32_t slot, wits_vector goal) {
    motion->goal_x[slot] = goal.x, motion->goal_y[slot] = goal.y;
}

static inline void wits_put_heading(wits_motion *motion, uint32_t slot, wits_vector heading) {
    motion->heading_x[slot] = heading.x, motion->heading_y[slot] = heading.y;
}

static inline void wits_put_velocity(wits_motion *motion, uint32_t slot, wits_vector velocity) {
    motion->velocity_x[slot] = velocity.x, motion->velocity_y[slot] = velocity.y;
}

/* The walls as the body has them, with the terrain that it cannot enter. NULL without a map. */
static inline wits_walls *wits_walls_of(const wits_motion *motion, uint32_t slot) {
    return motion->walls ? wits_level_walls(motion->level, motion->movers[slot].costs) : NULL;
}

/* The radius with which the body follows a path. */
static inline float wits_path_radius(const wits_motion *motion, uint32_t slot) {
    return wits_least(motion->space->radius[slot], (float)(WITS_PATH_RADIUS * motion->level->cell));
}

/* Where the body would end up if it headed straight for the point, given the bounds and walls. */
static inline wits_vector wits_slide(const wits_motion *motion, uint32_t slot, wits_vector to) {
    to = wits_confine(to, motion->settings.bounds);
    if (!motion->walls) return to;
    float radius = wits_is_in(motion, WITS_ON_PATH, slot) ? wits_path_radius(motion, slot)
                                                          : motion->space->radius[slot];
    return wits_walls_slide(wits_walls_of(motion, slot), motion->settings.bounds,
                            wits_space_position(motion->space, slot), to, radius);
}

#endif
