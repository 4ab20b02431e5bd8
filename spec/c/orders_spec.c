/* What each order does to a body with no limits, in the open. */
#include "stage.h"

static const wits_vector square[] = {{0, 0}, {10, 0}, {10, 10}, {0, 10}};

SPEC(seek_covers_its_speed_and_lands_exactly) {
    stage *s = open_plain();
    order(s, spawn(s, walker(0, 0, 3)), WITS_ORDER_SEEK, point(3, 4));
    for (int tick = 0; tick < 100; tick++) {
        assert_false(arrived(s, 0));
        assert_near(step(s), 0.05, 6e-5);
    }
    assert_true(arrived(s, 0) && wits_same(at(s, 0), (wits_vector){3, 4}));
    assert_near(body_of(s, 0).heading, atan2(4, 3), 1e-4);
    assert_true(step(s) == 0 && wits_is_zero(body_of(s, 0).velocity));
    run(s, 60);
    assert_false(blocked(s, 0));
    close_stage(s);
}

SPEC(seek_stops_just_inside_within) {
    stage *s = open_stage((wits_motion_settings){.seed = 3});
    for (int i = 0; i < 200; i++) {
        uint32_t slot =
            spawn(s, walker(between(s, 5, 20), between(s, -20, 20), between(s, 5, 500)));
        give(s, slot, (wits_order){WITS_ORDER_SEEK, point(0.3F, 7), .within = 2});
    }
    run_until_all_arrive(s, 500);
    for (uint32_t slot = 0; slot < s->count; slot++) {
        assert_at_most(wits_distance(at(s, slot), (wits_vector){0.3F, 7}), 2);
        assert_near(wits_distance(at(s, slot), (wits_vector){0.3F, 7}), 2, 1e-4);
    }
    close_stage(s);
}

SPEC(seek_resumes_when_its_target_leaves) {
    stage *s = open_plain();
    uint32_t target = spawn(s, walker(3, 0, 1)), seeker = spawn(s, walker(0, 0, 3));
    give(s, seeker, (wits_order){WITS_ORDER_SEEK, agent(target), .within = 1});
    run(s, 60);
    assert_true(arrived(s, seeker));
    put(s, target, (wits_vector){2, 5});
    step(s);
    assert_false(arrived(s, seeker));
    run(s, 90);
    assert_true(arrived(s, seeker));
    assert_near(at(s, seeker).y, 4, 1e-4);
    close_stage(s);
}

SPEC(everyone_moves_on_the_positions_of_the_ticks_start) {
    stage *s = open_plain();
    order(s, spawn(s, walker(0, 10, 60)), WITS_ORDER_MOVE, point(1, 0));
    order(s, spawn(s, walker(0, 0, 60)), WITS_ORDER_SEEK, agent(0));
    order(s, spawn(s, walker(0, 20, 60)), WITS_ORDER_FLEE, agent(0));
    step(s);
    assert_true(at(s, 0).x == 1 && at(s, 1).x == 0 && at(s, 2).x == 0);
    close_stage(s);
}

SPEC(a_despawned_target_stops_the_mover) {
    wits_order_kind kinds[] = {WITS_ORDER_SEEK, WITS_ORDER_PURSUE, WITS_ORDER_GO_TO,
                               WITS_ORDER_FLEE, WITS_ORDER_EVADE};
    for (size_t i = 0; i < WITS_COUNT(kinds); i++) {
        stage *s = open_plain();
        spawn(s, walker(9, 9, 1));
        order(s, spawn(s, walker(0, 0, 1)), kinds[i], agent(0));
        assert_true(step(s) > 0);
        despawn(s, 0);
        assert_int_equal(wits_motion_order(s->motion, 1).kind, WITS_ORDER_STOP);
        assert_true(step(s) == 0);
        close_stage(s);
    }
}

SPEC(move_clamps_its_vector_and_zero_keeps_the_heading) {
    stage *s = open_plain();
    order(s, spawn(s, walker(0, 0, 6)), WITS_ORDER_MOVE, point(30, 40));
    assert_near(step(s), 0.1, 1e-6);
    order(s, 0, WITS_ORDER_MOVE, point(0, -0.5F));
    assert_near(step(s), 0.05, 1e-6);
    order(s, 0, WITS_ORDER_MOVE, point(0, 0));
    run(s, 60);
    assert_near(body_of(s, 0).heading, -WITS_PI / 2, 1e-6);
    assert_false(blocked(s, 0) || arrived(s, 0));
    close_stage(s);
}

