/* What walls, rays and paths share. Cells of the bit rows count from the extent's corner. */
#ifndef WITS_SPACE_WALLS_PRIVATE_H
#define WITS_SPACE_WALLS_PRIVATE_H

#include "space/buckets.h"
#include "space/jumps.h"
#include "space/regions.h"
#include "space/walls.h"

struct wits_walls {
    wits_allocator allocator;
    wits_extent extent;
    wits_bit_rows rows;
    uint64_t hash;

    /* The rest is made when a path is first asked for. */
    wits_regions *regions;
    wits_jumps jumps;
    wits_buckets queue;
    WITS_ARRAY(wits_vector) path;
};

static inline wits_vector wits_walls_centre(const wits_walls *walls, int32_t x, int32_t y) {
    return (wits_vector){(float)(walls->extent.left + x) + 0.5F,
                         (float)(walls->extent.top + y) + 0.5F};
}

#endif
