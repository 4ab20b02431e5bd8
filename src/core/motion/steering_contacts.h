/* The hard limits on a steering body's step: walls, bounds, and the bodies that it could touch. */
#ifndef WITS_MOTION_STEERING_CONTACTS_H
#define WITS_MOTION_STEERING_CONTACTS_H

#include "core/motion/linear_program.h"
#include "core/motion/precedence.h"

/* The bodies that a steering body could run into in this tick. */
typedef struct wits_steering_contacts {
    wits_vector velocity; /* the one that it has in mind; at first ORCA's */
    uint32_t next;        /* the slot of the next body that has contacts */
    uint16_t ahead;       /* a bit for each one that has the right of way over this body */
    uint16_t behind;      /* and for each that this body has it over */
    uint8_t count;        /* 0 once the body's velocity is chosen */
    bool waiting;         /* for those ahead to choose theirs */
    bool settled;         /* the last sweep found nothing to change */
    uint32_t others[WITS_MOST_NEARBY]; /* slots */
} wits_steering_contacts;

#define WITS_MOST_OVERLAP 0.095F /* a share of the distance at which two bodies touch */
#define WITS_NOTICED 0.08F       /* the frustration from which a body is held up */
#define WITS_EAGERNESS 3.0F

/* Whether a body is held up, and would go at full speed. It then aims for so many times its
 * velocity, so that it would rather swerve than slow down. */
static inline bool wits_is_eager(const wits_motion *motion, uint32_t slot) {
    const wits_mover *mover = &motion->movers[slot];
    return mover->frustration >= WITS_NOTICED && !mover->manoeuvring && !mover->arriving &&
           wits_length(mover->intended) > 0.99F * motion->speed[slot];
}

/* Keeps those of the others that the body could touch in this tick. */
void wits_list_contacts(wits_motion *motion, uint32_t slot, const wits_nearby_body *others,
                        const wits_precedence *turns, uint32_t count);
/* A body with no contacts takes the velocity at once. */
void wits_propose_velocity(wits_motion *motion, uint32_t slot, wits_vector velocity);

/* Starts a linear program with the constraints of the walls and the bounds. */
void wits_constrain_to_level(const wits_motion *motion, uint32_t slot,
                             wits_constraints *constraints);

#endif
