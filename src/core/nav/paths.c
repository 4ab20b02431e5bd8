/* A* over jump points. */
#include "core/nav/paths.h"

#include <stdlib.h>

#include "core/base/assert.h"
#include "core/nav/walls_private.h"

/* Cached jumps count as if found anew, so that effort does not depend on the cache. */
enum { SCANS_PER_EFFORT = 4 };

typedef struct cell {
    int32_t x, y;
} cell;

typedef struct search {
    wits_walls *walls;
    const wits_bit_rows *grid;
    cell start, goal;
    uint32_t last; /* the jump point that the best path so far leaves for the goal */
    uint64_t best;
    uint64_t scans;
} search;

/* The shortest route between two cells in the open: diagonal steps, then straight ones. */
typedef struct octile {
    int32_t diagonals, straights;
    int dx, dy;
} octile;

static int sign(int32_t value) {
    return (value > 0) - (value < 0);
}

static octile octile_between(cell from, cell to) {
    int32_t across = abs(to.x - from.x), down = abs(to.y - from.y);
    return (octile){across < down ? across : down, abs(across - down), sign(to.x - from.x),
                    sign(to.y - from.y)};
}

static cell cell_of(const wits_jump_point *jump_point) {
    return (cell){jump_point->x, jump_point->y};
}

static uint64_t cost_of(octile l) {
    return (uint64_t)l.diagonals * WITS_DIAGONAL_COST + (uint64_t)l.straights * WITS_STRAIGHT_COST;
}

static bool is_clear(const wits_bit_rows *rows, int32_t from, int32_t to, int32_t y) {
    int32_t low = from < to ? from : to, high = from < to ? to : from;
    return wits_bit_rows_next(rows, low, high, y, true) > high;
}

/* Jumps do not stop at the goal, so each jump point checks for a direct route to it. */
static bool leads_to_goal(const search *s, cell at, octile l) {
    const wits_bit_rows *rows = s->grid;
    if (l.diagonals > WITS_LONGEST_DIAGONAL) return false;
    for (int32_t step = 0; step < l.diagonals; step++, at.x += l.dx, at.y += l.dy)
        if (wits_bit_rows_get(rows, at.x + l.dx, at.y) ||
            wits_bit_rows_get(rows, at.x, at.y + l.dy) ||
            wits_bit_rows_get(rows, at.x + l.dx, at.y + l.dy))
            return false;
    return at.y == s->goal.y ? is_clear(rows, at.x, s->goal.x, at.y)
                             : is_clear(&s->walls->jps.columns, at.y, s->goal.y, at.x);
}

static inline void relax(search *s, uint32_t index, uint32_t parent, unsigned direction,
                         uint64_t cost) {
    wits_jps *jps = &s->walls->jps;
    wits_jump_point *jump_point = &jps->jump_points.items[index];
    if (jump_point->search == jps->search && jump_point->cost <= cost) return;
    jump_point->search = jps->search;
    jump_point->cost = cost;
    jump_point->parent = parent;
    jump_point->direction = (uint8_t)direction;
    jump_point->queued = true;
    wits_buckets_put(&s->walls->queue, index,
                     cost + cost_of(octile_between(cell_of(jump_point), s->goal)));
}

static bool make_room(wits_walls *walls, uint32_t more) {
    return WITS_RESERVE(&walls->allocator, &walls->queue.entries,
                        walls->queue.entries.count + more);
}

/* False without memory. */
static bool expand(search *s, uint32_t index) {
    wits_jump_point *jump_point = &s->walls->jps.jump_points.items[index];
    if (!jump_point->queued) return true;
    jump_point->queued = false;
    uint64_t cost = jump_point->cost;
    octile rest = octile_between(cell_of(jump_point), s->goal);
    if (cost + cost_of(rest) >= s->best) return true;
    if (leads_to_goal(s, cell_of(jump_point), rest)) {
        s->last = index;
        s->best = cost + cost_of(rest);
        return true;
    }

    const wits_jump *list = wits_jps_successors(&s->walls->jps, index);
    if (!list || !make_room(s->walls, list->head.count)) return false;
    s->scans += list->head.scans;
    for (const wits_jump *jump = list + 1; jump <= list + list->head.count; jump++)
        relax(s, jump->to, index, jump->direction, cost + jump->cost);
    return true;
}

