#include "lua/bind/terrain.h"

#include "lua/base/tables.h"

static bool is_name(lua_State *L, int index) {
    size_t length = 0;
    const char *text = lua_type(L, index) == LUA_TSTRING ? lua_tolstring(L, index, &length) : "";
    return length > 0 && strlen(text) == length;
}

uint8_t wits_optional_terrain(lua_State *L, const wits_level *level, int index) {
    if (lua_isnoneornil(L, index)) return WITS_PLAIN;
    if (!is_name(L, index)) wits_raise_wrong(L, index, "terrain", "a name or nil");
    uint8_t terrain;
    wits_error error;
    if (!wits_level_need_terrain(level, lua_tostring(L, index), &terrain, &error))
        wits_raise_error(L, &error, 0);
    return terrain;
}

static bool is_not_name(lua_State *L, int key, const void *context) {
    (void)context;
    return !is_name(L, key);
}

/* Lists a table's keys as the names of terrains. They are sorted, so that of several mistakes the
 * same one is reported in every process. */
static uint32_t read_names(lua_State *L, int table, const char *what, wits_terrain *terrains) {
    wits_check_table(L, table, what);
    wits_push_first_key(L, table, is_not_name, NULL);
    int key = lua_gettop(L);
    if (!lua_isnil(L, key))
        wits_raise_wrong(L, key, lua_pushfstring(L, "each key of %s", what), "a terrain's name");
    uint32_t count = 0;
    wits_error error;
    for (; lua_next(L, table); lua_pop(L, 1)) {
        if (!wits_check_terrain_count(count + 1, &error)) wits_raise_error(L, &error, 0);
        terrains[count++] = (wits_terrain){.name = lua_tostring(L, -2)};
    }
    if (!wits_sort_terrains(terrains, count, &error)) wits_raise_error(L, &error, 0);
    return count;
}

/* Pops the cost. */
static double check_cost(lua_State *L, const char *terrain) {
    int index = lua_gettop(L);
    bool is_false = lua_isboolean(L, index) && !lua_toboolean(L, index);
    double cost = lua_type(L, index) == LUA_TNUMBER ? lua_tonumber(L, index) : NAN;
    if (!is_false && !wits_in_range(cost, &WITS_COST))
        wits_raise_wrong(L, index, lua_pushfstring(L, "the cost of terrain '%s'", terrain),
                         lua_pushfstring(L, "false or %s", WITS_COST.description));
    lua_pop(L, 1);
    return is_false ? INFINITY : cost;
}

static void push_cost(lua_State *L, double cost) {
    if (isinf(cost)) lua_pushboolean(L, false);
    else lua_pushnumber(L, cost);
}

static int push_field(lua_State *L, int table, const char *key) {
    lua_pushstring(L, key);
    return lua_rawget(L, table);
}

wits_costs wits_check_costs(lua_State *L, wits_level *level, int index) {
    index = lua_absindex(L, index);
    wits_terrain named[WITS_MOST_TERRAINS];
    wits_terrain_cost overrides[WITS_MOST_TERRAINS];
    wits_error error;
    uint32_t count = read_names(L, index, "costs", named);
    for (uint32_t i = 0; i < count; i++) {
        uint8_t terrain;
        if (!wits_level_need_terrain(level, named[i].name, &terrain, &error))
            wits_raise_error(L, &error, 0);
        push_field(L, index, named[i].name);
        overrides[i] = (wits_terrain_cost){named[i].name, check_cost(L, named[i].name)};
    }
    wits_costs costs;
    if (!wits_level_intern_costs(level, overrides, count, &costs, &error))
        wits_raise_error(L, &error, 0);
    return costs;
}

void wits_push_costs(lua_State *L, const wits_level *level, wits_costs costs) {
    const wits_cost_table *table = &level->tables.items[costs];
    lua_newtable(L);
    for (uint32_t i = 0; i < table->overrides.count; i++) {
        const wits_terrain_cost *each = &table->overrides.items[i];
        if (wits_level_find_terrain(level, each->terrain) == WITS_PLAIN) continue;
        push_cost(L, each->cost);
        lua_setfield(L, -2, each->terrain);
    }
}

/* Pops a table like { cost = 3, speed = 0.5 }. */
static wits_terrain check_terrain(lua_State *L, const char *name) {
    static const char *const KEYS[] = {"cost", "speed", "opaque", NULL};
    int table = lua_gettop(L), places[WITS_COUNT(KEYS)];
    wits_terrain terrain = {.name = name, .cost = 1, .speed = 1};
    wits_check_table(L, table, lua_pushfstring(L, "terrain '%s'", name));
    wits_unpack_options(L, table, "key of a terrain", KEYS, places);
    if (push_field(L, table, "cost") != LUA_TNIL) terrain.cost = check_cost(L, name);
    const char *what = lua_pushfstring(L, "the speed of terrain '%s'", name);
    if (push_field(L, table, "speed") != LUA_TNIL)
        terrain.speed = (float)wits_check_number(L, -1, what, &WITS_TERRAIN_SPEED);
    what = lua_pushfstring(L, "'opaque' of terrain '%s'", name);
    if (push_field(L, table, "opaque") != LUA_TNIL)
        terrain.opaque = wits_check_boolean(L, -1, what);
    lua_settop(L, table - 1);
    return terrain;
}

int wits_list_terrains(lua_State *L) {
    wits_terrain named[WITS_MOST_TERRAINS];
    uint32_t count = lua_isnoneornil(L, 1) ? 0 : read_names(L, 1, "terrain", named);
    lua_createtable(L, (int)count, 0);
    for (uint32_t i = 0; i < count; i++, wits_append(L)) {
        push_field(L, 1, named[i].name);
        wits_terrain terrain = check_terrain(L, named[i].name);
        lua_createtable(L, 0, 4);
        wits_put_string(L, "name", terrain.name);
        wits_put_number(L, "cost", terrain.cost);
        wits_put_number(L, "speed", terrain.speed);
        wits_put_boolean(L, "opaque", terrain.opaque);
    }
    return 1;
}

uint32_t wits_read_terrain_list(lua_State *L, int index,
                                wits_terrain terrains[WITS_MOST_TERRAINS]) {
    uint32_t count = 0;
    int item = lua_gettop(L) + 1;
    for (; count < WITS_MOST_TERRAINS && lua_rawgeti(L, index, count + 1) == LUA_TTABLE; count++) {
        push_field(L, item, "name"), push_field(L, item, "cost");
        push_field(L, item, "speed"), push_field(L, item, "opaque");
        terrains[count] = (wits_terrain){luaL_checkstring(L, -4), lua_tonumber(L, -3),
                                         (float)lua_tonumber(L, -2), lua_toboolean(L, -1)};
        lua_settop(L, item - 1);
    }
    lua_settop(L, item - 1);
    return count;
}