static int ticks_to_catch(wits_order_kind kind) {
    stage *s = open_plain();
    order(s, spawn(s, walker(10, 0, 2)), WITS_ORDER_MOVE, point(0, 1));
    give(s, spawn(s, walker(0, 0, 3)), (wits_order){kind, agent(0), .within = 0.2F});
    int ticks = 0;
    for (; ticks < 1000 && !arrived(s, 1); ticks++) step(s);
    close_stage(s);
    return ticks;
}

SPEC(pursue_heads_its_target_off) {
    assert_near(ticks_to_catch(WITS_ORDER_PURSUE), 60 * 10 / sqrt(5), 10);
    assert_true(ticks_to_catch(WITS_ORDER_SEEK) > 330);
}

SPEC(flee_runs_from_where_the_threat_is_and_evade_from_where_it_will_be) {
    stage *s = open_plain();
    wits_body threat = walker(0, 0, 2);
    threat.velocity.y = 2;
    order(s, spawn(s, threat), WITS_ORDER_MOVE, point(0, 1));
    order(s, spawn(s, walker(5, 0, 3)), WITS_ORDER_FLEE, agent(0));
    order(s, spawn(s, walker(5, 0, 3)), WITS_ORDER_EVADE, agent(0));
    order(s, spawn(s, walker(0, 0, 3)), WITS_ORDER_FLEE, agent(0));
    step(s);
    assert_true(at(s, 1).x > 5 && at(s, 1).y == 0);
    assert_true(at(s, 2).x > 5 && at(s, 2).y < 0);
    assert_near(at(s, 3).x, 0.05, 1e-6);
    close_stage(s);
}

SPEC(follow_turns_inside_within_and_loops) {
    stage *s = open_plain();
    give(s, spawn(s, walker(0, 0, 3)), route(square, 4, true));
    while (at(s, 0).y == 0) step(s);
    assert_near(at(s, 0).x, 9, 0.06);
    for (int tick = 0; tick < 1500; tick++) assert_near(step(s), 0.05, 1e-5);
    assert_false(arrived(s, 0) || blocked(s, 0));
    close_stage(s);
}

SPEC(follow_ends_at_its_last_point_and_then_starts_over) {
    stage *s = open_plain();
    give(s, spawn(s, walker(0, 0, 30)), route(square, 3, false));
    run_until_all_arrive(s, 100);
    assert_near(wits_distance(at(s, 0), square[2]), 1, 1e-4);
    give(s, 0, route(square, 3, false));
    assert_true(arrived(s, 0));
    order(s, 0, WITS_ORDER_STOP, point(0, 0));
    assert_false(arrived(s, 0));
    give(s, 0, route(square, 3, false));
    step(s);
    assert_true(body_of(s, 0).velocity.x < 0);
    close_stage(s);
}

SPEC(follow_resumes_after_other_orders_and_routes) {
    stage *s = open_plain();
    give(s, spawn(s, walker(0, 0, 3)), route(square, 4, true));
    run(s, 240);
    order(s, 0, WITS_ORDER_WANDER, point(0, 0));
    give(s, 0, route(square, 2, true));
    put(s, 0, (wits_vector){10, 20});
    wits_vector copy[4];
    memcpy(copy, square, sizeof copy);
    give(s, 0, route(copy, 4, true));
    step(s);
    assert_true(at(s, 0).x == 10 && at(s, 0).y < 20);
    assert_int_equal(wits_motion_give(s->motion, 0, &(wits_order){.kind = WITS_ORDER_FOLLOW}),
                     WITS_INVALID);
    close_stage(s);
}

SPEC(blocked_holds_after_half_a_second_and_outlasts_a_repeated_order) {
    stage *s = open_stage((wits_motion_settings){.bounds = {{0, 0}, {10, 10}}});
    order(s, spawn(s, walker(9, 5, 3)), WITS_ORDER_SEEK, point(20, 5));
    run(s, 48);
    assert_true(at(s, 0).x == 10 && !blocked(s, 0));
    run(s, 4);
    uint64_t hash = hash_of(s);
    order(s, 0, WITS_ORDER_SEEK, point(20, 5));
    assert_true(blocked(s, 0) && hash == hash_of(s));
    order(s, 0, WITS_ORDER_SEEK, point(21, 5));
    assert_false(blocked(s, 0));
    close_stage(s);
}

