/* Seeded crowds in awkward layouts, for the specs of the neighbour index. */
#ifndef WITS_SPEC_LAYOUTS_H
#define WITS_SPEC_LAYOUTS_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#include <cmocka.h>

#include "core/base/random.h"
#include "core/space/tag_groups.h"

enum { SLOTS = 3000, TAGS = 4 };

typedef enum layout {
    EVEN,
    CLUSTERS,
    LATTICE,
    PILES,
    LINE,
    DIAGONAL,
    HOLLOW,
    OUTLIERS,
    SCALES,
    REMOTE,
    LAYOUTS
} layout;

/* A space, and a plain model of what it should hold. */
typedef struct fixture {
    wits_allocator allocator;
    size_t bytes, allocations;
    unsigned refusals; /* in every hundred requests */
    wits_random random;
    layout layout;
    wits_space space;
    uint32_t last_id, id[SLOTS];
    wits_vector position[SLOTS];
    bool tagged[SLOTS][TAGS];
} fixture;

static inline uint32_t below(fixture *f, uint32_t limit) {
    return (uint32_t)wits_random_up_to(&f->random, limit - 1);
}

static inline float between(fixture *f, double low, double high) {
    return (float)(low + (high - low) * wits_random_unit(&f->random));
}

static inline void *resize(void *user, void *block, size_t old_size, size_t new_size) {
    fixture *f = user;
    if (new_size > 0 && f->refusals > 0 && below(f, 100) < f->refusals) return NULL;
    f->bytes += new_size - old_size;
    f->allocations += new_size > 0;
    return wits_system_allocator().resize(NULL, block, old_size, new_size);
}

static inline fixture *open_fixture(layout layout, uint64_t seed) {
    fixture *f = calloc(1, sizeof *f);
    f->allocator = (wits_allocator){resize, f};
    f->random = wits_random_seeded(seed);
    f->layout = layout;
    assert_true(wits_space_init(&f->space, &f->allocator));
    return f;
}

static inline void close_fixture(fixture *f) {
    wits_space_release(&f->space);
    assert_int_equal(f->bytes, 0);
    free(f);
}

static inline wits_vector somewhere(fixture *f) {
    wits_vector unit = {between(f, -1, 1), between(f, -1, 1)};
    float spot = (float)below(f, 5);
    switch (f->layout) {
    case CLUSTERS: return wits_add((wits_vector){spot * 90, spot * spot * 20}, unit);
    case LATTICE: return (wits_vector){(float)below(f, 40), (float)below(f, 40)};
    case PILES: return spot < 4 ? (wits_vector){floorf(spot / 2) * 3, 0} : wits_scale(unit, 9);
    case LINE: return (wits_vector){7, unit.y * 300};
    case DIAGONAL: return (wits_vector){unit.x * 300, unit.x * 300};
    case HOLLOW: return wits_length(unit) > 0.7F ? wits_scale(unit, 50) : somewhere(f);
    case OUTLIERS: return wits_scale(unit, below(f, 100) ? 20 : WITS_FARTHEST);
    case SCALES: return wits_scale(unit, ldexpf(1, 19 - (int)below(f, 160)));
    case REMOTE: return wits_add((wits_vector){9e5F, -9e5F}, wits_scale(unit, 4));
    default: return wits_scale(unit, 50);
    }
}

static inline void add_tag(fixture *f, uint32_t slot, wits_tag tag) {
    if (wits_space_add_tag(&f->space, slot, tag)) f->tagged[slot][tag] = true;
    else assert_true(f->refusals > 0);
}

/* Tag 1 is common, 2 rare and 3 tiny. Ids are scrambled, to cover all 32 bits. */
static inline void spawn(fixture *f, uint32_t slot) {
    wits_handle agent = {slot, ++f->last_id * 2654435761U};
    f->position[slot] = somewhere(f);
    if (!wits_space_add(&f->space, agent, f->position[slot], 0.5F)) {
        assert_true(f->refusals > 0);
        return;
    }
    f->id[slot] = agent.id;
    for (wits_tag tag = 0; tag < TAGS; tag++) {
        f->tagged[slot][tag] = false;
        if (below(f, (uint32_t[]){1, 2, 40, 600}[tag]) == 0) add_tag(f, slot, tag);
    }
}

static inline fixture *open_crowd(layout layout, uint64_t seed, uint32_t count) {
    fixture *f = open_fixture(layout, seed);
    for (uint32_t slot = 0; slot < count; slot++) spawn(f, slot);
    return f;
}

static inline int force_portable(void **state) {
    (void)state;
    return setenv("WITS_PORTABLE", "1", 1);
}

#endif
