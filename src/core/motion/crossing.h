/* Crossing a link. The body glides from end to end, whatever lies between, in the time that the
 * link's length takes at its speed. Only a teleport interrupts that: after a new order, or if the
 * link is removed, it still comes out at the far end. */
#ifndef WITS_MOTION_CROSSING_H
#define WITS_MOTION_CROSSING_H

#include "core/motion/bodies.h"

/* False without memory. A driven body is only steered towards the far end. */
bool wits_begin_crossing(wits_motion *motion, uint32_t slot, const wits_link *link,
                         wits_vector far_end);
void wits_end_crossing(wits_motion *motion, uint32_t slot);
/* Moves everyone who is on a link by one tick, and returns the longest squared step. */
float wits_advance_crossings(wits_motion *motion);

/* Where the body's next path starts: on a link, where it will come out. */
static inline wits_vector wits_departure(const wits_motion *motion, uint32_t slot) {
    const wits_mover *mover = &motion->movers[slot];
    if (!mover->crossing || mover->driven) return wits_motion_standpoint(motion, slot);
    return wits_walls_free_spot(wits_walls_of(motion, slot), motion->settings.bounds,
                                mover->extras->crossing.to);
}

#endif
