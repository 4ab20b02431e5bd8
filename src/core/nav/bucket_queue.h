/* The queue of a search whose estimates never fall. Items with equal keys leave newest first. Keys
 * near the lowest have a bucket each. The rest wait as in a radix heap, in a list for each bit at
 * which they first differ from the lowest, so costs of any size take the same time. */
#ifndef WITS_NAV_BUCKET_QUEUE_H
#define WITS_NAV_BUCKET_QUEUE_H

#include "core/base/assert.h"
#include "core/base/memory.h"

enum { WITS_BUCKETS = 4096 };

typedef struct wits_bucket_entry {
    uint64_t key;
    uint32_t item, next; /* entry 0 is none */
} wits_bucket_entry;

typedef struct wits_buckets {
    WITS_ARRAY(wits_bucket_entry) entries;
    uint32_t unused; /* a list of the entries that have been taken */
    uint64_t lowest; /* no key in the queue is below it */
    uint32_t *heads;
    uint64_t filled[WITS_BUCKETS / 64]; /* a bit for each bucket that may hold an entry */
    uint32_t later[64];
} wits_buckets;

/* Empties the queue. False without memory. */
bool wits_buckets_restart(wits_buckets *queue, const wits_allocator *allocator, uint64_t lowest);
void wits_buckets_release(wits_buckets *queue, const wits_allocator *allocator);
/* Raises `lowest` to the lowest key. False if the queue is empty. */
bool wits_buckets_advance(wits_buckets *queue);

static inline bool wits_buckets_reserve(wits_buckets *queue, const wits_allocator *allocator,
                                        uint32_t more) {
    return WITS_RESERVE(allocator, &queue->entries, (size_t)queue->entries.count + more);
}

static inline void wits_buckets_file(wits_buckets *queue, uint32_t index, uint64_t key) {
    uint64_t differing = key ^ queue->lowest;
    uint32_t bucket = key % WITS_BUCKETS, *head = &queue->heads[bucket];
    if (differing < WITS_BUCKETS) queue->filled[bucket / 64] |= 1ULL << bucket % 64;
    else head = &queue->later[63 - __builtin_clzll(differing)];
    queue->entries.items[index].next = *head;
    *head = index;
}

/* The caller has reserved room. A key that rounding has put below the lowest counts as that. */
static inline void wits_buckets_put(wits_buckets *queue, uint32_t item, uint64_t key) {
    uint32_t index = queue->unused;
    if (index) queue->unused = queue->entries.items[index].next;
    else index = queue->entries.count++;
    WITS_ASSERT(index < queue->entries.capacity);
    if (key < queue->lowest) key = queue->lowest;
    queue->entries.items[index].key = key;
    queue->entries.items[index].item = item;
    wits_buckets_file(queue, index, key);
}

/* An item with the lowest key, or 0 when no key is below `bound`. */
static inline uint32_t wits_buckets_take(wits_buckets *queue, uint64_t bound) {
    if (!queue->heads[queue->lowest % WITS_BUCKETS] && !wits_buckets_advance(queue)) return 0;
    if (queue->lowest >= bound) return 0;
    uint32_t *head = &queue->heads[queue->lowest % WITS_BUCKETS], index = *head;
    wits_bucket_entry *entry = &queue->entries.items[index];
    *head = entry->next;
    entry->next = queue->unused;
    queue->unused = index;
    return entry->item;
}

#endif
