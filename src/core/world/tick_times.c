#include "core/world/tick_times.h"

#include <stddef.h>

#define SHORTEST_SECONDS 1e-6 /* where the first class begins */

static double seconds_of(const wits_tick_time *time) {
    double seconds = 0;
    for (int stage = 0; stage < WITS_STAGES; stage++) seconds += time->seconds[stage];
    return seconds;
}

void wits_tick_times_add(wits_tick_times *times, const wits_tick_time *time) {
    double seconds = seconds_of(time), doublings = log2(fmax(seconds / SHORTEST_SECONDS, 1));
    int index = (int)fmin(doublings * WITS_TIME_CLASSES_PER_DOUBLING, WITS_TIME_CLASSES - 1);
    if (seconds >= seconds_of(&times->slowest[index])) times->slowest[index] = *time;
    times->counts[index]++;
    times->count++;
    for (int stage = 0; stage < WITS_STAGES; stage++)
        times->total_seconds[stage] += time->seconds[stage];
}

const wits_tick_time *wits_tick_times_quantile(const wits_tick_times *times, double share) {
    uint64_t passed = 0;
    for (int index = 0; index < WITS_TIME_CLASSES; index++) {
        passed += times->counts[index];
        if (passed > 0 && (double)passed >= share * (double)times->count)
            return &times->slowest[index];
    }
    return NULL;
}
