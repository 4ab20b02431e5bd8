#include "core/space/search.h"

#include "core/base/inline.h"
#include "core/space/nearest_simd.h"

/* A search for so few keeps them in the batch, where ranking is quicker than a heap. */
enum { FEW = 64 };

static void keep(wits_search *search, wits_neighbour neighbour) {
    if (search->count < search->capacity) {
        search->found[search->count++] = neighbour;
        if (search->count == search->capacity) wits_make_heap(search->found, search->count);
    } else if (wits_is_nearer(neighbour, search->found[0])) {
        wits_replace_farthest(search->found, search->count, neighbour);
    }
}

static void cull_batch(wits_search *search) {
    if (search->culled && search->waiting == search->capacity) return;
    search->culled = true;
    wits_neighbour ranked[WITS_BATCH];
    wits_rank_into(ranked, search->batch, search->waiting, search->avx2);
    search->waiting = search->capacity;
    memcpy(search->batch, ranked, search->waiting * sizeof *ranked);
    search->limit = ranked[search->waiting - 1].squared_distance;
}

static void empty_batch(wits_search *search) {
    if (search->count + search->waiting < search->capacity) {
        memcpy(search->found + search->count, search->batch,
               search->waiting * sizeof *search->batch);
        search->count += search->waiting;
    } else {
        for (uint32_t i = 0; i < search->waiting; i++) keep(search, search->batch[i]);
    }
    search->waiting = 0;
    if (search->count == search->capacity) search->limit = search->found[0].squared_distance;
}

void wits_search_make_room(wits_search *search) {
    if (search->capacity <= FEW) cull_batch(search);
    else empty_batch(search);
}

void wits_search_finish(wits_search *search) {
    if (search->waiting > search->capacity) wits_search_make_room(search);
    if (search->culled) {
        memcpy(search->found, search->batch, search->waiting * sizeof *search->batch);
        search->count = search->waiting;
    } else if (search->count == 0) {
        wits_rank_into(search->found, search->batch, search->waiting, search->avx2);
        search->count = search->waiting;
    } else {
        empty_batch(search);
        wits_rank(search->found, search->count, search->avx2);
    }
}

static inline wits_neighbour measure_one(const wits_search *search, wits_index_entry entry) {
    return (wits_neighbour){wits_squared_distance(entry.position, search->centre), entry.agent};
}

static inline bool is_wanted(const wits_search *search, wits_neighbour neighbour) {
    return (neighbour.squared_distance <= search->limit) & (neighbour.agent.slot != search->except);
}

static inline void offer_nearest(wits_search *search, wits_index_entry entry) {
    wits_neighbour neighbour = measure_one(search, entry);
    if (!is_wanted(search, neighbour)) return;
    if (search->count > 0 && !wits_is_nearer(neighbour, *search->found)) return;
    *search->found = neighbour;
    search->count = 1;
    search->limit = neighbour.squared_distance;
}

static void offer_one_of_many(wits_search *search, wits_index_entry entry) {
    if (search->waiting == WITS_BATCH) wits_search_make_room(search);
    wits_neighbour neighbour = measure_one(search, entry);
    search->batch[search->waiting] = neighbour;
    search->waiting += is_wanted(search, neighbour);
}

static inline void look_at(wits_search *search, wits_index_entry entry) {
    if (search->goal == WITS_FIND_NEAREST) offer_nearest(search, entry);
    else if (search->goal == WITS_FIND_MANY) offer_one_of_many(search, entry);
    else search->count += is_wanted(search, measure_one(search, entry));
}

#if WITS_X86
/* Every distance that is reported is worked out in doubles, exactly as on the portable path. */

typedef struct probe {
    __m256d x, y;
    __m256i except;
} probe;

/* The lanes hold entries 0, 2, 1 and 3, which is how they unpack. */
typedef struct four {
    __m256d squared_distance; /* NaN for a gap and for the slot left out */
    __m256d agent;
} four;

WITS_AVX2 static inline probe probe_of(const wits_search *search) {
    return (probe){_mm256_set1_pd(search->centre.x), _mm256_set1_pd(search->centre.y),
                   _mm256_set1_epi32((int32_t)search->except)};
}

WITS_AVX2 static inline four measure(probe probe, const wits_index_entry *entries) {
    __m256d front = _mm256_loadu_pd((const double *)entries);
    __m256d back = _mm256_loadu_pd((const double *)(entries + 2));
    __m256d agent = _mm256_unpackhi_pd(front, back);
    __m256i excepted = _mm256_cmpeq_epi32(_mm256_castpd_si256(agent), probe.except);
    __m256 points = _mm256_or_ps(_mm256_castpd_ps(_mm256_unpacklo_pd(front, back)),
                                 _mm256_castsi256_ps(_mm256_slli_epi64(excepted, 32)));
    points = _mm256_permutevar8x32_ps(points, _mm256_setr_epi32(0, 2, 4, 6, 1, 3, 5, 7));
    __m256d dx = _mm256_cvtps_pd(_mm256_castps256_ps128(points)) - probe.x;
    __m256d dy = _mm256_cvtps_pd(_mm256_extractf128_ps(points, 1)) - probe.y;
    return (four){dx * dx + dy * dy, agent};
}

