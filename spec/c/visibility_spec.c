/* The reach of sight, against rays. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "core/base/random.h"
#include "core/nav/visibility.h"

enum { SIDE = 48, RAYS = 60 };

static wits_walls *scatter_walls(wits_random *random, double share, double cell) {
    uint8_t cells[SIDE * SIDE];
    for (int i = 0; i < SIDE * SIDE; i++) cells[i] = wits_random_unit(random) < share;
    wits_allocator allocator = wits_system_allocator();
    wits_walls *walls = wits_walls_create(&allocator, (wits_extent){-8, 3, SIDE, SIDE}, cells);
    wits_walls_set_cell_size(walls, cell);
    return walls;
}

/* Half of them are on a cell's side or centre. */
static double coordinate(wits_random *random) {
    double anywhere = SIDE * wits_random_unit(random);
    return wits_random_unit(random) < 0.5 ? floor(2 * anywhere) / 2 : anywhere;
}

static bool some_ray_passes(const wits_walls *walls, wits_cone cone, double distance) {
    for (int ray = 0; ray <= RAYS; ray++) {
        double angle = cone.heading + cone.half_angle * (2.0 * ray / RAYS - 1);
        wits_vector end = {(float)(cone.apex.x + distance * cos(angle)),
                           (float)(cone.apex.y + distance * sin(angle))};
        if (!wits_walls_raycast(walls, cone.apex, end, NULL)) return true;
    }
    return false;
}

static void rules_out_most_of_what_no_ray_reaches_and_nothing_else(void **state) {
    (void)state;
    wits_random random = wits_random_seeded(1);
    int hidden = 0, ruled_out = 0;
    for (int map = 0; map < 30; map++) {
        double cell = map % 2 ? 1 : 0.4;
        wits_walls *walls = scatter_walls(&random, 0.02 * (map % 15), cell);
        for (int look = 0; look < 200; look++) {
            double x = coordinate(&random) - 8, y = coordinate(&random) + 3;
            wits_cone cone = {wits_to_metres(cell, x, y), 7 * wits_random_unit(&random) - 3.5,
                              (double[]){0.01, 0.5, 1.2, 2.5, WITS_PI}[look % 5]};
            double distance = cell * 50 * wits_random_unit(&random);
            bool possible = wits_walls_may_see_beyond(walls, cone, distance);
            if (some_ray_passes(walls, cone, distance)) assert_true(possible);
            else hidden++, ruled_out += !possible;
        }
        wits_walls_destroy(walls);
    }
    assert_true(ruled_out > hidden * 2 / 3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rules_out_most_of_what_no_ray_reaches_and_nothing_else),
    };
    return cmocka_run_group_tests_name("visibility", tests, NULL, NULL);
}
