/* A body's leeway is how far it may travel before it has to be tested against the walls again. It
 * is granted for a disc round the body that is clear of walls, or for a straight leg that has been
 * checked. Only a body with leeway can be moved by the vector pass on a map. */
#ifndef WITS_MOTION_LEEWAY_H
#define WITS_MOTION_LEEWAY_H

#include "core/motion/bodies.h"

/* Looks for room on every side, now and then or `at_once`. Worker threads may call it. */
void wits_seek_leeway(wits_motion *motion, uint32_t slot, bool at_once);
/* Checks the way to the body's goal for up to `most` metres, if it is headed straight there. */
void wits_check_leg(wits_motion *motion, uint32_t slot, float most);

/* How far from the body's rim there is known to be no wall, on any side. 0 if that is not known. */
static inline float wits_known_room(const wits_motion *motion, uint32_t slot) {
    return wits_is_in(motion, WITS_ON_LEG, slot) ? 0 : motion->leeway[slot];
}

static inline void wits_revoke_leeway(wits_motion *motion, uint32_t slot) {
    motion->leeway[slot] = 0;
    wits_include(motion, WITS_ON_LEG, slot, false);
}

#endif
