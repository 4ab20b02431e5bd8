#include "lua/bind/address_map.h"

bool wits_address_map_reserve(wits_address_map *map, const wits_allocator *allocator,
                              size_t count) {
    wits_address_map larger = {.count = map->count, .capacity = 64};
    while (larger.capacity < 2 * count) larger.capacity *= 2;
    larger.entries = wits_allocate(allocator, larger.capacity * sizeof *larger.entries);
    if (!larger.entries) return false;
    for (size_t i = 0; i < map->capacity; i++)
        if (map->entries[i].address)
            *wits_address_map_find(&larger, map->entries[i].address) = map->entries[i];
    wits_address_map_release(map, allocator);
    *map = larger;
    return true;
}

bool wits_address_map_add(wits_address_map *map, const wits_allocator *allocator,
                          wits_address_entry added) {
    if (2 * (map->count + 1) > map->capacity &&
        !wits_address_map_reserve(map, allocator, map->count + 1))
        return false;
    *wits_address_map_find(map, added.address) = added;
    map->count++;
    return true;
}

void wits_address_map_release(wits_address_map *map, const wits_allocator *allocator) {
    wits_free(allocator, map->entries, map->capacity * sizeof *map->entries);
    *map = (wits_address_map){0};
}
