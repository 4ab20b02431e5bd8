/* avoid = "steer": optimal reciprocal collision avoidance (van den Berg, Guy, Lin and Manocha).
 * Each neighbour rules out half of all velocities, and the body takes the best of what is left.
 *
 * ORCA alone crawls in a queue, overlaps in a crush and deadlocks in a door. So precedence.c gives
 * some bodies the right of way, steering_contacts.c keeps a crush moving and bounds its overlaps,
 * and give_way.c ends deadlocks. */
#include "core/base/hash.h"
#include "core/motion/courses.h"
#include "core/motion/orca_cones.h"
#include "core/motion/passes.h"
#include "core/motion/precedence.h"
#include "core/motion/steering_contacts.h"
#include "core/motion/threats.h"

#define SEPARATION_SECONDS 0.3F /* in which to undo an overlap */
#define HEADWAY 0.2F            /* seconds that a body keeps behind one that goes its way */
#define PILED_UP 0.4F           /* overlaps this deep with two others are left to pushing */
#define KEEP_RIGHT 0.3F   /* radians by which a frustrated body veers, so that a jam rotates */
#define STUCK_JITTER 2.0F /* radians by which a body that is stuck tries other directions */

/* The seconds for which a body keeps clear of another. It needs only a short warning of one that it
 * follows, and none of what lies beyond its goal. */
static float horizon_for(const wits_motion *motion, uint32_t slot, const wits_nearby_body *other,
                         wits_precedence turn) {
    const wits_mover *mover = &motion->movers[slot];
    if (wits_gap(other) <= 0) return SEPARATION_SECONDS;
    float seconds = HEADWAY + motion->speed[slot] / mover->acceleration / 2;
    if (turn == WITS_QUEUES) return wits_least(seconds, WITS_HORIZON);
    if (!wits_has_destination(&mover->task) || wits_is_zero(mover->intended) ||
        (turn != WITS_ALONE && mover->goal_kind == WITS_GOAL_CORNER))
        return WITS_HORIZON;
    wits_vector left =
        wits_subtract(wits_goal(motion, slot), wits_space_position(motion->space, slot));
    return wits_least(seconds + wits_length(left) / motion->speed[slot], WITS_HORIZON);
}

static void put_obstacle(const wits_motion *motion, uint32_t slot, const wits_nearby_body *other,
                         wits_precedence turn, wits_velocity_obstacles *obstacles, uint32_t place) {
    /* Giving way is keeping clear of the other's intended velocity, not of the little that it
     * manages. */
    wits_vector theirs = turn == WITS_GIVES_WAY ? motion->movers[other->slot].intended
                                                : wits_seen_velocity(motion, other->slot);
    wits_vector relative = wits_subtract(wits_velocity(motion, slot), theirs);
    obstacles->away_x[place] = other->away.x, obstacles->away_y[place] = other->away.y;
    obstacles->distance[place] = other->distance, obstacles->touching[place] = other->touching;
    obstacles->relative_x[place] = relative.x, obstacles->relative_y[place] = relative.y;
    obstacles->horizon[place] = wits_most(horizon_for(motion, slot, other, turn), motion->tick);
}

/* One that can stop at once needs no headway in a queue for a corner: the contact pass keeps it off
 * the one ahead. */
static bool follows_closely(const wits_mover *mover) {
    return mover->goal_kind == WITS_GOAL_CORNER && !wits_has_limits(mover);
}

/* To ORCA, any velocity that neighbours share is a good one, so a crowd in the open could carry a
 * body off for as long as it walks. One that is going backwards may stop, and be walked round. */
static bool is_swept_back(const wits_motion *motion, uint32_t slot) {
    return !motion->walls &&
           wits_dot(wits_velocity(motion, slot), motion->movers[slot].intended) < 0;
}

static void avoid(const wits_motion *motion, uint32_t slot, const wits_nearby_body *others,
                  const wits_precedence *turns, uint32_t count, wits_constraints *constraints) {
    const wits_task *task = &motion->movers[slot].task;
    uint32_t sought = wits_has_destination(task) ? task->target.agent.id : 0, kept = 0;
    wits_velocity_obstacles obstacles = {0};
    wits_precedence kept_turns[WITS_MOST_NEARBY];
    for (uint32_t i = 0; i < count; i++) {
        if (turns[i] == WITS_GOES_FIRST || turns[i] == WITS_LEADS) continue;
        if (turns[i] == WITS_QUEUES && follows_closely(&motion->movers[slot])) continue;
        if (sought && motion->space->id[others[i].slot] == sought) continue;
        put_obstacle(motion, slot, &others[i], turns[i], &obstacles, kept);
        kept_turns[kept++] = turns[i];
    }
    if (kept == 0) return;
    wits_orca_planes planes;
    wits_find_orca_planes(&obstacles, kept, &planes, motion->avx2);
    wits_vector velocity = wits_velocity(motion, slot);
    bool may_stop = is_swept_back(motion, slot);
    for (uint32_t i = 0; i < kept; i++) {
        wits_vector normal = {planes.normal_x[i], planes.normal_y[i]};
        float share = kept_turns[i] == WITS_EQUAL ? 0.5F : 1;
        float least = wits_dot(normal, velocity) + planes.least[i] * share;
        if (may_stop && kept_turns[i] != WITS_ALONE) least = wits_least(least, 0);
        wits_constraints_add(constraints, normal, least);
    }
}

