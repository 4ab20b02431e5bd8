/* avoid = "push". Moving out of overlaps is not enough: a crowd that all wants one spot would press
 * its middle flat, and shake. So a body also does not walk into those that it queues behind. */
#include "motion/limits.h"
#include "motion/neighbours.h"
#include "motion/passes.h"

#define SLOP 1e-3F     /* the overlap that walking may cause, so that bodies do come to touch */
#define DEFERENCE 0.8F /* how much more than half of an overlap falls to the one behind */

/* Where another body stands in this one's queue. One that is in none is shoved aside. */
typedef enum standing { BEHIND = -1, NO_QUEUE, AHEAD } standing;

static uint32_t leader_of(const wits_motion *motion, uint32_t slot) {
    const wits_task *task = &motion->movers[slot].task;
    return wits_has_destination(task) ? task->target.agent.id : 0;
}

static standing standing_of(const wits_motion *motion, uint32_t slot, const wits_encounter *other) {
    const wits_space *space = motion->space;
    const wits_mover *self = &motion->movers[slot], *them = &motion->movers[other->slot];
    if (!wits_is_in(motion, WITS_AVOIDING, other->slot)) return AHEAD;
    if (leader_of(motion, slot) == space->id[other->slot]) return AHEAD;
    if (leader_of(motion, other->slot) == space->id[slot]) return BEHIND;
    wits_vector goal = wits_goal(motion, slot);
    if (wits_has_destination(&self->task) && wits_has_destination(&them->task) &&
        wits_same(goal, wits_goal(motion, other->slot))) {
        double mine = wits_squared_distance(wits_space_position(space, slot), goal);
        double theirs = wits_squared_distance(wits_space_position(space, other->slot), goal);
        if (mine == theirs) return space->id[other->slot] < space->id[slot] ? AHEAD : BEHIND;
        return theirs < mine ? AHEAD : BEHIND;
    }
    if (wits_dot(self->wish, them->wish) <= 0) return NO_QUEUE;
    return wits_dot(other->away, wits_add(self->wish, them->wish)) < 0 ? AHEAD : BEHIND;
}

/* The velocity that a leader's whole train can count on each other to share. Without it they would
 * have to set off one after another. */
static wits_vector train_velocity(const wits_motion *motion, uint32_t slot) {
    const wits_mover *mover = &motion->movers[slot];
    if (!leader_of(motion, slot) || mover->leg != WITS_LEG_LAST) return (wits_vector){0};
    return wits_shorten(wits_velocity(motion, mover->task.target.agent.slot), motion->speed[slot]);
}

static wits_vector walk(const wits_motion *motion, uint32_t slot, const wits_encounter *others,
                        const standing *standings, uint32_t count) {
    wits_vector wish = motion->movers[slot].wish, train = train_velocity(motion, slot);
    uint32_t leader = leader_of(motion, slot);
    wits_limits limits;
    limits.count = limits.firm = 0;
    limits.speed = wits_most(wits_length(wish), wits_length(train));
    for (uint32_t i = 0; i < count; i++) {
        bool companion = leader && leader_of(motion, others[i].slot) == leader;
        /* The order itself stops the body at its leader. */
        if (motion->space->id[others[i].slot] == leader) continue;
        if (standings[i] != AHEAD && !companion) continue;
        float least = -wits_room(&others[i], SLOP) / motion->tick;
        wits_limits_add(&limits, others[i].away,
                        companion ? least + wits_dot(train, others[i].away) : least);
    }
    /* Meeting someone dead ahead, it would have no side to slide off to. */
    if (count == 1 && motion->space->id[others[0].slot] != leader && standings[0] != BEHIND &&
        wits_dot(others[0].away, wish) < -0.9999F * wits_length(wish))
        wish = wits_rotate(wish, (wits_vector){0.995F, 0.0998F});
    return wits_limits_solve(&limits, wish);
}

/* Everyone moves at once, so each takes less of its overlaps the more it has; else they overshoot.
 */
static wits_vector way_out(const wits_encounter *others, const standing *standings,
                           uint32_t count) {
    wits_vector sum = {0};
    uint32_t i = 0;
    for (; i < count && wits_gap(&others[i]) < 0; i++)
        sum = wits_add_scaled(sum, others[i].away,
                              -wits_gap(&others[i]) * (1 + DEFERENCE * (float)standings[i]));
    return wits_scale(sum, 1 / wits_clamp((float)i, 2, 4));
}

wits_vector wits_push(const wits_motion *motion, uint32_t slot) {
    wits_vector wish = motion->movers[slot].wish;
    wits_encounter others[WITS_MOST_ENCOUNTERS];
    uint32_t count = wits_encounters(motion, slot, 2 * wits_length(wish) * motion->tick, others);
    if (count == 0) return wish;
    standing standings[WITS_MOST_ENCOUNTERS];
    for (uint32_t i = 0; i < count; i++) standings[i] = standing_of(motion, slot, &others[i]);
    wits_vector velocity = wits_is_zero(wish) ? wish : walk(motion, slot, others, standings, count);
    return wits_tame(
        wits_add_scaled(velocity, way_out(others, standings, count), 1 / motion->tick));
}
