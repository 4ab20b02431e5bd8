/* What pushing needs to know of a body, packed for vector loads. */
#ifndef WITS_MOTION_PUSH_BODY_H
#define WITS_MOTION_PUSH_BODY_H

#include <string.h>

#include "core/motion/manoeuvres.h"

#define WITS_LEAN 0.7F /* a share of full speed */

enum { WITS_NEVER_YIELDS, WITS_NO_QUEUE, WITS_FIRST_QUEUE };

/* Eight words, so that eight of these transpose into eight vectors. */
typedef struct wits_push_body {
    wits_vector position, desired;
    float radius;
    uint32_t id;
    uint32_t leader; /* the id of the agent that it goes after, or 0 */
    uint32_t queue;  /* the same for all who have the same goal */
} wits_push_body;

static inline uint32_t wits_queue_for(wits_vector goal) {
    goal = wits_add(goal, (wits_vector){0}); /* so that -0 has the bits of 0 */
    uint64_t bits;
    memcpy(&bits, &goal, sizeof bits);
    return (uint32_t)(bits * 0x9e3779b97f4a7c15U >> 32) | WITS_FIRST_QUEUE;
}

/* Each contact takes a body's momentum, so one with an acceleration would push with only the speed
 * that it gains in a tick. It leans into others harder than that, and gains no momentum by it. */
static inline wits_vector wits_pushing_velocity(const wits_motion *motion, uint32_t slot) {
    const wits_mover *mover = &motion->movers[slot];
    if (!wits_has_limits(mover)) return mover->desired;
    float lean = WITS_LEAN * motion->speed[slot];
    bool leans = wits_dot(mover->desired, mover->desired) < lean * lean &&
                 wits_dot(mover->desired, mover->intended) > 0;
    return leans ? wits_shorten(mover->intended, lean) : mover->desired;
}

static inline void wits_pack_push_body(const wits_motion *motion, uint32_t slot,
                                       wits_push_body *body) {
    const wits_space *space = motion->space;
    *body = (wits_push_body){.position = wits_space_position(space, slot),
                             .radius = space->radius[slot],
                             .id = space->id[slot],
                             .queue = WITS_NEVER_YIELDS};
    if (!wits_is_in(motion, WITS_AVOIDING, slot)) return;
    const wits_mover *mover = &motion->movers[slot];
    bool yields = mover->manoeuvring && mover->manoeuvre->kind == WITS_GIVE_WAY;
    bool bound = wits_has_destination(&mover->task);
    body->desired = wits_pushing_velocity(motion, slot);
    body->leader = bound ? mover->task.target.agent.id : 0;
    body->queue = bound && !yields ? wits_queue_for(wits_goal(motion, slot)) : WITS_NO_QUEUE;
}

#endif
