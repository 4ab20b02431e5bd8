/* A level's part of a saved game: what play has done to the map's cells, and the links. */
#ifndef WITS_NAV_SAVE_H
#define WITS_NAV_SAVE_H

#include "core/base/archive.h"
#include "core/nav/level.h"

void wits_write_level(wits_archive *archive, const wits_level *level);
/* A new level: the map and terrains of `present`, with the saved changes in place of its own. As in
 * a reload, a change is dropped if the map has changed at that cell too. NULL on failure. */
wits_level *wits_read_level(wits_archive *archive, const wits_level *present);

/* By name. One that the level no longer has is read as plain ground. */
uint8_t wits_transfer_terrain(wits_archive *archive, const wits_level *level, uint8_t terrain);
/* By content. A number that was read lasts as one from wits_level_intern_costs does. */
wits_costs wits_transfer_costs(wits_archive *archive, wits_level *level, wits_costs costs);
/* Its versions, and the changes that motion has yet to take in. */
void wits_transfer_level_progress(wits_archive *archive, wits_level *level);

#endif
