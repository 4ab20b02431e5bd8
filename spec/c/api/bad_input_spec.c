/* Wrong arguments, descriptors of other releases, and an allocator that refuses. */
#include "stage.h"

#define INVALID(call, part) REFUSED(call, WITS_INVALID, part)
#define ONE_STATE(...) DEFINE(.name = "m", STATES(STATE(.name = "a", __VA_ARGS__)))
#define ONE_SENSE(...) ONE_STATE(EDGES(EDGE(.when = SENSE(__VA_ARGS__))))

static void refuses_a_null_world(void **state) {
    (void)state;
    wits_vector vector = {0};
    wits_id id = 1;
    size_t count;
    wits_body_desc body = WITS_BODY_INIT;
    wits_status statuses[] = {wits_step(NULL),
                              wits_get_hash(NULL, &(uint64_t){0}),
                              wits_define_machine(NULL, &DESC(wits_machine_desc, .name = "m")),
                              wits_spawn(NULL, NULL, NULL),
                              wits_despawn(NULL, 1),
                              wits_list_agents(NULL, NULL, NULL, 0, &count),
                              wits_set_data(NULL, 1, NULL),
                              wits_set_tag(NULL, 1, "t", true),
                              wits_get_body(NULL, 1, &body),
                              wits_set_body(NULL, 1, &body),
                              wits_get_position(NULL, 1, &vector),
                              wits_set_position(NULL, 1, vector),
                              wits_get_velocity(NULL, 1, &vector),
                              wits_give_order(NULL, 1, ORDER(WITS_ORDER_STOP)),
                              wits_face(NULL, 1, NULL),
                              wits_fire(NULL, 1, "e", NULL),
                              wits_fire_after(NULL, 1, 1, "e", NULL),
                              wits_switch(NULL, 1, "s", NULL),
                              wits_broadcast(NULL, NULL, "e", NULL),
                              wits_nearest(NULL, vector, NULL, 1, 0, &id),
                              wits_within(NULL, vector, NULL, 1, 0, &id, 1, &count),
                              wits_set_walls(NULL, 0, 0, 0, 0, NULL),
                              wits_set_wall(NULL, 0, 0, true),
                              wits_create_world(NULL, NULL, NULL, 0)};
    for (size_t i = 0; i < COUNT(statuses); i++) assert_int_equal(statuses[i], WITS_INVALID);
    assert_false(wits_exists(NULL, 1) || wits_find(NULL, "n") || wits_get_name(NULL, 1) ||
                 wits_get_data(NULL, 1) || wits_has_tag(NULL, 1, "t") || wits_get_state(NULL, 1) ||
                 wits_in_state(NULL, 1, "s") || wits_get_ticks(NULL) || wits_destroy_world(NULL) ||
                 wits_get_tick_seconds(NULL) > 0);
    assert_string_equal(wits_last_error(NULL), "world is NULL");
    assert_string_equal(wits_status_text((wits_status)99), "an unknown status");
    assert_string_equal(wits_version(), WITS_VERSION);
}

static void assert_no_world(wits_world_desc desc, const char *part) {
    wits_world *world = (wits_world *)&desc;
    char message[200];
    assert_int_equal(wits_create_world(&desc, &world, message, sizeof message), WITS_INVALID);
    assert_null(world);
    ASSERT_HAS(message, part);
}

static void refuses_wrong_worlds(void **state) {
    (void)state;
    assert_no_world((wits_world_desc){0}, "size is 0, but must be sizeof(wits_world_desc)");
    assert_no_world((wits_world_desc){sizeof(wits_world_desc *), .seed = 7}, "but must be sizeof");
    assert_no_world(DESC(wits_world_desc, .tick = NAN), "tick must be");
    assert_no_world(DESC(wits_world_desc, .threads = 65), "threads must be");
    assert_no_world(DESC(wits_world_desc, .bounds = {{1, 1}, {0, 0}}), "`low` above `high`");
    assert_no_world(DESC(wits_world_desc, .bounds.high.x = NAN), "bounds.high is nan, 0");
}

