#include "api/native/roll.h"

static uint32_t *bucket_of(const wits_roll *roll, const char *name) {
    return &roll->buckets[wits_hash_bytes(0, name, strlen(name)) & (roll->bucket_count - 1)];
}

static void join_ring(wits_roll *roll, uint32_t slot) {
    wits_enrolment *entries = roll->entries.items;
    uint32_t *bucket = bucket_of(roll, entries[slot].name);
    if (!*bucket) *bucket = (entries[slot].previous = slot) + 1;
    uint32_t oldest = *bucket - 1, newest = entries[oldest].previous;
    entries[slot].previous = newest;
    entries[slot].next = oldest;
    entries[newest].next = entries[oldest].previous = slot;
}

static bool have_bucket_for_each(wits_roll *roll, const wits_world *world) {
    const wits_allocator *allocator = &world->settings.allocator;
    if (roll->bucket_count >= roll->entries.capacity) return true;
    uint32_t count = 16;
    while (count < roll->entries.capacity) count *= 2;
    uint32_t *buckets = wits_allocate(allocator, count * sizeof *buckets);
    if (!buckets) return false;
    wits_free(allocator, roll->buckets, roll->bucket_count * sizeof *buckets);
    roll->buckets = buckets;
    roll->bucket_count = count;
    for (uint32_t i = 0; i < world->roster.count; i++) {
        wits_handle agent = world->roster.items[i];
        if (world->agents.items[agent.slot].id == agent.id && wits_roll_name(roll, agent.slot))
            join_ring(roll, agent.slot);
    }
    return true;
}

bool wits_roll_add(wits_roll *roll, const wits_world *world, uint32_t slot, const char *name) {
    const wits_allocator *allocator = &world->settings.allocator;
    if (!WITS_RESERVE(allocator, &roll->entries, slot + 1) || !have_bucket_for_each(roll, world))
        return false;
    roll->entries.items[slot].name = wits_copy_text(allocator, name);
    if (!roll->entries.items[slot].name) return false;
    join_ring(roll, slot);
    return true;
}

void wits_roll_remove(wits_roll *roll, const wits_allocator *allocator, uint32_t slot) {
    if (!wits_roll_name(roll, slot)) return;
    wits_enrolment *entries = roll->entries.items, leaving = entries[slot];
    uint32_t *bucket = bucket_of(roll, leaving.name);
    if (*bucket == slot + 1) *bucket = leaving.next == slot ? 0 : leaving.next + 1;
    entries[leaving.previous].next = leaving.next;
    entries[leaving.next].previous = leaving.previous;
    wits_free_text(allocator, leaving.name);
    entries[slot].name = NULL;
}

uint32_t wits_roll_find(const wits_roll *roll, const wits_world *world, const char *name) {
    uint32_t first = roll->buckets ? *bucket_of(roll, name) : 0;
    if (!first) return 0;
    uint32_t slot = first - 1;
    do {
        const wits_agent *agent = &world->agents.items[slot];
        if (!agent->despawned && strcmp(roll->entries.items[slot].name, name) == 0)
            return agent->id;
        slot = roll->entries.items[slot].next;
    } while (slot != first - 1);
    return 0;
}

void wits_roll_release(wits_roll *roll, const wits_allocator *allocator) {
    for (uint32_t slot = 0; slot < roll->entries.capacity; slot++)
        wits_free_text(allocator, roll->entries.items[slot].name);
    WITS_RELEASE(allocator, &roll->entries);
    wits_free(allocator, roll->buckets, roll->bucket_count * sizeof *roll->buckets);
}
