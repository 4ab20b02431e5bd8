/* How many random cases a property spec draws. WITS_TRIALS multiplies them, for a long run. */
#ifndef WITS_SPEC_TRIALS_H
#define WITS_SPEC_TRIALS_H

#include <stdint.h>
#include <stdlib.h>

static inline uint64_t trials(uint64_t usual) {
    const char *text = getenv("WITS_TRIALS");
    double scale = text ? strtod(text, NULL) : 1;
    return scale > 1 ? (uint64_t)((double)usual * scale) : usual;
}

/* WITS_FIRST_SEED goes straight to a seed that failed in a long run. */
static inline uint64_t first_seed(void) {
    const char *text = getenv("WITS_FIRST_SEED");
    return text ? strtoull(text, NULL, 10) : 0;
}

#endif
