/* Passes over every cell of a layer: packing it small, and painting its walls. */
#include <string.h>

#include "core/nav/walls.h"
#include "lua/codec/codec.h"

enum { TILE_BITS = 0x0fffffff, FARTHEST_CELL = 1 << 28, RECENT_GIDS = 1024 };

static int32_t check_field(lua_State *L, int table, const char *key, int32_t low, int32_t high) {
    lua_getfield(L, table, key);
    lua_Integer value = luaL_checkinteger(L, -1);
    if (value < low || value > high) luaL_error(L, "'%s' is out of range", key);
    lua_pop(L, 1);
    return (int32_t)value;
}

static wits_extent check_extent(lua_State *L, int table) {
    luaL_checktype(L, table, LUA_TTABLE);
    return (wits_extent){check_field(L, table, "left", -FARTHEST_CELL, FARTHEST_CELL),
                         check_field(L, table, "top", -FARTHEST_CELL, FARTHEST_CELL),
                         check_field(L, table, "width", 0, WITS_WIDEST_MAP),
                         check_field(L, table, "height", 0, WITS_WIDEST_MAP)};
}

static size_t area_of(wits_extent extent) {
    return (size_t)extent.width * (size_t)extent.height;
}

static size_t place_of(wits_extent extent, int32_t x, int32_t y) {
    return (size_t)(y - extent.top) * (size_t)extent.width + (size_t)(x - extent.left);
}

static wits_extent overlap_of(wits_extent a, wits_extent b) {
    int32_t left = a.left > b.left ? a.left : b.left, top = a.top > b.top ? a.top : b.top;
    int32_t right = a.left + a.width < b.left + b.width ? a.left + a.width : b.left + b.width;
    int32_t bottom = a.top + a.height < b.top + b.height ? a.top + a.height : b.top + b.height;
    if (right <= left || bottom <= top) return (wits_extent){0};
    return (wits_extent){left, top, right - left, bottom - top};
}

/* A rectangle of numbers, each of `size` bytes, the lowest first. */
typedef struct grid {
    wits_extent extent;
    const uint8_t *cells;
    size_t size;
} grid;

/* The cells last as long as the table holds them. */
static grid check_grid(lua_State *L, int table) {
    grid g = {.extent = check_extent(L, table)};
    g.size = (size_t)check_field(L, table, "size", 1, WITS_GID_SIZE);
    if (lua_getfield(L, table, "cells") != LUA_TSTRING ||
        lua_rawlen(L, -1) != area_of(g.extent) * g.size)
        luaL_error(L, "'cells' does not fill its grid");
    g.cells = (const uint8_t *)lua_tostring(L, -1);
    lua_pop(L, 1);
    return g;
}

static grid check_listed_grid(lua_State *L, int list, lua_Integer position) {
    lua_rawgeti(L, list, position);
    grid g = check_grid(L, -1);
    lua_pop(L, 1);
    return g;
}

static uint32_t number_at(const grid *g, size_t place) {
    if (g->size == 1) return g->cells[place];
    const uint8_t *bytes = g->cells + place * g->size;
    uint32_t number = 0;
    if (g->size == WITS_GID_SIZE) memcpy(&number, bytes, WITS_GID_SIZE);
    else
        for (size_t i = 0; i < g->size; i++) number |= (uint32_t)bytes[i] << 8 * i;
    return number;
}

/* The different tiles of a layer, in two Lua tables, behind a cache that spares most lookups. */
enum { CHUNKS = 1, EXTENT, MOST, GIDS, INDEX_OF_GID };

typedef struct palette {
    uint32_t count;
    struct {
        uint32_t gid, index;
    } recent[RECENT_GIDS];
} palette;

static uint32_t look_up(lua_State *L, palette *p, uint32_t gid) {
    lua_rawgeti(L, INDEX_OF_GID, gid);
    uint32_t index = (uint32_t)lua_tointeger(L, -1);
    lua_pop(L, 1);
    if (index || !(gid & TILE_BITS)) return index;
    lua_pushinteger(L, ++p->count);
    lua_rawseti(L, INDEX_OF_GID, gid);
    lua_pushinteger(L, gid);
    lua_rawseti(L, GIDS, p->count);
    return p->count;
}

