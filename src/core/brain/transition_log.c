#include "core/brain/transition_log.h"

static void grow(wits_transition_log *log, const wits_allocator *allocator) {
    uint16_t capacity = log->capacity ? log->capacity * 2 : 4;
    wits_log_entry *entries = wits_allocate(allocator, capacity * sizeof *entries);
    if (!entries) return;
    for (uint32_t i = 0; i < log->count; i++) entries[i] = *wits_transition_log_at(log, i);
    wits_transition_log_release(log, allocator);
    *log = (wits_transition_log){.entries = entries, .count = log->count, .capacity = capacity};
}

void wits_transition_log_add(wits_transition_log *log, const wits_allocator *allocator,
                             uint16_t depth, wits_log_entry entry) {
    if (log->count == log->capacity && log->capacity < depth) grow(log, allocator);
    if (log->capacity == 0) return;
    *wits_transition_log_at(log, log->count) = entry;
    if (log->count < log->capacity) log->count++;
    else log->oldest = (log->oldest + 1) % log->capacity;
}

void wits_transition_log_release(wits_transition_log *log, const wits_allocator *allocator) {
    wits_free(allocator, log->entries, log->capacity * sizeof *log->entries);
}
