/* Jump point search (Harabor and Grastien). Of all equal paths it follows only those that take
 * their diagonal steps first, so it need stop only just past the corners of walls. Straight runs
 * are scanned a word at a time, and a diagonal's side runs lead straight to the queue. */
#include "space/paths.h"

#include <stdlib.h>

#include "space/walls_private.h"

/* A diagonal that has strayed this far from the best estimate waits in the queue, so that a short
 * path in an open field does not scan the field. */
enum { STRAY = 8 * WITS_STRAIGHT_COST };

enum { SCANS_PER_EFFORT = 8 };

typedef struct cell {
    int32_t x, y;
} cell;

typedef struct search {
    wits_bit_rows rows, columns;
    wits_frontier frontier;
    cell goal;
    uint32_t parent; /* the node being expanded */
    uint32_t arrival;
    uint64_t best; /* the cost of `arrival` */
    uint64_t scans;
} search;

/* Inlined so that each direction gets code of its own. */
#define SPECIALISED static inline __attribute__((always_inline))

static uint64_t octile_cost(cell a, cell b) {
    uint64_t across = (uint64_t)abs(a.x - b.x), down = (uint64_t)abs(a.y - b.y);
    uint64_t diagonals = across < down ? across : down;
    return (across + down) * WITS_STRAIGHT_COST -
           diagonals * (2 * WITS_STRAIGHT_COST - WITS_DIAGONAL_COST);
}

static bool is_free(const search *s, int32_t x, int32_t y) {
    return !wits_bit_rows_get(&s->rows, x, y);
}

/* The distance along a row to the first cell that is wall, or where a wall alongside has ended. */
SPECIALISED int32_t scan(search *s, const wits_bit_rows *rows, int32_t x, int32_t y, int step) {
    const uint8_t *byte = wits_bit_rows_byte(rows, x, y) - (step > 0 ? 0 : 7);
    int32_t behind = (step > 0 ? x & 7 : ~x & 7) + 1;
    for (int32_t distance = 1;; distance += 64 - behind, behind = 8, byte += (ptrdiff_t)7 * step) {
        uint64_t walls = wits_bit_rows_word(byte);
        uint64_t above = wits_bit_rows_word(byte - rows->stride);
        uint64_t below = wits_bit_rows_word(byte + rows->stride);
        s->scans++;
        if (step > 0) {
            uint64_t stops = (walls | (above << 1 & ~above) | (below << 1 & ~below)) >> behind;
            if (stops) return distance + __builtin_ctzll(stops);
        } else {
            uint64_t stops = (walls | (above >> 1 & ~above) | (below >> 1 & ~below)) << behind;
            if (stops) return distance + __builtin_clzll(stops);
        }
    }
}

SPECIALISED wits_node node_at(const search *s, cell at, int dx, int dy, uint64_t cost) {
    return (wits_node){.cost = cost,
                       .parent = s->parent,
                       .x = (int16_t)at.x,
                       .y = (int16_t)at.y,
                       .dx = (int8_t)dx,
                       .dy = (int8_t)dy};
}

static void arrive(search *s, uint64_t cost) {
    if (cost >= s->best) return;
    s->best = cost;
    s->arrival = wits_frontier_add(&s->frontier, node_at(s, s->goal, 0, 0, cost));
}

SPECIALISED void jump_straight(search *s, cell from, int dx, int dy, uint64_t cost) {
    int32_t distance =
        dx ? scan(s, &s->rows, from.x, from.y, dx) : scan(s, &s->columns, from.y, from.x, dy);
    if (dx ? from.y == s->goal.y : from.x == s->goal.x) {
        int32_t ahead = (s->goal.x - from.x) * dx + (s->goal.y - from.y) * dy;
        if (ahead >= 0 && ahead <= distance) {
            arrive(s, cost + (uint64_t)ahead * WITS_STRAIGHT_COST);
            return;
        }
    }
    cell to = {from.x + dx * distance, from.y + dy * distance};
    if (!is_free(s, to.x, to.y)) return;
    cost += (uint64_t)distance * WITS_STRAIGHT_COST;
    uint32_t node = wits_frontier_improve(&s->frontier, node_at(s, to, dx, dy, cost));
    if (node) wits_frontier_queue(&s->frontier, node, cost + octile_cost(to, s->goal));
}

