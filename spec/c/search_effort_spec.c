/* A search for the nearest looks at few entries, whatever the layout. */
#include "layouts.h"

/* How many entries a search for the nearest looks at. */
static uint64_t effort_from(fixture *f, wits_vector centre) {
    const wits_group *everyone = &f->space.groups->by_tag.items[WITS_ANYONE];
    wits_neighbour nearest;
    wits_search search = {.goal = WITS_FIND_NEAREST,
                          .centre = centre,
                          .except = WITS_NO_SLOT,
                          .limit = INFINITY,
                          .found = &nearest,
                          .capacity = 1};
    assert_true(everyone->indexed);
    wits_index_search(&everyone->index, &search);
    return search.effort;
}

static void looks_at_few_entries_while_a_crowd_grows(void **state) {
    (void)state;
    enum { CROWD = 20000 };
    for (layout layout = 0; layout < LAYOUTS; layout++) {
        if (layout == SCALES) continue;
        fixture *f = open_crowd(layout, 1, 100);
        wits_space_prepare(&f->space, WITS_ANYONE);
        uint64_t effort = 0;
        for (uint32_t slot = 100; slot < CROWD; slot++) {
            wits_query query = {somewhere(f), INFINITY, WITS_ANYONE, slot};
            assert_true(wits_space_add(&f->space, (wits_handle){slot, slot}, query.centre, 0));
            assert_true(wits_space_nearest(&f->space, &query, &(wits_neighbour){0}));
            effort += effort_from(f, somewhere(f));
        }
        assert_in_range(effort / CROWD, 1, 200);
        close_fixture(f);
    }
}

static void looks_at_few_entries_from_empty_space(void **state) {
    (void)state;
    enum { CROWD = 50000, QUERIES = 100 };
    for (layout layout = CLUSTERS; layout <= HOLLOW; layout++) {
        fixture *f = open_fixture(layout, 1);
        for (uint32_t slot = 0; slot < CROWD; slot++) {
            assert_true(wits_space_add(&f->space, (wits_handle){slot, slot + 1}, somewhere(f), 0));
        }
        wits_space_prepare(&f->space, WITS_ANYONE);
        uint64_t near = 0, far = 0;
        for (int i = 0; i < QUERIES; i++) {
            near += effort_from(f, (wits_vector){between(f, -9, 9), between(f, -9, 9)});
            far += effort_from(f, (wits_vector){between(f, -900, 900), between(f, -900, 900)});
        }
        assert_in_range(near / QUERIES, 1, CROWD / 20);
        assert_in_range(far / QUERIES, 1, CROWD / 20);
        close_fixture(f);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(looks_at_few_entries_while_a_crowd_grows),
        cmocka_unit_test(looks_at_few_entries_from_empty_space),
    };
    int failed = cmocka_run_group_tests_name("effort", tests, NULL, NULL);
    return failed + cmocka_run_group_tests_name("effort, portable", tests, force_portable, NULL);
}
