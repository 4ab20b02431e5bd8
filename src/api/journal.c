#include "api/journal.h"

#include <stdio.h>

#include "core/base/inline.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "numbers are written as memory has them");

/* The first five body settings, which a host may set for every agent in every tick. */
enum { POSE_SETTINGS = 5, POSE = (1 << POSE_SETTINGS) - 1, POSITION = 3 };
enum { IN_ORDER = 0x80, FEWEST_IN_ORDER = 16 };

static inline bool make_room(wits_journal *journal, size_t length) {
    size_t needed = journal->bytes.count + length;
    journal->failed = journal->failed || needed > INT32_MAX ||
                      !WITS_RESERVE(&journal->allocator, &journal->bytes, needed);
    return !journal->failed;
}

void wits_journal_bytes(wits_journal *journal, const void *bytes, size_t length) {
    if (!length || !make_room(journal, length)) return;
    memcpy(journal->bytes.items + journal->bytes.count, bytes, length);
    journal->bytes.count += (uint32_t)length;
}

void wits_journal_clear(wits_journal *journal) {
    journal->bytes.count = journal->run_end = 0;
}

static void put(wits_journal *journal, char letter, const void *bytes, size_t length) {
    wits_journal_bytes(journal, &letter, 1);
    wits_journal_bytes(journal, bytes, length);
}

static void begin_run(wits_journal *journal, uint32_t settings, wits_id agent, bool is_in_order) {
    journal->last_moved = agent - is_in_order;
    put(journal, 'M', &(uint8_t){(uint8_t)(settings | (is_in_order ? IN_ORDER : 0))}, 1);
    wits_journal_bytes(journal, &journal->last_moved, sizeof agent);
    journal->run_start = journal->bytes.count;
    wits_journal_bytes(journal, &(uint32_t){0}, sizeof journal->run_length);
    journal->run_length = 0;
    journal->run_settings = settings;
    journal->run_is_in_order = is_in_order;
}

/* Moves that follow one another share a heading, and each names its agent by a difference. Once
 * enough have come in order of id to pay for a new heading, they need no name at all. */
WITS_ALWAYS_INLINE void move(wits_journal *journal, wits_id agent, uint32_t settings,
                             const float *numbers, size_t size) {
    int64_t gap = (int64_t)agent - journal->last_moved;
    bool follows = journal->run_end && journal->run_end == journal->bytes.count &&
                   journal->run_settings == settings && gap == (int16_t)gap;
    journal->in_order = follows && gap == 1 ? journal->in_order + 1 : 0;
    bool is_in_order = journal->in_order >= FEWEST_IN_ORDER;
    if (!follows || is_in_order != journal->run_is_in_order)
        begin_run(journal, settings, agent, is_in_order);
    int16_t difference = (int16_t)(agent - journal->last_moved);
    if (!make_room(journal, sizeof difference + size)) return;

    char *bytes = journal->bytes.items;
    uint32_t at = journal->bytes.count, start = journal->run_start, length = ++journal->run_length;
    uint32_t name_size = is_in_order ? 0 : sizeof difference;
    journal->run_end = journal->bytes.count = at + name_size + (uint32_t)size;
    journal->last_moved = agent;
    memcpy(bytes + at, &difference, sizeof difference);
    memcpy(bytes + at + name_size, numbers, size);
    memcpy(bytes + start, &length, sizeof length);
}

void wits_journal_place(wits_journal *journal, wits_id agent, wits_vector position) {
    move(journal, agent, 0, (float[]){position.x, position.y}, sizeof position);
}

void wits_journal_set(wits_journal *journal, const wits_world *world, wits_id agent,
                      const wits_body_settings *settings, uint32_t given) {
    if (given == POSITION) {
        wits_vector position = settings->body.position;
        move(journal, agent, POSITION, (float[]){position.x, position.y}, sizeof position);
        return;
    }
    if (given && !(given & ~(uint32_t)POSE)) {
        float numbers[POSE_SETTINGS];
        size_t count = 0;
        for (int i = 0; i < POSE_SETTINGS; i++)
            if (given >> i & 1)
                memcpy(&numbers[count++], (const char *)settings + WITS_BODY_SETTINGS[i].offset,
                       sizeof *numbers);
        move(journal, agent, given, numbers, count * sizeof *numbers);
        return;
    }
    wits_journal_call(journal, "set");
    wits_journal_agent(journal, agent);
    wits_journal_table(journal);
    wits_journal_settings(journal, world, settings, given);
    wits_journal_end(journal);
    wits_journal_end(journal);
}

void wits_journal_assign(wits_journal *journal, wits_id agent, const char *name,
                         const wits_variant *value) {
    put(journal, 'S', NULL, 0);
    wits_journal_agent(journal, agent);
    wits_journal_string(journal, name);
    wits_journal_variant(journal, value);
    wits_journal_end(journal);
}

