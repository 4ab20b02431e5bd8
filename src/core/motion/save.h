/* Motion's part of a saved game. Bodies and orders are in a form that every later release reads.
 * Their progress is private to a release, and without it everyone plans afresh. */
#ifndef WITS_MOTION_SAVE_H
#define WITS_MOTION_SAVE_H

#include "core/base/archive.h"
#include "core/motion/motion.h"

/* save.c. Readies a motion that has no bodies for those of a world that had used so many slots. */
void wits_motion_set_clock(wits_motion *motion, uint64_t ticks, uint64_t seed);
bool wits_motion_use_slots(wits_motion *motion, uint32_t slots);
/* Reading adds the body to the space and to motion. A failure may leave it in neither.
 * `previous` starts all zero, and keeps the settings that the next body usually shares. */
void wits_transfer_body(wits_archive *archive, wits_motion *motion, wits_handle agent,
                        wits_body *previous);
/* Every body must be there, since an order may be about any. */
void wits_transfer_order(wits_archive *archive, wits_motion *motion, uint32_t slot);
/* It may be NULL. */
wits_suspended_order *wits_transfer_suspended_order(wits_archive *archive, wits_motion *motion,
                                                    uint32_t slot, wits_suspended_order *suspended);

/* work_sets.c. Puts a loaded body in the pass that it was in, and in the sets that follow from
 * that. False if the pass could not move it. */
bool wits_restore_sets(wits_motion *motion, uint32_t slot, bool direct, bool scalar);

/* save_progress.c. False, with the rest of the section unread, if it was for another level. */
bool wits_transfer_progress(wits_archive *archive, wits_motion *motion);
/* In its place: has every body set about its order anew. Unless the level is known to differ, only
 * a body whose centre is in a wall or out of bounds is moved. */
void wits_motion_start_afresh(wits_motion *motion, bool level_differs);
/* To undo a load: what to keep before it, and what to call once its bodies have been removed. */
bool wits_motion_wants_sweeps(const wits_motion *motion);
void wits_motion_forget_progress(wits_motion *motion, bool wanted_sweeps);

#endif
