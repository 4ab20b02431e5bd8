/* What walls, rays and paths share. Cells of the bit rows count from the extent's corner. */
#ifndef WITS_NAV_WALLS_PRIVATE_H
#define WITS_NAV_WALLS_PRIVATE_H

#include "core/nav/bucket_queue.h"
#include "core/nav/jps.h"
#include "core/nav/regions.h"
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

    /* The rest is made when a path is first asked for. */
    wits_bit_rows fenced; /* the rows with wall beyond the fence, if it cuts anything off */
    wits_regions *regions;
    wits_jps jps;
    wits_buckets queue;
    WITS_ARRAY(wits_vector) path;
};

/* The rows that paths are searched on. NULL without memory. */
const wits_bit_rows *wits_walls_search_grid(wits_walls *walls);

static inline int32_t wits_nearest_cell(double position, wits_cell_range cells) {
    return (int32_t)fmin(fmax(position, cells.first), cells.last);
}

static inline wits_vector wits_walls_centre(const wits_walls *walls, int32_t x, int32_t y) {
    return wits_to_metres(walls->cell, walls->extent.left + x + 0.5, walls->extent.top + y + 0.5);
}

#endif
