/* The cells that a point surely sees, because the rectangle between them holds no wall. Finding
 * them all costs about as much as two rays, and spares one for each. Other cells may be in sight
 * too. */
#ifndef WITS_NAV_PLAIN_VIEW_H
#define WITS_NAV_PLAIN_VIEW_H

#include "core/nav/bit_rows.h"
#include "core/nav/walls.h"

enum { WITS_PLAIN_VIEW_REACH = 48 }; /* cells */

typedef struct wits_plain_view {
    int32_t eye_row;
    wits_cell_range rows;
    wits_cell_range columns[2 * WITS_PLAIN_VIEW_REACH + 1]; /* the eye's row is in the middle */
} wits_plain_view;

void wits_plain_view_find(wits_plain_view *view, const wits_walls *walls, wits_vector eye);

static inline bool wits_plain_view_holds(const wits_plain_view *view, wits_cell cell) {
    if (cell.row < view->rows.first || cell.row > view->rows.last) return false;
    wits_cell_range columns = view->columns[cell.row - view->eye_row + WITS_PLAIN_VIEW_REACH];
    return cell.column >= columns.first && cell.column <= columns.last;
}

#endif
