#include "core/world/orders.h"

const char *const WITS_ORDER_NAMES[] = {"stop", "move",  "seek",   "pursue", "go_to",
                                        "flee", "evade", "follow", "wander", "flock"};

#define KIND(name) (1U << WITS_ORDER_##name)
#define OPTION(name, type, member, range, kinds)                                                   \
    { {name, name, WITS_SETTING_##type, offsetof(wits_order, member), range}, kinds }

/* Lua needs nothing more for a new option; the C API needs a member in wits_order_desc, which
 * api/orders.c copies. */
const wits_order_option WITS_ORDER_OPTIONS[] = {
    OPTION("loop", BOOLEAN, route.loop, NULL, KIND(FOLLOW)),
    OPTION("within", NUMBER, within, &WITS_SIZE,
           KIND(SEEK) | KIND(PURSUE) | KIND(GO_TO) | KIND(FOLLOW)),
    OPTION("partial", BOOLEAN, partial, NULL, KIND(GO_TO)),
    OPTION("separation", NUMBER, flock.separation, &WITS_SIZE, KIND(FLOCK)),
    OPTION("alignment", NUMBER, flock.alignment, &WITS_SIZE, KIND(FLOCK)),
    OPTION("cohesion", NUMBER, flock.cohesion, &WITS_SIZE, KIND(FLOCK)),
};

wits_order wits_move_order(double dx, double dy) {
    double length = fmax(sqrt(dx * dx + dy * dy), 1);
    return (wits_order){.kind = WITS_ORDER_MOVE,
                        .target.point = {(float)(dx / length), (float)(dy / length)}};
}

bool wits_copy_order_options(wits_order *order, const wits_order *given, wits_error *error) {
    for (size_t i = 0; i < WITS_ORDER_OPTION_COUNT; i++) {
        const wits_setting *setting = &WITS_ORDER_OPTIONS[i].setting;
        if (wits_order_takes(order->kind, &WITS_ORDER_OPTIONS[i]) &&
            !wits_setting_set(setting, order, wits_setting_get(setting, given), error))
            return false;
    }
    return true;
}

bool wits_check_route_length(size_t count, wits_error *error) {
    if (count == 0)
        return wits_fail(error, WITS_INVALID, "the route is empty: it needs at least one point");
    return count <= WITS_MOST_POINTS ||
           wits_fail_limit(error, NULL, "points in a route", WITS_MOST_POINTS);
}
