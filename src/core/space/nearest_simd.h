/* Finds the nearest of some entries with AVX2, by estimating their distances eight at a time. */
#ifndef WITS_SPACE_NEAREST_SIMD_H
#define WITS_SPACE_NEAREST_SIMD_H

#include "core/base/cpu.h"
#include "core/space/search.h"

#if WITS_X86
#include <immintrin.h>

/* The bits of eight squared distances in floats, which order as unsigned integers. A gap and the
 * slot left out come last, as NaN. The lanes hold entries 0, 2, 4, 6, 1, 3, 5 and 7. */
WITS_AVX2 static inline __m256i wits_estimate(const wits_index_entry *entries, wits_vector centre,
                                              uint32_t except) {
    const float *words = (const float *)entries;
    __m256 a = _mm256_loadu_ps(words), b = _mm256_loadu_ps(words + 8);
    __m256 c = _mm256_loadu_ps(words + 16), d = _mm256_loadu_ps(words + 24);
    __m256 front = _mm256_shuffle_ps(a, b, 0x44), back = _mm256_shuffle_ps(c, d, 0x44);
    __m256 dx = _mm256_shuffle_ps(front, back, 0x88) - _mm256_set1_ps(centre.x);
    __m256 dy = _mm256_shuffle_ps(front, back, 0xdd) - _mm256_set1_ps(centre.y);
    __m256 slots =
        _mm256_shuffle_ps(_mm256_shuffle_ps(a, b, 0xaa), _mm256_shuffle_ps(c, d, 0xaa), 0x88);
    __m256i excepted =
        _mm256_cmpeq_epi32(_mm256_castps_si256(slots), _mm256_set1_epi32((int32_t)except));
    return _mm256_castps_si256(dx * dx + dy * dy) | excepted;
}

/* Each lane's two least estimates, and the first of the eight entries that gave the least. */
typedef struct wits_nearest_scan {
    __m256i best, second, where;
} wits_nearest_scan;

typedef struct wits_scan_result {
    bool tied;      /* estimates cannot tell the winner */
    bool empty;     /* there were only gaps */
    uint32_t entry; /* the winner */
    float at_most;  /* its squared distance is no greater */
} wits_scan_result;

WITS_AVX2 static inline wits_nearest_scan wits_scan_begin(void) {
    __m256i none = _mm256_set1_epi32(-1);
    return (wits_nearest_scan){none, none, none};
}

WITS_AVX2 static inline void wits_scan_eight(wits_nearest_scan *scan,
                                             const wits_index_entry *entries, uint32_t first,
                                             wits_vector centre, uint32_t except) {
    __m256i each = wits_estimate(entries + first, centre, except);
    scan->second = _mm256_min_epu32(scan->second, _mm256_max_epu32(scan->best, each));
    scan->best = _mm256_min_epu32(scan->best, each);
    scan->where = _mm256_blendv_epi8(scan->where, _mm256_set1_epi32((int32_t)first),
                                     _mm256_cmpeq_epi32(scan->best, each));
}

WITS_AVX2 static inline __m256i wits_least_lane(__m256i lanes) {
    lanes = _mm256_min_epu32(lanes, _mm256_permute2x128_si256(lanes, lanes, 1));
    lanes = _mm256_min_epu32(lanes, _mm256_shuffle_epi32(lanes, 0x4e));
    return _mm256_min_epu32(lanes, _mm256_shuffle_epi32(lanes, 0xb1));
}

WITS_AVX2 static inline unsigned wits_lanes_at_most(__m256i lanes, __m256i most) {
    __m256i within = _mm256_cmpeq_epi32(_mm256_max_epu32(lanes, most), most);
    return (unsigned)_mm256_movemask_ps(_mm256_castsi256_ps(within));
}

WITS_AVX2 static inline wits_scan_result wits_scan_end(const wits_nearest_scan *scan) {
    enum { INFINITY_BITS = 0x7f800000, ROUNDING = 16 };
    __m256i least = _mm256_min_epu32(wits_least_lane(scan->best), _mm256_set1_epi32(INFINITY_BITS));
    __m256i close = _mm256_add_epi32(least, _mm256_set1_epi32(ROUNDING));
    unsigned winners = wits_lanes_at_most(scan->best, close);
    __m256i where = _mm256_add_epi32(scan->where, _mm256_setr_epi32(0, 2, 4, 6, 1, 3, 5, 7));
    where = _mm256_permutevar8x32_epi32(where, _mm256_set1_epi32(__builtin_ctz(winners | 256)));
    return (wits_scan_result){
        .tied = (winners & (winners - 1)) | wits_lanes_at_most(scan->second, close),
        .empty = !winners,
        .entry = (uint32_t)_mm256_cvtsi256_si32(where),
        .at_most = _mm256_castsi256_ps(close)[0],
    };
}
#endif

#endif
