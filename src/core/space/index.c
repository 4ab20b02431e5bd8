/* Builds an index and keeps it up to date. */
#include "core/space/index.h"

#include "core/base/assert.h"

#include <string.h>

enum {
    LONGEST_LIST = 32,
    RUN = 128,               /* entries whose places are fetched before any is written */
    MOST_SHARING_A_CELL = 6, /* of the average entry, in a grid that fits */
    LAYER_RATIO = 4          /* each layer is more than so many times the size of the next */
};

static const double CELLS_PER_ENTRY = 0.75;

/* Entries move from `loose` to the same range of the index. */
typedef struct builder {
    wits_index *index;
    wits_index_entry *loose;
    uint32_t next_patch, patch_limit;
} builder;

static const wits_box NOWHERE = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};

static wits_box including(wits_box box, wits_vector point) {
    return (wits_box){
        {box.low.x < point.x ? box.low.x : point.x, box.low.y < point.y ? box.low.y : point.y},
        {box.high.x > point.x ? box.high.x : point.x, box.high.y > point.y ? box.high.y : point.y}};
}

static wits_patch patch_of(const wits_index_entry *entries, uint32_t begin, uint32_t end) {
    wits_box box = NOWHERE;
    for (uint32_t i = begin; i < end; i++) box = including(box, entries[i].position);
    return (wits_patch){.box = box, .begin = begin, .end = end};
}

static uint32_t cell_of(const wits_patch *grid, wits_vector point) {
    return (uint32_t)(wits_row_of(grid, point.y) * grid->columns + wits_column_of(grid, point.x));
}

/* However thin the box, there are fewer cells than entries, so the starts have room. */
static void choose_cells(wits_patch *grid) {
    wits_vector size = wits_subtract(grid->box.high, grid->box.low);
    double cells = (grid->end - grid->begin) * CELLS_PER_ENTRY;
    double side = fmax(sqrt((double)size.x * size.y / cells), 5 * (size.x + size.y) / cells);
    grid->cells_per_metre = (float)(1 / fmax(side, 1e-30));
    grid->columns = wits_column_of(grid, grid->box.high.x) + 1;
    grid->rows = wits_row_of(grid, grid->box.high.y) + 1;
}

/* A counting sort by cell, which gives up as soon as the cells prove too crowded. */
static bool make_grid(builder *builder, wits_patch *patch, bool must_fit) {
    choose_cells(patch);
    const wits_patch grid = *patch;
    const wits_index_entry *loose = builder->loose;
    uint32_t *starts = builder->index->starts.items + grid.begin;
    uint32_t cells = (uint32_t)(grid.columns * grid.rows);
    WITS_ASSERT(cells < grid.end - grid.begin);
    memset(starts, 0, (cells + 1) * sizeof *starts);

    uint64_t pairs = 0;
    uint64_t most_pairs =
        must_fit ? (uint64_t)(grid.end - grid.begin) * MOST_SHARING_A_CELL / 2 : UINT64_MAX;
    for (uint32_t i = grid.begin; i < grid.end; i++) {
        pairs += starts[cell_of(&grid, loose[i].position)]++;
        if (pairs > most_pairs) return false;
    }
    for (uint32_t cell = 0, end = grid.begin; cell <= cells; cell++)
        starts[cell] = end += starts[cell];
    wits_index_entry *entries = builder->index->entries.items;
    for (uint32_t first = grid.begin; first < grid.end; first += RUN) {
        uint32_t places[RUN], count = grid.end - first < RUN ? grid.end - first : RUN;
        for (uint32_t i = 0; i < count; i++) {
            places[i] = --starts[cell_of(&grid, loose[first + i].position)];
            __builtin_prefetch(&entries[places[i]], 1);
        }
        for (uint32_t i = 0; i < count; i++) entries[places[i]] = loose[first + i];
    }
    patch->kind = WITS_PATCH_GRID;
    if (grid.columns >= 3 && grid.rows >= 3)
        patch->fast_range = (float)(fmax(1 - 2 * wits_cell_error(&grid), 0) / grid.cells_per_metre);
    patch->cells_per_entry = fminf(1, (float)(grid.end - grid.begin) / (float)(2 * pairs + 1));
    return true;
}

static void make_list(builder *builder, wits_patch *patch) {
    memcpy(builder->index->entries.items + patch->begin, builder->loose + patch->begin,
           (patch->end - patch->begin) * sizeof(wits_index_entry));
    patch->kind = WITS_PATCH_LIST;
}

