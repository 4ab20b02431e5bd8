/* The bytes of a saved game: a header, named sections and a checksum (docs/save-format.md).
 *
 * An archive either writes or reads, through the same functions. Each takes a value and returns
 * one: when writing, the one that it was given, and when reading, the one that it found. So
 * `x = wits_archive_uint(archive, x, 9)` describes a field once, for both directions.
 *
 * The first failure is kept. After it, reading gives zeroes and empty lists, so a caller checks
 * `failed` only before it relies on what it has read. */
#ifndef WITS_BASE_ARCHIVE_H
#define WITS_BASE_ARCHIVE_H

#include <string.h>

#include "core/base/error.h"
#include "core/base/handle.h"
#include "core/base/names.h"
#include "core/base/ticks.h"

enum { WITS_SAVE_FORMAT = 1, WITS_RECENT_SYMBOLS = 64 };

/* The name of a section whose layout is free to change. Other releases do not find it, and so must
 * be able to do without it. */
#define WITS_PRIVATE_SECTION(name) "private " WITS_VERSION " " name

/* Any bytes. Those that were read lie in the save itself, and no zero follows them. */
typedef struct wits_text {
    const char *bytes;
    size_t length;
} wits_text;

typedef struct wits_recent_symbol {
    const char *bytes;
    uint32_t number;
} wits_recent_symbol;

/* A symbol that has been read, with the name and the choice that it was last found to be. */
typedef struct wits_read_symbol {
    wits_text text;
    const wits_names *names;
    const char *word;
    uint32_t name, word_at;
} wits_read_symbol;

typedef struct wits_archive {
    const wits_allocator *allocator;
    bool reading, failed;
    wits_error error;
    const char *section; /* the name of the one that is open */
    wits_names
        spellings; /* of the section's symbols that were written, or strings that were read */
    /* Flags share a byte, which stands where the first of them was needed. */
    unsigned bits_left;

    /* Set by the world, for its parts to refer to agents and tags. */
    void *world;
    uint32_t (*slot_of)(void *world, uint32_t id); /* WITS_NO_SLOT for one that is gone */
    uint32_t slot_count;
    wits_names *tags;

    /* Writing. */
    WITS_ARRAY(char) output;
    size_t section_start, flags_at;
    wits_recent_symbol recent_symbols[WITS_RECENT_SYMBOLS]; /* by a hash of the address */

    /* Reading. */
    wits_text sections;
    const char *next, *end; /* what is left of the open section */
    unsigned flags;         /* the latest byte of them */
    WITS_ARRAY(wits_read_symbol) read_symbols;
} wits_archive;

void wits_archive_create(wits_archive *archive, const wits_allocator *allocator);
/* Ends the save, whose bytes last until the archive is released. NULL after any failure. */
wits_text wits_archive_finish(wits_archive *archive);
/* Checks the header, the length, the checksum and the list of sections. It allocates nothing, and
 * borrows the bytes. */
bool wits_archive_open(wits_archive *archive, const wits_allocator *allocator, wits_text save);
/* It may be all zero, or released already. */
void wits_archive_release(wits_archive *archive);

/* Sections do not nest, and can be read in any order, more than once or not at all. It is a failure
 * to begin one that is missing, or to end one that has bytes left. Both return `!failed`. */
bool wits_archive_begin(wits_archive *archive, const char *section);
bool wits_archive_end(wits_archive *archive);
/* Always true when writing. */
bool wits_archive_has(const wits_archive *archive, const char *section);

/* Both record a failure, and return false. */
bool wits_archive_damaged(wits_archive *archive, const char *damage);
__attribute__((format(printf, 3, 4))) bool
wits_archive_refuse(wits_archive *archive, wits_status status, const char *format, ...);

/* Both record a failure unless `ok`, and return `!failed`. */
static inline bool wits_archive_check(wits_archive *archive, bool ok, const char *damage) {
    if (!ok) wits_archive_damaged(archive, damage);
    return ok && !archive->failed;
}

static inline bool wits_archive_check_memory(wits_archive *archive, bool ok) {
    if (!ok) wits_archive_refuse(archive, WITS_NO_MEMORY, "not enough memory");
    return ok && !archive->failed;
}

/* The slow paths of the next two. */
uint64_t wits_archive_long_uint(wits_archive *archive, uint64_t value, uint64_t most);
bool wits_archive_next_flags(wits_archive *archive);

/* A number outside its limits fails, and is read as the nearest to 0. It fails in writing too,
 * since a save that cannot be loaded is worse than none. */
static inline uint64_t wits_archive_uint(wits_archive *archive, uint64_t value, uint64_t most) {
    if (archive->reading) {
        uint8_t byte = archive->next == archive->end ? 0x80 : (uint8_t)*archive->next;
        if (byte < 0x80 && byte <= most) return archive->next++, byte;
    } else if (value < 0x80 && value <= most && archive->output.count < archive->output.capacity) {
        archive->output.items[archive->output.count++] = (char)value;
        return value;
    }
    return wits_archive_long_uint(archive, value, most);
}