SPEC(move_slides_along_a_bound_and_flee_runs_along_it) {
    stage *s = open_stage((wits_motion_settings){.bounds = {{0, 0}, {10, 10}}});
    order(s, spawn(s, walker(10, 1, 3)), WITS_ORDER_MOVE, point(0.8F, 0.6F));
    order(s, spawn(s, walker(10, 5, 3)), WITS_ORDER_FLEE, point(8, 5));
    run(s, 60);
    assert_near(at(s, 0).y, 2.8, 1e-3);
    assert_near(body_of(s, 0).velocity.x, 0, 0);
    assert_near(fabsf(at(s, 1).y - 5), 3, 1e-3);
    assert_false(blocked(s, 0) || blocked(s, 1));
    run(s, 120);
    assert_true(blocked(s, 1) && at(s, 1).x == 10);
    close_stage(s);
}

static wits_vector end_of_wander(uint64_t seed) {
    stage *s = open_stage((wits_motion_settings){.seed = seed, .bounds = {{0, 0}, {12, 12}}});
    order(s, spawn(s, walker(6, 6, 2)), WITS_ORDER_WANDER, point(0, 0));
    for (int tick = 0; tick < 5000; tick++) assert_near(step(s), 2.0 / 60, 1e-5);
    wits_vector end = at(s, 0);
    close_stage(s);
    return end;
}

SPEC(wander_follows_the_seed_and_never_meets_a_bound) {
    assert_true(wits_same(end_of_wander(1), end_of_wander(1)));
    assert_false(wits_same(end_of_wander(1), end_of_wander(2)));
}

SPEC(a_suspended_order_comes_back_with_its_progress_and_gaze) {
    stage *s = open_plain();
    give(s, spawn(s, walker(0, 0, 3)), route(square, 4, true));
    assert_true(wits_motion_face(s->motion, 0, &(wits_gaze){WITS_GAZE_ANGLE, .angle = 2}));
    run(s, 240);
    wits_suspended_order *suspended = wits_motion_suspend(s->motion, 0);
    assert_true(step(s) == 0);
    give(s, 0, route(square, 4, true));
    run(s, 200);
    wits_motion_discard(s->motion, wits_motion_suspend(s->motion, 0));
    put(s, 0, (wits_vector){10, 20});
    wits_motion_resume(s->motion, 0, suspended);
    step(s);
    assert_true(at(s, 0).x == 10 && at(s, 0).y < 20);
    assert_near(body_of(s, 0).heading, 2, 1e-6);
    close_stage(s);
}

int main(void) {
    const struct CMUnitTest specs[] = {
        cmocka_unit_test(seek_covers_its_speed_and_lands_exactly),
        cmocka_unit_test(seek_stops_just_inside_within),
        cmocka_unit_test(seek_resumes_when_its_target_leaves),
        cmocka_unit_test(everyone_moves_on_the_positions_of_the_ticks_start),
        cmocka_unit_test(a_despawned_target_stops_the_mover),
        cmocka_unit_test(move_clamps_its_vector_and_zero_keeps_the_heading),
        cmocka_unit_test(pursue_heads_its_target_off),
        cmocka_unit_test(flee_runs_from_where_the_threat_is_and_evade_from_where_it_will_be),
        cmocka_unit_test(follow_turns_inside_within_and_loops),
        cmocka_unit_test(follow_ends_at_its_last_point_and_then_starts_over),
        cmocka_unit_test(follow_resumes_after_other_orders_and_routes),
        cmocka_unit_test(blocked_holds_after_half_a_second_and_outlasts_a_repeated_order),
        cmocka_unit_test(move_slides_along_a_bound_and_flee_runs_along_it),
        cmocka_unit_test(wander_follows_the_seed_and_never_meets_a_bound),
        cmocka_unit_test(a_suspended_order_comes_back_with_its_progress_and_gaze),
    };
    return cmocka_run_group_tests_name("orders", specs, NULL, NULL);
}
