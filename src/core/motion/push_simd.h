/* Eight pushers and their neighbours, whose velocities are worked out side by side. */
#ifndef WITS_MOTION_PUSH_SIMD_H
#define WITS_MOTION_PUSH_SIMD_H

#include "core/motion/neighbours.h"
#include "core/motion/push_body.h"
#include "core/space/contacts.h"

enum { WITS_PUSH_BATCH = 8 };

/* `selves` and `others` are indexes into `bodies`. A pusher's row of others is padded with its own
 * index, as far as WITS_MOST_NEARBY. */
typedef struct wits_push_batch {
    const wits_push_body *bodies;
    uint32_t size, most_others;
    uint32_t slots[WITS_PUSH_BATCH], selves[WITS_PUSH_BATCH];
    uint32_t others[WITS_PUSH_BATCH][WITS_CONTACT_ROOM];
    wits_vector chosen[WITS_PUSH_BATCH];
} wits_push_batch;

/* Fills in `chosen`. What one gets does not depend on who else is in the batch. */
void wits_solve_push_batch(const wits_motion *motion, wits_push_batch *batch);

#endif
