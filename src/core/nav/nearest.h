/* Looking for the node that is nearest to a point. */
#ifndef WITS_NAV_NEAREST_H
#define WITS_NAV_NEAREST_H

#include "core/nav/clearance.h"

typedef struct wits_nearest_node {
    wits_lattice_point point;
    double distance; /* of the nearest so far; it starts as the range to look in */
    wits_grid_node node;
} wits_nearest_node;

static inline void wits_consider_node(wits_nearest_node *nearest, wits_grid_node node) {
    double distance = wits_lattice_distance(nearest->point, node);
    if (distance >= nearest->distance) return;
    nearest->distance = distance;
    nearest->node = node;
}

/* Of the nodes in the area whose bit is clear. False if there is none. */
bool wits_nearest_open_node(const wits_bit_rows *rows, wits_area area, wits_lattice_point point,
                            wits_grid_node *found);

#endif
