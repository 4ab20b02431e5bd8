#include "core/nav/paths.h"
#include "random_walls.h"

static wits_path_search *shared;

/* Asks about a level that is nothing but these walls. Without a search, it only checks for a way.
 */
static wits_path_status find(wits_path_search *search, wits_walls *walls, wits_vector from,
                             wits_vector to, wits_path *path) {
    wits_cost_table table = {.cost = &(double){1}, .view = &(wits_wall_view){.walls = walls}};
    wits_level bare = {.cell = 1, .walls = walls, .tables = {&table, 1, 1}};
    wits_path_query query = {.from = from, .to = to};
    *path = (wits_path){0};
    return search ? wits_path_search_start(search, &bare, &query, WITS_NO_BUDGET, path)
                  : wits_path_check(&bare, &query);
}

static wits_path_status check(wits_walls *walls, wits_vector from, wits_vector to) {
    return find(NULL, walls, from, to, &(wits_path){0});
}

static bool can_step(const level *l, int32_t x, int32_t y, int32_t dx, int32_t dy) {
    return !is_solid(l, x + dx, y + dy) && !is_solid(l, x + dx, y) && !is_solid(l, x, y + dy);
}

/* Dijkstra's algorithm, with a scan of the open cells for a queue. */
static double *distances_from(const level *l, int32_t start) {
    int32_t width = l->extent.width, count = width * l->extent.height, open_count = 0;
    double *distances = malloc((size_t)count * sizeof *distances);
    int32_t *open = malloc((size_t)count * sizeof *open);
    for (int32_t i = 0; i < count; i++) distances[i] = i == start && !l->cells[i] ? 0 : INFINITY;
    if (!l->cells[start]) open[open_count++] = start;
    while (open_count) {
        int32_t least = 0;
        for (int32_t i = 1; i < open_count; i++)
            if (distances[open[i]] < distances[open[least]]) least = i;
        int32_t cell = open[least];
        open[least] = open[--open_count];
        for (int32_t way = 0; way < 9; way++) {
            int32_t dx = way % 3 - 1, dy = way / 3 - 1, next = cell + dy * width + dx;
            if (!can_step(l, cell % width, cell / width, dx, dy)) continue;
            if (isinf(distances[next])) open[open_count++] = next;
            distances[next] = fmin(distances[next], distances[cell] + (dx && dy ? M_SQRT2 : 1));
        }
    }
    free(open);
    return distances;
}

static wits_vector centre_of(const level *l, int32_t cell) {
    int32_t x = cell % l->extent.width, y = cell / l->extent.width;
    return point_at(l, x + 0.5, y + 0.5);
}

/* Walks the path a cell at a time, and gives the distance covered. */
static double walk(const level *l, wits_path path) {
    double length = 0;
    int32_t last_way = 0;
    for (uint32_t i = 1; i < path.count; i++) {
        wits_vector leg = wits_subtract(path.points[i], path.points[i - 1]);
        int32_t dx = (leg.x > 0) - (leg.x < 0), dy = (leg.y > 0) - (leg.y < 0);
        assert_true(!dx || !dy || fabsf(leg.x) == fabsf(leg.y));
        assert_int_not_equal(dx + 3 * dy, last_way);
        last_way = dx + 3 * dy;
        int32_t x = (int32_t)floorf(path.points[i - 1].x) - l->extent.left;
        int32_t y = (int32_t)floorf(path.points[i - 1].y) - l->extent.top;
        for (int32_t step = 0; step < (int32_t)fmaxf(fabsf(leg.x), fabsf(leg.y)); step++) {
            assert_true(can_step(l, x + step * dx, y + step * dy, dx, dy));
            length += dx && dy ? M_SQRT2 : 1;
        }
    }
    return length;
}

