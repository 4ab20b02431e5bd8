/* Which free cells are connected. The map is halved again and again down to tiles, and each part
 * knows only how the cells of its own rim connect through it. So a changed cell costs one tile and
 * the rims above it, however the regions split or merge.
 *
 * Labelling all of a large map would take longer than a tick. While parts are stale, the question
 * whether two cells connect is answered by a walk from tile to tile, and each walk labels a few
 * more parts, so that walks soon become needless. */
#ifndef WITS_NAV_REGIONS_H
#define WITS_NAV_REGIONS_H

#include "core/nav/lattice.h"

typedef struct wits_regions wits_regions;

/* Borrows the rows, and the lattice that fills them in, if any. NULL without memory; nothing is
 * allocated later. */
wits_regions *wits_regions_create(const wits_allocator *allocator, const wits_bit_rows *rows,
                                  wits_lattice *lattice);
void wits_regions_destroy(wits_regions *regions, const wits_allocator *allocator);

/* Notes that cells have changed. The work waits for the next question. */
void wits_regions_area_changed(wits_regions *regions, wits_area area);
/* Both cells are free. */
bool wits_regions_connect(wits_regions *regions, wits_grid_node a, wits_grid_node b);
/* A number that two free cells share just when they are connected. It needs the whole map labelled.
 */
uint64_t wits_regions_find(wits_regions *regions, int32_t x, int32_t y);
/* Gives a word for each row of the tile at `corner`, with a bit for each cell that is in one of the
 * wanted regions. Those are sorted, and were found since the last change. */
void wits_regions_cells_in_tile(wits_regions *regions, const uint64_t *wanted, uint32_t count,
                                wits_grid_node corner, uint64_t rows[WITS_TILE]);

#endif
