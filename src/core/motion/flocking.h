/* The sums over a body's neighbours that Reynolds' three rules of flocking need. */
#ifndef WITS_MOTION_FLOCKING_H
#define WITS_MOTION_FLOCKING_H

#include "core/motion/bodies.h"

enum { WITS_MOST_FLOCK_NEIGHBOURS = 16 };

#define WITS_MOST_REPULSION 8.0F /* from one neighbour */

typedef struct wits_flock_sums {
    wits_vector apart;  /* away from those nearer than `room`, but for any on the same spot */
    wits_vector along;  /* the directions in which they move */
    wits_vector centre; /* their offsets */
} wits_flock_sums;

wits_flock_sums wits_sum_flock(const wits_motion *motion, uint32_t slot,
                               const wits_neighbour *neighbours, uint32_t count, float room);

#endif
