#include "base/names.h"

#include "base/hash.h"

/* The bucket that holds this spelling, or the empty one where it belongs. */
static uint32_t *bucket_for(const wits_names *names, const char *text, size_t length,
                            uint64_t hash) {
    for (uint64_t probe = hash;; probe++) {
        uint32_t *bucket = &names->buckets[probe & (names->bucket_count - 1)];
        if (!*bucket) return bucket;
        const wits_spelling *held = &names->spellings.items[*bucket - 1];
        if (held->length == length && memcmp(held->text, text, length) == 0) return bucket;
    }
}

static bool keep_half_empty(wits_names *names) {
    if (names->spellings.count < names->bucket_count / 2) return true;
    uint32_t count = names->bucket_count ? names->bucket_count * 2 : 32;
    uint32_t *buckets = wits_allocate(names->allocator, count * sizeof *buckets);
    if (!buckets) return false;
    wits_free(names->allocator, names->buckets, names->bucket_count * sizeof *buckets);
    names->buckets = buckets;
    names->bucket_count = count;
    for (uint32_t i = 0; i < names->spellings.count; i++) {
        const wits_spelling *held = &names->spellings.items[i];
        *bucket_for(names, held->text, held->length, held->hash) = i + 1;
    }
    return true;
}

static wits_status append(wits_names *names, const char *text, size_t length, uint64_t hash) {
    if (names->spellings.count == names->limit) return WITS_OVER_LIMIT;
    char *copy = wits_allocate(names->allocator, length + 1);
    if (!copy) return WITS_NO_MEMORY;
    wits_spelling spelling = {memcpy(copy, text, length), length, hash};
    if (WITS_PUSH(names->allocator, &names->spellings, spelling)) return WITS_OK;
    wits_free(names->allocator, copy, length + 1);
    return WITS_NO_MEMORY;
}

wits_status wits_names_add(wits_names *names, const char *text, size_t length, uint32_t *name) {
    if (!keep_half_empty(names)) return WITS_NO_MEMORY;
    uint64_t hash = wits_hash_bytes(0, text, length);
    uint32_t *bucket = bucket_for(names, text, length, hash);
    if (!*bucket) {
        wits_status status = append(names, text, length, hash);
        if (status != WITS_OK) return status;
        *bucket = names->spellings.count;
    }
    *name = *bucket;
    return WITS_OK;
}

uint32_t wits_names_find(const wits_names *names, const char *text, size_t length) {
    return names->buckets ? *bucket_for(names, text, length, wits_hash_bytes(0, text, length)) : 0;
}

void wits_names_release(wits_names *names) {
    for (uint32_t i = 0; i < names->spellings.count; i++) {
        const wits_spelling *held = &names->spellings.items[i];
        wits_free(names->allocator, held->text, held->length + 1);
    }
    WITS_RELEASE(names->allocator, &names->spellings);
    wits_free(names->allocator, names->buckets, names->bucket_count * sizeof *names->buckets);
}
