/* Choosing a velocity under linear limits: a linear program in two dimensions. */
#ifndef WITS_MOTION_LINEAR_PROGRAM_H
#define WITS_MOTION_LINEAR_PROGRAM_H

#include <stdint.h>

#include "core/base/geometry.h"

enum { WITS_MOST_LIMITS = 48 };

#define WITS_PARALLEL 1e-5F /* limits at a smaller angle than this never cross */

/* Allows the velocities whose component along the unit vector `normal` is at least `least`. */
typedef struct wits_limit {
    wits_vector normal;
    float least;
} wits_limit;

/* The first `firm` limits allow standing still, and are never broken. */
typedef struct wits_limits {
    wits_limit items[WITS_MOST_LIMITS + 1];
    uint32_t count, firm;
    float speed;
} wits_limits;

/* Drops a limit that no speed in reach can break. No pattern tells which, so there is no branch. */
static inline void wits_limits_add(wits_limits *limits, wits_vector normal, float least) {
    limits->items[limits->count] = (wits_limit){normal, least};
    limits->count += (limits->count < WITS_MOST_LIMITS) & (least > -limits->speed);
}

/* The allowed velocity nearest to the wish. If none is allowed, the one whose worst breach of a
 * limit is least. */
wits_vector wits_limits_solve(const wits_limits *limits, wits_vector wish);

#endif
