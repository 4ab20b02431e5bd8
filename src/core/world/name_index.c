#include "core/world/name_index.h"

#include <string.h>

#include "core/base/hash.h"

static uint32_t *bucket_of(const wits_name_index *index, const char *text, size_t length) {
    return &index->buckets[wits_hash_bytes(0, text, length) & (index->bucket_count - 1)];
}

static void append(wits_name_index *index, uint32_t slot) {
    wits_name_entry *entries = index->entries.items;
    uint32_t *bucket = bucket_of(index, entries[slot].text, entries[slot].length);
    if (!*bucket) *bucket = (entries[slot].previous = slot) + 1;
    uint32_t oldest = *bucket - 1, newest = entries[oldest].previous;
    entries[slot].previous = newest;
    entries[slot].next = oldest;
    entries[newest].next = entries[oldest].previous = slot;
}

/* Agents of one name share a bucket, so moving each list in order keeps the oldest first. */
static void rehash_list(wits_name_index *index, uint32_t oldest) {
    uint32_t slot = oldest;
    do {
        uint32_t next = index->entries.items[slot].next;
        append(index, slot);
        slot = next;
    } while (slot != oldest);
}

static bool reserve_buckets(wits_name_index *index, const wits_allocator *allocator) {
    uint32_t *old = index->buckets, old_count = index->bucket_count, count = 16;
    if (old_count >= index->entries.capacity) return true;
    while (count < index->entries.capacity) count *= 2;
    uint32_t *buckets = wits_allocate(allocator, count * sizeof *buckets);
    if (!buckets) return false;
    index->buckets = buckets;
    index->bucket_count = count;
    for (uint32_t i = 0; i < old_count; i++)
        if (old[i]) rehash_list(index, old[i] - 1);
    wits_free(allocator, old, old_count * sizeof *old);
    return true;
}

bool wits_name_index_add(wits_name_index *index, const wits_allocator *allocator, uint32_t slot,
                         const char *text, size_t length) {
    if (!WITS_RESERVE(allocator, &index->entries, slot + 1) || !reserve_buckets(index, allocator))
        return false;
    char *copy = wits_allocate(allocator, length + 1);
    if (!copy) return false;
    index->entries.items[slot] = (wits_name_entry){.text = memcpy(copy, text, length), length};
    append(index, slot);
    return true;
}

void wits_name_index_hide(wits_name_index *index, uint32_t slot) {
    if (!wits_name_index_text(index, slot)) return;
    wits_name_entry *entries = index->entries.items, entry = entries[slot];
    uint32_t *bucket = bucket_of(index, entry.text, entry.length);
    if (*bucket == slot + 1) *bucket = entry.next == slot ? 0 : entry.next + 1;
    entries[entry.previous].next = entry.next;
    entries[entry.next].previous = entry.previous;
    entries[slot].previous = entries[slot].next = slot; /* so that hiding it again does nothing */
}

void wits_name_index_remove(wits_name_index *index, const wits_allocator *allocator,
                            uint32_t slot) {
    if (!wits_name_index_text(index, slot)) return;
    wits_name_index_hide(index, slot);
    wits_name_entry *entry = &index->entries.items[slot];
    wits_free(allocator, entry->text, entry->length + 1);
    entry->text = NULL;
}

uint32_t wits_name_index_find(const wits_name_index *index, const char *text, size_t length) {
    uint32_t first = index->buckets ? *bucket_of(index, text, length) : 0;
    if (!first) return WITS_NO_SLOT;
    uint32_t slot = first - 1;
    do {
        const wits_name_entry *entry = &index->entries.items[slot];
        if (entry->length == length && memcmp(entry->text, text, length) == 0) return slot;
        slot = entry->next;
    } while (slot != first - 1);
    return WITS_NO_SLOT;
}

void wits_name_index_release(wits_name_index *index, const wits_allocator *allocator) {
    for (uint32_t slot = 0; slot < index->entries.capacity; slot++)
        wits_name_index_remove(index, allocator, slot);
    WITS_RELEASE(allocator, &index->entries);
    wits_free(allocator, index->buckets, index->bucket_count * sizeof *index->buckets);
}
