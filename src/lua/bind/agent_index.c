/* A hash table from the address of an agent's table to its slot, with linear probing. */
#include "lua/bind/agent_index.h"

static uint32_t first_bucket(const wits_agent_index *index, const void *table) {
    return (uint32_t)(((uintptr_t)table * 0x9e3779b97f4a7c15U) >> 32) & (index->bucket_count - 1);
}

/* The bucket that holds the table, or the empty one where it belongs. */
static uint32_t bucket_of(const wits_agent_index *index, const void *table) {
    uint32_t bucket = first_bucket(index, table);
    while (index->buckets[bucket] && index->tables.items[index->buckets[bucket] - 1] != table)
        bucket = (bucket + 1) & (index->bucket_count - 1);
    return bucket;
}

void wits_agent_index_add(wits_agent_index *index, const void *table, uint32_t slot) {
    index->tables.items[slot] = table;
    index->buckets[bucket_of(index, table)] = slot + 1;
}

bool wits_agent_index_reserve(wits_agent_index *index, const wits_allocator *allocator,
                              uint32_t slot) {
    if (!WITS_RESERVE(allocator, &index->tables, slot + 1)) return false;
    if (slot < index->bucket_count / 2) return true;
    uint32_t count = 16;
    while (count / 2 <= slot) count *= 2;
    uint32_t *buckets = wits_allocate(allocator, count * sizeof *buckets);
    if (!buckets) return false;
    wits_free(allocator, index->buckets, index->bucket_count * sizeof *buckets);
    index->buckets = buckets;
    index->bucket_count = count;
    for (uint32_t i = 0; i < slot; i++)
        if (index->tables.items[i]) wits_agent_index_add(index, index->tables.items[i], i);
    return true;
}

/* Moves later entries of the run back into the hole, so that no search stops short. */
void wits_agent_index_remove(wits_agent_index *index, uint32_t slot) {
    uint32_t *buckets = index->buckets, mask = index->bucket_count - 1;
    uint32_t hole = bucket_of(index, index->tables.items[slot]);
    for (uint32_t next = (hole + 1) & mask; buckets[next]; next = (next + 1) & mask) {
        uint32_t first = first_bucket(index, index->tables.items[buckets[next] - 1]);
        if (((next - first) & mask) < ((next - hole) & mask)) continue;
        buckets[hole] = buckets[next];
        hole = next;
    }
    buckets[hole] = 0;
    index->tables.items[slot] = NULL;
}

uint32_t wits_agent_index_find(const wits_agent_index *index, const void *table) {
    uint32_t entry = index->buckets[bucket_of(index, table)];
    return entry ? entry - 1 : WITS_NO_SLOT;
}

void wits_agent_index_release(wits_agent_index *index, const wits_allocator *allocator) {
    WITS_RELEASE(allocator, &index->tables);
    wits_free(allocator, index->buckets, index->bucket_count * sizeof *index->buckets);
    *index = (wits_agent_index){0};
}
