#include "core/space/contacts.h"

#include "core/base/cpu.h"
#include "core/space/tag_groups.h"

#if WITS_X86
#include <immintrin.h>
#endif

#define NARROWEST_CELL 1e-2 /* metres, so that a column's number fits in 32 bits */

enum { FEWEST_CELL_BITS = 6 };
enum { CHUNK = 16, MOST_SPANS = 4, MOST_CHUNKS = WITS_MOST_CONTACTS / CHUNK + MOST_SPANS };

typedef struct searcher {
    wits_vector centre;
    float reach; /* its radius and the gap */
    uint32_t slot;
} searcher;

static uint32_t cell_of(const wits_contacts *contacts, wits_vector point) {
    uint32_t column = (uint32_t)((point.x + 2.0 * WITS_FARTHEST) * contacts->cells_per_metre);
    uint32_t row = (uint32_t)((point.y + 2.0 * WITS_FARTHEST) * contacts->cells_per_metre);
    return (row * contacts->row_stride + column) & contacts->last_cell;
}

/* Rows begin 3 more than a multiple of 8 cells apart. A column then wraps round through every cell,
 * and a diagonal, whose step is one more or less, through at least a quarter of them. */
static void choose_cells(wits_contacts *contacts, uint32_t count, double reach) {
    int bits = FEWEST_CELL_BITS;
    while ((size_t)1 << bits < count) bits++;
    contacts->last_cell = (1U << bits) - 1;
    contacts->row_stride = (uint32_t)sqrt(contacts->last_cell + 1) / 8 * 8 + 3;
    contacts->cells_per_metre = 1 / fmax(reach * 1.001, NARROWEST_CELL);
}

/* A search reads whole chunks, and so past the last body. */
static bool reserve(wits_contacts *contacts, const wits_allocator *allocator, uint32_t count) {
    size_t padded = (size_t)count + CHUNK;
    return WITS_RESERVE(allocator, &contacts->x, padded) &&
           WITS_RESERVE(allocator, &contacts->y, padded) &&
           WITS_RESERVE(allocator, &contacts->radius, padded) &&
           WITS_RESERVE(allocator, &contacts->slots, padded) &&
           WITS_RESERVE(allocator, &contacts->homes, count) &&
           WITS_RESERVE(allocator, &contacts->starts, (size_t)contacts->last_cell + 2);
}

static void sort_into_cells(const wits_contacts grid, const wits_space space,
                            const uint32_t *everyone, uint32_t count) {
    uint32_t *starts = grid.starts.items, *homes = grid.homes.items, cells = grid.last_cell + 1;
    memset(starts, 0, (cells + 1) * sizeof *starts);
    for (uint32_t i = 0; i < count; i++) {
        homes[i] = cell_of(&grid, wits_space_position(&space, everyone[i]));
        starts[homes[i]]++;
    }
    for (uint32_t cell = 0, end = 0; cell <= cells; cell++) starts[cell] = end += starts[cell];
    for (uint32_t i = 0; i < count; i++) {
        uint32_t slot = everyone[i], place = --starts[homes[i]];
        grid.x.items[place] = space.x[slot], grid.y.items[place] = space.y[slot];
        grid.radius.items[place] = space.radius[slot], grid.slots.items[place] = slot;
    }
}

bool wits_contacts_build(wits_contacts *contacts, const wits_space *space, float widest_gap) {
    uint32_t count;
    const uint32_t *everyone = wits_space_members(space, WITS_SOLID, &count);
    choose_cells(contacts, count, 2.0 * space->sizes.usual + widest_gap);
    if (!reserve(contacts, space->allocator, count)) return false;
    contacts->avx2 = space->groups->avx2;
    sort_into_cells(*contacts, *space, everyone, count);
    return true;
}

void wits_contacts_release(wits_contacts *contacts, const wits_allocator *allocator) {
    WITS_RELEASE(allocator, &contacts->x);
    WITS_RELEASE(allocator, &contacts->y);
    WITS_RELEASE(allocator, &contacts->radius);
    WITS_RELEASE(allocator, &contacts->slots);
    WITS_RELEASE(allocator, &contacts->homes);
    WITS_RELEASE(allocator, &contacts->starts);
}

/* The bodies of three cells in a row. One row may wrap round the table, and so be in two spans. */
typedef struct window {
    uint32_t begin[MOST_SPANS], end[MOST_SPANS], spans, bodies;
} window;

static inline void add_span(window *near, uint32_t begin, uint32_t end) {
    near->begin[near->spans] = begin, near->end[near->spans++] = end;
    near->bodies += end - begin;
}

/* False if it holds too many. */
static inline bool open_window(const wits_contacts *contacts, wits_vector centre, window *near) {
    const uint32_t *starts = contacts->starts.items, cells = contacts->last_cell + 1;
    uint32_t left = cell_of(contacts, centre) - contacts->row_stride - 1;
    near->spans = near->bodies = 0;
#pragma GCC unroll 3
    for (int row = 0; row < 3; row++, left += contacts->row_stride) {
        uint32_t first = left & contacts->last_cell, past = first + 3;
        add_span(near, starts[first], starts[past < cells ? past : cells]);
        if (past > cells) add_span(near, 0, starts[past - cells]);
    }
    return near->bodies <= WITS_MOST_CONTACTS;
}

