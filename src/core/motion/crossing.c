#include "core/motion/crossing.h"

#include "core/motion/courses.h"
#include "core/motion/leeway.h"
#include "core/motion/passes.h"

bool wits_begin_crossing(wits_motion *motion, uint32_t slot, const wits_link *link,
                         wits_vector far_end) {
    wits_extras *extras = wits_extras_of(motion, slot);
    if (!extras) return false;
    extras->crossing = (wits_crossing){.to = far_end,
                                       .left = link->length,
                                       .entry_speed = wits_length(wits_velocity(motion, slot)),
                                       .terrain = link->terrain};
    motion->movers[slot].crossing = true;
    wits_revoke_leeway(motion, slot);
    wits_update_speed(motion, slot);
    return true;
}

void wits_end_crossing(wits_motion *motion, uint32_t slot) {
    motion->movers[slot].crossing = false;
    wits_update_speed(motion, slot);
}

uint8_t wits_motion_terrain(const wits_motion *motion, uint32_t slot) {
    const wits_mover *mover = &motion->movers[slot];
    return mover->crossing
               ? mover->extras->crossing.terrain
               : wits_level_terrain_at(motion->level, wits_space_position(motion->space, slot));
}

/* Returns where the body comes out. A link gives it no more momentum than it came with. */
static wits_vector come_out(wits_motion *motion, uint32_t slot) {
    const wits_mover *mover = &motion->movers[slot];
    const wits_crossing *crossing = &mover->extras->crossing;
    if (!isinf(mover->acceleration))
        wits_put_velocity(
            motion, slot,
            wits_shorten(wits_velocity(motion, slot), mover->careful ? 0 : crossing->entry_speed));
    return wits_departure(motion, slot);
}

static float advance(wits_motion *motion, uint32_t slot) {
    wits_mover *mover = &motion->movers[slot];
    wits_crossing *crossing = &mover->extras->crossing;
    wits_vector from = wits_space_position(motion->space, slot);
    wits_vector rest = wits_subtract(crossing->to, from), heading = wits_heading(motion, slot);
    wits_vector direction = wits_direction(rest, heading);
    if (!wits_turn_to_gaze(motion, slot))
        wits_put_heading(motion, slot,
                         wits_turn(heading, direction, mover->turn_rate * motion->tick));
    mover->desired = mover->chosen = wits_scale(direction, motion->speed[slot]);
    wits_put_velocity(motion, slot, mover->desired);

    float step = motion->speed[slot] * motion->tick;
    bool last = crossing->left <= step * WITS_LAST_STEP;
    wits_vector to =
        last ? come_out(motion, slot) : wits_add_scaled(from, rest, step / crossing->left);
    crossing->left -= step;
    motion->space->x[slot] = to.x, motion->space->y[slot] = to.y;
    /* A link that is far shorter than the distance is a teleporter, and touches nobody between. */
    if (wits_distance(from, to) > 2 * step) {
        wits_note_teleport(motion, slot);
        wits_note_surprise(motion, slot);
    }
    mover->stalled = step > 0 ? 0 : mover->stalled + (mover->stalled < UINT16_MAX);
    if (last) {
        wits_end_crossing(motion, slot);
        wits_wake(motion, slot);
    }
    return (float)wits_squared_distance(from, to);
}

float wits_advance_crossings(wits_motion *motion) {
    float farthest = 0;
    for (uint32_t block = 0; block < motion->blocks; block++)
        for (uint64_t left = motion->sets[WITS_CROSSING][block]; left;)
            farthest = wits_most(farthest, advance(motion, wits_take_slot(&left, block)));
    return farthest;
}

wits_vector wits_motion_departure(const wits_motion *motion, uint32_t slot) {
    return wits_departure(motion, slot);
}
