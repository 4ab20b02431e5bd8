/* Queries against brute force, over many layouts and with changes in between. */
#include "core/base/pool.h"
#include "layouts.h"
#include "trials.h"

static void change_something(fixture *f) {
    uint32_t slot = below(f, SLOTS), kind = below(f, 4);
    wits_tag tag = 1 + below(f, 2);
    if (f->id[slot] == 0) {
        spawn(f, slot);
    } else if (kind == 0) {
        wits_space_clear(&f->space, slot);
        f->id[slot] = 0;
    } else if (kind == 1) {
        f->position[slot] = somewhere(f);
        wits_space_place(&f->space, slot, f->position[slot]);
    } else if (kind == 2) {
        add_tag(f, slot, tag);
    } else {
        wits_space_remove_tag(&f->space, slot, tag);
        f->tagged[slot][tag] = false;
    }
}

static void move_everyone(fixture *f) {
    for (uint32_t slot = 0; slot < SLOTS; slot++) {
        if (f->id[slot] == 0) continue;
        f->position[slot] = somewhere(f);
        f->space.x[slot] = f->position[slot].x;
        f->space.y[slot] = f->position[slot].y;
    }
    wits_space_moved(&f->space);
}

static int compare_neighbours(const void *left, const void *right) {
    const wits_neighbour *a = left, *b = right;
    if (a->squared_distance != b->squared_distance)
        return a->squared_distance < b->squared_distance ? -1 : 1;
    return a->agent.id < b->agent.id ? -1 : 1;
}

static uint32_t brute_force(const fixture *f, const wits_query *query, wits_neighbour *found) {
    uint32_t count = 0;
    for (uint32_t slot = 0; slot < SLOTS; slot++) {
        if (f->id[slot] == 0 || slot == query->except || !f->tagged[slot][query->tag]) continue;
        double squared = wits_squared_distance(f->position[slot], query->centre);
        if ((float)sqrt(squared) <= query->range)
            found[count++] = (wits_neighbour){squared, {slot, f->id[slot]}};
    }
    qsort(found, count, sizeof *found, compare_neighbours);
    return count;
}

/* Many ranges end exactly on somebody, or just short of them. */
static wits_query some_query(fixture *f) {
    uint32_t asker = below(f, SLOTS), kind = below(f, 8);
    wits_query query = {f->position[asker], 0, below(f, 2) ? below(f, TAGS) : WITS_ANYONE, asker};
    if (below(f, 3) == 0)
        query.centre = wits_scale(somewhere(f), below(f, 3) ? 1 : between(f, -1, 9));
    if (below(f, 9) == 0) query.centre = (wits_vector){between(f, -30, 30), between(f, -30, 30)};
    if (below(f, 4) == 0) query.except = WITS_NO_SLOT;
    float exact = (float)sqrt(wits_squared_distance(query.centre, f->position[below(f, SLOTS)]));
    query.range =
        (float[]){0, 1, 5, 5, between(f, 0, 12), exact, exact * (1 - 0x1p-24F), INFINITY}[kind];
    return query;
}

static void check_some_query(fixture *f) {
    static wits_neighbour expected[SLOTS], found[SLOTS];
    wits_query query = some_query(f);
    uint32_t count = brute_force(f, &query, expected);
    assert_int_equal(wits_space_count(&f->space, &query), count);

    assert_int_equal(wits_space_nearest(&f->space, &query, found), count > 0);
    if (count > 0) assert_memory_equal(found, expected, sizeof *found);

    uint32_t capacity =
        (uint32_t[]){below(f, 12), below(f, 130), below(f, SLOTS), SLOTS}[below(f, 4)];
    if (count > capacity) count = capacity;
    wits_neighbour *last_places =
        found + SLOTS - capacity; /* so that a sanitizer sees an overrun */
    assert_int_equal(wits_space_within(&f->space, &query, last_places, capacity), count);
    assert_memory_equal(last_places, expected, count * sizeof *found);
}

