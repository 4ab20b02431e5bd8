/* Walls, terrain, costs and links. */
#include "api/recorded_calls.h"
#include "core/world/terrain.h"

static bool check_extent(wits_api *api, wits_extent extent) {
    if (extent.width < 1 || extent.height < 1)
        return WITS_REFUSE(api, WITS_INVALID, "walls of %d by %d cells are empty",
                           (int)extent.width, (int)extent.height);
    if (extent.width > WITS_WIDEST_MAP || extent.height > WITS_WIDEST_MAP)
        return WITS_REFUSE(api, WITS_OVER_LIMIT, "past the limit of %d cells along a side",
                           WITS_WIDEST_MAP);
    if (fmax(fabs((double)extent.left), fabs((double)extent.top)) > WITS_FARTHEST)
        return WITS_REFUSE(api, WITS_INVALID,
                           "a corner of the walls is more than 1000000 cells from the origin");
    double cell = api->world->level->cell;
    wits_vector low = wits_to_metres(cell, extent.left, extent.top);
    wits_vector high = wits_to_metres(cell, (double)extent.left + extent.width,
                                      (double)extent.top + extent.height);
    return wits_need_point(api, low, "a corner of the walls") &&
           wits_need_point(api, high, "a corner of the walls");
}

bool wits_replace_walls(wits_api *api, wits_extent extent, const uint8_t *cells) {
    if (cells && !check_extent(api, extent)) return false;
    wits_level_settings settings = wits_world_level_settings(api->world);
    settings.extent = extent;
    settings.walls = cells;
    wits_error error;
    wits_level *level = wits_world_next_level(api->world, &settings, &error);
    if (!level) return wits_report(api, &error, NULL);
    level->is_from_host = true;
    wits_world_set_level(api->world, level);
    return true;
}

wits_status wits_set_walls(wits_world *world, int32_t left, int32_t top, int32_t width,
                           int32_t height, const uint8_t *cells) {
    wits_api *api = wits_api_of(world);
    wits_extent extent = {left, top, width, height};
    bool ok = api && wits_replace_walls(api, extent, cells);
    if (wits_is_recorded(api, ok)) wits_record_walls(api, extent, cells);
    return wits_status_of(api, ok);
}

static bool need_cell(wits_api *api, wits_cell cell, const char *action) {
    wits_error error;
    return api && (wits_world_check_cell(api->world, cell, action, &error) ||
                   wits_report(api, &error, NULL));
}

wits_status wits_set_wall(wits_world *world, int32_t column, int32_t row, bool solid) {
    wits_api *api = wits_api_of(world);
    wits_cell cell = {column, row};
    if (!need_cell(api, cell, "wits_set_wall")) return wits_status_of(api, false);
    wits_world_set_wall(world, cell, solid);
    if (api->journal)
        wits_record_cell(api, "set_wall", cell,
                         (wits_variant){WITS_TYPE_BOOLEAN, .as.boolean = solid});
    return WITS_OK;
}

bool wits_need_terrain(wits_api *api, const char *name, uint8_t *terrain) {
    wits_error error;
    *terrain = WITS_PLAIN;
    return !name || wits_level_need_terrain(api->world->level, name, terrain, &error) ||
           wits_report(api, &error, NULL);
}

wits_status wits_set_terrain(wits_world *world, int32_t column, int32_t row, const char *terrain) {
    wits_api *api = wits_api_of(world);
    wits_cell cell = {column, row};
    uint8_t number;
    bool ok = need_cell(api, cell, "wits_set_terrain") &&
              wits_need_terrain(api, terrain, &number) &&
              wits_need_memory(api, wits_world_paint(world, cell, number));
    if (wits_is_recorded(api, ok))
        wits_record_cell(api, "set_terrain", cell, wits_string_variant(terrain));
    return wits_status_of(api, ok);
}

const char *wits_get_terrain(const wits_world *world, int32_t column, int32_t row) {
    if (!world) return NULL;
    const wits_level *level = world->level;
    return level->terrains.items[wits_level_terrain_of(level, (wits_cell){column, row})].name;
}

static bool need_cost(wits_api *api, double cost, const char *terrain) {
    return cost == INFINITY || wits_in_range(cost, &WITS_COST) ||
           WITS_REFUSE(api, WITS_INVALID,
                       "the cost of terrain '%s' is %g, but must be INFINITY or %s", terrain, cost,
                       WITS_COST.description);
}