static void refuses_wrong_machines(void **state) {
    wits_world *world = *state;
    wits_sense_desc loop = DESC(wits_sense_desc, WITS_SENSE_NO, .operands = &loop, 1);
    INVALID(wits_define_machine(world, NULL), "wits_machine_desc is NULL");
    INVALID(DEFINE(.name = NULL), "name is NULL");
    INVALID(DEFINE(.name = "m"), "has no states");
    INVALID(DEFINE(.name = "m", .state_count = 2), "wits_state_desc is NULL");
    INVALID(DEFINE(.name = "m", .think = -1), "think must be");
    INVALID(DEFINE(.name = "m", STATES(STATE(.name = "a"), {.name = "b"})), "is 0 at index 1");
    INVALID(DEFINE(.name = "m", STATES(STATE(.name = "a"), STATE(.name = "a"))), "defined twice");
    INVALID(ONE_STATE(.parent = "a"), "cycle");
    INVALID(ONE_STATE(.history = (wits_history)7), "history is 7");
    INVALID(ONE_STATE(.history = WITS_HISTORY_DEEP, .parallel = true), "can only have");
    INVALID(ONE_STATE(EDGES(EDGE(.on = "e", .to = "z"))), "state 'a': unknown state 'z'");
    INVALID(ONE_STATE(EDGES(EDGE(.on = ""))), "state 'a': wits_edge_desc.on is empty");
    INVALID(ONE_STATE(EDGES(EDGE(.on = "e", .when = &loop))), "both `on` and `when`");
    INVALID(ONE_STATE(EDGES(EDGE(.to = "a", .back = true))), "both `to` and `back`");
    INVALID(ONE_SENSE(.kind = (wits_sense_kind)-1), "kind is -1");
    INVALID(ONE_SENSE(.range = NAN), "range must be");
    INVALID(ONE_SENSE(WITS_SENSE_AFTER, .seconds = 2, .max_seconds = 1), "max_seconds");
    INVALID(ONE_SENSE(WITS_SENSE_CUSTOM), "needs wits_sense_desc.filter");
    INVALID(ONE_SENSE(WITS_SENSE_ANY), "operand_count is 0, but must be 1 or more");
    REFUSED(ONE_STATE(EDGES(EDGE(.when = &loop))), WITS_OVER_LIMIT, "100 levels");
    OK(ONE_STATE(.parent = NULL));
    INVALID(ONE_STATE(.parent = NULL), "defined already");
}

