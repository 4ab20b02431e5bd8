/* The passes of a tick, in their order. Each writes only to the bodies that it is given, and only
 * the last two change positions and velocities, so all decide on those of the tick's start. */
#ifndef WITS_MOTION_PASSES_H
#define WITS_MOTION_PASSES_H

#include "core/motion/neighbours.h"

/* Turns the body and works out its desired velocity, within its turn rate and acceleration. */
void wits_choose_desired_velocity(wits_motion *motion, uint32_t slot);

/* Turns towards what the body faces. False if it faces nothing, or someone who has gone. */
bool wits_turn_to_gaze(wits_motion *motion, uint32_t slot);

/* Builds the contact grid for the next two. False if nobody pushes, or without memory. */
bool wits_prepare_pushing(wits_motion *motion);
/* Chooses the velocities of the pushers at some places in the grid, and counts them. It leaves out
 * those with too many bodies round them, which are not marked `avoided`. */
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

/* Moves a block's WITS_DIRECT bodies by a full step, and raises `*farthest` to the longest squared
 * step. Returns those left where they were, since the step would reach their goal or a bound, or is
 * more than their leeway. */
uint64_t wits_integrate_direct(wits_motion *motion, uint32_t block, float *farthest);

/* Rounding must not cost a tick: a goal this many steps away is reached in one. */
#define WITS_LAST_STEP 1.001F
/* From more steps away than this, a body cannot arrive in this tick. */
#define WITS_ARRIVAL_STEPS 1.02F

#endif
