/* The last few routes that a body was given, each with the waypoint at which it broke off. */
#ifndef WITS_MOTION_ROUTES_H
#define WITS_MOTION_ROUTES_H

#include "core/motion/bodies.h"

struct wits_route {
    wits_route *older;
    uint32_t count, next;
    wits_vector points[];
};

/* Both give NULL without memory. The first leaves its points zero. */
wits_route *wits_route_allocate(const wits_allocator *allocator, uint32_t count);
wits_route *wits_route_create(const wits_allocator *allocator, const wits_vector *points,
                              uint32_t count);
bool wits_route_has(const wits_route *route, const wits_vector *points, uint32_t count);

/* Takes the route with these points out of the list; NULL if there is none. */
wits_route *wits_routes_take(wits_route **routes, const wits_vector *points, uint32_t count);
/* Puts the route first, and forgets the oldest if there are too many. */
void wits_routes_put(const wits_allocator *allocator, wits_route **routes, wits_route *route);
void wits_routes_free(const wits_allocator *allocator, wits_route *routes);

/* Whether the body follows a route that goes on after the waypoint ahead. */
static inline bool wits_route_goes_on(const wits_mover *mover) {
    if (mover->task.kind != WITS_ORDER_FOLLOW) return false;
    return mover->task.loop || mover->routes->next + 1 < mover->routes->count;
}

#endif
