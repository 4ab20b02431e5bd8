/* A* over jumps. */
#include "core/nav/paths.h"

#include <stdlib.h>

#include "core/nav/walls_private.h"

/* Kept jumps count as if found anew, which errs on the slow side. */
enum { SCANS_PER_EFFORT = 4 };

typedef struct cell {
    int32_t x, y;
} cell;

typedef struct search {
    wits_walls *walls;
    const wits_bit_rows *ground;
    cell start, goal;
    uint32_t last; /* the place that the best path so far leaves for the goal */
    uint64_t best;
    uint64_t scans;
} search;

/* The shortest way between two cells of an open field: first diagonal steps, then straight ones. */
typedef struct leg {
    int32_t diagonals, straights;
    int dx, dy;
} leg;

static int sign(int32_t value) {
    return (value > 0) - (value < 0);
}

static leg leg_between(cell from, cell to) {
    int32_t across = abs(to.x - from.x), down = abs(to.y - from.y);
    return (leg){across < down ? across : down, abs(across - down), sign(to.x - from.x),
                 sign(to.y - from.y)};
}

static cell cell_of(const wits_place *place) {
    return (cell){place->x, place->y};
}

static uint64_t cost_of(leg l) {
    return (uint64_t)l.diagonals * WITS_DIAGONAL_COST + (uint64_t)l.straights * WITS_STRAIGHT_COST;
}

static bool is_clear(const wits_bit_rows *rows, int32_t from, int32_t to, int32_t y) {
    int32_t low = from < to ? from : to, high = from < to ? to : from;
    return wits_bit_rows_next(rows, low, high, y, true) > high;
}

/* Jumps pass the goal unawares, so each place looks for a last leg as far as its jumps reach. */
static bool leads_to_goal(const search *s, cell at, leg l) {
    const wits_bit_rows *rows = s->ground;
    if (l.diagonals > WITS_LONGEST_DIAGONAL) return false;
    for (int32_t step = 0; step < l.diagonals; step++, at.x += l.dx, at.y += l.dy)
        if (wits_bit_rows_get(rows, at.x + l.dx, at.y) ||
            wits_bit_rows_get(rows, at.x, at.y + l.dy) ||
            wits_bit_rows_get(rows, at.x + l.dx, at.y + l.dy))
            return false;
    return at.y == s->goal.y ? is_clear(rows, at.x, s->goal.x, at.y)
                             : is_clear(&s->walls->jumps.columns, at.y, s->goal.y, at.x);
}

static inline void offer(search *s, uint32_t index, uint32_t parent, unsigned way, uint64_t cost) {
    wits_jumps *jumps = &s->walls->jumps;
    wits_place *place = &jumps->places.items[index];
    if (place->search == jumps->search && place->cost <= cost) return;
    place->search = jumps->search;
    place->cost = cost;
    place->parent = parent;
    place->way = (uint8_t)way;
    place->queued = true;
    wits_buckets_put(&s->walls->queue, index, cost + cost_of(leg_between(cell_of(place), s->goal)));
}

static bool make_room(wits_walls *walls, uint32_t more) {
    return WITS_RESERVE(&walls->allocator, &walls->queue.entries,
                        walls->queue.entries.count + more);
}

/* False without memory. */
static bool expand(search *s, uint32_t index) {
    wits_place *place = &s->walls->jumps.places.items[index];
    if (!place->queued) return true;
    place->queued = false;
    uint64_t cost = place->cost;
    leg rest = leg_between(cell_of(place), s->goal);
    if (cost + cost_of(rest) >= s->best) return true;
    if (leads_to_goal(s, cell_of(place), rest)) {
        s->last = index;
        s->best = cost + cost_of(rest);
        return true;
    }

    const wits_jump *list = wits_jumps_from(&s->walls->jumps, index);
    if (!list || !make_room(s->walls, list->head.count)) return false;
    s->scans += list->head.scans;
    for (const wits_jump *jump = list + 1; jump <= list + list->head.count; jump++)
        offer(s, jump->to, index, jump->way, cost + jump->cost);
    return true;
}

