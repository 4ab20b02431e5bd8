/* Paths and distances for scripts and engines, which get their answers at once. */
#ifndef WITS_WORLD_PATHS_H
#define WITS_WORLD_PATHS_H

#include "core/nav/distances.h"
#include "core/world/world.h"

/* WITS_OK, WITS_UNREACHABLE or WITS_NO_MEMORY. The path lasts until the next call. */
wits_status wits_world_find_path(const wits_world *world, wits_path_query query, wits_path *path);

/* The world's one field for such questions, which the caller clears when it has read it. NULL
 * without memory. */
wits_distances *wits_world_measure(const wits_world *world, const wits_distances_query *query);

#endif
