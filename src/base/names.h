/* Gives each distinct string a small number, counting from 1. */
#ifndef WITS_BASE_NAMES_H
#define WITS_BASE_NAMES_H

#include "base/memory.h"

typedef struct wits_spelling {
    char *text; /* ends with a zero byte, and may hold others */
    size_t length;
    uint64_t hash; /* unlike the number, it does not depend on what was named before */
} wits_spelling;

typedef struct wits_names {
    const wits_allocator *allocator;
    uint32_t limit;
    WITS_ARRAY(wits_spelling) spellings;
    uint32_t *buckets, bucket_count;
} wits_names;

wits_status wits_names_add(wits_names *names, const char *text, size_t length, uint32_t *name);
/* 0 for one that has not been added. */
uint32_t wits_names_find(const wits_names *names, const char *text, size_t length);
void wits_names_release(wits_names *names);

static inline const char *wits_names_text(const wits_names *names, uint32_t name) {
    return name ? names->spellings.items[name - 1].text : "";
}

static inline uint64_t wits_names_hash(const wits_names *names, uint32_t name) {
    return name ? names->spellings.items[name - 1].hash : 0;
}

#endif
