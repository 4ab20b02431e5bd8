/* A way is a path between cell centres. It is smoothed as it is walked: the body heads for the
 * farthest corner that it can reach in a straight line. */
#include "core/motion/path_following.h"

#include "core/motion/orders.h"
#include "core/nav/paths.h"

enum {
    EFFORT_PER_TICK = 40000, /* about 2 ms */
    LEAST_EFFORT = 20,       /* what a search costs besides its own count */
    TICKS_BETWEEN_LOOKS = 6
};

struct wits_way {
    uint32_t capacity, count, next;
    bool doubtful;
    wits_vector points[]; /* the last is the destination as it was when the way was found */
};

static size_t way_size(uint32_t capacity) {
    return sizeof(wits_way) + capacity * sizeof(wits_vector);
}

void wits_way_free(const wits_allocator *allocator, wits_way *way) {
    if (way) wits_free(allocator, way, way_size(way->capacity));
}

/* NULL unless the body is heading for a corner. */
static wits_way *way_of(const wits_motion *motion, uint32_t slot) {
    const wits_mover *mover = &motion->movers[slot];
    return mover->leg == WITS_LEG_CORNER ? mover->extras->way : NULL;
}

void wits_way_forget(wits_motion *motion, uint32_t slot) {
    wits_mover *mover = &motion->movers[slot];
    mover->leg = wits_goes_round_walls(motion, &mover->task) ? WITS_LEG_UNPLANNED : WITS_LEG_LAST;
}

void wits_way_doubt(wits_motion *motion, uint32_t slot) {
    wits_way *way = way_of(motion, slot);
    if (way && motion->walls) way->doubtful = true;
    else wits_way_forget(motion, slot);
}

bool wits_way_serves(const wits_motion *motion, uint32_t slot) {
    const wits_way *way = way_of(motion, slot);
    if (!way) return false;
    wits_vector goal = wits_goal(motion, slot), position = wits_space_position(motion->space, slot);
    return wits_distance(way->points[way->count - 1], goal) <=
           wits_most(1, wits_distance(position, goal) / 8);
}

const wits_vector *wits_motion_path(const wits_motion *motion, uint32_t slot, uint32_t *count) {
    const wits_way *way = way_of(motion, slot);
    *count = way ? way->count - way->next : 0;
    return way ? &way->points[way->next] : NULL;
}

static bool can_see(const wits_motion *motion, uint32_t slot, wits_vector point) {
    return !wits_walls_raycast(motion->walls, wits_space_position(motion->space, slot), point,
                               NULL);
}

/* Whether so large a share of the body would pass in a straight line. */
static bool can_pass(const wits_motion *motion, uint32_t slot, wits_vector point, float share) {
    return wits_walls_passable(motion->walls, wits_space_position(motion->space, slot), point,
                               wits_most(wits_path_radius(motion, slot) * share, 5e-4F));
}

static bool can_walk(const wits_motion *motion, uint32_t slot, wits_vector point) {
    return can_pass(motion, slot, point, 0.98F);
}