static void check_members(const fixture *f) {
    for (wits_tag tag = 0; tag < TAGS; tag++) {
        uint32_t count, expected = 0;
        const uint32_t *members = wits_space_members(&f->space, tag, &count);
        for (uint32_t i = 0; i < count; i++)
            assert_true(f->id[members[i]] && f->tagged[members[i]][tag]);
        for (uint32_t slot = 0; slot < SLOTS; slot++)
            expected += f->id[slot] && f->tagged[slot][tag];
        assert_int_equal(count, expected);
    }
}

static void churn(fixture *f, uint64_t rounds) {
    for (uint64_t round = 0; round < rounds; round++) {
        for (uint32_t left = below(f, 50) ? below(f, 40) : 600; left > 0; left--)
            change_something(f);
        if (below(f, 60) == 0) move_everyone(f);
        if (below(f, 20) == 0) wits_space_prepare(&f->space, below(f, TAGS));
        check_some_query(f);
    }
    check_members(f);
}

static void matches_brute_force_on_every_layout(void **state) {
    (void)state;
    for (layout layout = 0; layout < LAYOUTS; layout++) {
        for (uint32_t count = SLOTS; count > 0; count /= 7) {
            fixture *f = open_crowd(layout, count, count);
            for (uint64_t i = 0; i < trials(60); i++) check_some_query(f);
            close_fixture(f);
        }
    }
}

static void sees_each_change_at_once(void **state) {
    (void)state;
    for (layout layout = 0; layout < LAYOUTS; layout++) {
        fixture *f = open_crowd(layout, layout, layout % 2 ? SLOTS : 0);
        churn(f, trials(150));
        close_fixture(f);
    }
}

static void stays_right_when_memory_is_refused(void **state) {
    (void)state;
    for (unsigned refusals = 20; refusals <= 100; refusals += 20) {
        fixture *f = open_crowd(CLUSTERS, refusals, refusals * 5);
        f->refusals = refusals;
        churn(f, trials(150));
        close_fixture(f);
    }
}

static void rounds_a_distance_halfway_between_floats_to_even(void **state) {
    (void)state;
    fixture *f = open_fixture(EVEN, 1);
    wits_query query = {{-0x1p-24F, 0}, 1, WITS_ANYONE, WITS_NO_SLOT};
    assert_true(wits_space_add(&f->space, (wits_handle){0, 1}, (wits_vector){1, 0}, 0));
    assert_int_equal(wits_space_count(&f->space, &query), 1);
    query.range = 1 + 0x1p-23F;
    wits_space_place(&f->space, 0, (wits_vector){query.range, 0});
    assert_int_equal(wits_space_count(&f->space, &query), 0);
    close_fixture(f);
}

static void keeps_the_tags_and_position_of_a_hidden_agent(void **state) {
    (void)state;
    fixture *f = open_fixture(EVEN, 1);
    wits_space *space = &f->space;
    assert_true(wits_space_add(space, (wits_handle){9, 1}, (wits_vector){0, 0}, 2));
    assert_true(wits_space_add_tag(space, 9, 7));
    wits_space_hide(space, 9);
    assert_true(wits_space_add_tag(space, 9, 5000));
    wits_space_remove_tag(space, 9, 7);
    wits_space_place(space, 9, (wits_vector){3, 4});

    assert_false(wits_space_holds(space, (wits_handle){9, 1}));
    assert_true(wits_space_position(space, 9).y == 4);
    assert_int_equal(wits_space_tag_count(space, 9), 1);
    assert_int_equal(wits_space_tag_at(space, 9, 0), 5000);
    assert_int_equal(wits_space_count(space, &(wits_query){.range = INFINITY, .tag = 5000}), 0);

    wits_space_clear(space, 9);
    assert_true(wits_space_add(space, (wits_handle){9, 2}, (wits_vector){0, 0}, 1));
    assert_false(wits_space_has_tag(space, 9, 5000));
    assert_int_equal(space->capacity % 8, 0);
    close_fixture(f);
}

