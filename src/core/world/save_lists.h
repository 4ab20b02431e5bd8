/* The sections of a save that list timers, events and claims. The minds must be there already. */
#ifndef WITS_WORLD_SAVE_LISTS_H
#define WITS_WORLD_SAVE_LISTS_H

#include "core/world/save.h"

void wits_transfer_timers(wits_world *world, wits_save *save);
/* Those that wait for a faulted agent. */
void wits_transfer_parked_events(wits_world *world, wits_save *save);
void wits_transfer_claims(wits_world *world, wits_save *save);

#endif
