#include "../trials.h"
#include "busy_world.h"

static wits_world *loaded_from(save file, uint32_t threads) {
    wits_world *world = empty_world(12345, threads, NULL);
    OK(wits_load_world(world, file.bytes, file.size));
    return world;
}

/* One world is never saved. The other is replaced by its own save again and again. */
static void compare_runs(uint64_t seed, int agents, int ticks) {
    wits_world *original = busy_world(seed, agents), *copy = busy_world(seed, agents);
    dice luck = {seed};
    for (int tick = 0, saved_at = 0; tick < ticks; tick++) {
        if (roll(&luck, 20) == 0) {
            save file = save_of(copy);
            assert_int_equal(hash_of(original), hash_of(copy));
            wits_destroy_world(copy);
            copy = loaded_from(file, 1 + roll(&luck, 2));
            saved_at = tick;
            free(file.bytes);
        }
        if (hash_of(original) != hash_of(copy))
            fail_msg("seed %d differs at tick %d, after a save at %d", (int)seed, tick, saved_at);
        play(original, seed);
        play(copy, seed);
    }
    wits_destroy_world(original);
    wits_destroy_world(copy);
}

static void a_loaded_world_goes_on_as_the_saved_one_does(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < trials(6); seed++) {
        bool is_crowd = seed % 5 == 0;
        compare_runs(seed, is_crowd ? 250 : 40, is_crowd ? 120 : 200);
    }
}

static void another_release_loads_it_and_plans_afresh(void **state) {
    (void)state;
    wits_world *world = empty_world(1, 1, NULL);
    dice luck = {1};
    build_level(world, 1, &luck);
    wits_id walker = spawn_at(world, 3, 3, NULL);
    OK(wits_give_order(world, walker, ORDER(.kind = WITS_ORDER_GO_TO, .point = {30, 20})));
    run(world, 100);
    save file = save_of(world);
    disguise_private_section(file);
    wits_world *copy = loaded_from(file, 1);
    assert_int_equal(100, wits_get_ticks(copy));
    assert_true(position_of(copy, walker).x == position_of(world, walker).x);
    run(copy, 900);
    assert_true(position_of(copy, walker).x == 30 && position_of(copy, walker).y == 20);
    free(file.bytes);
    wits_destroy_world(world);
    wits_destroy_world(copy);
}

static void assert_same_public_sections(save a, save b) {
    for (size_t at = HEADER, other = HEADER; at < a.size - WORD;
         at = end_of(a, at), other = end_of(b, other)) {
        if (memcmp(a.bytes + at + 1, "private", 7) == 0) continue;
        if (memcmp(a.bytes + at, b.bytes + other, body_of(a, at) - at) != 0 ||
            memcmp(a.bytes + at, b.bytes + other, end_of(a, at) - at) != 0)
            fail_msg("section '%.*s' differs", a.bytes[at], a.bytes + at + 1);
    }
}

/* It has all that the save had, so it would write the same again. */
static void assert_loads_whole(save file, uint64_t seed) {
    wits_world *world = loaded_from(file, 1);
    save again = save_of(world);
    assert_same_public_sections(file, again);
    for (int tick = 0; tick < 20; tick++) play(world, seed);
    free(again.bytes);
    wits_destroy_world(world);
}

/* Without the two things that planning afresh changes: a body in a wall that is new, and a driven
 * one on a link. */
static save save_for_another_release(wits_world *world) {
    wits_id driven[64];
    size_t count = 0;
    wits_step(world);
    OK(wits_list_agents(world, "driven", driven, COUNT(driven), &count));
    for (size_t i = 0; i < count; i++)
        OK(wits_give_order(world, driven[i], ORDER(.kind = WITS_ORDER_WANDER)));
    save file = save_of(world);
    disguise_private_section(file);
    return file;
}

static void another_release_loads_all_but_the_private_section(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < trials(4); seed++) {
        wits_world *world = busy_world(seed, 40);
        for (int tick = 1; tick <= 120; tick++) {
            play(world, seed);
            if (tick % 40) continue;
            save file = save_for_another_release(world);
            assert_loads_whole(file, seed);
            free(file.bytes);
        }
        wits_destroy_world(world);
    }
}

/* Every later release has to open the sample, so leave it and the guard's machine alone. Before the
 * first release with saves, it was made by running this with REMAKE_SAMPLE=1. */
static void the_sample_in_format_1_loads_whole(void **state) {
    (void)state;
    static const char SAMPLE[] = "spec/c/api/version-1.save";
    enum { SEED = 3, LONGEST = 1 << 16 };
    if (getenv("REMAKE_SAMPLE")) {
        wits_world *world = busy_world(SEED, 30);
        for (int tick = 0; tick < 200; tick++) play(world, SEED);
        save made = save_for_another_release(world);
        FILE *out = fopen(SAMPLE, "wb");
        assert_true(out && fwrite(made.bytes, made.size, 1, out) == 1 && fclose(out) == 0);
        free(made.bytes);
        wits_destroy_world(world);
    }
    static uint8_t bytes[LONGEST];
    FILE *in = fopen(SAMPLE, "rb");
    assert_non_null(in);
    save file = {bytes, fread(bytes, 1, LONGEST, in)};
    assert_int_equal(0, fclose(in));
    assert_loads_whole(file, SEED);
}

