/* What walls, rays and paths share. Cells of the bit rows count from the extent's corner. */
#ifndef WITS_NAV_WALLS_PRIVATE_H
#define WITS_NAV_WALLS_PRIVATE_H

#include "core/nav/bit_rows.h"
#include "core/nav/walls.h"

struct wits_walls {
    wits_allocator allocator;
    wits_extent extent;
    double cell; /* metres */
    wits_bit_rows rows;
    uint64_t hash;
    struct {
        wits_cell_range columns, rows;
    } fence; /* the cells that paths may use */

    struct wits_grid *grids; /* made as paths are asked for; the one used last comes first */
};

static inline wits_vector wits_walls_centre(const wits_walls *walls, int32_t x, int32_t y) {
    return wits_to_metres(walls->cell, walls->extent.left + x + 0.5, walls->extent.top + y + 0.5);
}

#endif
