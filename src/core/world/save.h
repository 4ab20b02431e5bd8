/* Saves a world's state in an archive, and restores it in a world that has no agents.
 *
 * The core knows nothing of what a wits_value stands for, nor how a front end finds a machine. So
 * it lists both, and the front end describes them in sections of its own.
 *
 *   To save                            To load
 *   wits_archive_create                wits_archive_open
 *   wits_world_save                    wits_world_read_machines
 *   write `machines` and `values`      set each machine's `current`
 *   wits_archive_finish                wits_world_restore
 *                                      fill in `values` and `agent_values`, or wits_world_unload
 *                                      wits_world_resume, which alone calls scripts
 *
 * Both end with wits_save_release, at whatever step. A failure is in `archive.error`. */
#ifndef WITS_WORLD_SAVE_H
#define WITS_WORLD_SAVE_H

#include "core/brain/save.h"
#include "core/world/world.h"

/* `save` is all zero but for its archive, and for `new_value` when loading. */
bool wits_world_save(wits_world *world, wits_save *save);

bool wits_world_read_machines(wits_world *world, wits_save *save);
/* A failure leaves the world as it was. */
bool wits_world_restore(wits_world *world, wits_save *save);
/* Undoes wits_world_restore, without a call to `settings.removed`. */
void wits_world_unload(wits_world *world, wits_save *save);
/* Moves the minds whose machines have changed, and starts again the coroutines that were waiting.
 * Call it as wits_world_step is called, and flush afterwards. */
void wits_world_resume(wits_world *world, wits_save *save);
/* The world must still exist, if it was given to any of the above. */
void wits_save_release(wits_save *save);

/* A front end saves the id of a timer or a claim as its serial. These give the id again, between
 * restoring and resuming. One that had ended gets an id that finds nothing. */
wits_timer_id wits_restored_timer(const wits_world *world, uint64_t serial);
wits_claim_id wits_restored_claim(const wits_world *world, uint64_t serial);

#endif
