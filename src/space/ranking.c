/* A comparison sort mispredicts a branch at every other step, which costs more than finding the
 * neighbours did. So they are first put nearly in order without branches, and insertion finishes.
 */
#include "space/ranking.h"

#include "base/cpu.h"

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
/* A neighbour's place is the number of smaller keys. A key is the top of the distance's bits, made
 * unique by the neighbour's position. */
WITS_AVX2 static void place_by_counting(wits_neighbour *ranked, const wits_neighbour *loose,
                                        uint32_t count) {
    int32_t keys[MOST_COUNTED] = {0}, places[MOST_COUNTED];
    for (uint32_t i = 0; i < count; i++) {
        uint64_t bits;
        memcpy(&bits, &loose[i].squared_distance, sizeof bits);
        keys[i] = (int32_t)((bits >> 32 & -MOST_COUNTED) | i);
    }
    for (uint32_t first = 0; first < count; first += 32) {
        __m256i own[4], smaller[4] = {0};
        memcpy(own, keys + first, sizeof own);
        for (uint32_t i = 0; i < count; i++) {
            __m256i other = _mm256_set1_epi32(keys[i]);
#pragma GCC unroll 4
            for (int part = 0; part < 4; part++) {
                smaller[part] =
                    _mm256_sub_epi32(smaller[part], _mm256_cmpgt_epi32(own[part], other));
            }
        }
        memcpy(places + first, smaller, sizeof smaller);
    }
    for (uint32_t i = 0; i < count; i++) ranked[places[i]] = loose[i];
}
#endif

static bool place_roughly(wits_neighbour *ranked, const wits_neighbour *loose, uint32_t count,
                          bool avx2) {
#if WITS_X86
    if (avx2 && count <= MOST_COUNTED) {
        place_by_counting(ranked, loose, count);
        return true;
    }
#endif
    (void)avx2;
    return place_in_buckets(ranked, loose, count);
}

void wits_rank_into(wits_neighbour *ranked, const wits_neighbour *loose, uint32_t count,
                    bool avx2) {
    if (count <= HANDFUL) {
        for (uint32_t i = 0; i < count; i++) ranked[i] = loose[i];
    } else if (!place_roughly(ranked, loose, count, avx2)) {
        memcpy(ranked, loose, count * sizeof *loose);
        heap_sort(ranked, count);
    }
    insertion_sort(ranked, count);
}

/* Moves those below the pivot to the front, and returns their number. */
static uint32_t partition(wits_neighbour *neighbours, uint32_t count, double pivot) {
    uint32_t below = 0;
    for (uint32_t i = 0; i < count; i++) {
        wits_neighbour each = neighbours[i];
        neighbours[i] = neighbours[below];
        neighbours[below] = each;
        below += each.squared_distance < pivot;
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
