/* Limits are added one at a time. When the best velocity so far breaks the new one, the next best
 * lies on that limit's edge, which leaves a problem in one dimension (Seidel's method). */
#include "core/motion/linear_program.h"

/* To get near `wish`; or, if `farthest`, to get as far as possible along that unit vector. */
typedef struct objective {
    wits_vector wish;
    bool farthest;
} objective;

static float breach(wits_limit limit, wits_vector velocity) {
    return limit.least - wits_dot(limit.normal, velocity);
}

/* The best velocity on the edge of limit `index` that the earlier ones allow, if there is one. */
static bool best_on_edge(const wits_limits *limits, uint32_t index, objective aim,
                         wits_vector *best) {
    wits_limit edge = limits->items[index];
    float squared_half_chord = limits->speed * limits->speed - edge.least * edge.least;
    if (squared_half_chord < 0) return false;
    wits_vector middle = wits_scale(edge.normal, edge.least), along = wits_right_of(edge.normal);
    float high = sqrtf(squared_half_chord), low = -high;
    for (uint32_t i = 0; i < index; i++) {
        float slope = wits_dot(limits->items[i].normal, along);
        float needed = breach(limits->items[i], middle);
        if (slope > WITS_PARALLEL) low = wits_most(low, needed / slope);
        else if (slope < -WITS_PARALLEL) high = wits_least(high, needed / slope);
        else if (needed > WITS_PARALLEL * limits->speed) return false;
    }
    if (low > high + WITS_PARALLEL * limits->speed) return false;
    float wanted = wits_dot(aim.wish, along);
    if (aim.farthest) wanted = wanted > 0 ? high : low;
    *best = wits_add_scaled(middle, along, wits_clamp(wanted, low, high));
    return true;
}

/* Returns how many of the limits, from the first, `*best` obeys. */
static uint32_t optimise(const wits_limits *limits, objective aim, wits_vector *best) {
    *best = aim.farthest ? wits_scale(aim.wish, limits->speed)
                         : wits_shorten(aim.wish, limits->speed * (1 + 1e-6F));
    for (uint32_t i = 0; i < limits->count; i++)
        if (breach(limits->items[i], *best) > 0 && !best_on_edge(limits, i, aim, best)) return i;
    return limits->count;
}

/* The velocity that breaks limit `index` least, while it breaks no earlier one by more. */
static wits_vector share_breach(const wits_limits *limits, uint32_t index, wits_vector so_far) {
    wits_limit worst = limits->items[index];
    wits_limits fair;
    fair.speed = limits->speed;
    for (fair.count = 0; fair.count < limits->firm; fair.count++)
        fair.items[fair.count] = limits->items[fair.count];
    for (uint32_t i = limits->firm; i < index; i++) {
        wits_vector normal = wits_subtract(limits->items[i].normal, worst.normal);
        float length = wits_length(normal);
        if (length > WITS_PARALLEL)
            wits_limits_add(&fair, wits_scale(normal, 1 / length),
                            (limits->items[i].least - worst.least) / length);
    }
    wits_vector best;
    return optimise(&fair, (objective){worst.normal, true}, &best) == fair.count ? best : so_far;
}

wits_vector wits_limits_solve(const wits_limits *limits, wits_vector wish) {
    wits_vector best;
    uint32_t obeyed = optimise(limits, (objective){wish, false}, &best);
    if (obeyed < limits->firm) return (wits_vector){0}; /* only by rounding */
    float worst = 0;
    for (uint32_t i = obeyed; i < limits->count; i++) {
        if (breach(limits->items[i], best) <= worst) continue;
        best = share_breach(limits, i, best);
        worst = breach(limits->items[i], best);
    }
    return best;
}
