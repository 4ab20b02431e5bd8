/* A body keeps its own copy of a path, and smooths it as it walks: it heads for the
 * farthest corner that it can reach in a straight line. */
#include "core/motion/path_following.h"

#include "core/base/assert.h"
#include "core/motion/orders.h"
#include "core/nav/paths.h"

enum {
    EFFORT_PER_TICK = 40000, /* about 2 ms */
    LEAST_EFFORT = 20,       /* what a search costs besides its own count */
    TICKS_BETWEEN_RECHECKS = 6
};

struct wits_body_path {
    uint32_t capacity, count, next;
    bool stale;           /* to be planned again when the budget allows */
    wits_vector points[]; /* the last is the destination as it was when the path was found */
};

static size_t path_size(uint32_t capacity) {
    return sizeof(wits_body_path) + capacity * sizeof(wits_vector);
}

void wits_body_path_free(const wits_allocator *allocator, wits_body_path *path) {
    if (path) wits_free(allocator, path, path_size(path->capacity));
}

/* NULL unless the body is heading for a corner. */
static wits_body_path *path_of(const wits_motion *motion, uint32_t slot) {
    const wits_mover *mover = &motion->movers[slot];
    return mover->goal_kind == WITS_GOAL_CORNER ? mover->extras->path : NULL;
}

void wits_drop_path(wits_motion *motion, uint32_t slot) {
    wits_mover *mover = &motion->movers[slot];
    mover->goal_kind = wits_needs_path(motion, &mover->task) ? WITS_GOAL_PENDING : WITS_GOAL_TARGET;
}

void wits_mark_path_stale(wits_motion *motion, uint32_t slot) {
    wits_body_path *path = path_of(motion, slot);
    if (path && motion->walls) path->stale = true;
    else wits_drop_path(motion, slot);
}

bool wits_path_fits_goal(const wits_motion *motion, uint32_t slot) {
    const wits_body_path *path = path_of(motion, slot);
    if (!path) return false;
    wits_vector goal = wits_goal(motion, slot), position = wits_space_position(motion->space, slot);
    return wits_distance(path->points[path->count - 1], goal) <=
           wits_most(1, wits_distance(position, goal) / 8);
}

const wits_vector *wits_motion_path(const wits_motion *motion, uint32_t slot, uint32_t *count) {
    const wits_body_path *path = path_of(motion, slot);
    *count = path ? path->count - path->next : 0;
    return path ? &path->points[path->next] : NULL;
}

float wits_distance_left(const wits_motion *motion, uint32_t slot) {
    wits_vector from = wits_space_position(motion->space, slot);
    uint32_t count;
    const wits_vector *corners = wits_motion_path(motion, slot, &count);
    if (!corners) return wits_distance(from, wits_goal(motion, slot));
    float left = 0;
    for (uint32_t i = 0; i < count; from = corners[i++]) left += wits_distance(from, corners[i]);
    return left;
}

/* Searches do not yet take discs, so the new path may be the old one. */
bool wits_plan_detour(wits_motion *motion, uint32_t slot, const wits_disc *discs, uint32_t count) {
    (void)discs, (void)count;
    wits_mark_path_stale(motion, slot);
    return true;
}

static bool can_see(const wits_motion *motion, uint32_t slot, wits_vector point) {
    return !wits_walls_raycast(motion->walls, wits_motion_standpoint(motion, slot), point, NULL);
}

/* Whether so large a share of the body would pass in a straight line. */
static bool can_pass(const wits_motion *motion, uint32_t slot, wits_vector point, float share) {
    return wits_walls_passable(motion->walls, wits_motion_standpoint(motion, slot), point,
                               wits_most(wits_path_radius(motion, slot) * share, 5e-4F));
}

static bool can_walk(const wits_motion *motion, uint32_t slot, wits_vector point) {
    return can_pass(motion, slot, point, 0.98F);
}

/* Sets the goal to the nearest spot to the destination where the body has room to stand. */
static void aim_at_free_spot(wits_motion *motion, uint32_t slot) {
    wits_reset_goal(motion, slot);
    wits_vector wanted = wits_goal(motion, slot), goal = wanted;
    if (wits_walls_contain(motion->walls, goal)) {
        if (motion->movers[slot].task.kind != WITS_ORDER_FOLLOW) return;
        goal = wits_walls_free_spot(motion->walls, motion->settings.bounds, goal);
        if (wits_walls_contain(motion->walls, goal)) return;
    }
    goal = wits_walls_push_out(motion->walls, goal, wits_path_radius(motion, slot));
    goal = wits_confine(goal, motion->settings.bounds);
    wits_put_goal(motion, slot, goal);
    motion->reach[slot] = wits_most(motion->reach[slot] - wits_distance(goal, wanted), 0);
}

static bool keep_path(wits_motion *motion, uint32_t slot, const wits_path *found) {
    wits_extras *extras = wits_extras_of(motion, slot);
    if (!extras) return false;
    uint32_t count = found->count + 1;
    if (!extras->path || extras->path->capacity < count) {
        uint32_t capacity = count + count / 2 + 4;
        wits_body_path *roomier = wits_allocate(motion->space->allocator, path_size(capacity));
        if (!roomier) return false;
        wits_body_path_free(motion->space->allocator, extras->path);
        extras->path = roomier;
        roomier->capacity = capacity;
    }
    wits_body_path *path = extras->path;
    path->count = count, path->next = 0, path->stale = false;
    for (uint32_t i = 0; i < found->count; i++) /* very thin bounds hold no centre */
        path->points[i] = wits_confine(found->points[i], motion->settings.bounds);
    path->points[found->count] = wits_goal(motion, slot);
    return true;
}

