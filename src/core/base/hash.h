/* A running 64-bit hash, for telling runs apart. It is not cryptographic. */
#ifndef WITS_BASE_HASH_H
#define WITS_BASE_HASH_H

#include <stdint.h>
#include <string.h>

/* Mixes with the finaliser of SplitMix64. */
static inline uint64_t wits_hash(uint64_t hash, uint64_t word) {
    hash = (hash ^ word) + 0x9e3779b97f4a7c15U;
    hash = (hash ^ (hash >> 30)) * 0xbf58476d1ce4e5b9U;
    hash = (hash ^ (hash >> 27)) * 0x94d049bb133111ebU;
    return hash ^ (hash >> 31);
}

static inline uint64_t wits_hash_number(uint64_t hash, double number) {
    uint64_t bits = 0;
    if (number != 0) memcpy(&bits, &number, sizeof bits); /* both zeroes are one value */
    return wits_hash(hash, bits);
}

static inline uint64_t wits_hash_bytes(uint64_t hash, const char *bytes, size_t length) {
    for (size_t done = 0; done < length; done += sizeof hash) {
        uint64_t word = 0;
        memcpy(&word, bytes + done, length - done < sizeof word ? length - done : sizeof word);
        hash = wits_hash(hash, word);
    }
    return wits_hash(hash, length);
}

#endif
