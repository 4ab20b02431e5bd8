#include "core/nav/plain_view.h"

#include <stdlib.h>

#include "core/nav/walls_private.h"

/* The part of a row's span that no wall separates from the eye, whose own column is free. */
static wits_cell_range narrowed(const wits_bit_rows *rows, wits_cell_range span,
                                wits_grid_node eye) {
    for (int32_t wall;
         (wall = wits_bit_rows_next(rows, span.first, span.last, eye.y, true)) <= span.last;) {
        if (wall > eye.x) span.last = wall - 1;
        else span.first = wall + 1;
    }
    return span;
}

/* Goes up or down from the eye's row until a wall is straight ahead. Returns the last row. */
static int32_t sweep(wits_plain_view *view, const wits_walls *walls, wits_grid_node eye,
                     int32_t step) {
    wits_cell_range span = wits_range_overlap(wits_area_round(eye, WITS_PLAIN_VIEW_REACH).columns,
                                              (wits_cell_range){0, walls->extent.width - 1});
    int32_t offset = 0, left = walls->extent.left;
    for (; abs(offset) <= WITS_PLAIN_VIEW_REACH; offset += step, eye.y += step) {
        if (wits_bit_rows_get(&walls->rows, eye.x, eye.y)) break;
        span = narrowed(&walls->rows, span, eye);
        view->columns[WITS_PLAIN_VIEW_REACH + offset] =
            (wits_cell_range){left + span.first, left + span.last};
    }
    return view->eye_row + offset - step;
}

void wits_plain_view_find(wits_plain_view *view, const wits_walls *walls, wits_vector eye) {
    wits_cell cell = wits_cell_at(walls->cell, eye);
    view->eye_row = cell.row;
    view->rows = (wits_cell_range){1, 0};
    if (!wits_extent_covers(walls->extent, cell)) return;
    wits_grid_node node = {cell.column - walls->extent.left, cell.row - walls->extent.top};
    view->rows.first = sweep(view, walls, node, -1);
    view->rows.last = sweep(view, walls, node, 1);
}
