#include "core/brain/transition_log.h"

static size_t size_of_ring(uint32_t capacity) {
    return sizeof(wits_log_ring) + capacity * sizeof(wits_log_entry);
}

static bool grow(wits_transition_log *log, const wits_allocator *allocator, uint32_t least) {
    uint16_t capacity = 4;
    while (capacity < least) capacity *= 2;
    wits_log_ring *ring = wits_allocate(allocator, size_of_ring(capacity));
    if (!ring) return false;
    ring->capacity = capacity;
    for (; ring->count < wits_transition_log_count(log); ring->count++)
        ring->entries[ring->count] = *wits_transition_log_at(log, ring->count);
    wits_transition_log_release(log, allocator);
    log->ring = ring;
    return true;
}

void wits_transition_log_add(wits_transition_log *log, const wits_allocator *allocator,
                             uint16_t depth, wits_log_entry entry) {
    uint32_t count = wits_transition_log_count(log);
    bool is_full = !log->ring || count == log->ring->capacity;
    if (is_full && count < depth) grow(log, allocator, count + 1);
    wits_log_ring *ring = log->ring;
    if (!ring) return;
    *wits_transition_log_at(log, count) = entry;
    if (count < ring->capacity) ring->count++;
    else ring->oldest = (ring->oldest + 1) & (ring->capacity - 1U);
}

void wits_transition_log_release(wits_transition_log *log, const wits_allocator *allocator) {
    if (log->ring) wits_free(allocator, log->ring, size_of_ring(log->ring->capacity));
}

/* An agent mostly goes round a few states, so a saved entry may repeat one of the last few. */
enum { REPEATS = 8, LONGEST_SAVED = 1024 };

/* How many places before it an entry has the same names, or 0. */
static uint32_t find_repeat(const wits_transition_log *log, uint32_t index) {
    const wits_log_entry *entry = wits_transition_log_at(log, index);
    for (uint32_t back = 1; back < REPEATS && back <= index; back++) {
        const wits_log_entry *other = wits_transition_log_at(log, index - back);
        if (other->from == entry->from && other->to == entry->to && other->event == entry->event)
            return back;
    }
    return 0;
}

void wits_transfer_transition_log(wits_archive *archive, wits_transition_log *log,
                                  wits_names *names, wits_ticks now) {
    uint16_t count =
        (uint16_t)wits_archive_uint(archive, wits_transition_log_count(log), LONGEST_SAVED);
    if (archive->reading && count > 0)
        wits_archive_check_memory(archive, grow(log, names->allocator, count));
    uint64_t tick = 0;
    for (uint32_t i = 0; i < count && !archive->failed; i++) {
        wits_log_entry entry =
            archive->reading ? (wits_log_entry){0} : *wits_transition_log_at(log, i);
        uint64_t code =
            archive->reading ? 0 : ((uint64_t)entry.tick - tick) * REPEATS + find_repeat(log, i);
        code = wits_archive_uint(archive, code, ((uint64_t)now - tick + 1) * REPEATS - 1);
        uint32_t back = code % REPEATS;
        if (!wits_archive_check(archive, back <= i, "a transition repeats nothing")) return;
        if (back) {
            entry = *wits_transition_log_at(log, i - back);
        } else {
            entry.from = wits_archive_name(archive, names, entry.from);
            entry.to = wits_archive_name(archive, names, entry.to);
            entry.event = wits_archive_name(archive, names, entry.event);
        }
        tick += code / REPEATS;
        if (!archive->reading) continue;
        entry.tick = (wits_ticks)tick;
        log->ring->entries[log->ring->count++] = entry;
    }
}