static uint32_t search(const wits_contacts *contacts, searcher self, uint32_t *found) {
    window near;
    if (!open_window(contacts, self.centre, &near)) return WITS_TOO_CROWDED;
    uint32_t count = 0;
    for (uint32_t span = 0; span < near.spans; span++)
        for (uint32_t i = near.begin[span]; i < near.end[span]; i++) {
            float dx = contacts->x.items[i] - self.centre.x;
            float dy = contacts->y.items[i] - self.centre.y;
            float reach = contacts->radius.items[i] + self.reach;
            found[count] = contacts->slots.items[i];
            count += (dx * dx + dy * dy <= reach * reach) & (contacts->slots.items[i] != self.slot);
        }
    return count;
}

#if WITS_X86
/* For each set of eight lanes, its members in order, a byte each. */
#define PLACE(set, lane)                                                                           \
    ((uint64_t)((set) >> (lane)&1) * (lane) << 8 * __builtin_popcount((set) % (1 << (lane))))
#define LIST_1(set)                                                                                \
    (PLACE(set, 1) | PLACE(set, 2) | PLACE(set, 3) | PLACE(set, 4) | PLACE(set, 5) |               \
     PLACE(set, 6) | PLACE(set, 7))
#define LIST_4(set) LIST_1(set), LIST_1((set) + 1), LIST_1((set) + 2), LIST_1((set) + 3)
#define LIST_16(set) LIST_4(set), LIST_4((set) + 4), LIST_4((set) + 8), LIST_4((set) + 12)
#define LIST_64(set) LIST_16(set), LIST_16((set) + 16), LIST_16((set) + 32), LIST_16((set) + 48)
static const uint64_t MEMBERS[] = {LIST_64(0), LIST_64(64), LIST_64(128), LIST_64(192)};

/* A bit for each of eight bodies that is in reach. */
WITS_AVX2 static inline unsigned in_reach(const wits_contacts *contacts, size_t first,
                                          searcher self) {
    __m256 dx = _mm256_loadu_ps(contacts->x.items + first) - self.centre.x;
    __m256 dy = _mm256_loadu_ps(contacts->y.items + first) - self.centre.y;
    __m256 reach = _mm256_loadu_ps(contacts->radius.items + first) + self.reach;
    __m256i slots = _mm256_loadu_si256((const __m256i *)(contacts->slots.items + first));
    __m256i itself = _mm256_cmpeq_epi32(slots, _mm256_set1_epi32((int32_t)self.slot));
    __m256 near = _mm256_cmp_ps(dx * dx + dy * dy, reach * reach, _CMP_LE_OQ);
    return (unsigned)_mm256_movemask_ps(_mm256_andnot_ps(_mm256_castsi256_ps(itself), near));
}

/* Appends the wanted ones of eight slots. Branch-free, as they are unpredictable. */
WITS_AVX2 static inline uint32_t *append(uint32_t *next, const uint32_t *slots, uint8_t wanted) {
    __m256i order = _mm256_cvtepu8_epi32(_mm_loadl_epi64((const __m128i *)&MEMBERS[wanted]));
    __m256i eight = _mm256_loadu_si256((const __m256i *)slots);
    _mm256_storeu_si256((__m256i *)next, _mm256_permutevar8x32_epi32(eight, order));
    return next + _mm_popcnt_u32(wanted);
}

/* All the measuring comes first: a load would wait to learn where the last append went. */
WITS_AVX2 static uint32_t search_wide(const wits_contacts *contacts, searcher self,
                                      uint32_t *found) {
    window near;
    if (!open_window(contacts, self.centre, &near)) return WITS_TOO_CROWDED;
    uint32_t firsts[MOST_CHUNKS], wanted[MOST_CHUNKS], count = 0;
    for (uint32_t span = 0; span < near.spans; span++) {
        uint32_t first = near.begin[span], end = near.end[span];
        do {
            unsigned present = (1U << (end - first < CHUNK ? end - first : CHUNK)) - 1;
            firsts[count] = first;
            wanted[count++] = present & (in_reach(contacts, first, self) |
                                         in_reach(contacts, (size_t)first + 8, self) << 8);
        } while ((first += CHUNK) < end);
    }
    const uint32_t *slots = contacts->slots.items;
    uint32_t *next = found;
    for (uint32_t i = 0; i < count; i++) {
        next = append(next, slots + firsts[i], (uint8_t)wanted[i]);
        next = append(next, slots + firsts[i] + 8, (uint8_t)(wanted[i] >> 8));
    }
    return (uint32_t)(next - found);
}
#endif

uint32_t wits_contacts_find(const wits_contacts *contacts, const wits_space *space, uint32_t slot,
                            float gap, uint32_t found[WITS_CONTACT_ROOM]) {
    searcher self = {wits_space_position(space, slot), space->radius[slot] + gap, slot};
#if WITS_X86
    if (contacts->avx2) return search_wide(contacts, self, found);
#endif
    return search(contacts, self, found);
}
