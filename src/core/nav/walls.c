#include "core/base/hash.h"
#include "core/nav/grid.h"
#include "core/nav/walls_private.h"

/* The hash is the exclusive or of every word's share, so that one change updates it at once. */
static uint64_t share_of_hash(const wits_walls *walls, int32_t x, int32_t y) {
    int32_t first = x & ~63, beyond = first + 64 - walls->rows.width;
    uint64_t word = wits_bit_rows_word(wits_bit_rows_byte(&walls->rows, first, y));
    if (beyond > 0) word <<= beyond;
    return wits_hash(wits_hash(0, (uint64_t)y * WITS_WIDEST_MAP + (uint64_t)first), word);
}

wits_walls *wits_walls_create(const wits_allocator *allocator, wits_extent extent,
                              const uint8_t *cells) {
    wits_walls *walls = wits_allocate(allocator, sizeof *walls);
    if (!walls) return NULL;
    walls->allocator = *allocator;
    walls->extent = extent;
    walls->cell = 1;
    walls->fence.columns.last = extent.width - 1;
    walls->fence.rows.last = extent.height - 1;
    if (!wits_bit_rows_pack(&walls->rows, allocator, extent.width, extent.height, cells)) {
        wits_walls_destroy(walls);
        return NULL;
    }
    walls->hash = wits_hash_bytes(0, (const char *)&extent, sizeof extent);
    for (int32_t y = 0; y < extent.height; y++)
        for (int32_t x = 0; x < extent.width; x += 64) walls->hash ^= share_of_hash(walls, x, y);
    return walls;
}

wits_walls *wits_walls_copy(const wits_walls *walls) {
    wits_walls *copy = wits_allocate(&walls->allocator, sizeof *copy);
    if (!copy) return NULL;
    *copy = (wits_walls){.allocator = walls->allocator,
                         .extent = walls->extent,
                         .cell = walls->cell,
                         .hash = walls->hash,
                         .fence = walls->fence};
    wits_cell_range columns = {0, walls->extent.width - 1}, rows = {0, walls->extent.height - 1};
    if (wits_bit_rows_crop(&copy->rows, &copy->allocator, &walls->rows, columns, rows)) return copy;
    wits_walls_destroy(copy);
    return NULL;
}

void wits_walls_destroy(wits_walls *walls) {
    if (!walls) return;
    wits_allocator allocator = walls->allocator;
    wits_grids_destroy(walls);
    wits_bit_rows_release(&walls->rows, &allocator);
    wits_free(&allocator, walls, sizeof *walls);
}

wits_extent wits_walls_extent(const wits_walls *walls) {
    return walls->extent;
}

void wits_walls_set_cell_size(wits_walls *walls, double size) {
    walls->cell = size;
}

double wits_walls_cell_size(const wits_walls *walls) {
    return walls->cell;
}

bool wits_walls_solid(const wits_walls *walls, int32_t column, int32_t row) {
    wits_extent extent = walls->extent;
    return !wits_extent_covers(extent, (wits_cell){column, row}) ||
           wits_bit_rows_get(&walls->rows, column - extent.left, row - extent.top);
}

bool wits_walls_set(wits_walls *walls, int32_t column, int32_t row, bool solid) {
    if (!wits_extent_covers(walls->extent, (wits_cell){column, row})) return false;
    int32_t x = column - walls->extent.left, y = row - walls->extent.top;
    if (wits_bit_rows_get(&walls->rows, x, y) == solid) return true;

    walls->hash ^= share_of_hash(walls, x, y);
    wits_bit_rows_flip(&walls->rows, x, y);
    walls->hash ^= share_of_hash(walls, x, y);
    wits_grids_cell_changed(walls, (wits_grid_node){x, y});
    return true;
}

uint64_t wits_walls_hash(const wits_walls *walls) {
    return walls->hash;
}

typedef struct nearest {
    wits_cell_range columns, rows; /* where to look */
    wits_vector point, centre;
    double squared_distance;
} nearest;

static void consider(nearest *best, wits_vector centre) {
    double squared_distance = wits_squared_distance(best->point, centre);
    if (squared_distance >= best->squared_distance) return;
    best->squared_distance = squared_distance;
    best->centre = centre;
}

/* False when this row, and so any further one, is too far away to matter. */
static bool consider_row(const wits_walls *walls, nearest *best, int32_t x, int32_t y) {
    if (y < best->rows.first || y > best->rows.last) return false;
    if (wits_squared_distance(best->point, wits_walls_centre(walls, x, y)) >=
        best->squared_distance)
        return false;
    int32_t after = wits_bit_rows_next(&walls->rows, x, best->columns.last, y, false);
    int32_t before = wits_bit_rows_previous_free(&walls->rows, x, y);
    if (after <= best->columns.last) consider(best, wits_walls_centre(walls, after, y));
    if (before >= best->columns.first) consider(best, wits_walls_centre(walls, before, y));
    return true;
}

/* Which of `count` cells from `start` the range reaches into. Touching one's edge is not enough. */
static wits_cell_range cells_reached(double low, double high, int32_t start, int32_t count) {
    double first = floor(low) - start, last = fmax(ceil(high) - 1 - start, first);
    return (wits_cell_range){(int32_t)fmin(fmax(first, 0), count),
                             (int32_t)fmax(fmin(last, count - 1), -1)};
}

/* The cells whose centres are in the range, since no body is sure to fit through less of a cell. If
 * there are none, the cells that it reaches into. */
static wits_cell_range cells_held(double low, double high, int32_t start, int32_t count) {
    double first = ceil(low - 0.5), end = floor(high + 0.5);
    return first < end ? cells_reached(first, end, start, count)
                       : cells_reached(low, high, start, count);
}

void wits_walls_fence(wits_walls *walls, wits_box box) {
    box = (wits_box){wits_to_cells(walls->cell, box.low), wits_to_cells(walls->cell, box.high)};
    wits_extent extent = walls->extent;
    walls->fence.columns = cells_held(box.low.x, box.high.x, extent.left, extent.width);
    walls->fence.rows = cells_held(box.low.y, box.high.y, extent.top, extent.height);
}

bool wits_walls_nearest_free(const wits_walls *walls, wits_vector point, wits_box within,
                             wits_vector *centre) {
    wits_extent extent = walls->extent;
    wits_vector low = wits_to_cells(walls->cell, within.low),
                high = wits_to_cells(walls->cell, within.high);
    nearest best = {
        .columns = cells_reached(low.x, high.x, extent.left, extent.width),
        .rows = cells_reached(low.y, high.y, extent.top, extent.height),
        .point = point,
        .squared_distance = INFINITY,
    };
    if (best.columns.first > best.columns.last || best.rows.first > best.rows.last) return false;
    point = wits_to_cells(walls->cell, point);
    int32_t x = wits_nearest_cell((double)point.x - extent.left, best.columns);
    int32_t y = wits_nearest_cell((double)point.y - extent.top, best.rows);
    for (int32_t away = 0;; away++) {
        bool below = consider_row(walls, &best, x, y + away);
        bool above = consider_row(walls, &best, x, y - away - 1);
        if (!below && !above) break;
    }
    *centre = best.centre;
    return best.squared_distance < INFINITY;
}
