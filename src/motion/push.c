/* avoid = "push". Moving out of overlaps is not enough: a crowd that all wants one spot would press
 * its middle flat, and shake. So a body also does not walk into those that it queues behind. */
#include "motion/limits.h"
#include "motion/neighbours.h"
#include "motion/passes.h"

#define SLOP 1e-3F /* the overlap that walking may cause, so that bodies do come to touch */

static bool same_destination(const wits_task *a, const wits_task *b) {
    return wits_has_destination(a) && wits_has_destination(b) && a->kind != WITS_ORDER_FOLLOW &&
           a->target.agent.id == b->target.agent.id && wits_same(a->target.point, b->target.point);
}

/* A pusher that stands idle or comes the other way is shoved aside, and so is a body's own train.
 */
static bool queues_behind(const wits_motion *motion, uint32_t slot, uint32_t other_slot) {
    const wits_mover *self = &motion->movers[slot], *other = &motion->movers[other_slot];
    if (!wits_is_in(motion, WITS_AVOIDING, other_slot)) return true;
    if (wits_quarry(&other->task).id == motion->space->id[slot]) return false;
    return same_destination(&self->task, &other->task) || wits_dot(self->wish, other->wish) > 0;
}

static wits_vector walk(const wits_motion *motion, uint32_t slot, const wits_encounter *others,
                        uint32_t count) {
    wits_vector wish = motion->movers[slot].wish;
    wits_limits limits;
    limits.count = 0, limits.speed = wits_length(wish);
    for (uint32_t i = 0; i < count; i++) {
        if (!queues_behind(motion, slot, others[i].slot)) continue;
        /* Half the gap, since the other may take the rest. */
        float room = wits_most(wits_gap(&others[i]) + SLOP * others[i].touching, 0) / 2;
        if (others[i].slot == wits_quarry(&motion->movers[slot].task).slot &&
            motion->movers[slot].lands)
            continue;
        wits_limits_add(&limits, others[i].away, -room / motion->tick);
    }
    limits.firm = limits.count;
    /* Meeting someone dead ahead, it would have no side to slide off to. */
    if (count == 1 && wits_dot(others[0].away, wish) < -0.9999F * limits.speed &&
        !same_destination(&motion->movers[slot].task, &motion->movers[others[0].slot].task) &&
        others[0].slot != wits_quarry(&motion->movers[slot].task).slot)
        wish = wits_add_scaled(wish, wits_right_of(wish), 0.1F);
    return wits_limits_solve(&limits, wish);
}

/* Everyone moves at once, so each takes less of its overlaps the more it has; else they overshoot.
 */
static wits_vector way_out(const wits_encounter *others, uint32_t count) {
    wits_vector sum = {0};
    uint32_t overlaps = 0;
    for (; overlaps < count && wits_gap(&others[overlaps]) < 0; overlaps++)
        sum = wits_add_scaled(sum, others[overlaps].away, -wits_gap(&others[overlaps]));
    return wits_scale(sum, 1 / wits_clamp((float)overlaps, 2, 4));
}

wits_vector wits_push(const wits_motion *motion, uint32_t slot) {
    wits_vector wish = motion->movers[slot].wish;
    wits_encounter others[WITS_MOST_ENCOUNTERS];
    uint32_t count = wits_encounters(motion, slot, 2 * wits_length(wish) * motion->tick, others);
    if (count == 0) return wish;
    wits_vector velocity = wits_is_zero(wish) ? wish : walk(motion, slot, others, count);
    return wits_tame(wits_add_scaled(velocity, way_out(others, count), 1 / motion->tick));
}
