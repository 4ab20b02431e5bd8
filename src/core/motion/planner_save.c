/* The searches and fields that the planner has under way, in a saved game. */
#include <float.h>

#include "core/motion/path_planner.h"
#include "core/nav/save.h"
#include "core/nav/search_save.h"

/* Ticks, versions and efforts, which are only compared and added to. */
static uint64_t transfer_counter(wits_archive *archive, uint64_t value) {
    return wits_archive_uint(archive, value, UINT64_MAX);
}

/* A searcher who no longer waits is as good as none. */
static void transfer_search(wits_archive *archive, wits_motion *motion) {
    wits_path_planner *planner = motion->planner;
    if (!wits_archive_bool(archive, planner->search != NULL)) return;
    if (!planner->search) planner->search = wits_path_search_create(motion->space->allocator);
    if (!wits_archive_check_memory(archive, planner->search != NULL)) return;
    wits_path_search_transfer_landmarks(archive, planner->search, motion->level);

    uint32_t slot = planner->searcher;
    if (!wits_archive_bool(archive,
                           slot != WITS_NO_SLOT && wits_is_in(motion, WITS_TO_SEARCH, slot)))
        return;
    slot = wits_archive_uint32(archive, slot);
    bool waits = slot < motion->blocks * WITS_BLOCK && wits_is_in(motion, WITS_TO_SEARCH, slot);
    if (!wits_archive_check(archive, waits, "the search for a path")) return;
    planner->searcher = slot;
    planner->search_version = transfer_counter(archive, planner->search_version);
    wits_path_search_transfer(archive, planner->search, motion->level, motion->movers[slot].costs);
}

static void transfer_goal(wits_archive *archive, wits_shared_goal *goal) {
    goal->point = wits_archive_vector(archive, goal->point, FLT_MAX);
    goal->agent = wits_archive_uint32(archive, goal->agent);
    goal->radius = wits_archive_float(archive, goal->radius, 0, FLT_MAX);
    goal->costs = transfer_counter(archive, goal->costs);
}

static void transfer_demand(wits_archive *archive, wits_demand *demand) {
    if (!(demand->asked = wits_archive_uint32(archive, demand->asked))) return;
    transfer_goal(archive, &demand->goal);
    demand->since = transfer_counter(archive, demand->since);
    demand->effort = transfer_counter(archive, demand->effort);
    demand->answered = wits_archive_uint32(archive, demand->answered);
    demand->farthest = wits_archive_float(archive, demand->farthest, 0, INFINITY);
}

static void transfer_distances(wits_archive *archive, wits_motion *motion, wits_distances **field,
                               wits_costs costs, const uint8_t *tolls) {
    if (!*field) *field = wits_distances_create(motion->space->allocator);
    if (wits_archive_check_memory(archive, *field != NULL))
        wits_distances_transfer(archive, *field, motion->level, costs, tolls);
}

static void transfer_shared_field(wits_archive *archive, wits_motion *motion,
                                  wits_shared_field *field) {
    if (!(field->in_use = wits_archive_bool(archive, field->in_use))) return;
    transfer_goal(archive, &field->goal);
    field->costs = wits_transfer_costs(archive, motion->level, field->costs);
    if (archive->reading) wits_level_hold_costs(motion->level, field->costs);
    field->origin = wits_archive_vector(archive, field->origin, FLT_MAX);
    field->level_version = transfer_counter(archive, field->level_version);
    field->made = transfer_counter(archive, field->made);
    field->used = transfer_counter(archive, field->used);
    transfer_distances(archive, motion, &field->distances, field->costs, NULL);
}

/* The field serves only one round, on one level, and while some body has its costs. */
static void transfer_jam_field(wits_archive *archive, wits_motion *motion) {
    wits_congestion *congestion = &motion->planner->congestion;
    wits_distances_query *query = &congestion->query;
    bool serves = congestion->is_rerouting && congestion->has_field &&
                  congestion->level_version == motion->level->version &&
                  wits_level_costs(motion->level, (wits_costs)query->walker.costs);
    if (!wits_archive_bool(archive, serves) ||
        !wits_archive_check(archive, congestion->tolls.items != NULL, "the tolls"))
        return;
    congestion->has_field = true;
    congestion->level_version = motion->level->version;
    congestion->field_effort = wits_archive_uint32(archive, congestion->field_effort);
    query->origin = wits_archive_vector(archive, query->origin, FLT_MAX);
    query->walker.radius = wits_archive_float(archive, query->walker.radius, 0, FLT_MAX);
    wits_costs costs = wits_transfer_costs(archive, motion->level, (wits_costs)query->walker.costs);
    query->walker.costs = costs;
    transfer_distances(archive, motion, &congestion->field, costs, congestion->tolls.items);
}

void wits_transfer_searches(wits_archive *archive, wits_motion *motion) {
    if (!motion->walls || archive->failed) return;
    wits_shared_fields *shared = &motion->planner->fields;
    transfer_search(archive, motion);
    for (int i = 0; i < WITS_DEMAND_BUCKETS; i++) transfer_demand(archive, &shared->demands[i]);
    for (int i = 0; i < WITS_MOST_SHARED_FIELDS; i++)
        transfer_shared_field(archive, motion, &shared->fields[i]);
    transfer_jam_field(archive, motion);
}
