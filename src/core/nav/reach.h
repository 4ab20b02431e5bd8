/* What a body can get to, by connected regions and the links between them, with no search. */
#ifndef WITS_NAV_REACH_H
#define WITS_NAV_REACH_H

#include "core/nav/grid.h"
#include "core/nav/level.h"

/* A grid as a body with some costs has it. It lasts for one query. */
typedef struct wits_ground {
    wits_level *level;
    wits_costs costs;
    wits_grid *grid;
    const uint8_t *tolls; /* NULL, or for each cell how many quarters are added to its cost */
} wits_ground;

/* The level must have a map. False without memory. */
bool wits_ground_init(wits_ground *ground, wits_level *level, wits_costs costs, float radius);

/* The index of the first link end at or after a node, in the order of rows. */
uint32_t wits_first_link_end(const wits_grid *grid, wits_grid_node node);
/* What it costs to leave by this end, or to arrive at it. INFINITY if the body may not. */
double wits_link_end_cost(const wits_ground *ground, const wits_link_end *end, bool arriving);

/* Both nodes are open. */
bool wits_reaches(const wits_ground *ground, wits_grid_node from, wits_grid_node to);
/* Of the nodes that `from` leads to, the nearest to a point, or `from` if none is within `range`
 * metres of it. Adds the work to `effort`. */
wits_grid_node wits_nearest_reachable(const wits_ground *ground, wits_grid_node from,
                                      wits_vector point, double range, uint32_t *effort);

#endif
