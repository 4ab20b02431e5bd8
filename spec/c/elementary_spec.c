/* The portable functions against the C library's long double ones, which have 11 more bits. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <float.h>
#include <math.h>

#include "core/base/elementary.h"
#include "core/base/hash.h"
#include "core/base/memory.h"

enum { SAMPLES = 20000 };

static const struct {
    const char *name;
    double (*ours)(double);
    long double (*exact)(long double);
    int largest_exponent;
} FUNCTIONS[] = {
    {"sin", wits_sin, sinl, 45},         {"cos", wits_cos, cosl, 45},
    {"tan", wits_tan, tanl, 45},         {"asin", wits_asin, asinl, 1},
    {"acos", wits_acos, acosl, 1},       {"exp", wits_exp, expl, 9},
    {"log", wits_log, logl, 1023},       {"log2", wits_log2, log2l, 1023},
    {"log10", wits_log10, log10l, 1023},
};

static const double SPECIAL[] = {0.0, -0.0,         1,    -1,   INFINITY, -INFINITY,
                                 NAN, DBL_TRUE_MIN, 1000, -1000};

/* Half are of everyday size, and half of any size up to the exponent. */
static double draw(uint64_t seed, int largest_exponent) {
    uint64_t bits = wits_hash(0, seed), more = wits_hash(1, seed);
    int exponent = seed % 2 ? (int)(more % 4) : (int)(more % (61U + largest_exponent)) - 60;
    return ldexp((double)(int64_t)bits * 0x1p-63, exponent);
}

static void check(const char *name, double argument, double ours, long double exact) {
    double rounded = (double)exact, unit = nextafter(fabs(rounded), INFINITY) - fabs(rounded);
    if (isnan(ours) && isnan(rounded)) return;
    if (!signbit(ours) == !signbit(rounded) &&
        (ours == rounded || fabsl(ours - exact) <= 0.6L * unit))
        return;
    fail_msg("%s(%a) gave %a, not %La", name, argument, ours, exact);
}

static void each_is_within_the_stated_error(void **state) {
    (void)state;
    for (size_t f = 0; f < WITS_COUNT(FUNCTIONS); f++)
        for (size_t i = 0; i < SAMPLES; i++) {
            double x =
                i < WITS_COUNT(SPECIAL) ? SPECIAL[i] : draw(i, FUNCTIONS[f].largest_exponent);
            check(FUNCTIONS[f].name, x, FUNCTIONS[f].ours(x), FUNCTIONS[f].exact(x));
        }
}

static void atan2_is_right_in_every_quadrant(void **state) {
    (void)state;
    for (size_t i = 0; i < WITS_COUNT(SPECIAL); i++)
        for (size_t j = 0; j < WITS_COUNT(SPECIAL); j++)
            check("atan2", SPECIAL[i], wits_atan2(SPECIAL[i], SPECIAL[j]),
                  atan2l(SPECIAL[i], SPECIAL[j]));
    for (size_t i = 0; i < SAMPLES; i++) {
        double y = draw(i, 1023), x = draw(i + SAMPLES, 1023);
        check("atan2", y, wits_atan2(y, x), atan2l(y, x));
    }
}

static void a_direction_is_as_exact_as_floats_allow(void **state) {
    (void)state;
    for (size_t i = 0; i < SAMPLES; i++) {
        float angle = (float)draw(i, 30);
        wits_vector unit = wits_at_angle(angle);
        assert_true(fabsl(unit.x - cosl(angle)) <= 0.51L * FLT_EPSILON * fabsl(cosl(angle)));
        assert_true(fabsl(unit.y - sinl(angle)) <= 0.51L * FLT_EPSILON * fabsl(sinl(angle)));
        long double exact = atan2l(unit.y, unit.x);
        assert_true(fabsl(wits_angle_of(unit) - exact) <= 0.51L * FLT_EPSILON * fabsl(exact));
    }
}

static void round_numbers_give_round_answers(void **state) {
    (void)state;
    double power = 1;
    for (int n = 0; n <= 22; n++) {
        assert_true(wits_log10(power) == n);
        power *= 10;
    }
    for (int n = -1074; n <= 1023; n++) assert_true(wits_log2(ldexp(1, n)) == n);
    assert_true(wits_sin(M_PI_2) == 1 && wits_cos(M_PI) == -1 && wits_log(wits_exp(1)) == 1);
    assert_true(wits_atan2(1, 1) == M_PI_4 && wits_acos(-1) == M_PI && wits_asin(1) == M_PI_2);
    assert_true(fabs(wits_sin(DBL_MAX)) <= 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_is_within_the_stated_error),
        cmocka_unit_test(atan2_is_right_in_every_quadrant),
        cmocka_unit_test(a_direction_is_as_exact_as_floats_allow),
        cmocka_unit_test(round_numbers_give_round_answers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
