/* Paths for go_to and follow: finding one, and picking the corner to head for. */
#ifndef WITS_MOTION_PATH_FOLLOWING_H
#define WITS_MOTION_PATH_FOLLOWING_H

#include "core/motion/bodies.h"

/* Sets the goal of everyone who follows a path, within one tick's budget for searches. */
void wits_follow_paths(wits_motion *motion);

/* The body or its destination has jumped, so its path is of no use. */
void wits_drop_path(wits_motion *motion, uint32_t slot);
/* The walls have changed. The body keeps to its path until it has a new one. */
void wits_mark_path_stale(wits_motion *motion, uint32_t slot);
/* Whether the body's path ends near enough to its goal to be kept. */
bool wits_path_fits_goal(const wits_motion *motion, uint32_t slot);

/* The metres left to the target or next waypoint: along the path, or straight if there is none. */
float wits_distance_left(const wits_motion *motion, uint32_t slot);

enum { WITS_MOST_DETOUR_DISCS = 16 };

/* Has a body that follows a path plan again, when the budget allows, so that its edge keeps clear
 * of the discs, which are copied. It keeps its present path until then, and also if no way leads
 * round them. Not for worker threads. False without memory. */
bool wits_plan_detour(wits_motion *motion, uint32_t slot, const wits_disc *discs, uint32_t count);

void wits_body_path_free(const wits_allocator *allocator, wits_body_path *path);

#endif
