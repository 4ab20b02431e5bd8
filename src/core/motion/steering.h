/* Steering behaviours: the direction to take, for the orders that do not head straight for a point.
 * Each gives a unit vector, and leaves the body's limits to the caller. */
#ifndef WITS_MOTION_STEERING_H
#define WITS_MOTION_STEERING_H

#include "core/motion/bodies.h"

/* `direct` points at the target. */
wits_vector wits_intercept(const wits_motion *motion, uint32_t slot, wits_vector direct);
wits_vector wits_flee(const wits_motion *motion, uint32_t slot);

/* These two keep their direction from tick to tick, in the body's goal. */
wits_vector wits_wander(wits_motion *motion, uint32_t slot);
wits_vector wits_flock(wits_motion *motion, uint32_t slot);

#endif