void wits_journal_call(wits_journal *journal, const char *method) {
    put(journal, 'C', NULL, 0);
    wits_journal_string(journal, method);
    wits_journal_variant(journal, NULL); /* its result needs no name */
}

void wits_journal_table(wits_journal *journal) {
    put(journal, '{', NULL, 0);
}

void wits_journal_end(wits_journal *journal) {
    put(journal, '.', NULL, 0);
}

void wits_journal_world(wits_journal *journal) {
    put(journal, 'w', NULL, 0);
}

void wits_journal_agent(wits_journal *journal, wits_id agent) {
    if (agent) put(journal, 'a', &agent, sizeof agent);
    else put(journal, 'n', NULL, 0);
}

void wits_journal_text(wits_journal *journal, const void *bytes, size_t length) {
    put(journal, 's', &(uint32_t){(uint32_t)length}, sizeof(uint32_t));
    wits_journal_bytes(journal, bytes, length);
}

void wits_journal_string(wits_journal *journal, const char *text) {
    if (text) wits_journal_text(journal, text, strlen(text));
    else put(journal, 'n', NULL, 0);
}

void wits_journal_boolean(wits_journal *journal, bool boolean) {
    put(journal, boolean ? 't' : 'f', NULL, 0);
}

void wits_journal_integer(wits_journal *journal, int64_t integer) {
    put(journal, 'i', &integer, sizeof integer);
}

void wits_journal_number(wits_journal *journal, double number) {
    put(journal, 'd', &number, sizeof number);
}

void wits_journal_coordinates(wits_journal *journal, wits_vector point) {
    wits_journal_string(journal, "x");
    wits_journal_number(journal, point.x);
    wits_journal_string(journal, "y");
    wits_journal_number(journal, point.y);
}

void wits_journal_variant(wits_journal *journal, const wits_variant *variant) {
    switch (variant ? variant->type : WITS_TYPE_NIL) {
    case WITS_TYPE_NIL: put(journal, 'n', NULL, 0); break;
    case WITS_TYPE_BOOLEAN: wits_journal_boolean(journal, variant->as.boolean); break;
    case WITS_TYPE_INTEGER: wits_journal_integer(journal, variant->as.integer); break;
    case WITS_TYPE_NUMBER: wits_journal_number(journal, variant->as.number); break;
    case WITS_TYPE_STRING: wits_journal_string(journal, variant->as.string); break;
    case WITS_TYPE_AGENT: wits_journal_agent(journal, variant->as.agent); break;
    case WITS_TYPE_POINTER:
        put(journal, 'p', &(uint64_t){(uintptr_t)variant->as.pointer}, sizeof(uint64_t));
        break;
    case WITS_TYPE_POINT:
        wits_journal_table(journal);
        wits_journal_coordinates(journal, variant->as.point);
        wits_journal_end(journal);
        break;
    }
}

static void write_costs(wits_journal *journal, const wits_cost_table *costs) {
    wits_journal_table(journal);
    for (uint32_t i = 0; i < costs->overrides.count; i++) {
        wits_terrain_cost override = costs->overrides.items[i];
        wits_journal_string(journal, override.terrain);
        if (override.cost == INFINITY) wits_journal_boolean(journal, false);
        else wits_journal_number(journal, override.cost);
    }
    wits_journal_end(journal);
}

static void write_setting(wits_journal *journal, const wits_world *world,
                          const wits_setting *setting, double value) {
    char color[sizeof "#rrggbbaa"];
    switch (setting->type) {
    case WITS_SETTING_NUMBER: wits_journal_number(journal, value); break;
    case WITS_SETTING_BOOLEAN: wits_journal_boolean(journal, value != 0); break;
    case WITS_SETTING_COSTS:
        write_costs(journal, &world->level->tables.items[(size_t)value]);
        break;
    case WITS_SETTING_COLOR:
        (void)snprintf(color, sizeof color, "#%08x", (unsigned)value);
        wits_journal_string(journal, color);
        break;
    case WITS_SETTING_AVOIDANCE:
        if (value == WITS_AVOID_NONE) wits_journal_boolean(journal, false);
        else wits_journal_string(journal, value == WITS_AVOID_PUSH ? "push" : "steer");
        break;
    }
}

void wits_journal_settings(wits_journal *journal, const wits_world *world,
                           const wits_body_settings *settings, uint32_t given) {
    for (; given; given &= given - 1) {
        const wits_setting *setting = &WITS_BODY_SETTINGS[__builtin_ctz(given)];
        wits_journal_string(journal, setting->name);
        write_setting(journal, world, setting, wits_setting_get(setting, settings));
    }
}
