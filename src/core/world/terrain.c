#include "core/world/terrain.h"

#include <stdlib.h>

#include "core/brain/mind.h"

const wits_range WITS_COST = {0.001, 1e6, "a number from 0.001 to 1000000"};
const wits_range WITS_TERRAIN_SPEED = {0.001, 1000, "a number from 0.001 to 1000"};
const wits_range WITS_CELL_SIZE = {0.01, 1000, "a number of metres from 0.01 to 1000"};

bool wits_check_terrain_count(size_t count, wits_error *error) {
    return count <= WITS_MOST_TERRAINS ||
           wits_fail_limit(error, NULL, "kinds of terrain", WITS_MOST_TERRAINS);
}

static int by_name(const void *a, const void *b) {
    return strcmp(((const wits_terrain *)a)->name, ((const wits_terrain *)b)->name);
}

bool wits_sort_terrains(wits_terrain *terrains, uint32_t count, wits_error *error) {
    qsort(terrains, count, sizeof *terrains, by_name);
    for (uint32_t i = 1; i < count; i++)
        if (by_name(&terrains[i - 1], &terrains[i]) == 0)
            return wits_fail(error, WITS_INVALID, "terrain '%s' is declared twice",
                             terrains[i].name);
    return true;
}

bool wits_world_check_cell(const wits_world *world, wits_cell cell, const char *action,
                           wits_error *error) {
    if (!world->level->walls)
        return wits_fail(error, WITS_INVALID,
                         "%s needs a world with a map, and this one has no walls", action);
    return wits_extent_covers(world->level->extent, cell) ||
           wits_fail(error, WITS_INVALID, "cell %d, %d is outside the map", (int)cell.column,
                     (int)cell.row);
}

wits_level_settings wits_world_level_settings(const wits_world *world) {
    const wits_level *level = world->level;
    return (wits_level_settings){.cell = level->cell,
                                 .bounds = level->bounds,
                                 .terrains = level->terrains.items + 1,
                                 .terrain_count = level->terrains.count - 1};
}

wits_level *wits_world_next_level(const wits_world *world, const wits_level_settings *settings,
                                  wits_error *error) {
    wits_level *level = wits_level_create(&world->settings.allocator, settings);
    if (level && wits_level_inherit(level, world->level)) return level;
    wits_level_destroy(level);
    wits_fail_memory(error);
    return NULL;
}

bool wits_world_is_on_terrain(wits_world *world, const wits_sense_query *sense) {
    const char *name = wits_names_text(&world->tags, sense->tag);
    uint8_t terrain;
    wits_error error;
    if (wits_level_need_terrain(world->level, name, &terrain, &error))
        return wits_motion_terrain(world->motion, sense->slot) == terrain;
    wits_mind *mind = wits_world_mind(world, sense->slot);
    wits_mind_fault(mind, mind->last_leaf, error.text);
    return false;
}
