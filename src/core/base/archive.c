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
    archive->error = (wits_error){.kind = WITS_ERROR_TEXT, .status = status};
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(archive->error.text, sizeof archive->error.text, format, arguments);
    va_end(arguments);
    return false;
}

bool wits_archive_damaged(wits_archive *archive, const char *damage) {
    return wits_archive_refuse(archive, WITS_INVALID, "the save is damaged: %s, in section '%s'",
                               damage, archive->section);
}

static void store_word(char *bytes, uint64_t word) {
    for (int i = 0; i < WORD; i++) bytes[i] = (char)(word >> 8 * i);
}

static uint64_t load_word(const char *bytes) {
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

static bool make_room(wits_archive *archive, size_t length) {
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

WITS_ALWAYS_INLINE void write_varint(wits_archive *archive, uint64_t value) {
    bool is_roomy = archive->output.capacity - archive->output.count >= LONGEST_VARINT;
    if (!is_roomy && !make_room(archive, LONGEST_VARINT)) return;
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
    return in_range || !archive->reading ||
           wits_archive_check(archive, false, "a number is out of range");
}

uint64_t wits_archive_long_uint(wits_archive *archive, uint64_t value, uint64_t most) {
    value = varint(archive, value);
    return accepts(archive, value <= most) ? value : 0;
}

int64_t wits_archive_int(wits_archive *archive, int64_t value, int64_t least, int64_t most) {
    uint64_t zigzag = varint(archive, (uint64_t)value << 1 ^ (value < 0 ? UINT64_MAX : 0));
    value = (int64_t)(zigzag >> 1 ^ (zigzag & 1 ? UINT64_MAX : 0));
    if (accepts(archive, value >= least && value <= most)) return value;
    return least > 0 ? least : most < 0 ? most : 0;
}

uint32_t wits_archive_count(wits_archive *archive, size_t count) {
    uint64_t value = varint(archive, count);
    if (!archive->reading) return (uint32_t)value;
    bool fits = value <= (size_t)(archive->end - archive->next) && value <= INT32_MAX;
    return wits_archive_check(archive, fits, "a list runs past the end") ? (uint32_t)value : 0;
}

/* A round number ends with zero bits, so it makes a short varint once they are reversed. */
static uint64_t reversed(uint64_t bits) {
    bits = (bits >> 1 & 0x5555555555555555U) | (bits & 0x5555555555555555U) << 1;
    bits = (bits >> 2 & 0x3333333333333333U) | (bits & 0x3333333333333333U) << 2;
    bits = (bits >> 4 & 0x0f0f0f0f0f0f0f0fU) | (bits & 0x0f0f0f0f0f0f0f0fU) << 4;
    return __builtin_bswap64(bits);
}

float wits_archive_float(wits_archive *archive, float value, float least, float most) {
    uint32_t bits;
    if (!archive->reading) {
        memcpy(&bits, &value, sizeof bits);
        write_varint(archive, reversed(bits) >> 32);
        return value;
    }
    bits = (uint32_t)(reversed(wits_archive_uint32(archive, 0)) >> 32);
    memcpy(&value, &bits, sizeof bits);
    if (accepts(archive, value >= least && value <= most)) return value;
    return least > 0 ? least : most < 0 ? most : 0;
}

double wits_archive_any_double(wits_archive *archive, double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    bits = reversed(varint(archive, reversed(bits)));
    memcpy(&value, &bits, sizeof bits);
    return value;
}

double wits_archive_double(wits_archive *archive, double value, double least, double most) {
    value = wits_archive_any_double(archive, value);
    if (accepts(archive, value >= least && value <= most)) return value;
    return least > 0 ? least : most < 0 ? most : 0;
}

wits_vector wits_archive_vector(wits_archive *archive, wits_vector value, float most) {
    value.x = wits_archive_float(archive, value.x, -most, most);
    value.y = wits_archive_float(archive, value.y, -most, most);
    return value;
}

/* Close numbers share their high bits, which the exclusive or clears. */
static float float_near(wits_archive *archive, float value, float near, float most) {
    uint32_t bits, near_bits;
    memcpy(&bits, &value, sizeof bits), memcpy(&near_bits, &near, sizeof near_bits);
    bits = wits_archive_uint32(archive, bits ^ near_bits) ^ near_bits;
    memcpy(&value, &bits, sizeof bits);
    return accepts(archive, fabsf(value) <= most) ? value : 0;
}

wits_vector wits_archive_vector_near(wits_archive *archive, wits_vector value, wits_vector near,
                                     float most) {
    value.x = float_near(archive, value.x, near.x, most);
    value.y = float_near(archive, value.y, near.y, most);
    return value;
}

wits_handle wits_archive_agent(wits_archive *archive, wits_handle agent) {
    uint32_t id = wits_archive_uint32(archive, agent.id);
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
    if (archive->failed) return wits_text_of("");
    archive->next += length;
    return (wits_text){archive->next - length, length};
}

/* Symbols are numbered from 1, and the text follows the first use of a number. */
static uint32_t write_symbol(wits_archive *archive, wits_text text) {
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
static void write_lasting_symbol(wits_archive *archive, wits_text text) {
    uint64_t hash = (uint64_t)(uintptr_t)text.bytes * 0x9e3779b97f4a7c15U;
    wits_recent_symbol *recent = &archive->recent_symbols[(hash >> 32) % WITS_RECENT_SYMBOLS];
    if (recent->bytes == text.bytes) write_varint(archive, recent->number);
    else *recent = (wits_recent_symbol){text.bytes, write_symbol(archive, text)};
}

static wits_text read_symbol(wits_archive *archive) {
    uint32_t known = archive->read_symbols.count;
    uint64_t number = wits_archive_uint(archive, 0, (uint64_t)known + 1);
    if (number <= known) return number ? archive->read_symbols.items[number - 1] : (wits_text){0};
    wits_text text = wits_archive_text(archive, (wits_text){0});
    wits_archive_check_memory(archive, WITS_PUSH(archive->allocator, &archive->read_symbols, text));
    return text;
}

wits_text wits_archive_symbol(wits_archive *archive, wits_text text) {
    if (archive->reading) return read_symbol(archive);
    write_symbol(archive, text);
    return text;
}

uint32_t wits_archive_name(wits_archive *archive, wits_names *names, uint32_t name) {
    if (!archive->reading) {
        const wits_spelling *spelling = name ? &names->spellings.items[name - 1] : NULL;
        write_lasting_symbol(archive,
                             name ? (wits_text){spelling->text, spelling->length} : (wits_text){0});
        return name;
    }
    wits_text text = read_symbol(archive);
    if (!text.bytes || archive->failed) return 0;
    wits_status status = wits_names_add(names, text.bytes, text.length, &name);
    if (status == WITS_OVER_LIMIT)
        wits_archive_refuse(archive, status, "the save has more names than a world can hold");
    return wits_archive_check_memory(archive, status == WITS_OK) ? name : 0;
}

const char *wits_archive_string(wits_archive *archive, const char *string) {
    if (!archive->reading) return wits_archive_symbol(archive, wits_text_of(string)).bytes;
    uint32_t number = wits_archive_name(archive, &archive->spellings, 0);
    return number ? wits_names_text(&archive->spellings, number) : NULL;
}

unsigned wits_archive_choice(wits_archive *archive, unsigned choice, const char *const *words,
                             size_t count) {
    if (!archive->reading) {
        write_lasting_symbol(archive, wits_text_of(words[choice]));
        return choice;
    }
    wits_text text = read_symbol(archive);
    for (choice = 0; choice < count; choice++)
        if (wits_text_is(text, words[choice])) return choice;
    wits_archive_check(archive, false, "a kind is unknown");
    return 0;
}
