/* Forecasts of what senses will find, which let minds sleep: see sleep.c. */
#ifndef WITS_WORLD_SLEEP_H
#define WITS_WORLD_SLEEP_H

#include "core/brain/world_interface.h"
#include "core/space/space.h"

typedef struct wits_world wits_world;

/* Checks for a sleeping mind whether anyone with the tag is in range. */
typedef struct wits_range_watch {
    wits_tag tag;
    float range;
    bool occupied;
} wits_range_watch;

/* A cached answer: nobody with the tag can be within the range for some ticks to come. */
typedef struct wits_empty_range {
    wits_tag tag;
    float range;
    uint64_t until; /* the epoch at which it expires */
} wits_empty_range;

enum { WITS_WATCHED_BY_SENSES = 1, WITS_WATCHED_BY_QUERIES = 2 };

typedef struct wits_forecasts {
    WITS_ARRAY(wits_range_watch) watches;      /* by slot */
    WITS_ARRAY(wits_ticks) next_check;         /* by slot */
    WITS_ARRAY(uint32_t) due;                  /* working space */
    WITS_ARRAY(wits_empty_range) empty_ranges; /* by slot: from the last query that a script made */
    uint64_t epoch; /* advances each tick; jumps ahead to expire every empty range */
} wits_forecasts;

/* Whether anyone is in the watched range, and for how long that will stay so. */
wits_sense_result wits_forecast(wits_world *world, uint32_t slot, wits_range_watch watch);
/* A cached search for the nearest. The query must be centred on the agent that it excepts. */
bool wits_world_nearest(wits_world *world, const wits_query *query, wits_neighbour *nearest);
bool wits_forecasts_reserve(wits_forecasts *forecasts, const wits_allocator *allocator,
                            uint32_t slots);
void wits_forecasts_release(wits_forecasts *forecasts, const wits_allocator *allocator);
void wits_range_watch_start(wits_world *world, uint32_t slot, wits_range_watch watch,
                            wits_ticks stable_for);
void wits_range_watch_stop(wits_world *world, uint32_t slot);
void wits_world_check_range_watches(wits_world *world);
/* Makes forecasts allow for someone who goes that far in a tick. */
void wits_forecasts_allow_step(wits_world *world, float step);
/* Call these after a change that forecasts did not allow for: to anything, a tag or an agent. */
void wits_forecasts_expire_all(wits_world *world);
void wits_forecasts_expire_tag(wits_world *world, wits_tag tag);
void wits_forecasts_expire_agent(wits_world *world, uint32_t slot);

#endif
