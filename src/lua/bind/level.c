/* A world's walls, rays and paths. Without a map, all ground is open. */
#include "core/nav/paths.h"
#include "lua/bind/handles.h"
#include "lua/bind/methods.h"

int wits_push_unreachable(lua_State *L) {
    lua_pushnil(L);
    lua_pushliteral(L, "unreachable");
    return 2;
}

static int raycast(lua_State *L) {
    const wits_walls *walls = wits_check_world(L)->world->level->sight;
    wits_vector from = wits_check_coordinates(L, 2), to = wits_check_coordinates(L, 4), hit;
    if (!walls || !wits_walls_raycast(walls, from, to, &hit)) {
        lua_pushnil(L);
        return 1;
    }
    lua_pushnumber(L, hit.x);
    lua_pushnumber(L, hit.y);
    return 2;
}

static bool is_in_box(wits_vector point, wits_box box) {
    return point.x >= box.low.x && point.x <= box.high.x && point.y >= box.low.y &&
           point.y <= box.high.y;
}

static int path(lua_State *L) {
    const wits_world *world = wits_check_world(L)->world;
    wits_walls *walls = wits_level_walls(world->level, 0);
    wits_box bounds = world->settings.motion.bounds;
    wits_vector ends[] = {wits_check_coordinates(L, 2), wits_check_coordinates(L, 4)};
    if (!is_in_box(ends[0], bounds) || !is_in_box(ends[1], bounds)) return wits_push_unreachable(L);
    wits_path found = {
        .points = ends, .count = 2, .length = sqrt(wits_squared_distance(ends[0], ends[1]))};
    wits_status status = walls ? wits_path_find(walls, ends[0], ends[1], &found) : WITS_OK;
    if (status == WITS_UNREACHABLE) return wits_push_unreachable(L);
    wits_check_status(L, status, NULL);
    lua_createtable(L, (int)found.count, 0);
    for (uint32_t i = 0; i < found.count; i++) {
        wits_push_point(L, found.points[i]);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    lua_pushnumber(L, found.length);
    return 2;
}

static int32_t check_cell(lua_State *L, int index, const char *what) {
    return (int32_t)floor(wits_check_number(L, index, what, &WITS_COORDINATE));
}

static int is_wall(lua_State *L) {
    const wits_walls *walls = wits_check_world(L)->world->level->walls;
    int32_t column = check_cell(L, 2, "x"), row = check_cell(L, 3, "y");
    lua_pushboolean(L, walls && wits_walls_solid(walls, column, row));
    return 1;
}

static int set_wall(lua_State *L) {
    wits_world *world = wits_check_writable(L, wits_check_world(L))->world;
    int32_t column = check_cell(L, 2, "x"), row = check_cell(L, 3, "y");
    bool solid = wits_check_boolean(L, 4, "solid");
    if (!world->level->walls) wits_raise(L, "set_wall needs a world with a map");
    if (!wits_extent_covers(world->level->extent, (wits_cell){column, row}))
        wits_raise(L, "cell %d, %d is outside the map", (int)column, (int)row);
    wits_world_set_wall(world, (wits_cell){column, row}, solid);
    return 0;
}

/* Walls as the map reader gives them: a byte for each cell, row by row. */
typedef struct grid {
    wits_extent extent;
    const uint8_t *cells;
} grid;

static int32_t extent_field(lua_State *L, int index, const char *key) {
    return (int32_t)wits_number_option(L, index, key, &WITS_COORDINATE, 0);
}

/* The cells are NULL if the argument is nil. Otherwise their string stays on the stack. */
static grid optional_grid(lua_State *L, int index) {
    if (lua_isnil(L, index)) return (grid){0};
    wits_extent extent = {extent_field(L, index, "left"), extent_field(L, index, "top"),
                          extent_field(L, index, "width"), extent_field(L, index, "height")};
    size_t size;
    lua_getfield(L, index, "cells");
    const char *cells = luaL_checklstring(L, -1, &size);
    luaL_argcheck(L, size == (size_t)extent.width * (size_t)extent.height, index, "cells missing");
    return (grid){extent, (const uint8_t *)cells};
}

/* Copies each cell that differs between `loaded` and `current` into `walls`, which may be NULL, and
 * counts those that it has no place for. A cell has two values, so an edit to the same cell can
 * only agree. */
static lua_Integer copy_changes(grid loaded, const wits_walls *current, wits_level *level) {
    wits_extent extent = loaded.extent;
    const uint8_t *cell = loaded.cells;
    lua_Integer dropped = 0;
    for (int32_t row = extent.top; row < extent.top + extent.height; row++)
        for (int32_t column = extent.left; column < extent.left + extent.width; column++) {
            bool solid = wits_walls_solid(current, column, row);
            if (solid == (*cell++ != 0)) continue;
            if (level && wits_extent_covers(level->extent, (wits_cell){column, row}))
                wits_level_set_wall(level, (wits_cell){column, row}, solid);
            else dropped++;
        }
    return dropped;
}

/* set_walls(new, loaded, is_edit) replaces the walls, which began as `loaded`. An edit keeps the
 * cells that have been changed since. It returns how many such cells were dropped. */
static int set_walls(lua_State *L) {
    wits_world *world = wits_binding_of(L)->world;
    lua_settop(L, 3);
    grid fresh = optional_grid(L, 1), loaded = optional_grid(L, 2);
    wits_level *level = wits_level_create(&world->settings.allocator,
                                          &(wits_level_settings){.cell = 1,
                                                                 .bounds = world->level->bounds,
                                                                 .extent = fresh.extent,
                                                                 .walls = fresh.cells});
    if (!level || !wits_level_inherit(level, world->level)) {
        wits_level_destroy(level);
        wits_raise_no_memory(L);
    }
    wits_level *target = lua_toboolean(L, 3) ? level : NULL;
    lua_Integer dropped =
        loaded.cells && world->level->walls ? copy_changes(loaded, world->level->walls, target) : 0;
    wits_world_set_level(world, level);
    lua_pushinteger(L, dropped);
    return 1;
}

const luaL_Reg WITS_LEVEL_METHODS[] = {{"raycast", raycast},
                                       {"path", path},
                                       {"is_wall", is_wall},
                                       {"set_wall", set_wall},
                                       {NULL, NULL}};
const luaL_Reg WITS_LEVEL_FUNCTIONS[] = {{"set_walls", set_walls}, {NULL, NULL}};
