#include "core/base/archive.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "core/base/inline.h"

static const char MAGIC[8] = "WITSSAVE";

/* The header is the magic, the format and the length of the whole save. */
enum { WORD = 8, FORMAT_AT = 8, LENGTH_AT = 16, HEADER = 24, LONGEST_VARINT = 10 };

wits_text wits_text_of(const char *text) {
    return (wits_text){text, text ? strlen(text) : 0};
}

bool wits_text_is(wits_text text, const char *word) {
    return text.bytes && text.length == strlen(word) && memcmp(text.bytes, word, text.length) == 0;
}

bool wits_archive_refuse(wits_archive *archive, wits_status status, const char *format, ...) {
    if (archive->failed) return false;
    archive->failed = true;
    archive->next = archive->end;
    archive->bits_left = 0;
    archive->error = (wits_error){.kind = WITS_ERROR_TEXT, .status = status};
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(archive->error.text, sizeof archive->error.text, format, arguments);
    va_end(arguments);
    return false;
}

bool wits_archive_damaged(wits_archive *archive, const char *damage) {
    return wits_archive_refuse(archive, WITS_INVALID, "%s: %s, in section '%s'",
                               archive->reading ? "the save is damaged"
                                                : "the world cannot be saved",
                               damage, archive->section);
}

WITS_ALWAYS_INLINE void store_word(char *bytes, uint64_t word) {
#pragma GCC unroll 8
    for (int i = 0; i < WORD; i++) bytes[i] = (char)(word >> 8 * i);
}

WITS_ALWAYS_INLINE uint64_t load_word(const char *bytes) {
    uint64_t word = 0;
#pragma GCC unroll 8
    for (int i = 0; i < WORD; i++) word |= (uint64_t)(uint8_t)bytes[i] << 8 * i;
    return word;
}

/* It takes a word at a time, since a byte at a time would be a tenth of the cost of a load. Each
 * step is one to one, so a change to any single word shows. */
static uint64_t checksum(const char *bytes, size_t length) {
    uint64_t sum = length;
    char last[WORD] = {0};
    memcpy(last, bytes + length - length % WORD, length % WORD);
    for (size_t i = 0; i <= length; i += WORD) {
        sum = (sum ^ load_word(i + WORD <= length ? bytes + i : last)) * 0x9e3779b97f4a7c15U;
        sum ^= sum >> 32;
    }
    return sum;
}

WITS_NEVER_INLINE bool make_room(wits_archive *archive, size_t length) {
    size_t needed = archive->output.count + length;
    if (needed <= archive->output.capacity) return true;
    if (needed > INT32_MAX)
        return wits_archive_refuse(archive, WITS_OVER_LIMIT, "past the limit of 2 GiB in a save");
    return !archive->failed &&
           wits_archive_check_memory(
               archive, WITS_RESERVE(archive->allocator, &archive->output, needed + needed / 2));
}

static void write_bytes(wits_archive *archive, const char *bytes, size_t length) {
    if (length == 0 || !make_room(archive, length)) return;
    memcpy(archive->output.items + archive->output.count, bytes, length);
    archive->output.count += (uint32_t)length;
}

static void write_word(wits_archive *archive, uint64_t word) {
    char bytes[WORD];
    store_word(bytes, word);
    write_bytes(archive, bytes, WORD);
}

WITS_ALWAYS_INLINE bool has_room_for_number(wits_archive *archive) {
    return archive->output.capacity - archive->output.count >= LONGEST_VARINT ||
           make_room(archive, LONGEST_VARINT);
}

WITS_ALWAYS_INLINE void write_varint(wits_archive *archive, uint64_t value) {
    if (!has_room_for_number(archive)) return;
    char *next = archive->output.items + archive->output.count;
    for (; value >= 0x80; value >>= 7) *next++ = (char)(value | 0x80);
    *next++ = (char)value;
    archive->output.count = (uint32_t)(next - archive->output.items);
}

WITS_ALWAYS_INLINE uint64_t read_varint(wits_archive *archive) {
    uint64_t value = 0;
    const char *next = archive->next;
    for (int shift = 0; shift < 64 && next != archive->end; shift += 7) {
        uint8_t byte = (uint8_t)*next++;
        value |= (uint64_t)(byte & 0x7f) << shift;
        if (byte >= 0x80) continue;
        archive->next = next;
        return value;
    }
    wits_archive_check(archive, false, "a number has no end");
    return 0;
}

