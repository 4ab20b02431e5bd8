/* A comparison sort mispredicts a branch at every other step, which costs more than finding the
 * neighbours did. So their places are worked out by counting, wherever the distances allow it. */
#include "core/space/ranking.h"

#include "core/base/cpu.h"

#if WITS_X86
#include <immintrin.h>
#endif

enum { HANDFUL = 3, MOST_COUNTED = 64, FULLEST_BUCKET = 32, MOST_HALVINGS = 32 };

typedef struct interval {
    double low, high;
} interval;

static void sift_down(wits_neighbour *heap, size_t count, size_t hole, wits_neighbour sinking) {
    for (size_t child; (child = 2 * hole + 1) < count; hole = child) {
        if (child + 1 < count && wits_is_nearer(heap[child], heap[child + 1])) child++;
        if (!wits_is_nearer(sinking, heap[child])) break;
        heap[hole] = heap[child];
    }
    heap[hole] = sinking;
}

void wits_make_heap(wits_neighbour *neighbours, uint32_t count) {
    for (uint32_t i = count / 2; i-- > 0;) sift_down(neighbours, count, i, neighbours[i]);
}

void wits_replace_farthest(wits_neighbour *heap, uint32_t count, wits_neighbour nearer) {
    sift_down(heap, count, 0, nearer);
}

static void heap_sort(wits_neighbour *neighbours, uint32_t count) {
    wits_make_heap(neighbours, count);
    while (count-- > 1) {
        wits_neighbour farthest = neighbours[0];
        wits_replace_farthest(neighbours, count, neighbours[count]);
        neighbours[count] = farthest;
    }
}

static void insertion_sort(wits_neighbour *neighbours, uint32_t count) {
    for (uint32_t i = 1; i < count; i++) {
        if (neighbours[i - 1].squared_distance < neighbours[i].squared_distance) continue;
        wits_neighbour rising = neighbours[i];
        uint32_t hole = i;
        for (; hole > 0 && wits_is_nearer(rising, neighbours[hole - 1]); hole--) {
            neighbours[hole] = neighbours[hole - 1];
        }
        neighbours[hole] = rising;
    }
}

static interval spread_of(const wits_neighbour *neighbours, uint32_t count) {
    interval spread = {INFINITY, 0};
    for (uint32_t i = 0; i < count; i++) {
        double value = neighbours[i].squared_distance;
        spread.low = value < spread.low ? value : spread.low;
        spread.high = value > spread.high ? value : spread.high;
    }
    return spread;
}

/* On a plane, squared distances are spread evenly. False when these are too bunched for it. */
static bool place_in_buckets(wits_neighbour *ranked, const wits_neighbour *loose, uint32_t count) {
    interval spread = spread_of(loose, count);
    if (spread.low == spread.high) return false;
    uint32_t buckets = 2 * count;
    double scale = (buckets - 1) / (spread.high - spread.low);

    uint16_t bucket_of[WITS_BATCH], next[2 * WITS_BATCH];
    memset(next, 0, buckets * sizeof *next);
    for (uint32_t i = 0; i < count; i++) {
        bucket_of[i] = (uint16_t)((loose[i].squared_distance - spread.low) * scale);
        if (++next[bucket_of[i]] > FULLEST_BUCKET) return false;
    }
    for (uint32_t bucket = 0, end = 0; bucket < buckets; bucket++) {
        end += next[bucket];
        next[bucket] = (uint16_t)end;
    }
    for (uint32_t i = 0; i < count; i++) ranked[--next[bucket_of[i]]] = loose[i];
    return true;
}

#if WITS_X86
/* The high halves of the distances of eight neighbours, in any order. Those past the end are the
 * greatest of all. */
WITS_AVX2 static inline __m256i keys_of(const wits_neighbour *loose, int32_t left) {
    const float *words = (const float *)loose;
    __m256 front = _mm256_shuffle_ps(_mm256_loadu_ps(words), _mm256_loadu_ps(words + 8), 0x55);
    __m256 back = _mm256_shuffle_ps(_mm256_loadu_ps(words + 16), _mm256_loadu_ps(words + 24), 0x55);
    __m256i keys = _mm256_castps_si256(_mm256_shuffle_ps(front, back, 0x88));
    __m256i absent =
        _mm256_cmpgt_epi32(_mm256_setr_epi32(1, 3, 5, 7, 2, 4, 6, 8), _mm256_set1_epi32(left));
    return _mm256_or_si256(_mm256_andnot_si256(absent, keys), _mm256_srli_epi32(absent, 1));
}

