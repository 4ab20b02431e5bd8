/* Searches, fields and landmarks that are saved and loaded deliver each path in the same tick. */
#include "core/motion/path_planner.h"
#include "stage.h"
#include "trials.h"

enum { SIDE = 160, BODIES = 150, TICKS = 24 };

static wits_vector any_point(stage *s) {
    float x = between(s, 0, SIDE);
    return (wits_vector){x, between(s, 0, SIDE)};
}

/* The seed's lowest bits choose terrain, links, wide bodies and one goal for all. */
static stage *open_busy_level(uint64_t seed) {
    stage *s = open_stage((wits_motion_settings){.seed = seed});
    uint8_t walls[SIDE * SIDE], painted[SIDE * SIDE];
    for (int i = 0; i < SIDE * SIDE; i++) {
        walls[i] = between(s, 0, 1) < (seed & 4 ? 0.03 : 0.2);
        painted[i] = (uint8_t)((i % SIDE / 7 + i / SIDE / 9 * 5) % 3);
    }
    static const wits_terrain terrains[] = {{"mud", 3, 1, false}, {"road", 0.5, 1, false}};
    set_level(s, (wits_level_settings){.cell = 1,
                                       .terrains = terrains,
                                       .terrain_count = WITS_COUNT(terrains),
                                       .extent = {0, 0, SIDE, SIDE},
                                       .walls = walls,
                                       .painted = seed & 1 ? painted : NULL});
    for (int i = 0; seed & 2 && i < 6; i++) {
        wits_link link = {.from = any_point(s), .length = 20, .one_way = i % 2};
        link.to = any_point(s);
        wits_level_add_link(s->level, &link, &(wits_error){0});
    }
    wits_motion_level_changed(s->motion);
    wits_vector goal = any_point(s);
    for (int i = 0; i < BODIES; i++) {
        wits_body body = walker(0, 0, 20);
        body.position = any_point(s);
        if (seed & 4) body.radius = 0.7F;
        if (!(seed & 8)) goal = any_point(s);
        wits_order go = {WITS_ORDER_GO_TO, .target.point = goal, .partial = true};
        give(s, spawn(s, body), go);
    }
    return s;
}

/* Throws away the planner's searches and reads them back, with some bytes changed. */
static bool save_and_load(stage *s, int damage) {
    wits_archive out, in;
    wits_archive_create(&out, &s->allocator);
    wits_archive_begin(&out, "searches");
    wits_transfer_searches(&out, s->motion);
    assert_true(wits_archive_end(&out));
    assert_true(wits_archive_open(&in, &s->allocator, wits_archive_finish(&out)));
    wits_archive_begin(&in, "searches");
    for (; damage > 0; damage--) {
        /* The nodes come last and take most of the bytes, so the start gets more than its share. */
        double share = pow(between(s, 0, 0.999), 4);
        ptrdiff_t place =
            in.next - out.output.items + (ptrdiff_t)(share * (double)(in.end - in.next));
        out.output.items[place] ^= (char)(1 << wits_random_up_to(&s->random, 6));
    }
    wits_path_planner_reset(s->motion->planner, s->level);
    wits_transfer_searches(&in, s->motion);
    bool loaded = wits_archive_end(&in);
    if (!loaded) wits_path_planner_reset(s->motion->planner, s->level);
    wits_archive_release(&in);
    wits_archive_release(&out);
    return loaded;
}

static void play_tick(stage *s, int tick, bool changes) {
    if (changes && tick % 7 == 2) set_wall(s, SIDE / 2, tick, tick % 2);
    wits_motion_plan(s->motion);
    wits_motion_step(s->motion);
}

SPEC(a_loaded_planner_does_the_same_work_in_each_tick) {
    int unfinished = 0, shared = 0;
    for (uint64_t trial = 0; trial < trials(6); trial++) {
        uint64_t seed = trial * 11 + 1;
        stage *kept = open_busy_level(seed), *loaded = open_busy_level(seed);
        const wits_path_planner *planner = kept->motion->planner;
        for (int tick = 0; tick < TICKS; tick++) {
            play_tick(kept, tick, trial % 3), play_tick(loaded, tick, trial % 3);
            assert_int_equal(planner->budget, loaded->motion->planner->budget);
            for (uint32_t slot = 0; slot < BODIES; slot++)
                assert_int_equal(wits_motion_hash(kept->motion, slot, 0),
                                 wits_motion_hash(loaded->motion, slot, 0));
            if (tick % 4 != (int)(trial % 4)) continue;
            unfinished += planner->searcher != WITS_NO_SLOT;
            shared += planner->fields.fields[0].in_use;
            assert_true(save_and_load(loaded, 0));
        }
        close_stage(kept), close_stage(loaded);
    }
    assert_true(unfinished > 3 && shared > 3);
}

static uint32_t size_of_searches(stage *s) {
    wits_archive out;
    wits_archive_create(&out, &s->allocator);
    wits_archive_begin(&out, "searches");
    wits_transfer_searches(&out, s->motion);
    uint32_t size = out.output.count;
    wits_archive_release(&out);
    return size;
}

SPEC(a_field_that_outlives_a_change_takes_few_bytes) {
    for (uint64_t seed = 9; seed <= 11; seed += 2) {
        stage *s = open_busy_level(seed);
        const wits_path_planner *planner = s->motion->planner;
        const wits_shared_field *field = planner->fields.fields;
        for (int tick = 0; tick < TICKS; tick++) play_tick(s, tick, false);
        set_wall(s, SIDE / 2, 1, !wits_walls_solid(s->level->walls, SIDE / 2, 1));
        assert_true(field->in_use && field->level_version != s->level->version);
        assert_in_range(size_of_searches(s), 0, 2000);
        wits_link link = {.from = field->origin, .to = field->origin};
        link.to.x = 3; /* a field that this would have changed has to be saved in full */
        wits_level_add_link(s->level, &link, &(wits_error){0});
        double cost = wits_distances_at(field->distances, link.to);
        assert_true(save_and_load(s, 0));
        assert_true(cost == wits_distances_at(field->distances, link.to));
        close_stage(s);
    }
}

SPEC(damaged_searches_are_refused_or_do_no_harm) {
    for (uint64_t trial = 0; trial < trials(3); trial++) {
        stage *s = open_busy_level(trial * 6 + 1);
        for (int tick = 0; tick < TICKS / 2; tick++) {
            play_tick(s, tick, trial % 3);
            save_and_load(s, 2);
        }
        assert_true(save_and_load(s, 0));
        close_stage(s);
    }
}

int main(void) {
    const struct CMUnitTest specs[] = {
        cmocka_unit_test(a_loaded_planner_does_the_same_work_in_each_tick),
        cmocka_unit_test(a_field_that_outlives_a_change_takes_few_bytes),
        cmocka_unit_test(damaged_searches_are_refused_or_do_no_harm),
    };
    return cmocka_run_group_tests_name("search saves", specs, NULL, NULL);
}
