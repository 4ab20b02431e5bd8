/* Where a search is heading, and an estimate of the cost from any node that is never too high. */
#ifndef WITS_NAV_GOAL_H
#define WITS_NAV_GOAL_H

#include <stdlib.h>

#include "core/nav/reach.h"

enum { WITS_MOST_SHORT_CUTS = 8 };

typedef struct wits_goal_area {
    wits_vector target;
    float within, radius; /* the area's and the body's */
} wits_goal_area;

/* A link that is cheaper than walking, and the least that it can cost to finish from its start. */
typedef struct wits_short_cut {
    wits_grid_node start;
    double cost;
} wits_short_cut;

typedef struct wits_path_goal {
    wits_grid_node node;
    wits_goal_area area; /* any node in it will do too, unless `within` is 0 */

    double step_cost; /* the least that a straight step costs */
    double slack;     /* in steps, how much nearer than `node` the area may be */
    wits_short_cut short_cuts[WITS_MOST_SHORT_CUTS];
    uint32_t short_cut_count;
    /* For the short cuts that are not listed: the least cost of a way through any of them, and the
     * least share of the cost of walking that any link costs. */
    double least_unlisted, least_share;
} wits_path_goal;

/* Fills in the estimate of a goal that has its node and area. `scratch` has room for a number for
 * each link end. */
void wits_goal_prepare(wits_path_goal *goal, const wits_ground *ground, double *scratch);
/* Where a body that has come to the node should stop, and whether that is in the area. */
bool wits_goal_area_spot(const wits_goal_area *area, const wits_ground *ground, wits_grid_node node,
                         wits_vector *spot);
bool wits_goal_area_holds(const wits_goal_area *area, const wits_ground *ground,
                          wits_grid_node node);

/* The steps between two nodes in the open, a diagonal one counting as √2. */
static inline double wits_octile(wits_grid_node a, wits_grid_node b) {
    int32_t across = abs(a.x - b.x), down = abs(a.y - b.y);
    return abs(across - down) + (across + down - abs(across - down)) * M_SQRT1_2;
}

static inline double wits_goal_estimate(const wits_path_goal *goal, wits_grid_node node) {
    double steps = wits_octile(node, goal->node) - goal->slack;
    double walk = steps > 0 ? steps * goal->step_cost : 0;
    if (goal->least_share == 1) return walk;
    double least = walk < goal->least_unlisted ? walk : goal->least_unlisted;
    for (uint32_t i = 0; i < goal->short_cut_count; i++) {
        const wits_short_cut *cut = &goal->short_cuts[i];
        double cost = wits_octile(node, cut->start) * goal->step_cost + cut->cost;
        least = cost < least ? cost : least;
    }
    walk *= goal->least_share;
    return walk > least ? walk : least;
}

#endif
