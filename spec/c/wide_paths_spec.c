/* The brute force here knows nothing of lattices. It bars each gap that is narrower than the body
 * with a line, and floods what is left from a fine mesh of points. */
#include "random_ground.h"

enum { SIDE = 18, FINE = 3, MESH = SIDE * FINE };

typedef struct spot {
    double x, y;
} spot;

typedef struct mesh {
    bool cut[MESH * MESH][2]; /* from the next point across, and the next one down */
    int32_t room[MESH * MESH];
} mesh;

/* Off every line between corners. */
static spot mesh_point(int32_t x, int32_t y) {
    return (spot){(x + 0.4713) / FINE, (y + 0.5431) / FINE};
}

static double side_of(spot a, spot b, spot p) {
    return (b.x - a.x) * (p.y - a.y) - (b.y - a.y) * (p.x - a.x);
}

static bool cross(spot a, spot b, spot c, spot d) {
    return side_of(a, b, c) * side_of(a, b, d) < 0 && side_of(c, d, a) * side_of(c, d, b) < 0;
}

static void bar(mesh *m, spot a, spot b) {
    for (int32_t y = (int32_t)fmax(a.y * FINE - 1, 0); y <= b.y * FINE && y < MESH; y++)
        for (int32_t x = (int32_t)fmax(fmin(a.x, b.x) * FINE - 1, 0);
             x <= fmax(a.x, b.x) * FINE && x < MESH; x++) {
            m->cut[y * MESH + x][0] |= cross(a, b, mesh_point(x, y), mesh_point(x + 1, y));
            m->cut[y * MESH + x][1] |= cross(a, b, mesh_point(x, y), mesh_point(x, y + 1));
        }
}

static bool touches_wall(const level *l, int32_t x, int32_t y) {
    return is_solid(l, x, y) || is_solid(l, x - 1, y) || is_solid(l, x, y - 1) ||
           is_solid(l, x - 1, y - 1);
}

static int32_t root_of(mesh *m, int32_t point) {
    while (m->room[point] != point) point = m->room[point] = m->room[m->room[point]];
    return point;
}

static void divide(mesh *m, const level *l, double width) {
    memset(m, 0, sizeof *m);
    int32_t reach = (int32_t)width;
    for (int32_t corner = 0; corner < (SIDE + 1) * (SIDE + 1); corner++) {
        int32_t x = corner % (SIDE + 1), y = corner / (SIDE + 1);
        for (int32_t dy = 0; dy <= reach && y + dy <= SIDE && touches_wall(l, x, y); dy++)
            for (int32_t dx = -reach; dx <= reach; dx++)
                if (x + dx >= 0 && x + dx <= SIDE && hypot(dx, dy) < width - 1e-5 &&
                    touches_wall(l, x + dx, y + dy))
                    bar(m, (spot){x, y}, (spot){x + dx, y + dy});
    }
    for (int32_t i = 0; i < MESH * MESH; i++) m->room[i] = i;
    for (int32_t i = 0; i < MESH * MESH; i++) {
        if (i % MESH + 1 < MESH && !m->cut[i][0]) m->room[root_of(m, i + 1)] = root_of(m, i);
        if (i / MESH + 1 < MESH && !m->cut[i][1]) m->room[root_of(m, i + MESH)] = root_of(m, i);
    }
}

/* Gives the room of a random spot where the body fits, or -1 if it finds none. */
static int32_t any_spot(ground *g, mesh *m, float radius, wits_vector *point) {
    for (int attempt = 0; attempt < 60; attempt++) {
        int32_t x = draw(&g->map, 0, MESH - 1), y = draw(&g->map, 0, MESH - 1);
        *point = metres_at(g, mesh_point(x, y).x, mesh_point(x, y).y);
        if (wits_walls_passable(g->level->walls, *point, *point, radius * 1.001F))
            return root_of(m, y * MESH + x);
    }
    return -1;
}

/* Half are exactly as wide as some gap. */
static double any_width(level *l) {
    if (draw(l, 0, 1)) return draw(l, 101, 520) / 100.0;
    int32_t across = draw(l, 1, 4);
    return hypot(across, draw(l, across == 1, 3));
}

static void check_ways(ground *g, double width) {
    static mesh m;
    divide(&m, &g->map, width);
    wits_path_query query = {.walker.radius = (float)(width / 2 * g->level->cell)};
    for (int i = 0; i < 10; i++) {
        int32_t from = any_spot(g, &m, query.walker.radius, &query.from);
        int32_t to = any_spot(g, &m, query.walker.radius, &query.to);
        if (from < 0 || to < 0) return;
        if (wits_same(query.from, query.to)) continue;
        wits_path path;
        wits_path_status status = find(g, query, &path);
        if ((status == WITS_PATH_FOUND) != (from == to))
            fail_msg("width %g from %g, %g to %g, %g gave %d", width, query.from.x, query.from.y,
                     query.to.x, query.to.y, status);
        if (status != WITS_PATH_FOUND) continue;
        double cost = walk_path(g, query.walker, &path);
        if (!g->level->painted) assert_near(path.cost, cost, 1e-4);
    }
}

