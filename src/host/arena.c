/* Segregated free lists with boundary tags. A freed block joins its free neighbours at once, and
 * the last one goes back to the untouched top, so garbage leaves no trace in later snapshots. */
#include "host/arena.h"

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/os.h"

enum {
    ALIGNMENT = 16,
    HEADER = sizeof(size_t),
    SMALLEST = 32,
    EXACT_BINS = 64,    /* one for each size below 1 KB */
    SPLITS_LOG = 3,     /* then eight for each doubling */
    BINS = 64 * 6,      /* which reaches past 2^48 */
    WIDE_GAP = 1 << 16, /* a snapshot leaves out free blocks from this size on */
    MOST_GAPS = 1024,
    COMMIT_STEP = 1 << 20,
    FREE = 1,
    AFTER_FREE = 2 /* the block before is free, and ends with its size */
};

typedef struct chunk {
    size_t tag;                    /* the size, header included, and the two flags */
    struct chunk *next, *previous; /* only while free */
} chunk;

struct wits_arena {
    size_t reserved, committed, limit, used;
    char *top;
    uint64_t filled[BINS / 64];
    chunk *bins[BINS];
};

static size_t size_of(const chunk *block) {
    return block->tag & ~(size_t)(FREE | AFTER_FREE);
}

static chunk *chunk_at(void *start, size_t offset) {
    return (chunk *)((char *)start + offset);
}

static size_t with_header(size_t size) {
    size = (size + HEADER + ALIGNMENT - 1) & ~(size_t)(ALIGNMENT - 1);
    return size < SMALLEST ? SMALLEST : size;
}

static unsigned bin_of(size_t size) {
    if (size < (size_t)EXACT_BINS * ALIGNMENT) return (unsigned)(size / ALIGNMENT);
    unsigned power = 63 - (unsigned)__builtin_clzll(size);
    unsigned split = (size >> (power - SPLITS_LOG)) & ((1 << SPLITS_LOG) - 1);
    return EXACT_BINS + ((power - 10) << SPLITS_LOG) + split;
}

static void add_to_bin(wits_arena *arena, chunk *block, size_t size) {
    unsigned bin = bin_of(size);
    *block = (chunk){.tag = size | FREE, .next = arena->bins[bin]};
    if (block->next) block->next->previous = block;
    arena->bins[bin] = block;
    arena->filled[bin / 64] |= UINT64_C(1) << bin % 64;
    chunk_at(block, size - HEADER)->tag = size;
    chunk_at(block, size)->tag |= AFTER_FREE;
}

static void remove_from_bin(wits_arena *arena, chunk *block) {
    if (block->next) block->next->previous = block->previous;
    if (block->previous) {
        block->previous->next = block->next;
        return;
    }
    unsigned bin = bin_of(size_of(block));
    arena->bins[bin] = block->next;
    if (!block->next) arena->filled[bin / 64] &= ~(UINT64_C(1) << bin % 64);
}

static void release(wits_arena *arena, chunk *block) {
    size_t size = size_of(block);
    chunk *after = chunk_at(block, size);
    arena->used -= size;
    if (block->tag & AFTER_FREE) {
        size_t before = ((const size_t *)block)[-1];
        block = (chunk *)((char *)block - before);
        remove_from_bin(arena, block);
        size += before;
    }
    if ((char *)after == arena->top) {
        arena->top = (char *)block;
        return;
    }
    if (after->tag & FREE) {
        remove_from_bin(arena, after);
        size += size_of(after);
    }
    add_to_bin(arena, block, size);
}

/* Gives back what a live block has beyond `size`. */
static void trim(wits_arena *arena, chunk *block, size_t size) {
    size_t spare = size_of(block) - size;
    if (spare < SMALLEST) return;
    block->tag -= spare;
    chunk_at(block, size)->tag = spare;
    release(arena, chunk_at(block, size));
}

/* Takes a free block out of its list, and returns its size. */
static size_t claim(wits_arena *arena, chunk *block) {
    size_t size = size_of(block);
    remove_from_bin(arena, block);
    block->tag = size;
    chunk_at(block, size)->tag &= ~(size_t)AFTER_FREE;
    arena->used += size;
    return size;
}

/* Pages are never given back, so whatever a snapshot restores is still usable. */
static bool commit_up_to(wits_arena *arena, size_t end) {
    end = arena->reserved - end > COMMIT_STEP ? end + COMMIT_STEP : arena->reserved;
    if (!wits_pages_commit((char *)arena + arena->committed, end - arena->committed)) return false;
    arena->committed = end;
    return true;
}

static bool raise_top(wits_arena *arena, size_t size) {
    size_t height = (size_t)(arena->top - (char *)arena);
    if (size > arena->reserved - height) return false;
    if (height + size > arena->committed && !commit_up_to(arena, height + size)) return false;
    arena->top += size;
    arena->used += size;
    return true;
}

static chunk *find_free(const wits_arena *arena, size_t size) {
    unsigned bin = bin_of(size);
    if (arena->bins[bin] && size_of(arena->bins[bin]) >= size) return arena->bins[bin];
    bin++; /* every block from here on is large enough */
    for (unsigned word = bin / 64, skipped = bin % 64; word < BINS / 64; word++, skipped = 0) {
        uint64_t filled = arena->filled[word] >> skipped << skipped;
        if (filled) return arena->bins[word * 64 + (unsigned)__builtin_ctzll(filled)];
    }
    return NULL;
}

