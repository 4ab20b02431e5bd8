/* The wall clock, for profiles. Nothing that a run does may depend on it. */
#ifndef WITS_BASE_CLOCK_H
#define WITS_BASE_CLOCK_H

#include <time.h>

static inline double wits_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

#endif
