/* What a body may do in a straight line. The checks that take a motion that is not const are
 * charged to the tick's budget for paths, and are not for worker threads. */
#ifndef WITS_MOTION_SEGMENTS_H
#define WITS_MOTION_SEGMENTS_H

#include "core/motion/bodies.h"

/* Even a body without a radius keeps the skin from walls, so that rounding never puts it in one. */
static inline wits_walker wits_walker_of(const wits_motion *motion, uint32_t slot) {
    return (wits_walker){wits_most(motion->space->radius[slot], motion->skin),
                         motion->movers[slot].costs};
}

/* What the walk would cost a body with that share of this one's radius. INFINITY if it is stopped
 * by a wall or by a disc of its detour, or if the cost is above `most`. */
double wits_segment_cost(wits_motion *motion, uint32_t slot, wits_vector from, wits_vector to,
                         float share, double most);
/* Whether walls let that share of the body go from where it is to the point. */
bool wits_can_walk_to(wits_motion *motion, uint32_t slot, wits_vector point, float share);
/* Whether a path that was found before the level changed can still be walked. */
bool wits_is_still_open(wits_motion *motion, uint32_t slot, const wits_path *path);
/* Whether no wall is between a body at `from` and its target. Nobody arrives through one. */
bool wits_is_exposed_to_target(const wits_motion *motion, uint32_t slot, wits_vector from);

#endif
