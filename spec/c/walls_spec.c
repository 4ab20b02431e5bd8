#include "random_walls.h"

static void packs_the_cells_it_is_given(void **state) {
    (void)state;
    wits_allocator allocator = wits_system_allocator();
    for (uint64_t seed = 0; seed < 30; seed++) {
        level l = random_level(seed, 140, 20);
        wits_walls *packed = wits_walls_create(&allocator, l.extent, l.cells);
        for (int32_t y = -3; y < l.extent.height + 3; y++)
            for (int32_t x = -3; x < l.extent.width + 3; x++)
                assert_int_equal(wits_walls_solid(packed, l.extent.left + x, l.extent.top + y),
                                 is_solid(&l, x, y));
        assert_int_equal(wits_walls_hash(packed), wits_walls_hash(l.walls));
        wits_walls_destroy(packed);
        release(&l);
    }
}

static void hashes_the_walls_and_not_their_history(void **state) {
    (void)state;
    level l = empty_level((wits_extent){-4, -4, 70, 3});
    uint64_t before = wits_walls_hash(l.walls);
    set_cell(&l, 69, 2, true);
    assert_int_not_equal(wits_walls_hash(l.walls), before);
    set_cell(&l, 69, 2, false);
    assert_false(wits_walls_set(l.walls, 66, 0, false));
    assert_false(wits_walls_set(l.walls, INT32_MIN, INT32_MAX, false));
    assert_int_equal(wits_walls_hash(l.walls), before);
    release(&l);
}

static bool is_hidden(const level *l, double x0, double y0, double x1, double y1) {
    return wits_walls_raycast(l->walls, point_at(l, x0, y0), point_at(l, x1, y1), NULL);
}

static void grazes_a_corner_but_does_not_peek_through_a_gap(void **state) {
    (void)state;
    level l = empty_level((wits_extent){-2, -2, 4, 4});
    set_cell(&l, 2, 1, true);
    assert_false(is_hidden(&l, 0.5, 0.5, 3.5, 3.5));
    assert_false(is_hidden(&l, 0, 2, 4, 2));
    set_cell(&l, 1, 2, true);
    assert_true(is_hidden(&l, 0.5, 0.5, 3.5, 3.5));
    assert_true(is_hidden(&l, 0, 2, 4, 2));
    assert_true(is_hidden(&l, 2, 4, 2, 0));
    release(&l);
}

static void stops_a_ray_at_the_edge_of_the_map(void **state) {
    (void)state;
    level l = empty_level((wits_extent){0, 0, 4, 4});
    wits_vector hit;
    assert_true(
        wits_walls_raycast(l.walls, (wits_vector){1, 1}, (wits_vector){3e30F, 1e30F}, &hit));
    assert_float_equal(hit.x, 4, 1e-5);
    assert_float_equal(hit.y, 2, 1e-5);
    assert_true(is_hidden(&l, -1e30, 1, 1, 1));
    assert_true(is_hidden(&l, NAN, 1, 1, 1));
    assert_true(is_hidden(&l, 1, 1, 1, NAN));
    assert_false(wits_walls_passable(l.walls, (wits_vector){1, 1}, (wits_vector){1, NAN}, 0.5F));
    assert_false(wits_walls_passable(l.walls, (wits_vector){1, 1}, (wits_vector){2, 2}, 1e30F));
    release(&l);
}

typedef struct segment {
    double x, y, dx, dy;
} segment;

/* On a lattice of `steps` to the metre, so that coarse ones often meet lines and corners. */
static segment random_segment(level *l, int32_t steps) {
    double ends[4];
    for (int i = 0; i < 4; i++)
        ends[i] = (double)draw(l, 0, (i % 2 ? l->extent.height : l->extent.width) * steps) / steps;
    return (segment){ends[0], ends[1], ends[2] - ends[0], ends[3] - ends[1]};
}

static bool is_inside_wall(const level *l, double x, double y) {
    for (int corner = 0; corner < 4; corner++)
        if (!is_solid(l, (int32_t)floor(x + (corner % 2 ? 1e-11 : -1e-11)),
                      (int32_t)floor(y + (corner / 2 ? 1e-11 : -1e-11))))
            return false;
    return true;
}

/* Looks just beyond the start and every grid line, and at every corner. Above 1 means no hit. */
static double first_hit(const level *l, segment s) {
    double first = is_inside_wall(l, s.x + 1e-7 * s.dx, s.y + 1e-7 * s.dy) ? 0 : 2;
    for (int32_t y = 0; y <= l->extent.height; y++)
        for (int32_t x = 0; x <= l->extent.width; x++) {
            bool pinch = (x - s.x) * s.dy == (y - s.y) * s.dx &&
                         ((is_solid(l, x, y) && is_solid(l, x - 1, y - 1)) ||
                          (is_solid(l, x - 1, y) && is_solid(l, x, y - 1)));
            double times[] = {s.dx ? (x - s.x) / s.dx : 2, s.dy ? (y - s.y) / s.dy : 2};
            for (int i = 0; i < 2; i++) {
                double t = times[i], beyond = t + 1e-8;
                if (t > 0 && t < 1 && t < first &&
                    (pinch || is_inside_wall(l, s.x + beyond * s.dx, s.y + beyond * s.dy)))
                    first = t;
            }
        }
    return first;
}