static inline uint32_t index_of(lua_State *L, palette *p, uint32_t gid) {
    uint32_t slot = (gid ^ gid >> 22) % RECENT_GIDS;
    if (p->recent[slot].gid != gid) {
        p->recent[slot].index = look_up(L, p, gid);
        p->recent[slot].gid = gid;
    }
    return p->recent[slot].index;
}

/* Gives the change in the number of cells that hold a tile, since chunks might overlap. */
static lua_Integer copy_chunk(lua_State *L, palette *p, grid chunk, grid layer, uint8_t *cells) {
    wits_extent shared = overlap_of(chunk.extent, layer.extent);
    lua_Integer gained = 0;
    for (int32_t y = shared.top; y < shared.top + shared.height; y++) {
        size_t from = place_of(chunk.extent, shared.left, y);
        size_t to = place_of(layer.extent, shared.left, y);
        for (size_t end = to + (size_t)shared.width; to < end; to++, from++) {
            uint32_t index = index_of(L, p, number_at(&chunk, from));
            gained += (index != 0) - (number_at(&layer, to) != 0);
            for (size_t i = 0; i < layer.size; i++)
                cells[to * layer.size + i] = (uint8_t)(index >> 8 * i);
        }
    }
    return gained;
}

int wits_codec_index(lua_State *L) {
    luaL_checktype(L, CHUNKS, LUA_TTABLE);
    grid layer = {.extent = check_extent(L, EXTENT), .size = 1};
    lua_Integer most = luaL_checkinteger(L, MOST), chunks = luaL_len(L, CHUNKS), count = 0;
    lua_settop(L, MOST);
    lua_newtable(L);
    lua_newtable(L);
    palette p = {0};
    for (lua_Integer i = 1; i <= chunks; i++) {
        grid chunk = check_listed_grid(L, CHUNKS, i);
        for (size_t place = 0; place < area_of(chunk.extent) && p.count <= most; place++)
            index_of(L, &p, number_at(&chunk, place));
    }
    if (p.count > most) return 0;
    while ((uint64_t)p.count >> 8 * layer.size) layer.size++;

    luaL_Buffer buffer;
    size_t length = area_of(layer.extent) * layer.size;
    uint8_t *cells = memset(luaL_buffinitsize(L, &buffer, length), 0, length);
    layer.cells = cells;
    for (lua_Integer i = 1; i <= chunks; i++)
        count += copy_chunk(L, &p, check_listed_grid(L, CHUNKS, i), layer, cells);
    luaL_pushresultsize(&buffer, length);
    lua_pushinteger(L, (lua_Integer)layer.size);
    lua_pushvalue(L, GIDS);
    lua_pushinteger(L, count);
    return 4;
}

int wits_codec_tally(lua_State *L) {
    grid layer = check_grid(L, 1);
    lua_Integer highest = luaL_checkinteger(L, 2);
    luaL_argcheck(L, highest >= 0 && highest <= TILE_BITS, 2, "out of range");
    size_t size = ((size_t)highest + 1) * sizeof(uint32_t);
    uint32_t *uses = memset(lua_newuserdatauv(L, size, 0), 0, size);
    for (size_t place = 0; place < area_of(layer.extent); place++) {
        uint32_t number = number_at(&layer, place);
        if (number <= highest) uses[number]++;
    }
    lua_createtable(L, (int)highest, 0);
    for (lua_Integer number = 1; number <= highest; number++) {
        lua_pushinteger(L, uses[number]);
        lua_rawseti(L, -2, number);
    }
    return 1;
}

/* The map's walls or terrain, a byte for each cell. */
typedef struct canvas {
    wits_extent extent;
    uint8_t *cells;
    uint8_t value; /* what runs and footprints paint */
} canvas;

/* Leaves out what is off the map. */
static inline void paint_run(canvas map, int64_t row, int64_t first, int64_t last) {
    int32_t left = map.extent.left, right = left + map.extent.width - 1;
    if (first < left) first = left;
    if (last > right) last = right;
    if (first > last || row < map.extent.top || row >= map.extent.top + map.extent.height) return;
    uint8_t *start = map.cells + place_of(map.extent, (int32_t)first, (int32_t)row);
    memset(start, map.value, (size_t)(last - first + 1));
}