/* A radix sort on the four bytes of the id, to and fro, which ends where it began. */
static void make_pile(builder *builder, wits_patch *patch) {
    wits_index_entry *from = builder->loose, *to = builder->index->entries.items;
    for (int shift = 0; shift < 32; shift += 8) {
        uint32_t next[256] = {0};
        for (uint32_t i = patch->begin; i < patch->end; i++)
            next[from[i].agent.id >> shift & 255]++;
        for (uint32_t byte = 0, end = patch->begin; byte < 256; byte++)
            next[byte] = end += next[byte];
        for (uint32_t i = patch->end; i-- > patch->begin;) {
            to[--next[from[i].agent.id >> shift & 255]] = from[i];
        }
        wits_index_entry *sorted = to;
        to = from, from = sorted;
    }
    make_list(builder, patch);
    patch->kind = WITS_PATCH_PILE;
}

/* Cuts across the middle of the longer side. Entries touch every side of the box, so neither half
 * is empty. */
static wits_patch *make_split(builder *builder, wits_patch *patch) {
    wits_vector size = wits_subtract(patch->box.high, patch->box.low);
    bool tall = size.y > size.x;
    float low = tall ? patch->box.low.y : patch->box.low.x,
          high = tall ? patch->box.high.y : patch->box.high.x;
    float cut = fmaxf((low + high) / 2, nextafterf(low, high));

    wits_index_entry *loose = builder->loose;
    uint32_t second = patch->begin;
    for (uint32_t i = patch->begin, end = patch->end; i < end; i++) {
        bool is_first = (tall ? loose[i].position.y : loose[i].position.x) < cut;
        wits_swap_16(&loose[i], &loose[second]);
        second += is_first;
    }
    patch->kind = WITS_PATCH_SPLIT;
    patch->split = (wits_split){.halves = builder->next_patch, .axis = tall, .cut = cut};
    builder->next_patch += 2;
    wits_patch *halves = builder->index->patches.items + patch->split.halves;
    halves[0] = patch_of(loose, patch->begin, second);
    halves[1] = patch_of(loose, second, patch->end);
    return halves;
}

static void arrange(builder *builder, wits_patch *patch, int depth) {
    wits_box box = patch->box;
    bool may_split = depth < WITS_DEEPEST_PATCH && builder->next_patch + 2 <= builder->patch_limit;
    if (patch->end - patch->begin <= LONGEST_LIST) {
        make_list(builder, patch);
    } else if (box.low.x == box.high.x && box.low.y == box.high.y) {
        make_pile(builder, patch);
    } else if (!make_grid(builder, patch, may_split)) {
        wits_patch *halves = make_split(builder, patch);
        arrange(builder, &halves[0], depth + 1);
        arrange(builder, &halves[1], depth + 1);
    }
}

static void end_at(wits_index *index, uint32_t count) {
    index->entries.count = count;
    for (uint32_t i = 0; i < WITS_PADDING; i++) index->entries.items[count + i] = WITS_GAP;
}

/* The patch's entries are in `loose`, and become the last of the index. A few stay a tail. */
static void add_layer(wits_index *index, wits_index_entry *loose, wits_patch whole) {
    uint32_t root = whole.begin / WITS_ENTRIES_PER_PATCH;
    builder builder = {index, loose, root + 1, whole.end / WITS_ENTRIES_PER_PATCH};
    end_at(index, whole.end);
    if (whole.end - whole.begin <= LONGEST_LIST) {
        make_list(&builder, &whole);
        index->tail = whole.begin;
        return;
    }
    index->patches.items[root] = whole;
    arrange(&builder, &index->patches.items[root], 0);
    WITS_ASSERT(index->layers < WITS_MOST_LAYERS);
    index->roots[index->layers++] = root;
    index->tail = whole.end;
}

/* Makes one layer of the tail and of the layers that are not much bigger, and closes their gaps. */
static void absorb_tail(wits_index *index, wits_index_entry *loose) {
    uint32_t begin = index->tail, end = index->entries.count;
    for (; index->layers > 0; index->layers--) {
        const wits_patch *last = &index->patches.items[index->roots[index->layers - 1]];
        if (last->end - last->begin > (uint64_t)LAYER_RATIO * (end - begin)) break;
        begin = last->begin;
        index->gaps -= last->gaps;
    }
    uint32_t kept = begin;
    for (uint32_t i = begin; i < end; i++) {
        loose[kept] = index->entries.items[i];
        kept += !isnan(loose[kept].position.x);
    }
    add_layer(index, loose, patch_of(loose, begin, kept));
}

