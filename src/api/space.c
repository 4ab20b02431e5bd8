/* Spatial queries. */
#include "api/api.h"

enum { FEW_NEIGHBOURS = 128 };

static bool read_query(wits_api *api, wits_query *query, const char *tag, wits_id except) {
    query->except = WITS_NO_SLOT;
    return wits_need_point(api, query->centre, "centre") &&
           wits_need_number(api, query->range, &WITS_EXTENT, "range") &&
           (!except || wits_need_agent(api, except, &query->except)) &&
           wits_need_tag(api, tag, &query->tag);
}

wits_status wits_nearest(wits_world *world, wits_vector centre, const char *tag, float range,
                         wits_id except, wits_id *nearest) {
    wits_api *api = wits_api_of(world);
    wits_query query = {.centre = centre, .range = range};
    if (!wits_need(api, nearest, "nearest") || !read_query(api, &query, tag, except))
        return wits_status_of(api, false);
    wits_neighbour found;
    *nearest = wits_space_nearest(&world->space, &query, &found) ? found.agent.id : 0;
    return WITS_OK;
}

static bool list_nearest(wits_api *api, const wits_query *query, wits_id *agents, uint32_t count) {
    wits_neighbour few[FEW_NEIGHBOURS], *found = few;
    if (count > FEW_NEIGHBOURS) found = wits_allocate(&api->allocator, count * sizeof *found);
    if (!wits_need_memory(api, found != NULL)) return false;
    wits_space_within(&api->world->space, query, found, count);
    for (uint32_t i = 0; i < count; i++) agents[i] = found[i].agent.id;
    if (found != few) wits_free(&api->allocator, found, count * sizeof *found);
    return true;
}

wits_status wits_within(wits_world *world, wits_vector centre, const char *tag, float range,
                        wits_id except, wits_id *agents, size_t capacity, size_t *count) {
    wits_api *api = wits_api_of(world);
    wits_query query = {.centre = centre, .range = range};
    if (!wits_need(api, count, "count") || !wits_need_array(api, agents, capacity, "agents") ||
        !read_query(api, &query, tag, except))
        return wits_status_of(api, false);
    uint32_t total = wits_space_count(&world->space, &query);
    uint32_t listed = total < capacity ? total : (uint32_t)capacity;
    if (listed > 0 && !list_nearest(api, &query, agents, listed)) return api->status;
    *count = total;
    return WITS_OK;
}