static void fits_just_the_gaps_that_are_as_wide(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < trials(150); seed++) {
        level map = empty_level((wits_extent){-3, 5, SIDE, SIDE});
        map.random = wits_random_seeded(seed);
        ground g = ground_on(map, seed % 4 ? 1 : 2);
        double width = any_width(&g.map);
        if (seed % 3 == 0) paint_patch(&g, MUD);
        for (int round = 0; round < 4; round++) {
            for (int32_t i = (int32_t)(SIDE * SIDE / (width * width) / 7); i >= 0; i--) {
                int32_t x = draw(&g.map, 0, SIDE - 1);
                build_wall(&g, x, draw(&g.map, 0, SIDE - 1), i % 5 != 4);
            }
            check_ways(&g, width);
        }
        release_ground(&g);
    }
}

/* Two walls reach in from the sides, and their corners are `across` and `down` apart. */
static void check_gap(int32_t across, int32_t down) {
    ground g = ground_on(empty_level((wits_extent){0, 0, 40, 60}), 1);
    for (int32_t x = 0; x < 15; x++) build_wall(&g, x, 24, true);
    for (int32_t x = 15 + across; x < 40; x++) build_wall(&g, x, 25 + down, true);
    wits_path_query query = {{30, 8}, {8, 50}, .walker.radius = (float)hypot(across, down) / 2};
    wits_path path;
    assert_int_equal(find(&g, query, &path), WITS_PATH_FOUND);
    assert_near(walk_path(&g, query.walker, &path), path.length, 1e-5);
    query.walker.radius += 0.001F;
    assert_int_equal(find(&g, query, &path), WITS_PATH_TOO_WIDE);
    assert_int_equal(path.effort, 1);
    release_ground(&g);
}

static void passes_a_gap_of_its_own_width_at_any_slant(void **state) {
    (void)state;
    for (int32_t across = 1; across <= 8; across++)
        for (int32_t down = 0; down <= 8; down++) check_gap(across, down);
}

static void a_field_agrees_with_paths(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < trials(20); seed++) {
        ground g = ground_on(random_level(seed * 6, 50, 50), 1);
        for (uint8_t i = 0; i < 6; i++) paint_patch(&g, i % 3 + GATE);
        wits_distances_query query = {metres_at(&g, 3.5, 3.5), {0.9F, 0}, .range = INFINITY};
        wits_distances_start(g.field, g.level, &query, WITS_NO_BUDGET, &(uint32_t){0});
        for (int i = 0; i < 8; i++) {
            int32_t x = draw(&g.map, 0, g.map.extent.width - 1);
            wits_vector to = metres_at(&g, x + 0.5, draw(&g.map, 0, g.map.extent.height - 1) + 0.5);
            if (wits_walk_cost(g.level, query.walker, to, to) == INFINITY) continue;
            wits_path path;
            wits_path_query way = {query.origin, to, .walker = query.walker};
            bool found = find(&g, way, &path) == WITS_PATH_FOUND;
            assert_near(wits_distances_at(g.field, to), found ? path.cost : INFINITY, 0.05);
        }
        release_ground(&g);
    }
}

static void finds_room_for_a_body_anywhere(void **state) {
    (void)state;
    ground g = ground_on(empty_level((wits_extent){0, 0, 40, 10}), 1);
    for (int32_t i = 0; i < 300; i++) build_wall(&g, i % 30, i / 30, i / 30 != 4);
    wits_vector fit;
    assert_true(wits_nearest_fit(g.level, (wits_walker){1.2F, 0}, (wits_vector){2, 4.5F}, &fit));
    assert_near(fit.x, 30 + sqrt(1.2 * 1.2 - 0.25), 1e-3);
    assert_false(wits_nearest_fit(g.level, (wits_walker){5.1F, 0}, fit, &fit));
    assert_false(wits_nearest_fit(g.level, (wits_walker){1e9F, 0}, fit, &fit));
    release_ground(&g);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(passes_a_gap_of_its_own_width_at_any_slant),
        cmocka_unit_test(fits_just_the_gaps_that_are_as_wide),
        cmocka_unit_test(a_field_agrees_with_paths),
        cmocka_unit_test(finds_room_for_a_body_anywhere),
    };
    return cmocka_run_group_tests_name("wide paths", tests, NULL, NULL);
}