/* How many of 32 keys are smaller than the given one. */
WITS_AVX2 static inline uint32_t count_smaller(const __m256i *keys, __m256i key) {
    __m256i front =
        _mm256_packs_epi32(_mm256_cmpgt_epi32(key, keys[0]), _mm256_cmpgt_epi32(key, keys[1]));
    __m256i back =
        _mm256_packs_epi32(_mm256_cmpgt_epi32(key, keys[2]), _mm256_cmpgt_epi32(key, keys[3]));
    return (uint32_t)_mm_popcnt_u32(
        (uint32_t)_mm256_movemask_epi8(_mm256_packs_epi16(front, back)));
}

/* A neighbour's place is the number of smaller keys. False when two keys are equal, which shows in
 * the sum of the places. */
WITS_AVX2 static inline bool rank_by_counting(wits_neighbour *ranked, const wits_neighbour *loose,
                                              uint32_t count, uint32_t width) {
    __m256i keys[MOST_COUNTED / 8];
#pragma GCC unroll 8
    for (uint32_t i = 0; i < width; i += 8) keys[i / 8] = keys_of(loose + i, (int32_t)(count - i));
    uint32_t sum = 0;
    for (uint32_t i = 0; i < count; i++) {
        int32_t high_half;
        memcpy(&high_half, (const char *)&loose[i].squared_distance + 4, sizeof high_half);
        __m256i key = _mm256_set1_epi32(high_half);
        uint32_t place = count_smaller(keys, key) + (width > 32 ? count_smaller(keys + 4, key) : 0);
        ranked[place] = loose[i];
        sum += place;
    }
    return sum == count * (count - 1) / 2;
}

WITS_AVX2 static bool rank_few(wits_neighbour *ranked, const wits_neighbour *loose,
                               uint32_t count) {
    if (count <= 32) return rank_by_counting(ranked, loose, count, 32);
    return count <= MOST_COUNTED && rank_by_counting(ranked, loose, count, MOST_COUNTED);
}
#endif

void wits_rank_into(wits_neighbour *ranked, const wits_neighbour batch[WITS_BATCH], uint32_t count,
                    bool avx2) {
#if WITS_X86
    if (avx2 && count > HANDFUL && rank_few(ranked, batch, count)) return;
#else
    (void)avx2;
#endif
    if (count <= HANDFUL) {
        for (uint32_t i = 0; i < count; i++) ranked[i] = batch[i];
    } else if (!place_in_buckets(ranked, batch, count)) {
        memcpy(ranked, batch, count * sizeof *batch);
        heap_sort(ranked, count);
    }
    insertion_sort(ranked, count);
}

/* Moves those below the pivot to the front, and returns their number. */
static uint32_t partition(wits_neighbour *neighbours, uint32_t count, double pivot) {
    uint32_t below = 0;
    for (uint32_t i = 0; i < count; i++) {
        bool is_below = neighbours[i].squared_distance < pivot;
        wits_swap_16(&neighbours[i], &neighbours[below]);
        below += is_below;
    }
    return below;
}

static void rank_in_halves(wits_neighbour *neighbours, uint32_t count, wits_neighbour *spare,
                           int halvings, bool avx2) {
    if (count <= WITS_BATCH) {
        memcpy(spare, neighbours, count * sizeof *spare);
        wits_rank_into(neighbours, spare, count, avx2);
        return;
    }
    interval spread = spread_of(neighbours, count);
    if (spread.low == spread.high || halvings == MOST_HALVINGS) {
        heap_sort(neighbours, count);
        return;
    }
    uint32_t below = partition(neighbours, count, (spread.low + spread.high) / 2);
    rank_in_halves(neighbours, below, spare, halvings + 1, avx2);
    rank_in_halves(neighbours + below, count - below, spare, halvings + 1, avx2);
}

void wits_rank(wits_neighbour *neighbours, uint32_t count, bool avx2) {
    wits_neighbour spare[WITS_BATCH];
    rank_in_halves(neighbours, count, spare, 0, avx2);
}
