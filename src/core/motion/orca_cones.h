/* The velocities that would bring a body to touch another form a cone, whose tip is cut off by a
 * circle. This finds the shortest way out of many such cones at once. */
#ifndef WITS_MOTION_ORCA_CONES_H
#define WITS_MOTION_ORCA_CONES_H

#include "core/motion/neighbours.h"

enum { WITS_CONES = (WITS_MOST_ENCOUNTERS + 7) / 8 * 8 };

typedef struct wits_cones {
    float away_x[WITS_CONES], away_y[WITS_CONES]; /* these four as in an encounter */
    float distance[WITS_CONES], touching[WITS_CONES];
    float relative_x[WITS_CONES], relative_y[WITS_CONES]; /* own velocity less the other's */
    float horizon[WITS_CONES];                            /* seconds for which not to touch */
} wits_cones;

/* The least change of relative velocity that leaves each cone, as a limit on that change. */
typedef struct wits_escapes {
    float normal_x[WITS_CONES], normal_y[WITS_CONES], least[WITS_CONES];
} wits_escapes;

void wits_escape_cones(const wits_cones *cones, uint32_t count, wits_escapes *escapes, bool avx2);

#endif
