/* The queue of an A* search, whose estimates never fall. Estimates that are close share a bucket
 * and leave it newest first; an item taken too early is queued again when a cheaper path reaches
 * it. */
#ifndef WITS_NAV_BUCKET_QUEUE_H
#define WITS_NAV_BUCKET_QUEUE_H

#include "core/base/assert.h"
#include "core/base/memory.h"

enum { WITS_BUCKET_SHIFT = 14 }; /* a fifth of a cell's cost */

typedef struct wits_bucket_entry {
    uint32_t item, next; /* entry 0 is none */
} wits_bucket_entry;

typedef struct wits_buckets {
    WITS_ARRAY(wits_bucket_entry) entries;
    uint32_t *heads;  /* a ring */
    uint64_t *filled; /* a bit for each bucket that may hold an entry */
    uint32_t mask;
    uint64_t lowest, highest; /* bucket numbers, before wrapping */
} wits_buckets;

/* No estimate will be more than `reach` above the lowest. False without memory. */
bool wits_buckets_prepare(wits_buckets *queue, const wits_allocator *allocator, uint64_t reach);
/* Gives back the memory of an unusually large search. */
void wits_buckets_trim(wits_buckets *queue, const wits_allocator *allocator);
void wits_buckets_release(wits_buckets *queue, const wits_allocator *allocator);
/* Empties the queue. No estimate to come is below this one. */
void wits_buckets_restart(wits_buckets *queue, uint64_t estimate);

/* The caller has reserved room in `entries`. */
static inline void wits_buckets_put(wits_buckets *queue, uint32_t item, uint64_t estimate) {
    uint64_t number = estimate >> WITS_BUCKET_SHIFT;
    WITS_ASSERT(queue->entries.count < queue->entries.capacity);
    WITS_ASSERT(number >= queue->lowest && number - queue->lowest <= queue->mask);
    uint32_t bucket = (uint32_t)number & queue->mask;
    queue->entries.items[queue->entries.count] = (wits_bucket_entry){item, queue->heads[bucket]};
    queue->heads[bucket] = queue->entries.count++;
    queue->filled[bucket / 64] |= 1ULL << bucket % 64;
    if (number > queue->highest) queue->highest = number;
}

/* An item from the lowest bucket, or 0 when none can have an estimate below `bound`. */
static inline uint32_t wits_buckets_take(wits_buckets *queue, uint64_t bound) {
    while (queue->lowest <= queue->highest && queue->lowest << WITS_BUCKET_SHIFT < bound) {
        uint32_t bucket = (uint32_t)queue->lowest & queue->mask;
        if (queue->heads[bucket]) {
            wits_bucket_entry entry = queue->entries.items[queue->heads[bucket]];
            queue->heads[bucket] = entry.next;
            return entry.item;
        }
        uint64_t later = (queue->filled[bucket / 64] &= ~(1ULL << bucket % 64)) >> bucket % 64;
        queue->lowest += later ? (uint32_t)__builtin_ctzll(later) : 64 - bucket % 64;
    }
    return 0;
}

#endif
