/* Each function brings its argument near zero, and sums a Taylor series there. The first terms,
 * whose rounding would show, are summed in twice the usual precision. */
#include "core/base/elementary.h"

#include <math.h>
#include <stdint.h>

#include "core/base/double_double.h"

static const wits_dd HALF_PI = {0x1.921fb54442d18p+0, 0x1.1a62633145c07p-54};
static const double HALF_PI_REST = -0x1.f1976b7ed8fbcp-110;
static const wits_dd LOG_2 = {0x1.62e42fefa39efp-1, 0x1.abc9e3b39803fp-56};
static const wits_dd LOG_10 = {0x1.26bb1bbb55516p+1, -0x1.f48ad494ea3e9p-53};

/* 1/0!, 1/1!, 1/2! and so on. */
static const double OVER_FACTORIAL[] = {
    1.0,
    1.0,
    1.0 / 2,
    1.0 / 6,
    1.0 / 24,
    1.0 / 120,
    1.0 / 720,
    1.0 / 5040,
    1.0 / 40320,
    1.0 / 362880,
    1.0 / 3628800,
    1.0 / 39916800,
    1.0 / 479001600,
    1.0 / 6227020800,
    1.0 / 87178291200,
    1.0 / 1307674368000,
    1.0 / 20922789888000,
    1.0 / 355687428096000,
    1.0 / 6402373705728000,
};

/* 1/first! + x/(first + step)! + x^2/(first + 2 step)! and so on, as far as last!. */
static inline double factorial_series(double x, int first, int step, int last) {
    double sum = OVER_FACTORIAL[last];
#pragma GCC unroll 16
    for (int n = last - step; n >= first; n -= step) sum = OVER_FACTORIAL[n] + x * sum;
    return sum;
}

/* x/3 + x^2/5 + x^3/7 and so on, for an x within 0.03 of zero. */
static double odd_series(double x) {
    double sum = 0;
#pragma GCC unroll 16
    for (int n = 23; n >= 3; n -= 2) sum = x * (1.0 / n + sum);
    return sum;
}

/* Rounds as `rint` does, with no call. */
static double nearest_whole(double x) {
    return (x + 0x1.8p52) - 0x1.8p52;
}

/* An angle as whole quarter turns, and what is left of it. */
typedef struct reduced {
    unsigned quarters;
    wits_dd rest;
} reduced;

static inline reduced reduce(double radians) {
    if (fabs(radians) < HALF_PI.high / 2) return (reduced){0, {radians, 0}};
    /* Doubles this large are too far apart to mean an angle, so repeatable is enough. */
    if (fabs(radians) > 0x1p45) radians = fmod(radians, 4 * HALF_PI.high);
    double quarters = nearest_whole(radians * (1 / HALF_PI.high));
    wits_dd high = wits_dd_product(-quarters, HALF_PI.high);
    wits_dd low = wits_dd_product(-quarters, HALF_PI.low);
    low.low -= quarters * HALF_PI_REST;
    wits_dd rest = wits_dd_add(wits_dd_sum(radians + high.high, high.low), low);
    return (reduced){(unsigned)(int64_t)quarters, rest};
}

/* The sine of an angle that is so many quarter turns further on. */
static wits_dd sine(reduced angle, unsigned further) {
    unsigned quarters = angle.quarters + further;
    wits_dd x = angle.rest, square = wits_dd_multiply(x, x), result;
    double fourth = square.high * square.high;
    if (quarters & 1) {
        result = wits_dd_add((wits_dd){1, 0}, wits_dd_scale(square, -0.5));
        result.low += fourth * factorial_series(-square.high, 4, 2, 18);
    } else {
        result = wits_dd_add(x, wits_dd_divide(wits_dd_multiply(square, x), (wits_dd){-6, 0}));
        result.low += x.high * fourth * factorial_series(-square.high, 5, 2, 17);
    }
    return wits_dd_scale(wits_dd_sum(result.high, result.low), quarters & 2 ? -1 : 1);
}

double wits_sin(double radians) {
    if (!isfinite(radians)) return NAN;
    return radians == 0 ? radians : sine(reduce(radians), 0).high;
}

double wits_cos(double radians) {
    return isfinite(radians) ? sine(reduce(radians), 1).high : NAN;
}

double wits_tan(double radians) {
    if (!isfinite(radians)) return NAN;
    reduced angle = reduce(radians);
    return radians == 0 ? radians : wits_dd_divide(sine(angle, 0), sine(angle, 1)).high;
}

wits_vector wits_at_angle(float radians) {
    if (!isfinite(radians)) return (wits_vector){NAN, NAN};
    reduced angle = reduce(radians);
    double x = angle.rest.high;
    wits_vector unit = {(float)factorial_series(-x * x, 0, 2, 10),
                        (float)(x * factorial_series(-x * x, 1, 2, 11))};
    if (angle.quarters & 1) unit = (wits_vector){-unit.y, unit.x};
    return angle.quarters & 2 ? (wits_vector){-unit.x, -unit.y} : unit;
}

/* The arc tangents of 0, 1/8, 2/8 and so on. */
static const wits_dd ATAN_OF_EIGHTHS[] = {
    {0, 0},
    {0x1.fd5ba9aac2f6ep-4, -0x1.cd37686760c17p-59},
    {0x1.f5b75f92c80ddp-3, 0x1.8ab6e3cf7afbdp-57},
    {0x1.6f61941e4def1p-2, -0x1.c63aae6f6e918p-56},
    {0x1.dac670561bb4fp-2, 0x1.a2b7f222f65e2p-56},
    {0x1.1e00babdefeb4p-1, -0x1.928df287a668fp-58},
    {0x1.4978fa3269ee1p-1, 0x1.2419a87f2a458p-56},
    {0x1.700a7c5784634p-1, -0x1.8c34d25aadef6p-56},
    {0x1.921fb54442d18p-1, 0x1.1a62633145c07p-55},
};