static void refuses_wrong_arguments_and_changes_nothing(void **state) {
    wits_world *world = *state;
    OK(DEFINE(.name = "m", STATES(STATE(.name = "idle", EDGES(EDGE(.on = "alarm"))))));
    wits_id agent = spawn(world, AGENT(.brain = "m")), rock = spawn(world, NULL);
    uint64_t hash = hash_of(world);
    wits_body_desc body = WITS_BODY_INIT;
    body.position.x = 5;
    body.radius = -1;
    INVALID(wits_set_body(world, agent, &body),
            "radius must be a number from 0 to 1000000, not -1");
    INVALID(wits_spawn(world, AGENT(.body = &body), NULL), "radius");
    INVALID(wits_spawn(world, AGENT(.brain = "idle"), NULL), "unknown machine 'idle'");
    INVALID(wits_spawn(world, AGENT(.state = "idle"), NULL), "needs a brain");
    INVALID(wits_spawn(world, AGENT(TAGS("a", NULL)), NULL), "tags is NULL");
    INVALID(wits_spawn(world, AGENT(.fields = &(wits_field){.name = "hp"}, 1), NULL),
            "for a scene");
    INVALID(wits_get_body(world, agent, NULL), "wits_body_desc is NULL");
    INVALID(wits_set_position(world, agent, AT(NAN, 1)), "agent 1: position is nan, 1");
    INVALID(wits_get_positions(world, NULL, NULL, 1), "agents is NULL");
    INVALID(wits_set_tag(world, agent, "", true), "tag is empty");
    INVALID(wits_fire(world, agent, "alram", NULL), "(did you mean 'alarm'?)");
    INVALID(wits_fire(world, agent, NULL, NULL), "event is NULL");
    INVALID(wits_fire(world, rock, "alarm", NULL), "agent 2 has no brain");
    INVALID(wits_fire(world, agent, "alarm", VARIANT(STRING, .string = NULL)), "NULL string");
    INVALID(wits_fire(world, agent, "alarm", &(wits_variant){.type = (wits_type)8}), "type 8");
    INVALID(wits_fire_after(world, agent, NAN, "alarm", NULL), "seconds must be");
    INVALID(wits_switch(world, agent, "idel", NULL), "(did you mean 'idle'?)");
    INVALID(wits_give_order(world, agent, ORDER((wits_order_kind)10)), "kind is 10");
    INVALID(wits_give_order(world, agent, ORDER(WITS_ORDER_PURSUE)), "target");
    INVALID(wits_give_order(world, agent, ORDER(WITS_ORDER_FOLLOW)), "route is empty");
    INVALID(wits_give_order(world, agent, ORDER(WITS_ORDER_MOVE, .point.y = INFINITY)), "point.y");
    INVALID(wits_face(world, agent, VARIANT(BOOLEAN, true)), "target must be");
    INVALID(wits_nearest(world, AT(0, 0), NULL, -1, 0, &rock), "range must be");
    INVALID(wits_set_walls(world, INT32_MAX, 0, 1, 1, &(uint8_t){0}), "corner");
    INVALID(wits_set_walls(world, 0, 0, -1, 1, &(uint8_t){0}), "empty");
    REFUSED(wits_set_walls(world, 0, 0, 4097, 1, &(uint8_t){0}), WITS_OVER_LIMIT, "4096");
    assert_int_equal(hash_of(world), hash);
    OK(wits_set_walls(world, -5, -5, 1, 1, &(uint8_t){0}));
    INVALID(wits_set_wall(world, INT32_MAX, INT32_MIN, true), "outside the map");
}

static void keeps_to_its_limits(void **state) {
    (void)state;
    wits_world *world;
    wits_create_world(&DESC(wits_world_desc, .max_agents = 2, .max_events = 1), &world, NULL, 0);
    OK(ONE_STATE(EDGES(EDGE(.on = "e"))));
    for (int i = 0; i < 2; i++) spawn(world, AGENT(.brain = "m"));
    REFUSED(wits_spawn(world, NULL, NULL), WITS_OVER_LIMIT, "past the limit of 2 agents");
    REFUSED(wits_broadcast(world, NULL, "e", NULL), WITS_OVER_LIMIT, "1 waiting events");
    wits_destroy_world(world);
}

/* On the heap and with no slack, so that a sanitizer sees any reading past the end. */
static void reads_descriptors_of_an_older_release(void **state) {
    wits_world *world = *state;
    typedef struct old_state {
        size_t size;
        const char *name;
    } old_state;
    old_state *states = malloc(2 * sizeof *states);
    states[0] = (old_state){sizeof *states, "a"};
    states[1] = (old_state){sizeof *states, "b"};
    OK(DEFINE(.name = "m", .states = (void *)states, .state_count = 2, .initial = "b"));
    free(states);

    struct {
        size_t size;
        wits_vector position;
    } *old_body = malloc(sizeof *old_body);
    old_body->size = sizeof *old_body;
    old_body->position = AT(3, 4);
    wits_id agent = spawn(world, AGENT(.brain = "m", .body = (void *)old_body));
    assert_string_equal(wits_get_state(world, agent), "b");
    OK(wits_give_order(world, agent, ORDER(WITS_ORDER_MOVE, .point = {1, 0})));
    run(world, 10);
    OK(wits_get_body(world, agent, (void *)old_body));
    assert_float_equal(old_body->position.x, 4, 1e-4);
    free(old_body);
}

