/* Bodies, the orders that they carry out, and the pass that moves them all at once. */
#ifndef WITS_MOTION_MOTION_H
#define WITS_MOTION_MOTION_H

#include "core/base/pool.h"
#include "core/nav/level.h"
#include "core/space/space.h"

typedef struct wits_motion wits_motion;

typedef struct wits_motion_settings {
    double tick; /* seconds */
    uint64_t seed;
    wits_box bounds; /* centres stay inside; never wider than WITS_FARTHEST allows */
    wits_workers workers;
} wits_motion_settings;

typedef struct wits_body {
    wits_vector position, velocity;
    float heading; /* radians */
    float speed, radius;
    float turn_rate, acceleration; /* INFINITY is unlimited */
    wits_avoidance avoid;
    bool driven;         /* an outside engine owns the position */
    wits_costs costs;    /* a body holds its table */
    bool solid;          /* others keep clear of it */
    bool velocity_given; /* the host has set `velocity`, and is not just handing it back */
} wits_body;

/* An agent, which is tracked; or, where its id is 0, a point. */
typedef struct wits_target {
    wits_handle agent;
    wits_vector point;
} wits_target;

typedef struct wits_flocking {
    wits_tag tag;
    float range, separation, alignment, cohesion;
} wits_flocking;

/* Fields that a kind does not use are zero. */
typedef struct wits_order {
    wits_order_kind kind;
    wits_target target; /* for MOVE the direction; FOLLOW reports its next waypoint */
    float within;
    struct {
        const wits_vector *points; /* copied */
        uint32_t count;
        bool loop;
    } route;
    wits_flocking flock;
    bool partial; /* with no way there, GO_TO goes as near as it can */
} wits_order;

typedef enum wits_gaze_kind { WITS_GAZE_FREE, WITS_GAZE_ANGLE, WITS_GAZE_TARGET } wits_gaze_kind;

typedef struct wits_gaze {
    wits_gaze_kind kind;
    float angle;
    wits_target target;
} wits_gaze;

/* An order set aside with its progress and the gaze, while an interrupt state has the body. */
typedef struct wits_suspended_order wits_suspended_order;

wits_motion *wits_motion_create(wits_space *space, const wits_motion_settings *settings);
void wits_motion_destroy(wits_motion *motion);

/* Makes room for bodies in that many slots. False without memory. */
bool wits_motion_reserve(wits_motion *motion, uint32_t slots);
/* The slot is already in the space. The body starts with WITS_ORDER_STOP. */
bool wits_motion_add(wits_motion *motion, uint32_t slot, const wits_body *body);
void wits_motion_remove(wits_motion *motion, uint32_t slot);

/* Setting a body to what was read from it changes nothing. The position and radius go on to the
 * space. False without memory. */
wits_body wits_motion_body(const wits_motion *motion, uint32_t slot);
bool wits_motion_set_body(wits_motion *motion, uint32_t slot, const wits_body *body);
/* As wits_motion_set_body with only the position changed, but it works out no angles. */
void wits_motion_set_position(wits_motion *motion, uint32_t slot, wits_vector position);
/* The two parts that an engine exchanges for every agent in every tick. */
void wits_motion_place(wits_motion *motion, uint32_t slot, wits_vector position);
wits_vector wits_motion_velocity(const wits_motion *motion, uint32_t slot);
/* As a unit vector. */
wits_vector wits_motion_heading(const wits_motion *motion, uint32_t slot);

/* Where paths and sight take the body to be: its position or, if it is driven and has strayed into
 * a wall, the nearest free point. */
wits_vector wits_motion_standpoint(const wits_motion *motion, uint32_t slot);
/* Where the body's next path starts: its standpoint or, on a link, where it will come out. */
wits_vector wits_motion_departure(const wits_motion *motion, uint32_t slot);

/* WITS_UNREACHABLE stops the body, which then becomes blocked. Repeating the standing order changes
 * nothing. */
wits_status wits_motion_give(wits_motion *motion, uint32_t slot, const wits_order *order);
/* Its route's points last until the next change to this body. */
wits_order wits_motion_order(const wits_motion *motion, uint32_t slot);
/* The corners still ahead of a body on its path, for drawing. */
const wits_vector *wits_motion_path(const wits_motion *motion, uint32_t slot, uint32_t *count);
bool wits_motion_face(wits_motion *motion, uint32_t slot, const wits_gaze *gaze);

/* The terrain of the link that the body is crossing, or else of its cell. */
uint8_t wits_motion_terrain(const wits_motion *motion, uint32_t slot);

bool wits_motion_arrived(const wits_motion *motion, uint32_t slot);
bool wits_motion_blocked(const wits_motion *motion, uint32_t slot);

/* Suspending stops the body; NULL means no memory. Resuming or discarding frees it. */
wits_suspended_order *wits_motion_suspend(wits_motion *motion, uint32_t slot);
void wits_motion_resume(wits_motion *motion, uint32_t slot, wits_suspended_order *suspended);
void wits_motion_discard(wits_motion *motion, wits_suspended_order *suspended);
/* The tag that it flocks with, or WITS_ANYONE. It may be NULL. */
wits_tag wits_suspended_tag(const wits_suspended_order *suspended);

/* A frozen body keeps its order, and neither moves nor is pushed. */
void wits_motion_freeze(wits_motion *motion, uint32_t slot, bool frozen);

/* Call with the level (borrowed) at first, and with each one that replaces it. Bodies left inside
 * a wall are moved out, and paths are planned again. */
void wits_motion_set_level(wits_motion *motion, wits_level *level);
/* Takes in the level's changes, and clears them. Call it before a step, if there are any. */
void wits_motion_level_changed(wits_motion *motion);
/* Moves bodies out of a cell that has just become a wall to them, ahead of the call above. */
void wits_motion_vacate(wits_motion *motion, wits_cell cell);

/* The first half of a tick: sees where targets have gone, and finds the paths that are due. */
void wits_motion_plan(wits_motion *motion);
/* Then moves everyone, and returns a distance that nobody's step exceeded. */
float wits_motion_step(wits_motion *motion);

/* Covers what belongs to no one body: the tolls of jams, and the work owed for giving way. */
uint64_t wits_motion_hash_shared(const wits_motion *motion, uint64_t hash);
/* Covers the body and its order, but for a flock's tag: the number of a tag is not repeatable. */
uint64_t wits_motion_hash(const wits_motion *motion, uint32_t slot, uint64_t hash);
/* Likewise for a suspended order. The tag goes to `flocked`, for the caller to hash by name. */
uint64_t wits_suspended_order_hash(const wits_suspended_order *suspended, uint64_t hash,
                                   wits_tag *flocked);

#endif
