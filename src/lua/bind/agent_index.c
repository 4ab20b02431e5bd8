/* A hash table from the address of an agent's table to its slot, with linear probing. */
#include "lua/bind/binding.h"

static uint32_t home_of(const wits_directory *directory, const void *table) {
    return (uint32_t)(((uintptr_t)table * 0x9e3779b97f4a7c15U) >> 32) &
           (directory->bucket_count - 1);
}

/* The bucket that holds the table, or the empty one where it belongs. */
static uint32_t bucket_of(const wits_directory *directory, const void *table) {
    uint32_t bucket = home_of(directory, table);
    while (directory->buckets[bucket] &&
           directory->tables.items[directory->buckets[bucket] - 1] != table)
        bucket = (bucket + 1) & (directory->bucket_count - 1);
    return bucket;
}

void wits_directory_add(wits_directory *directory, const void *table, uint32_t slot) {
    directory->tables.items[slot] = table;
    directory->buckets[bucket_of(directory, table)] = slot + 1;
}

bool wits_directory_reserve(wits_directory *directory, const wits_allocator *allocator,
                            uint32_t slot) {
    if (!WITS_RESERVE(allocator, &directory->tables, slot + 1)) return false;
    if (slot < directory->bucket_count / 2) return true;
    uint32_t count = directory->bucket_count ? directory->bucket_count * 2 : 16;
    uint32_t *buckets = wits_allocate(allocator, count * sizeof *buckets);
    if (!buckets) return false;
    wits_free(allocator, directory->buckets, directory->bucket_count * sizeof *buckets);
    directory->buckets = buckets;
    directory->bucket_count = count;
    for (uint32_t i = 0; i < slot; i++)
        if (directory->tables.items[i])
            wits_directory_add(directory, directory->tables.items[i], i);
    return true;
}

/* Moves later entries of the run back into the hole, so that no search stops short. */
void wits_directory_remove(wits_directory *directory, uint32_t slot) {
    uint32_t *buckets = directory->buckets, mask = directory->bucket_count - 1;
    uint32_t hole = bucket_of(directory, directory->tables.items[slot]);
    for (uint32_t next = (hole + 1) & mask; buckets[next]; next = (next + 1) & mask) {
        uint32_t home = home_of(directory, directory->tables.items[buckets[next] - 1]);
        if (((next - home) & mask) < ((next - hole) & mask)) continue;
        buckets[hole] = buckets[next];
        hole = next;
    }
    buckets[hole] = 0;
    directory->tables.items[slot] = NULL;
}

uint32_t wits_directory_find(const wits_directory *directory, const void *table) {
    uint32_t entry = directory->buckets[bucket_of(directory, table)];
    return entry ? entry - 1 : WITS_NO_SLOT;
}

void wits_directory_release(wits_directory *directory, const wits_allocator *allocator) {
    WITS_RELEASE(allocator, &directory->tables);
    wits_free(allocator, directory->buckets, directory->bucket_count * sizeof *directory->buckets);
    *directory = (wits_directory){0};
}