static chunk *acquire(wits_arena *arena, size_t size) {
    chunk *block = find_free(arena, size);
    if (block) {
        claim(arena, block);
        trim(arena, block, size);
        return block;
    }
    block = (chunk *)arena->top;
    if (!raise_top(arena, size)) return NULL;
    block->tag = size;
    return block;
}

static bool resize_in_place(wits_arena *arena, chunk *block, size_t size) {
    size_t present = size_of(block);
    chunk *after = chunk_at(block, present);
    if (size > present && (char *)after == arena->top) {
        if (!raise_top(arena, size - present)) return false;
        block->tag += size - present;
    } else if (size > present) {
        if (!(after->tag & FREE) || present + size_of(after) < size) return false;
        block->tag += claim(arena, after);
    }
    trim(arena, block, size);
    return true;
}

void *wits_arena_resize(void *user, void *block, size_t old_size, size_t new_size) {
    wits_arena *arena = user;
    chunk *old = block ? (chunk *)((char *)block - HEADER) : NULL;
    if (new_size == 0) {
        if (old) release(arena, old);
        return NULL;
    }
    if (new_size > arena->reserved) return NULL;
    size_t size = with_header(new_size), present = old ? size_of(old) : 0;
    if (size > present && arena->used + size - present > arena->limit) return NULL;
    if (old && resize_in_place(arena, old, size)) return block;

    chunk *fresh = acquire(arena, size);
    if (!fresh) return NULL;
    if (old) {
        memcpy(chunk_at(fresh, HEADER), block, old_size);
        release(arena, old);
    }
    return chunk_at(fresh, HEADER);
}

/* A limit on address space may allow less than `wanted`. The arena then takes half of what is
 * left, as the host needs the rest for threads, snapshots, pictures and other runs. */
static size_t affordable(size_t wanted) {
    for (size_t size = wanted; size >= 2 * (size_t)WIDE_GAP; size -= size / 8) {
        void *probe = wits_pages_reserve(size);
        if (!probe) continue;
        wits_pages_free(probe, size);
        return size == wanted ? size : size / 2;
    }
    return 0;
}

wits_arena *wits_arena_create(size_t size) {
    size = affordable(size);
    wits_arena *arena = size > 0 ? wits_pages_reserve(size) : NULL;
    if (!arena) return NULL;
    if (!wits_pages_commit(arena, sizeof *arena)) {
        wits_pages_free(arena, size);
        return NULL;
    }
    arena->reserved = arena->limit = size;
    arena->top = (char *)arena + with_header(sizeof *arena) + ALIGNMENT - HEADER;
    return arena;
}

void wits_arena_destroy(wits_arena *arena) {
    if (arena) wits_pages_free(arena, arena->reserved);
}

void wits_arena_set_limit(wits_arena *arena, size_t limit) {
    arena->limit = limit;
}

/* A snapshot is a series of these, each followed by its bytes. */
typedef struct range {
    size_t begin, end;
} range;

static int compare_ranges(const void *a, const void *b) {
    size_t first = ((const range *)a)->begin, second = ((const range *)b)->begin;
    return (first > second) - (first < second);
}

/* The insides of the largest free blocks and all above the top, in order. */
static size_t find_gaps(const wits_arena *arena, range gaps[MOST_GAPS]) {
    const char *base = (const char *)arena;
    size_t count = 0;
    gaps[count++] = (range){(size_t)(arena->top - base), arena->reserved};
    for (unsigned bin = BINS - 1; bin >= bin_of(WIDE_GAP); bin--) {
        for (const chunk *gap = arena->bins[bin]; gap && count < MOST_GAPS; gap = gap->next) {
            size_t offset = (size_t)((const char *)gap - base);
            gaps[count++] = (range){offset + sizeof *gap, offset + size_of(gap) - HEADER};
        }
    }
    qsort(gaps, count, sizeof *gaps, compare_ranges);
    return count;
}

size_t wits_arena_save(const wits_arena *arena, void *snapshot, size_t capacity) {
    range gaps[MOST_GAPS];
    size_t count = find_gaps(arena, gaps), size = arena->reserved;
    for (size_t i = 0; i < count; i++) size += sizeof(range) - (gaps[i].end - gaps[i].begin);
    if (size > capacity) return size;

    char *out = snapshot;
    for (size_t i = 0; i < count; i++) {
        range kept = {i > 0 ? gaps[i - 1].end : 0, gaps[i].begin};
        memcpy(out, &kept, sizeof kept);
        memcpy(out + sizeof kept, (const char *)arena + kept.begin, kept.end - kept.begin);
        out += sizeof kept + kept.end - kept.begin;
    }
    return size;
}

void wits_arena_restore(wits_arena *arena, const void *snapshot, size_t size) {
    for (const char *in = snapshot, *end = in + size; in < end;) {
        range kept;
        memcpy(&kept, in, sizeof kept);
        memcpy((char *)arena + kept.begin, in + sizeof kept, kept.end - kept.begin);
        in += sizeof kept + kept.end - kept.begin;
    }
}
