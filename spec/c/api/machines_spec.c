/* Machines written in C. */
#include "stage.h"

static void note_enter(const wits_context *self) {
    note("enter %s from %s on %s; ", self->state, or_dash(self->from), or_dash(self->event));
}

static void note_exit(const wits_context *self) {
    note("exit %s to %s; ", self->state, or_dash(self->to));
}

static void note_payload(const wits_context *self) {
    const wits_variant *payload = &self->payload;
    if (payload->type == WITS_TYPE_STRING) note("%s ", payload->as.string);
    else if (payload->type == WITS_TYPE_AGENT) note("agent %u ", payload->as.agent);
    else if (payload->type == WITS_TYPE_NUMBER) note("%g ", payload->as.number);
    else note("type %d ", payload->type);
}

static void note_pointers(const wits_context *self) {
    note("%s %s; ", (const char *)self->user, (const char *)self->data);
}

static void tells_callbacks_what_happened(void **state) {
    wits_world *world = *state;
    OK(DEFINE(.name = "m", .user = "machine's",
              STATES(STATE(.name = "a", .enter = note_enter, .exit = note_exit,
                           EDGES(EDGE(.on = "go", .to = "b", .action = note_pointers))),
                     STATE(.name = "b", .enter = note_enter, .exit = note_exit))));
    wits_id agent = spawn(world, AGENT(.brain = "m", .data = "agent's"));
    ASSERT_DIARY("enter a from - on -; ");
    OK(wits_fire(world, agent, "go", NULL));
    ASSERT_DIARY("exit a to b; machine's agent's; enter b from a on go; ");
    assert_string_equal(wits_get_state(world, agent), "b");
    OK(wits_despawn(world, agent));
    ASSERT_DIARY("exit b to -; ");
    spawn(world, AGENT(.brain = "m", .state = "b"));
    ASSERT_DIARY("enter b from - on -; ");
}

static void fire_go(const wits_context *self) {
    char text[] = "copied";
    wits_fire(self->world, self->agent, "go", VARIANT(STRING, .string = text));
    text[0] = '?';
    note("reason %g; ", self->dt);
}

static void note_dt(const wits_context *self) {
    note("%s %g; ", self->state, self->dt);
}

static void thinks_and_acts_in_the_new_state(void **state) {
    wits_world *world = *state;
    OK(DEFINE(.name = "m", .think = 0.2,
              STATES(STATE(.name = "a", .reason = fire_go, .act = note_dt,
                           EDGES(EDGE(.on = "go", .to = "b"))),
                     STATE(.name = "b", .enter = note_payload, .act = note_dt, .stay = note_dt))));
    spawn(world, AGENT(.brain = "m"));
    run(world, 2);
    ASSERT_DIARY("reason 0.2; copied b 0.2; b 0.1; b 0.1; ");
}

static bool is_big(const wits_context *self) {
    return self->payload.as.number > 10;
}

static void takes_the_first_edge_whose_guard_passes(void **state) {
    wits_world *world = *state;
    OK(DEFINE(.name = "m", STATES(STATE(.name = "well"), STATE(.name = "dead")),
              EDGES(EDGE(.on = "hit", .guard = is_big, .to = "dead"),
                    EDGE(.on = "hit", .action = note_payload))));
    wits_id agent = spawn(world, AGENT(.brain = "m"));
    OK(wits_fire(world, agent, "hit", VARIANT(NUMBER, .number = 3)));
    assert_true(wits_in_state(world, agent, "well"));
    OK(wits_fire_after(world, agent, 0.3, "hit", VARIANT(NUMBER, .number = 30)));
    run(world, 2);
    assert_true(wits_in_state(world, agent, "well"));
    run(world, 1);
    assert_true(wits_in_state(world, agent, "dead"));
    ASSERT_DIARY("3 ");
}

/* The tick in which the sense first holds for one who stands at the origin, looking right. */
static int first_tick(const wits_sense_desc *sense) {
    wits_world *world;
    open_world((void **)&world);
    spawn_at(world, -3, 0, "foe");
    spawn_at(world, 4, 0, "foe");
    spawn_at(world, 0, 0.9F, "friend");
    OK(DEFINE(.name = "m",
              STATES(STATE(.name = "a", EDGES(EDGE(.on = "other"), EDGE(.when = sense, .to = "b"))),
                     STATE(.name = "b", .enter = note_payload))));
    wits_id agent = spawn(world, AGENT(.brain = "m"));
    OK(wits_give_order(world, agent, ORDER(.kind = WITS_ORDER_SEEK, .point = {0.3F, 0})));
    int tick = 0;
    for (; tick < 20 && wits_in_state(world, agent, "a"); tick++) run(world, 1);
    wits_destroy_world(world);
    return tick;
}

