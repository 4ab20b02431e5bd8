/* The jumps of jump point search (Harabor and Grastien). Of all equal paths it follows only those
 * that take their diagonal steps first, so it need stop only just past the corners of walls.
 *
 * Jumps do not depend on the goal, so each is kept once found, and later searches run over a small
 * graph. What is kept never changes a search's result or its effort, only its speed. */
#ifndef WITS_NAV_JPS_H
#define WITS_NAV_JPS_H

#include "core/nav/bit_rows.h"

/* Whole numbers, so that equal paths tie exactly. Their ratio is √2 to ten digits. */
enum { WITS_STRAIGHT_COST = 80782, WITS_DIAGONAL_COST = 114243 };

/* A diagonal stops after this many steps, so that a short path does not scan an open field. */
enum { WITS_LONGEST_DIAGONAL = 16 };

/* The eight ways to arrive at a place, and then the start's lack of one. */
enum { WITS_WAYS = 8, WITS_NO_WAY = WITS_WAYS };

/* A cell where jumps end. Places are named by their index, and place 0 is none. */
typedef struct wits_place {
    uint64_t cost;
    uint32_t search; /* the one that `cost`, `parent`, `way` and `queued` belong to */
    uint32_t parent;
    int16_t x, y;
    uint8_t way;
    bool queued;
    uint32_t next_in_slot;
} wits_place;

/* A list is a head and then its jumps, each some diagonal steps and then some straight ones. */
typedef union wits_jump {
    struct {
        uint32_t count, scans;
    } head;
    struct {
        uint32_t to;
        unsigned cost : 29, way : 3;
    };
} wits_jump;

/* Where a place's list starts, for each way of arriving; 0 if it is not kept. */
typedef struct wits_kept_lists {
    uint32_t starts[WITS_WAYS];
} wits_kept_lists;

typedef struct wits_jumps {
    const wits_allocator *allocator;
    const wits_bit_rows *rows;
    wits_bit_rows columns;
    WITS_ARRAY(wits_place) places;
    WITS_ARRAY(wits_kept_lists) kept; /* for the earliest places */
    WITS_ARRAY(wits_jump) lists;
    uint32_t search;

    /* The map is wrapped round a table of slots, each the head of a chain of places. An entry
     * counts from `base`, so that raising it empties the table. */
    uint32_t *slots;
    uint32_t base, x_mask, y_mask, y_shift;
} wits_jumps;

/* Begins a search, and gives the start's place; 0 without memory. Borrows both pointers. */
uint32_t wits_jumps_begin(wits_jumps *jumps, const wits_allocator *allocator,
                          const wits_bit_rows *rows, int32_t x, int32_t y);
/* Ends a search, and gives back the memory of an unusually large one. */
void wits_jumps_end(wits_jumps *jumps);
void wits_jumps_release(wits_jumps *jumps);
/* Call after a cell of the rows has changed. */
void wits_jumps_touch(wits_jumps *jumps, int32_t x, int32_t y);

/* Finds the jumps that follow the place's way of arriving. NULL without memory. The list lasts
 * until the next call, which may also move the places. */
const wits_jump *wits_jumps_find(wits_jumps *jumps, uint32_t place);

static inline const wits_jump *wits_jumps_from(wits_jumps *jumps, uint32_t place) {
    unsigned way = jumps->places.items[place].way;
    bool is_kept = place < jumps->kept.count && way != WITS_NO_WAY;
    uint32_t list = is_kept ? jumps->kept.items[place].starts[way] : 0;
    return list ? &jumps->lists.items[list] : wits_jumps_find(jumps, place);
}

#endif
