/* Eight floats at a time. Code written with these is compiled twice, for AVX2 and for any
 * processor; it uses only operations that IEEE 754 rounds exactly, so both give the same bits. */
#ifndef WITS_MOTION_SIMD_H
#define WITS_MOTION_SIMD_H

#include <math.h>
#include <stdint.h>

#include "core/base/cpu.h"
#include "core/base/geometry.h"
#include "core/base/inline.h"

enum { LANES = 8 };

typedef float floats __attribute__((vector_size(4 * LANES), aligned(4), may_alias));
typedef uint32_t masks __attribute__((vector_size(4 * LANES)));

/* Macros, because a function that takes such vectors would have one ABI for each target. A mask is
 * made from a sign bit, since compilers split that well for narrower units, unlike a comparison.
 * So -0 is BELOW 0: where that matters, add 0 first. */
#define AT(column) (*(floats *)&(column)[first])
#define SIGN(a) (-((masks)(a) >> 31))
#define CHOOSE(mask, a, b) ((floats)(((mask) & (masks)(a)) | (~(mask) & (masks)(b))))
#define REPLACE(a, mask, by) replace_lanes(&(a), (masks[]){mask}, (floats[]){by})
#define WHERE(mask, a) ((floats)((mask) & (masks)(a)))
#define ALL(value) ((floats){0} + (value))
#define BELOW(a, b) SIGN((a) - (b))
#define DIFFERENT(a, b) SIGN(((a) ^ (b)) | -((a) ^ (b)))
#define ABSOLUTE(a) ((floats)((masks)(a)&0x7FFFFFFFU))
#define LANE_BITS ((masks){1, 2, 4, 8, 16, 32, 64, 128})
/* The mask of the lanes that the lowest eight bits name. */
#define LANES_OF(bits) SIGN(-((uint32_t)(bits)&LANE_BITS))
#define RAISE(a, to) raise_lanes(&(a), (floats[]){to})
#define LOWER(a, to) lower_lanes(&(a), (floats[]){to})

WITS_ALWAYS_INLINE void take_roots(floats *squares) {
    floats roots;
    for (int lane = 0; lane < LANES; lane++) roots[lane] = sqrtf((*squares)[lane]);
    *squares = roots;
}

WITS_ALWAYS_INLINE void raise_lanes(floats *a, const floats *to) {
    floats most;
    for (int lane = 0; lane < LANES; lane++) most[lane] = wits_most((*a)[lane], (*to)[lane]);
    *a = most;
}

WITS_ALWAYS_INLINE void lower_lanes(floats *a, const floats *to) {
    floats least;
    for (int lane = 0; lane < LANES; lane++) least[lane] = wits_least((*a)[lane], (*to)[lane]);
    *a = least;
}

/* Only the sign bit of each lane's mask counts. */
WITS_ALWAYS_INLINE void replace_lanes(floats *a, const masks *mask, const floats *by) {
    floats old = *a, fresh = *by, mixed;
    for (int lane = 0; lane < LANES; lane++) {
        float kept = old[lane], taken = fresh[lane];
        mixed[lane] = (int32_t)(*mask)[lane] < 0 ? taken : kept;
    }
    *a = mixed;
}

WITS_ALWAYS_INLINE bool any_lane(const masks *mask) {
    typedef uint64_t pairs __attribute__((vector_size(4 * LANES)));
    pairs each = (pairs)*mask;
    return (each[0] | each[1] | each[2] | each[3]) != 0;
}

#ifdef __clang__
#define PICK __builtin_shufflevector
#else
#define PICK(a, b, ...) __builtin_shuffle(a, b, (masks){__VA_ARGS__})
#endif

WITS_ALWAYS_INLINE uint32_t sum_lanes(const masks *lanes) {
    masks sum = *lanes + PICK(*lanes, *lanes, 4, 5, 6, 7, 0, 1, 2, 3);
    sum += PICK(sum, sum, 2, 3, 0, 1, 6, 7, 4, 5);
    return sum[0] + sum[1];
}

/* The inverse of LANES_OF. */
WITS_ALWAYS_INLINE uint32_t bits_of_lanes(const masks *mask) {
    return sum_lanes((masks[]){*mask & LANE_BITS});
}

/* Swaps rows with lanes: of neighbours, then of pairs, then of halves. */
WITS_ALWAYS_INLINE void transpose(floats rows[LANES]) {
    floats ones[LANES], twos[LANES];
#pragma GCC unroll 4
    for (int i = 0; i < LANES; i += 2) {
        ones[i] = PICK(rows[i], rows[i + 1], 0, 8, 1, 9, 4, 12, 5, 13);
        ones[i + 1] = PICK(rows[i], rows[i + 1], 2, 10, 3, 11, 6, 14, 7, 15);
    }
#pragma GCC unroll 4
    for (int i = 0; i < LANES; i += 2) {
        int from = (i & 4) + (i & 2) / 2;
        twos[i] = PICK(ones[from], ones[from + 2], 0, 1, 8, 9, 4, 5, 12, 13);
        twos[i + 1] = PICK(ones[from], ones[from + 2], 2, 3, 10, 11, 6, 7, 14, 15);
    }
#pragma GCC unroll 4
    for (int i = 0; i < LANES / 2; i++) {
        rows[i] = PICK(twos[i], twos[i + 4], 0, 1, 2, 3, 8, 9, 10, 11);
        rows[i + 4] = PICK(twos[i], twos[i + 4], 4, 5, 6, 7, 12, 13, 14, 15);
    }
}

#endif
