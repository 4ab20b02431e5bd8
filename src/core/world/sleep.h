/* Lets minds sleep while nothing that they sense changes: see sleep.c. */
#ifndef WITS_WORLD_SLEEP_H
#define WITS_WORLD_SLEEP_H

#include "core/space/forecasts.h"

typedef struct wits_world wits_world;

/* The senses stage of a tick. */
void wits_world_renew_forecasts(wits_world *world);
/* Wakes the mind if an answer that it relies on has changed. Call just before its turn, if it has
 * any forecast flag. */
void wits_world_check_watches(wits_world *world, uint32_t slot);

#endif