static bool run(search *s) {
    wits_walls *walls = s->walls;
    cell start = s->start;
    /* A jump straight away from the goal adds twice its cost to the estimate. */
    int32_t side = walls->rows.width > walls->rows.height ? walls->rows.width : walls->rows.height;
    if (!wits_buckets_prepare(&walls->queue, &walls->allocator, 2ULL * side * WITS_DIAGONAL_COST))
        return false;
    wits_buckets_restart(&walls->queue, cost_of(octile_between(start, s->goal)));
    uint32_t jump_point = wits_jps_begin(&walls->jps, &walls->allocator, s->grid, start.x, start.y);
    if (!jump_point || !make_room(walls, 1)) return false;

    relax(s, jump_point, 0, WITS_NO_DIRECTION, 0);
    while ((jump_point = wits_buckets_take(&walls->queue, s->best)))
        if (!expand(s, jump_point)) return false;
    return true;
}

/* A corner that lies straight on from the last two replaces the last. */
static bool add_corner(wits_walls *walls, cell corner) {
    wits_vector point = wits_walls_centre(walls, corner.x, corner.y);
    uint32_t count = walls->path.count;
    if (count >= 2) {
        wits_vector *last = &walls->path.items[count - 1];
        if (wits_cross(wits_subtract(*last, last[-1]), wits_subtract(point, *last)) == 0)
            walls->path.count--;
    }
    return WITS_PUSH(&walls->allocator, &walls->path, point);
}

static void reverse(wits_vector *points, uint32_t count) {
    for (uint32_t low = 0, high = count - 1; low < high; low++, high--) {
        wits_vector swapped = points[low];
        points[low] = points[high], points[high] = swapped;
    }
}

static bool retrace(const search *s, wits_path *path) {
    WITS_ASSERT(s->last != 0);
    wits_walls *walls = s->walls;
    const wits_jump_point *jump_points = walls->jps.jump_points.items;
    int32_t straights = 0, diagonals = 0;
    cell to = s->goal;
    walls->path.count = 0;
    if (!add_corner(walls, to)) return false;
    for (uint32_t index = s->last; index; index = jump_points[index].parent) {
        cell from = cell_of(&jump_points[index]);
        octile l = octile_between(from, to);
        cell bend = {from.x + l.dx * l.diagonals, from.y + l.dy * l.diagonals};
        if (l.straights && !add_corner(walls, bend)) return false;
        if (l.diagonals && !add_corner(walls, from)) return false;
        straights += l.straights, diagonals += l.diagonals;
        to = from;
    }
    reverse(walls->path.items, walls->path.count);
    path->points = walls->path.items;
    path->count = walls->path.count;
    path->length = (straights + diagonals * M_SQRT2) * walls->cell;
    return true;
}

/* A point on the far side of the fence, or beyond it, stands for the nearest cell inside. */
static bool find_free_cell(const search *s, wits_vector point, cell *found) {
    const wits_walls *walls = s->walls;
    point = wits_to_cells(walls->cell, point);
    double x = floorf(point.x) - (double)walls->extent.left;
    double y = floorf(point.y) - (double)walls->extent.top;
    if (!(x >= 0 && x < walls->extent.width && y >= 0 && y < walls->extent.height)) return false;
    *found =
        (cell){wits_nearest_cell(x, walls->fence.columns), wits_nearest_cell(y, walls->fence.rows)};
    return !wits_bit_rows_get(&walls->rows, (int32_t)x, (int32_t)y) &&
           !wits_bit_rows_get(s->grid, found->x, found->y);
}

static wits_status check_connected(search *s, wits_vector from, wits_vector to) {
    wits_walls *walls = s->walls;
    s->grid = wits_walls_search_grid(walls);
    if (!s->grid) return WITS_NO_MEMORY;
    if (!find_free_cell(s, from, &s->start) || !find_free_cell(s, to, &s->goal))
        return WITS_UNREACHABLE;
    if (!walls->regions) walls->regions = wits_regions_create(&walls->allocator, s->grid);
    if (!walls->regions) return WITS_NO_MEMORY;
    uint64_t region = wits_regions_find(walls->regions, s->start.x, s->start.y);
    return region == wits_regions_find(walls->regions, s->goal.x, s->goal.y) ? WITS_OK
                                                                             : WITS_UNREACHABLE;
}

wits_status wits_path_exists(wits_walls *walls, wits_vector from, wits_vector to) {
    return check_connected(&(search){.walls = walls}, from, to);
}

wits_status wits_path_find(wits_walls *walls, wits_vector from, wits_vector to, wits_path *path) {
    *path = (wits_path){.effort = 1};
    search s = {.walls = walls, .best = UINT64_MAX};
    wits_status status = check_connected(&s, from, to);
    if (status != WITS_OK) return status;
    bool found = run(&s) && retrace(&s, path);
    wits_jps_end(&walls->jps);
    wits_buckets_trim(&walls->queue, &walls->allocator);
    path->effort += (uint32_t)(s.scans / SCANS_PER_EFFORT);
    return found ? WITS_OK : WITS_NO_MEMORY;
}
