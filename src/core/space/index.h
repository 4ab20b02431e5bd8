/* A neighbour index: a k-d tree whose leaves are grids.
 *
 * A grid is the quickest index for evenly spread points and a poor one for anything else. So a
 * patch of points is halved until a grid fits it, and each grid takes its cell size from its own
 * points. An even crowd is one grid; clusters, outliers and piles on one spot end up in patches of
 * their own.
 *
 * Removing an entry leaves a gap. New entries collect in a short tail, which then becomes a layer:
 * a tree of its own. Layers of like size merge, so there are few, and an entry is seldom moved. */
#ifndef WITS_SPACE_INDEX_H
#define WITS_SPACE_INDEX_H

#include "core/space/search.h"

enum { WITS_MOST_LAYERS = 16, WITS_DEEPEST_PATCH = 64, WITS_ENTRIES_PER_PATCH = 8 };

typedef enum wits_patch_kind {
    WITS_PATCH_LIST, /* too few to be worth arranging */
    WITS_PATCH_GRID, /* in order of cell, row by row */
    WITS_PATCH_PILE, /* all on one spot, in order of id */
    WITS_PATCH_SPLIT
} wits_patch_kind;

typedef struct wits_split {
    uint32_t halves; /* this patch and the next */
    uint32_t axis;   /* 0 for x, 1 for y */
    float cut;       /* where the second half begins */
} wits_split;

typedef struct wits_patch {
    wits_patch_kind kind;
    wits_box box;
    uint32_t begin, end, gaps; /* of its entries */
    float fast_range;          /* how far the nine cells around a point reach; 0 without them */
    union {
        struct {
            int32_t columns, rows;
            float cells_per_metre;
            float cells_per_entry; /* around the average entry */
        };
        wits_split split;
    };
} wits_patch;

/* The three arrays run in step: a grid's starts begin where its entries do, and a layer's patches
 * at that place divided by WITS_ENTRIES_PER_PATCH. */
typedef struct wits_index {
    WITS_ARRAY(wits_index_entry) entries;
    WITS_ARRAY(uint32_t) starts;
    WITS_ARRAY(wits_patch) patches;
    uint32_t roots[WITS_MOST_LAYERS], layers;
    uint32_t tail; /* the first entry that is in no layer */
    uint32_t gaps;
} wits_index;

/* Working room for arranging entries. Indexes may share it. */
typedef WITS_ARRAY(wits_index_entry) wits_scratch;

void wits_index_release(wits_index *index, const wits_allocator *allocator);

/* These give false for want of memory; the index is then of no use until it is built again. */
bool wits_index_build(wits_index *index, const wits_space *space, const uint32_t *slots,
                      uint32_t count, wits_scratch *scratch);
bool wits_index_insert(wits_index *index, const wits_allocator *allocator, wits_index_entry entry,
                       wits_scratch *scratch);

/* False when the agent is not at that position. */
bool wits_index_remove(wits_index *index, wits_index_entry entry);

void wits_index_search(const wits_index *index, wits_search *search);

typedef enum wits_fast_result {
    WITS_FAST_NOBODY,
    WITS_FAST_FOUND,
    WITS_FAST_UNSURE
} wits_fast_result;

/* The fast path for the nearest, for processors with AVX2. When unsure, do a full search. */
wits_fast_result wits_index_nearest_fast(const wits_index *index, const wits_query *query,
                                         wits_neighbour *nearest);
/* The same for wits_space_rough_distance. NaN if it is unsure. */
float wits_index_distance_fast(const wits_index *index, const wits_query *query);

/* The fraction of a cell by which rounding may have misplaced an entry. */
static inline double wits_cell_error(const wits_patch *grid) {
    return (grid->columns + grid->rows) * 0x1p-21;
}

static inline bool wits_is_inside(wits_box box, wits_vector point) {
    return (point.x >= box.low.x) & (point.x <= box.high.x) & (point.y >= box.low.y) &
           (point.y <= box.high.y);
}

/* The column and row of a point in a grid's box. */
static inline int32_t wits_column_of(const wits_patch *grid, float x) {
    return (int32_t)((x - grid->box.low.x) * grid->cells_per_metre);
}

static inline int32_t wits_row_of(const wits_patch *grid, float y) {
    return (int32_t)((y - grid->box.low.y) * grid->cells_per_metre);
}

#endif