/* Room for the worst case, so that memory does not depend on where the entries are. */
static bool reserve(wits_index *index, const wits_allocator *allocator, wits_scratch *scratch,
                    size_t count) {
    return WITS_RESERVE(allocator, &index->entries, count + WITS_PADDING) &&
           WITS_RESERVE(allocator, &index->starts, count) &&
           WITS_RESERVE(allocator, &index->patches, count / WITS_ENTRIES_PER_PATCH) &&
           WITS_RESERVE(allocator, scratch, count);
}

void wits_index_release(wits_index *index, const wits_allocator *allocator) {
    WITS_RELEASE(allocator, &index->entries);
    WITS_RELEASE(allocator, &index->starts);
    WITS_RELEASE(allocator, &index->patches);
}

bool wits_index_build(wits_index *index, const wits_space *space, const uint32_t *slots,
                      uint32_t count, wits_scratch *scratch) {
    if (!reserve(index, space->allocator, scratch, count)) return false;
    wits_index_entry *loose = scratch->items;
    wits_box box = NOWHERE;
    for (uint32_t i = 0; i < count; i++) {
        wits_index_entry entry = wits_entry_of(space, slots[i]);
        box = including(box, entry.position);
        loose[i] = entry;
    }
    index->layers = index->gaps = 0;
    add_layer(index, loose, (wits_patch){.box = box, .end = count});
    return true;
}

bool wits_index_insert(wits_index *index, const wits_allocator *allocator, wits_index_entry entry,
                       wits_scratch *scratch) {
    uint32_t count = index->entries.count + 1;
    if (!reserve(index, allocator, scratch, count)) return false;
    index->entries.items[count - 1] = entry;
    end_at(index, count);
    if (count - index->tail > LONGEST_LIST) absorb_tail(index, scratch->items);
    return true;
}

static wits_index_entry *find_between(wits_index *index, uint32_t begin, uint32_t end,
                                      uint32_t id) {
    for (wits_index_entry *each = index->entries.items + begin; begin < end; begin++, each++) {
        if (each->agent.id == id && !isnan(each->position.x)) return each;
    }
    return NULL;
}

static wits_index_entry *find_in_leaf(wits_index *index, const wits_patch *leaf,
                                      wits_index_entry entry) {
    uint32_t begin = leaf->begin, end = leaf->end;
    if (leaf->kind == WITS_PATCH_GRID) {
        const uint32_t *starts = index->starts.items + begin + cell_of(leaf, entry.position);
        begin = starts[0], end = starts[1];
    }
    while (leaf->kind == WITS_PATCH_PILE && end - begin > 1) {
        uint32_t middle = begin + (end - begin) / 2;
        if (index->entries.items[middle].agent.id <= entry.agent.id) begin = middle;
        else end = middle;
    }
    return find_between(index, begin, end, entry.agent.id);
}

static bool remove_from(wits_index *index, uint32_t patch_number, wits_index_entry entry) {
    wits_patch *patch = &index->patches.items[patch_number];
    if (!wits_is_inside(patch->box, entry.position)) return false;

    bool removed;
    if (patch->kind == WITS_PATCH_SPLIT) {
        removed = remove_from(index, patch->split.halves, entry) ||
                  remove_from(index, patch->split.halves + 1, entry);
    } else {
        wits_index_entry *found = find_in_leaf(index, patch, entry);
        if (found) found->position.x = NAN; /* the id stays, to keep a pile in order */
        removed = found != NULL;
    }
    patch->gaps += removed;
    return removed;
}

bool wits_index_remove(wits_index *index, wits_index_entry entry) {
    for (uint32_t layer = 0; layer < index->layers; layer++) {
        if (!remove_from(index, index->roots[layer], entry)) continue;
        index->gaps++;
        return true;
    }
    uint32_t count = index->entries.count;
    wits_index_entry *found = find_between(index, index->tail, count, entry.agent.id);
    if (!found) return false;
    *found = index->entries.items[count - 1];
    end_at(index, count - 1);
    return true;
}
