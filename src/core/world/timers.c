#include "core/world/timers.h"

#include "core/base/assert.h"

static wits_timer *in_heap(const wits_timers *timers, uint32_t heap_index) {
    return &timers->pool.items[timers->heap.items[heap_index]];
}

static bool precedes(const wits_timer *a, const wits_timer *b) {
    return a->due != b->due ? a->due < b->due : a->serial < b->serial;
}

static void put(wits_timers *timers, uint32_t heap_index, uint32_t index) {
    timers->heap.items[heap_index] = index;
    timers->pool.items[index].heap_index = heap_index;
}

/* Fills the hole in the heap, moving it up or down until the timer fits there. */
static void sift(wits_timers *timers, uint32_t heap_index, uint32_t index) {
    const wits_timer *timer = &timers->pool.items[index];
    for (; heap_index > 0 && precedes(timer, in_heap(timers, (heap_index - 1) / 2));
         heap_index = (heap_index - 1) / 2)
        put(timers, heap_index, timers->heap.items[(heap_index - 1) / 2]);
    for (uint32_t child; (child = heap_index * 2 + 1) < timers->heap.count; heap_index = child) {
        if (child + 1 < timers->heap.count &&
            precedes(in_heap(timers, child + 1), in_heap(timers, child)))
            child++;
        if (!precedes(in_heap(timers, child), timer)) break;
        put(timers, heap_index, timers->heap.items[child]);
    }
    put(timers, heap_index, index);
}

wits_timer_id wits_timers_add(wits_timers *timers, const wits_allocator *allocator,
                              wits_timer timer) {
    size_t count = (size_t)timers->heap.count + 1;
    if (!WITS_RESERVE(allocator, &timers->pool, count + 1) ||
        !WITS_RESERVE(allocator, &timers->heap, count) ||
        !WITS_RESERVE(allocator, &timers->first, timer.agent.slot + 1))
        return (wits_timer_id){0};

    uint32_t index = timers->free ? timers->free : (uint32_t)count;
    timers->free = timers->free ? timers->pool.items[index].next : 0;
    timer.serial = ++timers->serial;
    timer.previous = 0;
    timer.next = timers->first.items[timer.agent.slot];
    timers->pool.items[timer.next].previous = index;
    timers->first.items[timer.agent.slot] = index;
    timers->pool.items[index] = timer;
    sift(timers, timers->heap.count++, index);
    return (wits_timer_id){index, timer.serial};
}

wits_timer wits_timers_remove(wits_timers *timers, uint32_t index) {
    wits_timer *pool = timers->pool.items, timer = pool[index];
    WITS_ASSERT(timer.serial && timers->heap.items[timer.heap_index] == index);
    uint32_t last = timers->heap.items[--timers->heap.count];
    if (last != index) sift(timers, timer.heap_index, last);

    pool[timer.next].previous = timer.previous;
    if (timer.previous) pool[timer.previous].next = timer.next;
    else timers->first.items[timer.agent.slot] = timer.next;
    pool[index] = (wits_timer){.next = timers->free};
    timers->free = index;
    return timer;
}

void wits_timers_release(wits_timers *timers, const wits_allocator *allocator) {
    WITS_RELEASE(allocator, &timers->pool);
    WITS_RELEASE(allocator, &timers->heap);
    WITS_RELEASE(allocator, &timers->first);
}

uint32_t wits_timers_due(const wits_timers *timers, wits_ticks now) {
    return timers->heap.count && in_heap(timers, 0)->due <= now ? timers->heap.items[0] : 0;
}

uint32_t wits_timers_of(const wits_timers *timers, uint32_t slot) {
    return slot < timers->first.capacity ? timers->first.items[slot] : 0;
}

uint32_t wits_timers_find(const wits_timers *timers, wits_timer_id timer_id) {
    bool pending = timer_id.index < timers->pool.capacity && timer_id.serial != 0 &&
                   timers->pool.items[timer_id.index].serial == timer_id.serial;
    return pending ? timer_id.index : 0;
}
