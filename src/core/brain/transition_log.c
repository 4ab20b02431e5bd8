#include "core/brain/transition_log.h"

static void grow(wits_transition_log *journal, const wits_allocator *allocator) {
    uint16_t capacity = journal->capacity ? journal->capacity * 2 : 4;
    wits_log_entry *entries = wits_allocate(allocator, capacity * sizeof *entries);
    if (!entries) return;
    for (uint32_t i = 0; i < journal->count; i++) entries[i] = *wits_transition_log_at(journal, i);
    wits_transition_log_release(journal, allocator);
    *journal =
        (wits_transition_log){.entries = entries, .count = journal->count, .capacity = capacity};
}

void wits_transition_log_add(wits_transition_log *journal, const wits_allocator *allocator,
                             uint16_t depth, wits_log_entry entry) {
    if (journal->count == journal->capacity && journal->capacity < depth) grow(journal, allocator);
    if (journal->capacity == 0) return;
    *wits_transition_log_at(journal, journal->count) = entry;
    if (journal->count < journal->capacity) journal->count++;
    else journal->oldest = (journal->oldest + 1) % journal->capacity;
}

void wits_transition_log_release(wits_transition_log *journal, const wits_allocator *allocator) {
    wits_free(allocator, journal->entries, journal->capacity * sizeof *journal->entries);
}
