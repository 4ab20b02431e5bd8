/* Gives each distinct string a small number, counting from 1. Numbers are freed by mark and sweep,
 * and then given to other strings. */
#ifndef WITS_BASE_NAMES_H
#define WITS_BASE_NAMES_H

#include "core/base/memory.h"

typedef struct wits_spelling {
    char *text; /* ends with a zero byte, and may hold others; NULL while the number is free */
    size_t length;
    uint64_t hash; /* unlike the number, it does not depend on what was named before */
    uint32_t next_free;
    bool marked, lent;
} wits_spelling;

typedef struct wits_names {
    const wits_allocator *allocator;
    uint32_t count, limit;
    uint32_t sweep_at; /* the count at which the next sweep pays */
    uint32_t free;
    WITS_ARRAY(wits_spelling) spellings;
    WITS_ARRAY(wits_spelling) lent; /* texts that have outlived their numbers */
    uint32_t *buckets, bucket_count;
} wits_names;

wits_names wits_names_empty(const wits_allocator *allocator, uint32_t limit);
wits_status wits_names_add(wits_names *names, const char *text, size_t length, uint32_t *name);
/* 0 for one that has not been added. */
uint32_t wits_names_find(const wits_names *names, const char *text, size_t length);
/* Frees the names that are not marked, and clears the marks. `effort` is how many things had to be
 * visited to mark them: the more, the later the next sweep. */
void wits_names_sweep(wits_names *names, uint32_t effort);
void wits_names_release(wits_names *names);

static inline void wits_names_mark(wits_names *names, uint32_t name) {
    if (name) names->spellings.items[name - 1].marked = true;
}

/* Whether a sweep would now free it. */
static inline bool wits_names_is_unused(const wits_names *names, uint32_t name) {
    return names->spellings.items[name - 1].text && !names->spellings.items[name - 1].marked;
}

/* It lasts until the name is swept. */
static inline const char *wits_names_text(const wits_names *names, uint32_t name) {
    return name ? names->spellings.items[name - 1].text : "";
}

/* The same text, which from now on lasts until the names are released. */
static inline const char *wits_names_lend(const wits_names *names, uint32_t name) {
    names->spellings.items[name - 1].lent = true;
    return wits_names_text(names, name);
}

static inline uint64_t wits_names_hash(const wits_names *names, uint32_t name) {
    return name ? names->spellings.items[name - 1].hash : 0;
}

#endif
