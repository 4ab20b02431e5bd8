/* An agent's most recent transitions, in a ring buffer. */
#ifndef WITS_BRAIN_TRANSITION_LOG_H
#define WITS_BRAIN_TRANSITION_LOG_H

#include "core/base/archive.h"
#include "core/base/memory.h"
#include "core/brain/script_interface.h"

typedef struct wits_log_entry {
    wits_ticks tick;
    wits_name from, to, event;
    uint16_t edge; /* as in wits_trace_record; 0 once the machine has been replaced */
} wits_log_entry;

typedef struct wits_log_ring {
    uint16_t count, capacity, oldest; /* the capacity is a power of two */
    wits_log_entry entries[];
} wits_log_ring;

typedef struct wits_transition_log {
    wits_log_ring *ring; /* NULL until the first transition */
} wits_transition_log;

/* Grows up to `depth` entries, and after that, or without memory, overwrites the oldest. */
void wits_transition_log_add(wits_transition_log *log, const wits_allocator *allocator,
                             uint16_t depth, wits_log_entry entry);
void wits_transition_log_release(wits_transition_log *log, const wits_allocator *allocator);
/* Writes a log, or reads one into an empty log. Its entries lose their edges. */
void wits_transfer_transition_log(wits_archive *archive, wits_transition_log *log,
                                  wits_names *names, wits_ticks now);

static inline uint32_t wits_transition_log_count(const wits_transition_log *log) {
    return log->ring ? log->ring->count : 0;
}

/* Counting from the oldest. */
static inline wits_log_entry *wits_transition_log_at(const wits_transition_log *log,
                                                     uint32_t index) {
    return &log->ring->entries[(log->ring->oldest + index) & (log->ring->capacity - 1U)];
}

#endif
