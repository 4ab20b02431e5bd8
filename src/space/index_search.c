/* Leads a search through the parts of an index that can matter to it, nearest parts first. */
#include "space/index.h"

/* Columns and rows of a grid, inclusive. */
typedef struct window {
    int32_t left, top, right, bottom;
} window;

static float clamp(float value, float low, float high) {
    value = value > low ? value : low;
    return value < high ? value : high;
}

static int32_t least(int32_t a, int32_t b) {
    return a < b ? a : b;
}

static int32_t most(int32_t a, int32_t b) {
    return a > b ? a : b;
}

static wits_vector nearest_in(wits_box box, wits_vector point) {
    return (wits_vector){clamp(point.x, box.low.x, box.high.x),
                         clamp(point.y, box.low.y, box.high.y)};
}

static double squared_distance_to(const wits_patch *patch, wits_vector point) {
    return wits_squared_distance(nearest_in(patch->box, point), point);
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
    wits_vector entrance = nearest_in(grid->box, centre);
    double gap_x = (double)entrance.x - centre.x, gap_y = (double)entrance.y - centre.y;
    double limit = search->limit * (1 + 1e-12); /* more than rounding can take away */
    double reach_x = sqrt(limit - gap_y * gap_y), reach_y = sqrt(limit - gap_x * gap_x);
    return (window){wits_column_of(grid, clamp((float)(centre.x - reach_x), low.x, high.x)),
                    wits_row_of(grid, clamp((float)(centre.y - reach_y), low.y, high.y)),
                    wits_column_of(grid, clamp((float)(centre.x + reach_x), low.x, high.x)),
                    wits_row_of(grid, clamp((float)(centre.y + reach_y), low.y, high.y))};
}

static window overlap(window a, window b) {
    return (window){most(a.left, b.left), most(a.top, b.top), least(a.right, b.right),
                    least(a.bottom, b.bottom)};
}

static bool covers(window a, window b) {
    return a.left <= b.left && a.top <= b.top && a.right >= b.right && a.bottom >= b.bottom;
}

static inline void search_window(const wits_index *index, const wits_patch *grid, window part,
                                 wits_search *search) {
    if (part.left > part.right || part.top > part.bottom) return;
    uint32_t first = grid->begin + (uint32_t)(part.top * grid->columns + part.left);
    wits_cells cells = {.starts = index->starts.items + first,
                        .columns = (uint32_t)(part.right - part.left + 1),
                        .rows = (uint32_t)(part.bottom - part.top + 1),
                        .stride = (uint32_t)grid->columns};
    wits_search_cells(search, index->entries.items, &cells);
}

static void search_frame(const wits_index *index, const wits_patch *grid, window outer, window hole,
                         wits_search *search) {
    hole = overlap(hole, outer);
    search_window(index, grid, (window){outer.left, outer.top, outer.right, hole.top - 1}, search);
    search_window(index, grid, (window){outer.left, hole.top, hole.left - 1, hole.bottom}, search);
    search_window(index, grid, (window){hole.right + 1, hole.top, outer.right, hole.bottom},
                  search);
    search_window(index, grid, (window){outer.left, hole.bottom + 1, outer.right, outer.bottom},
                  search);
}

static window around(int32_t column, int32_t row, int32_t margin) {
    return (window){column - margin, row - margin, column + margin, row + margin};
}

/* Starts with about as many cells as should fill the search, and widens until nothing is left. */
static void search_grid(const wits_index *index, const wits_patch *grid, wits_search *search) {
    window needed = window_in_range(grid, search);
    if (search->capacity >= grid->end - grid->begin) {
        search_window(index, grid, needed, search);
        return;
    }
    wits_vector entrance = nearest_in(grid->box, search->centre);
    int32_t column = wits_column_of(grid, entrance.x), row = wits_row_of(grid, entrance.y);
    int32_t margin = 1 + (int32_t)sqrtf((float)search->capacity / 8);
    window seen = overlap(needed, around(column, row, margin));
    search_window(index, grid, seen, search);
    while (!covers(seen, needed)) {
        wits_search_narrow(search);
        needed = window_in_range(grid, search);
        if (covers(seen, needed)) return;
        margin *= 2;
        window wider = overlap(needed, around(column, row, margin));
        search_frame(index, grid, wider, seen, search);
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

static void search_patch(const wits_index *index, const wits_patch *patch, wits_search *search);

static void search_fork(const wits_index *index, const wits_patch *fork, wits_search *search) {
    const wits_patch *halves = index->patches.items + fork->halves;
    double distances[] = {squared_distance_to(&halves[0], search->centre),
                          squared_distance_to(&halves[1], search->centre)};
    int near = distances[1] < distances[0], far = !near;
    if (distances[near] <= search->limit) search_patch(index, &halves[near], search);
    if (distances[far] <= search->limit) wits_search_narrow(search);
    if (distances[far] <= search->limit) search_patch(index, &halves[far], search);
}

/* The patch is within the search's limit. */
static void search_patch(const wits_index *index, const wits_patch *patch, wits_search *search) {
    if (search->goal == WITS_FIND_COUNT && is_wholly_in_range(patch, search)) {
        search->count += patch->end - patch->begin - patch->gaps;
        return;
    }
    switch (patch->kind) {
    case WITS_PATCH_GRID: search_grid(index, patch, search); break;
    case WITS_PATCH_FORK: search_fork(index, patch, search); break;
    case WITS_PATCH_PILE: search_pile(index, patch, search); break;
    case WITS_PATCH_LIST:
        wits_search_span(search, index->entries.items, patch->begin, patch->end);
        break;
    }
}

void wits_index_search(const wits_index *index, wits_search *search) {
    for (uint32_t layer = 0; layer < index->layers; layer++) {
        const wits_patch *root = &index->patches.items[index->roots[layer]];
        if (layer > 0) wits_search_narrow(search);
        if (squared_distance_to(root, search->centre) <= search->limit)
            search_patch(index, root, search);
    }
    if (index->tail < index->entries.count) {
        wits_search_span(search, index->entries.items, index->tail, index->entries.count);
    }
}
