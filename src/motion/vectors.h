/* Eight floats at a time. Code written with these is compiled twice, for AVX2 and for any
 * processor; it uses only operations that IEEE 754 rounds exactly, so both give the same bits. */
#ifndef WITS_MOTION_VECTORS_H
#define WITS_MOTION_VECTORS_H

#include <math.h>
#include <stdint.h>

#include "base/cpu.h"

enum { LANES = 8 };

typedef float floats __attribute__((vector_size(4 * LANES), aligned(4), may_alias));
typedef uint32_t masks __attribute__((vector_size(4 * LANES)));

/* Macros, because a function that takes such vectors would have one ABI for each target. A mask is
 * made from a sign bit, since compilers split that well for narrower units, unlike a comparison. */
#define INLINE static inline __attribute__((always_inline))
#define AT(column) (*(floats *)&(column)[first])
#define SIGN(a) (-((masks)(a) >> 31))
#define CHOOSE(mask, a, b) ((floats)(((mask) & (masks)(a)) | (~(mask) & (masks)(b))))
#define ALL(value) ((floats){0} + (value))

/* Shorter vectors than this have no direction, as their squares are lost to underflow. */
#define WITS_SHORTEST 1e-15F

INLINE void take_roots(floats *squares) {
    floats roots;
    for (int lane = 0; lane < LANES; lane++) roots[lane] = sqrtf((*squares)[lane]);
    *squares = roots;
}

#endif
