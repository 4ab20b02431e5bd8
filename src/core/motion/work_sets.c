/* Sorts bodies by the work that a tick owes them. */
#include "core/motion/bodies.h"

static void include(wits_motion *motion, wits_set set, uint32_t slot, bool member) {
    uint64_t *word = &motion->sets[set][slot / WITS_BLOCK];
    *word = (*word & ~((uint64_t)1 << slot % WITS_BLOCK)) | (uint64_t)member << slot % WITS_BLOCK;
}

static bool can_cruise(const wits_motion *motion, uint32_t slot) {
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

static void enrol(wits_motion *motion, uint32_t slot, bool may_rest) {
    const wits_mover *mover = &motion->movers[slot];
    bool active = mover->present && !mover->frozen;
    bool cruising = active && can_cruise(motion, slot);
    bool busy = active && !cruising && !(may_rest && can_rest(motion, slot));
    include(motion, WITS_CRUISING, slot, cruising);
    include(motion, WITS_BUSY, slot, busy);
    include(motion, WITS_TRACKING, slot, active && wits_quarry(&mover->task).id != 0);
    include(motion, WITS_WAYFARING, slot, busy && wits_goes_round_walls(motion, &mover->task));
    include(motion, WITS_AVOIDING, slot, busy && mover->avoid != WITS_AVOID_NONE);
    include(motion, WITS_FLOCKING, slot, busy && mover->task.kind == WITS_ORDER_FLOCK);
}

void wits_enrol(wits_motion *motion, uint32_t slot) {
    enrol(motion, slot, true);
}

void wits_wake(wits_motion *motion, uint32_t slot) {
    enrol(motion, slot, false);
}
