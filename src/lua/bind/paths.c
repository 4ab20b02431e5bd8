/* world:path and world:distances. */
#include "core/world/paths.h"

#include <float.h>

#include "core/base/geometry.h"
#include "lua/bind/handles.h"
#include "lua/bind/methods.h"
#include "lua/bind/paths.h"
#include "lua/bind/terrain.h"

static const double DEFAULT_RADIUS = 0.5;

/* The options must have been checked. */
static wits_walker check_walker(lua_State *L, wits_level *level, int options) {
    wits_walker walker = {
        .radius = (float)wits_number_option(L, options, "radius", &WITS_SIZE, DEFAULT_RADIUS)};
    if (!lua_isnil(L, options) && lua_getfield(L, options, "costs") != LUA_TNIL)
        walker.costs = wits_check_costs(L, level, -1);
    return walker;
}

static int path(lua_State *L) {
    static const char *const KEYS[] = {"radius", "costs", "partial", NULL};
    enum { OPTIONS = 6 };
    const wits_world *world = wits_check_world(L)->world;
    wits_path_query query = {.from = wits_check_coordinates(L, 2)};
    query.to = wits_check_coordinates(L, 4);
    lua_settop(L, OPTIONS);
    wits_check_options(L, OPTIONS, KEYS);
    if (!lua_isnil(L, OPTIONS) && lua_getfield(L, OPTIONS, "partial") != LUA_TNIL)
        query.partial = wits_check_boolean(L, -1, "partial");
    query.walker = check_walker(L, world->level, OPTIONS);

    wits_path found;
    wits_status status = wits_world_find_path(world, query, &found);
    if (status == WITS_UNREACHABLE) return wits_push_unreachable(L);
    wits_check_status(L, status, NULL);
    lua_createtable(L, (int)found.count, 0);
    for (uint32_t i = 0; i < found.count; i++) {
        wits_push_point(L, found.points[i]);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    lua_pushnumber(L, found.length);
    lua_pushnumber(L, found.cost);
    return 3;
}

typedef struct cell_cost {
    wits_cell cell;
    double cost; /* INFINITY in an empty slot */
} cell_cost;

/* A script's copy of a field: a hash table of its cells, in one block with no pointers. So the
 * collector knows its size, and the world's hash can read its bytes. */
typedef struct field_copy {
    wits_vector origin;
    wits_box bounds;
    double range, cell;
    uint64_t capacity; /* 0 on open ground, where a cost is the straight distance */
    cell_cost slots[];
} field_copy;

static cell_cost *slot_of(field_copy *copy, wits_cell cell) {
    uint32_t hash = (uint32_t)cell.column * 0x9e3779b1U + (uint32_t)cell.row * 0x85ebca6bU;
    for (uint64_t i = hash * copy->capacity >> 32;; i = i + 1 < copy->capacity ? i + 1 : 0) {
        cell_cost *slot = &copy->slots[i];
        if (isinf(slot->cost) || (slot->cell.column == cell.column && slot->cell.row == cell.row))
            return slot;
    }
}

static void count_cell(void *count, wits_cell cell, double cost) {
    (void)cell, (void)cost;
    ++*(size_t *)count;
}

static void copy_cell(void *copy, wits_cell cell, double cost) {
    *slot_of(copy, cell) = (cell_cost){cell, cost};
}

static double cost_at(field_copy *copy, wits_vector point) {
    if (!wits_same(point, wits_confine(point, copy->bounds))) return INFINITY;
    if (copy->capacity > 0) return slot_of(copy, wits_cell_at(copy->cell, point))->cost;
    double distance = sqrt(wits_squared_distance(copy->origin, point));
    return distance <= copy->range ? distance : INFINITY;
}

static int at(lua_State *L) {
    field_copy *copy = luaL_testudata(L, 1, "wits.distances");
    if (!copy) wits_raise(L, "call this with a colon, as in field:at(x, y)");
    double cost = cost_at(copy, wits_check_coordinates(L, 2));
    if (isinf(cost)) lua_pushnil(L);
    else lua_pushnumber(L, cost);
    return 1;
}

/* With no cells yet, and room for `count`. */
static field_copy *push_field(lua_State *L, const field_copy *extent, bool is_open, size_t count) {
    size_t capacity = is_open ? 0 : count + count / 3 + 1;
    field_copy *copy = lua_newuserdatauv(L, sizeof *copy + capacity * sizeof(cell_cost), 0);
    *copy = *extent;
    copy->capacity = capacity;
    for (size_t i = 0; i < copy->capacity; i++) copy->slots[i] = (cell_cost){.cost = INFINITY};
    if (luaL_newmetatable(L, "wits.distances")) {
        lua_createtable(L, 0, 1);
        lua_pushcfunction(L, at);
        lua_setfield(L, -2, "at");
        lua_setfield(L, -2, "__index");
    }
    lua_setmetatable(L, -2);
    return copy;
}

static int distances(lua_State *L) {
    static const char *const KEYS[] = {"radius", "costs", NULL};
    enum { OPTIONS = 5 };
    const wits_world *world = wits_check_world(L)->world;
    wits_level *level = world->level;
    wits_distances_query query = {.origin = wits_check_coordinates(L, 2)};
    query.range = wits_check_number(L, 4, "range", &WITS_EXTENT);
    lua_settop(L, OPTIONS);
    wits_check_options(L, OPTIONS, KEYS);
    query.walker = check_walker(L, level, OPTIONS);

    wits_distances *field = wits_world_measure(world, &query);
    if (!field) wits_raise_no_memory(L);
    size_t count = 0;
    wits_distances_each(field, count_cell, &count);
    bool is_open = !level->walls && wits_distances_at(field, query.origin) == 0;
    field_copy extent = {query.origin, level->bounds, query.range, .cell = level->cell};
    field_copy *copy = push_field(L, &extent, is_open, count);
    wits_distances_each(field, copy_cell, copy);
    wits_distances_clear(field);
    return 1;
}

static void transfer_extent(wits_archive *archive, field_copy *copy) {
    copy->origin = wits_archive_vector(archive, copy->origin, WITS_HUGE);
    copy->bounds.low = wits_archive_vector(archive, copy->bounds.low, INFINITY);
    copy->bounds.high = wits_archive_vector(archive, copy->bounds.high, INFINITY);
    copy->range = wits_archive_double(archive, copy->range, 0, INFINITY);
    copy->cell = wits_archive_double(archive, copy->cell, DBL_MIN, DBL_MAX);
}

static cell_cost transfer_cell(wits_archive *archive, cell_cost one) {
    one.cell.column = (int32_t)wits_archive_int(archive, one.cell.column, INT32_MIN, INT32_MAX);
    one.cell.row = (int32_t)wits_archive_int(archive, one.cell.row, INT32_MIN, INT32_MAX);
    one.cost = wits_archive_double(archive, one.cost, 0, DBL_MAX);
    return one;
}

/* The world's hash reads the slots. Cells that are added again in this order, starting from an
 * empty slot, get the places that they had. */
void wits_write_distances(lua_State *L, int index, wits_archive *archive) {
    field_copy *copy = lua_touserdata(L, index);
    transfer_extent(archive, copy);
    if (wits_archive_bool(archive, copy->capacity == 0)) return;
    size_t count = 0, empty = 0;
    for (size_t i = 0; i < copy->capacity; i++)
        if (isinf(copy->slots[i].cost)) empty = i;
        else count++;
    wits_archive_count(archive, count);
    for (size_t i = 0; i < copy->capacity; i++) {
        cell_cost one = copy->slots[(empty + i) % copy->capacity];
        if (!isinf(one.cost)) transfer_cell(archive, one);
    }
}

void wits_read_distances(lua_State *L, wits_archive *archive) {
    field_copy extent = {0};
    transfer_extent(archive, &extent);
    bool is_open = wits_archive_bool(archive, false);
    uint32_t count = is_open ? 0 : wits_archive_count(archive, 0);
    field_copy *copy = push_field(L, &extent, is_open, count);
    for (uint32_t i = 0; i < count && !archive->failed; i++) {
        cell_cost one = transfer_cell(archive, (cell_cost){0});
        copy_cell(copy, one.cell, one.cost);
    }
}

const luaL_Reg WITS_PATH_METHODS[] = {{"path", path}, {"distances", distances}, {NULL, NULL}};
