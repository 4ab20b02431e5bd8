/* Eight bodies that follow each other in a grid's order lie in one run of cells, so their
 * neighbours lie in one run for each row. Each of those is tested against all eight at once.
 *
 * That serves the grid with the most bodies. The bodies of any other are searched round singly. */
#include "core/space/loners.h"

#include "core/base/cpu.h"

#if WITS_X86
#include <immintrin.h>
#endif

enum {
    LANES = 8,
    /* Beyond these, looking for loners does not pay. */
    MOST_LINES_ASIDE = 4,
    LONGEST_RUN = 32,
    BODIES_PER_OUTSIDER = 8,
    MOST_SKIPPED = 4 /* groups of eight */
};

bool wits_unmark_loners_near(const wits_contacts *contacts, uint32_t place, float gap,
                             float *marks) {
    uint32_t found[WITS_CONTACT_ROOM];
    float rounding =
        1e-4F * (gap + contacts->radius.items[place] +
                 (contacts->grid_count ? contacts->grids[contacts->grid_count - 1].widest : 0));
    uint32_t count = wits_contacts_find(contacts, place, gap + rounding, found);
    if (count == WITS_TOO_CROWDED) return false;
    for (uint32_t i = 0; i < count; i++) marks[found[i]] = 0;
    return true;
}

#if WITS_X86
/* A grid, and how far round a body its neighbours may be. */
typedef struct survey {
    const wits_contact_grid *grid;
    const uint32_t *starts;
    const float *x, *y;
    float range;
    int32_t columns_aside, rows_aside;
} survey;

static inline int32_t cell_at(survey of, uint32_t place) {
    return (int32_t)wits_contact_cell(of.grid, (wits_vector){of.x[place], of.y[place]});
}

/* A mask of those of eight bodies who have only themselves in range. Empty if that is hard to tell.
 */
WITS_AVX2 static inline __m256i find_loners(survey of, uint32_t first) {
    __m256 x = _mm256_loadu_ps(of.x + first), y = _mm256_loadu_ps(of.y + first);
    __m256 limit = _mm256_set1_ps(of.range * of.range);
    __v8si hits = {0};
    int32_t left = cell_at(of, first) - of.columns_aside;
    int32_t past = cell_at(of, first + LANES - 1) + of.columns_aside + 1;
    /* Their own row comes first, since in a dense crowd it settles the matter. */
    for (int32_t row = 0; row >= -of.rows_aside; row = row < 0 ? -row : -row - 1) {
        if (_mm256_movemask_ps((__m256)(hits > 1)) == 0xff) break;
        int32_t shift = row * (int32_t)of.grid->row_stride;
        if (left + shift < 0 || past + shift > (int32_t)of.grid->cells) return (__m256i){0};
        size_t begin = of.starts[left + shift], end = of.starts[past + shift];
        if (end - begin > LONGEST_RUN) return (__m256i){0};
        for (size_t other = begin; other < end; other++) {
            __m256 dx = x - of.x[other], dy = y - of.y[other];
            hits -= (__v8si)_mm256_cmp_ps(dx * dx + dy * dy, limit, _CMP_LE_OQ);
        }
    }
    return (__m256i)(hits == 1);
}

WITS_AVX2 static void mark_in_grid(survey of, float *marks) {
    uint32_t end = of.starts[of.grid->cells], misses = 0;
    /* Where the crowd is dense it takes ever longer strides, as looking there does not pay. */
    for (uint32_t first = of.starts[0]; first + LANES <= end; first += LANES * (1 + misses)) {
        __m256 loners = (__m256)find_loners(of, first);
        _mm256_storeu_ps(marks + first, _mm256_and_ps(loners, _mm256_set1_ps(WITS_LONER)));
        misses = _mm256_movemask_ps(loners) ? 0 : misses + (misses < MOST_SKIPPED);
    }
}

static uint32_t first_place(const wits_contacts *contacts, const wits_contact_grid *grid) {
    return contacts->starts.items[grid->first_cell];
}

static uint32_t size_of(const wits_contacts *contacts, const wits_contact_grid *grid) {
    return contacts->starts.items[grid->first_cell + grid->cells] - first_place(contacts, grid);
}

/* False if the marks that it has left cannot be trusted. */
static bool try_to_mark(const wits_contacts *contacts, float gap, float *marks) {
    const wits_contact_grid *fullest = contacts->grids;
    uint32_t solid = 0;
    for (uint32_t i = 0; i < contacts->grid_count; i++) {
        const wits_contact_grid *grid = &contacts->grids[i];
        solid += size_of(contacts, grid);
        if (size_of(contacts, grid) > size_of(contacts, fullest)) fullest = grid;
    }
    uint32_t begin = first_place(contacts, fullest), end = begin + size_of(contacts, fullest);
    float range = (2 * fullest->widest + gap) * 1.0001F;
    double columns = range * fullest->columns_per_metre, rows = range * fullest->rows_per_metre;
    if (columns >= MOST_LINES_ASIDE || solid - (end - begin) > solid / BODIES_PER_OUTSIDER)
        return true;
    mark_in_grid((survey){fullest, contacts->starts.items + fullest->first_cell, contacts->x.items,
                          contacts->y.items, range, (int32_t)columns + 1, (int32_t)rows + 1},
                 marks);
    for (uint32_t place = 0; place < begin; place++)
        if (!wits_unmark_loners_near(contacts, place, gap, marks)) return false;
    for (uint32_t place = end; place < solid; place++)
        if (!wits_unmark_loners_near(contacts, place, gap, marks)) return false;
    return true;
}
#endif

void wits_mark_loners(const wits_contacts *contacts, float gap, float *marks) {
    memset(marks, 0, contacts->count * sizeof *marks);
#if WITS_X86
    if (contacts->avx2 && contacts->grid_count > 0 && !try_to_mark(contacts, gap, marks))
        memset(marks, 0, contacts->count * sizeof *marks);
#else
    (void)gap;
#endif
}
