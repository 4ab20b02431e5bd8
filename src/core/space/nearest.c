/* The fast path for the nearest: the nine cells around the centre, in one grid.
 *
 * That settles nearly every query. It is brief, and its branches are easy to predict, so the
 * processor starts on the next query while this one waits for memory. */
#include "core/base/geometry.h"
#include "core/base/inline.h"
#include "core/space/index.h"
#include "core/space/nearest_simd.h"

#if WITS_X86
static inline uint32_t most(uint32_t a, uint32_t b) {
    return a > b ? a : b;
}

/* The first layer's leaf for a point. No other leaf has an entry within `clearance` of it. */
static inline const wits_patch *leaf_at(const wits_index *index, wits_vector point,
                                        float *clearance) {
    const float along[] = {point.x, point.y};
    const wits_patch *patch = index->patches.items;
    *clearance = INFINITY;
    while (patch->kind == WITS_PATCH_SPLIT) {
        float position = along[patch->split.axis];
        *clearance = wits_least(fabsf(position - patch->split.cut), *clearance);
        patch = index->patches.items + patch->split.halves + (position >= patch->split.cut);
    }
    return patch;
}

static inline int32_t first_of_three(int32_t middle, int32_t count) {
    middle = middle > 1 ? middle : 1;
    return (middle < count - 2 ? middle : count - 2) - 1;
}

/* The starts of the nine cells around a point, or of the nearest nine. */
WITS_AVX2 static inline const uint32_t *nine_cells(const wits_index *index, const wits_patch *grid,
                                                   wits_vector point) {
    __m128 offset = (__m128){point.x, point.y} - (__m128){grid->box.low.x, grid->box.low.y};
    __m128i cell =
        _mm_cvttps_epi32(_mm_min_ps(offset * grid->cells_per_metre, _mm_set1_ps(0x1p30F)));
    return index->starts.items + grid->begin +
           first_of_three(_mm_extract_epi32(cell, 1), grid->rows) * grid->columns +
           first_of_three(_mm_cvtsi128_si32(cell), grid->columns);
}

/* The entries of the nine cells. All three rows are read as far as the longest: entries beyond a
 * row's end are valid candidates too. */
typedef struct three_rows {
    uint32_t top, middle, bottom, end, longest;
    float clearance; /* every entry within this distance is among them */
} three_rows;

/* False if the index is not so simple there. */
WITS_AVX2 WITS_ALWAYS_INLINE bool find_rows(const wits_index *index, wits_vector point,
                                            three_rows *rows) {
    if (index->layers != 1 || index->tail != index->entries.count) return false;
    float clearance;
    const wits_patch *grid = leaf_at(index, point, &clearance);
    if (grid->fast_range <= 0) return false;
    const uint32_t *top = nine_cells(index, grid, point);
    const uint32_t *middle = top + grid->columns, *bottom = middle + grid->columns;
    *rows = (three_rows){
        .top = top[0],
        .middle = middle[0],
        .bottom = bottom[0],
        .end = bottom[3],
        .longest = most(top[3] - top[0], most(middle[3] - middle[0], bottom[3] - bottom[0])),
        .clearance = wits_least(grid->fast_range, clearance) * (1 - 0x1p-20F), /* for rounding */
    };
    return rows->longest <= WITS_PADDING || rows->bottom + rows->longest <= index->entries.count;
}

/* In a narrow grid the rows overlap. An entry met twice would look like a tie, so there they are
 * read as one. */
WITS_AVX2 static inline wits_scan_result scan_rows(const wits_index_entry *entries, three_rows rows,
                                                   const wits_query *query) {
    wits_nearest_scan scan = wits_scan_begin();
    uint32_t seen = 0, read = (most(rows.longest, 1) + 7) / 8 * 8;
    if ((rows.top + read > rows.middle) | (rows.middle + read > rows.bottom)) {
        do wits_scan_eight(&scan, entries, rows.top + seen, query->centre, query->except);
        while (rows.top + (seen += 8) < rows.end);
        return wits_scan_end(&scan);
    }
    do {
        wits_scan_eight(&scan, entries, rows.top + seen, query->centre, query->except);
        wits_scan_eight(&scan, entries, rows.middle + seen, query->centre, query->except);
        wits_scan_eight(&scan, entries, rows.bottom + seen, query->centre, query->except);
    } while ((seen += 8) < rows.longest);
    return wits_scan_end(&scan);
}

WITS_AVX2 wits_fast_result wits_index_nearest_fast(const wits_index *index, const wits_query *query,
                                                   wits_neighbour *nearest) {
    three_rows rows;
    if (!find_rows(index, query->centre, &rows)) return WITS_FAST_UNSURE;
    wits_scan_result result = scan_rows(index->entries.items, rows, query);
    float needed = wits_least(result.at_most, query->range * query->range);
    if (result.tied || !(needed < rows.clearance * rows.clearance)) return WITS_FAST_UNSURE;
    if (result.empty) return WITS_FAST_NOBODY;
    wits_index_entry entry = index->entries.items[result.entry];
    *nearest = (wits_neighbour){wits_squared_distance(entry.position, query->centre), entry.agent};
    return (float)sqrt(nearest->squared_distance) <= query->range ? WITS_FAST_FOUND
                                                                  : WITS_FAST_NOBODY;
}

WITS_AVX2 float wits_index_distance_fast(const wits_index *index, const wits_query *query) {
    three_rows rows;
    if (!find_rows(index, query->centre, &rows)) return NAN;
    const wits_index_entry *entries = index->entries.items;
    __m256i best = _mm256_castps_si256(_mm256_set1_ps(query->range * query->range));
    uint32_t seen = 0, starts[] = {rows.top, rows.middle, rows.bottom};
    do {
#pragma GCC unroll 3
        for (int i = 0; i < 3; i++)
            best = _mm256_min_epu32(
                best, wits_estimate(entries + starts[i] + seen, query->centre, query->except));
    } while ((seen += 8) < rows.longest);
    float squared = _mm256_castsi256_ps(wits_least_lane(best))[0];
    return squared < rows.clearance * rows.clearance ? sqrtf(squared) : NAN;
}
#endif
