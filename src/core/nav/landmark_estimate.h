/* What landmarks.h gives a search: a cost from any node to one goal that is never too high. */
#ifndef WITS_NAV_LANDMARK_ESTIMATE_H
#define WITS_NAV_LANDMARK_ESTIMATE_H

#include <math.h>

#include "core/nav/bit_rows.h"

enum { WITS_MOST_LANDMARKS = 8, WITS_LANDMARK_BAND = 8 };

/* The cost of the way between a node and each landmark; 0 if there is none. */
typedef struct wits_landmark_costs {
    float to[WITS_MOST_LANDMARKS];
} wits_landmark_costs;

typedef struct wits_landmark_estimate {
    const wits_landmark_costs *costs; /* by wits_landmark_index; NULL without landmarks */
    ptrdiff_t width;
    wits_landmark_costs goal; /* NaN for a landmark that is not ready */
    double rounding;          /* the most by which floats may overstate a difference */
    size_t count;             /* of the costs */
    bool suffices;            /* the direct estimate is too far below it to be worth working out */
} wits_landmark_estimate;

/* A table goes by bands of rows, and down each column of a band, so that nodes that are near each
 * other are near in memory too. */
static inline size_t wits_landmark_index(ptrdiff_t width, wits_grid_node node) {
    size_t down = (size_t)node.y % WITS_LANDMARK_BAND;
    return ((size_t)node.y - down) * (size_t)width + (size_t)node.x * WITS_LANDMARK_BAND + down;
}

/* The table is larger than the caches, so a search asks early for the nodes that it is nearing. The
 * node may be off the grid. */
static inline void wits_landmark_prefetch(const wits_landmark_estimate *estimate,
                                          wits_grid_node node) {
    size_t index = wits_landmark_index(estimate->width, node);
    if (index < estimate->count) __builtin_prefetch(&estimate->costs[index]);
}

/* The two halves are taken side by side so that the compiler can use vector instructions. */
static inline double wits_landmark_estimate_at(const wits_landmark_estimate *estimate,
                                               wits_grid_node node) {
    enum { LANES = 4 };
    const float *costs = estimate->costs[wits_landmark_index(estimate->width, node)].to;
    float most[LANES] = {0};
#pragma GCC unroll 4
    for (int first = 0; first < WITS_MOST_LANDMARKS; first += LANES)
        for (int i = 0; i < LANES; i++) {
            float difference = fabsf(costs[first + i] - estimate->goal.to[first + i]);
            most[i] = difference > most[i] ? difference : most[i];
        }
    float low = most[0] > most[1] ? most[0] : most[1], high = most[2] > most[3] ? most[2] : most[3];
    return (low > high ? low : high) - estimate->rounding;
}

#endif
