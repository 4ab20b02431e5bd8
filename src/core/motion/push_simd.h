/* Eight pushers and their neighbours, whose velocities are worked out side by side. */
#ifndef WITS_MOTION_PUSH_SIMD_H
#define WITS_MOTION_PUSH_SIMD_H

#include "core/motion/neighbours.h"
#include "core/motion/push_body.h"
#include "core/space/contacts.h"

enum { WITS_HUDDLE = 8 };

/* `selves` and `others` are places among the figures. A pusher's row of others is filled up with
 * its own place, as far as WITS_MOST_ENCOUNTERS. */
typedef struct wits_huddle {
    const wits_figure *figures;
    uint32_t size, most_others;
    uint32_t slots[WITS_HUDDLE], selves[WITS_HUDDLE];
    uint32_t others[WITS_HUDDLE][WITS_CONTACT_ROOM];
    wits_vector chosen[WITS_HUDDLE];
} wits_huddle;

/* Fills in `chosen`. What one gets does not depend on who else is in the huddle. */
void wits_huddle_push(const wits_motion *motion, wits_huddle *huddle);

#endif
