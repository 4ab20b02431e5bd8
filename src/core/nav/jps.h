/* Jump point search (Harabor and Grastien). Of all equal paths it follows only
 * those that take their diagonal steps first, so it need stop only just past the corners of walls.
 *
 * Jumps do not depend on the goal, so each is cached once found, and later searches run over a
 * small graph. The cache never changes a search's result or its effort, only its speed. */
#ifndef WITS_NAV_JPS_H
#define WITS_NAV_JPS_H

#include "core/nav/lattice.h"

/* Whole numbers, so that equal paths tie exactly. Their ratio is √2 to ten digits. */
enum { WITS_STRAIGHT_COST = 80782, WITS_DIAGONAL_COST = 114243 };

/* A diagonal stops after this many steps, so that a short path does not scan an open field. */
enum { WITS_LONGEST_DIAGONAL = 16 };

/* The eight directions of arrival at a jump point. The start has none. */
enum { WITS_DIRECTIONS = 8, WITS_NO_DIRECTION = WITS_DIRECTIONS };

/* A cell where jumps end. It is known by its index, and 0 means none. */
typedef struct wits_jump_point {
    uint64_t cost;
    uint32_t search; /* the one that `cost`, `parent`, `direction` and `queued` belong to */
    uint32_t parent;
    int16_t x, y;
    uint8_t direction;
    bool queued;
    uint32_t next_in_slot;
} wits_jump_point;

/* A list is a head and then its jumps, each some diagonal steps and then some straight ones. */
typedef union wits_jump {
    struct {
        uint32_t count, scans;
    } head;
    struct {
        uint32_t cost;
        unsigned to : 29, direction : 3;
    };
} wits_jump;

/* Where a jump point's list starts, for each direction of arrival; 0 if it is not cached. */
typedef struct wits_cached_lists {
    uint32_t starts[WITS_DIRECTIONS];
} wits_cached_lists;

/* It starts with the first four members set, and the rest zero. */
typedef struct wits_jps {
    const wits_allocator *allocator;
    const wits_bit_rows *rows, *columns;
    wits_lattice *lattice; /* which fills those in; NULL if they are always complete */
    WITS_ARRAY(wits_jump_point) jump_points;
    WITS_ARRAY(wits_cached_lists) cached; /* for the earliest jump points */
    WITS_ARRAY(wits_jump) lists;
    uint32_t search;
    const void *searcher; /* whose search is under way, if any */

    /* The map is wrapped round a table of slots, each the head of a chain of jump points. An entry
     * counts from `base`, so that raising it empties the table. It grows with their number. */
    uint32_t *slots;
    uint32_t base, side_bits; /* it is a square, and its side is 1 << side_bits */
} wits_jps;

/* Begins a search, and gives the start's jump point; 0 without memory. */
uint32_t wits_jps_begin(wits_jps *jps, const void *searcher, wits_grid_node start);
/* Any open node as a jump point; 0 without memory. It may move the jump points and the lists. */
uint32_t wits_jps_point_at(wits_jps *jps, wits_grid_node node);
/* Ends a search, and gives back the memory of an unusually large one. */
void wits_jps_end(wits_jps *jps);
/* Frees the cache, which ends the search that is under way. It can be used again. */
void wits_jps_release(wits_jps *jps);
size_t wits_jps_size(const wits_jps *jps);
/* Call after cells of the rows have changed. It ends the search that is under way. */
void wits_jps_clear(wits_jps *jps);

/* Finds the jumps that follow the jump point's direction of arrival. NULL without memory. The list
 * lasts until the next call, which may also move the jump points. */
const wits_jump *wits_jps_find_successors(wits_jps *jps, uint32_t jump_point);

static inline const wits_jump *wits_jps_successors(wits_jps *jps, uint32_t jump_point) {
    unsigned direction = jps->jump_points.items[jump_point].direction;
    bool is_cached = jump_point < jps->cached.count && direction != WITS_NO_DIRECTION;
    uint32_t list = is_cached ? jps->cached.items[jump_point].starts[direction] : 0;
    return list ? &jps->lists.items[list] : wits_jps_find_successors(jps, jump_point);
}

#endif
