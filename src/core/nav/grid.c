#include "core/nav/grid.h"

#include <stdlib.h>

#include "core/base/geometry.h"
#include "core/nav/collision.h"
#include "core/nav/walls_private.h"

/* Walls keep as many grids as cover so many cells in all. With fewer than there are sizes of body,
 * every order would make one anew. */
enum { CACHED_CELLS = 8 * WITS_WIDEST_MAP * WITS_WIDEST_MAP, MOST_GRIDS = 32 };

enum { BISECTIONS = 12, FEWEST_JOINED = 8 };

static void destroy(wits_grid *grid) {
    const wits_allocator *allocator = &grid->walls->allocator;
    WITS_RELEASE(allocator, &grid->ends_by_node);
    WITS_RELEASE(allocator, &grid->ends_by_region);
    WITS_RELEASE(allocator, &grid->reached);
    wits_jps_release(&grid->jps);
    wits_regions_destroy(grid->regions, allocator);
    wits_bit_rows_release(&grid->rows, allocator);
    wits_free(allocator, grid, sizeof *grid);
}

static bool stands_beyond_fence(const wits_grid *grid, wits_grid_node node) {
    wits_lattice_point at = wits_clearance_spot(&grid->walls->rows, grid->clearance, node);
    wits_area fence = grid->fence;
    return at.x < fence.columns.first || at.x > fence.columns.last || at.y < fence.rows.first ||
           at.y > fence.rows.last;
}

/* A node in a tight gap stands for a point beside it, which at the fence may be out of bounds. */
static void mark_wide(wits_grid *grid, wits_area area) {
    wits_clearance_mark(&grid->rows, &grid->walls->rows, grid->clearance, area);
    wits_cell_range columns = area.columns, rows = grid->fence.rows;
    for (int32_t y = area.rows.first; y <= area.rows.last; y++) {
        bool is_edge = y == rows.first || y == rows.last || columns.first == columns.last;
        int32_t stride = is_edge ? 1 : columns.last - columns.first;
        for (int32_t x = columns.first; x <= columns.last; x += stride)
            if (!wits_bit_rows_get(&grid->rows, x, y) &&
                stands_beyond_fence(grid, (wits_grid_node){x, y}))
                wits_bit_rows_flip(&grid->rows, x, y);
    }
}

static bool make_rows(wits_grid *grid) {
    const wits_walls *walls = grid->walls;
    if (!wits_grid_is_wide(grid)) {
        grid->step = walls->cell;
        grid->fence = walls->cells.nodes;
        return wits_bit_rows_crop(&grid->rows, &walls->allocator, &walls->rows, grid->fence.columns,
                                  grid->fence.rows);
    }
    grid->step = walls->cell / 2;
    wits_area inside = {{1, 2 * walls->rows.width - 1}, {1, 2 * walls->rows.height - 1}};
    grid->fence = wits_area_overlap(walls->half_cells.nodes, inside);
    if (!wits_bit_rows_make_solid(&grid->rows, &walls->allocator, 2 * walls->rows.width,
                                  2 * walls->rows.height))
        return false;
    double side = fmin(walls->rows.width, walls->rows.height);
    if (grid->clearance > side * side) grid->fence.rows = (wits_cell_range){0, -1};
    if (!wits_area_is_empty(grid->fence)) mark_wide(grid, grid->fence);
    return true;
}

static wits_grid *create(wits_walls *walls, uint32_t clearance) {
    wits_grid *grid = wits_allocate(&walls->allocator, sizeof *grid);
    if (!grid) return NULL;
    *grid = (wits_grid){.walls = walls, .clearance = clearance};
    grid->jps = (wits_jps){.allocator = &walls->allocator, .rows = &grid->rows};
    if (make_rows(grid)) grid->regions = wits_regions_create(&walls->allocator, &grid->rows);
    if (grid->regions) return grid;
    destroy(grid);
    return NULL;
}

static int32_t most_grids(const wits_walls *walls) {
    int32_t count = CACHED_CELLS / (walls->rows.width * walls->rows.height);
    return count < MOST_GRIDS ? count : MOST_GRIDS;
}

wits_grid *wits_grid_for(wits_walls *walls, float radius) {
    uint32_t clearance = wits_clearance_of(2 * (double)radius / walls->cell);
    wits_grid **place = &walls->grids;
    for (int32_t count = 1; *place && (*place)->clearance != clearance; count++) {
        if (count < most_grids(walls)) {
            place = &(*place)->next;
        } else {
            destroy(*place);
            *place = NULL;
        }
    }
    wits_grid *grid = *place ? *place : create(walls, clearance);
    if (!grid) return NULL;
    *place = grid->next;
    grid->next = walls->grids;
    return walls->grids = grid;
}

