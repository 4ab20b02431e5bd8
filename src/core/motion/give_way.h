/* Gets bodies that avoid each other out of the deadlocks that avoidance alone leaves them in. */
#ifndef WITS_MOTION_GIVE_WAY_H
#define WITS_MOTION_GIVE_WAY_H

#include "core/motion/motion.h"

/* Has a body that is stuck deal with those in its way. */
void wits_clear_way(wits_motion *motion, uint32_t slot);
/* Ends the body's manoeuvre if it has served its purpose or failed, and retries after a rest. */
void wits_review_manoeuvre(wits_motion *motion, uint32_t slot);
/* Has a body wait for the next of an oncoming stream, which it either sees or learns of from those
 * who wait ahead of it. Crowds then take turns at a door, and the one that waits does not press.
 * False if there is nobody to wait for. */
bool wits_wait_for_stream(wits_motion *motion, uint32_t slot);

#endif
