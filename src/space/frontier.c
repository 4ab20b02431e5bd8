#include "space/frontier.h"

#include <string.h>

/* A larger map wraps round the table, and cells that far apart share a slot. */
enum { WIDEST_TABLE = 1024 };

/* One less than the first power of two that is at least `count`. */
static uint32_t mask_for(uint64_t count) {
    uint32_t mask = 0;
    while (mask + 1 < count) mask = 2 * mask + 1;
    return mask;
}

static size_t slot_count(const wits_frontier *frontier) {
    return (size_t)(frontier->y_mask + 1) << frontier->y_shift;
}

static size_t block_size(const wits_frontier *frontier) {
    size_t buckets = (size_t)frontier->bucket_mask + 1;
    return buckets / 8 + (buckets + slot_count(frontier)) * sizeof(uint32_t);
}

bool wits_frontier_prepare(wits_frontier *frontier, const wits_allocator *allocator, int32_t width,
                           int32_t height) {
    if (frontier->filled) return true;
    frontier->x_mask = mask_for((uint64_t)width) % WIDEST_TABLE;
    frontier->y_mask = mask_for((uint64_t)height) % WIDEST_TABLE;
    frontier->y_shift = (uint32_t)__builtin_popcount(frontier->x_mask);

    /* A jump straight away from the goal adds twice its length to the estimate. */
    uint64_t longest_jump = (uint64_t)(width > height ? width : height) * WITS_DIAGONAL_COST;
    frontier->bucket_mask = mask_for((2 * longest_jump >> WITS_BUCKET_SHIFT) + 64);

    frontier->filled = wits_allocate(allocator, block_size(frontier));
    if (!frontier->filled) return false;
    frontier->buckets = (uint32_t *)(frontier->filled + (frontier->bucket_mask + 1) / 64);
    frontier->slots = frontier->buckets + frontier->bucket_mask + 1;
    return true;
}

void wits_frontier_release(wits_frontier *frontier, const wits_allocator *allocator) {
    WITS_RELEASE(allocator, &frontier->nodes);
    wits_free(allocator, frontier->filled, block_size(frontier));
    *frontier = (wits_frontier){0};
}

void wits_frontier_restart(wits_frontier *frontier, uint64_t estimate) {
    for (uint64_t word = frontier->lowest / 64; word <= frontier->highest / 64; word++) {
        uint32_t first = (uint32_t)(word * 64) & frontier->bucket_mask;
        for (uint64_t *bits = &frontier->filled[first / 64]; *bits; *bits &= *bits - 1)
            frontier->buckets[first + (uint32_t)__builtin_ctzll(*bits)] = 0;
    }
    frontier->lowest = frontier->highest = estimate >> WITS_BUCKET_SHIFT;

    frontier->base += frontier->nodes.count;
    frontier->nodes.count = 1;
    if (frontier->base > UINT32_MAX / 2) {
        memset(frontier->slots, 0, slot_count(frontier) * sizeof *frontier->slots);
        frontier->base = 0;
    }
}
