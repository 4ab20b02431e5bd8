/* Moving a body, and telling whether it has arrived or is blocked. */
#include "core/base/assert.h"
#include "core/motion/arrival.h"
#include "core/motion/orders.h"
#include "core/motion/passes.h"
#include "core/motion/path_following.h"

/* A hindered body makes progress when it has got as far as it would freely in this many seconds. */
#define PROGRESS_SECONDS 0.05F
#define FRUSTRATION_SECONDS 1.0F /* how long being held up is remembered */

/* Returns whether it moved at nearly its desired velocity. */
static bool move(wits_motion *motion, uint32_t slot) {
    const wits_mover *mover = &motion->movers[slot];
    wits_vector from = wits_space_position(motion->space, slot), velocity = mover->chosen;
    if (!mover->driven && !wits_is_zero(velocity)) {
        wits_vector to = mover->arriving && wits_same(velocity, mover->desired)
                             ? wits_stopping_point(motion, slot)
                             : wits_add_scaled(from, velocity, motion->tick);
        wits_vector end = wits_slide(motion, slot, to);
        motion->space->x[slot] = end.x, motion->space->y[slot] = end.y;
        if (!wits_same(end, to))
            velocity = wits_clamp_huge(wits_scale(wits_subtract(end, from), 1 / motion->tick));
    }
    /* Being pushed gives no momentum, or bodies would fly apart. */
    if (mover->avoid == WITS_AVOID_PUSH && !mover->driven && !isinf(mover->acceleration))
        velocity = wits_shorten(velocity, wits_length(mover->desired));
    wits_put_velocity(motion, slot, velocity);
    return !mover->driven & (motion->speed[slot] > 0) &
           (wits_dot(velocity, mover->desired) >= 0.9F * wits_dot(mover->desired, mover->desired));
}

static void pass_waypoint(wits_motion *motion, uint32_t slot) {
    wits_mover *mover = &motion->movers[slot];
    float reach = motion->reach[slot];
    if (!isinf(mover->acceleration))
        reach = wits_most(reach, wits_length(wits_velocity(motion, slot)) * motion->tick);
    if (!wits_is_within(motion, slot, reach)) return;
    mover->routes->next = (mover->routes->next + 1) % mover->routes->count;
    wits_reset_goal(motion, slot);
    wits_drop_path(motion, slot);
}

static void note_arrival(wits_motion *motion, uint32_t slot) {
    wits_mover *mover = &motion->movers[slot];
    wits_task *task = &mover->task;
    if (task->target.agent.id) task->arrived = false; /* an agent can walk off again */
    if (mover->goal_kind != WITS_GOAL_TARGET) return;
    if (wits_route_goes_on(mover)) pass_waypoint(motion, slot);
    else if (wits_is_within(motion, slot, wits_stopping_distance(motion, slot)))
        task->arrived = true;
}

static bool means_to_stand(const wits_mover *mover) {
    const wits_task *task = &mover->task;
    return task->kind == WITS_ORDER_STOP || task->arrived ||
           mover->goal_kind == WITS_GOAL_PENDING ||
           (task->kind == WITS_ORDER_MOVE && wits_is_zero(task->target.point));
}

/* A hindered body must get some way from its anchor, so that jostling on the spot does not count as
 * progress. */
static void note_progress(wits_motion *motion, uint32_t slot, bool unhindered) {
    wits_mover *mover = &motion->movers[slot];
    wits_vector position = wits_space_position(motion->space, slot);
    wits_vector enough = wits_scale(mover->desired, PROGRESS_SECONDS);
    wits_vector anchors[] = {mover->anchor, position}, gone = wits_subtract(position, anchors[0]);
    bool stands = means_to_stand(mover), got_on = wits_dot(gone, gone) > wits_dot(enough, enough);
    /* Branch-free, since in a crowd the processor cannot predict who makes progress. */
    bool progress = (unhindered & (mover->goal_kind != WITS_GOAL_UNREACHABLE)) | stands | got_on;
    mover->anchor = anchors[progress];
    mover->stalled = (uint16_t)(!progress * (mover->stalled + (mover->stalled < UINT16_MAX)));
}

static void note_frustration(wits_motion *motion, uint32_t slot) {
    wits_mover *mover = &motion->movers[slot];
    float squared_desired = wits_dot(mover->desired, mover->desired);
    float got = squared_desired > 0
                    ? wits_dot(wits_velocity(motion, slot), mover->desired) / squared_desired
                    : 1;
    float change = wits_clamp(1 - got, 0, 1) - mover->frustration;
    mover->frustration += change * wits_least(motion->tick / FRUSTRATION_SECONDS, 1);
    if (mover->frustration < 1e-3F && change < 0) mover->frustration = 0;
}

float wits_integrate(wits_motion *motion, uint32_t slot) {
    WITS_ASSERT(motion->movers[slot].present && !motion->movers[slot].frozen);
    wits_vector from = wits_space_position(motion->space, slot);
    bool unhindered = move(motion, slot);
    WITS_ASSERT(isfinite(motion->space->x[slot]) && isfinite(motion->space->y[slot]));
    if (wits_has_destination(&motion->movers[slot].task)) note_arrival(motion, slot);
    note_progress(motion, slot, unhindered);
    if (motion->movers[slot].avoid == WITS_AVOID_STEER) note_frustration(motion, slot);
    /* One that avoids others is busy whatever its progress. */
    if (motion->movers[slot].avoid == WITS_AVOID_NONE) wits_update_sets(motion, slot);
    return (float)wits_squared_distance(from, wits_space_position(motion->space, slot));
}
