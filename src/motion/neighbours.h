/* Another body, as one that avoids it sees it. */
#ifndef WITS_MOTION_NEIGHBOURS_H
#define WITS_MOTION_NEIGHBOURS_H

#include "motion/bodies.h"

typedef struct wits_encounter {
    uint32_t slot;
    wits_vector away; /* a unit vector from the other body to this one */
    float distance;   /* between the centres */
    float touching;   /* the distance at which the two touch */
} wits_encounter;

enum { WITS_MOST_ENCOUNTERS = 12 };

/* Finds the nearest bodies whose rims are within `gap` of this one's, nearest rim first. */
uint32_t wits_encounters(const wits_motion *motion, uint32_t slot, float gap,
                         wits_encounter found[WITS_MOST_ENCOUNTERS]);

static inline bool wits_is_walled_off(const wits_motion *motion, uint32_t slot, uint32_t other) {
    return motion->walls &&
           wits_walls_raycast(motion->walls, wits_space_position(motion->space, slot),
                              wits_space_position(motion->space, other), NULL);
}

static inline float wits_gap(const wits_encounter *other) {
    return other->distance - other->touching;
}

/* How far the body may go towards the other, if they may overlap by a share of touching. It is half
 * of what there is, since the other may take the rest. */
static inline float wits_room(const wits_encounter *other, float overlap) {
    return wits_most(wits_gap(other) + overlap * other->touching, 0) / 2;
}

#endif
