/* A level's walls: a grid of square cells, with wall all round it. Points are in metres. */
#ifndef WITS_NAV_WALLS_H
#define WITS_NAV_WALLS_H

#include "core/base/memory.h"
#include "core/base/vector.h"

enum { WITS_WIDEST_MAP = 4096 }; /* cells along either side */

/* Which cells a map covers. An infinite Tiled map may start left of or above the origin. */
typedef struct wits_extent {
    int32_t left, top, width, height;
} wits_extent;

typedef struct wits_cell {
    int32_t column, row;
} wits_cell;

static inline bool wits_extent_covers(wits_extent extent, wits_cell cell) {
    return cell.column >= extent.left && cell.column < extent.left + extent.width &&
           cell.row >= extent.top && cell.row < extent.top + extent.height;
}

/* From metres to cells of `size` metres, and back. Everything converts through these, so that all
 * agree on which cell a point is in. */
static inline wits_vector wits_to_cells(double size, wits_vector point) {
    return size == 1 ? point : (wits_vector){(float)(point.x / size), (float)(point.y / size)};
}

static inline wits_vector wits_to_metres(double size, double x, double y) {
    return (wits_vector){(float)(x * size), (float)(y * size)};
}

/* A point too far away for any map gives some cell that is too. */
static inline wits_cell wits_cell_at(double size, wits_vector point) {
    point = wits_to_cells(size, point);
    if (!(fabsf(point.x) + fabsf(point.y) < 1e9F)) return (wits_cell){1 << 30, 1 << 30};
    return (wits_cell){(int32_t)floorf(point.x), (int32_t)floorf(point.y)};
}

static inline wits_box wits_cell_box(double size, wits_cell cell) {
    return (wits_box){wits_to_metres(size, cell.column, cell.row),
                      wits_to_metres(size, cell.column + 1, cell.row + 1)};
}

typedef struct wits_walls wits_walls;

/* `cells` holds a byte for each cell, row by row; any but zero is wall. NULL without memory. */
wits_walls *wits_walls_create(const wits_allocator *allocator, wits_extent extent,
                              const uint8_t *cells);
/* The same cells, cell size and fence. NULL without memory. */
wits_walls *wits_walls_copy(const wits_walls *walls);
void wits_walls_destroy(wits_walls *walls);

/* The metres along a cell's side, which start as 1. Set them before the fence. */
void wits_walls_set_cell_size(wits_walls *walls, double size);
double wits_walls_cell_size(const wits_walls *walls);
wits_extent wits_walls_extent(const wits_walls *walls);
bool wits_walls_solid(const wits_walls *walls, int32_t column, int32_t row);
/* False when the cell is outside the map. */
bool wits_walls_set(wits_walls *walls, int32_t column, int32_t row, bool solid);
/* Makes wall of each cell whose byte in `kinds`, row by row, has 1 in `is_wall`.
 * Call it before the first path. */
void wits_walls_add(wits_walls *walls, const uint8_t *kinds, const uint8_t *is_wall);
uint64_t wits_walls_hash(const wits_walls *walls);
/* Keeps paths to the cells whose centres are in the box. Call it before the first path. */
void wits_walls_fence(wits_walls *walls, wits_box box);

/* Whether the segment meets a wall, and where first. It cannot slip between two walls that touch
 * at a corner, and it gives the same verdict in both directions. `hit` may be NULL. */
bool wits_walls_raycast(const wits_walls *walls, wits_vector from, wits_vector to,
                        wits_vector *hit);
/* Whether a disc can travel the segment without overlapping a wall; grazing one is fine. */
bool wits_walls_passable(const wits_walls *walls, wits_vector from, wits_vector to, float radius);
/* The centre of the nearest free cell that lies at least partly in the box. False if none does. */
bool wits_walls_nearest_free(const wits_walls *walls, wits_vector point, wits_box within,
                             wits_vector *centre);

#endif
