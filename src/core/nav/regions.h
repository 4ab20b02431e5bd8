/* Which free cells are connected. The map is halved again and again down to tiles, and each part
 * knows only how the cells of its own rim connect through it. So a changed cell costs one tile and
 * the rims above it, however the regions split or merge. */
#ifndef WITS_NAV_REGIONS_H
#define WITS_NAV_REGIONS_H

#include "core/nav/bit_rows.h"

typedef struct wits_regions wits_regions;

/* Borrows the rows. NULL without memory; nothing is allocated later. */
wits_regions *wits_regions_create(const wits_allocator *allocator, const wits_bit_rows *rows);
void wits_regions_destroy(wits_regions *regions, const wits_allocator *allocator);

/* Notes that a cell has changed. The work waits for the next question. */
void wits_regions_cell_changed(wits_regions *regions, int32_t x, int32_t y);
/* A number that two free cells share just when they are connected. */
uint64_t wits_regions_find(wits_regions *regions, int32_t x, int32_t y);

#endif