SPECIALISED void jump_diagonally(search *s, cell at, int dx, int dy, uint64_t cost) {
    uint64_t limit = cost + octile_cost(at, s->goal) + STRAY;
    while (is_free(s, at.x + dx, at.y) & is_free(s, at.x, at.y + dy) &
           is_free(s, at.x + dx, at.y + dy)) {
        uint64_t estimate = cost + octile_cost(at, s->goal);
        if (estimate >= s->best) return;
        if (estimate > limit) {
            uint32_t node = wits_frontier_add(&s->frontier, node_at(s, at, dx, dy, cost));
            wits_frontier_queue(&s->frontier, node, estimate);
            return;
        }
        at = (cell){at.x + dx, at.y + dy};
        cost += WITS_DIAGONAL_COST;
        jump_straight(s, at, dx, 0, cost);
        jump_straight(s, at, 0, dy, cost);
    }
}

/* Turns to one side, if the wall on that side has just ended. */
SPECIALISED void round_corner(search *s, cell at, int dx, int dy, int side, uint64_t cost) {
    int side_x = dx ? 0 : side, side_y = dx ? side : 0;
    cell beside = {at.x + side_x, at.y + side_y};
    if (!is_free(s, beside.x, beside.y) | is_free(s, beside.x - dx, beside.y - dy)) return;
    jump_straight(s, at, side_x, side_y, cost);
    jump_diagonally(s, at, dx + side_x, dy + side_y, cost);
}

SPECIALISED void go_on(search *s, cell at, int dx, int dy, uint64_t cost) {
    jump_straight(s, at, dx, dy, cost);
    round_corner(s, at, dx, dy, -1, cost);
    round_corner(s, at, dx, dy, 1, cost);
}

static void set_out(search *s, cell start) {
    for (int step = -1; step <= 1; step += 2) {
        jump_straight(s, start, step, 0, 0);
        jump_straight(s, start, 0, step, 0);
        jump_diagonally(s, start, step, -1, 0);
        jump_diagonally(s, start, step, 1, 0);
    }
}

static void expand(search *s, wits_node node) {
    cell at = {node.x, node.y};
    if (node.dx && node.dy) jump_diagonally(s, at, node.dx, node.dy, node.cost);
    else if (node.dx > 0) go_on(s, at, 1, 0, node.cost);
    else if (node.dx < 0) go_on(s, at, -1, 0, node.cost);
    else if (node.dy > 0) go_on(s, at, 0, 1, node.cost);
    else go_on(s, at, 0, -1, node.cost);
}

/* Makes room for all that one expansion can find: two nodes for each step of four diagonals. */
static bool make_room(search *s, const wits_allocator *allocator) {
    size_t most = 4 * (size_t)(s->rows.width < s->rows.height ? s->rows.width : s->rows.height);
    return WITS_RESERVE(allocator, &s->frontier.nodes, s->frontier.nodes.count + most + 16);
}

