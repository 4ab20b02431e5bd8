/* What a body's flockmates add up to. */
#ifndef WITS_MOTION_FLOCKING_H
#define WITS_MOTION_FLOCKING_H

#include "core/motion/bodies.h"

enum { WITS_MOST_MATES = 16 };

#define WITS_MOST_REPULSION 8.0F /* of one mate */

typedef struct wits_mates {
    wits_vector apart;  /* away from those nearer than `room`, but for any on the same spot */
    wits_vector along;  /* the directions in which they move */
    wits_vector centre; /* their offsets */
} wits_mates;

wits_mates wits_sum_mates(const wits_motion *motion, uint32_t slot, const wits_neighbour *mates,
                          uint32_t count, float room);

#endif