WITS_ALWAYS_INLINE uint64_t varint(wits_archive *archive, uint64_t value) {
    if (archive->reading) return read_varint(archive);
    write_varint(archive, value);
    return value;
}

/* The lowest bytes of a word. A whole word can always be read, since the checksum follows. */
WITS_ALWAYS_INLINE uint64_t low_bytes(wits_archive *archive, uint64_t word, unsigned count) {
    if (!archive->reading) {
        if (!has_room_for_number(archive)) return word;
        store_word(archive->output.items + archive->output.count, word);
        archive->output.count += count;
        return word;
    }
    if (archive->end - archive->next < (ptrdiff_t)count)
        return wits_archive_damaged(archive, "a number has no end");
    word = load_word(archive->next);
    archive->next += count;
    return count < WORD ? word & (((uint64_t)1 << 8 * count) - 1) : word;
}

bool wits_archive_next_flags(wits_archive *archive) {
    if (archive->failed) return false;
    if (archive->reading) {
        if (archive->next == archive->end)
            return wits_archive_damaged(archive, "a flag is missing");
        archive->flags = (uint8_t)*archive->next++;
    } else {
        if (!has_room_for_number(archive)) return false;
        archive->flags_at = archive->output.count++;
        archive->output.items[archive->flags_at] = 0;
    }
    archive->bits_left = 8;
    return true;
}

void wits_archive_create(wits_archive *archive, const wits_allocator *allocator) {
    *archive = (wits_archive){.allocator = allocator,
                              .section = "",
                              .spellings = wits_names_empty(allocator, UINT32_MAX)};
    write_bytes(archive, MAGIC, sizeof MAGIC);
    write_word(archive, WITS_SAVE_FORMAT);
    write_word(archive, 0);
}

wits_text wits_archive_finish(wits_archive *archive) {
    if (!make_room(archive, WORD) || archive->failed) return (wits_text){0};
    store_word(archive->output.items + LENGTH_AT, archive->output.count + WORD);
    write_word(archive, checksum(archive->output.items, archive->output.count));
    return (wits_text){archive->output.items, archive->output.count};
}

/* Takes the first section off `rest`. False if no whole one is left. */
static bool take_section(wits_text *rest, wits_text *name, wits_text *body) {
    if (rest->length == 0) return false;
    *name = (wits_text){rest->bytes + 1, (uint8_t)rest->bytes[0]};
    size_t heading = 1 + name->length + WORD;
    if (rest->length < heading) return false;
    uint64_t length = load_word(name->bytes + name->length);
    if (length > rest->length - heading) return false;
    *body = (wits_text){rest->bytes + heading, (size_t)length};
    *rest = (wits_text){body->bytes + length, rest->length - heading - body->length};
    return true;
}

static bool find_section(const wits_archive *archive, const char *section, wits_text *body) {
    wits_text rest = archive->sections, name;
    while (take_section(&rest, &name, body))
        if (wits_text_is(name, section)) return true;
    return false;
}

static bool check_container(wits_archive *archive, wits_text save) {
    size_t compared = save.length < sizeof MAGIC ? save.length : sizeof MAGIC;
    if (save.length == 0) return wits_archive_refuse(archive, WITS_INVALID, "the save is empty");
    if (memcmp(save.bytes, MAGIC, compared) != 0)
        return wits_archive_refuse(archive, WITS_INVALID, "this is not a wits save");
    if (save.length < HEADER + WORD)
        return wits_archive_refuse(archive, WITS_INVALID, "the save is cut short");
    unsigned long long format = load_word(save.bytes + FORMAT_AT), size = save.length,
                       length = load_word(save.bytes + LENGTH_AT);
    bool sound = checksum(save.bytes, size - WORD) == load_word(save.bytes + size - WORD);
    if (!sound && size < length)
        return wits_archive_refuse(archive, WITS_INVALID,
                                   "the save is cut short: it has %llu of its %llu bytes", size,
                                   length);
    if (size != length)
        return wits_archive_refuse(archive, WITS_INVALID,
                                   "the save is damaged: it has %llu bytes, and should have %llu",
                                   size, length);
    if (!sound)
        return wits_archive_refuse(archive, WITS_INVALID,
                                   "the save is damaged: its checksum does not match");
    return format == WITS_SAVE_FORMAT ||
           wits_archive_refuse(
               archive, WITS_INVALID,
               "the save has format %llu, and needs a later wits than " WITS_VERSION, format);
}

