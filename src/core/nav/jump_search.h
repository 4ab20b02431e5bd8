/* A* over jump points, for ground that costs the same everywhere and has few links. */
#ifndef WITS_NAV_JUMP_SEARCH_H
#define WITS_NAV_JUMP_SEARCH_H

#include "core/nav/bucket_queue.h"
#include "core/nav/goal.h"
#include "core/nav/trail.h"

/* Every jump point looks for a direct route to each link end, so they must be few. */
enum { WITS_MOST_JUMP_SEARCH_ENDS = 64 };

/* It starts with its allocator set, and the rest zero. The jump points belong to the grid. */
typedef struct wits_jump_search {
    const wits_allocator *allocator;
    bool is_immediate; /* it will finish in one run; set it before the start */
    wits_buckets queue;
    wits_link_steps link_steps;
    uint32_t last; /* the jump point that the best path so far leaves for the goal */
    uint64_t best;
    uint64_t work;
} wits_jump_search;

void wits_jump_search_release(wits_jump_search *search);

/* False without memory. */
bool wits_jump_search_start(wits_jump_search *search, const wits_ground *ground,
                            wits_grid_node start, const wits_path_goal *goal);
/* False if the grid has changed, been made anew or served another search since the start. */
bool wits_jump_search_is_intact(const wits_jump_search *search, const wits_ground *ground);
uint64_t wits_jump_search_effort(const wits_jump_search *search);
/* Goes on until the effort since the start is `limit`. A way that it finds is added to the trail,
 * from the goal back. There must be one. */
wits_path_status wits_jump_search_run(wits_jump_search *search, const wits_ground *ground,
                                      const wits_path_goal *goal, uint64_t limit,
                                      wits_trail *trail);

#endif
