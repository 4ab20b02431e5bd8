/* Shortest eight-way paths between cell centres, cutting no corner. */
#ifndef WITS_NAV_PATHS_H
#define WITS_NAV_PATHS_H

#include "core/nav/walls.h"

/* The start's centre, each cell where the path turns, and the goal's centre. The points belong to
 * the walls, and last until the next search. */
typedef struct wits_path {
    const wits_vector *points;
    uint32_t count;
    double length;
    uint32_t effort; /* a repeatable measure of the search's work: about one for each 50 ns */
} wits_path;

/* WITS_OK or WITS_UNREACHABLE (also when either end is in a wall), known without a search. */
wits_status wits_path_exists(wits_walls *walls, wits_vector from, wits_vector to);
wits_status wits_path_find(wits_walls *walls, wits_vector from, wits_vector to, wits_path *path);

#endif
