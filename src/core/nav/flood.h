/* Dijkstra's algorithm over a whole grid, for estimates. Its costs are whole numbers, rounded down,
 * and it crosses links both ways. So they are never too high, and it is faster than a node search.
 */
#ifndef WITS_NAV_FLOOD_H
#define WITS_NAV_FLOOD_H

#include "core/nav/bucket_queue.h"
#include "core/nav/reach.h"

#define WITS_NOT_FLOODED UINT32_MAX

typedef struct wits_flood_node {
    uint32_t cost;      /* 0 for a closed node, so that no step gains by entering it */
    uint16_t half_step; /* what half of a straight step costs here; 0 for a closed node */
    bool has_link, is_queued;
} wits_flood_node;

/* It starts with its allocator set, and the rest zero. It serves one ground until it is released.
 */
typedef struct wits_flood {
    const wits_allocator *allocator;
    WITS_ARRAY(wits_flood_node) nodes; /* row by row, with a closed border */
    int32_t stride, rows_loaded;
    uint32_t origin;
    double unit; /* the cost that 1 stands for */
    wits_buckets queue;
    bool is_finished;
} wits_flood;

void wits_flood_release(wits_flood *flood);
/* Each cost of the flood before must have been taken. These two are false without memory. */
bool wits_flood_start(wits_flood *flood, const wits_ground *ground, wits_grid_node origin);
/* Goes further, for an effort of at most about `budget`, which it adds to `effort`. */
bool wits_flood_spread(wits_flood *flood, const wits_ground *ground, uint64_t budget,
                       uint32_t *effort);

static inline uint32_t wits_flood_index(const wits_flood *flood, wits_grid_node node) {
    return (uint32_t)((node.y + 1) * flood->stride + node.x + 1);
}

/* A node's cost in a finished flood, or WITS_NOT_FLOODED. The flood forgets it. */
static inline uint32_t wits_flood_take(wits_flood *flood, wits_grid_node at) {
    wits_flood_node *node = &flood->nodes.items[wits_flood_index(flood, at)];
    if (!node->half_step) return WITS_NOT_FLOODED;
    uint32_t cost = node->cost;
    node->cost = WITS_NOT_FLOODED;
    return cost;
}

#endif
