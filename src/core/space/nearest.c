/* The fast path for the nearest: the nine cells around the centre, in one grid.
 *
 * That settles nearly every query. It is brief, and its branches are easy to predict, so the
 * processor starts on the next query while this one waits for memory. */
#include "core/space/index.h"
#include "core/space/nearest_simd.h"

#if WITS_X86
static inline uint32_t most(uint32_t a, uint32_t b) {
    return a > b ? a : b;
}

static inline float least(float a, float b) {
    return a < b ? a : b;
}

/* The first layer's leaf for a point. No other leaf has an entry within `clearance` of it. */
static inline const wits_patch *leaf_at(const wits_index *index, wits_vector point,
                                        float *clearance) {
    const float along[] = {point.x, point.y};
    const wits_patch *patch = index->patches.items;
    *clearance = INFINITY;
    while (patch->kind == WITS_PATCH_SPLIT) {
        float position = along[patch->split.axis];
        *clearance = least(fabsf(position - patch->split.cut), *clearance);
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

/* All three rows are read as far as the longest: entries beyond a row's end are valid candidates
 * too. */
WITS_AVX2 static inline wits_scan_result
scan_nine_cells(const wits_index *index, const wits_patch *grid, const wits_query *query) {
    const uint32_t *top = nine_cells(index, grid, query->centre);
    const uint32_t *middle = top + grid->columns, *bottom = middle + grid->columns;
    uint32_t longest = most(top[3] - top[0], most(middle[3] - middle[0], bottom[3] - bottom[0]));
    bool overruns = longest > WITS_PADDING && bottom[0] + longest > index->entries.count;
    if (overruns) return (wits_scan_result){.tied = true};

    const wits_index_entry *entries = index->entries.items;
    wits_nearest_scan scan = wits_scan_begin();
    uint32_t seen = 0;
    do {
        wits_scan_eight(&scan, entries, top[0] + seen, query->centre, query->except);
        wits_scan_eight(&scan, entries, middle[0] + seen, query->centre, query->except);
        wits_scan_eight(&scan, entries, bottom[0] + seen, query->centre, query->except);
    } while ((seen += 8) < longest);
    return wits_scan_end(&scan);
}

WITS_AVX2 wits_fast_result wits_index_nearest_fast(const wits_index *index, const wits_query *query,
                                                   wits_neighbour *nearest) {
    if (index->layers != 1 || index->tail != index->entries.count) return WITS_FAST_UNSURE;
    float clearance;
    const wits_patch *grid = leaf_at(index, query->centre, &clearance);
    if (grid->fast_range <= 0) return WITS_FAST_UNSURE;
    clearance = least(grid->fast_range, clearance) * (1 - 0x1p-20F); /* less than rounding leaves */

    wits_scan_result result = scan_nine_cells(index, grid, query);
    float needed = least(result.at_most, query->range * query->range);
    if (result.tied || !(needed < clearance * clearance)) return WITS_FAST_UNSURE;
    if (result.empty) return WITS_FAST_NOBODY;
    wits_index_entry entry = index->entries.items[result.entry];
    *nearest = (wits_neighbour){wits_squared_distance(entry.position, query->centre), entry.agent};
    return (float)sqrt(nearest->squared_distance) <= query->range ? WITS_FAST_FOUND
                                                                  : WITS_FAST_NOBODY;
}
#endif