static wits_cell_range range_round_both(wits_cell_range a, wits_cell_range b) {
    return (wits_cell_range){a.first < b.first ? a.first : b.first,
                             a.last > b.last ? a.last : b.last};
}

static wits_area area_round_both(wits_area a, wits_area b) {
    return (wits_area){range_round_both(a.columns, b.columns), range_round_both(a.rows, b.rows)};
}

static void update(wits_grid *grid, wits_grid_node cell) {
    bool is_wide = wits_grid_is_wide(grid);
    wits_area area =
        is_wide ? wits_clearance_area_round(grid->clearance, cell) : wits_area_round(cell, 0);
    grid->changed = wits_area_is_empty(grid->changed) ? area : area_round_both(grid->changed, area);
    grid->has_regions_of_ends = false;
    area = wits_area_overlap(grid->fence, area);
    if (wits_area_is_empty(area)) return;
    if (is_wide) mark_wide(grid, area);
    else wits_bit_rows_flip(&grid->rows, cell.x, cell.y);
    wits_jps_area_changed(&grid->jps, area);
    wits_regions_area_changed(grid->regions, area);
}

void wits_grids_cell_changed(wits_walls *walls, wits_grid_node cell) {
    for (wits_grid *grid = walls->grids; grid; grid = grid->next) update(grid, cell);
}

void wits_grids_destroy(wits_walls *walls) {
    for (wits_grid *next; walls->grids; walls->grids = next) {
        next = walls->grids->next;
        destroy(walls->grids);
    }
}

wits_lattice_point wits_grid_locate(const wits_grid *grid, wits_vector point) {
    point = wits_to_cells(grid->walls->cell, point);
    double x = (double)point.x - grid->walls->extent.left;
    double y = (double)point.y - grid->walls->extent.top;
    return wits_grid_is_wide(grid) ? (wits_lattice_point){2 * x, 2 * y}
                                   : (wits_lattice_point){x - 0.5, y - 0.5};
}

wits_vector wits_grid_point(const wits_grid *grid, wits_lattice_point at) {
    const wits_walls *walls = grid->walls;
    at = wits_grid_is_wide(grid) ? (wits_lattice_point){at.x / 2, at.y / 2}
                                 : (wits_lattice_point){at.x + 0.5, at.y + 0.5};
    return wits_to_metres(walls->cell, walls->extent.left + at.x, walls->extent.top + at.y);
}

wits_vector wits_grid_spot(const wits_grid *grid, wits_grid_node node) {
    return wits_grid_point(grid,
                           wits_grid_is_wide(grid)
                               ? wits_clearance_spot(&grid->walls->rows, grid->clearance, node)
                               : (wits_lattice_point){node.x, node.y});
}

/* Whether an open node is joined to only a few others. In the tip of a funnel, the space between
 * such nodes and the rest may be too thin to hold any. */
static bool is_isolated(const wits_grid *grid, wits_grid_node node) {
    wits_grid_node joined[FEWEST_JOINED] = {node};
    size_t count = 1;
    for (size_t i = 0; i < 4 * count && count < FEWEST_JOINED; i++) {
        wits_grid_node next = joined[i / 4];
        *(i & 2 ? &next.x : &next.y) += i & 1 ? 1 : -1;
        size_t seen = 0;
        while (seen < count && !wits_same_node(joined[seen], next)) seen++;
        if (seen == count && !wits_bit_rows_get(&grid->rows, next.x, next.y))
            joined[count++] = next;
    }
    return count < FEWEST_JOINED;
}

/* A point in a room's corner is √2 radii from where the body fits. */
static int32_t furthest_stand_in(const wits_grid *grid) {
    return (int32_t)(M_SQRT2 * sqrt(grid->clearance)) + 1;
}

int32_t wits_grid_snap_range(const wits_grid *grid) {
    return wits_grid_is_wide(grid) ? furthest_stand_in(grid) + FEWEST_JOINED + 2 : 1;
}

/* The nearest open node, in ever larger squares, to which a disc of `radius` can go straight. An
 * isolated one is the last resort. */
static bool find_node_in_view(const wits_grid *grid, wits_vector point, float radius,
                              wits_grid_node *found) {
    wits_lattice_point at = wits_grid_locate(grid, point);
    wits_grid_node middle = {wits_nearest_cell(at.x + 0.5, grid->fence.columns),
                             wits_nearest_cell(at.y + 0.5, grid->fence.rows)};
    int32_t furthest = furthest_stand_in(grid);
    double best = INFINITY;
    for (int32_t ring = 0; ring <= furthest && ring - 0.5 < best; ring++)
        for (int32_t dy = -ring; dy <= ring; dy++)
            for (int32_t dx = -ring; dx <= ring; dx += abs(dy) == ring ? 1 : 2 * ring) {
                wits_grid_node node = {middle.x + dx, middle.y + dy};
                if (!wits_area_holds(grid->fence, node) ||
                    wits_bit_rows_get(&grid->rows, node.x, node.y))
                    continue;
                double distance = wits_lattice_distance(at, node);
                if (distance < best && is_isolated(grid, node)) distance += 2 * furthest;
                if (distance >= best ||
                    !wits_walls_passable(grid->walls, point, wits_grid_spot(grid, node), radius))
                    continue;
                best = distance;
                *found = node;
            }
    return best < INFINITY;
}

