/* A world's walls, rays and paths. Without a map, all ground is open. */
#include "bind/binding.h"
#include "space/paths.h"

int wits_push_unreachable(lua_State *L) {
    lua_pushnil(L);
    lua_pushliteral(L, "unreachable");
    return 2;
}

static int raycast(lua_State *L) {
    const wits_walls *walls = wits_check_world(L)->world->walls;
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
    wits_walls *walls = world->walls;
    wits_box bounds = world->settings.motion.bounds;
    wits_vector ends[] = {wits_check_coordinates(L, 2), wits_check_coordinates(L, 4)};
    if (!is_in_box(ends[0], bounds) || !is_in_box(ends[1], bounds)) return wits_push_unreachable(L);
    wits_path found = {ends, 2, sqrt(wits_squared_distance(ends[0], ends[1])), 0};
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
    const wits_walls *walls = wits_check_world(L)->world->walls;
    int32_t column = check_cell(L, 2, "x"), row = check_cell(L, 3, "y");
    lua_pushboolean(L, walls && wits_walls_solid(walls, column, row));
    return 1;
}

static int set_wall(lua_State *L) {
    wits_world *world = wits_check_writable(L, wits_check_world(L))->world;
    int32_t column = check_cell(L, 2, "x"), row = check_cell(L, 3, "y");
    bool solid = wits_check_boolean(L, 4, "solid");
    if (!world->walls) wits_raise(L, "set_wall needs a world with a map");
    if (!wits_world_set_wall(world, column, row, solid))
        wits_raise(L, "cell %d, %d is outside the map", (int)column, (int)row);
    return 0;
}

static int32_t extent_field(lua_State *L, const char *key) {
    return (int32_t)wits_number_option(L, 1, key, &WITS_COORDINATE, 0);
}

/* set_walls([walls]) takes them as the map reader gives them. */
static int set_walls(lua_State *L) {
    wits_world *world = wits_binding_of(L)->world;
    wits_walls *walls = NULL;
    if (!lua_isnoneornil(L, 1)) {
        wits_extent extent = {extent_field(L, "left"), extent_field(L, "top"),
                              extent_field(L, "width"), extent_field(L, "height")};
        size_t size;
        lua_getfield(L, 1, "cells");
        const char *cells = luaL_checklstring(L, -1, &size);
        luaL_argcheck(L, size == (size_t)extent.width * (size_t)extent.height, 1, "cells missing");
        walls = wits_walls_create(&world->settings.allocator, extent, (const uint8_t *)cells);
        if (!walls) wits_raise_no_memory(L);
    }
    wits_world_set_walls(world, walls);
    return 0;
}

const luaL_Reg WITS_LEVEL_METHODS[] = {{"raycast", raycast},
                                       {"path", path},
                                       {"is_wall", is_wall},
                                       {"set_wall", set_wall},
                                       {NULL, NULL}};
const luaL_Reg WITS_LEVEL_FUNCTIONS[] = {{"set_walls", set_walls}, {NULL, NULL}};