static bool run(search *s) {
    wits_walls *walls = s->walls;
    cell start = s->start;
    /* A jump straight away from the goal adds twice its cost to the estimate. */
    int32_t side = walls->rows.width > walls->rows.height ? walls->rows.width : walls->rows.height;
    if (!wits_buckets_prepare(&walls->queue, &walls->allocator, 2ULL * side * WITS_DIAGONAL_COST))
        return false;
    wits_buckets_restart(&walls->queue, cost_of(leg_between(start, s->goal)));
    uint32_t place =
        wits_jumps_begin(&walls->jumps, &walls->allocator, s->ground, start.x, start.y);
    if (!place || !make_room(walls, 1)) return false;

    offer(s, place, 0, WITS_NO_WAY, 0);
    while ((place = wits_buckets_take(&walls->queue, s->best)))
        if (!expand(s, place)) return false;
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
    wits_walls *walls = s->walls;
    const wits_place *places = walls->jumps.places.items;
    int32_t straights = 0, diagonals = 0;
    cell to = s->goal;
    walls->path.count = 0;
    if (!add_corner(walls, to)) return false;
    for (uint32_t index = s->last; index; index = places[index].parent) {
        cell from = cell_of(&places[index]);
        leg l = leg_between(from, to);
        cell bend = {from.x + l.dx * l.diagonals, from.y + l.dy * l.diagonals};
        if (l.straights && !add_corner(walls, bend)) return false;
        if (l.diagonals && !add_corner(walls, from)) return false;
        straights += l.straights, diagonals += l.diagonals;
        to = from;
    }
    reverse(walls->path.items, walls->path.count);
    path->points = walls->path.items;
    path->count = walls->path.count;
    path->length = straights + diagonals * M_SQRT2;
    return true;
}

/* A point on the far side of the fence, or beyond it, stands for the nearest cell inside. */
static bool find_free_cell(const search *s, wits_vector point, cell *found) {
    const wits_walls *walls = s->walls;
    double x = floorf(point.x) - (double)walls->extent.left;
    double y = floorf(point.y) - (double)walls->extent.top;
    if (!(x >= 0 && x < walls->extent.width && y >= 0 && y < walls->extent.height)) return false;
    *found =
        (cell){wits_nearest_cell(x, walls->fence.columns), wits_nearest_cell(y, walls->fence.rows)};
    return !wits_bit_rows_get(&walls->rows, (int32_t)x, (int32_t)y) &&
           !wits_bit_rows_get(s->ground, found->x, found->y);
}

static wits_status join_ends(search *s, wits_vector from, wits_vector to) {
    wits_walls *walls = s->walls;
    s->ground = wits_walls_ground(walls);
    if (!s->ground) return WITS_NO_MEMORY;
    if (!find_free_cell(s, from, &s->start) || !find_free_cell(s, to, &s->goal))
        return WITS_UNREACHABLE;
    if (!walls->regions) walls->regions = wits_regions_create(&walls->allocator, s->ground);
    if (!walls->regions) return WITS_NO_MEMORY;
    uint64_t region = wits_regions_find(walls->regions, s->start.x, s->start.y);
    return region == wits_regions_find(walls->regions, s->goal.x, s->goal.y) ? WITS_OK
                                                                             : WITS_UNREACHABLE;
}

wits_status wits_path_exists(wits_walls *walls, wits_vector from, wits_vector to) {
    return join_ends(&(search){.walls = walls}, from, to);
}

wits_status wits_path_find(wits_walls *walls, wits_vector from, wits_vector to, wits_path *path) {
    *path = (wits_path){.effort = 1};
    search s = {.walls = walls, .best = UINT64_MAX};
    wits_status status = join_ends(&s, from, to);
    if (status != WITS_OK) return status;
    bool found = run(&s) && retrace(&s, path);
    wits_jumps_end(&walls->jumps);
    wits_buckets_trim(&walls->queue, &walls->allocator);
    path->effort += (uint32_t)(s.scans / SCANS_PER_EFFORT);
    return found ? WITS_OK : WITS_NO_MEMORY;
}