/* Sets the goal to the nearest spot to the destination where the body has room to stand. */
static void aim_at_room(wits_motion *motion, uint32_t slot) {
    wits_aim(motion, slot);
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

static bool keep_path(wits_motion *motion, uint32_t slot, const wits_path *path) {
    wits_extras *extras = wits_extras_of(motion, slot);
    if (!extras) return false;
    uint32_t count = path->count + 1;
    if (!extras->way || extras->way->capacity < count) {
        uint32_t capacity = count + count / 2 + 4;
        wits_way *roomier = wits_allocate(motion->space->allocator, way_size(capacity));
        if (!roomier) return false;
        wits_way_free(motion->space->allocator, extras->way);
        extras->way = roomier;
        roomier->capacity = capacity;
    }
    wits_way *way = extras->way;
    way->count = count, way->next = 0, way->doubtful = false;
    for (uint32_t i = 0; i < path->count; i++) /* very thin bounds hold no centre */
        way->points[i] = wits_confine(path->points[i], motion->settings.bounds);
    way->points[path->count] = wits_goal(motion, slot);
    return true;
}

/* Finds a new way if the budget allows, and says whether it did. */
static bool plan(wits_motion *motion, uint32_t slot, int64_t *budget) {
    wits_mover *mover = &motion->movers[slot];
    wits_vector from = wits_space_position(motion->space, slot), to = wits_goal(motion, slot);
    if (wits_path_exists(motion->walls, from, to) != WITS_OK) {
        mover->leg = WITS_LEG_NONE;
        return false;
    }
    if (mover->leg == WITS_LEG_NONE) mover->leg = WITS_LEG_UNPLANNED;
    if (can_walk(motion, slot, to)) {
        mover->leg = WITS_LEG_LAST;
        return false;
    }
    if (*budget <= 0) return false;
    wits_path path = {0};
    bool found =
        wits_path_find(motion->walls, from, to, &path) == WITS_OK && keep_path(motion, slot, &path);
    mover->leg = found ? WITS_LEG_CORNER : WITS_LEG_NONE;
    *budget -= (int64_t)path.effort + LEAST_EFFORT;
    motion->next_searcher = slot + 1;
    return found;
}

static bool has_rounded_corner(const wits_motion *motion, uint32_t slot, const wits_way *way,
                               wits_vector after, bool looking) {
    const wits_mover *mover = &motion->movers[slot];
    float distance =
        wits_distance(wits_space_position(motion->space, slot), way->points[way->next]);
    float stride = wits_length(wits_velocity(motion, slot)) * motion->tick;
    if (distance <= (isinf(mover->acceleration) ? 1e-3F : wits_clamp(stride, 1e-3F, 0.4F)))
        return true;
    /* In a crowd not everyone can stand on the corner, and sliding takes care of a graze. */
    if (distance < 1 && (mover->avoid != WITS_AVOID_NONE || mover->driven))
        return can_pass(motion, slot, after, 0.6F);
    return (looking || distance < 1) && can_walk(motion, slot, after);
}

/* Moves on past the corners that are no longer needed, and aims at the first that is. */
static void walk(wits_motion *motion, uint32_t slot, wits_way *way, bool looking) {
    wits_vector goal = wits_goal(motion, slot), position = wits_space_position(motion->space, slot);
    for (; way->next + 1 < way->count; way->next++, looking = true)
        if (!has_rounded_corner(motion, slot, way, way->points[way->next + 1], looking)) break;
    bool near_enough = wits_distance(position, goal) <= motion->reach[slot];
    if ((way->next + 1 == way->count || near_enough) && can_see(motion, slot, goal)) {
        motion->movers[slot].leg = WITS_LEG_LAST;
        return;
    }
    if (way->next + 1 == way->count) way->doubtful = true; /* the quarry has gone round a corner */
    wits_put_goal(motion, slot, way->points[way->next]);
    motion->reach[slot] = 0;
}

static void guide(wits_motion *motion, uint32_t slot, int64_t *budget) {
    wits_mover *mover = &motion->movers[slot];
    aim_at_room(motion, slot);
    wits_vector goal = wits_goal(motion, slot), position = wits_space_position(motion->space, slot);
    bool looking = (motion->ticks + motion->space->id[slot]) % TICKS_BETWEEN_LOOKS == 0;
    if (mover->leg == WITS_LEG_LAST) {
        /* Nobody arrives through a wall. */
        bool ending = wits_distance(position, goal) <=
                      motion->reach[slot] + 2 * motion->speed[slot] * motion->tick;
        if (!(looking || ending) || can_see(motion, slot, goal)) return;
        mover->leg = WITS_LEG_UNPLANNED;
    }
    wits_way *way = way_of(motion, slot);
    if (way && looking && !can_see(motion, slot, way->points[way->next])) way->doubtful = true;
    if (!way || way->doubtful || !wits_way_serves(motion, slot))
        looking |= plan(motion, slot, budget);
    way = way_of(motion, slot);
    if (way) walk(motion, slot, way, looking);
}

/* Starts after the last body to have had a search, so that everyone's turn comes. */
void wits_navigate(wits_motion *motion) {
    int64_t budget = EFFORT_PER_TICK;
    uint32_t first_block = motion->next_searcher / WITS_BLOCK;
    uint64_t not_yet = UINT64_MAX << motion->next_searcher % WITS_BLOCK;
    for (uint32_t i = 0; motion->blocks > 0 && i <= motion->blocks; i++) {
        uint32_t block = (first_block + i) % motion->blocks;
        uint64_t left = motion->sets[WITS_WAYFARING][block];
        if (i == 0) left &= not_yet;
        if (i == motion->blocks) left &= ~not_yet;
        while (left) guide(motion, wits_take_slot(&left, block), &budget);
    }
}
