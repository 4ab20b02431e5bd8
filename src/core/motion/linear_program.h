/* Choosing a velocity under linear constraints: a linear program in two dimensions. */
#ifndef WITS_MOTION_LINEAR_PROGRAM_H
#define WITS_MOTION_LINEAR_PROGRAM_H

#include <stdint.h>

#include "core/base/geometry.h"

enum { WITS_MOST_CONSTRAINTS = 48 };

#define WITS_PARALLEL 1e-5F /* constraints at a smaller angle than this never cross */

/* Allows the velocities whose component along the unit vector `normal` is at least `least`. */
typedef struct wits_constraint {
    wits_vector normal;
    float least;
} wits_constraint;

/* The first `hard` constraints allow standing still, and are never violated. */
typedef struct wits_constraints {
    wits_constraint items[WITS_MOST_CONSTRAINTS + 1];
    uint32_t count, hard;
    float speed;
} wits_constraints;

/* Drops a constraint that no speed in reach can break. Branch-free, as that is unpredictable. */
static inline void wits_constraints_add(wits_constraints *constraints, wits_vector normal,
                                        float least) {
    constraints->items[constraints->count] = (wits_constraint){normal, least};
    constraints->count +=
        (constraints->count < WITS_MOST_CONSTRAINTS) & (least > -constraints->speed);
}

/* The allowed velocity nearest to the desired one. If none is allowed, the one whose worst
 * violation of a constraint is least. */
wits_vector wits_constraints_solve(const wits_constraints *constraints, wits_vector desired);

#endif
