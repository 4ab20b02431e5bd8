/* Saves searches that are under way, so that a loaded world gets each path in the same tick as the
 * saved one. What the present level determines is worked out again on loading: a search over jump
 * points, landmarks, and fields. A field that has seen a change is spread again from the weights
 * that it had. The rest is saved node by node. */
#ifndef WITS_NAV_SEARCH_SAVE_H
#define WITS_NAV_SEARCH_SAVE_H

#include "core/base/archive.h"
#include "core/nav/distances.h"

/* Each writes, or reads into an object that has just been created. The level has a map. The
 * caller sees to `costs`, the table that the search or the field was started with. */
void wits_path_search_transfer_landmarks(wits_archive *archive, wits_path_search *search,
                                         const wits_level *level);
/* Follows the landmarks, for a search that is unfinished. */
void wits_path_search_transfer(wits_archive *archive, wits_path_search *search, wits_level *level,
                               wits_costs costs);
/* The field is not empty. `tolls` are those that it was started with. */
void wits_distances_transfer(wits_archive *archive, wits_distances *field, wits_level *level,
                             wits_costs costs, const uint8_t *tolls);

#endif
