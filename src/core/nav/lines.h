/* Questions about the ground along a straight line. They allocate nothing. */
#ifndef WITS_NAV_LINES_H
#define WITS_NAV_LINES_H

#include "core/nav/level.h"

/* Whether no wall stands between the points. If `to` is in a wall, that wall does not count. */
bool wits_walls_lead_to(const wits_walls *walls, wits_vector from, wits_vector to);
/* Whether a body at `from` has its target at hand: no wall is between them, and no terrain that
 * stops both the body and its sight, as a locked door does. Nobody arrives otherwise. */
bool wits_level_exposes(const wits_level *level, wits_costs costs, wits_vector from,
                        wits_vector target);

/* Whether the terrain of any cell changes a body's speed. */
bool wits_level_alters_speed(const wits_level *level);
/* How far from `from` the line to `to` runs before the terrain's speed changes. */
float wits_level_same_speed_for(const wits_level *level, wits_vector from, wits_vector to);

#endif