/* Finds a new path if the budget allows, and says whether it did. */
static bool plan(wits_motion *motion, uint32_t slot, int64_t *budget) {
    wits_mover *mover = &motion->movers[slot];
    wits_vector from = wits_motion_standpoint(motion, slot), to = wits_goal(motion, slot);
    if (wits_path_exists(motion->walls, from, to) != WITS_OK) {
        mover->goal_kind = WITS_GOAL_UNREACHABLE;
        return false;
    }
    if (mover->goal_kind == WITS_GOAL_UNREACHABLE) mover->goal_kind = WITS_GOAL_PENDING;
    if (can_walk(motion, slot, to)) {
        mover->goal_kind = WITS_GOAL_TARGET;
        return false;
    }
    if (*budget <= 0) return false;
    wits_path path = {0};
    bool found =
        wits_path_find(motion->walls, from, to, &path) == WITS_OK && keep_path(motion, slot, &path);
    mover->goal_kind = found ? WITS_GOAL_CORNER : WITS_GOAL_UNREACHABLE;
    *budget -= (int64_t)path.effort + LEAST_EFFORT;
    motion->next_searcher = slot + 1;
    return found;
}

static bool has_rounded_corner(const wits_motion *motion, uint32_t slot, const wits_body_path *path,
                               wits_vector after, bool recheck) {
    const wits_mover *mover = &motion->movers[slot];
    float distance =
        wits_distance(wits_space_position(motion->space, slot), path->points[path->next]);
    float step = wits_length(wits_velocity(motion, slot)) * motion->tick;
    if (distance <= (isinf(mover->acceleration) ? 1e-3F : wits_clamp(step, 1e-3F, 0.4F)))
        return true;
    /* In a crowd not everyone can stand on the corner, and sliding takes care of a graze. */
    if (distance < 1 && (mover->avoid != WITS_AVOID_NONE || mover->driven))
        return can_pass(motion, slot, after, 0.6F);
    return (recheck || distance < 1) && can_walk(motion, slot, after);
}

/* Moves on past the corners that are no longer needed, and aims at the first that is. */
static void advance_corner(wits_motion *motion, uint32_t slot, wits_body_path *path, bool recheck) {
    WITS_ASSERT(path->next < path->count && path->count <= path->capacity);
    wits_vector goal = wits_goal(motion, slot), position = wits_space_position(motion->space, slot);
    for (; path->next + 1 < path->count; path->next++, recheck = true)
        if (!has_rounded_corner(motion, slot, path, path->points[path->next + 1], recheck)) break;
    bool near_enough = wits_distance(position, goal) <= motion->reach[slot];
    if ((path->next + 1 == path->count || near_enough) && can_see(motion, slot, goal)) {
        motion->movers[slot].goal_kind = WITS_GOAL_TARGET;
        return;
    }
    if (path->next + 1 == path->count) path->stale = true; /* the target has gone round a corner */
    wits_put_goal(motion, slot, path->points[path->next]);
    motion->reach[slot] = 0;
}

static void follow_path(wits_motion *motion, uint32_t slot, int64_t *budget) {
    wits_mover *mover = &motion->movers[slot];
    aim_at_free_spot(motion, slot);
    wits_vector goal = wits_goal(motion, slot), position = wits_space_position(motion->space, slot);
    bool recheck = (motion->ticks + motion->space->id[slot]) % TICKS_BETWEEN_RECHECKS == 0;
    if (mover->goal_kind == WITS_GOAL_TARGET) {
        /* Nobody arrives through a wall. */
        bool ending = wits_distance(position, goal) <=
                      motion->reach[slot] + 2 * motion->speed[slot] * motion->tick;
        if (!(recheck || ending) || can_see(motion, slot, goal)) return;
        mover->goal_kind = WITS_GOAL_PENDING;
    }
    wits_body_path *path = path_of(motion, slot);
    if (path && recheck && !can_see(motion, slot, path->points[path->next])) path->stale = true;
    if (!path || path->stale || !wits_path_fits_goal(motion, slot))
        recheck |= plan(motion, slot, budget);
    path = path_of(motion, slot);
    if (path) advance_corner(motion, slot, path, recheck);
}

/* Starts after the last body to have had a search, so that everyone's turn comes. */
void wits_follow_paths(wits_motion *motion) {
    int64_t budget = EFFORT_PER_TICK;
    uint32_t first_block = motion->next_searcher / WITS_BLOCK;
    uint64_t not_yet = UINT64_MAX << motion->next_searcher % WITS_BLOCK;
    for (uint32_t i = 0; motion->blocks > 0 && i <= motion->blocks; i++) {
        uint32_t block = (first_block + i) % motion->blocks;
        uint64_t left = motion->sets[WITS_ON_PATH][block];
        if (i == 0) left &= not_yet;
        if (i == motion->blocks) left &= ~not_yet;
        while (left) follow_path(motion, wits_take_slot(&left, block), &budget);
    }
}
