/* The way round walls for go_to and follow: finding it, and picking the corner to head for. */
#ifndef WITS_MOTION_PATH_FOLLOWING_H
#define WITS_MOTION_PATH_FOLLOWING_H

#include "core/motion/bodies.h"

/* Sets the goal and leg of everyone who goes round walls, within one tick's budget for searches. */
void wits_navigate(wits_motion *motion);

/* The body or its destination has jumped, so its way is of no use. */
void wits_way_forget(wits_motion *motion, uint32_t slot);
/* The walls have changed. The body keeps to its way until it has a new one. */
void wits_way_doubt(wits_motion *motion, uint32_t slot);
/* Whether the body's way ends near enough to its goal to be kept. */
bool wits_way_serves(const wits_motion *motion, uint32_t slot);

void wits_way_free(const wits_allocator *allocator, wits_way *way);

#endif
