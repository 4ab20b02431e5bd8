/* Carries what play did to a map's cells over to an edited version of the map. */
#ifndef WITS_NAV_MAP_EDIT_H
#define WITS_NAV_MAP_EDIT_H

#include "core/nav/level.h"

/* `walls` and `painted` are what `old` was created from, and `painted` may be NULL. A change is
 * kept unless the edit changed that cell too, or removed the cell or its terrain; those are counted
 * in `dropped`. With a NULL `level`, every change is. False without memory. */
bool wits_level_keep_changes(wits_level *level, const wits_level *old, const uint8_t *walls,
                             const uint8_t *painted, size_t *dropped);

#endif
