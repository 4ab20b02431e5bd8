#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "core/base/memory.h"
#include "core/base/suggestion.h"

static const char *meant_by(const char *given) {
    static const char *const KNOWN[] = {"acceleration", "chase", "color", "rawget",
                                        "speed",        "type",  "x"};
    wits_suggestion suggestion = {.given = given};
    for (size_t i = 0; i < WITS_COUNT(KNOWN); i++) wits_suggestion_offer(&suggestion, KNOWN[i]);
    return suggestion.best;
}

static void suggests_the_nearest_name(void **state) {
    (void)state;
    static const char *const SLIPS[][2] = {{"sped", "speed"},      {"pseed", "speed"},
                                           {"SPEED", "speed"},     {"colour", "color"},
                                           {"chasing", "chase"},   {"accel", "acceleration"},
                                           {"max_speed", "speed"}, {"X", "x"}};
    for (size_t i = 0; i < WITS_COUNT(SLIPS); i++)
        assert_string_equal(meant_by(SLIPS[i][0]), SLIPS[i][1]);
}

static void suggests_nothing_far_fetched(void **state) {
    (void)state;
    static const char *const STRANGERS[] = {"nope", "taget", "z", ""};
    for (size_t i = 0; i < WITS_COUNT(STRANGERS); i++) assert_null(meant_by(STRANGERS[i]));
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(suggests_the_nearest_name),
                                       cmocka_unit_test(suggests_nothing_far_fetched)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
