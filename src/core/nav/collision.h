/* Discs against the walls: sliding along them, touching them, and finding a spot clear of them. */
#ifndef WITS_NAV_COLLISION_H
#define WITS_NAV_COLLISION_H

#include "core/base/geometry.h"
#include "core/nav/walls.h"

enum { WITS_MOST_WALL_CONTACTS = 9 };

bool wits_walls_contain(const wits_walls *walls, wits_vector point);

/* Where a disc ends up if it heads straight for `to`, which is in bounds, and slides along the
 * walls that it meets. One whose centre is in a wall stays there. */
wits_vector wits_walls_slide(const wits_walls *walls, wits_box bounds, wits_vector from,
                             wits_vector to, float radius);

/* Moves a disc whose centre is free just clear of the walls. At most half a cell of its
 * radius counts. */
wits_vector wits_walls_push_out(const wits_walls *walls, wits_vector point, float radius);

/* The point itself if it is in bounds and in no wall, or else a spot nearby that is. `walls` may be
 * NULL. */
wits_vector wits_walls_free_spot(const wits_walls *walls, wits_box bounds, wits_vector point);

/* Moves a disc that is wider than a cell clear of the walls that it overlaps, if they leave it room
 * close by. `walls` may be NULL. */
wits_vector wits_walls_make_room(const wits_walls *walls, wits_box bounds, wits_vector point,
                                 float radius);

/* The distance from a point to the nearest wall, or `range` if that is less. */
float wits_walls_room(const wits_walls *walls, wits_vector point, float range);

/* Lists the nearest point of each wall or jutting corner beside the point, and counts them. */
uint32_t wits_walls_contacts(const wits_walls *walls, wits_vector point,
                             wits_vector found[WITS_MOST_WALL_CONTACTS]);

typedef struct wits_disc {
    wits_vector centre;
    float radius;
} wits_disc;

/* A disc that holds the whole of a cell. */
wits_disc wits_disc_round_cell(double size, wits_cell at);

#endif
