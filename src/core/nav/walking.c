/* Straight walks: what one costs, and where a body has room to stand. */
#include "core/base/geometry.h"
#include "core/nav/grid.h"
#include "core/nav/level.h"
#include "core/nav/paths.h"

/* A walk's progress along one axis, in shares of its length. One that runs along a grid line is
 * between two cells; otherwise `beside` is 0. */
typedef struct axis {
    int32_t cell, beside, step;
    double next, stride;
} axis;

static axis start_axis(double from, double to) {
    double cell = to < from ? ceil(from) - 1 : floor(from);
    if (to == from) return (axis){(int32_t)cell, -(cell == from), 0, INFINITY, 0};
    return (axis){(int32_t)cell, 0, to > from ? 1 : -1, (cell + (to > from) - from) / (to - from),
                  1 / fabs(to - from)};
}

/* The mean cost of a metre along a segment that crosses no wall. */
static double mean_cost(const wits_level *level, const double *costs, wits_vector from,
                        wits_vector to) {
    from = wits_to_cells(level->cell, from), to = wits_to_cells(level->cell, to);
    axis x = start_axis(from.x, to.x), y = start_axis(from.y, to.y);
    double total = 0;
    for (double done = 0; done < 1;) {
        axis *first = x.next < y.next ? &x : &y;
        double until = first->next < 1 ? first->next : 1;
        double own = costs[wits_level_terrain_of(level, (wits_cell){x.cell, y.cell})];
        double other =
            costs[wits_level_terrain_of(level, (wits_cell){x.cell + x.beside, y.cell + y.beside})];
        /* A body of no width may graze a cell that is closed to it. */
        double cost = own + other < INFINITY ? (own + other) / 2 : fmin(own, other);
        if (cost < INFINITY) total += (until - done) * cost;
        done = until;
        first->cell += first->step;
        first->next += first->stride;
    }
    return total;
}

float wits_class_of_radius(const wits_level *level, float radius) {
    return (float)(sqrt(wits_clearance_of(2 * (double)radius / level->cell)) * level->cell / 2);
}

double wits_walk_cost(wits_level *level, wits_walker walker, wits_vector from, wits_vector to) {
    wits_costs costs = (wits_costs)walker.costs;
    const wits_walls *walls = wits_level_walls(level, costs);
    if (walls && !wits_walls_passable(walls, from, to, walker.radius)) return INFINITY;
    double length = sqrt(wits_squared_distance(from, to));
    if (!level->painted || wits_level_is_uniform(level, costs)) return length;
    return length * mean_cost(level, wits_level_costs(level, costs), from, to);
}

/* It looks in ever larger squares, so that few tiles of a lattice need be worked out. */
static bool find_open_node(const wits_grid *grid, wits_vector point, wits_grid_node *node) {
    wits_nearest_node nearest = {wits_grid_locate(grid, point), .distance = INFINITY};
    for (int32_t reach = WITS_TILE / 4; reach <= 2 * WITS_WIDEST_MAP; reach *= 2) {
        wits_grid_find_nearest_open(grid, reach, &nearest);
        if (nearest.distance <= reach) break;
    }
    *node = nearest.node;
    return nearest.distance < INFINITY;
}

bool wits_nearest_fit(wits_level *level, wits_walker walker, wits_vector point, wits_vector *spot) {
    wits_walls *walls = wits_level_walls(level, (wits_costs)walker.costs);
    *spot = point;
    if (!walls || wits_walls_passable(walls, point, point, walker.radius)) return true;
    const wits_grid *grid = wits_grid_for(walls, walker.radius);
    wits_grid_node node;
    if (!grid ||
        !(wits_grid_snap(grid, point, walker.radius, &node) || find_open_node(grid, point, &node)))
        return false;
    *spot = wits_confine(wits_grid_approach(grid, node, point, walker.radius), level->bounds);
    return true;
}
