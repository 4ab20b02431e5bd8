#include "core/motion/steering.h"

#include "core/base/hash.h"
#include "core/motion/flocking.h"
#include "core/motion/neighbours.h"

#define MOST_LEAD 0.9F      /* the share of its speed that a pursuer may spend on heading off */
#define WANDER_TURN 2.0F    /* radians a second, at most */
#define WANDER_SPELL 0.5F   /* seconds for which one rate of turn is kept */
#define VEER_TURN 6.0F      /* radians a second, when turning from a wall */
#define VEER_SECONDS 0.6F   /* how far ahead a wall is noticed */
#define FLOCK_RESPONSE 4.0F /* radians a second, for an urge of 1 across the course */

enum { VEER_ANGLES = 6 };

/* Matching the quarry's sideways speed keeps its bearing constant, which is a collision course. */
wits_vector wits_intercept(const wits_motion *motion, uint32_t slot, wits_vector direct) {
    wits_handle quarry = motion->movers[slot].task.target.agent;
    if (!quarry.id || motion->speed[slot] == 0) return direct;
    float sideways = wits_cross(direct, wits_velocity(motion, quarry.slot)) / motion->speed[slot];
    float lead = wits_clamp(sideways, -MOST_LEAD, MOST_LEAD);
    return wits_rotate(direct, (wits_vector){sqrtf(1 - lead * lead), lead});
}

/* Where the threat will be by the soonest time that the two could meet. */
static wits_vector foresee(const wits_motion *motion, uint32_t slot, wits_vector position) {
    const wits_task *task = &motion->movers[slot].task;
    wits_vector threat = wits_goal(motion, slot);
    if (task->kind != WITS_ORDER_EVADE || !task->target.agent.id) return threat;
    wits_vector velocity = wits_velocity(motion, task->target.agent.slot);
    float closing = motion->speed[slot] + wits_length(velocity);
    float seconds = wits_distance(position, threat) / wits_most(closing, 1 / WITS_HUGE);
    return wits_add_scaled(threat, velocity, seconds);
}

/* What walls and bounds would leave of a stride in that direction, as a share of it. */
static wits_vector try_stride(const wits_motion *motion, uint32_t slot, wits_vector direction) {
    wits_vector from = wits_space_position(motion->space, slot);
    float stride = wits_most(motion->speed[slot] * motion->tick, 1e-3F);
    wits_vector to = wits_add_scaled(from, direction, stride);
    wits_vector end = wits_slide(motion, slot, to);
    return wits_same(end, to) ? direction : wits_scale(wits_subtract(end, from), 1 / stride);
}

/* Runs along a wall at full speed, where sliding would only creep; but never back to the threat. */
wits_vector wits_escape(const wits_motion *motion, uint32_t slot) {
    wits_vector position = wits_space_position(motion->space, slot);
    wits_vector away = wits_direction(wits_subtract(position, foresee(motion, slot, position)),
                                      wits_heading(motion, slot));
    wits_vector slid = try_stride(motion, slot, away);
    if (wits_same(slid, away)) return away;
    if (wits_length(slid) > 0.01F) return wits_direction(slid, away);

    wits_vector side = wits_right_of(away);
    if (wits_dot(side, wits_heading(motion, slot)) < 0) side = wits_scale(side, -1);
    for (int tries = 0; tries < 2; tries++, side = wits_scale(side, -1))
        if (wits_dot(try_stride(motion, slot, side), side) > 0.999F) return side;
    return away;
}

static bool is_open(const wits_motion *motion, wits_vector from, wits_vector ahead) {
    wits_vector to = wits_add(from, ahead);
    return wits_same(to, wits_confine(to, motion->settings.bounds)) &&
           !(motion->walls && wits_walls_raycast(motion->walls, from, to, NULL));
}

/* The open direction that is nearest to the course, looking less far if there is none. */
static wits_vector find_opening(const wits_motion *motion, wits_vector from, wits_vector course,
                                float sight) {
    for (int tries = 0; tries < 3; tries++) {
        for (int i = 1; i <= 2 * VEER_ANGLES; i++) {
            int notches = i % 2 ? -(i / 2) : i / 2; /* 0, 1, -1, 2, -2 and so on */
            wits_vector direction =
                wits_rotate(course, wits_at_angle((float)notches * (float)WITS_PI / VEER_ANGLES));
            if (is_open(motion, from, wits_scale(direction, sight))) return direction;
        }
        sight /= 3;
    }
    return course;
}