static bool run(search *s, const wits_allocator *allocator, cell start) {
    wits_frontier *frontier = &s->frontier;
    wits_frontier_restart(frontier, octile_cost(start, s->goal));
    if (!make_room(s, allocator)) return false;
    s->parent = wits_frontier_improve(frontier, node_at(s, start, 0, 0, 0));
    set_out(s, start);
    while ((s->parent = wits_frontier_take(frontier, s->best))) {
        wits_node node = frontier->nodes.items[s->parent];
        if (node.outdone) continue;
        if (s->arrival && node.cost + octile_cost((cell){node.x, node.y}, s->goal) >= s->best)
            continue;
        if (!make_room(s, allocator)) return false;
        expand(s, node);
    }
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

static int sign(int32_t value) {
    return (value > 0) - (value < 0);
}

/* Each node was reached from its parent by a diagonal and then a straight run. */
static bool retrace(wits_walls *walls, uint32_t arrival, wits_path *path) {
    const wits_node *nodes = walls->frontier.nodes.items, *node = &nodes[arrival];
    int64_t straights = 0, diagonals = 0;
    walls->path.count = 0;
    if (!add_corner(walls, (cell){node->x, node->y})) return false;
    for (; node->parent; node = &nodes[node->parent]) {
        cell from = {nodes[node->parent].x, nodes[node->parent].y};
        int32_t dx = node->x - from.x, dy = node->y - from.y;
        int32_t diagonal = abs(dx) < abs(dy) ? abs(dx) : abs(dy), straight = abs(abs(dx) - abs(dy));
        cell bend = {from.x + sign(dx) * diagonal, from.y + sign(dy) * diagonal};
        if (diagonal && straight && !add_corner(walls, bend)) return false;
        if ((dx || dy) && !add_corner(walls, from)) return false;
        straights += straight, diagonals += diagonal;
    }

    wits_vector *points = walls->path.items;
    for (uint32_t low = 0, high = walls->path.count - 1; low < high; low++, high--) {
        wits_vector swapped = points[low];
        points[low] = points[high], points[high] = swapped;
    }
    path->points = points;
    path->count = walls->path.count;
    path->length = (double)straights + (double)diagonals * M_SQRT2;
    return true;
}

static bool find_free_cell(const wits_walls *walls, wits_vector point, cell *found) {
    double x = floorf(point.x) - (double)walls->extent.left;
    double y = floorf(point.y) - (double)walls->extent.top;
    if (!(x >= 0 && x < walls->extent.width && y >= 0 && y < walls->extent.height)) return false;
    *found = (cell){(int32_t)x, (int32_t)y};
    return !wits_bit_rows_get(&walls->rows, found->x, found->y);
}

static wits_status join_ends(wits_walls *walls, wits_vector from, wits_vector to, cell *start,
                             cell *goal) {
    if (!find_free_cell(walls, from, start) || !find_free_cell(walls, to, goal))
        return WITS_UNREACHABLE;
    if (!walls->regions) walls->regions = wits_regions_create(&walls->allocator, &walls->rows);
    if (!walls->regions) return WITS_NO_MEMORY;
    uint64_t region = wits_regions_find(walls->regions, start->x, start->y);
    return region == wits_regions_find(walls->regions, goal->x, goal->y) ? WITS_OK
                                                                         : WITS_UNREACHABLE;
}

wits_status wits_path_exists(wits_walls *walls, wits_vector from, wits_vector to) {
    cell start, goal;
    return join_ends(walls, from, to, &start, &goal);
}

static bool prepare(wits_walls *walls) {
    const wits_allocator *allocator = &walls->allocator;
    return (walls->columns.origin ||
            wits_bit_rows_transpose(&walls->columns, allocator, &walls->rows)) &&
           wits_frontier_prepare(&walls->frontier, allocator, walls->rows.width,
                                 walls->rows.height);
}

wits_status wits_path_find(wits_walls *walls, wits_vector from, wits_vector to, wits_path *path) {
    *path = (wits_path){.effort = 1};
    cell start, goal;
    wits_status status = join_ends(walls, from, to, &start, &goal);
    if (status != WITS_OK) return status;
    if (!prepare(walls)) return WITS_NO_MEMORY;

    search s = {walls->rows, walls->columns, walls->frontier, goal, .best = UINT64_MAX};
    bool finished = run(&s, &walls->allocator, start);
    walls->frontier = s.frontier;
    path->effort += (uint32_t)(s.scans / SCANS_PER_EFFORT);
    return finished && retrace(walls, s.arrival, path) ? WITS_OK : WITS_NO_MEMORY;
}
