/* Time, counted in whole ticks so that no timer drifts. */
#ifndef WITS_BASE_TICKS_H
#define WITS_BASE_TICKS_H

#include <math.h>
#include <stdint.h>

typedef int32_t wits_ticks;
#define WITS_NEVER INT32_MAX

/* Rounds up, forgiving a millionth of a tick: 0.1 / (1 / 60) is a hair above 6. */
static inline wits_ticks wits_ticks_in(double seconds, double tick) {
    double ticks = ceil(seconds / tick - 1e-6);
    return ticks >= WITS_NEVER ? WITS_NEVER : ticks > 0 ? (wits_ticks)ticks : 0;
}

static inline wits_ticks wits_later(wits_ticks start, wits_ticks duration) {
    return duration >= WITS_NEVER - start ? WITS_NEVER : start + duration;
}

static inline wits_ticks wits_sooner(wits_ticks a, wits_ticks b) {
    return a < b ? a : b;
}

static inline wits_ticks wits_at_least_one(wits_ticks ticks) {
    return ticks > 0 ? ticks : 1;
}

#endif
