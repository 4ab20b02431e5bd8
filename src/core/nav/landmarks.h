/* Estimates from landmarks (ALT, Goldberg and Harrelson 2005). Two nodes are at least as far apart
 * as their distances from a landmark differ, which allows for walls and terrain as a straight line
 * cannot. Measuring a landmark floods the map, so searches earn the effort for it by their own. */
#ifndef WITS_NAV_LANDMARKS_H
#define WITS_NAV_LANDMARKS_H

#include "core/nav/flood.h"
#include "core/nav/landmark_estimate.h"

enum { WITS_MOST_LANDMARK_SETS = 4 };

/* The landmarks for bodies of one width and table of costs. */
typedef struct wits_landmarks {
    uint64_t walker;                       /* a hash of those two; 0 while the set is free */
    WITS_ARRAY(wits_landmark_costs) costs; /* by wits_landmark_index */
    uint32_t count;                        /* of those that are ready */
    float greatest_cost;
    uint64_t searches; /* since measuring began */
    int64_t credit;    /* the effort that may go into measuring */

    /* Measuring goes in steps that depend only on the ground and on where each flood was asked for.
     * So a save holds just these, and the steps that are due are taken again after loading. */
    uint32_t nodes; /* of the grid; 0 until measuring begins */
    uint32_t steps, steps_due;
    wits_grid_node starts[WITS_MOST_LANDMARKS];

    /* The next landmark's flood, how much of it is in `costs`, and where the one after may go. */
    wits_flood flood;
    bool is_measuring;
    int32_t rows_copied;
    wits_grid_node remotest;
    float remoteness;
} wits_landmarks;

/* It starts with its allocator set, and the rest zero. */
typedef struct wits_landmark_cache {
    const wits_allocator *allocator;
    uint64_t level_stamp;
    uint32_t doublings; /* of the wait before a new set is measured */
    wits_landmarks sets[WITS_MOST_LANDMARK_SETS];
} wits_landmark_cache;

void wits_landmark_cache_release(wits_landmark_cache *cache);
/* The set for this ground, which is empty after any change to the level. NULL if there is no room
 * for it. It lasts until the next call. */
wits_landmarks *wits_landmarks_for(wits_landmark_cache *cache, const wits_ground *ground);

/* Notes the effort of a search that more landmarks might have saved. */
void wits_landmarks_earn(wits_landmarks *set, uint64_t effort);
/* Measures landmarks for the ground that `start` leads to, as far as the set's credit and `budget`
 * allow. Gives the effort that it took. Without memory, the set does with those that it has. */
uint64_t wits_landmarks_measure(wits_landmarks *set, const wits_ground *ground,
                                wits_grid_node start, uint64_t budget);

wits_landmark_estimate wits_landmarks_towards(const wits_landmarks *set, const wits_grid *grid,
                                              wits_grid_node goal);
/* A landmark beyond the goal rules out more ground than one behind the start, so it pays to search
 * towards the end that is nearer to the most telling one. */
bool wits_landmarks_favour_backward(const wits_landmarks *set, const wits_grid *grid,
                                    wits_grid_node start, wits_grid_node goal);

#endif