bool wits_archive_open(wits_archive *archive, const wits_allocator *allocator, wits_text save) {
    *archive = (wits_archive){.allocator = allocator,
                              .reading = true,
                              .section = "",
                              .spellings = wits_names_empty(allocator, UINT32_MAX)};
    if (!check_container(archive, save)) return false;
    archive->sections = (wits_text){save.bytes + HEADER, save.length - HEADER - WORD};
    wits_text rest = archive->sections, name, body;
    while (take_section(&rest, &name, &body)) continue;
    return rest.length == 0 ||
           wits_archive_refuse(archive, WITS_INVALID,
                               "the save is damaged: a section runs past its end");
}

void wits_archive_release(wits_archive *archive) {
    if (!archive->allocator) return;
    wits_names_release(&archive->spellings);
    WITS_RELEASE(archive->allocator, &archive->output);
    WITS_RELEASE(archive->allocator, &archive->read_symbols);
    archive->allocator = NULL;
}

bool wits_archive_has(const wits_archive *archive, const char *section) {
    wits_text body;
    return !archive->reading || find_section(archive, section, &body);
}

bool wits_archive_begin(wits_archive *archive, const char *section) {
    if (archive->failed) return false;
    archive->section = section;
    archive->bits_left = 0;
    memset(archive->recent_symbols, 0, sizeof archive->recent_symbols);
    wits_names_release(&archive->spellings);
    archive->spellings = wits_names_empty(archive->allocator, UINT32_MAX);
    if (archive->reading) {
        wits_text body;
        if (!find_section(archive, section, &body))
            return wits_archive_refuse(archive, WITS_INVALID,
                                       "the save is damaged: it has no section '%s'", section);
        archive->next = body.bytes, archive->end = body.bytes + body.length;
        archive->read_symbols.count = 0;
        return true;
    }
    wits_archive_text(archive, wits_text_of(section));
    write_word(archive, 0);
    archive->section_start = archive->output.count;
    return !archive->failed;
}

bool wits_archive_end(wits_archive *archive) {
    if (archive->failed) return false;
    if (archive->reading)
        return wits_archive_check(archive, archive->next == archive->end, "bytes are left over");
    store_word(archive->output.items + archive->section_start - WORD,
               archive->output.count - archive->section_start);
    return true;
}

static bool accepts(wits_archive *archive, bool in_range) {
    return in_range || wits_archive_damaged(archive, "a number is out of range");
}

uint64_t wits_archive_long_uint(wits_archive *archive, uint64_t value, uint64_t most) {
    value = varint(archive, value);
    return accepts(archive, value <= most) || !archive->reading ? value : 0;
}

int64_t wits_archive_int(wits_archive *archive, int64_t value, int64_t least, int64_t most) {
    uint64_t zigzag = varint(archive, (uint64_t)value << 1 ^ (value < 0 ? UINT64_MAX : 0));
    value = (int64_t)(zigzag >> 1 ^ (zigzag & 1 ? UINT64_MAX : 0));
    if (accepts(archive, value >= least && value <= most) || !archive->reading) return value;
    return least > 0 ? least : most < 0 ? most : 0;
}

uint32_t wits_archive_count(wits_archive *archive, size_t count) {
    uint64_t value = varint(archive, count);
    if (!archive->reading) return (uint32_t)value;
    bool fits = value <= 2 * (uint64_t)(archive->end - archive->next + 1) && value <= INT32_MAX;
    return wits_archive_check(archive, fits, "a list runs past the end") ? (uint32_t)value : 0;
}

/* A float or a double is saved without its zero bytes. A size, of two bits, says how many are left.
 * A round number ends with zeroes, so its bytes are reversed. Close numbers start alike, so the
 * exclusive or of two starts with zeroes. */

