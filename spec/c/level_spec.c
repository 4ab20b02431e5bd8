/* A level's views and cost tables, against plain arrays, and when memory is refused. */
#include "core/nav/paths.h"
#include "stage.h"

enum { SIDE = 12, CELLS = SIDE * SIDE, HOLDERS = 6 };

static const wits_terrain TERRAINS[] = {
    {"gate", INFINITY, 1, true}, {"mud", 3, 0.5F, false}, {"smoke", 1, 1, true}};

static wits_level *create_level(stage *s, const uint8_t *walls, const uint8_t *painted) {
    return wits_level_create(&s->allocator, &(wits_level_settings){.cell = 0.3,
                                                                   .bounds = s->level->bounds,
                                                                   .terrains = TERRAINS,
                                                                   .terrain_count = 3,
                                                                   .extent = {-5, 2, SIDE, SIDE},
                                                                   .walls = walls,
                                                                   .painted = painted});
}

static wits_cell cell_of(int index) {
    return (wits_cell){index % SIDE - 5, index / SIDE + 2};
}

static int below(stage *s, int count) {
    return (int)(wits_random_unit(&s->random) * count);
}

typedef struct holder {
    wits_costs costs;
    double cost[4]; /* by terrain */
} holder;

static void draw_costs(stage *s, wits_level *level, holder *body) {
    wits_terrain_cost overrides[3];
    uint32_t count = 0;
    for (int i = 3; i > 0; i--) {
        int choice = below(s, 4);
        body->cost[i] = choice == 0 ? TERRAINS[i - 1].cost : choice == 1 ? INFINITY : choice / 4.0;
        if (choice) overrides[count++] = (wits_terrain_cost){TERRAINS[i - 1].name, body->cost[i]};
    }
    wits_error error;
    wits_level_release_costs(level, body->costs);
    assert_true(wits_level_intern_costs(level, overrides, count, &body->costs, &error));
    wits_level_hold_costs(level, body->costs);
}

static void assert_views(const wits_level *level, const holder *body, const uint8_t *walls,
                         const uint8_t *painted) {
    for (int i = 0; i < CELLS; i++) {
        wits_cell cell = cell_of(i);
        bool opaque = painted[i] && TERRAINS[painted[i] - 1].opaque;
        assert_int_equal(wits_walls_solid(level->sight, cell.column, cell.row), walls[i] || opaque);
        assert_int_equal(
            wits_walls_solid(wits_level_walls(level, body->costs), cell.column, cell.row),
            walls[i] || isinf(body->cost[painted[i]]));
    }
}

SPEC(views_follow_every_change_and_unused_tables_are_freed) {
    stage *s = open_plain();
    uint8_t walls[CELLS] = {0}, painted[CELLS] = {0};
    holder bodies[HOLDERS] = {0};
    wits_level *level = create_level(s, walls, painted);
    for (int i = 0; i < HOLDERS; i++) draw_costs(s, level, &bodies[i]);
    for (int round = 1; round <= 1000; round++) {
        int at = below(s, CELLS);
        walls[at] = below(s, 4) == 0;
        wits_level_set_wall(level, cell_of(at), walls[at]);
        at = below(s, CELLS);
        painted[at] = (uint8_t)below(s, 4);
        assert_true(wits_level_paint(level, cell_of(at), painted[at]));
        draw_costs(s, level, &bodies[below(s, HOLDERS)]);
        if (round % 50 == 0) {
            wits_level *next = create_level(s, walls, painted);
            assert_true(wits_level_inherit(next, level));
            assert_int_equal(wits_level_hash(next, 0), wits_level_hash(level, 0));
            wits_level_destroy(level);
            level = next;
        }
        assert_views(level, &bodies[round % HOLDERS], walls, painted);
    }
    assert_true(level->tables.count <= 2 + HOLDERS + WITS_RECENT_COST_TABLES);
    wits_level_destroy(level);
    close_stage(s);
}

SPEC(a_wall_on_its_end_closes_a_link_while_it_stands) {
    stage *s = open_plain();
    wits_level *level = create_level(s, (uint8_t[CELLS]){0}, NULL);
    wits_link link = {.from = {0.1F, 1}, .to = {1, 1}, .length = 2, .terrain = 2};
    wits_error error;
    assert_true(wits_level_add_link(level, &link, &error));
    wits_level_set_wall(level, wits_cell_at(0.3, link.to), true);
    assert_true(isinf(wits_level_link_cost(level, 0, &link)));
    wits_level_set_wall(level, wits_cell_at(0.3, link.to), false);
    assert_true(wits_level_link_cost(level, 0, &link) == 6);
    wits_level_destroy(level);
    close_stage(s);
}

SPEC(any_allocation_may_be_refused) {
    bool ok = false;
    for (int allowance = 0; !ok; allowance++) {
        stage *s = open_plain();
        s->allowance = allowance;
        const uint8_t walls[CELLS] = {0};
        wits_level *level = create_level(s, walls, NULL), *next = create_level(s, walls, NULL);
        wits_error error;
        wits_costs costs;
        ok = level && next && wits_level_paint(level, cell_of(3), 1) &&
             wits_level_intern_costs(level, &(wits_terrain_cost){"mud", INFINITY}, 1, &costs,
                                     &error) &&
             wits_level_add_link(level, &(wits_link){.from = {0, 1}, .to = {1, 1}}, &error) &&
             wits_level_inherit(next, level);
        wits_level_destroy(level);
        wits_level_destroy(next);
        close_stage(s);
    }
}

SPEC(twenty_sizes_of_body_each_keep_their_grid) {
    stage *s = open_plain();
    set_level(s, (wits_level_settings){
                     .cell = 1, .extent = {0, 0, 32, 32}, .walls = (uint8_t[32 * 32]){0}});
    uint64_t allocations = 0;
    for (int round = 0; round < 2; round++) {
        allocations = s->allocations;
        for (int size = 1; size <= 20; size++) {
            wits_path_query query = {{15, 15}, {17, 17}, .walker.radius = (float)size / 2};
            assert_int_equal(wits_path_check(s->level, &query), WITS_PATH_FOUND);
        }
    }
    assert_int_equal(s->allocations, allocations);
    close_stage(s);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(views_follow_every_change_and_unused_tables_are_freed),
        cmocka_unit_test(a_wall_on_its_end_closes_a_link_while_it_stands),
        cmocka_unit_test(any_allocation_may_be_refused),
        cmocka_unit_test(twenty_sizes_of_body_each_keep_their_grid),
    };
    return cmocka_run_group_tests_name("level", tests, NULL, NULL);
}
