/* Delayed events, in a binary heap: soonest first, and of two due together, the one set first. */
#ifndef WITS_WORLD_TIMERS_H
#define WITS_WORLD_TIMERS_H

#include "core/base/memory.h"
#include "core/brain/script_interface.h"

typedef struct wits_timer {
    uint64_t serial; /* 0 while this entry of the pool is free */
    wits_ticks due;
    wits_handle agent;
    wits_value payload;
    wits_name event;
    uint32_t heap_index;
    uint32_t previous, next; /* among the agent's timers, or the free entries; 0 ends the list */
} wits_timer;

/* Identifies one timer, even after its entry in the pool is reused. */
typedef struct wits_timer_id {
    uint32_t index;
    uint64_t serial;
} wits_timer_id;

typedef struct wits_timers {
    WITS_ARRAY(wits_timer) pool; /* the first is never used */
    WITS_ARRAY(uint32_t) heap;
    WITS_ARRAY(uint32_t) first; /* by slot */
    uint32_t free;
    uint64_t serial;
} wits_timers;

/* Reads the timer's due tick, agent, event and payload. A serial of 0 means no memory. */
wits_timer_id wits_timers_add(wits_timers *timers, const wits_allocator *allocator,
                              wits_timer timer);
/* The caller takes over its payload. */
wits_timer wits_timers_remove(wits_timers *timers, uint32_t index);
void wits_timers_release(wits_timers *timers, const wits_allocator *allocator);

/* Each of these gives an index into the pool, or 0 for none. */
uint32_t wits_timers_due(const wits_timers *timers, wits_ticks now);
uint32_t wits_timers_of(const wits_timers *timers, uint32_t slot);
uint32_t wits_timers_find(const wits_timers *timers, wits_timer_id timer_id);

#endif
