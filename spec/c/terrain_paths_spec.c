#include "core/nav/lines.h"
#include "random_ground.h"

static int32_t cell_count(const ground *g) {
    return g->map.extent.width * g->map.extent.height;
}

static wits_vector centre_of(const ground *g, int32_t cell) {
    int32_t x = cell % g->map.extent.width, y = cell / g->map.extent.width;
    return metres_at(g, x + 0.5, y + 0.5);
}

static int32_t any_cell(ground *g) {
    return draw(&g->map, 0, cell_count(g) - 1);
}

static double weight_of(const ground *g, wits_costs costs, int32_t x, int32_t y) {
    if (is_solid(&g->map, x, y)) return INFINITY;
    return wits_level_costs(g->level, costs)[wits_level_terrain_of(g->level, cell_at(g, x, y))];
}

static int32_t cell_under(const ground *g, wits_vector point) {
    return (int32_t)wits_level_index(g->level, wits_cell_at(g->level->cell, point));
}

static bool lower(double *known, double cost) {
    if (cost >= *known - 1e-9) return false;
    *known = cost;
    return true;
}

static bool relax_steps(const ground *g, wits_costs costs, double *known, int32_t cell) {
    int32_t width = g->map.extent.width, x = cell % width, y = cell / width;
    bool changed = false;
    for (int32_t way = 0; way < 9 && known[cell] < INFINITY; way++) {
        int32_t dx = way % 3 - 1, dy = way / 3 - 1;
        double mean = (weight_of(g, costs, x, y) + weight_of(g, costs, x + dx, y + dy)) / 2;
        if (mean + weight_of(g, costs, x + dx, y) + weight_of(g, costs, x, y + dy) < INFINITY)
            changed |= lower(&known[cell + dy * width + dx],
                             known[cell] + mean * (dx && dy ? M_SQRT2 : 1) * g->level->cell);
    }
    return changed;
}

/* The Bellman-Ford algorithm, sweeping to and fro. */
static double *costs_from(const ground *g, wits_costs costs, int32_t start, bool towards) {
    int32_t count = cell_count(g), width = g->map.extent.width;
    double *known = calloc((size_t)count, sizeof *known);
    for (int32_t i = 0; i < count; i++) known[i] = INFINITY;
    if (weight_of(g, costs, start % width, start / width) < INFINITY) known[start] = 0;
    for (bool changed = true, back = false; changed; back = !back) {
        changed = false;
        for (int32_t i = 0; i < count; i++)
            changed |= relax_steps(g, costs, known, back ? count - 1 - i : i);
        for (uint32_t i = 0; i < g->level->links.count; i++) {
            const wits_link *link = &g->level->links.items[i];
            double cost = wits_level_link_cost(g->level, costs, link);
            int32_t from = cell_under(g, link->from), to = cell_under(g, link->to);
            if (!link->one_way || !towards) changed |= lower(&known[to], known[from] + cost);
            if (!link->one_way || towards) changed |= lower(&known[from], known[to] + cost);
        }
    }
    return known;
}

static void add_any_link(ground *g) {
    wits_link link = {.from = centre_of(g, any_cell(g))};
    link.to = centre_of(g, any_cell(g));
    link.length = wits_distance(link.from, link.to) * (float)draw(&g->map, 0, 3) / 2;
    link.terrain = (uint8_t)(draw(&g->map, 0, 1) ? WITS_PLAIN : draw(&g->map, GATE, ROAD));
    link.one_way = draw(&g->map, 0, 1);
    wits_error error;
    wits_level_add_link(g->level, &link, &error); /* which refuses an end in a wall */
}

/* A third have only plain ground and gates, and half have links: a few, or very many. */
static ground random_ground(uint64_t seed) {
    int32_t side = seed % 11 ? 36 : 100;
    ground g = ground_on(random_level(seed, side, side), seed % 7 ? 1 : 0.5);
    int32_t last = draw(&g.map, 0, 2) ? SWAMP : GATE;
    for (int32_t i = draw(&g.map, 0, side / 3); i > 0; i--)
        paint_patch(&g, (uint8_t)draw(&g.map, GATE, last));
    for (int32_t i = draw(&g.map, 0, 1) * draw(&g.map, 1, seed % 5 ? 8 : 90); i > 0; i--)
        add_any_link(&g);
    return g;
}

