/* Seeded levels for the specs of paths over terrain, through links and for wide bodies. */
#ifndef WITS_SPEC_RANDOM_GROUND_H
#define WITS_SPEC_RANDOM_GROUND_H

#include "core/base/geometry.h"
#include "core/nav/distances.h"
#include "core/nav/level.h"
#include "random_walls.h"
#include "trials.h"

enum { GATE = 1, MUD, ROAD, SWAMP };

static const wits_terrain TERRAINS[] = {{"gate", INFINITY, 1, false},
                                        {"mud", 3, 1, false},
                                        {"road", 0.3, 1, false},
                                        {"swamp", 5000, 1, false}};

typedef struct ground {
    level map; /* its own walls are not used */
    wits_level *level;
    wits_path_search *search;
    wits_distances *field;
} ground;

static inline ground ground_on(level map, double cell) {
    wits_allocator allocator = wits_system_allocator();
    wits_level_settings settings = {.cell = cell,
                                    .bounds = {{-1e6F, -1e6F}, {1e6F, 1e6F}},
                                    .terrains = TERRAINS,
                                    .terrain_count = WITS_COUNT(TERRAINS),
                                    .extent = map.extent,
                                    .walls = map.cells};
    return (ground){map, wits_level_create(&allocator, &settings),
                    wits_path_search_create(&allocator), wits_distances_create(&allocator)};
}

static inline void release_ground(ground *g) {
    wits_distances_destroy(g->field);
    wits_path_search_destroy(g->search);
    wits_level_destroy(g->level);
    release(&g->map);
}

static inline wits_cell cell_at(const ground *g, int32_t x, int32_t y) {
    return (wits_cell){g->map.extent.left + x, g->map.extent.top + y};
}

/* `x` and `y` are in cells, from the map's corner. */
static inline wits_vector metres_at(const ground *g, double x, double y) {
    return wits_to_metres(g->level->cell, g->map.extent.left + x, g->map.extent.top + y);
}

static inline void build_wall(ground *g, int32_t x, int32_t y, bool solid) {
    g->map.cells[y * g->map.extent.width + x] = solid;
    wits_level_set_wall(g->level, cell_at(g, x, y), solid);
}

static inline void paint_patch(ground *g, uint8_t terrain) {
    wits_extent extent = g->map.extent;
    int32_t left = draw(&g->map, 0, extent.width - 1), top = draw(&g->map, 0, extent.height - 1);
    int32_t right = left + draw(&g->map, 0, 12), bottom = top + draw(&g->map, 0, 12);
    for (int32_t y = top; y <= bottom && y < extent.height; y++)
        for (int32_t x = left; x <= right && x < extent.width; x++)
            assert_true(wits_level_paint(g->level, cell_at(g, x, y), terrain));
}

static inline wits_path_status find(ground *g, wits_path_query query, wits_path *path) {
    return wits_path_search_start(g->search, g->level, &query, WITS_NO_BUDGET, path);
}

static inline void assert_near(double value, double expected, double share) {
    if (value != expected && !(fabs(value - expected) <= share * (1 + fmin(value, expected))))
        fail_msg("%.9g is not %.9g", value, expected);
}

/* Checks that the body can walk each leg, and gives what the legs and links cost. */
static inline double walk_path(ground *g, wits_walker walker, const wits_path *path) {
    double cost = 0;
    for (uint32_t i = 0; i + 1 < path->count; i++) {
        const wits_link *link = wits_level_find_link(g->level, path->links[i]);
        wits_vector from = path->points[i], to = path->points[i + 1];
        assert_true(link || !path->links[i]);
        if (link && link->one_way && walker.radius <= g->level->cell / 2)
            assert_true(wits_same(link->from, from) && wits_same(link->to, to));
        cost += link ? wits_level_link_cost(g->level, (wits_costs)walker.costs, link)
                     : wits_walk_cost(g->level, walker, from, to);
    }
    assert_true(cost < INFINITY);
    assert_true(wits_walk_cost(g->level, walker, path->points[path->count - 1], path->end) <
                INFINITY);
    return cost;
}

#endif