/* Whether the other is ahead, and bound elsewhere. Between walls only one that comes the opposite
 * way counts, since the rest are best queued behind. */
static bool is_cross_traffic(const wits_motion *motion, uint32_t slot,
                             const wits_nearby_body *other) {
    const wits_mover *self = &motion->movers[slot], *them = &motion->movers[other->slot];
    return !wits_same(them->destination, self->destination) &&
           wits_dot(other->away, self->intended) < 0 &&
           (!motion->walls || wits_dot(them->intended, self->intended) < 0);
}

/* The angle by which a body keeps to the right when cross traffic holds it up, which sorts opposing
 * crowds into lanes and makes a jam rotate. */
static float veer(const wits_motion *motion, uint32_t slot, const wits_nearby_body *others,
                  uint32_t count) {
    float frustration = motion->movers[slot].frustration;
    for (uint32_t i = 0; i < count && frustration >= WITS_NOTICED; i++)
        if (is_cross_traffic(motion, slot, &others[i])) return frustration * KEEP_RIGHT;
    return 0;
}

/* The velocity to get as near to as the constraints allow. */
static wits_vector preferred_velocity(const wits_motion *motion, uint32_t slot,
                                      const wits_nearby_body *others, uint32_t count) {
    const wits_mover *mover = &motion->movers[slot];
    if (mover->manoeuvring || mover->arriving) return mover->intended;
    float angle = veer(motion, slot, others, count);
    /* Shaking is what breaks an arch of bodies across a door. */
    uint32_t period = (motion->ticks_until_blocked + 1U) / 2;
    if (mover->stalled >= period && mover->stalled > 1) {
        uint64_t self = wits_hash(0, motion->space->id[slot]);
        angle += STUCK_JITTER * wits_signed_unit(wits_hash(self, motion->ticks / period));
    }
    wits_vector velocity =
        wits_scale(mover->intended, wits_is_eager(motion, slot) ? WITS_EAGERNESS : 1);
    return angle == 0 ? velocity : wits_rotate(velocity, wits_at_angle(angle));
}

/* Bodies that were put down on one spot hem each other in: ORCA would leave them no velocity. */
static bool is_piled_up(const wits_nearby_body *others, uint32_t count) {
    return count > 1 && wits_gap(&others[1]) < -PILED_UP * others[1].touching;
}

static wits_vector orca_velocity(const wits_motion *motion, uint32_t slot,
                                 const wits_nearby_body *others, const wits_precedence *turns,
                                 uint32_t count) {
    const wits_mover *mover = &motion->movers[slot];
    if (count == 0) return mover->desired;
    wits_constraints constraints;
    wits_constrain_to_level(motion, slot, &constraints);
    avoid(motion, slot, others, turns, count, &constraints);
    wits_vector velocity =
        wits_constraints_solve(&constraints, preferred_velocity(motion, slot, others, count));
    return wits_same(velocity, mover->intended) ? mover->desired : velocity;
}

static wits_vector look_round(wits_motion *motion, uint32_t slot) {
    const wits_mover *mover = &motion->movers[slot];
    float speed = wits_most(motion->speed[slot], wits_length(mover->desired));
    if (speed < 1 / WITS_HUGE) return mover->desired;
    bool solid = wits_space_is_solid(motion->space, slot); /* early, as it misses the cache */
    wits_threats threats;
    wits_find_threats(motion, slot, mover->frustration >= WITS_NOTICED, &threats);
    const wits_nearby_body *others = threats.bodies;
    if (is_piled_up(others, threats.count))
        return wits_shorten(wits_push_among(motion, slot, others, threats.count), speed);

    wits_precedence turns[WITS_MOST_NEARBY] = {WITS_ALONE};
    if (solid) wits_find_precedence(motion, slot, others, threats.count, turns);
    wits_list_contacts(motion, slot, others, turns, threats.count);
    wits_vector velocity = orca_velocity(motion, slot, others, turns, threats.count);
    wits_set_course(motion, slot, velocity, &threats);
    return velocity;
}

void wits_steer(wits_motion *motion, uint32_t slot) {
    wits_end_course(motion, slot);
    wits_propose_velocity(motion, slot, look_round(motion, slot));
}