/* A bit for each lane that is in range and among the `left` entries that remain in the row. */
WITS_AVX2 static inline unsigned wanted_lanes(four four, double limit, uint32_t left) {
    static const uint8_t present[] = {0x0, 0x1, 0x5, 0x7, 0xf};
    __m256d near = _mm256_cmp_pd(four.squared_distance, _mm256_set1_pd(limit), _CMP_LE_OQ);
    return (unsigned)_mm256_movemask_pd(near) & present[left < 4 ? left : 4];
}

/* False when estimates cannot tell the winner. Overrunning a row is harmless here: the entries
 * there are valid candidates too. */
WITS_AVX2 static bool find_nearest(wits_search *search, const wits_index_entry *entries,
                                   const wits_cells *cells) {
    wits_nearest_scan scan = wits_scan_begin();
    const uint32_t *starts = cells->starts;
    for (uint32_t row = 0; row < cells->rows; row++, starts += cells->stride) {
        uint32_t i = starts[0], end = starts[cells->columns];
        search->effort += end - i;
        do wits_scan_eight(&scan, entries, i, search->centre, search->except);
        while ((i += 8) < end);
    }
    wits_scan_result result = wits_scan_end(&scan);
    if (!result.tied && !result.empty) offer_nearest(search, entries[result.entry]);
    return !result.tied;
}

/* Writes every lane, and steps past only the wanted ones. */
WITS_AVX2 static inline wits_neighbour *append(wits_neighbour *next, four four, unsigned wanted) {
    __m256d even = _mm256_unpacklo_pd(four.squared_distance, four.agent);
    __m256d odd = _mm256_unpackhi_pd(four.squared_distance, four.agent);
    _mm_storeu_pd((double *)next, _mm256_castpd256_pd128(even));
    _mm_storeu_pd((double *)(next + (wanted & 1)), _mm256_castpd256_pd128(odd));
    _mm_storeu_pd((double *)(next + _mm_popcnt_u32(wanted & 3)), _mm256_extractf128_pd(even, 1));
    _mm_storeu_pd((double *)(next + _mm_popcnt_u32(wanted & 7)), _mm256_extractf128_pd(odd, 1));
    return next + _mm_popcnt_u32(wanted);
}

WITS_AVX2 static void find_many(wits_search *search, const wits_index_entry *entries,
                                const wits_cells *cells) {
    probe probe = probe_of(search);
    wits_neighbour *batch = search->batch, *next = batch + search->waiting;
    const uint32_t *starts = cells->starts;
    for (uint32_t row = 0; row < cells->rows; row++, starts += cells->stride) {
        uint32_t end = starts[cells->columns];
        search->effort += end - starts[0];
        for (uint32_t i = starts[0]; i < end; i += 4) {
            if (next > batch + WITS_BATCH - 4) {
                search->waiting = (uint32_t)(next - batch);
                wits_search_make_room(search);
                next = batch + search->waiting;
            }
            four four = measure(probe, entries + i);
            next = append(next, four, wanted_lanes(four, search->limit, end - i));
        }
    }
    search->waiting = (uint32_t)(next - batch);
}

WITS_AVX2 static void find_count(wits_search *search, const wits_index_entry *entries,
                                 const wits_cells *cells) {
    probe probe = probe_of(search);
    uint32_t count = 0;
    const uint32_t *starts = cells->starts;
    for (uint32_t row = 0; row < cells->rows; row++, starts += cells->stride) {
        uint32_t end = starts[cells->columns];
        search->effort += end - starts[0];
        for (uint32_t i = starts[0]; i < end; i += 4) {
            count +=
                _mm_popcnt_u32(wanted_lanes(measure(probe, entries + i), search->limit, end - i));
        }
    }
    search->count += count;
}
#endif

/* Rows lie far apart in memory: asking for all at once lets the waits overlap. As a
 * function of its own it would seem to do nothing, and be dropped. */
WITS_ALWAYS_INLINE void prefetch(const wits_index_entry *entries, const wits_cells *cells) {
    const uint32_t *starts = cells->starts;
    for (uint32_t row = 0; row < cells->rows; row++, starts += cells->stride) {
        __builtin_prefetch(entries + starts[0]);
        __builtin_prefetch(entries + (starts[0] + starts[cells->columns]) / 2);
        __builtin_prefetch(entries + starts[cells->columns]);
    }
}

void wits_search_cells(wits_search *search, const wits_index_entry *entries,
                       const wits_cells *cells) {
    prefetch(entries, cells);
#if WITS_X86
    if (search->avx2 && search->goal == WITS_FIND_NEAREST) {
        if (find_nearest(search, entries, cells)) return;
    } else if (search->avx2) {
        if (search->goal == WITS_FIND_MANY) find_many(search, entries, cells);
        else find_count(search, entries, cells);
        return;
    }
#endif
    const uint32_t *starts = cells->starts;
    for (uint32_t row = 0; row < cells->rows; row++, starts += cells->stride) {
        uint32_t end = starts[cells->columns];
        search->effort += end - starts[0];
        for (uint32_t i = starts[0]; i < end; i++) look_at(search, entries[i]);
    }
}

void wits_search_slots(wits_search *search, const wits_space *space, const uint32_t *slots,
                       uint32_t count) {
    /* Of many, most are ruled out by one coordinate. */
    float reach = count > FEW ? (float)sqrt(search->limit) * 1.001F + 1e-9F : INFINITY;
    float x = search->centre.x;
    for (uint32_t i = 0; i < count; i++)
        if (fabsf(space->x[slots[i]] - x) <= reach) look_at(search, wits_entry_of(space, slots[i]));
}