static bool is_second(const wits_context *self) {
    return self->other == 2;
}

static bool is_tick_seven(const wits_context *self) {
    return wits_get_ticks(self->world) == 7;
}

static void senses_find_agents(void **state) {
    (void)state;
    assert_int_equal(first_tick(SENSE(.kind = WITS_SENSE_NEAR, .tag = "foe", .range = 2)), 20);
    assert_int_equal(first_tick(SENSE(.kind = WITS_SENSE_NEAR, .tag = "foe")), 1);
    ASSERT_DIARY("agent 1 ");
    first_tick(SENSE(.kind = WITS_SENSE_NEAR, .filter = is_second));
    ASSERT_DIARY("agent 2 ");
    first_tick(SENSE(.kind = WITS_SENSE_SEES, .tag = "foe", .fov = 1));
    ASSERT_DIARY("agent 2 ");
    first_tick(SENSE(.kind = WITS_SENSE_TOUCHING));
    ASSERT_DIARY("agent 3 ");
}

static void senses_keep_time_and_combine(void **state) {
    (void)state;
    wits_sense_desc two[] = {*SENSE(.kind = WITS_SENSE_AFTER, .seconds = 0.5),
                             *SENSE(.kind = WITS_SENSE_CUSTOM, .filter = is_tick_seven)};
    assert_int_equal(first_tick(two), 5);
    assert_int_equal(first_tick(SENSE(WITS_SENSE_ANY, .operands = two, .operand_count = 2)), 5);
    assert_int_equal(first_tick(SENSE(WITS_SENSE_ALL, .operands = two, .operand_count = 2)), 7);
    assert_int_equal(first_tick(SENSE(WITS_SENSE_NO, .operands = two, .operand_count = 1)), 1);
    assert_int_equal(
        first_tick(SENSE(WITS_SENSE_HELD, .seconds = 0.4, .operands = two, .operand_count = 1)), 8);
    assert_in_range(first_tick(SENSE(WITS_SENSE_AFTER, .seconds = 1, .max_seconds = 1.5)), 11, 15);
    assert_in_range(first_tick(SENSE(WITS_SENSE_ARRIVED)), 4, 5);
    assert_int_equal(first_tick(SENSE(WITS_SENSE_BLOCKED)), 20);
}

static void runs_statecharts(void **state) {
    wits_world *world = *state;
    OK(DEFINE(.name = "m", .initial = "awake", EDGES(EDGE(.on = "hit", .to = "stunned")),
              STATES(STATE(.name = "asleep", EDGES(EDGE(.on = "wake", .to = "as before"))),
                     STATE(.name = "awake", .parallel = true),
                     STATE(.name = "as before", .parent = "awake", .history = WITS_HISTORY_DEEP),
                     STATE(.name = "legs", .parent = "awake", .initial = "run"),
                     STATE(.name = "walk", .parent = "legs"),
                     STATE(.name = "run", .parent = "legs"),
                     STATE(.name = "arms", .parent = "awake"),
                     STATE(.name = "stunned", .interrupt = true,
                           EDGES(EDGE(.on = "recover", .back = true))))));
    wits_id agent = spawn(world, AGENT(.brain = "m"));
    assert_true(wits_in_state(world, agent, "run") && wits_in_state(world, agent, "arms"));
    OK(wits_switch(world, agent, "walk", NULL));
    OK(wits_fire(world, agent, "hit", NULL));
    assert_string_equal(wits_get_state(world, agent), "stunned");
    OK(wits_fire(world, agent, "recover", NULL));
    assert_string_equal(wits_get_state(world, agent), "walk");
    OK(wits_switch(world, agent, "asleep", NULL));
    OK(wits_fire(world, agent, "wake", NULL));
    assert_string_equal(wits_get_state(world, agent), "walk");
}

static void broadcasts_by_tag_in_order_of_id(void **state) {
    (void)state;
    wits_world *world;
    wits_create_world(&DESC(wits_world_desc, .on_transition = note_transition), &world, NULL, 0);
    OK(DEFINE(.name = "m", EDGES(EDGE(.on = "go", .to = "b")),
              STATES(STATE(.name = "a"), STATE(.name = "b", .enter = note_payload))));
    for (int i = 0; i < 3; i++) spawn(world, AGENT(.brain = "m"));
    spawn(world, AGENT(TAGS("red")));
    OK(wits_set_tag(world, 3, "red", true));
    OK(wits_set_tag(world, 1, "red", true));
    OK(wits_broadcast(world, "red", "go", VARIANT(STRING, .string = "now")));
    OK(wits_broadcast(world, NULL, "unheard of", NULL));
    ASSERT_DIARY("now 1:a>b(go) now 3:a>b(go) ");
    wits_destroy_world(world);
}

