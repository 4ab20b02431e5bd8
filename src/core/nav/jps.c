#include "core/nav/jps.h"

#include "core/base/inline.h"

enum {
    WIDEST_TABLE = 1024,      /* a larger map wraps round it */
    MOST_KEPT_PLACES = 32768, /* more would gain little, and weigh on every snapshot */
    MOST_KEPT_JUMPS = 8 * MOST_KEPT_PLACES,
    MOST_SPARE_PLACES = 8 * MOST_KEPT_PLACES,
    LONGEST_LIST = 1 + 4 + 4 * (2 * WITS_LONGEST_DIAGONAL + 1)
};

enum { RIGHT, LEFT, DOWN, UP, DOWN_RIGHT, DOWN_LEFT, UP_RIGHT, UP_LEFT };

typedef struct cell {
    int32_t x, y;
} cell;

/* The making of one list, for which there is room. */
typedef struct survey {
    wits_jumps *jumps;
    wits_bit_rows rows, columns;
    wits_jump *next;
    uint32_t scans;
} survey;

static size_t table_size(const wits_jumps *jumps) {
    return ((size_t)(jumps->y_mask + 1) << jumps->y_shift) * sizeof *jumps->slots;
}

static void forget(wits_jumps *jumps) {
    jumps->base += jumps->places.count;
    jumps->places.count = jumps->lists.count = 1;
    jumps->kept.count = jumps->search = 0;
    if (jumps->base > UINT32_MAX / 2) {
        memset(jumps->slots, 0, table_size(jumps));
        jumps->base = 0;
    }
}

static uint32_t mask_for(int32_t side) {
    return (UINT32_MAX >> __builtin_clz((uint32_t)(side - 1) | 1)) % WIDEST_TABLE;
}

static bool prepare(wits_jumps *jumps) {
    const wits_bit_rows *rows = jumps->rows;
    if (!jumps->columns.origin && !wits_bit_rows_transpose(&jumps->columns, jumps->allocator, rows))
        return false;
    jumps->x_mask = mask_for(rows->width);
    jumps->y_mask = mask_for(rows->height);
    jumps->y_shift = (uint32_t)__builtin_popcount(jumps->x_mask);
    jumps->slots = wits_allocate(jumps->allocator, table_size(jumps));
    forget(jumps);
    return jumps->slots;
}

static bool make_room(wits_jumps *jumps) {
    return WITS_RESERVE(jumps->allocator, &jumps->places, jumps->places.count + LONGEST_LIST) &&
           WITS_RESERVE(jumps->allocator, &jumps->lists, jumps->lists.count + LONGEST_LIST);
}

static inline uint32_t place_at(wits_jumps *jumps, cell at) {
    uint32_t *slot = &jumps->slots[((uint32_t)at.y & jumps->y_mask) << jumps->y_shift |
                                   ((uint32_t)at.x & jumps->x_mask)];
    wits_place *places = jumps->places.items;
    uint32_t first = *slot > jumps->base ? *slot - jumps->base : 0;
    for (uint32_t index = first; index; index = places[index].next_in_slot)
        if (places[index].x == at.x && places[index].y == at.y) return index;
    *slot = jumps->base + jumps->places.count;
    places[jumps->places.count] =
        (wits_place){.x = (int16_t)at.x, .y = (int16_t)at.y, .next_in_slot = first};
    return jumps->places.count++;
}

uint32_t wits_jumps_begin(wits_jumps *jumps, const wits_allocator *allocator,
                          const wits_bit_rows *rows, int32_t x, int32_t y) {
    jumps->allocator = allocator;
    jumps->rows = rows;
    if (!jumps->slots && !prepare(jumps)) return 0;
    jumps->search++;
    return make_room(jumps) ? place_at(jumps, (cell){x, y}) : 0;
}

static bool is_full(const wits_jumps *jumps) {
    return jumps->places.count > MOST_KEPT_PLACES || jumps->lists.count > MOST_KEPT_JUMPS;
}

void wits_jumps_end(wits_jumps *jumps) {
    if (!is_full(jumps) && jumps->search < UINT32_MAX) return;
    forget(jumps);
    if (jumps->places.capacity < MOST_SPARE_PLACES) return;
    WITS_RELEASE(jumps->allocator, &jumps->places);
    forget(jumps);
}

void wits_jumps_release(wits_jumps *jumps) {
    WITS_RELEASE(jumps->allocator, &jumps->places);
    WITS_RELEASE(jumps->allocator, &jumps->kept);
    WITS_RELEASE(jumps->allocator, &jumps->lists);
    wits_free(jumps->allocator, jumps->slots, table_size(jumps));
    wits_bit_rows_release(&jumps->columns, jumps->allocator);
}

void wits_jumps_touch(wits_jumps *jumps, int32_t x, int32_t y) {
    if (jumps->columns.origin) wits_bit_rows_flip(&jumps->columns, y, x);
    if (jumps->slots) forget(jumps);
}

static bool is_free(const survey *s, int32_t x, int32_t y) {
    return !wits_bit_rows_get(&s->rows, x, y);
}

/* From here on, inlining gives each direction code of its own. */

