/* The checks of terrain, costs and maps, which both front ends share, and changing the level. */
#ifndef WITS_WORLD_TERRAIN_H
#define WITS_WORLD_TERRAIN_H

#include "core/world/world.h"

/* A cost may also be INFINITY, which scripts spell `false`. */
extern const wits_range WITS_COST, WITS_TERRAIN_SPEED, WITS_CELL_SIZE;

bool wits_check_terrain_count(size_t count, wits_error *error);
/* Sorts them by name, as a level wants them, and refuses a name that comes twice. */
bool wits_sort_terrains(wits_terrain *terrains, uint32_t count, wits_error *error);
/* `action` names the call, for a world without a map. */
bool wits_world_check_cell(const wits_world *world, wits_cell cell, const char *action,
                           wits_error *error);

/* Settings for a level with the world's present terrains and cell size, and no map. */
wits_level_settings wits_world_level_settings(const wits_world *world);
/* A level that has inherited from the world's own, for wits_world_set_level; or NULL. */
wits_level *wits_world_next_level(const wits_world *world, const wits_level_settings *settings,
                                  wits_error *error);

/* Answers the sense on_terrain. An unknown name faults the agent. It is checked only here, because
 * a machine is written before its world, and outlasts the terrains of any one reload. */
bool wits_world_is_on_terrain(wits_world *world, const wits_sense_query *sense);

#endif
