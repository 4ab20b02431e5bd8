#include "core/world/timers.h"

static wits_timer *ranked(const wits_timers *timers, uint32_t rank) {
    return &timers->places.items[timers->heap.items[rank]];
}

static bool precedes(const wits_timer *a, const wits_timer *b) {
    return a->due != b->due ? a->due < b->due : a->serial < b->serial;
}

static void put(wits_timers *timers, uint32_t rank, uint32_t place) {
    timers->heap.items[rank] = place;
    timers->places.items[place].rank = rank;
}

/* Fills the hole at `rank`, moving it up or down until the timer fits there. */
static void sift(wits_timers *timers, uint32_t rank, uint32_t place) {
    const wits_timer *timer = &timers->places.items[place];
    for (; rank > 0 && precedes(timer, ranked(timers, (rank - 1) / 2)); rank = (rank - 1) / 2)
        put(timers, rank, timers->heap.items[(rank - 1) / 2]);
    for (uint32_t child; (child = rank * 2 + 1) < timers->heap.count; rank = child) {
        if (child + 1 < timers->heap.count &&
            precedes(ranked(timers, child + 1), ranked(timers, child)))
            child++;
        if (!precedes(ranked(timers, child), timer)) break;
        put(timers, rank, timers->heap.items[child]);
    }
    put(timers, rank, place);
}

wits_timer_id wits_timers_add(wits_timers *timers, const wits_allocator *allocator,
                              wits_timer timer) {
    size_t count = (size_t)timers->heap.count + 1;
    if (!WITS_RESERVE(allocator, &timers->places, count + 1) ||
        !WITS_RESERVE(allocator, &timers->heap, count) ||
        !WITS_RESERVE(allocator, &timers->first, timer.agent.slot + 1))
        return (wits_timer_id){0};

    uint32_t place = timers->free ? timers->free : (uint32_t)count;
    timers->free = timers->free ? timers->places.items[place].next : 0;
    timer.serial = ++timers->serial;
    timer.previous = 0;
    timer.next = timers->first.items[timer.agent.slot];
    timers->places.items[timer.next].previous = place;
    timers->first.items[timer.agent.slot] = place;
    timers->places.items[place] = timer;
    sift(timers, timers->heap.count++, place);
    return (wits_timer_id){place, timer.serial};
}

wits_timer wits_timers_remove(wits_timers *timers, uint32_t place) {
    wits_timer *places = timers->places.items, timer = places[place];
    uint32_t last = timers->heap.items[--timers->heap.count];
    if (last != place) sift(timers, timer.rank, last);

    places[timer.next].previous = timer.previous;
    if (timer.previous) places[timer.previous].next = timer.next;
    else timers->first.items[timer.agent.slot] = timer.next;
    places[place] = (wits_timer){.next = timers->free};
    timers->free = place;
    return timer;
}

void wits_timers_release(wits_timers *timers, const wits_allocator *allocator) {
    WITS_RELEASE(allocator, &timers->places);
    WITS_RELEASE(allocator, &timers->heap);
    WITS_RELEASE(allocator, &timers->first);
}

uint32_t wits_timers_due(const wits_timers *timers, wits_ticks now) {
    return timers->heap.count && ranked(timers, 0)->due <= now ? timers->heap.items[0] : 0;
}

uint32_t wits_timers_of(const wits_timers *timers, uint32_t slot) {
    return slot < timers->first.capacity ? timers->first.items[slot] : 0;
}

uint32_t wits_timers_find(const wits_timers *timers, wits_timer_id timer_id) {
    bool pending = timer_id.place < timers->places.capacity && timer_id.serial != 0 &&
                   timers->places.items[timer_id.place].serial == timer_id.serial;
    return pending ? timer_id.place : 0;
}
