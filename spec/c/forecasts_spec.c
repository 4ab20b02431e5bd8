/* Forecasts against brute force, and what expires them. */
#include "core/base/geometry.h"
#include "core/space/forecasts.h"
#include "layouts.h"
#include "trials.h"

enum { PREY = 2, TICKS = 40 };

/* A crowd in which everyone relies on one answer. */
typedef struct crowd {
    fixture *f;
    wits_space *space;
    uint32_t count;
    float side;
    struct watcher {
        float range;
        wits_tag tag;
        bool covered, found;
        wits_vector step;
    } * watchers;
} crowd;

static wits_vector offset_within(const crowd *c, float reach) {
    return (wits_vector){between(c->f, -reach, reach), between(c->f, -reach, reach)};
}

static void add_agent(crowd *c, uint32_t slot) {
    wits_handle agent = {slot, ++c->f->last_id};
    c->watchers[slot].covered = false;
    c->watchers[slot].step = offset_within(c, 0.05F);
    if (!wits_space_add(c->space, agent, offset_within(c, c->side / 2), 0.5F)) return;
    if (below(c->f, 100) == 0) wits_space_add_tag(c->space, slot, PREY);
}

/* One agent to 16 square metres, and one in a hundred is prey. */
static crowd open_watchers(uint64_t seed, uint32_t count) {
    fixture *f = open_fixture(EVEN, seed);
    crowd c = {f, &f->space, count, 4 * sqrtf((float)count), calloc(count, sizeof *c.watchers)};
    for (uint32_t slot = 0; slot < count; slot++) {
        c.watchers[slot] = (struct watcher){.range = 5, .tag = PREY};
        add_agent(&c, slot);
    }
    return c;
}

static void close_watchers(crowd *c) {
    free(c->watchers);
    close_fixture(c->f);
}

static wits_query query_of(const crowd *c, uint32_t slot) {
    return (wits_query){wits_space_position(c->space, slot), c->watchers[slot].range,
                        c->watchers[slot].tag, slot};
}

static bool is_unsure(const crowd *c, uint32_t slot) {
    return !c->watchers[slot].covered || c->space->forecast_flags[slot];
}

/* Returns how many had to ask again. */
static uint32_t renew(crowd *c) {
    uint32_t asked = 0;
    for (uint32_t slot = 0; slot < c->count; slot++) {
        if (!c->space->id[slot] || !is_unsure(c, slot)) continue;
        asked++;
        if (c->watchers[slot].covered && wits_forecast_renew(c->space, slot)) continue;
        wits_query query = query_of(c, slot);
        wits_answer answer;
        wits_forecast_clear(c->space, slot);
        wits_forecast_ask(c->space, &query, &answer);
        c->watchers[slot].found = answer.found;
        c->watchers[slot].covered = wits_forecast_cover(c->space, slot, &answer);
    }
    return asked;
}

static void walk(crowd *c) {
    for (uint32_t slot = 0; slot < c->count; slot++) {
        c->space->x[slot] += c->watchers[slot].step.x;
        c->space->y[slot] += c->watchers[slot].step.y;
    }
    wits_space_moved(c->space);
    wits_forecasts_end_tick(c->space);
}

static uint32_t some_prey(const crowd *c) {
    uint32_t count;
    const uint32_t *prey = wits_space_members(c->space, PREY, &count);
    return count ? prey[below(c->f, count)] : 0;
}

static void shift(crowd *c, uint32_t slot, float reach) {
    wits_space_place(c->space, slot,
                     wits_add(wits_space_position(c->space, slot), offset_within(c, reach)));
}

static void upset(crowd *c) {
    uint32_t slot = below(c->f, 2) ? some_prey(c) : below(c->f, c->count);
    switch (c->space->id[slot] ? below(c->f, 8) : 0) {
    case 0: wits_space_clear(c->space, slot), add_agent(c, slot); break;
    case 1: wits_space_place(c->space, slot, offset_within(c, c->side / 2)); break;
    case 2: wits_space_add_tag(c->space, slot, 1 + below(c->f, 40)); break;
    case 3: wits_space_add_tag(c->space, slot, PREY); break;
    case 4: wits_space_remove_tag(c->space, slot, PREY); break;
    case 5: c->watchers[slot].step = offset_within(c, below(c->f, 2) ? 3 : 0.3F); break;
    default: shift(c, slot, below(c->f, 4) ? 0.1F : 4);
    }
}

/* The plain search has been checked against brute force. */
static void check(crowd *c) {
    for (uint32_t slot = 0; slot < c->count; slot++) {
        if (!c->space->id[slot]) continue;
        wits_query query = query_of(c, slot);
        wits_neighbour nearest;
        bool found = wits_space_nearest(c->space, &query, &nearest);
        if (!is_unsure(c, slot)) assert_int_equal(c->watchers[slot].found, found);
        if (slot % 4 == 0)
            assert_int_equal(wits_space_nearest_cached(c->space, &query, &nearest), found);
    }
}