static void check_paths(level *l, int goals) {
    int32_t last = l->extent.width * l->extent.height - 1, start = draw(l, 0, last);
    double *distances = distances_from(l, start);
    for (int i = 0; i < goals; i++) {
        int32_t goal = i ? draw(l, 0, last) : start;
        wits_vector from = centre_of(l, start), to = centre_of(l, goal);
        wits_path_status expected = isinf(distances[goal]) ? WITS_PATH_NO_WAY : WITS_PATH_FOUND;
        wits_path path;
        assert_int_equal(check(l->walls, from, to), expected);
        assert_int_equal(find(shared, l->walls, from, to, &path), expected);
        if (expected != WITS_PATH_FOUND) continue;
        assert_true(fabs(path.length - distances[goal]) < 1e-8);
        assert_true(fabs(path.length - walk(l, path)) < 1e-8);
        assert_memory_equal(&path.points[0], &from, sizeof from);
        assert_memory_equal(&path.points[path.count - 1], &to, sizeof to);
    }
    free(distances);
}

static void finds_shortest_paths_while_walls_change(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 240; seed++) {
        int32_t side = seed % 5 ? 30 : 200;
        level l = random_level(seed, side, side);
        for (int round = 0; round < 3; round++) {
            check_paths(&l, 30);
            for (int32_t i = 0; i < side; i++) {
                int32_t x = draw(&l, 0, l.extent.width - 1), y = draw(&l, 0, l.extent.height - 1);
                set_cell(&l, x, y, i % 2);
            }
        }
        release(&l);
    }
}

static void gives_the_same_path_whatever_was_asked_before(void **state) {
    (void)state;
    wits_allocator allocator = wits_system_allocator();
    level l = empty_level((wits_extent){0, 0, 420, 420});
    for (int32_t i = 0; i < 420 * 50; i++) set_cell(&l, draw(&l, 0, 419), i / 50, true);
    for (int i = 0; i < 60; i++) {
        wits_vector from = centre_of(&l, draw(&l, 0, 420 * 420 - 1));
        wits_vector to = centre_of(&l, draw(&l, 0, 420 * 420 - 1));
        wits_walls *fresh = wits_walls_create(&allocator, l.extent, l.cells);
        wits_path_search *own = wits_path_search_create(&allocator);
        wits_path first, later;
        assert_int_equal(find(own, fresh, from, to, &first),
                         find(shared, l.walls, from, to, &later));
        assert_int_equal(first.effort, later.effort);
        assert_int_equal(first.count, later.count);
        assert_memory_equal(first.points, later.points, first.count * sizeof from);
        wits_path_search_destroy(own);
        wits_walls_destroy(fresh);
    }
    release(&l);
}

static void finds_shortest_paths_on_the_longest_maps(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 8; seed++) {
        level l = seed < 4 ? random_level(seed, WITS_WIDEST_MAP, 24)
                           : random_level(seed, 24, WITS_WIDEST_MAP);
        check_paths(&l, 30);
        release(&l);
    }
}

static void knows_at_once_whether_a_door_is_shut(void **state) {
    (void)state;
    level l = empty_level((wits_extent){-300, -300, 600, 500});
    for (int32_t y = 0; y < 500; y++) set_cell(&l, 256, y, true);
    wits_vector from = point_at(&l, 0, 0), to = point_at(&l, 599.9, 0);
    for (int32_t y = 0; y < 500; y += 21) {
        wits_path path;
        set_cell(&l, 256, y, false);
        assert_int_equal(find(shared, l.walls, from, to, &path), WITS_PATH_FOUND);
        set_cell(&l, 256, y, true);
        assert_int_equal(find(shared, l.walls, from, to, &path), WITS_PATH_NO_WAY);
        assert_int_equal(path.effort, 1);
    }
    assert_int_equal(check(l.walls, from, point_at(&l, -0.1, 0)), WITS_PATH_NO_WAY);
    assert_int_equal(check(l.walls, from, point_at(&l, NAN, 1e30)), WITS_PATH_NO_WAY);
    release(&l);
}

static void does_not_scan_a_field_for_a_short_path(void **state) {
    (void)state;
    level l = empty_level((wits_extent){0, 0, 1024, 1024});
    set_cell(&l, 502, 500, true);
    wits_path path;
    assert_int_equal(find(shared, l.walls, point_at(&l, 500, 500), point_at(&l, 504, 500), &path),
                     WITS_PATH_FOUND);
    assert_true(fabs(path.length - (2 + 2 * M_SQRT2)) < 1e-9);
    assert_in_range(path.effort, 1, 1000);
    release(&l);
}

