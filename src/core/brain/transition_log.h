/* An agent's most recent transitions. */
#ifndef WITS_BRAIN_TRANSITION_LOG_H
#define WITS_BRAIN_TRANSITION_LOG_H

#include "core/base/memory.h"
#include "core/brain/script_interface.h"

typedef struct wits_entry {
    wits_ticks tick;
    wits_name from, to, event;
    uint16_t edge; /* as in wits_news; 0 once the machine has been replaced */
} wits_entry;

typedef struct wits_journal {
    wits_entry *entries;
    uint16_t count, capacity, oldest;
} wits_journal;

/* Grows up to `depth` entries, and after that, or without memory, overwrites the oldest. */
void wits_journal_add(wits_journal *journal, const wits_allocator *allocator, uint16_t depth,
                      wits_entry entry);
void wits_journal_release(wits_journal *journal, const wits_allocator *allocator);

/* Counting from the oldest. */
static inline wits_entry *wits_journal_at(const wits_journal *journal, uint32_t index) {
    return &journal->entries[(journal->oldest + index) % journal->capacity];
}

#endif
