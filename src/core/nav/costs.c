/* Cost tables. Bodies with the same overrides share one, which is freed with its last user. A table
 * keeps its overrides by name, so that it can be worked out again for a new list of terrains. */
#include <stdlib.h>

#include "core/base/hash.h"
#include "core/nav/level.h"

static void clear_table(wits_level *level, wits_cost_table *table) {
    const wits_allocator *allocator = &level->allocator;
    if (table->view) wits_level_release_view(level, table->view);
    wits_free(allocator, table->cost, level->terrains.count * sizeof *table->cost);
    for (uint32_t i = 0; i < table->overrides.count; i++)
        wits_free_text(allocator, table->overrides.items[i].terrain);
    WITS_RELEASE(allocator, &table->overrides);
    *table = (wits_cost_table){0};
}

/* Without memory it is false, and the table is left for the caller to clear. */
static bool fill_table(wits_level *level, wits_cost_table *table,
                       const wits_terrain_cost *overrides, uint32_t count) {
    const wits_allocator *allocator = &level->allocator;
    table->cost = wits_allocate(allocator, level->terrains.count * sizeof *table->cost);
    if (!table->cost || !WITS_RESERVE(allocator, &table->overrides, count)) return false;
    for (uint32_t i = 0; i < level->terrains.count; i++)
        table->cost[i] = level->terrains.items[i].cost;
    for (uint32_t i = 0; i < count; i++) {
        wits_terrain_cost copy = {wits_copy_text(allocator, overrides[i].terrain),
                                  overrides[i].cost};
        if (!copy.terrain) return false;
        table->overrides.items[table->overrides.count++] = copy;
        uint8_t terrain = wits_level_find_terrain(level, copy.terrain);
        if (terrain != WITS_PLAIN) table->cost[terrain] = copy.cost;
    }
    wits_terrain_set blocked = {0};
    for (uint32_t i = 0; i < level->terrains.count; i++)
        if (isinf(table->cost[i])) wits_terrain_set_add(&blocked, i);
    table->view = wits_level_hold_view(level, blocked);
    return table->view != NULL;
}

bool wits_cost_tables_init(wits_level *level) {
    return WITS_PUSH(&level->allocator, &level->tables, (wits_cost_table){0}) &&
           fill_table(level, level->tables.items, NULL, 0);
}

bool wits_cost_tables_inherit(wits_level *level, const wits_level *old) {
    if (!WITS_RESERVE(&level->allocator, &level->tables, old->tables.count)) return false;
    level->tables.count = old->tables.count;
    for (uint32_t i = 1; i < old->tables.count; i++) {
        const wits_cost_table *from = &old->tables.items[i];
        wits_cost_table *table = &level->tables.items[i];
        *table = (wits_cost_table){.hash = from->hash, .users = from->users, .next = from->next};
        if (from->cost && !fill_table(level, table, from->overrides.items, from->overrides.count))
            return false;
    }
    memcpy(level->buckets, old->buckets, sizeof level->buckets);
    memcpy(level->recent, old->recent, sizeof level->recent);
    level->free_tables = old->free_tables;
    return true;
}

void wits_cost_tables_release(wits_level *level) {
    for (uint32_t i = 0; i < level->tables.count; i++) clear_table(level, &level->tables.items[i]);
    WITS_RELEASE(&level->allocator, &level->tables);
}

void wits_level_hold_costs(wits_level *level, wits_costs costs) {
    if (costs) level->tables.items[costs].users++;
}

void wits_level_release_costs(wits_level *level, wits_costs costs) {
    if (!costs) return;
    wits_cost_table *table = &level->tables.items[costs];
    if (--table->users > 0) return;
    wits_costs *place = &level->buckets[table->hash % WITS_COST_BUCKETS];
    while (*place != costs) place = &level->tables.items[*place].next;
    *place = table->next;
    clear_table(level, table);
    table->next = level->free_tables;
    level->free_tables = costs;
}

/* Moves the table to the front of the recent ones, from which the oldest drops out. */
static void keep_recent(wits_level *level, wits_costs costs) {
    wits_costs *recent = level->recent;
    size_t at = 0;
    while (at < WITS_RECENT_COST_TABLES - 1 && recent[at] != costs) at++;
    wits_level_hold_costs(level, costs);
    wits_level_release_costs(level, recent[at]);
    memmove(recent + 1, recent, at * sizeof *recent);
    recent[0] = costs;
}

static int by_terrain(const void *a, const void *b) {
    return strcmp(((const wits_terrain_cost *)a)->terrain, ((const wits_terrain_cost *)b)->terrain);
}

static bool has_overrides(const wits_cost_table *table, const wits_terrain_cost *overrides,
                          uint32_t count) {
    if (table->overrides.count != count) return false;
    for (uint32_t i = 0; i < count; i++) {
        const wits_terrain_cost *own = &table->overrides.items[i];
        if (own->cost != overrides[i].cost || by_terrain(own, &overrides[i]) != 0) return false;
    }
    return true;
}

static bool add_table(wits_level *level, const wits_terrain_cost *overrides, uint32_t count,
                      uint64_t hash, wits_costs *costs, wits_error *error) {
    if (!level->free_tables) {
        if (level->tables.count > WITS_MOST_COST_TABLES)
            return wits_fail_limit(error, NULL, "different tables of costs", WITS_MOST_COST_TABLES);
        if (!WITS_PUSH(&level->allocator, &level->tables, (wits_cost_table){0}))
            return wits_fail_memory(error);
        level->free_tables = (wits_costs)(level->tables.count - 1);
    }
    wits_costs *bucket = &level->buckets[hash % WITS_COST_BUCKETS];
    wits_cost_table table = {.hash = hash, .next = *bucket};
    if (!fill_table(level, &table, overrides, count)) {
        clear_table(level, &table);
        return wits_fail_memory(error);
    }
    *costs = *bucket = level->free_tables;
    level->free_tables = level->tables.items[*costs].next;
    level->tables.items[*costs] = table;
    return true;
}

bool wits_level_intern_costs(wits_level *level, wits_terrain_cost *overrides, uint32_t count,
                             wits_costs *costs, wits_error *error) {
    *costs = 0;
    if (count == 0) return true;
    qsort(overrides, count, sizeof *overrides, by_terrain);
    uint64_t hash = 0;
    for (uint32_t i = 0; i < count; i++) {
        hash = wits_hash_bytes(hash, overrides[i].terrain, strlen(overrides[i].terrain));
        hash = wits_hash_number(hash, overrides[i].cost);
    }
    *costs = level->buckets[hash % WITS_COST_BUCKETS];
    for (; *costs; *costs = level->tables.items[*costs].next) {
        const wits_cost_table *table = &level->tables.items[*costs];
        if (table->hash == hash && has_overrides(table, overrides, count)) break;
    }
    if (!*costs && !add_table(level, overrides, count, hash, costs, error)) return false;
    keep_recent(level, *costs);
    return true;
}

bool wits_level_is_uniform(const wits_level *level, wits_costs costs) {
    const double *cost = wits_level_costs(level, costs);
    for (uint32_t i = 1; i < level->terrains.count; i++)
        if (level->cells_of[i] && cost[i] != 1 && !isinf(cost[i])) return false;
    return true;
}

double wits_level_least_cost(const wits_level *level, wits_costs costs) {
    const double *cost = wits_level_costs(level, costs);
    double least = 1;
    for (uint32_t i = 1; i < level->terrains.count; i++)
        if (level->cells_of[i] && cost[i] < least) least = cost[i];
    return least;
}
