/* Leads a search through the parts of an index that can matter to it, nearest parts first. */
#include "core/base/geometry.h"
#include "core/space/index.h"

enum { SMALL_WINDOW = 64 };            /* cells that are quicker to scan than to think about */
static const double SLACK = 1 + 1e-12; /* more than rounding takes from a squared distance */

/* Columns and rows of a grid, inclusive. */
typedef struct window {
    int32_t left, top, right, bottom;
} window;

static int32_t least(int32_t a, int32_t b) {
    return a < b ? a : b;
}

static int32_t most(int32_t a, int32_t b) {
    return a > b ? a : b;
}

static double squared_distance_to(const wits_patch *patch, wits_vector point) {
    return wits_squared_distance(wits_confine(point, patch->box), point);
}

static bool is_wholly_in_range(const wits_patch *patch, const wits_search *search) {
    wits_vector low = patch->box.low, high = patch->box.high, centre = search->centre;
    wits_vector corner = {(double)centre.x - low.x > (double)high.x - centre.x ? low.x : high.x,
                          (double)centre.y - low.y > (double)high.y - centre.y ? low.y : high.y};
    return wits_squared_distance(corner, centre) <= search->limit;
}

/* The cells that the search's circle may touch. From outside the grid, only a cap of it does. */
static inline window window_in_range(const wits_patch *grid, const wits_search *search) {
    wits_vector centre = search->centre, low = grid->box.low, high = grid->box.high;
    wits_vector nearest_point = wits_confine(centre, grid->box);
    double gap_x = (double)nearest_point.x - centre.x, gap_y = (double)nearest_point.y - centre.y;
    double limit = search->limit * SLACK;
    double reach_x = sqrt(limit - gap_y * gap_y), reach_y = sqrt(limit - gap_x * gap_x);
    return (window){wits_column_of(grid, wits_clamp((float)(centre.x - reach_x), low.x, high.x)),
                    wits_row_of(grid, wits_clamp((float)(centre.y - reach_y), low.y, high.y)),
                    wits_column_of(grid, wits_clamp((float)(centre.x + reach_x), low.x, high.x)),
                    wits_row_of(grid, wits_clamp((float)(centre.y + reach_y), low.y, high.y))};
}

static window overlap(window a, window b) {
    return (window){most(a.left, b.left), most(a.top, b.top), least(a.right, b.right),
                    least(a.bottom, b.bottom)};
}

static bool covers(window a, window b) {
    return a.left <= b.left && a.top <= b.top && a.right >= b.right && a.bottom >= b.bottom;
}

static wits_cells cells_of(const wits_index *index, const wits_patch *grid, window part) {
    uint32_t first = grid->begin + (uint32_t)(part.top * grid->columns + part.left);
    return (wits_cells){.starts = index->starts.items + first,
                        .columns = (uint32_t)(part.right - part.left + 1),
                        .rows = (uint32_t)(part.bottom - part.top + 1),
                        .stride = (uint32_t)grid->columns};
}

static inline void search_window(const wits_index *index, const wits_patch *grid, window part,
                                 wits_search *search) {
    wits_cells cells = cells_of(index, grid, part);
    wits_search_cells(search, index->entries.items, &cells);
}

static bool is_empty(wits_cells cells) {
    for (uint32_t row = 0; row < cells.rows; row++, cells.starts += cells.stride) {
        if (cells.starts[0] != cells.starts[cells.columns]) return false;
    }
    return true;
}

/* Never more than the distance to an entry there. */
static double squared_distance_to_window(const wits_patch *grid, window part, wits_vector point) {
    double scale = grid->cells_per_metre, error = wits_cell_error(grid);
    double column = ((double)point.x - grid->box.low.x) * scale;
    double row = ((double)point.y - grid->box.low.y) * scale;
    double across = fmax(0, fmax(part.left - column, column - part.right - 1) - error);
    double down = fmax(0, fmax(part.top - row, row - part.bottom - 1) - error);
    return (across * across + down * down) / (scale * scale * SLACK);
}

/* Takes a large window in halves, the nearer first, to pass over what is empty or out of range. */
static void explore(const wits_index *index, const wits_patch *grid, window part,
                    wits_search *search) {
    if (part.left > part.right || part.top > part.bottom) return;
    wits_cells cells = cells_of(index, grid, part);
    if (cells.columns * cells.rows <= SMALL_WINDOW) {
        wits_search_cells(search, index->entries.items, &cells);
        return;
    }
    if (is_empty(cells)) return;
    window halves[] = {part, part};
    if (cells.columns > cells.rows)
        halves[1].left = (halves[0].right = (part.left + part.right) / 2) + 1;
    else halves[1].top = (halves[0].bottom = (part.top + part.bottom) / 2) + 1;
    double distances[] = {squared_distance_to_window(grid, halves[0], search->centre),
                          squared_distance_to_window(grid, halves[1], search->centre)};
    int near = distances[1] < distances[0];
    if (distances[near] <= search->limit) explore(index, grid, halves[near], search);
    wits_search_narrow(search);
    if (distances[!near] <= search->limit) explore(index, grid, halves[!near], search);
}

static void explore_frame(const wits_index *index, const wits_patch *grid, window outer,
                          window hole, wits_search *search) {
    hole = overlap(hole, outer);
    explore(index, grid, (window){outer.left, outer.top, outer.right, hole.top - 1}, search);
    explore(index, grid, (window){outer.left, hole.top, hole.left - 1, hole.bottom}, search);
    explore(index, grid, (window){hole.right + 1, hole.top, outer.right, hole.bottom}, search);
    explore(index, grid, (window){outer.left, hole.bottom + 1, outer.right, outer.bottom}, search);
}