/* Takes up the new course, unless a wall or bound lies ahead: then it turns from that instead. */
static wits_vector hold_course(wits_motion *motion, uint32_t slot, wits_vector course) {
    const wits_mover *mover = &motion->movers[slot];
    wits_vector from = wits_space_position(motion->space, slot), old = wits_goal(motion, slot);
    float sight = wits_least(motion->space->radius[slot], WITS_FARTHEST) +
                  motion->speed[slot] * wits_most(VEER_SECONDS, motion->tick);
    if (mover->stalled > motion->patience / 4) { /* caught on something that it cannot see */
        course = wits_turn(old, wits_right_of(old), VEER_TURN * motion->tick);
    } else if (!is_open(motion, from, wits_scale(course, sight))) {
        course = wits_turn(old, find_opening(motion, from, old, sight), VEER_TURN * motion->tick);
    }
    wits_put_goal(motion, slot, course);
    return course;
}

wits_vector wits_wander(wits_motion *motion, uint32_t slot) {
    uint64_t self = wits_hash(wits_hash(0, motion->settings.seed), motion->space->id[slot]);
    uint64_t spell_ticks = (uint64_t)(WANDER_SPELL / motion->tick) + 1;
    uint64_t spell = (motion->ticks + (self >> 32)) / spell_ticks;
    float turn = wits_signed_unit(wits_hash(self, spell)) * WANDER_TURN * motion->tick;
    wits_vector course = wits_goal(motion, slot);
    wits_vector turned = wits_add_scaled(course, wits_right_of(course), turn);
    return hold_course(motion, slot, wits_direction(turned, course));
}

static float tame(float weight) {
    return wits_clamp(weight, -WITS_HUGE, WITS_HUGE);
}

/* Reynolds' three urges, weighed and summed. Each is about 1 when it is pressing. */
static wits_vector flock_urge(const wits_motion *motion, uint32_t slot, const wits_neighbour *mates,
                              uint32_t count) {
    const wits_space *space = motion->space;
    const wits_task *task = &motion->movers[slot].task;
    float room = wits_clamp(4 * space->radius[slot], 0.1F, WITS_FARTHEST);
    if (isfinite(task->flock.range)) room = wits_clamp(task->flock.range / 2, room, 2 * room);
    wits_mates sum = wits_sum_mates(motion, slot, mates, count, room);
    for (uint32_t i = 0; i < count && sqrt(mates[i].squared_distance) <= WITS_SAME_SPOT; i++)
        sum.apart = wits_add_scaled(sum.apart, wits_parting(space->id[slot], mates[i].agent.id),
                                    WITS_MOST_REPULSION);
    float share = 1 / (float)count;
    wits_vector urge = wits_scale(sum.apart, tame(task->flock.separation));
    urge = wits_add_scaled(urge, sum.along, share * tame(task->flock.alignment));
    return wits_add_scaled(urge, wits_shorten(wits_scale(sum.centre, share / room), 1),
                           tame(task->flock.cohesion));
}

wits_vector wits_flock(wits_motion *motion, uint32_t slot) {
    const wits_task *task = &motion->movers[slot].task;
    wits_query query = {wits_space_position(motion->space, slot), task->flock.range,
                        task->flock.tag, slot};
    wits_neighbour mates[WITS_MOST_MATES];
    uint32_t count = wits_space_within(motion->space, &query, mates, WITS_MOST_MATES);
    wits_vector course = wits_goal(motion, slot);
    if (count == 0) return hold_course(motion, slot, course);

    wits_vector urge = flock_urge(motion, slot, mates, count);
    /* An urge from dead ahead has no side to it, and would never turn the body. */
    if (wits_dot(urge, course) < 0 && fabsf(wits_cross(urge, course)) < 1e-3F)
        urge = wits_add_scaled(urge, wits_right_of(course), -0.1F * wits_dot(urge, course));
    float response = wits_least(FLOCK_RESPONSE * motion->tick, 1);
    return hold_course(motion, slot,
                       wits_direction(wits_add_scaled(course, urge, response), course));
}
