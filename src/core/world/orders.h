/* Builds and checks the orders that users give. */
#ifndef WITS_WORLD_ORDERS_H
#define WITS_WORLD_ORDERS_H

#include "core/world/settings.h"
#include "core/world/world.h"

/* By kind. Each is also the name of the method that gives such an order. */
extern const char *const WITS_ORDER_NAMES[];

typedef struct wits_order_option {
    wits_setting setting; /* of a wits_order */
    uint32_t kinds;       /* a bit for each kind of order that takes it */
} wits_order_option;

enum { WITS_ORDER_OPTION_COUNT = 6 };
extern const wits_order_option WITS_ORDER_OPTIONS[WITS_ORDER_OPTION_COUNT];

static inline bool wits_order_takes(wits_order_kind kind, const wits_order_option *option) {
    return option->kinds >> kind & 1;
}

static inline bool wits_order_needs_agent(wits_order_kind kind) {
    return kind == WITS_ORDER_PURSUE || kind == WITS_ORDER_EVADE;
}

/* An order with the default of each of its options. */
static inline wits_order wits_default_order(wits_order_kind kind) {
    wits_order order = {.kind = kind};
    if (kind == WITS_ORDER_FOLLOW) order.within = WITS_DEFAULT_WAYPOINT_REACH;
    if (kind == WITS_ORDER_FLOCK)
        order.flock = (wits_flocking){WITS_ANYONE, INFINITY, WITS_DEFAULT_SEPARATION,
                                      WITS_DEFAULT_ALIGNMENT, WITS_DEFAULT_COHESION};
    return order;
}

/* A `move` that is no longer than 1. */
wits_order wits_move_order(double dx, double dy);
/* Checks and copies the options that the order's kind takes, and ignores the rest. */
bool wits_copy_order_options(wits_order *order, const wits_order *given, wits_error *error);
/* Comes before the points are read, so that a front end allocates nothing for a bad route. */
bool wits_check_route_length(size_t count, wits_error *error);

#endif
