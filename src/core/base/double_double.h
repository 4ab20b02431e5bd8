/* Double-double arithmetic: a number as the sum of two doubles, which holds about 100 bits.
 * Nothing here may overflow, and the compiler must not fuse a multiplication with an addition. */
#ifndef WITS_BASE_DOUBLE_DOUBLE_H
#define WITS_BASE_DOUBLE_DOUBLE_H

#include <math.h>

typedef struct wits_dd {
    double high, low; /* in a result, `high` is the double nearest to their sum */
} wits_dd;

/* Exact, by Knuth's method. */
static inline wits_dd wits_dd_sum(double a, double b) {
    double sum = a + b, from_b = sum - a;
    return (wits_dd){sum, (a - (sum - from_b)) + (b - from_b)};
}

/* Two parts of 26 bits each, whose products are exact. */
static inline wits_dd wits_dd_split(double a) {
    double spread = a * (0x1p27 + 1), high = spread - (spread - a);
    return (wits_dd){high, a - high};
}

/* Exact, by Dekker's method. */
static inline wits_dd wits_dd_product(double a, double b) {
    wits_dd p = wits_dd_split(a), q = wits_dd_split(b);
    double product = a * b;
    return (wits_dd){product,
                     p.high * q.high - product + p.high * q.low + p.low * q.high + p.low * q.low};
}

/* The factor is a power of two, or the negative of one. */
static inline wits_dd wits_dd_scale(wits_dd a, double factor) {
    return (wits_dd){a.high * factor, a.low * factor};
}

static inline wits_dd wits_dd_add(wits_dd a, wits_dd b) {
    wits_dd sum = wits_dd_sum(a.high, b.high);
    return wits_dd_sum(sum.high, sum.low + (a.low + b.low));
}

static inline wits_dd wits_dd_subtract(wits_dd a, wits_dd b) {
    return wits_dd_add(a, wits_dd_scale(b, -1));
}

static inline wits_dd wits_dd_multiply(wits_dd a, wits_dd b) {
    wits_dd product = wits_dd_product(a.high, b.high);
    return wits_dd_sum(product.high, product.low + (a.high * b.low + a.low * b.high));
}

static inline wits_dd wits_dd_divide(wits_dd a, wits_dd b) {
    double quotient = a.high / b.high;
    wits_dd taken = wits_dd_product(quotient, b.high);
    double left = a.high - taken.high - taken.low + a.low - quotient * b.low;
    return wits_dd_sum(quotient, left / b.high);
}

static inline wits_dd wits_dd_sqrt(wits_dd a) {
    double root = sqrt(a.high);
    if (root == 0) return (wits_dd){0, 0};
    return wits_dd_sum(root, wits_dd_subtract(a, wits_dd_product(root, root)).high / (2 * root));
}

#endif
