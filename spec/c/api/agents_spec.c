/* Agents, bodies, orders, queries and walls. */
#include "stage.h"

static void finds_the_oldest_of_a_name(void **state) {
    wits_world *world = *state;
    char name[32];
    for (int i = 0; i < 300; i++) {
        snprintf(name, sizeof name, "goblin %d", i % 100);
        spawn(world, AGENT(.name = name));
    }
    for (wits_id round = 0; round < 3; round++) {
        for (wits_id i = 0; i < 100; i++) {
            snprintf(name, sizeof name, "goblin %u", i);
            wits_id found = wits_find(world, name);
            assert_int_equal(found, round * 100 + i + 1);
            assert_string_equal(wits_get_name(world, found), name);
            OK(wits_despawn(world, found));
            assert_null(wits_get_name(world, spawn(world, NULL)));
        }
    }
    assert_int_equal(wits_find(world, name), 0);
}

static void never_mistakes_a_newcomer_for_the_gone(void **state) {
    wits_world *world = *state;
    wits_id gone = spawn(world, AGENT(.data = world, TAGS("old")));
    assert_ptr_equal(wits_get_data(world, gone), world);
    OK(wits_despawn(world, gone));
    wits_id heir = spawn(world, NULL);
    assert_false(wits_exists(world, gone));
    assert_false(wits_has_tag(world, heir, "old"));
    assert_null(wits_get_data(world, heir));
    REFUSED(wits_despawn(world, gone), WITS_NO_AGENT, "agent 1 has despawned");
    REFUSED(wits_set_data(world, 9, NULL), WITS_NO_AGENT, "there is no agent 9");
    REFUSED(wits_set_position(world, 0, AT(0, 0)), WITS_NO_AGENT, "there is no agent 0");
}

static void lists_and_searches(void **state) {
    wits_world *world = *state;
    for (int i = 0; i < 300; i++) spawn_at(world, (float)(300 - i), 0, i % 2 ? "even" : "odd");
    wits_id found[300];
    size_t count;
    OK(wits_list_agents(world, "even", found, 2, &count));
    assert_true(count == 150 && found[0] == 2 && found[1] == 4);
    OK(wits_list_agents(world, "nobody's", NULL, 0, &count));
    assert_int_equal(count, 0);
    OK(wits_within(world, AT(0, 0), NULL, INFINITY, 300, found, 200, &count));
    assert_true(count == 299 && found[0] == 299 && found[199] == 100);
    OK(wits_nearest(world, AT(0, 0), "odd", 2, 0, found));
    assert_int_equal(found[0], 299);
    OK(wits_set_tag(world, 299, "odd", false));
    OK(wits_nearest(world, AT(0, 0), "odd", 2, 0, found));
    assert_int_equal(found[0], 0);
}

static void gets_the_body_that_was_set(void **state) {
    wits_world *world = *state;
    wits_body_desc set = {sizeof set,       {1, 2}, {3, 4}, 0,          5,    6,   7,    8,
                          WITS_AVOID_STEER, true,   false,  0x112233ff, true, {0}, NULL, 0};
    wits_body_desc got = WITS_BODY_INIT;
    wits_id agent = spawn(world, NULL);
    OK(wits_set_body(world, agent, &set));
    OK(wits_get_body(world, agent, &got));
    assert_memory_equal(&set, &got, offsetof(wits_body_desc, visible) + 1);
    assert_int_equal(got.color, set.color);
    uint64_t hash = hash_of(world);
    OK(wits_set_body(world, agent, &got));
    assert_int_equal(hash_of(world), hash);
}

static void leaves_a_driven_body_to_the_engine(void **state) {
    wits_world *world = *state;
    wits_body_desc body = WITS_BODY_INIT;
    body.driven = true;
    wits_id agents[] = {spawn(world, AGENT(.body = &body)), 77, spawn(world, AGENT(.body = &body))};
    wits_vector vectors[] = {{-5, 0}, {9, 9}, {0, 5}};
    REFUSED(wits_set_positions(world, agents, vectors, 3), WITS_NO_AGENT, "77");
    OK(wits_give_order(world, agents[0], ORDER(.kind = WITS_ORDER_SEEK)));
    OK(wits_give_order(world, agents[2], ORDER(.kind = WITS_ORDER_SEEK)));
    run(world, 3);
    REFUSED(wits_get_velocities(world, agents, vectors, 3), WITS_NO_AGENT, "77");
    assert_memory_equal(vectors, ((wits_vector[]){{1, 0}, {9, 9}, {0, -1}}), sizeof vectors);
    REFUSED(wits_get_positions(world, agents, vectors, 3), WITS_NO_AGENT, "77");
    assert_memory_equal(vectors, ((wits_vector[]){{-5, 0}, {9, 9}, {0, 5}}), sizeof vectors);
}

