#include "core/nav/map_edit.h"

/* The number in `level` of the terrain that has this number in `old`. */
static uint8_t renumbered(const wits_level *level, const wits_level *old, uint8_t terrain) {
    if (terrain == WITS_PLAIN) return WITS_PLAIN;
    return wits_level_find_terrain(level, old->terrains.items[terrain].name);
}

static bool keep_terrain(wits_level *level, const wits_level *old, wits_cell cell, uint8_t loaded,
                         size_t *dropped) {
    uint8_t current = wits_level_terrain_of(old, cell), edited = wits_level_terrain_of(level, cell);
    uint8_t wanted = renumbered(level, old, current);
    bool is_gone = current != WITS_PLAIN && wanted == WITS_PLAIN;
    if (!is_gone && edited == renumbered(level, old, loaded))
        return wits_level_paint(level, cell, wanted);
    if (is_gone || edited != wanted) ++*dropped;
    return true;
}

bool wits_level_keep_changes(wits_level *level, const wits_level *old, const uint8_t *walls,
                             const uint8_t *painted, size_t *dropped) {
    wits_extent extent = old->extent;
    for (int32_t row = extent.top; row < extent.top + extent.height; row++)
        for (int32_t column = extent.left; column < extent.left + extent.width; column++) {
            wits_cell cell = {column, row};
            uint8_t loaded = painted ? *painted++ : WITS_PLAIN;
            bool solid = wits_walls_solid(old->walls, column, row);
            bool rebuilt = solid != (*walls++ != 0);
            bool repainted = wits_level_terrain_of(old, cell) != loaded;
            if (!rebuilt && !repainted) continue;
            if (!level || !wits_extent_covers(level->extent, cell)) {
                ++*dropped;
                continue;
            }
            /* A wall has two values, so an edit to the same cell can only agree. */
            if (rebuilt) wits_level_set_wall(level, cell, solid);
            if (repainted && !keep_terrain(level, old, cell, loaded, dropped)) return false;
        }
    return true;
}
