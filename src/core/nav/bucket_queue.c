#include "core/nav/bucket_queue.h"

#include <string.h>

static const size_t HEADS_SIZE = WITS_BUCKETS * sizeof(uint32_t);

bool wits_buckets_restart(wits_buckets *queue, const wits_allocator *allocator, uint64_t lowest) {
    if (!queue->heads) queue->heads = wits_allocate(allocator, HEADS_SIZE);
    if (!queue->heads || !WITS_RESERVE(allocator, &queue->entries, 2)) return false;
    for (size_t word = 0; word < WITS_COUNT(queue->filled); word++)
        for (uint64_t *bits = &queue->filled[word]; *bits; *bits &= *bits - 1)
            queue->heads[word * 64 + (size_t)__builtin_ctzll(*bits)] = 0;
    memset(queue->later, 0, sizeof queue->later);
    queue->lowest = lowest;
    queue->entries.count = 1;
    queue->unused = 0;
    return true;
}

void wits_buckets_release(wits_buckets *queue, const wits_allocator *allocator) {
    WITS_RELEASE(allocator, &queue->entries);
    wits_free(allocator, queue->heads, HEADS_SIZE);
    *queue = (wits_buckets){0};
}

/* Spreads the first list of later keys over the buckets and the lists before it. */
static bool refill(wits_buckets *queue) {
    uint32_t *list = queue->later;
    while (!*list)
        if (++list == queue->later + WITS_COUNT(queue->later)) return false;
    const wits_bucket_entry *entries = queue->entries.items;
    uint32_t first = *list;
    *list = 0;
    queue->lowest = UINT64_MAX;
    for (uint32_t index = first; index; index = entries[index].next)
        if (entries[index].key < queue->lowest) queue->lowest = entries[index].key;
    for (uint32_t index = first, next; index; index = next) {
        next = entries[index].next;
        wits_buckets_file(queue, index, entries[index].key);
    }
    return true;
}

bool wits_buckets_advance(wits_buckets *queue) {
    uint32_t bucket = queue->lowest % WITS_BUCKETS;
    queue->filled[bucket / 64] &= ~(1ULL << bucket % 64);
    for (uint32_t word = bucket / 64; word < WITS_COUNT(queue->filled); word++) {
        if (!queue->filled[word]) continue;
        queue->lowest += word * 64 + (uint32_t)__builtin_ctzll(queue->filled[word]) - bucket;
        return true;
    }
    return refill(queue);
}
