/* Velocity obstacles. The velocities that would bring a body to touch another form a cone, whose
 * tip is cut off by a circle. This finds the shortest way out of many such cones at once. */
#ifndef WITS_MOTION_ORCA_CONES_H
#define WITS_MOTION_ORCA_CONES_H

#include "core/motion/neighbours.h"

enum { WITS_MOST_OBSTACLES = (WITS_MOST_NEARBY + 7) / 8 * 8 };

typedef struct wits_velocity_obstacles {
    float away_x[WITS_MOST_OBSTACLES],
        away_y[WITS_MOST_OBSTACLES]; /* these four as in a wits_nearby_body */
    float distance[WITS_MOST_OBSTACLES], touching[WITS_MOST_OBSTACLES];
    float relative_x[WITS_MOST_OBSTACLES],
        relative_y[WITS_MOST_OBSTACLES]; /* own velocity less the other's */
    float horizon[WITS_MOST_OBSTACLES];  /* seconds for which not to touch */
} wits_velocity_obstacles;

/* The least change of relative velocity that leaves each cone, as a constraint on that change. */
typedef struct wits_orca_planes {
    float normal_x[WITS_MOST_OBSTACLES], normal_y[WITS_MOST_OBSTACLES], least[WITS_MOST_OBSTACLES];
} wits_orca_planes;

void wits_find_orca_planes(const wits_velocity_obstacles *obstacles, uint32_t count,
                           wits_orca_planes *planes, bool avx2);

#endif
