#include "core/motion/steering.h"

#include "core/base/hash.h"
#include "core/motion/flocking.h"
#include "core/motion/neighbours.h"

#define MOST_LEAD 0.9F      /* the share of its speed that a pursuer may spend on heading off */
#define WANDER_TURN 2.0F    /* radians a second, at most */
#define WANDER_PERIOD 0.5F  /* seconds for which one rate of turn is kept */
#define VEER_TURN 6.0F      /* radians a second, when turning from a wall */
#define VEER_SECONDS 0.6F   /* how far ahead a wall is noticed */
#define FLOCK_RESPONSE 4.0F /* radians a second, for a sideways force of 1 */

enum { VEER_ANGLES = 6 };

/* Matching the target's sideways speed keeps its bearing constant, which is a collision course. */
wits_vector wits_intercept(const wits_motion *motion, uint32_t slot, wits_vector direct) {
    wits_handle target = motion->movers[slot].task.target.agent;
    if (!target.id || motion->speed[slot] == 0) return direct;
    float sideways =
        wits_cross(direct, wits_seen_velocity(motion, target.slot)) / motion->speed[slot];
    float lead = wits_clamp(sideways, -MOST_LEAD, MOST_LEAD);
    return wits_rotate(direct, (wits_vector){sqrtf(1 - lead * lead), lead});
}

/* Where the threat will be by the soonest time that the two could meet. */
static wits_vector predict_threat(const wits_motion *motion, uint32_t slot, wits_vector position) {
    const wits_task *task = &motion->movers[slot].task;
    wits_vector threat = wits_goal(motion, slot);
    if (task->kind != WITS_ORDER_EVADE || !task->target.agent.id) return threat;
    wits_vector velocity = wits_seen_velocity(motion, task->target.agent.slot);
    float closing = motion->speed[slot] + wits_length(velocity);
    float seconds = wits_distance(position, threat) / wits_most(closing, 1 / WITS_HUGE);
    return wits_add_scaled(threat, velocity, seconds);
}

/* What walls and bounds would leave of a step in that direction, as a share of it. */
static wits_vector try_step(const wits_motion *motion, uint32_t slot, wits_vector direction) {
    wits_vector from = wits_space_position(motion->space, slot);
    float step = wits_most(motion->speed[slot] * motion->tick, 1e-3F);
    wits_vector to = wits_add_scaled(from, direction, step);
    wits_vector end = wits_slide(motion, slot, to);
    return wits_same(end, to) ? direction : wits_scale(wits_subtract(end, from), 1 / step);
}

/* Runs along a wall at full speed, where sliding would only creep; but never back to the threat. */
wits_vector wits_flee(const wits_motion *motion, uint32_t slot) {
    wits_vector position = wits_space_position(motion->space, slot);
    wits_vector away =
        wits_direction(wits_subtract(position, predict_threat(motion, slot, position)),
                       wits_heading(motion, slot));
    wits_vector slid = try_step(motion, slot, away);
    if (wits_same(slid, away)) return away;
    if (wits_length(slid) > 0.01F) return wits_direction(slid, away);

    wits_vector side = wits_right_of(away);
    if (wits_dot(side, wits_heading(motion, slot)) < 0) side = wits_scale(side, -1);
    for (int tries = 0; tries < 2; tries++, side = wits_scale(side, -1))
        if (wits_dot(try_step(motion, slot, side), side) > 0.999F) return side;
    return away;
}

static bool is_open(const wits_motion *motion, uint32_t slot, wits_vector ahead) {
    const wits_walls *walls = wits_walls_of(motion, slot);
    wits_vector from = wits_space_position(motion->space, slot);
    wits_vector to = wits_add(from, ahead);
    return wits_same(to, wits_confine(to, motion->settings.bounds)) &&
           !(walls && wits_walls_raycast(walls, from, to, NULL));
}

/* The open direction that is nearest to the present one, looking less far if there is none. */
static wits_vector find_opening(const wits_motion *motion, uint32_t slot, wits_vector forward,
                                float lookahead) {
    for (int tries = 0; tries < 3; tries++) {
        for (int i = 1; i <= 2 * VEER_ANGLES; i++) {
            int notches = i % 2 ? -(i / 2) : i / 2; /* 0, 1, -1, 2, -2 and so on */
            wits_vector direction =
                wits_rotate(forward, wits_at_angle((float)notches * (float)WITS_PI / VEER_ANGLES));
            if (is_open(motion, slot, wits_scale(direction, lookahead))) return direction;
        }
        lookahead /= 3;
    }
    return forward;
}