typedef struct budget {
    int grants;
    size_t held;
} budget;

static void *resize_within_budget(void *user, void *block, size_t old_size, size_t new_size) {
    budget *b = user;
    if (new_size > 0 && b->grants-- <= 0) return NULL;
    b->held += new_size - old_size;
    return wits_system_allocator().resize(NULL, block, old_size, new_size);
}

static void survives_each_refusal_and_then_allocates_nothing(void **state) {
    (void)state;
    level l = empty_level((wits_extent){0, 0, 90, 90});
    for (int32_t i = 0; i < 900; i++) set_cell(&l, draw(&l, 1, 88), i / 10, true);
    wits_vector from = {0, 0}, to = {89, 89};
    wits_path expected, path;
    assert_int_equal(find(shared, l.walls, from, to, &expected), WITS_PATH_FOUND);

    wits_path_status status = WITS_PATH_NO_MEMORY;
    for (int grants = 0; status == WITS_PATH_NO_MEMORY; grants++) {
        budget b = {.grants = grants};
        wits_walls *walls =
            wits_walls_create(&(wits_allocator){resize_within_budget, &b}, l.extent, l.cells);
        assert_in_range(b.held, 0, 90 * 90 / 4);
        wits_path_search *own =
            wits_path_search_create(&(wits_allocator){resize_within_budget, &b});
        if (walls && own) {
            status = find(own, walls, from, to, &path);
            for (int again = 0; again < 3; again++) {
                b.grants = again == 2 ? 0 : 1000;
                assert_int_equal(find(own, walls, from, to, &path), WITS_PATH_FOUND);
                assert_int_equal(path.effort, expected.effort);
                assert_memory_equal(path.points, expected.points, expected.count * sizeof from);
            }
        }
        wits_path_search_destroy(own);
        wits_walls_destroy(walls);
        assert_int_equal(b.held, 0);
    }
    assert_int_equal(status, WITS_PATH_FOUND);
    release(&l);
}

static void gives_back_the_memory_of_a_huge_search(void **state) {
    (void)state;
    enum { SIDE = 1100 };
    uint8_t *cells = malloc((size_t)SIDE * SIDE);
    for (int32_t y = 0; y < SIDE; y++)
        for (int32_t x = 0; x < SIDE; x++)
            cells[y * SIDE + x] = (x % 2 && y % 2) || (x == SIDE - 3 && y < SIDE - 2);
    budget b = {.grants = 1000};
    wits_walls *walls = wits_walls_create(&(wits_allocator){resize_within_budget, &b},
                                          (wits_extent){0, 0, SIDE, SIDE}, cells);
    wits_path_search *own = wits_path_search_create(&(wits_allocator){resize_within_budget, &b});
    for (int again = 0; again < 2; again++) {
        wits_path path;
        wits_vector from = {0, 0}, to = {SIDE - 2, 0};
        assert_int_equal(find(own, walls, from, to, &path), WITS_PATH_FOUND);
        assert_true(path.length == 3 * (SIDE - 2));
        assert_in_range(b.held, 1, 10 << 20);
    }
    wits_path_search_destroy(own);
    wits_walls_destroy(walls);
    free(cells);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(finds_shortest_paths_while_walls_change),
        cmocka_unit_test(gives_the_same_path_whatever_was_asked_before),
        cmocka_unit_test(finds_shortest_paths_on_the_longest_maps),
        cmocka_unit_test(knows_at_once_whether_a_door_is_shut),
        cmocka_unit_test(does_not_scan_a_field_for_a_short_path),
        cmocka_unit_test(survives_each_refusal_and_then_allocates_nothing),
        cmocka_unit_test(gives_back_the_memory_of_a_huge_search),
    };
    wits_allocator allocator = wits_system_allocator();
    shared = wits_path_search_create(&allocator);
    int failed = cmocka_run_group_tests_name("paths", tests, NULL, NULL);
    wits_path_search_destroy(shared);
    return failed;
}
