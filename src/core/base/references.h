/* Counted references to things that belong to the host: callbacks, payloads and coroutines.
 *
 * The core knows each thing only by a number, and the host keeps the thing under that number in a
 * table of its own. Releasing never calls the host, so it is safe at any time; the host drops the
 * thing later, when it collects or reuses the number. */
#ifndef WITS_BASE_REFERENCES_H
#define WITS_BASE_REFERENCES_H

#include "core/base/memory.h"

/* 0 is none. Arguments are borrowed, and results are the receiver's to release. */
typedef uint32_t wits_value;

typedef struct wits_reference {
    uint32_t count;
    wits_value next;      /* in the list that it is on, while its count is zero */
    uint32_t profile_row; /* where the host's profile has this callback, from 1 */
} wits_reference;

typedef struct wits_references {
    WITS_ARRAY(wits_reference) table; /* by value, up to and including `table.count` */
    wits_value free;
    wits_value released; /* the host still has a thing under each of these */
} wits_references;

/* Adds the free number `table.count + 1`, for which the host has made room. */
bool wits_references_grow(wits_references *references, const wits_allocator *allocator);
/* A number with a count of one; or 0 if none is spare. */
wits_value wits_references_take(wits_references *references);
/* Frees one released number, whose thing the host then drops; 0 when none is left. */
wits_value wits_references_collect(wits_references *references);

static inline bool wits_references_are_full(const wits_references *references) {
    return !references->free && !references->released;
}

static inline void wits_references_retain(wits_references *references, wits_value value) {
    references->table.items[value].count++;
}

static inline void wits_references_release(wits_references *references, wits_value value) {
    wits_reference *reference = &references->table.items[value];
    if (--reference->count > 0) return;
    reference->next = references->released;
    references->released = value;
}

#endif
