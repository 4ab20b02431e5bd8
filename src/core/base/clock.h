/* Clocks, for profiles and overruns. Nothing else that a run does may depend on them. */
#ifndef WITS_BASE_CLOCK_H
#define WITS_BASE_CLOCK_H

#include <time.h>

static inline double wits_seconds_on(clockid_t clock) {
    struct timespec now = {0};
    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static inline double wits_seconds(void) {
    return wits_seconds_on(CLOCK_MONOTONIC);
}

#endif