/* How fast a pursuer from far below goes sideways, to head the quarry off. */
static float lead_on(wits_world *world, wits_id quarry) {
    wits_body_desc body = WITS_BODY_INIT;
    body.position.y = -1000, body.speed = 5;
    wits_id hunter = spawn(world, AGENT(.body = &body));
    OK(wits_give_order(world, hunter, ORDER(.kind = WITS_ORDER_PURSUE, .target = quarry)));
    run(world, 1);
    wits_vector velocity;
    OK(wits_get_velocity(world, hunter, &velocity));
    return velocity.x;
}

static void shows_others_how_the_engine_moves_a_body(void **state) {
    wits_world *world = *state;
    wits_body_desc body = WITS_BODY_INIT;
    body.driven = true;
    wits_id player = spawn(world, AGENT(.body = &body));
    OK(wits_set_position(world, player, (wits_vector){0.3F, 0}));
    assert_float_equal(lead_on(world, player), 3, 0.01);
    OK(wits_get_body(world, player, &body));
    assert_true(body.velocity.x == 0);

    body.position.x = 0.6F; /* a teleport, between the engine's moves */
    OK(wits_set_body(world, player, &body));
    assert_float_equal(lead_on(world, player), 0, 0.01);
    body.velocity.x = -2;
    OK(wits_set_body(world, player, &body));
    OK(wits_set_position(world, player, (wits_vector){0.9F, 0}));
    assert_float_equal(lead_on(world, player), -2, 0.01);
}

static void keeps_bodies_solid_for_a_program_that_knows_no_others(void **state) {
    wits_world *world = *state;
    wits_body_desc body = WITS_BODY_INIT;
    body.non_solid = true;
    wits_id ghost = spawn(world, AGENT(.body = &body));
    body.size = offsetof(wits_body_desc, non_solid);
    wits_id crate = spawn(world, AGENT(.body = &body));
    body.size = sizeof body;
    OK(wits_get_body(world, ghost, &body));
    assert_true(body.non_solid);
    OK(wits_get_body(world, crate, &body));
    assert_false(body.non_solid);
}

static wits_vector after_a_second(wits_world *world, const wits_order_desc *order) {
    wits_id agent = spawn(world, NULL);
    OK(wits_give_order(world, agent, order));
    run(world, 10);
    wits_vector end = position_of(world, agent);
    OK(wits_despawn(world, agent));
    return end;
}

#define ASSERT_ENDS(order, expected_x, expected_y)                                                 \
    do {                                                                                           \
        wits_vector end = after_a_second(world, order);                                            \
        assert_true(hypotf(end.x - (expected_x), end.y - (expected_y)) < 0.01F);                   \
    } while (0)

static void carries_out_each_order(void **state) {
    wits_world *world = *state;
    wits_id mark = spawn_at(world, 0, 5, "mark");
    ASSERT_ENDS(ORDER(WITS_ORDER_STOP), 0, 0);
    ASSERT_ENDS(ORDER(WITS_ORDER_MOVE, .point = {-30, 40}), -0.6F, 0.8F);
    ASSERT_ENDS(ORDER(WITS_ORDER_SEEK, .target = mark, .within = 4.5F), 0, 0.5F);
    ASSERT_ENDS(ORDER(WITS_ORDER_PURSUE, .target = mark), 0, 1);
    ASSERT_ENDS(ORDER(WITS_ORDER_GO_TO, .point = {9, 0}), 1, 0);
    ASSERT_ENDS(ORDER(WITS_ORDER_FLEE, .point = {9, 0}), -1, 0);
    ASSERT_ENDS(ORDER(WITS_ORDER_EVADE, .target = mark), 0, -1);
    ASSERT_ENDS(ORDER(WITS_ORDER_FOLLOW, .route = &AT(-9, 0), .route_count = 1), -1, 0);
    assert_true(after_a_second(world, ORDER(WITS_ORDER_WANDER)).x != 0);
    assert_true(after_a_second(world, ORDER(WITS_ORDER_FLOCK, .tag = "mark", .range = 9)).y > 0);
    assert_true(after_a_second(world, ORDER(WITS_ORDER_FLOCK, .tag = "mark")).y > 0.1F);
}

static void stops_one_whose_target_is_gone(void **state) {
    wits_world *world = *state;
    wits_id agent = spawn(world, NULL);
    OK(wits_give_order(world, agent, ORDER(WITS_ORDER_WANDER)));
    REFUSED(wits_give_order(world, agent, ORDER(WITS_ORDER_SEEK, .target = 5)), WITS_NO_AGENT, "5");
    run(world, 1);
    assert_true(position_of(world, agent).x == 0);
}

