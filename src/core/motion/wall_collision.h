/* Keeps bodies inside the bounds and out of walls. */
#ifndef WITS_MOTION_WALL_COLLISION_H
#define WITS_MOTION_WALL_COLLISION_H

#include "core/motion/bodies.h"

wits_vector wits_slide_on_map(const wits_motion *motion, uint32_t slot, wits_vector to);

/* Where the body ends up if it heads straight for the point and slides along what it meets. */
static inline wits_vector wits_slide(const wits_motion *motion, uint32_t slot, wits_vector to) {
    to = wits_confine(to, motion->settings.bounds);
    return motion->walls ? wits_slide_on_map(motion, slot, to) : to;
}

/* The point itself, unless it is out of bounds or in a wall. */
wits_vector wits_nearest_room(const wits_motion *motion, wits_vector point);

/* The nearest point of the same free cell at which a disc touches no wall. The radius is at most
 * half a cell. */
wits_vector wits_settle(const wits_walls *walls, wits_vector point, float radius);

bool wits_is_walled(const wits_walls *walls, wits_vector point);

/* As much of the body's radius as fits through any free cell. */
static inline float wits_slim_radius(const wits_motion *motion, uint32_t slot) {
    return wits_least(motion->space->radius[slot], 0.5F);
}

#endif