static void builds_no_index_for_a_few_queries(void **state) {
    (void)state;
    fixture *f = open_crowd(EVEN, 1, SLOTS);
    size_t allocations = f->allocations;
    for (int tick = 0; tick < 20; tick++) {
        move_everyone(f);
        check_some_query(f);
    }
    assert_int_equal(f->allocations, allocations);
    close_fixture(f);
}

static void allocates_nothing_in_a_steady_tick(void **state) {
    (void)state;
    fixture *f = open_crowd(EVEN, 1, SLOTS);
    for (wits_tag tag = 0; tag < TAGS; tag++) wits_space_prepare(&f->space, tag);
    size_t allocations = f->allocations;
    for (f->layout = 0; f->layout < LAYOUTS; f->layout++) {
        move_everyone(f);
        for (int i = 0; i < 20; i++) check_some_query(f);
    }
    assert_int_equal(f->allocations, allocations);
    close_fixture(f);
}

/* Many, since few of them end near the edge of the cells that are looked at first. */
static void finds_the_nearest_in_a_settled_crowd(void **state) {
    (void)state;
    for (layout layout = 0; layout < LAYOUTS; layout++) {
        fixture *f = open_crowd(layout, 7, 300);
        for (uint64_t i = 0; i < trials(6000); i++) {
            if (i % 200 == 0) move_everyone(f);
            wits_query query = some_query(f);
            wits_neighbour found, expected[2];
            query.tag = WITS_ANYONE;
            if (i % 4 != 0) query.centre = somewhere(f), query.range = INFINITY;
            bool any = wits_space_within(&f->space, &query, expected, 2) > 0;
            assert_int_equal(wits_space_nearest(&f->space, &query, &found), any);
            if (any) assert_memory_equal(&found, expected, sizeof found);
        }
        close_fixture(f);
    }
}

typedef struct survey {
    fixture *fixture;
    uint32_t counts[SLOTS];
} survey;

static void count_neighbours(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)worker;
    survey *survey = context;
    for (uint32_t slot = begin; slot < end; slot++) {
        wits_query query = {survey->fixture->position[slot], 5, WITS_ANYONE, slot};
        survey->counts[slot] = wits_space_count(&survey->fixture->space, &query);
    }
}

static void only_reads_once_prepared(void **state) {
    (void)state;
    fixture *f = open_crowd(EVEN, 1, SLOTS);
    wits_space_prepare(&f->space, WITS_ANYONE);
    wits_space_clear(&f->space, 5);
    wits_space_prepare(&f->space, WITS_ANYONE);
    wits_group before;
    memcpy(&before, f->space.groups->by_tag.items, sizeof before);

    survey alone = {.fixture = f}, together = alone;
    wits_workers workers = {wits_pool_create(), 4};
    wits_workers_run(workers, count_neighbours, &together, SLOTS, 8);
    wits_pool_destroy(workers.pool);
    count_neighbours(&alone, 0, SLOTS, 0);
    assert_memory_equal(alone.counts, together.counts, sizeof alone.counts);
    assert_memory_equal(&before, f->space.groups->by_tag.items, sizeof before);
    close_fixture(f);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(matches_brute_force_on_every_layout),
        cmocka_unit_test(sees_each_change_at_once),
        cmocka_unit_test(stays_right_when_memory_is_refused),
        cmocka_unit_test(rounds_a_distance_halfway_between_floats_to_even),
        cmocka_unit_test(keeps_the_tags_and_position_of_a_hidden_agent),
        cmocka_unit_test(builds_no_index_for_a_few_queries),
        cmocka_unit_test(allocates_nothing_in_a_steady_tick),
        cmocka_unit_test(finds_the_nearest_in_a_settled_crowd),
        cmocka_unit_test(only_reads_once_prepared),
    };
    int failed = cmocka_run_group_tests_name("space", tests, NULL, NULL);
    return failed + cmocka_run_group_tests_name("space, portable", tests, force_portable, NULL);
}
