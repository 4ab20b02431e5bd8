#include "core/motion/traffic.h"

#include "core/motion/arrival.h"
#include "core/motion/orders.h"

#define STANDING_SPEED 0.05F /* metres a second */
#define DISPLACED 0.25F      /* radii by which a body that has arrived may be off its goal */

static bool can_manoeuvre(const wits_motion *motion, uint32_t slot) {
    const wits_mover *mover = &motion->movers[slot];
    const wits_manoeuvre *record = mover->manoeuvre;
    return wits_is_in(motion, WITS_AVOIDING, slot) && motion->speed[slot] > 0 &&
           wits_space_is_solid(motion->space, slot) && !mover->crossing &&
           mover->acceleration > 0 && (mover->turn_rate > 0 || wits_is_gazing(mover)) &&
           (mover->task.kind == WITS_ORDER_STOP || wits_has_destination(&mover->task)) &&
           !(record && record->fixed_until > motion->ticks && !mover->manoeuvring &&
             wits_is_zero(mover->desired));
}

static bool has_trip(const wits_motion *motion, uint32_t slot) {
    const wits_mover *mover = &motion->movers[slot];
    if (!wits_has_destination(&mover->task) || mover->goal_kind == WITS_GOAL_UNREACHABLE)
        return false;
    if (!mover->task.arrived || mover->goal_kind > WITS_GOAL_SPOT) return true;
    float slack = DISPLACED * motion->space->radius[slot];
    return !wits_is_within(motion, slot, wits_stopping_distance(motion, slot) + slack);
}

wits_traffic_role wits_role_of(const wits_motion *motion, uint32_t slot) {
    if (!can_manoeuvre(motion, slot))
        return wits_length(wits_seen_velocity(motion, slot)) < STANDING_SPEED ? WITS_BODY_FIXED
                                                                              : WITS_BODY_PASSING;
    const wits_manoeuvre *manoeuvre = wits_manoeuvre_of(motion, slot);
    if (manoeuvre && manoeuvre->kind == WITS_GIVE_WAY) return WITS_BODY_YIELDING;
    return has_trip(motion, slot) && !wits_is_resting(manoeuvre) ? WITS_BODY_TRAVELLING
                                                                 : WITS_BODY_IDLE;
}

static uint32_t last_corner(const wits_body_path *path) {
    uint32_t last = path->next;
    while (last + 1 < path->count && last - path->next + 2 < WITS_MOST_WAY_POINTS &&
           !wits_link_after(path, last))
        last++;
    return last;
}

/* A path may lead to the centre of its last cell, and from there back to the goal. The body will
 * not walk that far. */
static void cut_overshoot(wits_way *way, float cell) {
    if (way->count < 3) return;
    wits_vector *last = &way->points[way->count - 3];
    wits_vector back = wits_subtract(last[2], last[1]);
    if (wits_length(back) < cell && wits_dot(back, wits_subtract(last[1], last[0])) < 0)
        last[1] = last[2], way->count--;
}

wits_way wits_intended_trip_of(const wits_motion *motion, uint32_t slot) {
    wits_way way = {0};
    if (!has_trip(motion, slot)) return way;
    wits_extend_way(&way, wits_space_position(motion->space, slot));
    wits_extend_way(&way, wits_goal(motion, slot));
    if (motion->movers[slot].goal_kind != WITS_GOAL_CORNER) return way;
    const wits_body_path *path = motion->movers[slot].path;
    for (uint32_t i = path->next, last = last_corner(path); i < last; i++)
        wits_extend_way(&way, path->points[i + 1]);
    cut_overshoot(&way, motion->cell);
    return way;
}

bool wits_trip_is_whole(const wits_motion *motion, uint32_t slot) {
    if (motion->movers[slot].goal_kind != WITS_GOAL_CORNER) return true;
    const wits_body_path *path = motion->movers[slot].path;
    return last_corner(path) + 1 == path->count && path->ending != WITS_ENDS_OPEN;
}

wits_way wits_trip_of(const wits_motion *motion, uint32_t slot) {
    if (wits_is_resting(wits_manoeuvre_of(motion, slot))) return (wits_way){0};
    return wits_intended_trip_of(motion, slot);
}

wits_way wits_way_of(const wits_motion *motion, uint32_t slot) {
    const wits_manoeuvre *manoeuvre = wits_manoeuvre_of(motion, slot);
    if (!manoeuvre) return wits_intended_trip_of(motion, slot);
    wits_way way = {0};
    if (wits_is_walking(manoeuvre)) wits_extend_way(&way, wits_space_position(motion->space, slot));
    for (uint32_t i = manoeuvre->next; i < manoeuvre->way.count; i++)
        wits_extend_way(&way, manoeuvre->way.points[i]);
    return way;
}

wits_priority wits_priority_of(const wits_motion *motion, uint32_t slot) {
    const wits_manoeuvre *manoeuvre = wits_manoeuvre_of(motion, slot);
    if (manoeuvre && manoeuvre->kind == WITS_GIVE_WAY) return manoeuvre->priority;
    return wits_own_priority_of(motion, slot);
}

wits_priority wits_own_priority_of(const wits_motion *motion, uint32_t slot) {
    /* Of two that return, one that was only nudged off its goal must not hold up the other. */
    bool on_order = !motion->movers[slot].task.arrived;
    float rank = on_order ? wits_rank_of(wits_target_position(motion, slot))
                          : wits_distance_left(motion, slot);
    return (wits_priority){on_order, rank, .owner = {slot, motion->space->id[slot]}};
}

void wits_search_in_traffic(wits_motion *motion, const wits_local_query *query,
                            wits_local_result *result) {
    wits_search_locally(motion->traffic.search, motion, query, result);
    motion->traffic.budget -= (int32_t)result->effort;
}