static void casts_rays_as_plain_geometry_does(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 150; seed++) {
        level l = random_level(2 * seed + 1, 10, 10);
        for (int i = 0; i < 200; i++) {
            segment s = random_segment(&l, i % 3 ? i % 3 : 256);
            wits_vector from = point_at(&l, s.x, s.y), to = point_at(&l, s.x + s.dx, s.y + s.dy);
            wits_vector hit;
            double t = first_hit(&l, s);
            assert_int_equal(wits_walls_raycast(l.walls, from, to, &hit), t <= 1);
            assert_int_equal(wits_walls_raycast(l.walls, to, from, NULL), t <= 1);
            if (t > 1) continue;
            wits_vector expected = point_at(&l, s.x + t * s.dx, s.y + t * s.dy);
            assert_true(wits_squared_distance(hit, expected) < 1e-8);
        }
        release(&l);
    }
}

static double distance_to_cell(segment s, double t, int32_t column, int32_t row) {
    double x = s.x + t * s.dx - column, y = s.y + t * s.dy - row;
    x = x < 0 ? x : x > 1 ? x - 1 : 0, y = y < 0 ? y : y > 1 ? y - 1 : 0;
    return sqrt(x * x + y * y);
}

/* The distance to a cell is convex along the segment, so a search by thirds finds its least. */
static double clearance(const level *l, segment s) {
    double least = INFINITY;
    for (int32_t y = -1; y <= l->extent.height; y++)
        for (int32_t x = -1; x <= l->extent.width; x++) {
            if (!is_solid(l, x, y)) continue;
            double low = 0, high = 1;
            while (high - low > 1e-6) {
                double a = (2 * low + high) / 3, b = (low + 2 * high) / 3;
                if (distance_to_cell(s, a, x, y) < distance_to_cell(s, b, x, y)) high = b;
                else low = a;
            }
            least = fmin(least, distance_to_cell(s, low, x, y));
        }
    return least;
}

static void passes_a_disc_up_to_the_clearance(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 60; seed++) {
        level l = empty_level((wits_extent){-7, -30, 14, 14});
        l.random = wits_random_seeded(seed);
        for (int32_t i = 0; i < 5; i++) set_cell(&l, 3 * i, draw(&l, 0, 13), true);
        for (int i = 0; i < 60; i++) {
            segment s = random_segment(&l, i % 2 ? 2 : 256);
            wits_vector from = point_at(&l, s.x, s.y), to = point_at(&l, s.x + s.dx, s.y + s.dy);
            float room = (float)clearance(&l, s);
            if (room > 1e-3F) assert_true(wits_walls_passable(l.walls, from, to, room));
            assert_false(wits_walls_passable(l.walls, from, to, room + 1e-3F));
        }
        release(&l);
    }
}

static void finds_the_nearest_free_cell(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 200; seed++) {
        level l = random_level(seed, 150, 12);
        for (int32_t i = 0; i < l.extent.width * l.extent.height; i++)
            if (draw(&l, 0, (int32_t)seed * 5))
                set_cell(&l, i % l.extent.width, i / l.extent.width, true);
        double x = draw(&l, -100, 1600) / 10.0, y = draw(&l, -50, 170) / 10.0, least = INFINITY;
        wits_vector point = point_at(&l, x, y), found;
        wits_box box = {point_at(&l, draw(&l, -300, 100) / 2.0, draw(&l, -30, 10) / 2.0),
                        point_at(&l, draw(&l, 101, 400) / 2.0, draw(&l, 11, 40) / 2.0)};
        for (int32_t row = 0; row < l.extent.height; row++)
            for (int32_t column = 0; column < l.extent.width; column++) {
                wits_vector centre = point_at(&l, column + 0.5, row + 0.5);
                bool in_box = centre.x >= box.low.x && centre.x <= box.high.x &&
                              centre.y >= box.low.y && centre.y <= box.high.y;
                if (in_box && !is_solid(&l, column, row))
                    least = fmin(least, wits_squared_distance(point, centre));
            }
        assert_int_equal(wits_walls_nearest_free(l.walls, point, box, &found), least < INFINITY);
        if (least < INFINITY) {
            assert_true(wits_squared_distance(point, found) == least);
            assert_false(
                wits_walls_solid(l.walls, (int32_t)floorf(found.x), (int32_t)floorf(found.y)));
        }
        release(&l);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(packs_the_cells_it_is_given),
        cmocka_unit_test(hashes_the_walls_and_not_their_history),
        cmocka_unit_test(grazes_a_corner_but_does_not_peek_through_a_gap),
        cmocka_unit_test(stops_a_ray_at_the_edge_of_the_map),
        cmocka_unit_test(casts_rays_as_plain_geometry_does),
        cmocka_unit_test(passes_a_disc_up_to_the_clearance),
        cmocka_unit_test(finds_the_nearest_free_cell),
    };
    return cmocka_run_group_tests_name("walls", tests, NULL, NULL);
}