static wits_walker any_walker(ground *g) {
    wits_terrain_cost key = {"gate", draw(&g->map, 1, 2)};
    wits_costs costs = 0;
    wits_error error;
    if (draw(&g->map, 0, 1))
        assert_true(wits_level_intern_costs(g->level, &key, 1, &costs, &error));
    return (wits_walker){(float)(0.4 * g->level->cell), costs};
}

static void change_a_little(ground *g) {
    for (int i = 0; i < 10; i++) {
        int32_t cell = any_cell(g);
        build_wall(g, cell % g->map.extent.width, cell / g->map.extent.width, i % 2);
    }
    if (g->level->links.count > 0) wits_level_remove_link(g->level, g->level->links.items[0].id);
}

/* Of the cells with a known cost, how near one comes to a point. */
static double nearest_known(const ground *g, const double *known, wits_vector point) {
    double least = INFINITY;
    for (int32_t i = 0; i < cell_count(g); i++)
        if (known[i] < INFINITY) least = fmin(least, wits_distance(centre_of(g, i), point));
    return least;
}

static void check_falling_short(ground *g, wits_path_query query, const double *known) {
    wits_path path;
    double nearest = nearest_known(g, known, query.to);
    query.partial = true;
    assert_int_equal(find(g, query, &path), WITS_PATH_FOUND);
    assert_true(path.partial);
    assert_near(wits_distance(path.points[path.count - 1], query.to), nearest, 1e-6);
    assert_near(path.cost, known[cell_under(g, path.points[path.count - 1])], 1e-6);

    query.partial = false;
    query.within = (float)(nearest + 0.01 * draw(&g->map, 1, 300));
    double cheapest = INFINITY; /* of the cells in reach, with no wall between */
    wits_costs costs = (wits_costs)query.walker.costs;
    for (int32_t i = 0; i < cell_count(g); i++)
        if (wits_distance(centre_of(g, i), query.to) <= query.within &&
            wits_level_exposes(g->level, costs, centre_of(g, i), query.to))
            cheapest = fmin(cheapest, known[i]);
    if (find(g, query, &path) == WITS_PATH_FOUND) {
        assert_true(!path.partial && wits_distance(path.end, query.to) <= query.within);
        assert_true(wits_level_exposes(g->level, costs, path.end, query.to));
        assert_near(walk_path(g, query.walker, &path), path.cost, 1e-6);
        assert_true(path.cost <= cheapest + 1e-6);
    } else {
        assert_true(cheapest == INFINITY);
    }
    query.within = (float)(nearest - 1.5 * g->level->cell);
    assert_int_equal(wits_path_check(g->level, &query), WITS_PATH_NO_WAY);
}

static void check_paths(ground *g) {
    int32_t start = any_cell(g);
    wits_path_query query = {.from = centre_of(g, start), .walker = any_walker(g)};
    double *known = costs_from(g, (wits_costs)query.walker.costs, start, false);
    for (int i = 0; i < 8; i++) {
        int32_t goal = any_cell(g);
        query.to = centre_of(g, goal);
        wits_path_status expected = known[goal] < INFINITY ? WITS_PATH_FOUND : WITS_PATH_NO_WAY;
        wits_path path;
        assert_int_equal(wits_path_check(g->level, &query), expected);
        assert_int_equal(find(g, query, &path), expected);
        if (expected == WITS_PATH_FOUND) {
            assert_near(path.cost, known[goal], 2e-5);
            assert_near(walk_path(g, query.walker, &path), path.cost, 1e-6);
            assert_true(wits_same(path.points[0], query.from) && wits_same(path.end, query.to));
        } else {
            assert_int_equal(path.effort, 1);
            if (known[start] == 0 && i % 2) check_falling_short(g, query, known);
        }
    }
    free(known);
}

static void finds_the_cheapest_way_over_terrain_and_links(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < trials(150); seed++) {
        ground g = random_ground(seed);
        for (int round = 0; round < 2; round++, change_a_little(&g)) check_paths(&g);
        release_ground(&g);
    }
}

