/* Taking orders. The passes of a tick carry them out. */
#ifndef WITS_MOTION_ORDERS_H
#define WITS_MOTION_ORDERS_H

#include "core/motion/bodies.h"

struct wits_suspended_order {
    wits_task task;
    wits_gaze gaze;
    wits_route *route;
};

/* Replaces the standing order. For WITS_ORDER_FOLLOW, the route is already the body's latest. */
void wits_begin_task(wits_motion *motion, uint32_t slot, wits_task task);
/* Goes on to the next waypoint of the route. */
void wits_pass_waypoint(wits_motion *motion, uint32_t slot);
/* Where the target or the next waypoint is. The origin, for an order that has neither. */
wits_vector wits_target_position(const wits_motion *motion, uint32_t slot);
/* Sets the goal and its reach from the order, as if there were no walls. */
void wits_reset_goal(wits_motion *motion, uint32_t slot);

#endif
