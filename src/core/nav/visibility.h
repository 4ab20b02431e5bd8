/* How far sight can reach among walls. */
#ifndef WITS_NAV_VISIBILITY_H
#define WITS_NAV_VISIBILITY_H

#include "core/nav/walls.h"

/* The rays from a point that are within `half_angle` of a heading. Angles are in radians. */
typedef struct wits_cone {
    wits_vector apex;
    double heading, half_angle;
} wits_cone;

/* False only if every ray of the cone meets a wall within the distance. The cost follows the area
 * in sight, and not the distance. */
bool wits_walls_may_see_beyond(const wits_walls *walls, wits_cone cone, double distance);

#endif
