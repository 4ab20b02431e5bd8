/* A world's walls, terrain, links and rays. Without a map, all ground is open. */
#include "core/nav/collision.h"
#include "core/nav/map_edit.h"
#include "lua/bind/handles.h"
#include "lua/bind/methods.h"
#include "lua/bind/terrain.h"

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

static int is_wall(lua_State *L) {
    const wits_walls *walls = wits_check_world(L)->world->level->walls;
    wits_vector point = wits_check_coordinates(L, 2);
    lua_pushboolean(L, walls && wits_walls_contain(walls, point));
    return 1;
}

static wits_cell check_cell(lua_State *L, const wits_world *world, const char *action) {
    wits_cell cell = wits_cell_at(world->level->cell, wits_check_coordinates(L, 2));
    wits_error error;
    if (!wits_world_check_cell(world, cell, action, &error)) wits_raise_error(L, &error, 0);
    return cell;
}

static int set_wall(lua_State *L) {
    wits_world *world = wits_check_writable(L, wits_check_world(L))->world;
    bool solid = wits_check_boolean(L, 4, "solid");
    wits_world_set_wall(world, check_cell(L, world, "set_wall"), solid);
    return 0;
}

static int terrain_at(lua_State *L) {
    const wits_level *level = wits_check_world(L)->world->level;
    uint8_t terrain = wits_level_terrain_at(level, wits_check_coordinates(L, 2));
    lua_pushstring(L, level->terrains.items[terrain].name);
    return 1;
}

static int set_terrain(lua_State *L) {
    wits_world *world = wits_check_writable(L, wits_check_world(L))->world;
    uint8_t terrain = wits_optional_terrain(L, world->level, 4);
    if (!wits_world_paint(world, check_cell(L, world, "set_terrain"), terrain))
        wits_raise_no_memory(L);
    return 0;
}

/* From the three values at `index`: its ends, and its options or nil. */
static wits_link check_link(lua_State *L, int index) {
    wits_link link = {.from = wits_check_point(L, index, "link: from")};
    link.to = wits_check_point(L, index + 1, "link: to");
    int options = index + 2;
    double straight = sqrt(wits_squared_distance(link.from, link.to));
    link.length = (float)wits_number_option(L, options, "length", &WITS_SIZE, straight);
    if (lua_isnil(L, options)) return link;
    if (lua_getfield(L, options, "one_way") != LUA_TNIL)
        link.one_way = wits_check_boolean(L, -1, "one_way");
    lua_pop(L, 1);
    return link;
}

/* add_link(from, to, options) gives the link's id. */
static int add_link(lua_State *L) {
    static const char *const OPTIONS[] = {"terrain", "length", "one_way", NULL};
    wits_world *world = wits_check_writable(L, wits_binding_of(L))->world;
    lua_settop(L, 3);
    wits_check_options(L, 3, OPTIONS);
    wits_link link = check_link(L, 1);
    if (!lua_isnil(L, 3)) lua_getfield(L, 3, "terrain");
    link.terrain = wits_optional_terrain(L, world->level, -1);
    wits_error error;
    if (!wits_level_add_link(world->level, &link, &error)) wits_raise_error(L, &error, 0);
    lua_pushinteger(L, link.id);
    return 1;
}

static int remove_link(lua_State *L) {
    wits_world *world = wits_check_writable(L, wits_binding_of(L))->world;
    wits_level_remove_link(world->level, (uint32_t)luaL_checkinteger(L, 1));
    return 0;
}

static int32_t extent_field(lua_State *L, int index, const char *key) {
    return (int32_t)wits_number_option(L, index, key, &WITS_COORDINATE, 0);
}

/* Pushes a field of the table, which is nil or has a byte for each cell. */
static const uint8_t *push_cells(lua_State *L, int table, const char *key, wits_extent extent) {
    if (lua_getfield(L, table, key) == LUA_TNIL) return NULL;
    size_t size;
    const char *cells = luaL_checklstring(L, -1, &size);
    luaL_argcheck(L, size == (size_t)extent.width * (size_t)extent.height, table, "cells missing");
    return (const uint8_t *)cells;
}

/* Reads a wits.map.Walls, or nil. Its strings stay on the stack. */
static void read_cells(lua_State *L, int index, wits_level_settings *settings) {
    if (lua_isnil(L, index)) return;
    settings->extent =
        (wits_extent){extent_field(L, index, "left"), extent_field(L, index, "top"),
                      extent_field(L, index, "width"), extent_field(L, index, "height")};
    settings->walls = push_cells(L, index, "cells", settings->extent);
    settings->painted = push_cells(L, index, "terrain", settings->extent);
}

/* Decodes a list of wits.map.Link into a userdata on the stack. */
static wits_link *push_map_links(lua_State *L, int list, size_t count) {
    wits_link *links = lua_newuserdatauv(L, count * sizeof *links, 0);
    int item = lua_gettop(L) + 1;
    for (size_t i = 0; i < count; i++, lua_settop(L, item - 1)) {
        lua_rawgeti(L, list, (lua_Integer)i + 1);
        lua_getfield(L, item, "from"), lua_getfield(L, item, "to"), lua_pushvalue(L, item);
        links[i] = check_link(L, item + 1);
        links[i].terrain = (uint8_t)wits_number_option(L, item, "terrain", &WITS_SIZE, WITS_PLAIN);
        links[i].from_map = true;
    }
    return links;
}

/* set_level(terrains, cells, links, loaded, is_edit) replaces the level, whose cells began as
 * `loaded`. An edit keeps those that have been changed since. It returns how many were dropped. */
static int set_level(lua_State *L) {
    enum { TERRAINS = 1, CELLS, LINKS, LOADED, IS_EDIT };
    wits_world *world = wits_binding_of(L)->world;
    lua_settop(L, IS_EDIT);
    wits_terrain terrains[WITS_MOST_TERRAINS];
    wits_level_settings settings = wits_world_level_settings(world), loaded = {0};
    settings.terrains = terrains;
    settings.terrain_count = wits_read_terrain_list(L, TERRAINS, terrains);
    read_cells(L, CELLS, &settings);
    read_cells(L, LOADED, &loaded);
    size_t link_count = lua_rawlen(L, LINKS), dropped = 0;
    wits_link *links = push_map_links(L, LINKS, link_count);

    wits_error error;
    wits_level *level = wits_world_next_level(world, &settings, &error);
    bool ok = level != NULL;
    for (size_t i = 0; ok && i < link_count; i++)
        ok = wits_level_add_link(level, &links[i], &error);
    /* An engine may have put walls of its own in the map's place. */
    if (ok && loaded.walls &&
        memcmp(&loaded.extent, &world->level->extent, sizeof loaded.extent) == 0)
        ok = wits_level_keep_changes(lua_toboolean(L, IS_EDIT) ? level : NULL, world->level,
                                     loaded.walls, loaded.painted, &dropped) ||
             wits_fail_memory(&error);
    if (!ok) {
        wits_level_destroy(level);
        wits_raise_error(L, &error, 0);
    }
    wits_world_set_level(world, level);
    lua_pushinteger(L, (lua_Integer)dropped);
    return 1;
}

const luaL_Reg WITS_LEVEL_METHODS[] = {{"raycast", raycast},         {"is_wall", is_wall},
                                       {"set_wall", set_wall},       {"terrain_at", terrain_at},
                                       {"set_terrain", set_terrain}, {NULL, NULL}};
const luaL_Reg WITS_LEVEL_FUNCTIONS[] = {
    {"set_level", set_level}, {"add_link", add_link}, {"remove_link", remove_link}, {NULL, NULL}};
