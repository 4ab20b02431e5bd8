#include "lua/bind/packing_level.h"
#include "lua/base/tables.h"

static size_t cell_count(const wits_level *level) {
    return (size_t)level->extent.width * (size_t)level->extent.height;
}

static bool is_wall(const wits_level *level, int32_t across, int32_t down) {
    return wits_walls_solid(level->walls, level->extent.left + across, level->extent.top + down);
}

/* A byte for each of the map's cells, or NULL for nil. */
static const uint8_t *optional_cells(lua_State *L, const wits_level *level, int index) {
    size_t size;
    const char *cells = luaL_optlstring(L, index, NULL, &size);
    luaL_argcheck(L, !cells || size == cell_count(level), index, "of another map");
    return (const uint8_t *)cells;
}

static int level_hash(lua_State *L) {
    lua_pushinteger(L, (lua_Integer)wits_level_hash(wits_to_world(L, 1)->level, 0));
    return 1;
}

static int extent(lua_State *L) {
    const wits_level *level = wits_to_world(L, 1)->level;
    if (!level->walls) return 0;
    lua_createtable(L, 0, 5);
    wits_put_integer(L, "left", level->extent.left);
    wits_put_integer(L, "top", level->extent.top);
    wits_put_integer(L, "width", level->extent.width);
    wits_put_integer(L, "height", level->extent.height);
    wits_put_boolean(L, "is_from_host", level->is_from_host);
    return 1;
}

static int walls(lua_State *L) {
    enum { FREE, WALL, ADDED, BARE };
    const wits_level *level = wits_to_world(L, 1)->level;
    const uint8_t *original = optional_cells(L, level, 2), *pictured = optional_cells(L, level, 3);
    luaL_argcheck(L, level->walls, 1, "it has no walls");
    luaL_Buffer buffer;
    char *cells = luaL_buffinitsize(L, &buffer, cell_count(level));
    bool changed = false;
    size_t i = 0;
    for (int32_t down = 0; down < level->extent.height; down++)
        for (int32_t across = 0; across < level->extent.width; across++, i++) {
            bool is = is_wall(level, across, down), was = original ? original[i] : is;
            uint8_t terrain = level->painted ? level->painted[i] : WITS_PLAIN;
            bool repainted = pictured && pictured[i] && pictured[i] != terrain;
            cells[i] = (char)(is ? (was ? WALL : ADDED) : (was || repainted ? BARE : FREE));
            changed |= cells[i] >= ADDED;
        }
    luaL_pushresultsize(&buffer, cell_count(level));
    lua_pushboolean(L, changed);
    return 2;
}

static int terrain(lua_State *L) {
    const wits_level *level = wits_to_world(L, 1)->level;
    if (!level->painted) return 0;
    const uint8_t *original = optional_cells(L, level, 2), *pictured = optional_cells(L, level, 3);
    luaL_Buffer buffer;
    char *cells = luaL_buffinitsize(L, &buffer, cell_count(level));
    size_t i = 0;
    for (int32_t down = 0; down < level->extent.height; down++)
        for (int32_t across = 0; across < level->extent.width; across++, i++) {
            bool shown = original && pictured && !original[i] && pictured[i] == level->painted[i];
            cells[i] = (char)(shown || is_wall(level, across, down) ? 0 : level->painted[i]);
        }
    luaL_pushresultsize(&buffer, cell_count(level));
    return 1;
}

static int links(lua_State *L) {
    const wits_level *level = wits_to_world(L, 1)->level;
    luaL_Buffer buffer;
    luaL_buffinit(L, &buffer);
    for (uint32_t i = 0; i < level->links.count; i++) {
        const wits_link *link = &level->links.items[i];
        const wits_vector ends[] = {link->from, link->to};
        luaL_addlstring(&buffer, (const char *)ends, sizeof ends);
        luaL_addchar(&buffer, (char)link->terrain);
        luaL_addchar(&buffer, (char)link->one_way);
    }
    luaL_pushresult(&buffer);
    return 1;
}

const luaL_Reg WITS_LEVEL_PACKING[] = {{"level_hash", level_hash}, {"extent", extent},
                                       {"walls", walls},           {"terrain", terrain},
                                       {"links", links},           {NULL, NULL}};