static void reads_those_of_a_newer_one_unless_they_ask_for_more(void **state) {
    wits_world *world = *state;
    struct {
        wits_state_desc known;
        size_t novelty;
    } states[] = {{{sizeof *states, .name = "a"}, 0}, {{sizeof *states, .name = "b"}, 1}};
    INVALID(DEFINE(.name = "m", .states = (void *)states, .state_count = 2), "does not have");
    states[1].novelty = 0;
    OK(DEFINE(.name = "m", .states = (void *)states, .state_count = 2, .initial = "b"));

    struct {
        wits_body_desc known;
        size_t novelty;
    } body = {{.size = sizeof body}, 1};
    OK(wits_get_body(world, spawn(world, NULL), (void *)&body));
    assert_true(body.known.size == sizeof body && body.known.speed == 1 && body.novelty == 0);
}

static void chase(const wits_context *self) {
    wits_give_order(self->world, self->agent, ORDER(WITS_ORDER_GO_TO, self->payload.as.agent));
    wits_fire_after(self->world, self->agent, 0.02, "stun", VARIANT(STRING, .string = "ouch"));
}

static bool is_anyone(const wits_context *self) {
    return self->other != 0;
}

/* Gives whether any call failed. After a refusal, later calls may miss what it would have made. */
static bool keep_busy(wits_world *world) {
    const uint8_t cells[64] = {[9] = 1, [17] = 1};
    wits_id found[200];
    size_t count;
    unsigned failed =
        DEFINE(.name = "m", EDGES(EDGE(.on = "stun", .to = "stunned")),
               STATES(STATE(.name = "a",
                            EDGES(EDGE(.when = SENSE(.tag = "t", .filter = is_anyone), .to = "b"))),
                      STATE(.name = "b", .enter = chase),
                      STATE(.name = "stunned", .interrupt = true,
                            EDGES(EDGE(.on = "up", .back = true)))));
    failed |= wits_set_walls(world, 0, 0, 8, 8, cells);
    for (int i = 0; i < 4; i++)
        failed |= wits_spawn(world, AGENT(.brain = "m", .name = "n", TAGS("t", "u")), NULL);
    for (int i = 0; i < 130; i++) failed |= wits_spawn(world, NULL, NULL);
    failed |= wits_set_position(world, 1, AT(6, 2));
    failed |= wits_give_order(world, 5, ORDER(WITS_ORDER_FOLLOW, .route = &AT(5, 5), 1));
    failed |= wits_face(world, 5, VARIANT(AGENT, .agent = 1));
    for (int i = 0; i < 4; i++) failed |= wits_step(world);
    failed |= wits_broadcast(world, "u", "up", VARIANT(STRING, .string = "all"));
    failed |= wits_within(world, AT(0, 0), NULL, 99, 0, found, COUNT(found), &count);
    return (failed | wits_despawn(world, wits_find(world, "n"))) != 0;
}

static void survives_each_refusal_of_memory(void **state) {
    (void)state;
    long failures = 0;
    for (long burst = 1; burst <= 1000000; burst *= 1000000) {
        heap memory = {0};
        for (long grants = 0; memory.refusals < burst; grants++) {
            memory = (heap){grants, burst, 0};
            wits_world *world;
            wits_status status = wits_create_world(
                &DESC(wits_world_desc, .allocator = {resize, &memory}), &world, NULL, 0);
            assert_int_equal(status, world ? WITS_OK : WITS_NO_MEMORY);
            bool failed = !world || keep_busy(world);
            assert_true(memory.refusals < burst || !failed);
            failures += failed;
            wits_destroy_world(world);
            assert_int_equal(memory.bytes, 0);
        }
    }
    assert_true(failures > 200);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(refuses_a_null_world),
        WORLD_TEST(refuses_wrong_worlds),
        WORLD_TEST(refuses_wrong_machines),
        WORLD_TEST(refuses_wrong_arguments_and_changes_nothing),
        WORLD_TEST(keeps_to_its_limits),
        WORLD_TEST(reads_descriptors_of_an_older_release),
        WORLD_TEST(reads_those_of_a_newer_one_unless_they_ask_for_more),
        WORLD_TEST(survives_each_refusal_of_memory),
    };
    return cmocka_run_group_tests_name("api: bad input", tests, NULL, NULL);
}
