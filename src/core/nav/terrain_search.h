/* The search for a path over ground of any cost. An easy path is found by plain A*. For the rest,
 * landmarks guide the search, and the path is then chosen among all the cheapest ways by a rule
 * that ignores them. So earlier searches with the same object change the effort, but never the
 * path. */
#ifndef WITS_NAV_TERRAIN_SEARCH_H
#define WITS_NAV_TERRAIN_SEARCH_H

#include "core/nav/landmarks.h"
#include "core/nav/node_search.h"

typedef enum wits_terrain_stage {
    WITS_SEARCHING_PLAINLY,
    WITS_FINDING_ALL_WAYS,
    WITS_MARKING_WAYS,
    WITS_CHOOSING_A_WAY
} wits_terrain_stage;

/* It starts with the allocators of `nodes` and `cache` set, and the rest zero. */
typedef struct wits_terrain_search {
    wits_node_search nodes; /* has the way, once it is found */
    wits_landmark_cache cache;
    wits_landmarks *landmarks; /* or NULL */
    bool is_guided;            /* by them */
    wits_node_search_settings settings;
    wits_path_goal reversed_goal;
    wits_terrain_stage stage;
    uint64_t plain_limit;    /* the effort at which plain A* gives up */
    uint64_t earlier_effort; /* from before `nodes` last started */
} wits_terrain_search;

void wits_terrain_search_release(wits_terrain_search *search);

/* These are as for a node search, which must have a goal. */
bool wits_terrain_search_start(wits_terrain_search *search, const wits_ground *ground,
                               const wits_node_search_settings *settings);
uint64_t wits_terrain_search_effort(const wits_terrain_search *search);
wits_path_status wits_terrain_search_run(wits_terrain_search *search, const wits_ground *ground,
                                         uint64_t limit);

/* What the node search runs with in the present stage. */
wits_node_search_settings wits_terrain_stage_settings(wits_terrain_search *search,
                                                      const wits_grid *grid);

#endif