static void faces_what_it_is_told_to(void **state) {
    wits_world *world = *state;
    wits_id agent = spawn(world, NULL), other = spawn_at(world, 0, 3, NULL);
    wits_variant targets[] = {*VARIANT(NUMBER, .number = 1), *VARIANT(AGENT, .agent = other),
                              *VARIANT(POINT, .point = {1, -1}), *VARIANT(NIL, 0)};
    float headings[] = {1, 1.5708F, -0.7854F, -0.7854F};
    for (size_t i = 0; i < COUNT(targets); i++) {
        wits_body_desc body = WITS_BODY_INIT;
        OK(wits_face(world, agent, &targets[i]));
        run(world, 1);
        OK(wits_get_body(world, agent, &body));
        assert_float_equal(body.heading, headings[i], 1e-3);
    }
}

static void goes_round_the_engines_walls(void **state) {
    wits_world *world = *state;
    const uint8_t cells[] = {0, 9, 0, 0, 1, 0, 0, 0, 0};
    const wits_order_desc *across = ORDER(WITS_ORDER_GO_TO, .point = {1.5F, 0.5F});
    REFUSED(wits_set_wall(world, 0, 0, true), WITS_INVALID, "no walls");
    OK(wits_set_walls(world, -1, 0, 3, 3, cells));
    wits_id agent = spawn_at(world, -0.5F, 0.5F, NULL);
    OK(wits_set_wall(world, 0, 2, true));
    REFUSED(wits_give_order(world, agent, across), WITS_UNREACHABLE, "no path");
    OK(wits_set_wall(world, 0, 2, false));
    OK(wits_give_order(world, agent, across));
    run(world, 30);
    assert_true(position_of(world, agent).y > 2);
    OK(wits_set_walls(world, 0, 0, 0, 0, NULL));
    run(world, 25);
    assert_float_equal(position_of(world, agent).y, 0.5F, 1e-3);
}

static void use_passing_names(wits_world *world, wits_id agent, int first, int last) {
    for (int n = first; n < last; n++) {
        char text[32];
        snprintf(text, sizeof text, "passing %d", n);
        OK(wits_set_tag(world, agent, text, true));
        OK(wits_set_tag(world, agent, text, false));
        text[0] = 'P';
        assert_false(wits_has_tag(world, agent, text));
        OK(wits_broadcast(world, text, text, NULL));
    }
}

static void frees_names_and_tags_that_nothing_uses(void **state) {
    (void)state;
    heap memory = {0};
    wits_world *world;
    wits_create_world(&DESC(wits_world_desc, .allocator = {resize, &memory}), &world, NULL, 0);
    wits_id agent = spawn(world, AGENT(TAGS("kept")));
    use_passing_names(world, agent, 0, 10000);
    size_t early = memory.bytes;
    use_passing_names(world, agent, 10000, 70000);
    assert_true(memory.bytes < 2 * early);
    assert_true(wits_has_tag(world, agent, "kept"));
    OK(wits_destroy_world(world));
    assert_int_equal(memory.bytes, 0);
}

static uint64_t hash_of_crowd(uint64_t seed, uint32_t threads) {
    wits_world *world;
    wits_box bounds = {{0, 0}, {99, 99}};
    wits_create_world(&DESC(wits_world_desc, .seed = seed, .threads = threads, .bounds = bounds),
                      &world, NULL, 0);
    for (int i = 0; i < 5000; i++)
        OK(wits_give_order(world, spawn_at(world, (float)i, 0, NULL), ORDER(WITS_ORDER_WANDER)));
    run(world, 5);
    assert_true(position_of(world, 5000).x <= 99);
    uint64_t hash = hash_of(world);
    wits_destroy_world(world);
    return hash;
}

static void repeats_a_run_on_any_number_of_threads(void **state) {
    (void)state;
    assert_int_equal(hash_of_crowd(1, 1), hash_of_crowd(1, 3));
    assert_int_not_equal(hash_of_crowd(1, 1), hash_of_crowd(2, 1));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(finds_the_oldest_of_a_name),
        WORLD_TEST(never_mistakes_a_newcomer_for_the_gone),
        WORLD_TEST(lists_and_searches),
        WORLD_TEST(gets_the_body_that_was_set),
        WORLD_TEST(leaves_a_driven_body_to_the_engine),
        WORLD_TEST(shows_others_how_the_engine_moves_a_body),
        WORLD_TEST(keeps_bodies_solid_for_a_program_that_knows_no_others),
        WORLD_TEST(carries_out_each_order),
        WORLD_TEST(stops_one_whose_target_is_gone),
        WORLD_TEST(faces_what_it_is_told_to),
        WORLD_TEST(goes_round_the_engines_walls),
        WORLD_TEST(frees_names_and_tags_that_nothing_uses),
        WORLD_TEST(repeats_a_run_on_any_number_of_threads),
    };
    return cmocka_run_group_tests_name("api: agents", tests, NULL, NULL);
}
