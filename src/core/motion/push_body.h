/* A body as the pushers round it see it. */
#ifndef WITS_MOTION_PUSH_BODY_H
#define WITS_MOTION_PUSH_BODY_H

#include <string.h>

#include "core/motion/bodies.h"

enum { WITS_GIVES_NO_WAY, WITS_NO_QUEUE, WITS_FIRST_QUEUE };

/* Eight words, so that eight figures turn into eight vectors. */
typedef struct wits_figure {
    wits_vector position, wish;
    float radius;
    uint32_t id;
    uint32_t leader; /* the id of the agent that it goes after, or 0 */
    uint32_t queue;  /* the same for all who have the same goal */
} wits_figure;

static inline uint32_t wits_queue_for(wits_vector goal) {
    goal = wits_add(goal, (wits_vector){0}); /* so that -0 has the bits of 0 */
    uint64_t bits;
    memcpy(&bits, &goal, sizeof bits);
    return (uint32_t)(bits * 0x9e3779b97f4a7c15U >> 32) | WITS_FIRST_QUEUE;
}

static inline void wits_draw_figure(const wits_motion *motion, uint32_t slot, wits_figure *figure) {
    const wits_space *space = motion->space;
    *figure = (wits_figure){.position = wits_space_position(space, slot),
                            .radius = space->radius[slot],
                            .id = space->id[slot],
                            .queue = WITS_GIVES_NO_WAY};
    if (!wits_is_in(motion, WITS_AVOIDING, slot)) return;
    const wits_mover *mover = &motion->movers[slot];
    bool bound = wits_has_destination(&mover->task);
    figure->wish = mover->wish;
    figure->leader = bound ? mover->task.target.agent.id : 0;
    figure->queue = bound ? wits_queue_for(wits_goal(motion, slot)) : WITS_NO_QUEUE;
}

#endif
