/* Keeps each body in the sets of the passes that it needs. */
#include "core/motion/bodies.h"

static void include(wits_motion *motion, wits_set set, uint32_t slot, bool member) {
    uint64_t *word = &motion->sets[set][slot / WITS_BLOCK];
    *word = (*word & ~((uint64_t)1 << slot % WITS_BLOCK)) | (uint64_t)member << slot % WITS_BLOCK;
}

static bool can_go_direct(const wits_motion *motion, uint32_t slot) {
    const wits_mover *mover = &motion->movers[slot];
    return wits_goes_straight(motion, mover) && !mover->task.arrived && mover->stalled == 0 &&
           motion->speed[slot] > 0 && mover->avoid == WITS_AVOID_NONE;
}

static bool can_rest(const wits_motion *motion, uint32_t slot) {
    const wits_mover *mover = &motion->movers[slot];
    bool done = mover->task.kind == WITS_ORDER_STOP ||
                (mover->task.arrived && !mover->driven && motion->speed[slot] > 0);
    return done && wits_is_zero(wits_velocity(motion, slot)) && mover->avoid == WITS_AVOID_NONE &&
           !wits_is_gazing(mover);
}

static void update_sets(wits_motion *motion, uint32_t slot, bool may_rest) {
    const wits_mover *mover = &motion->movers[slot];
    bool active = mover->present && !mover->frozen;
    bool direct = active && can_go_direct(motion, slot);
    bool scalar = active && !direct && !(may_rest && can_rest(motion, slot));
    include(motion, WITS_DIRECT, slot, direct);
    include(motion, WITS_SCALAR, slot, scalar);
    include(motion, WITS_TRACKING, slot, active && wits_target_agent(&mover->task).id != 0);
    include(motion, WITS_ON_PATH, slot, scalar && wits_needs_path(motion, &mover->task));
    include(motion, WITS_AVOIDING, slot, scalar && mover->avoid != WITS_AVOID_NONE);
    include(motion, WITS_FLOCKING, slot, scalar && mover->task.kind == WITS_ORDER_FLOCK);
}

void wits_update_sets(wits_motion *motion, uint32_t slot) {
    update_sets(motion, slot, true);
}

void wits_wake(wits_motion *motion, uint32_t slot) {
    update_sets(motion, slot, false);
}