static unsigned size_of_word(uint32_t word) {
    return (unsigned)(word > 0) + (word > 0xffff) + (word > 0xffffff);
}

WITS_ALWAYS_INLINE uint32_t sized_word(wits_archive *archive, uint32_t word, unsigned size) {
    return size ? (uint32_t)low_bytes(archive, word, size + 1) : 0;
}

WITS_ALWAYS_INLINE void two_words(wits_archive *archive, uint32_t *x, uint32_t *y) {
    unsigned sizes = wits_archive_bits(
        archive, archive->reading ? 0 : size_of_word(*x) << 2 | size_of_word(*y), 4);
    *x = sized_word(archive, *x, sizes >> 2);
    *y = sized_word(archive, *y, sizes & 3);
}

static uint32_t bits_of(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static float float_of(uint32_t bits) {
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

float wits_archive_float(wits_archive *archive, float value, float least, float most) {
    uint32_t word = __builtin_bswap32(bits_of(value));
    unsigned size = wits_archive_bits(archive, archive->reading ? 0 : size_of_word(word), 2);
    word = sized_word(archive, word, size);
    if (archive->reading) value = float_of(__builtin_bswap32(word));
    if (accepts(archive, value >= least && value <= most) || !archive->reading) return value;
    return least > 0 ? least : most < 0 ? most : 0;
}

double wits_archive_any_double(wits_archive *archive, double value) {
    static const uint8_t BYTES[] = {0, 2, 5, 8}; /* five hold most doubles that were floats */
    uint64_t word;
    memcpy(&word, &value, sizeof word);
    word = __builtin_bswap64(word);
    unsigned size =
        wits_archive_bits(archive, (unsigned)(word > 0) + (word >> 16 > 0) + (word >> 40 > 0), 2);
    word = __builtin_bswap64(size ? low_bytes(archive, word, BYTES[size]) : 0);
    if (archive->reading) memcpy(&value, &word, sizeof word);
    return value;
}

double wits_archive_double(wits_archive *archive, double value, double least, double most) {
    value = wits_archive_any_double(archive, value);
    if (accepts(archive, value >= least && value <= most) || !archive->reading) return value;
    return least > 0 ? least : most < 0 ? most : 0;
}

WITS_ALWAYS_INLINE wits_vector checked_vector(wits_archive *archive, wits_vector given,
                                              wits_vector found, float most) {
    wits_vector value = archive->reading ? found : given;
    bool fits = accepts(archive, fabsf(value.x) <= most && fabsf(value.y) <= most);
    return fits || !archive->reading ? value : (wits_vector){0};
}

wits_vector wits_archive_vector(wits_archive *archive, wits_vector value, float most) {
    uint32_t x = __builtin_bswap32(bits_of(value.x)), y = __builtin_bswap32(bits_of(value.y));
    two_words(archive, &x, &y);
    wits_vector found = {float_of(__builtin_bswap32(x)), float_of(__builtin_bswap32(y))};
    return checked_vector(archive, value, found, most);
}

wits_vector wits_archive_vector_apart(wits_archive *archive, wits_vector value, wits_vector near,
                                      float most) {
    uint32_t x = bits_of(value.x) ^ bits_of(near.x), y = bits_of(value.y) ^ bits_of(near.y);
    two_words(archive, &x, &y);
    wits_vector found = {float_of(x ^ bits_of(near.x)), float_of(y ^ bits_of(near.y))};
    return checked_vector(archive, value, found, most);
}

wits_handle wits_archive_agent(wits_archive *archive, wits_handle agent) {
    uint32_t id = (uint32_t)wits_archive_usually(archive, agent.id, 0, UINT32_MAX);
    if (id == 0) return archive->reading ? (wits_handle){0} : agent;
    uint32_t slot = archive->slot_of(archive->world, id);
    if (slot == WITS_NO_SLOT)
        slot = (uint32_t)wits_archive_uint(archive, agent.slot, archive->slot_count - 1);
    return (wits_handle){slot, id};
}

wits_text wits_archive_text(wits_archive *archive, wits_text text) {
    size_t length = wits_archive_count(archive, text.length);
    if (!archive->reading) {
        write_bytes(archive, text.bytes, text.length);
        return text;
    }
    if (!wits_archive_check(archive, length <= (size_t)(archive->end - archive->next),
                            "a text runs past the end"))
        return wits_text_of("");
    archive->next += length;
    return (wits_text){archive->next - length, length};
}

/* Symbols are numbered from 1, and the text follows the first use of a number. */
WITS_NEVER_INLINE uint32_t write_symbol(wits_archive *archive, wits_text text) {
    wits_names *symbols = &archive->spellings;
    uint32_t known = symbols->count, number = 0;
    if (text.bytes)
        wits_archive_check_memory(
            archive, wits_names_add(symbols, text.bytes, text.length, &number) == WITS_OK);
    write_varint(archive, number);
    if (number > known) wits_archive_text(archive, text);
    return number;
}

/* A text that stays where it is can be known by its address, which spares hashing it. */
static wits_recent_symbol *recent_symbol(wits_archive *archive, const char *bytes) {
    uint64_t hash = (uint64_t)(uintptr_t)bytes * 0x9e3779b97f4a7c15U;
    return &archive->recent_symbols[(hash >> 32) % WITS_RECENT_SYMBOLS];
}

/* NULL for none. */
WITS_ALWAYS_INLINE wits_read_symbol *read_symbol(wits_archive *archive) {
    uint32_t known = archive->read_symbols.count;
    uint64_t number = wits_archive_uint(archive, 0, (uint64_t)known + 1);
    if (number > known) {
        wits_read_symbol symbol = {.text = wits_archive_text(archive, (wits_text){0})};
        if (!wits_archive_check_memory(
                archive, WITS_PUSH(archive->allocator, &archive->read_symbols, symbol)))
            return NULL;
    }
    return number ? &archive->read_symbols.items[number - 1] : NULL;
}

static void write_name(wits_archive *archive, const wits_names *names, uint32_t name) {
    const wits_spelling *spelling = name ? &names->spellings.items[name - 1] : &(wits_spelling){0};
    wits_recent_symbol *recent = recent_symbol(archive, spelling->text);
    if (recent->bytes == spelling->text) write_varint(archive, recent->number);
    else
        *recent = (wits_recent_symbol){
            spelling->text, write_symbol(archive, (wits_text){spelling->text, spelling->length})};
}

static uint32_t read_name(wits_archive *archive, wits_names *names) {
    wits_read_symbol *symbol = read_symbol(archive);
    if (!symbol) return 0;
    if (symbol->names == names) return symbol->name;
    wits_status status =
        wits_names_add(names, symbol->text.bytes, symbol->text.length, &symbol->name);
    if (status == WITS_OVER_LIMIT)
        wits_archive_refuse(archive, status, "the save has more names than a world can hold");
    if (!wits_archive_check_memory(archive, status == WITS_OK)) return 0;
    symbol->names = names;
    return symbol->name;
}

uint32_t wits_archive_name(wits_archive *archive, wits_names *names, uint32_t name) {
    if (archive->reading) return read_name(archive, names);
    write_name(archive, names, name);
    return name;
}

const char *wits_archive_string(wits_archive *archive, const char *string) {
    if (!archive->reading) return write_symbol(archive, wits_text_of(string)), string;
    uint32_t number = read_name(archive, &archive->spellings);
    return number ? wits_names_text(&archive->spellings, number) : NULL;
}

unsigned wits_archive_choice(wits_archive *archive, unsigned choice, const char *const *words,
                             size_t count) {
    if (!archive->reading) {
        wits_recent_symbol *recent = recent_symbol(archive, words[choice]);
        if (recent->bytes == words[choice]) write_varint(archive, recent->number);
        else
            *recent = (wits_recent_symbol){words[choice],
                                           write_symbol(archive, wits_text_of(words[choice]))};
        return choice;
    }
    wits_read_symbol *symbol = read_symbol(archive);
    if (symbol && symbol->word && symbol->word_at < count && symbol->word == words[symbol->word_at])
        return symbol->word_at;
    for (choice = 0; symbol && choice < count; choice++) {
        if (!wits_text_is(symbol->text, words[choice])) continue;
        symbol->word = words[choice];
        return symbol->word_at = choice;
    }
    wits_archive_check(archive, false, "a kind is unknown");
    return 0;
}
