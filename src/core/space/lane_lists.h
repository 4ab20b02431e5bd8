/* Turns a set of eight lanes into a list with no branch, for loops whose tests are unpredictable.
 */
#ifndef WITS_SPACE_LANE_LISTS_H
#define WITS_SPACE_LANE_LISTS_H

#include <stdint.h>

#include "core/base/cpu.h"

/* For each set, its members in order, a byte each. */
extern const uint64_t WITS_LANES_IN_SET[256];

#if WITS_X86
#include <immintrin.h>

/* Lists the set's lanes, numbered from `first`, and counts them. It always writes eight items. */
WITS_AVX2 static inline uint32_t wits_list_lanes(unsigned set, uint32_t first, uint32_t *list) {
    __m256i lanes = _mm256_cvtepu8_epi32(_mm_loadl_epi64((const __m128i *)&WITS_LANES_IN_SET[set]));
    _mm256_storeu_si256((__m256i *)list,
                        _mm256_add_epi32(lanes, _mm256_set1_epi32((int32_t)first)));
    return (uint32_t)_mm_popcnt_u32(set);
}
#endif

#endif
