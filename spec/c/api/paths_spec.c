/* Paths and distances. */
#include "stage.h"

/* Four metres long, in cells of half a metre, with a locked gate in the middle. */
static wits_world *create_corridor(void) {
    wits_terrain_desc gate = DESC(wits_terrain_desc, .name = "gate", .cost = INFINITY);
    wits_world_desc desc =
        DESC(wits_world_desc, .cell = 0.5, .terrains = &gate, .terrain_count = 1);
    wits_world *world;
    assert_int_equal(wits_create_world(&desc, &world, NULL, 0), WITS_OK);
    OK(wits_set_walls(world, 0, 0, 8, 1, (uint8_t[8]){0}));
    OK(wits_set_terrain(world, 4, 0, "gate"));
    return world;
}

static void finds_paths_and_distances(void **state) {
    (void)state;
    wits_world *world = create_corridor();
    wits_path_desc way =
        DESC(wits_path_desc, .from = {0.25F, 0.25F}, .to = {3.25F, 0.25F}, .radius = 0.25F);
    wits_vector points[] = {{0, 0}, {9, 9}};
    wits_path_info info;
    assert_int_equal(wits_find_path(world, &way, points, 1, &info), WITS_UNREACHABLE);
    way.partial = true;
    OK(wits_find_path(world, &way, points, 1, &info));
    assert_true(info.partial && info.count == 2 && info.length == 1.5);
    assert_true(points[0].x == 0.25F && points[1].x == 9);
    way.costs = &(wits_terrain_cost){"gate", 3}, way.cost_count = 1;
    OK(wits_find_path(world, &way, points, 2, &info));
    assert_true(!info.partial && info.length == 3 && info.cost == 4 && points[1].x == 3.25F);
    wits_path_desc usual = way; /* the usual body is wider than this corridor */
    usual.radius = 0, usual.partial = false;
    assert_int_equal(wits_find_path(world, &usual, points, 2, &info), WITS_UNREACHABLE);

    double costs[2];
    OK(wits_get_distances(world, &way, 4, (wits_vector[]){way.to, {3.9F, 0}}, 2, costs));
    assert_true(costs[0] == 4 && isinf(costs[1]));
    assert_int_equal(wits_get_distances(world, &way, -1, points, 2, costs), WITS_INVALID);
    assert_int_equal(wits_find_path(world, NULL, points, 2, &info), WITS_INVALID);
    assert_int_equal(wits_find_path(NULL, &way, points, 2, &info), WITS_INVALID);
    assert_int_equal(wits_destroy_world(world), WITS_OK);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(finds_paths_and_distances)};
    return cmocka_run_group_tests_name("api: paths", tests, NULL, NULL);
}
