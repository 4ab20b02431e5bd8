/* A seeded stream of random numbers: the hash of a counter. */
#ifndef WITS_BASE_RANDOM_H
#define WITS_BASE_RANDOM_H

#include "core/base/hash.h"

typedef struct wits_random {
    uint64_t key, drawn;
} wits_random;

static inline wits_random wits_random_seeded(uint64_t seed) {
    return (wits_random){.key = wits_hash(0, seed)};
}

static inline uint64_t wits_random_bits(wits_random *random) {
    return wits_hash(random->key, wits_hash(0, random->drawn++));
}

/* From 0 up to, but not including, 1. */
static inline double wits_random_unit(wits_random *random) {
    return (double)(wits_random_bits(random) >> 11) * 0x1p-53;
}

/* From 0 to `most` inclusive, without bias. */
static inline uint64_t wits_random_up_to(wits_random *random, uint64_t most) {
    uint64_t mask = most ? UINT64_MAX >> __builtin_clzll(most) : 0, draw;
    do draw = wits_random_bits(random) & mask;
    while (draw > most);
    return draw;
}

#endif