static void a_busy_agent_takes_at_most_300_bytes(void **state) {
    (void)state;
    enum { AGENTS = 300 };
    wits_world *world = busy_world(3, AGENTS);
    run(world, 100);
    save file = save_of(world);
    assert_in_range(file.size / AGENTS, 50, 300);
    free(file.bytes);
    wits_destroy_world(world);
}

static void note_enter(const wits_context *context) {
    note("%u+%s ", context->agent, context->state);
}

static void changed_machines_load_by_the_rules_of_a_reload(void **state) {
    wits_world *world = *state;
    const wits_edge_desc late =
        EDGE(.when = SENSE(.kind = WITS_SENSE_AFTER, .seconds = 1), .to = "done");
    OK(DEFINE(.name = "worker",
              STATES(STATE(.name = "work"), STATE(.name = "dig", .parent = "work", EDGES(late)),
                     STATE(.name = "haul", .parent = "work"), STATE(.name = "done"))));
    wits_id digger = spawn(world, AGENT(.brain = "worker"));
    wits_id hauler = spawn(world, AGENT(.brain = "worker", .state = "haul"));
    run(world, 6);
    save file = save_of(world);

    open_world((void **)&world);
    REFUSED(wits_load_world(world, file.bytes, file.size), WITS_INVALID,
            "the save needs the machine 'worker'");
    OK(DEFINE(.name = "worker",
              STATES(STATE(.name = "done"), STATE(.name = "work", .enter = note_enter),
                     STATE(.name = "plan", .parent = "work", .enter = note_enter),
                     STATE(.name = "dig", .parent = "work", .enter = note_enter,
                           EDGES(EDGE(.when = SENSE(.kind = WITS_SENSE_BLOCKED), .to = "plan"),
                                 late)))));
    OK(wits_load_world(world, file.bytes, file.size));
    ASSERT_DIARY("2+plan ");
    assert_string_equal("plan", wits_get_state(world, hauler));
    run(world, 3);
    assert_string_equal("dig", wits_get_state(world, digger));
    run(world, 1);
    assert_string_equal("done", wits_get_state(world, digger));
    free(file.bytes);
    wits_destroy_world(world);
}

static void try_to_save(const wits_context *context) {
    const void *bytes;
    size_t size;
    note("%s", wits_status_text(wits_save_world(context->world, &bytes, &size)));
}

static void what_cannot_be_saved_or_loaded_is_refused(void **state) {
    wits_world *world = *state, *other = empty_world(0, 1, NULL);
    OK(DEFINE(.name = "clerk",
              STATES(STATE(.name = "idle", .enter = try_to_save, EDGES(EDGE(.on = "file"))))));
    save empty = save_of(other);
    REFUSED(wits_load_world(world, empty.bytes, empty.size), WITS_INVALID,
            "the save has a tick of 0.05 seconds, and this world has one of 0.1");
    wits_id clerk = spawn(world, AGENT(.brain = "clerk"));
    ASSERT_DIARY("not possible in a callback");
    REFUSED(wits_load_world(world, empty.bytes, empty.size), WITS_INVALID,
            "a save can only be loaded into a world that has had no agents");
    const void *bytes;
    size_t size;
    OK(wits_fire_after(world, clerk, 1, "file", VARIANT(POINTER, .pointer = &size)));
    REFUSED(wits_save_world(world, &bytes, &size), WITS_INVALID,
            "agent 1 cannot be saved: the payload of event 'file' is a pointer");
    free(empty.bytes);
    wits_destroy_world(other);
}

static void any_allocation_may_be_refused(void **state) {
    (void)state;
    wits_world *original = busy_world(3, 12);
    for (int tick = 0; tick < 60; tick++) play(original, 3);
    save file = save_of(original);
    heap memory = {0};
    wits_world *world = empty_world(0, 1, &(wits_allocator){resize, &memory});
    uint64_t before = hash_of(world);
    for (long grants = 0;; grants++) {
        memory.grants = grants, memory.refusals = 1000;
        wits_status status = wits_load_world(world, file.bytes, file.size);
        memory.refusals = 0;
        if (status == WITS_OK) break;
        assert_int_equal(WITS_NO_MEMORY, status);
        assert_int_equal(before, hash_of(world));
    }
    const void *bytes;
    size_t size;
    for (long grants = 0;; grants++) {
        memory.grants = grants, memory.refusals = 1000;
        wits_status status = wits_save_world(world, &bytes, &size);
        memory.refusals = 0;
        if (status == WITS_OK) break;
        assert_int_equal(WITS_NO_MEMORY, status);
    }
    for (int tick = 0; tick < 60; tick++) play(original, 3), play(world, 3);
    assert_int_equal(hash_of(original), hash_of(world));
    free(file.bytes);
    wits_destroy_world(original);
    wits_destroy_world(world);
    assert_int_equal(0, memory.bytes);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_loaded_world_goes_on_as_the_saved_one_does),
        cmocka_unit_test(another_release_loads_it_and_plans_afresh),
        cmocka_unit_test(another_release_loads_all_but_the_private_section),
        cmocka_unit_test(the_sample_in_format_1_loads_whole),
        cmocka_unit_test(a_busy_agent_takes_at_most_300_bytes),
        WORLD_TEST(changed_machines_load_by_the_rules_of_a_reload),
        WORLD_TEST(what_cannot_be_saved_or_loaded_is_refused),
        cmocka_unit_test(any_allocation_may_be_refused),
    };
    return cmocka_run_group_tests_name("saves", tests, NULL, NULL);
}
