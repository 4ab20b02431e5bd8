/* How a steering body shares the avoiding with each of its neighbours. */
#ifndef WITS_MOTION_PRECEDENCE_H
#define WITS_MOTION_PRECEDENCE_H

#include "core/motion/neighbours.h"

typedef enum wits_precedence {
    WITS_ALONE, /* the other does not steer round this one */
    WITS_EQUAL,
    WITS_LEADS, /* these two for bodies that go the same way */
    WITS_QUEUES,
    WITS_GOES_FIRST, /* and these for bodies that hold each other up */
    WITS_GIVES_WAY
} wits_precedence;

/* For a solid body. Nobody steers round any other. */
void wits_find_precedence(const wits_motion *motion, uint32_t slot, const wits_nearby_body *others,
                          uint32_t count, wits_precedence *turns);

#endif
