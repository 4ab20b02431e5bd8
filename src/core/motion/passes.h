/* The passes of a tick, in their order. Each writes only to the bodies that it is given, and only
 * the last two change positions and velocities, so all decide on those of the tick's start. */
#ifndef WITS_MOTION_PASSES_H
#define WITS_MOTION_PASSES_H

#include "core/motion/neighbours.h"

/* Turns the body and works out its wish, within its limits. */
void wits_decide(wits_motion *motion, uint32_t slot);

/* Gets ready for the next two. False if nobody pushes, or there is no memory for it. */
bool wits_muster_pushers(wits_motion *motion);
/* Chooses the velocities of the pushers in some blocks, and counts them. It leaves out those in a
 * heap or near a giant, who are not marked `avoided`. */
uint32_t wits_push_by_grid(wits_motion *motion, uint32_t begin, uint32_t end);
/* Chooses for those left out, with a query for each. */
void wits_push_by_index(wits_motion *motion, uint32_t begin, uint32_t end);

/* The velocity that one body takes in place of its wish. These need no muster. */
wits_vector wits_push(const wits_motion *motion, uint32_t slot);
wits_vector wits_push_among(const wits_motion *motion, uint32_t slot, const wits_encounter *others,
                            uint32_t count);
wits_vector wits_steer(const wits_motion *motion, uint32_t slot);
/* Turns a body that steers towards that velocity instead, and gives what its limits allow of it. */
wits_vector wits_reconsider(wits_motion *motion, uint32_t slot, wits_vector velocity);

/* Moves the body at its chosen velocity and notes its progress. Returns the squared distance. */
float wits_advance(wits_motion *motion, uint32_t slot);

/* Moves a block's cruising bodies by a full stride, and raises `*farthest` to the longest squared
 * step. Returns those left where they were, since the stride would reach their goal or a bound. */
uint64_t wits_cruise(wits_motion *motion, uint32_t block, float *farthest);

/* Rounding must not cost a tick: a goal this many strides away is reached in one. */
#define WITS_LAST_STRIDE 1.001F
/* From farther than so many, a stride needs no thought for the landing. */
#define WITS_CLOSE_CALL 1.02F

#endif