/* For a slope from 0 to 1: the angle of the nearest eighth, plus the angle from there. */
static wits_dd arc_tangent(wits_dd slope) {
    double eighths = nearest_whole(slope.high * 8);
    wits_dd near = {eighths / 8, 0};
    wits_dd rest = wits_dd_divide(wits_dd_subtract(slope, near),
                                  wits_dd_add((wits_dd){1, 0}, wits_dd_multiply(slope, near)));
    rest.low += rest.high * odd_series(-rest.high * rest.high);
    return wits_dd_add(ATAN_OF_EIGHTHS[(int)eighths], rest);
}

/* The angle of a point that is not the origin, and whose coordinates are at most 1 in size. */
static double angle_of(wits_dd y, wits_dd x) {
    wits_dd up = wits_dd_scale(y, copysign(1, y.high));
    wits_dd along = wits_dd_scale(x, copysign(1, x.high));
    wits_dd angle = up.high <= along.high
                        ? arc_tangent(wits_dd_divide(up, along))
                        : wits_dd_subtract(HALF_PI, arc_tangent(wits_dd_divide(along, up)));
    if (signbit(x.high)) angle = wits_dd_subtract(wits_dd_scale(HALF_PI, 2), angle);
    return copysign(angle.high, y.high);
}

double wits_atan2(double y, double x) {
    if (isnan(x) || isnan(y)) return NAN;
    if (isinf(x) || isinf(y)) {
        x = copysign(isinf(x) ? 1 : 0, x);
        y = copysign(isinf(y) ? 1 : 0, y);
    }
    if (y == 0) x = copysign(1, x);
    if (fabs(y) < x * 0x1p-60) return y / x; /* where the low halves would underflow */
    int exponent = 0;
    (void)frexp(fmax(fabs(x), fabs(y)), &exponent);
    return angle_of((wits_dd){ldexp(y, -exponent), 0}, (wits_dd){ldexp(x, -exponent), 0});
}

float wits_angle_of(wits_vector direction) {
    double along = fabsf(direction.x), up = fabsf(direction.y);
    double least = up < along ? up : along, most = up < along ? along : up;
    double slope = most > 0 ? least / most : 0, eighths = nearest_whole(slope * 8);
    double rest = (slope - eighths / 8) / (1 + slope * eighths / 8), square = rest * rest;
    double angle = ATAN_OF_EIGHTHS[(int)eighths].high +
                   rest * (1 - square * (1.0 / 3 - square * (1.0 / 5 - square * (1.0 / 7))));
    if (up > along) angle = HALF_PI.high - angle;
    if (signbit(direction.x)) angle = 2 * HALF_PI.high - angle;
    return copysignf((float)angle, direction.y);
}

/* Of a right triangle whose hypotenuse is 1. */
static wits_dd other_side(double side) {
    return wits_dd_sqrt(wits_dd_multiply(wits_dd_sum(1, side), wits_dd_sum(1, -side)));
}

double wits_asin(double sine) {
    return fabs(sine) <= 1 ? angle_of((wits_dd){sine, 0}, other_side(sine)) : NAN;
}

double wits_acos(double cosine) {
    return fabs(cosine) <= 1 ? angle_of(other_side(cosine), (wits_dd){cosine, 0}) : NAN;
}

double wits_exp(double x) {
    if (isnan(x)) return NAN;
    if (fabs(x) > 746) return x > 0 ? INFINITY : 0;
    double doublings = nearest_whole(x * (1 / LOG_2.high));
    wits_dd rest =
        wits_dd_subtract((wits_dd){x, 0}, wits_dd_multiply((wits_dd){doublings, 0}, LOG_2));
    wits_dd square = wits_dd_multiply(rest, rest);
    wits_dd sum = wits_dd_add(wits_dd_add((wits_dd){1, 0}, rest), wits_dd_scale(square, 0.5));
    sum.low += square.high * rest.high * factorial_series(rest.high, 3, 1, 15);
    return ldexp(sum.high + sum.low, (int)doublings);
}

/* The logarithm of x, in units of `unit`. Near 1, log(m) is 2 atanh((m - 1) / (m + 1)). */
static double logarithm(double x, wits_dd unit) {
    if (!(x > 0)) return x == 0 ? -INFINITY : NAN;
    if (isinf(x)) return x;
    int doublings = 0;
    double mantissa = frexp(x, &doublings);
    if (mantissa * mantissa < 0.5) {
        mantissa *= 2;
        doublings--;
    }
    wits_dd half = wits_dd_divide((wits_dd){mantissa - 1, 0}, wits_dd_sum(mantissa, 1));
    half.low += half.high * odd_series(half.high * half.high);
    wits_dd whole = wits_dd_multiply((wits_dd){doublings, 0}, LOG_2);
    return wits_dd_divide(wits_dd_add(whole, wits_dd_scale(half, 2)), unit).high;
}

double wits_log(double x) {
    return logarithm(x, (wits_dd){1, 0});
}

double wits_log2(double x) {
    return logarithm(x, LOG_2);
}

double wits_log10(double x) {
    return logarithm(x, LOG_10);
}
