/* The inside of a path search and of a distance field, which search_save.c needs too. */
#ifndef WITS_NAV_PATHS_PRIVATE_H
#define WITS_NAV_PATHS_PRIVATE_H

#include "core/nav/distances.h"
#include "core/nav/jump_search.h"
#include "core/nav/terrain_search.h"

/* A query's ends on its grid. */
typedef struct wits_path_plan {
    wits_grid_node start;
    wits_path_goal goal;
    bool partial;
    uint32_t effort;
} wits_path_plan;

struct wits_path_search {
    wits_allocator allocator;
    wits_path_query query;
    wits_path_plan plan;
    bool uses_jumps, shuns_jumps;
    uint64_t level_stamp;
    uint64_t effort; /* that the search proper has been charged so far */
    WITS_ARRAY(wits_disc) discs;
    WITS_ARRAY(wits_disc) closed; /* the discs, grown by the body's radius */
    WITS_ARRAY(double) scratch;
    wits_jump_search jumps;
    wits_terrain_search terrain;
    wits_trail trail;
};

/* Fills in `closed`. A disc that would cover the start or the goal is shrunk to leave it open. */
void wits_path_search_grow_discs(wits_path_search *search, const wits_grid *grid);

static inline bool wits_path_search_outlives_changes(const wits_path_search *search) {
    return !search->uses_jumps && !search->terrain.is_guided;
}

typedef enum wits_field_kind {
    WITS_FIELD_EMPTY,
    WITS_FIELD_OPEN_GROUND,
    WITS_FIELD_CELLS,
    WITS_FIELD_HALF_CELLS
} wits_field_kind;

/* It holds nothing of the level's, so it can be read after the level has changed or gone. */
struct wits_distances {
    wits_allocator allocator;
    wits_distances_query query;
    wits_field_kind kind;
    uint64_t level_stamp; /* when it was started */
    double cell;
    wits_extent extent;
    wits_node_search search;
    wits_trail trail;
};

wits_node_search_settings wits_distances_settings(const wits_distances_query *query,
                                                  wits_grid_node start);

#endif
