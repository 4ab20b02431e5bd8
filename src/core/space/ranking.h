/* Puts neighbours in order: by distance, then by id. Nothing here allocates. */
#ifndef WITS_SPACE_RANKING_H
#define WITS_SPACE_RANKING_H

#include <string.h>

#include "core/space/space.h"

enum { WITS_BATCH = 1024 }; /* so many neighbours fit comfortably on the stack */

static inline bool wits_is_nearer(wits_neighbour a, wits_neighbour b) {
    return a.squared_distance < b.squared_distance ||
           (a.squared_distance == b.squared_distance && a.agent.id < b.agent.id);
}

/* Swaps neighbours or entries whole: moved field by field, they stall the next load of them. */
static inline void wits_swap_16(void *a, void *b) {
    char spare[16];
    memcpy(spare, a, sizeof spare);
    memmove(a, b, sizeof spare);
    memcpy(b, spare, sizeof spare);
}

/* Writes the first `count` of a batch to another array, nearest first. */
void wits_rank_into(wits_neighbour *ranked, const wits_neighbour batch[WITS_BATCH], uint32_t count,
                    bool avx2);
void wits_rank(wits_neighbour *neighbours, uint32_t count, bool avx2);

/* A heap has its farthest neighbour first. */
void wits_make_heap(wits_neighbour *neighbours, uint32_t count);
void wits_replace_farthest(wits_neighbour *heap, uint32_t count, wits_neighbour nearer);

#endif