/* A number of up to 8 bits, in the flags' byte. */
static inline unsigned wits_archive_bits(wits_archive *archive, unsigned value, unsigned count) {
    if (archive->bits_left < count && !wits_archive_next_flags(archive))
        return archive->reading ? 0 : value;
    archive->bits_left -= count;
    if (archive->reading) return archive->flags >> archive->bits_left & ((1U << count) - 1);
    if (value)
        ((uint8_t *)archive->output.items)[archive->flags_at] |=
            (uint8_t)(value << archive->bits_left);
    return value;
}

static inline bool wits_archive_bool(wits_archive *archive, bool value) {
    return wits_archive_bits(archive, value, 1);
}

/* It takes one bit if it is the usual value. */
static inline uint64_t wits_archive_usually(wits_archive *archive, uint64_t value, uint64_t usual,
                                            uint64_t most) {
    if (wits_archive_bool(archive, value != usual)) return wits_archive_uint(archive, value, most);
    if (usual > most) wits_archive_damaged(archive, "a number is out of range");
    return usual <= most || !archive->reading ? usual : 0;
}

int64_t wits_archive_int(wits_archive *archive, int64_t value, int64_t least, int64_t most);
/* The length of a list whose items take at least four bits each, so the bytes left bound it. */
uint32_t wits_archive_count(wits_archive *archive, size_t count);
/* Every bit is kept. NaN is outside any limits, and only wits_archive_any_double takes it. */
float wits_archive_float(wits_archive *archive, float value, float least, float most);
double wits_archive_double(wits_archive *archive, double value, double least, double most);
double wits_archive_any_double(wits_archive *archive, double value);
/* Neither coordinate is further than `most` from 0. */
wits_vector wits_archive_vector(wits_archive *archive, wits_vector value, float most);
/* The slow path of wits_archive_vector_near. */
wits_vector wits_archive_vector_apart(wits_archive *archive, wits_vector value, wits_vector near,
                                      float most);

/* A flag for whether two values differ in any bit. When reading, `value` is not looked at. */
static inline bool wits_archive_differs(wits_archive *archive, const void *value, const void *other,
                                        size_t size) {
    return wits_archive_bool(archive, !archive->reading && memcmp(value, other, size) != 0);
}

/* These three take one bit for the usual or near value, which must be within the limits. */
static inline float wits_archive_float_usually(wits_archive *archive, float value, float usual,
                                               float least, float most) {
    return wits_archive_differs(archive, &value, &usual, sizeof value)
               ? wits_archive_float(archive, value, least, most)
               : usual;
}

static inline wits_vector wits_archive_vector_usually(wits_archive *archive, wits_vector value,
                                                      wits_vector usual, float most) {
    return wits_archive_differs(archive, &value, &usual, sizeof value)
               ? wits_archive_vector(archive, value, most)
               : usual;
}

/* The closer the two are, the shorter it is. */
static inline wits_vector wits_archive_vector_near(wits_archive *archive, wits_vector value,
                                                   wits_vector near, float most) {
    return wits_archive_differs(archive, &value, &near, sizeof value)
               ? wits_archive_vector_apart(archive, value, near, most)
               : near;
}

/* Nobody, an agent, or one that has despawned. */
wits_handle wits_archive_agent(wits_archive *archive, wits_handle agent);

wits_text wits_archive_text(wits_archive *archive, wits_text text);
/* A symbol is a text that is spelt out once in its section, and numbered after that. This one is a
 * C string or NULL. One that was read lasts until the next section begins. */
const char *wits_archive_string(wits_archive *archive, const char *string);
/* One of `names`, or 0, as a symbol. Reading adds it to them. */
uint32_t wits_archive_name(wits_archive *archive, wits_names *names, uint32_t name);
/* A position in a list of words, as a symbol. So an enum is saved by name, and may be renumbered.
 */
unsigned wits_archive_choice(wits_archive *archive, unsigned choice, const char *const *words,
                             size_t count);
#define WITS_ARCHIVE_CHOICE(archive, choice, words)                                                \
    wits_archive_choice(archive, choice, words, WITS_COUNT(words))

static inline uint32_t wits_archive_uint32(wits_archive *archive, uint32_t value) {
    return (uint32_t)wits_archive_uint(archive, value, UINT32_MAX);
}

static inline wits_ticks wits_archive_ticks(wits_archive *archive, wits_ticks ticks,
                                            wits_ticks most) {
    return (wits_ticks)wits_archive_uint(archive, (uint64_t)ticks, (uint64_t)most);
}

static inline uint32_t wits_archive_tag(wits_archive *archive, uint32_t tag) {
    return wits_archive_name(archive, archive->tags, tag);
}

/* The text may be NULL. */
wits_text wits_text_of(const char *text);
bool wits_text_is(wits_text text, const char *word);

#endif
