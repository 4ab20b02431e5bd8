#include "core/world/paths.h"

#include "core/base/geometry.h"
#include "core/nav/level.h"

static bool is_in_bounds(const wits_level *level, wits_vector point) {
    return wits_same(point, wits_confine(point, level->bounds));
}

wits_status wits_world_find_path(const wits_world *world, wits_path_query query, wits_path *path) {
    wits_level *level = world->level;
    bool falls_short = !is_in_bounds(level, query.to);
    if (!is_in_bounds(level, query.from) || (falls_short && !query.partial))
        return WITS_UNREACHABLE;
    query.to = wits_confine(query.to, level->bounds);
    if (!level->search) level->search = wits_path_search_create(&level->allocator);
    if (!level->search) return WITS_NO_MEMORY;
    wits_path_status status =
        wits_path_search_start(level->search, level, &query, WITS_NO_BUDGET, path);
    path->partial |= falls_short;
    if (status == WITS_PATH_NO_MEMORY) return WITS_NO_MEMORY;
    return status == WITS_PATH_FOUND ? WITS_OK : WITS_UNREACHABLE;
}

wits_distances *wits_world_measure(const wits_world *world, const wits_distances_query *query) {
    wits_level *level = world->level;
    if (!level->field) level->field = wits_distances_create(&level->allocator);
    if (!level->field) return NULL;
    wits_distances_clear(level->field);
    if (!is_in_bounds(level, query->origin) ||
        wits_distances_start(level->field, level, query, WITS_NO_BUDGET, &(uint32_t){0}) !=
            WITS_PATH_NO_MEMORY)
        return level->field;
    wits_distances_clear(level->field);
    return NULL;
}
