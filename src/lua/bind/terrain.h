/* Terrain as scripts write it: names, declarations and tables of costs. */
#ifndef WITS_BIND_TERRAIN_H
#define WITS_BIND_TERRAIN_H

#include "core/world/terrain.h"
#include "lua/bind/arguments.h"

/* Nil is plain ground. */
uint8_t wits_optional_terrain(lua_State *L, const wits_level *level, int index);
/* Decodes a table like { water = 2, gate = false }. wits_level_intern_costs says how long the
 * number lasts. */
wits_costs wits_check_costs(lua_State *L, wits_level *level, int index);
void wits_push_costs(lua_State *L, const wits_level *level, wits_costs costs);

/* core.list_terrains(option) checks the world option `terrain`, and lists it in the core's order.
 */
int wits_list_terrains(lua_State *L);
/* Decodes such a list, whose strings must outlast `terrains`, and gives its length. */
uint32_t wits_read_terrain_list(lua_State *L, int index, wits_terrain terrains[WITS_MOST_TERRAINS]);

#endif