/* A ray may run along a wall's edge, but a body's centre may not. */
static wits_vector off_the_edges(const wits_walls *walls, wits_vector point) {
    wits_cell cell = wits_cell_at(walls->cell, point);
    const double margin = 1.0 / 64;
    return wits_confine(
        point,
        (wits_box){wits_to_metres(walls->cell, cell.column + margin, cell.row + margin),
                   wits_to_metres(walls->cell, cell.column + 1 - margin, cell.row + 1 - margin)});
}

/* A body that overlaps a wall goes no deeper into any, if it has the choice. */
static bool snap_overlapping(const wits_grid *grid, wits_vector point, float radius,
                             wits_grid_node *node) {
    point = off_the_edges(grid->walls, point);
    return find_node_in_view(grid, point, wits_walls_room(grid->walls, point, radius), node) ||
           find_node_in_view(grid, point, 0, node);
}

/* A body that fits must not get to its node through a gap that is too narrow. One that is wedged in
 * the mouth of such a gap may have to back out first. */
static bool snap_wide(const wits_grid *grid, wits_vector point, float radius,
                      wits_grid_node *node) {
    if (!wits_walls_passable(grid->walls, point, point, radius))
        return snap_overlapping(grid, point, radius, node);
    if (find_node_in_view(grid, point, radius, node)) return true;
    /* The narrowest body of the class passes the same gaps. */
    radius = wits_least(
        radius, (float)((sqrt(wits_clearance_below(grid->clearance)) + 0.002) * grid->step));
    for (int i = 0; i < 25; i++) {
        int32_t dx = i % 5 - 2, dy = i / 5 - 2;
        wits_vector aside =
            wits_add_scaled(point, (wits_vector){(float)dx, (float)dy}, (float)grid->step / 2);
        if (wits_walls_passable(grid->walls, point, aside, radius) &&
            find_node_in_view(grid, aside, radius, node))
            return true;
    }
    return false;
}

bool wits_grid_snap(const wits_grid *grid, wits_vector point, float radius, wits_grid_node *node) {
    const wits_walls *walls = grid->walls;
    wits_cell cell = wits_cell_at(walls->cell, point);
    if (wits_area_is_empty(grid->fence) || !wits_walls_is_free_spot(walls, point)) return false;
    if (wits_grid_is_wide(grid)) return snap_wide(grid, point, radius, node);
    /* A point beyond the fence stands for the nearest cell inside. */
    *node =
        (wits_grid_node){wits_nearest_cell(cell.column - walls->extent.left, grid->fence.columns),
                         wits_nearest_cell(cell.row - walls->extent.top, grid->fence.rows)};
    return !wits_bit_rows_get(&grid->rows, node->x, node->y);
}

/* The point furthest from `open` towards `wanted` that a body can walk to straight from `from`. */
static wits_vector furthest_walk(const wits_walls *walls, wits_vector from, wits_vector open,
                                 wits_vector wanted, float radius) {
    if (wits_walls_passable(walls, from, wanted, radius)) return wanted;
    for (int i = 0; i < BISECTIONS; i++) {
        wits_vector middle = wits_scale(wits_add(open, wanted), 0.5F);
        *(wits_walls_passable(walls, from, middle, radius) ? &open : &wanted) = middle;
    }
    return open;
}

wits_vector wits_grid_approach(const wits_grid *grid, wits_grid_node node, wits_vector target,
                               float radius) {
    const wits_walls *walls = grid->walls;
    wits_vector from = wits_grid_spot(grid, node), step = {(float)grid->step, (float)grid->step};
    target = wits_confine(target, (wits_box){wits_subtract(from, step), wits_add(from, step)});
    if (wits_walls_passable(walls, from, target, radius)) return target;
    /* The slack in the test must not leave the body touching a wall, or with its centre in one. */
    float wider = radius + (float)(walls->cell / 1024);
    wits_vector best = furthest_walk(walls, from, from, target, wider);
    best = furthest_walk(walls, from, best, (wits_vector){target.x, best.y}, wider);
    return furthest_walk(walls, from, best, (wits_vector){best.x, target.y}, wider);
}