/* The usual case, and the quickest: tiles that take just the cell that they are in. */
static void paint_own_cells(canvas map, grid layer, const uint8_t *values, size_t known) {
    wits_extent shared = overlap_of(layer.extent, map.extent);
    for (int32_t y = shared.top; y < shared.top + shared.height; y++) {
        size_t from = place_of(layer.extent, shared.left, y);
        size_t to = place_of(map.extent, shared.left, y);
        for (size_t end = to + (size_t)shared.width; to < end; to++, from++) {
            uint32_t number = number_at(&layer, from);
            if (number < known && values[number]) map.cells[to] = values[number];
        }
    }
}

/* The cells that a tile takes, as runs that count from its own cell. */
typedef struct footprint {
    const char *runs;
    size_t size;
} footprint;

/* Replaces the table on top with a block that points into its strings, which the stencil keeps. */
static const footprint *check_footprints(lua_State *L, size_t known) {
    footprint *footprints = lua_newuserdatauv(L, known * sizeof *footprints, 0);
    for (size_t number = 0; number < known; number++, lua_pop(L, 1)) {
        footprints[number] = (footprint){0};
        if (lua_rawgeti(L, -2, (lua_Integer)number) == LUA_TSTRING)
            footprints[number].runs = lua_tolstring(L, -1, &footprints[number].size);
    }
    lua_replace(L, -2);
    return footprints;
}

/* Paints it for each cell of row `y` from `first` to `last`, all at once. */
static void paint_footprint(canvas map, footprint f, int64_t y, int64_t first, int64_t last) {
    struct {
        int32_t row, first, last;
    } run;
    for (size_t at = 0; at + sizeof run <= f.size; at += sizeof run) {
        memcpy(&run, f.runs + at, sizeof run);
        paint_run(map, y + run.row, first + run.first, last + run.last);
    }
}

static void paint_footprints(canvas map, grid layer, const footprint *footprints, size_t known) {
    int32_t left = layer.extent.left, right = left + layer.extent.width - 1;
    for (int32_t y = layer.extent.top; y < layer.extent.top + layer.extent.height; y++) {
        size_t place = place_of(layer.extent, left, y);
        for (int32_t x = left; x <= right; x++, place++) {
            uint32_t number = number_at(&layer, place);
            int32_t first = x;
            for (; x < right && number_at(&layer, place + 1) == number; x++) place++;
            if (number < known) paint_footprint(map, footprints[number], y, first, x);
        }
    }
}

static void paint_stencil(lua_State *L, int stencil, canvas map) {
    grid layer = check_grid(L, stencil);
    lua_getfield(L, stencil, "values");
    size_t known;
    const uint8_t *values = (const uint8_t *)luaL_checklstring(L, -1, &known);
    paint_own_cells(map, layer, values, known);
    if (lua_getfield(L, stencil, "footprints") == LUA_TTABLE)
        paint_footprints(map, layer, check_footprints(L, known), known);
    lua_pop(L, 2);
}

static void paint_runs(lua_State *L, int list, canvas map) {
    if (lua_getfield(L, list, "value") != LUA_TNIL) map.value = (uint8_t)lua_tointeger(L, -1);
    lua_pop(L, 1);
    for (lua_Integer i = 1, count = luaL_len(L, list); i + 2 <= count; i += 3, lua_pop(L, 3)) {
        for (int j = 0; j < 3; j++) lua_rawgeti(L, list, i + j);
        paint_run(map, luaL_checkinteger(L, -3), luaL_checkinteger(L, -2),
                  luaL_checkinteger(L, -1));
    }
}

int wits_codec_paint(lua_State *L) {
    canvas map = {.extent = check_extent(L, 1), .value = 1};
    luaL_checktype(L, 2, LUA_TTABLE);
    luaL_Buffer buffer;
    size_t size = area_of(map.extent);
    map.cells = memset(luaL_buffinitsize(L, &buffer, size), 0, size);
    for (lua_Integer i = 1; i <= luaL_len(L, 2); i++, lua_pop(L, 1)) {
        lua_rawgeti(L, 2, i);
        luaL_checktype(L, -1, LUA_TTABLE);
        bool is_stencil = lua_getfield(L, -1, "cells") != LUA_TNIL;
        lua_pop(L, 1);
        (is_stencil ? paint_stencil : paint_runs)(L, lua_gettop(L), map);
    }
    luaL_pushresultsize(&buffer, size);
    return 1;
}
