/* Seidel's method. Constraints are added one at a time. When the best velocity so far violates the
 * new one, the next best lies on its edge, which leaves a problem in one dimension. */
#include "core/motion/linear_program.h"

/* To get near `desired`; or, if `farthest`, to get as far as possible along that unit vector. */
typedef struct objective {
    wits_vector desired;
    bool farthest;
} objective;

static float violation(wits_constraint constraint, wits_vector velocity) {
    return constraint.least - wits_dot(constraint.normal, velocity);
}

/* The best velocity on the edge of constraint `index` that the earlier ones allow, if any. */
static bool best_on_edge(const wits_constraints *constraints, uint32_t index, objective aim,
                         wits_vector *best) {
    wits_constraint edge = constraints->items[index];
    float squared_half_chord = constraints->speed * constraints->speed - edge.least * edge.least;
    if (squared_half_chord < 0) return false;
    wits_vector middle = wits_scale(edge.normal, edge.least), along = wits_right_of(edge.normal);
    float high = sqrtf(squared_half_chord), low = -high;
    for (uint32_t i = 0; i < index; i++) {
        float slope = wits_dot(constraints->items[i].normal, along);
        float needed = violation(constraints->items[i], middle);
        if (slope > WITS_PARALLEL) low = wits_most(low, needed / slope);
        else if (slope < -WITS_PARALLEL) high = wits_least(high, needed / slope);
        else if (needed > WITS_PARALLEL * constraints->speed) return false;
    }
    if (low > high + WITS_PARALLEL * constraints->speed) return false;
    float wanted = wits_dot(aim.desired, along);
    if (aim.farthest) wanted = wanted > 0 ? high : low;
    *best = wits_add_scaled(middle, along, wits_clamp(wanted, low, high));
    return true;
}

/* Returns how many of the constraints, from the first, `*best` obeys. */
static uint32_t optimise(const wits_constraints *constraints, objective aim, wits_vector *best) {
    *best = aim.farthest ? wits_scale(aim.desired, constraints->speed)
                         : wits_shorten(aim.desired, constraints->speed * (1 + 1e-6F));
    for (uint32_t i = 0; i < constraints->count; i++)
        if (violation(constraints->items[i], *best) > 0 && !best_on_edge(constraints, i, aim, best))
            return i;
    return constraints->count;
}

/* The velocity that breaks constraint `index` least, while it breaks no earlier one by more. */
static wits_vector minimise_violation(const wits_constraints *constraints, uint32_t index,
                                      wits_vector so_far) {
    wits_constraint worst = constraints->items[index];
    wits_constraints fair;
    fair.speed = constraints->speed;
    for (fair.count = 0; fair.count < constraints->hard; fair.count++)
        fair.items[fair.count] = constraints->items[fair.count];
    for (uint32_t i = constraints->hard; i < index; i++) {
        wits_vector normal = wits_subtract(constraints->items[i].normal, worst.normal);
        float length = wits_length(normal);
        if (length > WITS_PARALLEL)
            wits_constraints_add(&fair, wits_scale(normal, 1 / length),
                                 (constraints->items[i].least - worst.least) / length);
    }
    wits_vector best;
    return optimise(&fair, (objective){worst.normal, true}, &best) == fair.count ? best : so_far;
}

wits_vector wits_constraints_solve(const wits_constraints *constraints, wits_vector desired) {
    wits_vector best;
    uint32_t obeyed = optimise(constraints, (objective){desired, false}, &best);
    if (obeyed < constraints->hard) return (wits_vector){0}; /* only by rounding */
    float worst = 0;
    for (uint32_t i = obeyed; i < constraints->count; i++) {
        if (violation(constraints->items[i], best) <= worst) continue;
        best = minimise_violation(constraints, i, best);
        worst = violation(constraints->items[i], best);
    }
    return best;
}
