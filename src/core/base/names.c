#include "core/base/names.h"

#include "core/base/hash.h"

enum { FEWEST_BETWEEN_SWEEPS = 1024 };

wits_names wits_names_empty(const wits_allocator *allocator, uint32_t limit) {
    return (wits_names){.allocator = allocator, .limit = limit, .sweep_at = FEWEST_BETWEEN_SWEEPS};
}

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

static void fill_buckets(wits_names *names) {
    memset(names->buckets, 0, names->bucket_count * sizeof *names->buckets);
    for (uint32_t i = 0; i < names->spellings.count; i++) {
        const wits_spelling *held = &names->spellings.items[i];
        if (held->text) *bucket_for(names, held->text, held->length, held->hash) = i + 1;
    }
}

static bool keep_half_empty(wits_names *names) {
    if (names->count < names->bucket_count / 2) return true;
    uint32_t count = names->bucket_count ? names->bucket_count * 2 : 32;
    uint32_t *buckets = wits_allocate(names->allocator, count * sizeof *buckets);
    if (!buckets) return false;
    wits_free(names->allocator, names->buckets, names->bucket_count * sizeof *buckets);
    names->buckets = buckets;
    names->bucket_count = count;
    fill_buckets(names);
    return true;
}

/* 0 without memory. */
static uint32_t number_anew(wits_names *names, const char *text, size_t length, uint64_t hash) {
    if (!WITS_RESERVE(names->allocator, &names->spellings, names->count + 1)) return 0;
    char *copy = wits_allocate(names->allocator, length + 1);
    if (!copy) return 0;
    uint32_t name = names->free ? names->free : ++names->spellings.count;
    wits_spelling *spelling = &names->spellings.items[name - 1];
    if (names->free) names->free = spelling->next_free;
    *spelling = (wits_spelling){.text = memcpy(copy, text, length), .length = length, .hash = hash};
    names->count++;
    return name;
}

wits_status wits_names_add(wits_names *names, const char *text, size_t length, uint32_t *name) {
    if (!keep_half_empty(names)) return WITS_NO_MEMORY;
    uint64_t hash = wits_hash_bytes(0, text, length);
    uint32_t *bucket = bucket_for(names, text, length, hash);
    if (!*bucket && names->count == names->limit) return WITS_OVER_LIMIT;
    if (!*bucket) *bucket = number_anew(names, text, length, hash);
    *name = *bucket;
    return *name ? WITS_OK : WITS_NO_MEMORY;
}

uint32_t wits_names_find(const wits_names *names, const char *text, size_t length) {
    return names->buckets ? *bucket_for(names, text, length, wits_hash_bytes(0, text, length)) : 0;
}

static void free_text(const wits_names *names, const wits_spelling *spelling) {
    if (spelling->text) wits_free(names->allocator, spelling->text, spelling->length + 1);
}

/* Without memory to set a lent text aside, the name stays until the next sweep. */
static void free_number(wits_names *names, uint32_t name) {
    wits_spelling *spelling = &names->spellings.items[name - 1];
    if (!spelling->lent) free_text(names, spelling);
    else if (!WITS_PUSH(names->allocator, &names->lent, *spelling)) return;
    *spelling = (wits_spelling){.next_free = names->free};
    names->free = name;
    names->count--;
}

/* Enough new names to pay for a sweep, but only half of those that the limit still allows. */
static uint32_t names_until_sweep(const wits_names *names, uint32_t effort) {
    uint32_t worthwhile = FEWEST_BETWEEN_SWEEPS + (names->spellings.count + effort) / 2;
    uint32_t allowed = (names->limit - names->count + 1) / 2;
    return worthwhile < allowed ? worthwhile : allowed;
}

void wits_names_sweep(wits_names *names, uint32_t effort) {
    uint32_t before = names->count;
    for (uint32_t name = names->spellings.count; name > 0; name--) {
        if (wits_names_is_unused(names, name)) free_number(names, name);
        names->spellings.items[name - 1].marked = false;
    }
    if (names->count < before) fill_buckets(names);
    names->sweep_at = names->count + names_until_sweep(names, effort);
}

void wits_names_release(wits_names *names) {
    for (uint32_t i = 0; i < names->spellings.count; i++)
        free_text(names, &names->spellings.items[i]);
    for (uint32_t i = 0; i < names->lent.count; i++) free_text(names, &names->lent.items[i]);
    WITS_RELEASE(names->allocator, &names->lent);
    WITS_RELEASE(names->allocator, &names->spellings);
    wits_free(names->allocator, names->buckets, names->bucket_count * sizeof *names->buckets);
}
