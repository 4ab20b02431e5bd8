#include "core/motion/blockage.h"

#include "core/motion/manoeuvres.h"
#include "core/motion/orders.h"
#include "core/motion/path_planner.h"

#define NEARLY_TOUCHING 1.5F /* times the distance at which two bodies touch */

enum { MOST_CANDIDATES = 12 };

/* The nearest body that is close by, on the side where this one's goal lies. */
static wits_handle find_body_ahead(const wits_motion *motion, uint32_t slot) {
    const wits_space *space = motion->space;
    wits_vector position = wits_space_position(space, slot);
    wits_vector ahead = wits_has_destination(&motion->movers[slot].task)
                            ? wits_subtract(wits_goal(motion, slot), position)
                            : wits_heading(motion, slot);
    float range = NEARLY_TOUCHING * (space->radius[slot] + space->sizes.widest);
    wits_neighbour found[MOST_CANDIDATES];
    uint32_t count = wits_space_within(
        motion->space, &(wits_query){position, range, WITS_SOLID, slot}, found, MOST_CANDIDATES);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t other = found[i].agent.slot;
        float near = NEARLY_TOUCHING * (space->radius[slot] + space->radius[other]);
        if (found[i].squared_distance <= near * near &&
            wits_dot(wits_subtract(wits_space_position(space, other), position), ahead) >= 0)
            return found[i].agent;
    }
    return (wits_handle){0};
}

static wits_blockage_kind why_no_path(const wits_motion *motion, uint32_t slot) {
    bool too_wide =
        motion->walls && wits_check_task(motion, slot, &motion->movers[slot].task,
                                         wits_target_position(motion, slot)) == WITS_PATH_TOO_WIDE;
    return too_wide ? WITS_BLOCKED_TOO_WIDE : WITS_BLOCKED_NO_WAY;
}

wits_blockage wits_motion_blockage(const wits_motion *motion, uint32_t slot) {
    const wits_mover *mover = &motion->movers[slot];
    if (!wits_motion_blocked(motion, slot)) return (wits_blockage){.kind = WITS_NOT_BLOCKED};
    if (mover->goal_kind == WITS_GOAL_UNREACHABLE || mover->task.refused)
        return (wits_blockage){.kind = why_no_path(motion, slot)};
    const wits_manoeuvre *rest = wits_manoeuvre_of(motion, slot);
    if (wits_is_resting(rest) && wits_space_holds(motion->space, rest->other))
        return (wits_blockage){WITS_BLOCKED_BY_AGENT, rest->other};
    wits_handle agent = {0};
    if (mover->avoid != WITS_AVOID_NONE || mover->driven) agent = find_body_ahead(motion, slot);
    return (wits_blockage){agent.id ? WITS_BLOCKED_BY_AGENT : WITS_BLOCKED_OTHERWISE, agent};
}
