/* Paths and distances. */
#include "core/world/paths.h"

#include "api/api.h"
#include "core/world/body.h"

static bool read_desc(wits_api *api, const wits_path_desc *given, wits_path_query *query) {
    wits_path_desc desc = {0};
    wits_costs costs = 0;
    if (!WITS_READ(api, wits_path_desc, &desc, given, 0) ||
        !wits_need_point(api, desc.from, "wits_path_desc.from") ||
        !wits_need_point(api, desc.to, "wits_path_desc.to") ||
        !wits_need_number(api, desc.radius, &WITS_SIZE, "wits_path_desc.radius") ||
        !wits_need_costs(api, desc.costs, desc.cost_count, &costs))
        return false;
    if (desc.radius == 0) desc.radius = wits_default_body_settings().body.radius;
    *query = (wits_path_query){desc.from, desc.to, {desc.radius, costs}, .partial = desc.partial};
    return true;
}

wits_status wits_find_path(wits_world *world, const wits_path_desc *desc, wits_vector *points,
                           size_t capacity, wits_path_info *info) {
    wits_api *api = wits_api_of(world);
    wits_path_query query;
    if (!wits_need(api, info, "info") || !wits_need_array(api, points, capacity, "points") ||
        !read_desc(api, desc, &query))
        return wits_status_of(api, false);
    wits_path path;
    wits_status status = wits_world_find_path(world, query, &path);
    if (status == WITS_UNREACHABLE) wits_set_error(api, status, "no path leads there");
    if (!wits_need_memory(api, status != WITS_NO_MEMORY) || status != WITS_OK) return status;
    for (size_t i = 0; i < path.count && i < capacity; i++) points[i] = path.points[i];
    *info = (wits_path_info){path.count, path.length, path.cost, path.partial};
    return WITS_OK;
}

wits_status wits_get_distances(wits_world *world, const wits_path_desc *desc, double range,
                               const wits_vector *points, size_t count, double *costs) {
    wits_api *api = wits_api_of(world);
    wits_path_query query;
    if (!wits_need_array(api, points, count, "points") ||
        !wits_need_array(api, costs, count, "costs") ||
        !wits_need_number(api, range, &WITS_EXTENT, "range") || !read_desc(api, desc, &query))
        return wits_status_of(api, false);
    for (size_t i = 0; i < count; i++)
        if (!wits_need_point(api, points[i], "each of the points")) return api->status;
    wits_distances *field = wits_world_measure(
        world, &(wits_distances_query){query.from, query.walker, .range = range});
    if (!wits_need_memory(api, field != NULL)) return api->status;
    for (size_t i = 0; i < count; i++) costs[i] = wits_distances_at(field, points[i]);
    wits_distances_clear(field);
    return WITS_OK;
}
