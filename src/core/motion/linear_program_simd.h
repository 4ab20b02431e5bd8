/* The linear program of linear_program.h, for eight bodies at once. Nearly always some velocity
 * obeys every constraint, and that case needs no branch. A lane that has none is handed to
 * wits_constraints_solve. */
#ifndef WITS_MOTION_LINEAR_PROGRAM_SIMD_H
#define WITS_MOTION_LINEAR_PROGRAM_SIMD_H

#include "core/motion/linear_program.h"
#include "core/motion/neighbours.h"
#include "core/motion/simd.h"

#define WITS_UNCONSTRAINED (-4 * WITS_HUGE) /* a `least` that every velocity obeys */

typedef struct wits_lane_constraint {
    floats x, y, least;
} wits_lane_constraint;

typedef struct wits_lane_constraints {
    wits_lane_constraint items[WITS_MOST_NEARBY];
    uint32_t count;
    floats speed;
} wits_lane_constraints;

/* How far along the edge of constraint `index`, from its middle, the earlier ones allow. */
WITS_ALWAYS_INLINE void bound_edge(const wits_lane_constraints *constraints, uint32_t index,
                                   floats *low, floats *high) {
    const wits_lane_constraint edge = constraints->items[index];
    floats middle_x = edge.x * edge.least, middle_y = edge.y * edge.least;
    for (const wits_lane_constraint *other = constraints->items; other < constraints->items + index;
         other++) {
        floats slope = other->y * edge.x - other->x * edge.y;
        floats needed = other->least - (other->x * middle_x + other->y * middle_y);
        /* A parallel constraint counts as one at a slight angle, and as slightly more lenient. */
        masks falls = SIGN(slope);
        floats steepness = WHERE((masks){0} + INT32_MAX, slope);
        needed -= WHERE(BELOW(steepness, ALL(WITS_PARALLEL)), WITS_PARALLEL * constraints->speed);
        RAISE(steepness, ALL(WITS_PARALLEL * WITS_PARALLEL));
        floats start = needed / steepness;
        RAISE(*low, CHOOSE(falls, ALL(-INFINITY), start));
        LOWER(*high, CHOOSE(falls, -start, ALL(INFINITY)));
    }
}

static inline wits_vector solve_lane(const wits_lane_constraints *constraints, int lane,
                                     wits_vector desired) {
    wits_constraints alone;
    alone.count = alone.hard = 0;
    alone.speed = constraints->speed[lane];
    for (const wits_lane_constraint *each = constraints->items;
         each < constraints->items + constraints->count; each++)
        wits_constraints_add(&alone, (wits_vector){each->x[lane], each->y[lane]},
                             each->least[lane]);
    return wits_constraints_solve(&alone, desired);
}

/* Replaces the desired velocity, which is within the speed, in the lanes that are `wanted`. */
WITS_ALWAYS_INLINE void wits_lane_constraints_solve(const wits_lane_constraints *constraints,
                                                    const masks *wanted, floats *x, floats *y) {
    const floats desired_x = *x, desired_y = *y;
    masks stuck = {0};
    for (uint32_t i = 0; i < constraints->count; i++) {
        const wits_lane_constraint edge = constraints->items[i];
        floats squared_half_chord =
            constraints->speed * constraints->speed - edge.least * edge.least;
        floats high = squared_half_chord;
        RAISE(high, ALL(0));
        take_roots(&high);
        floats low = -high, along = desired_y * edge.x - desired_x * edge.y;
        bound_edge(constraints, i, &low, &high);
        RAISE(along, low);
        LOWER(along, high);

        masks broken = *wanted & BELOW(edge.x * *x + edge.y * *y, edge.least);
        stuck |= broken &
                 (SIGN(squared_half_chord) | BELOW(high + WITS_PARALLEL * constraints->speed, low));
        *x = CHOOSE(broken, edge.x * edge.least - edge.y * along, *x);
        *y = CHOOSE(broken, edge.y * edge.least + edge.x * along, *y);
    }
    if (!any_lane(&stuck)) return;
    for (int lane = 0; lane < LANES; lane++) {
        if (!stuck[lane]) continue;
        wits_vector best =
            solve_lane(constraints, lane, (wits_vector){desired_x[lane], desired_y[lane]});
        (*x)[lane] = best.x, (*y)[lane] = best.y;
    }
}

#endif
