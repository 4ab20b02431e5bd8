/* How long ticks take, stage by stage: in all, and in the slow ones. */
#ifndef WITS_WORLD_TICK_TIMES_H
#define WITS_WORLD_TICK_TIMES_H

#include "core/base/ticks.h"

typedef enum wits_stage {
    WITS_STAGE_TIMERS,
    WITS_STAGE_UPDATE,
    WITS_STAGE_SENSES,
    WITS_STAGE_BRAINS,
    WITS_STAGE_PATHS,
    WITS_STAGE_MOTION,
    WITS_STAGES
} wits_stage;

typedef struct wits_tick_time {
    wits_ticks tick;
    float seconds[WITS_STAGES];
} wits_tick_time;

/* A histogram, so that a long run takes no more memory than a short one. Each class is about 4%
 * wide, and keeps its slowest tick. */
enum { WITS_TIME_CLASSES_PER_DOUBLING = 16, WITS_TIME_CLASSES = 24 * 16 };

typedef struct wits_tick_times {
    double total_seconds[WITS_STAGES];
    uint64_t count, counts[WITS_TIME_CLASSES];
    wits_tick_time slowest[WITS_TIME_CLASSES];
} wits_tick_times;

void wits_tick_times_add(wits_tick_times *times, const wits_tick_time *time);
/* A tick that at least that share of all were no slower than: 1 gives the worst. NULL for none. */
const wits_tick_time *wits_tick_times_quantile(const wits_tick_times *times, double share);

#endif
