#include "core/motion/shared_fields.h"

#include "core/base/hash.h"
#include "core/motion/path_planner.h"
#include "core/motion/segments.h"

#define EFFORT_PER_CELL 0.4 /* of making a field */
#define TARGET_DRIFT 8 /* a field serves until its agent has gone a body's distance over this */

enum {
    EFFORT_PER_SPREAD = 4096,
    FEWEST_SHARERS = 8,
    DEMAND_TICKS = 120,  /* for how long searches count towards a field */
    OUTDATED_TICKS = 60, /* for how long a field outlives a change, with its stretches checked */
    FORGOTTEN_TICKS = 3600,
    IDLE_TICKS = 30 /* after which an unused field may go to another goal */
};

static void release_field(wits_shared_field *field, wits_level *level) {
    if (level) wits_level_release_costs(level, field->costs);
    wits_distances_destroy(field->distances);
    *field = (wits_shared_field){0};
}

void wits_shared_fields_release(wits_shared_fields *shared, wits_level *level) {
    for (int i = 0; i < WITS_MOST_SHARED_FIELDS; i++) release_field(&shared->fields[i], level);
    memset(shared, 0, sizeof *shared);
}

static bool is_outdated(const wits_motion *motion, const wits_shared_field *field) {
    return field->level_version != motion->level->version &&
           motion->ticks - field->made > OUTDATED_TICKS;
}

void wits_shared_fields_tidy(wits_motion *motion) {
    wits_shared_field *field =
        &motion->planner->fields.fields[motion->ticks % WITS_MOST_SHARED_FIELDS];
    if (!field->distances) return;
    if (is_outdated(motion, field)) field->in_use = false;
    if (motion->ticks - field->used >= FORGOTTEN_TICKS) release_field(field, motion->level);
}

static wits_shared_goal goal_of(const wits_motion *motion, uint32_t slot) {
    const wits_mover *mover = &motion->movers[slot];
    uint32_t agent = mover->task.target.agent.id;
    return (wits_shared_goal){.point = agent ? (wits_vector){0} : mover->destination,
                              .agent = agent,
                              .radius =
                                  wits_class_of_radius(motion->level, motion->space->radius[slot]),
                              .costs = motion->level->tables.items[mover->costs].hash};
}

static bool same_goal(const wits_shared_goal *a, const wits_shared_goal *b) {
    return wits_same(a->point, b->point) && a->agent == b->agent && a->radius == b->radius &&
           a->costs == b->costs;
}

/* NULL if there is none. */
static wits_shared_field *field_for(const wits_motion *motion, const wits_shared_goal *goal) {
    wits_shared_field *fields = motion->planner->fields.fields;
    for (int i = 0; i < WITS_MOST_SHARED_FIELDS; i++)
        if (fields[i].in_use && same_goal(&fields[i].goal, goal)) return &fields[i];
    return NULL;
}

/* Making a field ------------------------------------------------------------------------------- */

static wits_demand *bucket_of(const wits_motion *motion, const wits_shared_goal *goal) {
    uint64_t hash = wits_hash_number(wits_hash(goal->costs, goal->agent), goal->radius);
    hash = wits_hash_number(wits_hash_number(hash, goal->point.x), goal->point.y);
    return &motion->planner->fields.demands[(hash >> 32) % WITS_DEMAND_BUCKETS];
}

void wits_note_demand(wits_motion *motion, uint32_t slot) {
    wits_shared_goal goal = goal_of(motion, slot);
    wits_demand *demand = bucket_of(motion, &goal);
    bool is_recent = motion->ticks - demand->since < DEMAND_TICKS;
    bool is_same = same_goal(&demand->goal, &goal);
    /* Goals that share a bucket wear each other down, so the most popular keeps it. */
    if (!is_same && is_recent && demand->asked > 1) {
        demand->asked--;
        return;
    }
    if (!is_same || !is_recent) *demand = (wits_demand){.goal = goal, .since = motion->ticks};
    demand->asked++;
    demand->farthest =
        wits_most(demand->farthest, wits_distance(wits_motion_standpoint(motion, slot),
                                                  motion->movers[slot].destination));
}

static bool is_worth_a_field(const wits_motion *motion, const wits_demand *demand) {
    double across = 2 * demand->farthest / motion->cell;
    double cells =
        fmin(across, motion->level->extent.width) * fmin(across, motion->level->extent.height);
    return demand->asked >= FEWEST_SHARERS && demand->answered > 0 &&
           (double)demand->effort / demand->answered * demand->asked > cells * EFFORT_PER_CELL;
}

