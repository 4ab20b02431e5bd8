/* Damages saves at random and mends their checksums. Each must be refused with nothing changed, or
 * else give a world that runs. The sanitizers see the rest. */
#include "../trials.h"
#include "busy_world.h"

static save save_of_game(uint64_t seed) {
    wits_world *world = busy_world(seed, 40);
    for (int tick = 0; tick < 90; tick++) play(world, seed);
    save file = save_of(world);
    wits_destroy_world(world);
    return file;
}

static void each_kind_of_damage_has_its_message(void **state) {
    (void)state;
    save file = save_of_game(0);
    wits_world *world = empty_world(0, 1, NULL);
    char message[100];
    snprintf(message, sizeof message, "the save is cut short: it has 100 of its %zu bytes",
             file.size);
    REFUSED(wits_load_world(world, file.bytes, 100), WITS_INVALID, message);
    REFUSED(wits_load_world(world, NULL, 0), WITS_INVALID, "the save is empty");
    REFUSED(wits_load_world(world, "return {}", 9), WITS_INVALID, "this is not a wits save");
    for (size_t size = 1; size < file.size; size += 1 + size / 8)
        assert_int_equal(WITS_INVALID, wits_load_world(world, file.bytes, size));
    file.bytes[WORD] = 2;
    REFUSED(wits_load_world(world, file.bytes, file.size), WITS_INVALID,
            "the save is damaged: its checksum does not match");
    mend_checksum(file);
    REFUSED(wits_load_world(world, file.bytes, file.size), WITS_INVALID,
            "the save has format 2, and needs a later wits than " WITS_VERSION);
    free(file.bytes);
    wits_destroy_world(world);
}

/* Small sections are hit as often as large ones. */
static size_t pick_offset(save file, dice *luck) {
    size_t sections[32] = {HEADER}, count = 1;
    for (size_t at = end_of(file, HEADER); at < file.size - WORD; at = end_of(file, at))
        sections[count++] = at;
    size_t section = sections[roll(luck, (uint32_t)count)];
    if (roll(luck, 2)) return HEADER + roll(luck, (uint32_t)(file.size - HEADER - WORD));
    return body_of(file, section) +
           roll(luck, (uint32_t)(end_of(file, section) - body_of(file, section) + 1));
}

/* Most changes keep the length of the number that they hit, so that the reader goes on past it. */
static void damage(save file, save sound, dice *luck) {
    uint8_t *byte = &file.bytes[pick_offset(sound, luck)];
    switch (roll(luck, 6)) {
    case 0: *byte = (uint8_t)roll(luck, 256); break;
    case 1: *byte = sound.bytes[pick_offset(sound, luck)]; break;
    case 2: *byte = (uint8_t)((*byte & 0x80) | roll(luck, 4)); break;
    case 3: *byte = (uint8_t)(*byte + (roll(luck, 2) ? 1 : -1)); break;
    default: *byte ^= (uint8_t)(1 << roll(luck, 7));
    }
}

/* Whether it loaded. */
static bool try_to_load(save file, uint64_t seed) {
    heap memory = {0};
    wits_world *world = empty_world(0, 1, &(wits_allocator){resize, &memory});
    uint64_t before = hash_of(world);
    wits_status status = wits_load_world(world, file.bytes, file.size);
    bool loaded = status == WITS_OK || status == WITS_FAULT;
    if (!loaded) assert_int_equal(before, hash_of(world));
    assert_in_range(memory.bytes, 0, 16 << 20);
    for (int tick = 0; loaded && tick < 12; tick++) play(world, seed);
    if (loaded) free(save_of(world).bytes);
    wits_destroy_world(world);
    assert_int_equal(0, memory.bytes);
    return loaded;
}

static void no_damage_leads_to_a_crash(void **state) {
    (void)state;
    enum { TRIES = 150 };
    for (uint64_t seed = 8; seed < 8 + trials(8); seed++) {
        save sound = save_of_game(seed), file = {malloc(sound.size), sound.size};
        if (seed % 8 == 7) disguise_private_section(sound);
        dice luck = {seed};
        int loaded = 0;
        for (int i = 0; i < TRIES; i++) {
            memcpy(file.bytes, sound.bytes, sound.size);
            for (uint32_t hits = 1 + roll(&luck, 3); hits > 0; hits--) damage(file, sound, &luck);
            mend_checksum(file);
            loaded += try_to_load(file, seed);
        }
        assert_in_range(loaded, 1, TRIES - 1);
        free(sound.bytes);
        free(file.bytes);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_kind_of_damage_has_its_message),
        cmocka_unit_test(no_damage_leads_to_a_crash),
    };
    return cmocka_run_group_tests_name("save damage", tests, NULL, NULL);
}
