/* A number for each of many Lua objects, by address, with linear probing. Unlike a Lua table, it
 * keeps nothing alive and makes no work for the collector. */
#ifndef WITS_BIND_ADDRESS_MAP_H
#define WITS_BIND_ADDRESS_MAP_H

#include "core/base/memory.h"

typedef struct wits_address_entry {
    const void *address;
    uint64_t value;
} wits_address_entry;

typedef struct wits_address_map {
    wits_address_entry *entries;
    size_t count, capacity;
} wits_address_map;

/* Both are false without memory. A map must be reserved before any other use. */
bool wits_address_map_reserve(wits_address_map *map, const wits_allocator *allocator, size_t count);
bool wits_address_map_add(wits_address_map *map, const wits_allocator *allocator,
                          wits_address_entry added);
void wits_address_map_release(wits_address_map *map, const wits_allocator *allocator);

static inline size_t wits_hash_address(const void *address) {
    return (size_t)((uint64_t)(uintptr_t)address * 0x9e3779b97f4a7c15U >> 32);
}

/* The address's entry, or else the empty one where it belongs, whose value is 0. */
static inline wits_address_entry *wits_address_map_find(const wits_address_map *map,
                                                        const void *address) {
    for (size_t probe = wits_hash_address(address);; probe++) {
        wits_address_entry *found = &map->entries[probe & (map->capacity - 1)];
        if (!found->address || found->address == address) return found;
    }
}

#endif