static window around(int32_t column, int32_t row, int32_t margin) {
    return (window){column - margin, row - margin, column + margin, row + margin};
}

/* Whether all that matters is within so many cells of the centre's own, whatever the rounding. */
static bool is_limited_to(const wits_patch *grid, const wits_search *search, int32_t margin) {
    double cells = margin - wits_cell_error(grid);
    double scale = (double)grid->cells_per_metre * grid->cells_per_metre;
    return cells > 0 && search->limit * scale < cells * cells;
}

/* Starts with about as many cells as should fill the search, and widens until nothing is left. */
static void search_grid(const wits_index *index, const wits_patch *grid, wits_search *search) {
    int32_t margin = 1;
    if (search->capacity > 1)
        margin += (int32_t)sqrtf((float)(search->capacity - 1) * grid->cells_per_entry / 3);
    if (search->capacity >= grid->end - grid->begin || is_limited_to(grid, search, margin)) {
        search_window(index, grid, window_in_range(grid, search), search);
        return;
    }
    wits_vector nearest_point = wits_confine(search->centre, grid->box);
    int32_t column = wits_column_of(grid, nearest_point.x),
            row = wits_row_of(grid, nearest_point.y);
    window whole = {0, 0, grid->columns - 1, grid->rows - 1};
    window seen = overlap(whole, around(column, row, margin));
    search_window(index, grid, seen, search);
    for (;;) {
        wits_search_narrow(search);
        if (is_limited_to(grid, search, margin)) return;
        window needed = window_in_range(grid, search);
        if (covers(seen, needed)) return;
        margin *= 2;
        window wider = overlap(needed, around(column, row, margin));
        explore_frame(index, grid, wider, seen, search);
        seen = wider;
    }
}

/* The lowest ids win, so a search needs only as many as it can hold and the one it leaves out. */
static void search_pile(const wits_index *index, const wits_patch *pile, wits_search *search) {
    uint32_t end = pile->begin;
    for (uint32_t present = 0; end < pile->end && present <= search->capacity; end++) {
        present += !isnan(index->entries.items[end].position.x);
    }
    wits_search_span(search, index->entries.items, pile->begin, end);
}

static void search_leaf(const wits_index *index, const wits_patch *leaf, wits_search *search) {
    if (leaf->kind == WITS_PATCH_GRID) search_grid(index, leaf, search);
    else if (leaf->kind == WITS_PATCH_PILE) search_pile(index, leaf, search);
    else wits_search_span(search, index->entries.items, leaf->begin, leaf->end);
}

/* A patch put off until later, and a squared distance that none of its entries is within. */
typedef struct deferred_patch {
    const wits_patch *patch;
    double squared_distance;
} deferred_patch;

typedef struct patch_stack {
    deferred_patch items[WITS_DEEPEST_PATCH + 1];
    uint32_t count;
} patch_stack;

/* Takes the nearer half of each split down to a leaf, and puts the others off. From inside a split
 * the cut tells which that is; from outside, only the halves' boxes do. */
static const wits_patch *descend(const wits_index *index, const wits_patch *patch,
                                 wits_vector centre, patch_stack *later) {
    const float along[] = {centre.x, centre.y};
    while (patch->kind == WITS_PATCH_SPLIT) {
        const wits_patch *halves = index->patches.items + patch->split.halves;
        bool near = along[patch->split.axis] >= patch->split.cut;
        double gap = (double)along[patch->split.axis] - patch->split.cut, far_off = gap * gap;
        if (!wits_is_inside(patch->box, centre)) {
            double distances[] = {squared_distance_to(&halves[0], centre),
                                  squared_distance_to(&halves[1], centre)};
            near = distances[1] < distances[0];
            far_off = distances[!near];
        }
        later->items[later->count++] = (deferred_patch){&halves[!near], far_off};
        patch = &halves[near];
    }
    return patch;
}

/* False when the patch is out of range, or could be counted without looking inside. */
static inline bool must_search(const wits_patch *patch, wits_search *search) {
    if (squared_distance_to(patch, search->centre) > search->limit) return false;
    if (search->goal != WITS_FIND_COUNT || !is_wholly_in_range(patch, search)) return true;
    search->count += patch->end - patch->begin - patch->gaps;
    return false;
}

static void search_layer(const wits_index *index, const wits_patch *root, wits_search *search) {
    patch_stack later;
    later.items[0] = (deferred_patch){root, 0};
    for (later.count = 1; later.count > 0;) {
        deferred_patch next = later.items[--later.count];
        if (next.squared_distance > search->limit || !must_search(next.patch, search)) continue;
        const wits_patch *leaf = descend(index, next.patch, search->centre, &later);
        if (leaf != next.patch && !must_search(leaf, search)) continue;
        search_leaf(index, leaf, search);
        wits_search_narrow(search);
    }
}

void wits_index_search(const wits_index *index, wits_search *search) {
    for (uint32_t layer = 0; layer < index->layers; layer++) {
        search_layer(index, &index->patches.items[index->roots[layer]], search);
    }
    if (index->tail < index->entries.count) {
        wits_search_span(search, index->entries.items, index->tail, index->entries.count);
    }
}
