/* The passes of a tick, in their order. Each writes only to the bodies that it is given, and only
 * the last two change positions and velocities, so all decide on those of the tick's start. */
#ifndef WITS_MOTION_PASSES_H
#define WITS_MOTION_PASSES_H

#include "core/base/inline.h"
#include "core/motion/neighbours.h"

/* Has the processor start loading the parts of a body's record that every pass reads. */
WITS_ALWAYS_INLINE void wits_fetch_mover(const wits_motion *motion, uint32_t slot) {
    __builtin_prefetch(&motion->movers[slot]);
    __builtin_prefetch(&motion->movers[slot].avoided);
}

/* Turns the body and works out its desired velocity, within its turn rate and acceleration. */
void wits_choose_desired_velocity(wits_motion *motion, uint32_t slot);
/* The same for a block's WITS_SCALAR bodies. */
void wits_choose_desired_velocities(wits_motion *motion, uint32_t block);

/* Turns towards what the body faces. False if it faces nothing, or someone who has gone. */
bool wits_turn_to_gaze(wits_motion *motion, uint32_t slot);

/* Builds the contact grid for the next two. False if nobody pushes, or without memory. */
bool wits_prepare_pushing(wits_motion *motion);
/* Chooses the velocities of the pushers at some places in the grid. It leaves out those with too
 * many bodies round them, clears their `avoided`, and counts them. */
uint32_t wits_push_by_grid(wits_motion *motion, uint32_t begin, uint32_t end);
/* Those left out of some blocks fall back to the neighbour index, with a query for each. */
void wits_push_by_index(wits_motion *motion, uint32_t begin, uint32_t end);

/* The velocity that one body takes in place of its desired one. These need no contact grid. */
wits_vector wits_push(const wits_motion *motion, uint32_t slot);
wits_vector wits_push_among(const wits_motion *motion, uint32_t slot,
                            const wits_nearby_body *others, uint32_t count);

/* Makes room for contacts. False without memory, when bodies may overlap. */
bool wits_prepare_steering(wits_motion *motion);
/* Chooses a steering body's velocity, or leaves that to the next pass if it could touch another. */
void wits_steer(wits_motion *motion, uint32_t slot);
/* Runs on one thread. */
void wits_resolve_steering_contacts(wits_motion *motion);

/* Turns a body that steers towards that velocity instead, and gives what its limits allow of it. */
wits_vector wits_turn_to_velocity(wits_motion *motion, uint32_t slot, wits_vector velocity);

/* Moves the body at its chosen velocity and notes its progress. Returns the squared distance. */
float wits_integrate(wits_motion *motion, uint32_t slot);

/* The same, but quicker, for those of a block that avoid others and are far from their goals and
 * from walls. Returns them, and raises `*farthest` to the longest squared step. */
uint64_t wits_take_plain_steps(wits_motion *motion, uint32_t block, float *farthest);

/* Moves a block's WITS_DIRECT bodies by a full step, and raises `*farthest` likewise. Returns those
 * left where they were, since the step would reach their goal or a bound, or is more than their
 * leeway. */
uint64_t wits_integrate_direct(wits_motion *motion, uint32_t block, float *farthest);

/* What a block's bodies would do, were nobody in the way. */
typedef struct wits_aims {
    float heading_x[WITS_BLOCK], heading_y[WITS_BLOCK];
    /* The rest are only for those with limits. */
    float intended_x[WITS_BLOCK], intended_y[WITS_BLOCK];
    float desired_x[WITS_BLOCK], desired_y[WITS_BLOCK];
} wits_aims;

/* These aim all as the vector pass would, and return those that cannot arrive in this tick. The
 * first takes them to have no limits. */
uint64_t wits_aim_block(const wits_motion *motion, uint32_t block, wits_aims *aims);
uint64_t wits_aim_block_within_limits(const wits_motion *motion, uint32_t block, uint64_t jostled,
                                      wits_aims *aims);

/* Rounding must not cost a tick: a goal this many steps away is reached in one. */
#define WITS_LAST_STEP 1.001F
/* From more steps away than this, a body cannot arrive in this tick. */
#define WITS_ARRIVAL_STEPS 1.02F

#endif