static void check_field(ground *g) {
    int32_t origin = any_cell(g);
    wits_distances_query query = {.origin = centre_of(g, origin), .walker = any_walker(g)};
    query.range = draw(&g->map, 0, 1) ? INFINITY : draw(&g->map, 0, 30) + 0.001;
    query.towards = draw(&g->map, 0, 1);
    double *known = costs_from(g, (wits_costs)query.walker.costs, origin, query.towards);
    uint32_t effort = 0;
    wits_path_status status = wits_distances_start(g->field, g->level, &query, 100, &effort);
    for (; status == WITS_PATH_UNFINISHED;
         status = wits_distances_resume(g->field, g->level, 100, &effort)) {
        int32_t cell = any_cell(g);
        double early = wits_distances_at(g->field, centre_of(g, cell));
        if (early < INFINITY) assert_near(early, known[cell], 1e-8);
    }
    assert_int_equal(status, known[origin] == 0 ? WITS_PATH_FOUND : WITS_PATH_NO_WAY);
    for (int32_t i = 0; i < cell_count(g); i++) {
        double expected = known[i] <= query.range ? known[i] : INFINITY;
        assert_near(wits_distances_at(g->field, centre_of(g, i)), expected, 1e-8);
        if (!query.towards || expected == INFINITY || i % 64) continue;
        wits_path path;
        assert_int_equal(
            wits_distances_path(g->field, g->level, centre_of(g, i), query.walker.radius, &path),
            WITS_PATH_FOUND);
        assert_near(walk_path(g, query.walker, &path), expected, 1e-6);
    }
    free(known);
}

static void fields_hold_the_cheapest_costs(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < trials(100); seed++) {
        ground g = random_ground(seed);
        check_field(&g);
        release_ground(&g);
    }
}

static void a_search_in_slices_is_the_same_whatever_comes_between(void **state) {
    (void)state;
    wits_allocator allocator = wits_system_allocator();
    wits_path_search *sliced = wits_path_search_create(&allocator);
    for (uint64_t seed = 0; seed < trials(80); seed++) {
        ground g = random_ground(seed * 11);
        wits_path_query query = {.from = centre_of(&g, any_cell(&g))};
        query.to = centre_of(&g, any_cell(&g));
        wits_path whole, part;
        wits_path_status status = wits_path_search_start(sliced, g.level, &query, 50, &part);
        if (status == WITS_PATH_UNFINISHED && seed % 2) change_a_little(&g);
        for (int slice = 0; status == WITS_PATH_UNFINISHED; slice++) {
            if (slice % 8 == 0) find(&g, (wits_path_query){.from = query.to, query.from}, &whole);
            status = wits_path_search_resume(sliced, g.level, 50, &part);
            assert_in_range(part.effort, 1, 600);
        }
        assert_int_equal(status, find(&g, query, &whole));
        assert_int_equal(part.count, whole.count);
        assert_memory_equal(part.points, whole.points, whole.count * sizeof *whole.points);
        release_ground(&g);
    }
    wits_path_search_destroy(sliced);
}

static void goes_round_a_body_by_another_door(void **state) {
    (void)state;
    ground g = ground_on(empty_level((wits_extent){0, 0, 21, 21}), 1);
    for (int32_t y = 0; y < 21; y++) build_wall(&g, 10, y, y != 3 && y != 15);
    wits_disc discs[] = {{{10.5F, 3.2F}, 0.4F}, {{10.5F, 15.5F}, 0.4F}};
    wits_path_query query = {{9.5F, 3.5F}, {15.5F, 3.5F}, {0.5F, 0}, .discs = discs};
    wits_path path;
    for (; query.disc_count < 2; query.disc_count++) {
        assert_int_equal(find(&g, query, &path), WITS_PATH_FOUND);
        assert_true(query.disc_count ? path.length > 24 : path.length == 6);
    }
    assert_int_equal(find(&g, query, &path), WITS_PATH_NO_WAY);
    release_ground(&g);
}

static void a_small_field_takes_little_effort_on_a_large_map(void **state) {
    (void)state;
    ground g = ground_on(empty_level((wits_extent){0, 0, 1024, 1024}), 1);
    uint32_t effort = 0;
    wits_distances_start(g.field, g.level, &(wits_distances_query){{512, 512}, .range = 10},
                         WITS_NO_BUDGET, &effort);
    assert_in_range(effort, 100, 400);
    assert_true(wits_distances_at(g.field, (wits_vector){502, 512}) == 10);
    release_ground(&g);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(finds_the_cheapest_way_over_terrain_and_links),
        cmocka_unit_test(fields_hold_the_cheapest_costs),
        cmocka_unit_test(a_search_in_slices_is_the_same_whatever_comes_between),
        cmocka_unit_test(goes_round_a_body_by_another_door),
        cmocka_unit_test(a_small_field_takes_little_effort_on_a_large_map),
    };
    return cmocka_run_group_tests_name("terrain paths", tests, NULL, NULL);
}