/* The distance along a row to the first cell that is wall, or where a wall alongside has ended. */
WITS_ALWAYS_INLINE int32_t scan(survey *s, const wits_bit_rows *rows, int32_t x, int32_t y,
                                int step) {
    const uint8_t *byte = wits_bit_rows_byte(rows, x, y) - (step > 0 ? 0 : 7);
    int32_t behind = (step > 0 ? x & 7 : ~x & 7) + 1;
    for (int32_t distance = 1;; distance += 64 - behind, behind = 8, byte += (ptrdiff_t)7 * step) {
        uint64_t walls = wits_bit_rows_word(byte);
        uint64_t above = wits_bit_rows_word(byte - rows->stride);
        uint64_t below = wits_bit_rows_word(byte + rows->stride);
        s->scans++;
        if (step > 0) {
            uint64_t stops = (walls | (above << 1 & ~above) | (below << 1 & ~below)) >> behind;
            if (stops) return distance + __builtin_ctzll(stops);
        } else {
            uint64_t stops = (walls | (above >> 1 & ~above) | (below >> 1 & ~below)) << behind;
            if (stops) return distance + __builtin_clzll(stops);
        }
    }
}

WITS_ALWAYS_INLINE void add_jump(survey *s, cell to, int dx, int dy, int32_t cost) {
    unsigned way = dx && dy ? DOWN_RIGHT + (dx < 0) + 2 * (dy < 0)
                   : dx     ? RIGHT + (dx < 0)
                            : DOWN + (dy < 0);
    *s->next++ = (wits_jump){.to = place_at(s->jumps, to), .cost = (unsigned)cost, .way = way};
}

WITS_ALWAYS_INLINE void jump_straight(survey *s, cell from, int dx, int dy, int32_t cost) {
    int32_t distance =
        dx ? scan(s, &s->rows, from.x, from.y, dx) : scan(s, &s->columns, from.y, from.x, dy);
    cell to = {from.x + dx * distance, from.y + dy * distance};
    if (is_free(s, to.x, to.y)) add_jump(s, to, dx, dy, cost + distance * WITS_STRAIGHT_COST);
}

WITS_ALWAYS_INLINE void jump_diagonally(survey *s, cell at, int dx, int dy) {
    for (int32_t steps = 0; is_free(s, at.x + dx, at.y) && is_free(s, at.x, at.y + dy) &&
                            is_free(s, at.x + dx, at.y + dy);) {
        at = (cell){at.x + dx, at.y + dy};
        int32_t cost = ++steps * WITS_DIAGONAL_COST;
        if (steps == WITS_LONGEST_DIAGONAL) {
            add_jump(s, at, dx, dy, cost);
            return;
        }
        jump_straight(s, at, dx, 0, cost);
        jump_straight(s, at, 0, dy, cost);
    }
}

/* Turns to one side, if the wall on that side has just ended. */
WITS_ALWAYS_INLINE void round_corner(survey *s, cell at, int dx, int dy, int side) {
    int side_x = dx ? 0 : side, side_y = dx ? side : 0;
    cell beside = {at.x + side_x, at.y + side_y};
    if (!is_free(s, beside.x, beside.y) || is_free(s, beside.x - dx, beside.y - dy)) return;
    jump_straight(s, at, side_x, side_y, 0);
    jump_diagonally(s, at, dx + side_x, dy + side_y);
}

WITS_ALWAYS_INLINE void go_on(survey *s, cell at, int dx, int dy) {
    jump_straight(s, at, dx, dy, 0);
    round_corner(s, at, dx, dy, -1);
    round_corner(s, at, dx, dy, 1);
}

static void go_on_diagonally(survey *s, cell at, unsigned way) {
    int dx = way == DOWN_RIGHT || way == UP_RIGHT ? 1 : -1, dy = way < UP_RIGHT ? 1 : -1;
    jump_straight(s, at, dx, 0, 0);
    jump_straight(s, at, 0, dy, 0);
    jump_diagonally(s, at, dx, dy);
}

static void set_out(survey *s, cell at) {
    for (int step = -1; step <= 1; step += 2) {
        jump_straight(s, at, step, 0, 0);
        jump_straight(s, at, 0, step, 0);
        jump_diagonally(s, at, step, -1);
        jump_diagonally(s, at, step, 1);
    }
}

/* Keeps the list that was just made, unless the memory is full. */
static bool keep(wits_jumps *jumps, uint32_t place, unsigned way) {
    if (way == WITS_NO_WAY || is_full(jumps)) return true;
    if (!WITS_RESERVE(jumps->allocator, &jumps->kept, place + 1)) return false;
    while (jumps->kept.count <= place)
        jumps->kept.items[jumps->kept.count++] = (wits_kept_lists){0};
    jumps->kept.items[place].starts[way] = jumps->lists.count;
    jumps->lists.count += jumps->lists.items[jumps->lists.count].head.count + 1;
    return true;
}

const wits_jump *wits_jumps_find(wits_jumps *jumps, uint32_t place) {
    if (!make_room(jumps)) return NULL;
    wits_place *from = &jumps->places.items[place];
    wits_jump *list = &jumps->lists.items[jumps->lists.count];
    survey s = {jumps, *jumps->rows, jumps->columns, .next = list + 1};
    cell at = {from->x, from->y};
    switch (from->way) {
    case RIGHT: go_on(&s, at, 1, 0); break;
    case LEFT: go_on(&s, at, -1, 0); break;
    case DOWN: go_on(&s, at, 0, 1); break;
    case UP: go_on(&s, at, 0, -1); break;
    case WITS_NO_WAY: set_out(&s, at); break;
    default: go_on_diagonally(&s, at, from->way);
    }
    *list = (wits_jump){.head = {(uint32_t)(s.next - list) - 1, s.scans}};
    if (!keep(jumps, place, from->way)) return NULL;
    return list;
}