static void play(crowd *c, int ticks, uint32_t upsets) {
    for (int tick = 0; tick < ticks; tick++) {
        walk(c);
        for (uint32_t i = below(c->f, upsets); i > 0; i--) upset(c);
        wits_forecasts_update(c->space);
        check(c);
        renew(c);
        for (uint32_t i = below(c->f, upsets); i > 0; i--) upset(c);
        for (uint32_t i = below(c->f, 20); i > 0; i--) shift(c, some_prey(c), 0.1F);
        check(c);
    }
}

static void holds_through_every_kind_of_change(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < trials(6); seed++) {
        crowd c = open_watchers(seed, (uint32_t[]){30, 300, 900}[seed % 3]);
        for (uint32_t slot = 0; slot < c.count; slot++) {
            c.watchers[slot].range = (float[]){0, 1, 5, 5, 20, INFINITY}[below(c.f, 6)];
            if (seed % 2 && below(c.f, 3) == 0) c.watchers[slot].tag = below(c.f, 40);
        }
        c.f->refusals = seed % 6 == 5 ? 30 : 0;
        play(&c, 2 * TICKS, (uint32_t[]){2, 8, 2, 90}[seed % 4]);
        close_watchers(&c);
    }
}

/* Only there do disturbances go through the neighbour index. */
static void holds_in_a_large_crowd_with_many_changes(void **state) {
    (void)state;
    crowd c = open_watchers(1, 17000);
    play(&c, 4, 250);
    close_watchers(&c);
}

typedef void event(crowd *c);

static void nothing(crowd *c) {
    (void)c;
}

static void teleport(crowd *c) {
    wits_space_place(c->space, some_prey(c), offset_within(c, c->side / 2));
}

static void respawn(crowd *c) {
    uint32_t slot = some_prey(c);
    wits_space_clear(c->space, slot);
    add_agent(c, slot);
    wits_space_add_tag(c->space, slot, PREY);
}

static void shoot(crowd *c) {
    wits_space_add_tag(c->space, 0, PREY);
    c->watchers[0].step = (wits_vector){c->watchers[0].step.y > 0 ? 2 : -2, c->watchers[0].step.y};
}

static void drive(crowd *c) {
    uint32_t count;
    const uint32_t *prey = wits_space_members(c->space, PREY, &count);
    for (uint32_t i = 0; i < count; i++) shift(c, prey[i], 0.05F);
}

/* The share of a crowd that asks again in a tick, once it has settled. */
static double share_asking(crowd *c, event *each_tick) {
    uint32_t asked = 0;
    for (int tick = -4; tick < TICKS / 2; tick++) {
        walk(c);
        wits_forecasts_update(c->space);
        asked = (tick > 0 ? asked : 0) + renew(c);
        each_tick(c);
    }
    return asked / (TICKS / 2.0) / c->count;
}

static void expires_only_what_is_near_a_change(void **state) {
    (void)state;
    event *events[] = {nothing, teleport, respawn, drive, shoot};
    crowd c = open_watchers(2, 10000);
    for (size_t i = 0; i < WITS_COUNT(events); i++) assert_true(share_asking(&c, events[i]) < 0.06);
    wits_space_clear(c.space, 0);
    assert_true(share_asking(&c, nothing) < 0.025);
    close_watchers(&c);
}

static bool cover(crowd *c, uint32_t slot, float range) {
    wits_query query = {wits_space_position(c->space, slot), range, PREY, slot};
    wits_answer answer;
    wits_forecast_ask(c->space, &query, &answer);
    return wits_forecast_cover(c->space, slot, &answer);
}

static void renews_itself_only_for_one_answer_and_not_for_ever(void **state) {
    (void)state;
    crowd c = open_watchers(3, 2);
    wits_space_place(c.space, 1, wits_add(wits_space_position(c.space, 0), (wits_vector){10, 0}));
    wits_space_add_tag(c.space, 1, PREY);
    assert_true(cover(&c, 0, 5));
    int renewals = 0;
    do {
        wits_forecasts_end_tick(c.space);
        wits_forecasts_update(c.space);
    } while (wits_forecast_renew(c.space, 0) && ++renewals < 100);
    assert_in_range(renewals, 8, 32);

    wits_forecasts_end_tick(c.space);
    wits_forecasts_update(c.space);
    assert_true(cover(&c, 0, 5) && wits_forecast_renew(c.space, 0));
    assert_true(cover(&c, 0, 2));
    assert_false(wits_forecast_renew(c.space, 0));
    close_watchers(&c);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(holds_through_every_kind_of_change),
        cmocka_unit_test(holds_in_a_large_crowd_with_many_changes),
        cmocka_unit_test(renews_itself_only_for_one_answer_and_not_for_ever),
        cmocka_unit_test(expires_only_what_is_near_a_change),
    };
    int failed = cmocka_run_group_tests_name("forecasts", tests, NULL, NULL);
    return failed + cmocka_run_group_tests_name("forecasts, portable", tests, force_portable, NULL);
}
