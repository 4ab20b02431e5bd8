#include "core/nav/terrain_search.h"

/* Enough effort for a short path, and for a long one that meets nothing in its way. */
enum { PLAIN_EFFORT = 256, PLAIN_EFFORT_PER_STEP = 4 };

/* Where costs differ by more than this factor, rounding could be mistaken for a tie. */
static const double WIDEST_COST_RATIO = 1e5;

void wits_terrain_search_release(wits_terrain_search *search) {
    wits_node_search_release(&search->nodes);
    wits_landmark_cache_release(&search->cache);
}

static bool can_tell_ties(const wits_ground *ground) {
    const double *costs = wits_level_costs(ground->level, ground->costs);
    double dearest = wits_level_least_cost(ground->level, ground->costs) * WIDEST_COST_RATIO;
    for (uint32_t i = 0; i < ground->level->terrains.count; i++)
        if (costs[i] > dearest && costs[i] < INFINITY) return false;
    return true;
}

/* If some ground is cheaper than plain, the direct estimate is too low for any long path to be
 * easy. */
static uint64_t plain_limit_for(const wits_ground *ground, wits_grid_node start,
                                const wits_path_goal *goal) {
    if (goal->area.within > 0 || !can_tell_ties(ground)) return UINT64_MAX;
    if (wits_level_least_cost(ground->level, ground->costs) < 1) return PLAIN_EFFORT;
    return PLAIN_EFFORT + (uint64_t)(PLAIN_EFFORT_PER_STEP * wits_octile(start, goal->node));
}

bool wits_terrain_search_start(wits_terrain_search *search, const wits_ground *ground,
                               const wits_node_search_settings *settings) {
    search->settings = *settings;
    search->stage = WITS_SEARCHING_PLAINLY;
    search->plain_limit = plain_limit_for(ground, settings->start, settings->goal);
    search->earlier_effort = 0;
    search->landmarks = NULL;
    search->is_guided = false;
    return wits_node_search_start(&search->nodes, ground, settings);
}

uint64_t wits_terrain_search_effort(const wits_terrain_search *search) {
    return search->earlier_effort + wits_node_search_effort(&search->nodes);
}

static void use_landmarks(wits_terrain_search *search, const wits_grid *grid,
                          wits_node_search_settings *settings) {
    const wits_path_goal *goal = settings->goal;
    if (wits_landmarks_favour_backward(search->landmarks, grid, settings->start, goal->node)) {
        /* The goal's list of short cuts holds in one direction only. */
        search->reversed_goal = (wits_path_goal){settings->start, .step_cost = goal->step_cost,
                                                 .least_share = goal->least_share};
        settings->start = goal->node;
        settings->goal = &search->reversed_goal;
        settings->backward = true;
    }
    settings->landmarks = wits_landmarks_towards(search->landmarks, grid, settings->goal->node);
    settings->landmarks.suffices =
        wits_landmark_estimate_at(&settings->landmarks, settings->start) >
        2 * wits_goal_estimate(settings->goal, settings->start);
}

wits_node_search_settings wits_terrain_stage_settings(wits_terrain_search *search,
                                                      const wits_grid *grid) {
    wits_node_search_settings settings = search->settings;
    settings.keeps_ties =
        search->stage == WITS_FINDING_ALL_WAYS || search->stage == WITS_MARKING_WAYS;
    if (settings.keeps_ties && search->is_guided) use_landmarks(search, grid, &settings);
    return settings;
}

/* False without memory. */
static bool start_finding_all(wits_terrain_search *search, const wits_ground *ground,
                              uint64_t limit) {
    uint64_t effort = wits_terrain_search_effort(search);
    wits_landmarks *set = search->landmarks = wits_landmarks_for(&search->cache, ground);
    if (set && effort < limit)
        effort += wits_landmarks_measure(set, ground, search->settings.start, limit - effort);
    search->is_guided = set && set->count > 0;
    search->earlier_effort = effort;
    search->stage = WITS_FINDING_ALL_WAYS;
    wits_node_search_settings settings = wits_terrain_stage_settings(search, ground->grid);
    return wits_node_search_start(&search->nodes, ground, &settings);
}

wits_path_status wits_terrain_search_run(wits_terrain_search *search, const wits_ground *ground,
                                         uint64_t limit) {
    wits_node_search *nodes = &search->nodes;
    wits_path_status status;
    if (search->stage == WITS_SEARCHING_PLAINLY) {
        if (limit <= search->plain_limit) return wits_node_search_run(nodes, ground, limit);
        status = wits_node_search_run(nodes, ground, search->plain_limit);
        if (status != WITS_PATH_UNFINISHED) return status;
        if (!start_finding_all(search, ground, limit)) return WITS_PATH_NO_MEMORY;
    }
    limit = limit > search->earlier_effort ? limit - search->earlier_effort : 0;
    if (search->stage == WITS_FINDING_ALL_WAYS) {
        status = wits_node_search_run(nodes, ground, limit);
        if (status != WITS_PATH_FOUND) return status;
        if (search->landmarks)
            wits_landmarks_earn(search->landmarks, wits_node_search_effort(nodes));
        wits_node_search_start_marking(nodes);
        search->stage = WITS_MARKING_WAYS;
    }
    if (search->stage == WITS_MARKING_WAYS) {
        status = wits_node_search_mark(nodes, ground, limit);
        if (status != WITS_PATH_FOUND) return status;
        wits_node_search_confine(nodes, ground, &search->settings);
        search->stage = WITS_CHOOSING_A_WAY;
    }
    return wits_node_search_run(nodes, ground, limit);
}