static void reports_an_endless_chain_as_a_fault(void **state) {
    wits_world *world = *state;
    wits_machine_desc dizzy = DESC(wits_machine_desc, .name = "m",
                                   STATES(STATE(.name = "a", EDGES(EDGE(.to = "b"))),
                                          STATE(.name = "b", EDGES(EDGE(.to = "a")))));
    wits_id agent;
    OK(wits_define_machine(world, &dizzy));
    REFUSED(wits_spawn(world, AGENT(.brain = "m"), &agent), WITS_FAULT, "a -> b -> a (agent 1, ");
    assert_true(wits_exists(world, agent));
    run(world, 1);

    wits_create_world(&DESC(wits_world_desc, .on_fault = note_fault), &world, NULL, 0);
    OK(wits_define_machine(world, &dizzy));
    spawn(world, AGENT(.brain = "m"));
    ASSERT_HAS(diary, "fault of 1: a cycle of more than 1000");
    wits_destroy_world(world);
}

static void keeps_no_events_for_an_agent_that_has_faulted(void **state) {
    (void)state;
    heap memory = {0};
    wits_world *world;
    wits_create_world(&DESC(wits_world_desc, .allocator = {resize, &memory}), &world, NULL, 0);
    OK(DEFINE(.name = "m", STATES(STATE(.name = "a", EDGES(EDGE(.to = "a"), EDGE(.on = "e"))))));
    REFUSED(wits_spawn(world, AGENT(.brain = "m"), NULL), WITS_FAULT, "a cycle");
    OK(wits_fire(world, 1, "e", VARIANT(STRING, .string = "first")));
    size_t bytes = memory.bytes;
    for (int i = 0; i < 100; i++) OK(wits_fire(world, 1, "e", VARIANT(STRING, .string = "more")));
    assert_int_equal(memory.bytes, bytes);
    wits_destroy_world(world);
}

static void meddle(const wits_context *self) {
    wits_world *world = self->world;
    REFUSED(wits_step(world), WITS_IN_CALLBACK, "wits_step");
    REFUSED(wits_destroy_world(world), WITS_IN_CALLBACK, "wits_destroy_world");
    OK(DEFINE(.name = "late", STATES(STATE(.name = "born", .enter = note_enter))));
    for (int i = 0; i < 100; i++) spawn(world, AGENT(.name = "extra"));
    spawn(world, AGENT(.brain = "late"));
    OK(wits_despawn(world, self->agent));
    assert_false(wits_exists(world, self->agent));
    assert_int_equal(wits_find(world, "meddler"), 0);
    note("meddled; ");
}

static void note_name(const wits_context *self) {
    note("%s leaves", wits_get_name(self->world, self->agent));
}

static void lets_callbacks_do_all_but_step_and_destroy(void **state) {
    wits_world *world = *state;
    OK(DEFINE(.name = "m", STATES(STATE(.name = "a", .stay = meddle, .exit = note_name))));
    spawn(world, AGENT(.brain = "m", .name = "meddler"));
    run(world, 2);
    ASSERT_DIARY("meddled; enter born from - on -; meddler leaves");
}

static uint64_t hash_with_payload(const char *text) {
    void *state;
    assert_int_equal(open_world(&state), WITS_OK);
    wits_world *world = state;
    OK(DEFINE(.name = "m", STATES(STATE(.name = "a"))));
    OK(wits_switch(world, spawn(world, AGENT(.brain = "m")), "a", VARIANT(STRING, .string = text)));
    uint64_t hash = hash_of(world);
    close_world(&state);
    return hash;
}

static void hashes_payloads(void **state) {
    (void)state;
    assert_true(hash_with_payload("one") == hash_with_payload("one"));
    assert_true(hash_with_payload("one") != hash_with_payload("two"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(tells_callbacks_what_happened),
        WORLD_TEST(thinks_and_acts_in_the_new_state),
        WORLD_TEST(takes_the_first_edge_whose_guard_passes),
        WORLD_TEST(senses_find_agents),
        WORLD_TEST(senses_keep_time_and_combine),
        WORLD_TEST(runs_statecharts),
        cmocka_unit_test(hashes_payloads),
        WORLD_TEST(broadcasts_by_tag_in_order_of_id),
        WORLD_TEST(reports_an_endless_chain_as_a_fault),
        WORLD_TEST(keeps_no_events_for_an_agent_that_has_faulted),
        WORLD_TEST(lets_callbacks_do_all_but_step_and_destroy),
    };
    return cmocka_run_group_tests_name("api: machines", tests, NULL, NULL);
}
