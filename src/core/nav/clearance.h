/* Where a body wider than a cell has room, on a lattice of half cells. Node 2x, 2y is the corner of
 * cell x, y, and lengths here are in half cells.
 *
 * The lattice holds the midpoint of every gap between walls, and the squared distance from a node
 * to a wall is a whole number. So all radii between two such distances fit the same gaps, and form
 * a class, which is named by the higher square: its clearance.
 *
 * The way through a tight, slanting gap between two corners passes between the nodes. So the nodes
 * along its middle line are opened too, and each stands for the nearest point of that line. */
#ifndef WITS_NAV_CLEARANCE_H
#define WITS_NAV_CLEARANCE_H

#include <math.h>

#include "core/nav/bit_rows.h"

/* The class of the bodies that fit in a cell, which need no lattice. */
enum { WITS_CELL_CLEARANCE = 1 };

typedef struct wits_lattice_point {
    double x, y;
} wits_lattice_point;

static inline double wits_lattice_distance(wits_lattice_point at, wits_grid_node node) {
    return sqrt((node.x - at.x) * (node.x - at.x) + (node.y - at.y) * (node.y - at.y));
}

/* The middle line of a gap. */
typedef struct wits_tight_gap {
    wits_grid_node middle;
    wits_grid_node across; /* from the middle to one of the two corners */
} wits_tight_gap;

/* A radius may pass a class's by this much, so that a float's rounding closes no gap. */
#define WITS_CLEARANCE_ROUNDING (1.0 / 4096)

static inline bool wits_fits_in_cell(double radius) {
    return radius - WITS_CLEARANCE_ROUNDING <= 1;
}

uint32_t wits_clearance_of(double radius);
/* The next class down from a wide one. */
uint32_t wits_clearance_below(uint32_t clearance);

/* Sets the nodes where the body has no room, in a tile that starts clear. */
void wits_clearance_mark(wits_tile *tile, const wits_bit_rows *cells, uint32_t clearance);
/* The nodes that depend on a cell. Some may lie outside the lattice. */
wits_area wits_clearance_area_round(uint32_t clearance, wits_grid_node cell);

/* Where a body stands at an open node. */
wits_lattice_point wits_clearance_spot(const wits_bit_rows *cells, uint32_t clearance,
                                       wits_grid_node node);

/* Lists the tight gaps that have a node in the area, and counts them. */
uint32_t wits_gaps_in(const wits_bit_rows *cells, uint32_t clearance, wits_area area,
                      wits_tight_gap *gaps, uint32_t capacity);
/* Where two middle lines cross. False if they are parallel. */
bool wits_gaps_meet(wits_tight_gap a, wits_tight_gap b, wits_lattice_point *point);
/* The point of the gap's middle line that is nearest to a node. */
wits_lattice_point wits_gap_project(wits_tight_gap gap, wits_grid_node node);

#endif
