/* A search that has measured landmarks takes less effort, and finds the very same paths. */
#include "random_ground.h"

static wits_vector any_centre(ground *g) {
    int32_t x = draw(&g->map, 0, g->map.extent.width - 1);
    return metres_at(g, x + 0.5, draw(&g->map, 0, g->map.extent.height - 1) + 0.5);
}

static void add_any_link(ground *g) {
    wits_link link = {.from = any_centre(g)};
    link.to = any_centre(g);
    link.length = wits_distance(link.from, link.to) * (float)draw(&g->map, 0, 3) / 2;
    link.one_way = draw(&g->map, 0, 1);
    wits_level_add_link(g->level, &link, &(wits_error){0}); /* which refuses an end in a wall */
}

static ground patchy_ground(uint64_t seed, int32_t side) {
    ground g = ground_on(empty_level((wits_extent){-7, 3, side, side - 9}), seed % 3 ? 1 : 0.3);
    for (int32_t i = draw(&g.map, 0, side * side / 12); i > 0; i--) {
        int32_t x = draw(&g.map, 0, side - 1);
        build_wall(&g, x, draw(&g.map, 0, side - 10), true);
    }
    for (int32_t i = 0; i < side / 2; i++)
        paint_patch(&g, (uint8_t)draw(&g.map, GATE, seed % 4 == 0 ? MUD : seed % 2 ? ROAD : SWAMP));
    for (uint64_t i = 0; i < seed % 5 * (seed % 5); i++) add_any_link(&g);
    return g;
}

/* Asks the ground's own search in slices, and a new one at once. Adds up the effort of each. */
static void compare_with_new_search(ground *g, wits_path_query query, uint64_t efforts[2]) {
    wits_allocator allocator = wits_system_allocator();
    wits_path_search *fresh = wits_path_search_create(&allocator);
    wits_path first, later;
    wits_path_status status = wits_path_search_start(g->search, g->level, &query, 900, &later);
    for (efforts[0] += later.effort; status == WITS_PATH_UNFINISHED; efforts[0] += later.effort) {
        status = wits_path_search_resume(g->search, g->level, 900, &later);
        assert_in_range(later.effort, 0, 1800);
    }
    assert_int_equal(status,
                     wits_path_search_start(fresh, g->level, &query, WITS_NO_BUDGET, &first));
    efforts[1] += first.effort;
    if (status == WITS_PATH_FOUND) {
        assert_true(first.cost == later.cost);
        assert_int_equal(first.count, later.count);
        assert_memory_equal(first.points, later.points, first.count * sizeof *first.points);
        assert_memory_equal(first.links, later.links, first.count * sizeof *first.links);
    }
    wits_path_search_destroy(fresh);
}

static void check_against_field(ground *g, wits_path_query query) {
    wits_distances_start(g->field, g->level,
                         &(wits_distances_query){query.from, query.walker, .range = INFINITY},
                         WITS_NO_BUDGET, &(uint32_t){0});
    wits_path path;
    double cost = find(g, query, &path) == WITS_PATH_FOUND ? path.cost : INFINITY;
    assert_near(cost, wits_distances_at(g->field, query.to), 1e-9);
}

static void paths_do_not_depend_on_earlier_searches(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < trials(8); seed++) {
        ground g = patchy_ground(seed, seed % 4 == 3 ? 40 : 70);
        for (int i = 0; i < 100; i++) {
            wits_path_query query = {.from = any_centre(&g)};
            query.to = any_centre(&g);
            if (i == 70) paint_patch(&g, ROAD), add_any_link(&g);
            if (i % 10 == 9) check_against_field(&g, query);
            if (seed % 4 == 3 && i % 4) query.walker.radius = (float)(0.7 * g.level->cell);
            query.discs = &(wits_disc){any_centre(&g), (float)(4 * g.level->cell)};
            query.disc_count = i % 7 == 0;
            compare_with_new_search(&g, query, (uint64_t[2]){0});
        }
        release_ground(&g);
    }
}

static void repeated_searches_take_less_effort(void **state) {
    (void)state;
    ground g = patchy_ground(5, 128);
    uint64_t efforts[2] = {0};
    for (int i = 0; i < 160; i++) {
        if (i == 120) efforts[0] = efforts[1] = 0;
        wits_path_query query = {.from = any_centre(&g)};
        query.to = any_centre(&g);
        if (i < 120) find(&g, query, &(wits_path){0});
        else compare_with_new_search(&g, query, efforts);
    }
    assert_in_range(efforts[0], 1, efforts[1] / 2);
    release_ground(&g);
}

static void a_level_that_keeps_changing_spends_little_on_landmarks(void **state) {
    (void)state;
    ground g = patchy_ground(5, 64);
    uint64_t efforts[2] = {0};
    for (int i = 0; i < 160; i++) {
        if (i % 4 == 0) build_wall(&g, 30, 30, i % 8);
        wits_path_query query = {.from = any_centre(&g)};
        query.to = any_centre(&g);
        compare_with_new_search(&g, query, efforts);
    }
    assert_in_range(efforts[0], 1, efforts[1] * 11 / 10);
    release_ground(&g);
}

typedef struct ration {
    int refused; /* the number of the one allocation that fails */
    size_t held;
} ration;

static void *resize_but_once(void *user, void *block, size_t old_size, size_t new_size) {
    ration *r = user;
    if (new_size > 0 && r->refused-- == 0) return NULL;
    r->held += new_size - old_size;
    return wits_system_allocator().resize(NULL, block, old_size, new_size);
}

static void survives_each_refusal(void **state) {
    (void)state;
    ground g = ground_on(empty_level((wits_extent){0, 0, 30, 30}), 1);
    for (int32_t y = 0; y < 28; y++) build_wall(&g, 15, y, true);
    assert_true(wits_level_paint(g.level, cell_at(&g, 3, 3), ROAD));
    wits_path_query query = {.from = {0.5F, 0.5F}, .to = {29.5F, 0.5F}};
    wits_path expected, path;
    assert_int_equal(find(&g, query, &expected), WITS_PATH_FOUND);
    ration r = {-1, 0};
    for (int refused = 0; r.refused < 0; refused++) {
        r.refused = refused;
        wits_path_search *search = wits_path_search_create(&(wits_allocator){resize_but_once, &r});
        for (int i = 0; search && i < 6; i++) {
            wits_path_status status =
                wits_path_search_start(search, g.level, &query, WITS_NO_BUDGET, &path);
            assert_true(status == WITS_PATH_NO_MEMORY ||
                        (status == WITS_PATH_FOUND && path.cost == expected.cost));
        }
        wits_path_search_destroy(search);
        assert_int_equal(r.held, 0);
    }
    release_ground(&g);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(paths_do_not_depend_on_earlier_searches),
        cmocka_unit_test(repeated_searches_take_less_effort),
        cmocka_unit_test(a_level_that_keeps_changing_spends_little_on_landmarks),
        cmocka_unit_test(survives_each_refusal),
    };
    return cmocka_run_group_tests_name("landmarks", tests, NULL, NULL);
}
