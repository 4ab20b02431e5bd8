#include "core/nav/bucket_queue.h"

enum { MOST_SPARE_ENTRIES = 1 << 18 };

static size_t block_size(const wits_buckets *queue) {
    size_t count = (size_t)queue->mask + 1;
    return count / 8 + count * sizeof *queue->heads;
}

bool wits_buckets_prepare(wits_buckets *queue, const wits_allocator *allocator, uint64_t reach) {
    if (queue->filled) return true;
    queue->mask = UINT32_MAX >> __builtin_clz((uint32_t)(reach >> WITS_BUCKET_SHIFT) + 64);
    queue->filled = wits_allocate(allocator, block_size(queue));
    if (!queue->filled) return false;
    queue->heads = (uint32_t *)(queue->filled + (queue->mask + 1) / 64);
    return true;
}

void wits_buckets_trim(wits_buckets *queue, const wits_allocator *allocator) {
    if (queue->entries.capacity > MOST_SPARE_ENTRIES) WITS_RELEASE(allocator, &queue->entries);
}

void wits_buckets_release(wits_buckets *queue, const wits_allocator *allocator) {
    WITS_RELEASE(allocator, &queue->entries);
    wits_free(allocator, queue->filled, block_size(queue));
}

void wits_buckets_restart(wits_buckets *queue, uint64_t estimate) {
    for (uint64_t word = queue->lowest / 64; word <= queue->highest / 64; word++) {
        uint32_t first = (uint32_t)(word * 64) & queue->mask;
        for (uint64_t *bits = &queue->filled[first / 64]; *bits; *bits &= *bits - 1)
            queue->heads[first + (uint32_t)__builtin_ctzll(*bits)] = 0;
    }
    queue->lowest = queue->highest = estimate >> WITS_BUCKET_SHIFT;
    queue->entries.count = 1;
}
