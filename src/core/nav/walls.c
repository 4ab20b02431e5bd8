#include "core/base/geometry.h"
#include "core/base/hash.h"
#include "core/nav/grid.h"
#include "core/nav/nearest.h"
#include "core/nav/walls_private.h"

/* The hash is the exclusive or of every word's share, so that one change updates it at once. */
static uint64_t share_of_hash(const wits_walls *walls, int32_t x, int32_t y) {
    int32_t first = x & ~63, beyond = first + 64 - walls->rows.width;
    uint64_t word = wits_bit_rows_word(wits_bit_rows_byte(&walls->rows, first, y));
    if (beyond > 0) word <<= beyond;
    return wits_hash(wits_hash(0, (uint64_t)y * WITS_WIDEST_MAP + (uint64_t)first), word);
}

static void hash_afresh(wits_walls *walls) {
    wits_extent extent = walls->extent;
    walls->hash = wits_hash_bytes(0, (const char *)&extent, sizeof extent);
    for (int32_t y = 0; y < extent.height; y++)
        for (int32_t x = 0; x < extent.width; x += 64) walls->hash ^= share_of_hash(walls, x, y);
}

wits_walls *wits_walls_create(const wits_allocator *allocator, wits_extent extent,
                              const uint8_t *cells) {
    wits_walls *walls = wits_allocate(allocator, sizeof *walls);
    if (!walls) return NULL;
    walls->allocator = *allocator;
    walls->extent = extent;
    walls->cell = 1;
    wits_walls_fence(walls, (wits_box){{-INFINITY, -INFINITY}, {INFINITY, INFINITY}});
    if (!wits_bit_rows_pack(&walls->rows, allocator, extent.width, extent.height, cells)) {
        wits_walls_destroy(walls);
        return NULL;
    }
    hash_afresh(walls);
    return walls;
}

wits_walls *wits_walls_copy(const wits_walls *walls) {
    wits_walls *copy = wits_allocate(&walls->allocator, sizeof *copy);
    if (!copy) return NULL;
    *copy = (wits_walls){.allocator = walls->allocator,
                         .extent = walls->extent,
                         .cell = walls->cell,
                         .hash = walls->hash,
                         .cells = walls->cells,
                         .half_cells = walls->half_cells};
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
    return wits_walls_solid_at(walls, (wits_cell){column, row});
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

/* Terrain comes in patches, so most runs of eight cells are all of one kind. */
static uint8_t walls_among(const uint8_t *kinds, int32_t count, const uint8_t *is_wall) {
    if (count >= 8 && wits_bit_rows_word(kinds) == *kinds * (UINT64_MAX / UINT8_MAX))
        return is_wall[*kinds] ? UINT8_MAX : 0;
    unsigned bits = 0;
    for (int32_t i = 0; i < 8 && i < count; i++) bits |= (unsigned)is_wall[kinds[i]] << i;
    return (uint8_t)bits;
}

void wits_walls_add(wits_walls *walls, const uint8_t *kinds, const uint8_t *is_wall) {
    WITS_ASSERT(!walls->grids);
    wits_bit_rows rows = walls->rows;
    for (int32_t y = 0; y < rows.height; y++, kinds += rows.width)
        for (int32_t x = 0; x < rows.width; x += 8)
            *wits_bit_rows_byte(&rows, x, y) |= walls_among(kinds + x, rows.width - x, is_wall);
    hash_afresh(walls);
}

uint64_t wits_walls_hash(const wits_walls *walls) {
    return walls->hash;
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

/* The lines of the half-cell lattice through the centres of those cells, and along their edges if
 * those are in the range too. */
static wits_cell_range lines_held(double low, double high, int32_t start, int32_t count) {
    wits_cell_range cells = cells_held(low, high, start, count);
    if (cells.first > cells.last) return cells;
    return (wits_cell_range){2 * cells.first + (low > (double)start + cells.first),
                             2 * cells.last + 1 + (high >= (double)start + cells.last + 1)};
}

/* Nodes are `step` cells apart, and the first is at `offset` from the map's corner. */
static wits_fence fence_round(const wits_walls *walls, wits_area nodes, double step,
                              double offset) {
    wits_extent extent = walls->extent;
    double left = nodes.columns.first * step + offset, right = nodes.columns.last * step + offset;
    double top = nodes.rows.first * step + offset, bottom = nodes.rows.last * step + offset;
    return (wits_fence){
        nodes,
        {wits_to_metres(walls->cell, left > offset ? extent.left + left : -INFINITY,
                        top > offset ? extent.top + top : -INFINITY),
         wits_to_metres(walls->cell, right < extent.width - offset ? extent.left + right : INFINITY,
                        bottom < extent.height - offset ? extent.top + bottom : INFINITY)}};
}

void wits_walls_fence(wits_walls *walls, wits_box box) {
    box = (wits_box){wits_to_cells(walls->cell, box.low), wits_to_cells(walls->cell, box.high)};
    wits_extent extent = walls->extent;
    wits_area cells = {cells_held(box.low.x, box.high.x, extent.left, extent.width),
                       cells_held(box.low.y, box.high.y, extent.top, extent.height)};
    wits_area lines = {lines_held(box.low.x, box.high.x, extent.left, extent.width),
                       lines_held(box.low.y, box.high.y, extent.top, extent.height)};
    walls->cells = fence_round(walls, cells, 1, 0.5);
    walls->half_cells = fence_round(walls, lines, 0.5, 0);
}

bool wits_walls_is_free_spot(const wits_walls *walls, wits_vector point) {
    wits_cell own = wits_cell_at(walls->cell, point);
    wits_cell inner = wits_cell_at(walls->cell, wits_confine(point, walls->cells.box));
    if (wits_walls_solid(walls, own.column, own.row)) return false;
    return (own.column == inner.column && own.row == inner.row) ||
           !(wits_walls_solid(walls, inner.column, inner.row) ||
             wits_walls_solid(walls, inner.column, own.row) ||
             wits_walls_solid(walls, own.column, inner.row));
}

bool wits_walls_nearest_free(const wits_walls *walls, wits_vector point, wits_box within,
                             wits_vector *centre) {
    wits_extent extent = walls->extent;
    wits_vector low = wits_to_cells(walls->cell, within.low),
                high = wits_to_cells(walls->cell, within.high);
    wits_area area = {cells_reached(low.x, high.x, extent.left, extent.width),
                      cells_reached(low.y, high.y, extent.top, extent.height)};
    point = wits_to_cells(walls->cell, point);
    wits_lattice_point at = {point.x - 0.5 - extent.left, point.y - 0.5 - extent.top};
    wits_grid_node cell;
    if (!wits_nearest_open_node(&walls->rows, area, at, &cell)) return false;
    *centre = wits_walls_centre(walls, cell.x, cell.y);
    return true;
}
