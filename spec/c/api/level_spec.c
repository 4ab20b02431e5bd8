/* Terrain, costs, links and the size of a cell. */
#include "stage.h"

#define TERRAIN(...) DESC(wits_terrain_desc, __VA_ARGS__)
#define TERRAINS(...) LIST(wits_terrain_desc, terrains, terrain_count, __VA_ARGS__)
#define LINK(...) (&DESC(wits_link_desc, __VA_ARGS__))

/* Four metres by one, in cells of half a metre, with a gate across the middle. */
static int open_yard(void **state) {
    wits_world *world;
    wits_world_desc desc = DESC(
        wits_world_desc, .cell = 0.5, .tick = 0.1,
        TERRAINS(TERRAIN(.name = "mud", .cost = 3), TERRAIN(.name = "gate", .cost = INFINITY)));
    assert_int_equal(wits_create_world(&desc, &world, NULL, 0), WITS_OK);
    OK(wits_set_walls(world, 0, 0, 8, 2, (uint8_t[16]){0}));
    OK(wits_set_terrain(world, 4, 0, "gate"));
    OK(wits_set_terrain(world, 4, 1, "gate"));
    *state = world;
    return 0;
}

static int close_yard(void **state) {
    return wits_destroy_world(*state) != WITS_OK;
}

static void a_gate_stops_all_but_the_one_with_the_key(void **state) {
    wits_world *world = *state;
    wits_body_desc body = WITS_BODY_INIT;
    body.position = AT(0.5F, 0.5F), body.radius = 0.2F;
    wits_id thief = spawn(world, AGENT(.body = &body));
    body.costs = &(wits_terrain_cost){"gate", 1}, body.cost_count = 1;
    wits_id guard = spawn(world, AGENT(.body = &body));
    OK(wits_give_order(world, thief, ORDER(WITS_ORDER_MOVE, .point = {1, 0})));
    OK(wits_give_order(world, guard, ORDER(WITS_ORDER_MOVE, .point = {1, 0})));
    run(world, 50);
    assert_float_equal(position_of(world, thief).x, 1.8F, 1e-3);
    assert_float_equal(position_of(world, guard).x, 3.8F, 1e-3);

    uint64_t before = hash_of(world);
    OK(wits_get_body(world, guard, &body));
    assert_int_equal(body.cost_count, 1);
    assert_string_equal(body.costs[0].terrain, "gate");
    OK(wits_set_body(world, guard, &body));
    assert_int_equal(hash_of(world), before);
    body.cost_count = 0;
    OK(wits_set_body(world, guard, &body));
    assert_int_not_equal(hash_of(world), before);
}

static void a_partial_order_goes_up_to_the_gate(void **state) {
    wits_world *world = *state;
    wits_body_desc body = WITS_BODY_INIT;
    body.position = AT(0.25F, 0.25F), body.radius = 0.2F;
    wits_id thief = spawn(world, AGENT(.body = &body));
    wits_order_desc order = *ORDER(WITS_ORDER_GO_TO, .point = {3.75F, 0.25F});
    assert_int_equal(wits_give_order(world, thief, &order), WITS_UNREACHABLE);
    order.partial = true;
    OK(wits_give_order(world, thief, &order));
    run(world, 50);
    assert_float_equal(position_of(world, thief).x, 1.8F, 0.01);
}

static void paints_cells_and_adds_links(void **state) {
    wits_world *world = *state;
    uint64_t before = hash_of(world);
    assert_string_equal(wits_get_terrain(world, 4, 1), "gate");
    assert_null(wits_get_terrain(world, 3, 1));
    assert_null(wits_get_terrain(world, INT32_MIN, INT32_MAX));
    wits_link_id link;
    OK(wits_add_link(world, LINK(.from = {1, 0.5F}, .to = {3, 0.5F}, .instant = true), &link));
    assert_int_not_equal(hash_of(world), before);
    OK(wits_remove_link(world, link));
    OK(wits_remove_link(world, link));
    assert_int_equal(hash_of(world), before);
}

