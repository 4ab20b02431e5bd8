/* What walls, rays and paths share. Cells of the bit rows count from the extent's corner. */
#ifndef WITS_NAV_WALLS_PRIVATE_H
#define WITS_NAV_WALLS_PRIVATE_H

#include "core/base/geometry.h"
#include "core/nav/clearance.h"
#include "core/nav/walls.h"

/* The nodes that paths may use, within the world's bounds. A bound may leave a strip of less than
 * half a cell beyond them. A body has room there only if it also has at the nearest point of the
 * box, so it never gets behind a wall where no path leads. */
typedef struct wits_fence {
    wits_area nodes;
    wits_box box; /* round the nodes, in metres; a side that cuts nothing off is at infinity */
} wits_fence;

struct wits_walls {
    wits_allocator allocator;
    wits_extent extent;
    double cell; /* metres */
    wits_bit_rows rows;
    uint64_t hash;
    wits_fence cells, half_cells; /* for bodies that fit in a cell, and for wider ones */

    struct wits_grid *grids; /* made as paths are asked for; the one used last comes first */
    uint64_t reuses;         /* of a grid for another class */
};

static inline const wits_fence *wits_fence_for(const wits_walls *walls, float radius) {
    return wits_fits_in_cell(2 * (double)radius / walls->cell) ? &walls->cells : &walls->half_cells;
}

/* wits_walls_solid, for loops that ask about many cells. */
static inline bool wits_walls_solid_at(const wits_walls *walls, wits_cell at) {
    wits_extent extent = walls->extent;
    return !wits_extent_covers(extent, at) ||
           wits_bit_rows_get(&walls->rows, at.column - extent.left, at.row - extent.top);
}

/* Whether a body's centre may be there: in no wall, and with none between it and the fence. */
bool wits_walls_is_free_spot(const wits_walls *walls, wits_vector point);

/* A quick test that most short moves and rays pass: true if the box round a segment, grown by
 * `margin` and by more than rounding, holds no wall. False if it is large. All is in cells. */
static inline bool wits_walls_far_from(const wits_walls *walls, wits_vector from, wits_vector to,
                                       float margin) {
    enum { MOST_COLUMNS = 56, MOST_ROWS = 16 }; /* a word holds 57 cells from any bit on */
    margin += 0.01F + 4e-7F * (fabsf(to.x) + fabsf(to.y) + fabsf(from.x) + fabsf(from.y));
    float left = wits_least(from.x, to.x) - margin - (float)walls->extent.left;
    float right = wits_most(from.x, to.x) + margin - (float)walls->extent.left;
    float top = wits_least(from.y, to.y) - margin - (float)walls->extent.top;
    float bottom = wits_most(from.y, to.y) + margin - (float)walls->extent.top;
    if (!(right - left < MOST_COLUMNS - 1 && bottom - top < MOST_ROWS && left >= 0 && top >= 0 &&
          right < (float)walls->rows.width && bottom < (float)walls->rows.height))
        return false;
    int32_t first = (int32_t)left, columns = (int32_t)right - first + 1;
    uint64_t cells = 0;
    for (int32_t y = (int32_t)top, last = (int32_t)bottom; y <= last; y++)
        cells |= wits_bit_rows_word(wits_bit_rows_byte(&walls->rows, first, y));
    return (cells >> (first & 7) & (((uint64_t)1 << columns) - 1)) == 0;
}

static inline wits_vector wits_walls_centre(const wits_walls *walls, int32_t x, int32_t y) {
    return wits_to_metres(walls->cell, walls->extent.left + x + 0.5, walls->extent.top + y + 0.5);
}

#endif
