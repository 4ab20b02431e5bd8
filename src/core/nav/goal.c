#include "core/nav/goal.h"

#include "core/base/geometry.h"
#include "core/nav/lines.h"

/* The most by which eight-way steps are longer than a straight line. */
static const double OCTILE_EXCESS = 1.0824;

enum { MOST_ROUNDS = 4 * WITS_MOST_SHORT_CUTS };

/* A node may be so many steps outside the area, and the body still get into it. */
static const double APPROACH = 1.5;

static bool is_in_area(const wits_goal_area *area, const wits_ground *ground, wits_vector spot) {
    return wits_distance(spot, area->target) <= area->within &&
           wits_level_exposes(ground->level, ground->costs, spot, area->target);
}

/* Edging nearer to the target may take the body behind a corner. */
bool wits_goal_area_spot(const wits_goal_area *area, const wits_ground *ground, wits_grid_node node,
                         wits_vector *spot) {
    wits_vector on_node = wits_grid_spot(ground->grid, node);
    *spot = wits_grid_approach(ground->grid, node, area->target, area->radius);
    if (is_in_area(area, ground, *spot)) return true;
    if (!is_in_area(area, ground, on_node)) return false;
    *spot = on_node;
    return true;
}

bool wits_goal_area_holds(const wits_goal_area *area, const wits_ground *ground,
                          wits_grid_node node) {
    const wits_grid *grid = ground->grid;
    double steps = wits_lattice_distance(wits_grid_locate(grid, area->target), node);
    if (steps > area->within / grid->step + APPROACH) return false;
    wits_vector spot;
    return wits_goal_area_spot(area, ground, node, &spot);
}

/* Gives each short cut the cost of crossing it and walking on, and every other end INFINITY. */
static void find_short_cuts(wits_path_goal *goal, const wits_ground *ground, double *costs) {
    const wits_link_ends *ends = &ground->grid->ends_by_node;
    double least_share = 1;
    for (uint32_t i = 0; i < ends->count; i++) {
        const wits_link_end *end = &ends->items[i];
        double cost = wits_link_end_cost(ground, end, false);
        double share = cost / (wits_octile(end->node, end->other) * goal->step_cost);
        costs[i] = share < 1 ? cost + wits_goal_estimate(goal, end->other) : INFINITY;
        least_share = fmin(least_share, share);
    }
    goal->least_share = least_share;
}

static uint32_t index_of_least(const double *costs, uint32_t count) {
    uint32_t least = 0;
    for (uint32_t i = 1; i < count; i++)
        if (costs[i] < costs[least]) least = i;
    return least;
}

/* Dijkstra's algorithm over the short cuts, back from the goal and as if there were no walls. */
static void list_short_cuts(wits_path_goal *goal, const wits_ground *ground, double *costs) {
    const wits_link_ends *ends = &ground->grid->ends_by_node;
    uint32_t next = index_of_least(costs, ends->count);
    for (int round = 0; round < MOST_ROUNDS && costs[next] < INFINITY &&
                        goal->short_cut_count < WITS_MOST_SHORT_CUTS;
         round++, next = index_of_least(costs, ends->count)) {
        wits_short_cut cut = {ends->items[next].node, costs[next]};
        costs[next] = INFINITY;
        if (cut.cost >= wits_goal_estimate(goal, cut.start)) continue;
        goal->short_cuts[goal->short_cut_count++] = cut;
        for (uint32_t i = 0; i < ends->count; i++) {
            double onward =
                wits_octile(ends->items[i].other, cut.start) * goal->step_cost + cut.cost;
            if (costs[i] < INFINITY && onward < costs[i])
                costs[i] =
                    fmin(costs[i], wits_link_end_cost(ground, &ends->items[i], false) + onward);
        }
    }
    goal->least_unlisted = costs[next];
}

void wits_goal_prepare(wits_path_goal *goal, const wits_ground *ground, double *scratch) {
    const wits_grid *grid = ground->grid;
    *goal = (wits_path_goal){goal->node, goal->area, .least_unlisted = INFINITY, .least_share = 1,
                             .step_cost =
                                 grid->step * wits_level_least_cost(ground->level, ground->costs)};
    if (goal->area.within > 0) {
        double off = wits_lattice_distance(wits_grid_locate(grid, goal->area.target), goal->node);
        goal->slack = (off + goal->area.within / grid->step + APPROACH) * OCTILE_EXCESS;
    }
    if (grid->ends_by_node.count == 0) return;
    find_short_cuts(goal, ground, scratch);
    list_short_cuts(goal, ground, scratch);
}
