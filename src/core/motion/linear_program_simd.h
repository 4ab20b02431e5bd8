/* The linear program of limits.h, for eight bodies at once. Nearly always some velocity obeys every
 * limit, and that case needs no branch. A lane that has none is handed to wits_limits_solve. */
#ifndef WITS_MOTION_LINEAR_PROGRAM_SIMD_H
#define WITS_MOTION_LINEAR_PROGRAM_SIMD_H

#include "core/motion/linear_program.h"
#include "core/motion/neighbours.h"
#include "core/motion/simd.h"

#define WITS_NO_LIMIT (-4 * WITS_HUGE) /* a `least` that every velocity obeys */

typedef struct wits_lane_limit {
    floats x, y, least;
} wits_lane_limit;

typedef struct wits_lane_limits {
    wits_lane_limit items[WITS_MOST_ENCOUNTERS];
    uint32_t count;
    floats speed;
} wits_lane_limits;

/* How far along the edge of limit `index`, from its middle, the earlier ones allow. */
WITS_ALWAYS_INLINE void bound_edge(const wits_lane_limits *limits, uint32_t index, floats *low,
                                   floats *high) {
    const wits_lane_limit edge = limits->items[index];
    floats middle_x = edge.x * edge.least, middle_y = edge.y * edge.least;
    for (const wits_lane_limit *other = limits->items; other < limits->items + index; other++) {
        floats slope = other->y * edge.x - other->x * edge.y;
        floats needed = other->least - (other->x * middle_x + other->y * middle_y);
        /* A parallel limit counts as one at a slight angle, and as slightly more lenient. */
        masks falls = SIGN(slope);
        floats steepness = WHERE((masks){0} + INT32_MAX, slope);
        needed -= WHERE(BELOW(steepness, ALL(WITS_PARALLEL)), WITS_PARALLEL * limits->speed);
        RAISE(steepness, ALL(WITS_PARALLEL * WITS_PARALLEL));
        floats start = needed / steepness;
        RAISE(*low, CHOOSE(falls, ALL(-INFINITY), start));
        LOWER(*high, CHOOSE(falls, -start, ALL(INFINITY)));
    }
}

static inline wits_vector solve_lane(const wits_lane_limits *limits, int lane, wits_vector wish) {
    wits_limits alone;
    alone.count = alone.firm = 0;
    alone.speed = limits->speed[lane];
    for (const wits_lane_limit *each = limits->items; each < limits->items + limits->count; each++)
        wits_limits_add(&alone, (wits_vector){each->x[lane], each->y[lane]}, each->least[lane]);
    return wits_limits_solve(&alone, wish);
}

/* Replaces the wish, which is within the speed, in the lanes that are `wanted`. */
WITS_ALWAYS_INLINE void wits_lane_limits_solve(const wits_lane_limits *limits, const masks *wanted,
                                               floats *x, floats *y) {
    const floats wish_x = *x, wish_y = *y;
    masks stuck = {0};
    for (uint32_t i = 0; i < limits->count; i++) {
        const wits_lane_limit edge = limits->items[i];
        floats squared_half_chord = limits->speed * limits->speed - edge.least * edge.least;
        floats high = squared_half_chord;
        RAISE(high, ALL(0));
        take_roots(&high);
        floats low = -high, along = wish_y * edge.x - wish_x * edge.y;
        bound_edge(limits, i, &low, &high);
        RAISE(along, low);
        LOWER(along, high);

        masks broken = *wanted & BELOW(edge.x * *x + edge.y * *y, edge.least);
        stuck |=
            broken & (SIGN(squared_half_chord) | BELOW(high + WITS_PARALLEL * limits->speed, low));
        *x = CHOOSE(broken, edge.x * edge.least - edge.y * along, *x);
        *y = CHOOSE(broken, edge.y * edge.least + edge.x * along, *y);
    }
    if (!any_lane(&stuck)) return;
    for (int lane = 0; lane < LANES; lane++) {
        if (!stuck[lane]) continue;
        wits_vector best = solve_lane(limits, lane, (wits_vector){wish_x[lane], wish_y[lane]});
        (*x)[lane] = best.x, (*y)[lane] = best.y;
    }
}

#endif