static void senses_the_terrain_underfoot(void **state) {
    wits_world *world = *state;
    wits_sense_desc sense = DESC(wits_sense_desc, .kind = WITS_SENSE_ON_TERRAIN, .terrain = "ice");
    wits_machine_desc walker =
        DESC(wits_machine_desc, .name = "walker",
             STATES(STATE(.name = "dry", EDGES(EDGE(.when = &sense, .to = "wet"))),
                    STATE(.name = "wet")));
    REFUSED(wits_define_machine(world, &walker), WITS_INVALID, "unknown terrain 'ice'");
    sense.terrain = "mud";
    OK(wits_define_machine(world, &walker));
    wits_body_desc body = WITS_BODY_INIT;
    body.position = AT(0.6F, 0.6F), body.radius = 0.2F;
    wits_id agent = spawn(world, AGENT(.brain = "walker", .body = &body));
    run(world, 2);
    assert_string_equal(wits_get_state(world, agent), "dry");
    OK(wits_set_terrain(world, 1, 1, "mud"));
    run(world, 1);
    assert_string_equal(wits_get_state(world, agent), "wet");
}

static void refuses_bad_terrain_and_links(void **state) {
    wits_world *world = *state;
    REFUSED(wits_set_terrain(world, 0, 0, "mudd"), WITS_INVALID, "did you mean 'mud'");
    REFUSED(wits_set_terrain(world, 8, 0, "mud"), WITS_INVALID, "outside the map");
    OK(wits_set_wall(world, 7, 0, true));
    REFUSED(wits_add_link(world, LINK(.to = {3.7F, 0.2F}), NULL), WITS_INVALID, "in a wall");
    REFUSED(wits_add_link(world, LINK(.length = NAN), NULL), WITS_INVALID, "length");
    REFUSED(wits_add_link(world, NULL, NULL), WITS_INVALID, "NULL");
    assert_int_equal(wits_add_link(NULL, LINK(.length = 1), NULL), WITS_INVALID);

    wits_body_desc body = WITS_BODY_INIT;
    wits_terrain_cost costs[] = {{"mud", 0}, {"mud", 2}};
    body.costs = costs, body.cost_count = 2;
    REFUSED(wits_spawn(world, AGENT(.body = &body), NULL), WITS_INVALID, "'mud' is 0");
    costs[0].cost = 1;
    REFUSED(wits_spawn(world, AGENT(.body = &body), NULL), WITS_INVALID, "two costs");
}

static void refuses_a_bad_world(void **state) {
    (void)state;
    const struct {
        wits_world_desc desc;
        const char *reason;
    } cases[] = {
        {DESC(wits_world_desc, .cell = -1), "cell"},
        {DESC(wits_world_desc, TERRAINS(TERRAIN(.name = "a", .cost = NAN))), "cost"},
        {DESC(wits_world_desc, TERRAINS(TERRAIN(.name = "a", .speed = -1))), "speed"},
        {DESC(wits_world_desc, TERRAINS(TERRAIN(.cost = 2))), "name"},
        {DESC(wits_world_desc, TERRAINS(TERRAIN(.name = "a"), TERRAIN(.name = "a"))), "twice"},
        {DESC(wits_world_desc, .terrain_count = 256), "255"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        wits_world *world;
        char message[200];
        assert_int_not_equal(wits_create_world(&cases[i].desc, &world, message, sizeof message),
                             WITS_OK);
        ASSERT_HAS(message, cases[i].reason);
    }
}

#define YARD_TEST(test) cmocka_unit_test_setup_teardown(test, open_yard, close_yard)

int main(void) {
    const struct CMUnitTest tests[] = {
        YARD_TEST(a_gate_stops_all_but_the_one_with_the_key),
        YARD_TEST(a_partial_order_goes_up_to_the_gate),
        YARD_TEST(paints_cells_and_adds_links),
        YARD_TEST(senses_the_terrain_underfoot),
        YARD_TEST(refuses_bad_terrain_and_links),
        cmocka_unit_test(refuses_a_bad_world),
    };
    return cmocka_run_group_tests_name("api: level", tests, NULL, NULL);
}
