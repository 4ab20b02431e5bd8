/* A query under way. It is shown entries, keeps the best, and narrows its limit as it learns. */
#ifndef WITS_SPACE_SEARCH_H
#define WITS_SPACE_SEARCH_H

#include "core/space/ranking.h"

/* An entry whose x is NaN is a gap, which no search finds. */
typedef struct wits_index_entry {
    wits_vector position;
    wits_handle agent;
} wits_index_entry;

static inline wits_index_entry wits_entry_of(const wits_space *space, uint32_t slot) {
    return (wits_index_entry){wits_space_position(space, slot), {slot, space->id[slot]}};
}

#define WITS_GAP ((wits_index_entry){.position.x = NAN})

/* Vector loads overrun, so every array of entries ends in so many gaps. */
enum { WITS_PADDING = 8 };

/* A rectangle of a grid's cells. Its first row is the entries from starts[0] up to starts[columns],
 * and each later row's starts are `stride` further on. */
typedef struct wits_cells {
    const uint32_t *starts;
    uint32_t columns, rows, stride;
} wits_cells;

typedef enum wits_search_goal {
    WITS_FIND_NEAREST,
    WITS_FIND_MANY,
    WITS_FIND_COUNT
} wits_search_goal;

typedef struct wits_search {
    wits_search_goal goal;
    bool avx2;
    wits_vector centre;
    uint32_t except;
    double limit;    /* nothing with a greater squared distance matters */
    uint64_t effort; /* the entries looked at */

    wits_neighbour *found; /* a heap once it is full */
    uint32_t count, capacity;
    wits_neighbour *batch; /* WITS_BATCH places for those in range, on their way to `found` */
    uint32_t waiting;
    bool culled; /* the first `capacity` of the batch are in order */
} wits_search;

/* The greatest squared distance whose root, rounded to a float, is at most `range`. */
static inline double wits_limit_of(float range) {
    if (!(range >= 0)) return -1;
    if (range == INFINITY) return INFINITY;
    union {
        float value;
        uint32_t bits;
    } next = {fabsf(range)};
    bool tie_rounds_up = next.bits++ & 1;
    double halfway = ((double)range + next.value) / 2;
    return halfway * halfway * (tie_rounds_up ? 1 - 0x1p-53 : 1);
}

void wits_search_cells(wits_search *search, const wits_index_entry *entries,
                       const wits_cells *cells);
void wits_search_slots(wits_search *search, const wits_space *space, const uint32_t *slots,
                       uint32_t count);
/* Thins or empties a batch, and lowers `limit` if enough have been found. */
void wits_search_make_room(wits_search *search);
/* Leaves the results of WITS_FIND_MANY in `found`, in order. */
void wits_search_finish(wits_search *search);

/* Brings `limit` up to date with all that the search has seen. */
static inline void wits_search_narrow(wits_search *search) {
    if (search->waiting > 0 && search->count + search->waiting >= search->capacity)
        wits_search_make_room(search);
}

static inline void wits_search_span(wits_search *search, const wits_index_entry *entries,
                                    uint32_t begin, uint32_t end) {
    uint32_t starts[] = {begin, end};
    wits_search_cells(search, entries, &(wits_cells){starts, .columns = 1, .rows = 1});
}

#endif