bool wits_need_costs(wits_api *api, const wits_terrain_cost *given, size_t count,
                     wits_costs *costs) {
    wits_terrain_cost overrides[WITS_MOST_TERRAINS];
    wits_terrain_set named = {0};
    if (!wits_need_array(api, given, count, "costs")) return false;
    for (size_t i = 0; i < count; i++) {
        const char *name = given[i].terrain;
        uint8_t terrain;
        if (!wits_need_text(api, name, "wits_terrain_cost.terrain") ||
            !wits_need_terrain(api, name, &terrain) || !need_cost(api, given[i].cost, name))
            return false;
        if (wits_terrain_set_has(&named, terrain))
            return WITS_REFUSE(api, WITS_INVALID, "terrain '%s' is given two costs", name);
        wits_terrain_set_add(&named, terrain);
        overrides[i] = given[i];
    }
    wits_error error;
    return wits_level_intern_costs(api->world->level, overrides, (uint32_t)count, costs, &error) ||
           wits_report(api, &error, NULL);
}

static bool read_terrain(wits_api *api, const wits_terrain_desc *array, size_t index,
                         wits_terrain *terrain) {
    wits_terrain_desc desc = {0};
    if (!WITS_READ(api, wits_terrain_desc, &desc, array, index)) return false;
    *terrain = (wits_terrain){desc.name, desc.cost == 0 ? 1 : desc.cost,
                              desc.speed == 0 ? 1 : desc.speed, desc.opaque};
    return wits_need_text(api, desc.name, "wits_terrain_desc.name") &&
           need_cost(api, terrain->cost, desc.name) &&
           wits_need_number(api, terrain->speed, &WITS_TERRAIN_SPEED, "wits_terrain_desc.speed");
}

bool wits_read_terrains(wits_api *api, const wits_world_desc *desc,
                        wits_terrain terrains[WITS_MOST_TERRAINS], wits_level_settings *settings) {
    wits_error error;
    if (!wits_check_terrain_count(desc->terrain_count, &error))
        return wits_report(api, &error, NULL);
    settings->cell = desc->cell == 0 ? 1 : desc->cell;
    settings->terrains = terrains;
    settings->terrain_count = (uint32_t)desc->terrain_count;
    for (size_t i = 0; i < desc->terrain_count; i++)
        if (!read_terrain(api, desc->terrains, i, &terrains[i])) return false;
    return wits_need_number(api, settings->cell, &WITS_CELL_SIZE, "wits_world_desc.cell") &&
           (wits_sort_terrains(terrains, settings->terrain_count, &error) ||
            wits_report(api, &error, NULL));
}

static bool read_link(wits_api *api, const wits_link_desc *given, wits_link *link) {
    wits_link_desc desc = {0};
    if (!WITS_READ(api, wits_link_desc, &desc, given, 0) ||
        !wits_need_point(api, desc.from, "wits_link_desc.from") ||
        !wits_need_point(api, desc.to, "wits_link_desc.to") ||
        !wits_need_number(api, desc.length, &WITS_SIZE, "wits_link_desc.length"))
        return false;
    if (desc.instant && desc.length != 0)
        return WITS_REFUSE(api, WITS_INVALID, "wits_link_desc has both `instant` and `length`");
    *link = (wits_link){
        .from = desc.from, .to = desc.to, .length = desc.length, .one_way = desc.one_way};
    if (desc.length == 0 && !desc.instant)
        link->length = (float)sqrt(wits_squared_distance(desc.from, desc.to));
    return wits_need_terrain(api, desc.terrain, &link->terrain);
}

wits_status wits_add_link(wits_world *world, const wits_link_desc *desc, wits_link_id *link) {
    wits_api *api = wits_api_of(world);
    wits_link made = {0};
    wits_error error;
    bool ok = read_link(api, desc, &made) &&
              (wits_level_add_link(world->level, &made, &error) || wits_report(api, &error, NULL));
    if (wits_is_recorded(api, ok)) wits_record_link(api, &made);
    if (link) *link = ok ? made.id : 0;
    return wits_status_of(api, ok);
}

wits_status wits_remove_link(wits_world *world, wits_link_id link) {
    wits_api *api = wits_api_of(world);
    if (api) wits_level_remove_link(world->level, link);
    if (api && api->journal) WITS_RECORD(api, "remove_link", 0, wits_number_variant(link));
    return wits_status_of(api, api != NULL);
}