/* One that is not in use, or has been idle. NULL if all are busy. */
static wits_shared_field *spare_field(const wits_motion *motion) {
    wits_shared_field *fields = motion->planner->fields.fields, *oldest = fields;
    for (int i = 0; i < WITS_MOST_SHARED_FIELDS; i++) {
        if (!fields[i].in_use) return &fields[i];
        if (fields[i].used < oldest->used) oldest = &fields[i];
    }
    return motion->ticks - oldest->used > IDLE_TICKS ? oldest : NULL;
}

static void make_field(wits_motion *motion, uint32_t slot, const wits_shared_goal *goal) {
    wits_shared_field *field = field_for(motion, goal);
    if (!field) field = spare_field(motion);
    if (field && !field->distances)
        field->distances = wits_distances_create(motion->space->allocator);
    if (!field || !field->distances) return;
    wits_distances_query query = {motion->movers[slot].destination, wits_walker_of(motion, slot),
                                  .range = INFINITY, .towards = true,
                                  .most_points = WITS_SMALLEST_PATH};
    uint32_t effort = 0;
    wits_path_status status =
        wits_distances_start(field->distances, motion->level, &query, 1, &effort);
    motion->planner->budget -= effort;
    wits_level_hold_costs(motion->level, motion->movers[slot].costs);
    wits_level_release_costs(motion->level, field->costs);
    *field = (wits_shared_field){
        .goal = *goal,
        .costs = motion->movers[slot].costs,
        .distances = field->distances,
        .in_use = status == WITS_PATH_FOUND || status == WITS_PATH_UNFINISHED,
        .origin = query.origin,
        .level_version = motion->level->version,
        .made = motion->ticks,
        .used = motion->ticks,
    };
}

void wits_note_search(wits_motion *motion, uint32_t slot, uint32_t effort, bool finished) {
    wits_shared_goal goal = goal_of(motion, slot);
    wits_demand *demand = bucket_of(motion, &goal);
    if (motion->movers[slot].wants_detour || !same_goal(&demand->goal, &goal)) return;
    demand->effort += effort;
    demand->answered += finished;
    if (!is_worth_a_field(motion, demand)) return;
    make_field(motion, slot, &goal);
    *demand = (wits_demand){0};
}

void wits_spread_shared_field(wits_motion *motion, uint32_t slot) {
    wits_shared_goal goal = goal_of(motion, slot);
    wits_shared_field *field = field_for(motion, &goal);
    uint32_t effort = 1;
    if (wits_distances_resume(field->distances, motion->level, EFFORT_PER_SPREAD, &effort) ==
        WITS_PATH_NO_MEMORY)
        field->in_use = false;
    motion->planner->budget -= effort;
    field->made = motion->ticks;
}

/* Using a field -------------------------------------------------------------------------------- */

/* Whether the origin is near enough to where the agent is now. With one-way links, the way from the
 * agent to the origin says nothing of the way back. */
static bool is_near_enough(const wits_motion *motion, const wits_shared_field *field,
                           wits_vector target, double cost) {
    if (wits_same(field->origin, target)) return true;
    if (motion->level->links.count > 0 &&
        wits_walls_raycast(motion->walls, field->origin, target, NULL))
        return false;
    return wits_distances_at(field->distances, target) * TARGET_DRIFT < cost;
}

wits_path_status wits_shared_stretch(wits_motion *motion, uint32_t slot, wits_stretch *stretch) {
    wits_shared_goal goal = goal_of(motion, slot);
    wits_shared_field *field = field_for(motion, &goal);
    if (!field) return WITS_PATH_NO_WAY;
    wits_vector position = wits_motion_standpoint(motion, slot);
    wits_vector target = motion->movers[slot].destination;
    wits_path *path = &stretch->path;
    *path = (wits_path){0};
    wits_path_status status = wits_distances_path(field->distances, motion->level, position,
                                                  motion->space->radius[slot], path);
    motion->planner->budget -= path->effort;
    if (status == WITS_PATH_UNFINISHED) field->used = motion->ticks;
    if (status != WITS_PATH_FOUND) return status;
    if (!is_near_enough(motion, field, target, wits_distances_at(field->distances, position)))
        return WITS_PATH_NO_WAY;
    bool has_changed = field->level_version != motion->level->version;
    if (is_outdated(motion, field) || (has_changed && !wits_is_still_open(motion, slot, path))) {
        field->in_use = false;
        return WITS_PATH_NO_WAY;
    }
    /* A spot that stood in for the origin may no longer do so, though the way to it is open. */
    if (has_changed && !path->partial && !wits_same(path->end, field->origin))
        return WITS_PATH_NO_WAY;
    field->used = motion->ticks;
    stretch->is_last = !path->partial && wits_same(field->origin, target);
    stretch->rest = path->partial ? (float)wits_distances_at(field->distances, path->end) : 0;
    return WITS_PATH_FOUND;
}