/* Takes the new direction, unless a wall or bound lies ahead: then it turns from that instead. */
static wits_vector avoid_walls(wits_motion *motion, uint32_t slot, wits_vector forward) {
    const wits_mover *mover = &motion->movers[slot];
    wits_vector old = wits_goal(motion, slot);
    float lookahead = wits_least(motion->space->radius[slot], WITS_FARTHEST) +
                      motion->speed[slot] * wits_most(VEER_SECONDS, motion->tick);
    if (mover->stalled >
        motion->ticks_until_blocked / 4) { /* caught on something that it cannot see */
        forward = wits_turn(old, wits_right_of(old), VEER_TURN * motion->tick);
    } else if (!is_open(motion, slot, wits_scale(forward, lookahead))) {
        forward =
            wits_turn(old, find_opening(motion, slot, old, lookahead), VEER_TURN * motion->tick);
    }
    wits_put_goal(motion, slot, forward);
    return forward;
}

wits_vector wits_wander(wits_motion *motion, uint32_t slot) {
    uint64_t self = wits_hash(wits_hash(0, motion->settings.seed), motion->space->id[slot]);
    uint64_t period_ticks = (uint64_t)(WANDER_PERIOD / motion->tick) + 1;
    uint64_t period = (motion->ticks + (self >> 32)) / period_ticks;
    float turn = wits_signed_unit(wits_hash(self, period)) * WANDER_TURN * motion->tick;
    wits_vector forward = wits_goal(motion, slot);
    wits_vector turned = wits_add_scaled(forward, wits_right_of(forward), turn);
    return avoid_walls(motion, slot, wits_direction(turned, forward));
}

static float clamp_weight(float weight) {
    return wits_clamp(weight, -WITS_HUGE, WITS_HUGE);
}

/* Reynolds' three rules, weighed and summed. Each is about 1 when it is pressing. */
static wits_vector flock_force(const wits_motion *motion, uint32_t slot,
                               const wits_neighbour *neighbours, uint32_t count) {
    const wits_space *space = motion->space;
    const wits_task *task = &motion->movers[slot].task;
    float room = wits_clamp(4 * space->radius[slot], 0.1F, WITS_FARTHEST);
    if (isfinite(task->flock.range)) room = wits_clamp(task->flock.range / 2, room, 2 * room);
    wits_flock_sums sum = wits_sum_flock(motion, slot, neighbours, count, room);
    for (uint32_t i = 0; i < count && sqrt(neighbours[i].squared_distance) <= WITS_SAME_SPOT; i++)
        sum.apart = wits_add_scaled(
            sum.apart, wits_separation_direction(space->id[slot], neighbours[i].agent.id),
            WITS_MOST_REPULSION);
    float share = 1 / (float)count;
    wits_vector force = wits_scale(sum.apart, clamp_weight(task->flock.separation));
    force = wits_add_scaled(force, sum.along, share * clamp_weight(task->flock.alignment));
    return wits_add_scaled(force, wits_shorten(wits_scale(sum.centre, share / room), 1),
                           clamp_weight(task->flock.cohesion));
}

wits_vector wits_flock(wits_motion *motion, uint32_t slot) {
    const wits_task *task = &motion->movers[slot].task;
    wits_query query = {wits_space_position(motion->space, slot), task->flock.range,
                        task->flock.tag, slot};
    wits_neighbour neighbours[WITS_MOST_FLOCK_NEIGHBOURS];
    uint32_t count =
        wits_space_within(motion->space, &query, neighbours, WITS_MOST_FLOCK_NEIGHBOURS);
    wits_vector forward = wits_goal(motion, slot);
    if (count == 0) return avoid_walls(motion, slot, forward);

    wits_vector force = flock_force(motion, slot, neighbours, count);
    /* A force from dead ahead has no side to it, and would never turn the body. */
    if (wits_dot(force, forward) < 0 && fabsf(wits_cross(force, forward)) < 1e-3F)
        force = wits_add_scaled(force, wits_right_of(forward), -0.1F * wits_dot(force, forward));
    float response = wits_least(FLOCK_RESPONSE * motion->tick, 1);
    return avoid_walls(motion, slot,
                       wits_direction(wits_add_scaled(forward, force, response), forward));
}
