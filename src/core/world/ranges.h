/* What a world accepts, and its defaults: the same from Lua and from C. */
#ifndef WITS_WORLD_RANGES_H
#define WITS_WORLD_RANGES_H

#include "core/space/space.h"

#define WITS_DEFAULT_BOUNDS                                                                        \
    ((wits_box){{-WITS_FARTHEST, -WITS_FARTHEST}, {WITS_FARTHEST, WITS_FARTHEST}})
#define WITS_DEFAULT_TICK (1.0 / 60)
#define WITS_DEFAULT_WAYPOINT_REACH 1.0F
#define WITS_DEFAULT_SEPARATION 1.5F
#define WITS_DEFAULT_ALIGNMENT 1.0F
#define WITS_DEFAULT_COHESION 1.0F

enum { WITS_DEFAULT_AGENTS = 2000000, WITS_DEFAULT_EVENTS = 4000000 };
enum { WITS_MOST_POINTS = 1000000, WITS_HIGHEST_LIMIT = 1 << 28 };

/* Each of these follows "past the limit of". */
#define WITS_LIMIT_OF_NAMES "65535 different names of states and events"
#define WITS_LIMIT_OF_TAGS "1048576 different tags"
#define WITS_LIMIT_OF_TICKS "2147483645 ticks"

typedef struct wits_range {
    double least, most;
    const char *description;
} wits_range;

extern const wits_range WITS_COORDINATE, WITS_FINITE, WITS_SIZE, WITS_EXTENT, WITS_DURATION,
    WITS_FRACTION, WITS_TICK, WITS_THREADS;

/* False for NaN. */
static inline bool wits_in_range(double number, const wits_range *range) {
    return number >= range->least && number <= range->most;
}

#endif
