/* The memory of an A* search over cells: the best way known to each, and a queue of buckets. It is
 * kept from one search to the next, and its size follows the nodes found rather than the map. */
#ifndef WITS_SPACE_FRONTIER_H
#define WITS_SPACE_FRONTIER_H

#include "base/memory.h"

/* Whole numbers, so that equal paths tie exactly. Their ratio is √2 to eleven digits. */
enum { WITS_STRAIGHT_COST = 80782, WITS_DIAGONAL_COST = 114243 };

/* Estimates within 2^14, a fifth of a cell, share a bucket and leave it newest first. A node taken
 * too early is simply found again by its better way. */
enum { WITS_BUCKET_SHIFT = 14 };

/* Nodes are named by their index, and node 0 is none. */
typedef struct wits_node {
    uint64_t cost;
    uint32_t parent, next_queued, next_in_slot;
    int16_t x, y;
    int8_t dx, dy; /* the last step; both zero at the start */
    bool outdone;
} wits_node;

typedef struct wits_frontier {
    WITS_ARRAY(wits_node) nodes;

    /* The map is wrapped round a table of slots, each the head of a list of nodes. An entry counts
     * from `base`, which grows with each search, so that older entries are void. */
    uint32_t *slots;
    uint32_t base, x_mask, y_mask, y_shift;

    /* A ring, longer than any one jump can add to an estimate. */
    uint32_t *buckets;
    uint64_t *filled; /* a bit for each bucket that holds a node */
    uint32_t bucket_mask;
    uint64_t lowest, highest; /* bucket numbers, before wrapping */
} wits_frontier;

/* False without memory. */
bool wits_frontier_prepare(wits_frontier *frontier, const wits_allocator *allocator, int32_t width,
                           int32_t height);
void wits_frontier_release(wits_frontier *frontier, const wits_allocator *allocator);
/* Forgets the last search. No estimate to come is below this one. */
void wits_frontier_restart(wits_frontier *frontier, uint64_t estimate);

/* The caller has reserved room in `nodes`. */
static inline uint32_t wits_frontier_add(wits_frontier *frontier, wits_node node) {
    frontier->nodes.items[frontier->nodes.count] = node;
    return frontier->nodes.count++;
}

/* Adds the node if it is the best way yet to its cell; otherwise gives 0. */
static inline uint32_t wits_frontier_improve(wits_frontier *frontier, wits_node node) {
    uint32_t *slot = &frontier->slots[((uint32_t)node.y & frontier->y_mask) << frontier->y_shift |
                                      ((uint32_t)node.x & frontier->x_mask)];
    node.next_in_slot = *slot > frontier->base ? *slot - frontier->base : 0;
    for (uint32_t index = node.next_in_slot; index;) {
        wits_node *known = &frontier->nodes.items[index];
        if (known->x == node.x && known->y == node.y) {
            if (known->cost <= node.cost) return 0;
            known->outdone = true;
            break;
        }
        index = known->next_in_slot;
    }
    *slot = frontier->base + frontier->nodes.count;
    return wits_frontier_add(frontier, node);
}

static inline void wits_frontier_queue(wits_frontier *frontier, uint32_t index, uint64_t estimate) {
    uint64_t number = estimate >> WITS_BUCKET_SHIFT;
    uint32_t bucket = (uint32_t)number & frontier->bucket_mask;
    frontier->nodes.items[index].next_queued = frontier->buckets[bucket];
    frontier->buckets[bucket] = index;
    frontier->filled[bucket / 64] |= 1ULL << bucket % 64;
    if (number > frontier->highest) frontier->highest = number;
}

/* A node from the lowest bucket, or 0 when none can have an estimate below `bound`. */
static inline uint32_t wits_frontier_take(wits_frontier *frontier, uint64_t bound) {
    while (frontier->lowest <= frontier->highest && frontier->lowest << WITS_BUCKET_SHIFT < bound) {
        uint32_t bucket = (uint32_t)frontier->lowest & frontier->bucket_mask;
        uint32_t index = frontier->buckets[bucket];
        if (index) {
            frontier->buckets[bucket] = frontier->nodes.items[index].next_queued;
            return index;
        }
        uint64_t later = (frontier->filled[bucket / 64] &= ~(1ULL << bucket % 64)) >> bucket % 64;
        frontier->lowest += later ? (uint32_t)__builtin_ctzll(later) : 64 - bucket % 64;
    }
    return 0;
}

#endif
