/* What forecasts.c and forecast_expiry.c share, and what space.c tells them. */
#ifndef WITS_SPACE_FORECASTS_PRIVATE_H
#define WITS_SPACE_FORECASTS_PRIVATE_H

#include "core/space/forecasts.h"

/* A forecast for each slot, in columns that share one block. It holds while the agent's distance
 * from (x, y), plus the odometer and the allowance, is less than `limit`. */
typedef struct wits_forecast_table {
    uint32_t capacity;
    float *x, *y, *limit;
    float *range;    /* the longest among its answers */
    uint32_t *tags;  /* the wits_tag_bit of each */
    uint32_t *flags; /* WITS_FORECAST_EXPIRED and the like */
    uint32_t *sole;  /* its only answer's tag and `found`, packed; 0 if it cannot renew itself */
} wits_forecast_table;

/* Senses and cached queries have a table each, so that neither expires the other's answers. */
enum { WITS_FOR_SENSES, WITS_FOR_QUERIES, WITS_FORECAST_TABLES };

/* The latest queries of one agent that found nobody. */
enum { WITS_CACHED_QUERIES = 3 };
typedef struct wits_empty_queries {
    uint32_t count;
    wits_tag tags[WITS_CACHED_QUERIES];
    float ranges[WITS_CACHED_QUERIES];
} wits_empty_queries;

/* A tag is watched while forecasts may depend on it, and so is an agent who carries such a tag. */
typedef struct wits_tag_watch {
    bool watched, swept;
    float range; /* the longest that was asked about */
} wits_tag_watch;

/* A histogram of steps, with a class for each doubling of the squared length. */
enum { WITS_STEP_CLASSES = 48 };
typedef uint32_t wits_step_counts[WITS_STEP_CLASSES];

struct wits_forecasts {
    wits_forecast_table tables[WITS_FORECAST_TABLES];
    WITS_ARRAY(wits_empty_queries) empty_queries; /* by slot */
    WITS_ARRAY(wits_vector) measured; /* by slot: where a watched agent was last accounted for */
    WITS_ARRAY(wits_tag_watch) by_tag;
    WITS_ARRAY(wits_tag) watched_tags;

    float odometer;  /* no watched agent has gone farther than this has, except by jumps */
    float allowance; /* how far one may be placed between updates without that being a jump */
    wits_step_counts placements; /* in this tick */
    uint32_t ticks;
    uint32_t disturbances, scans; /* in this tick */
    bool outdated;                /* anyone may have moved since the last update */
    bool suspended;               /* so much has changed in this tick that all have expired */
    bool shared;
};

/* Tags that share a bit only cause needless expiries. */
static inline uint32_t wits_tag_bit(wits_tag tag) {
    return tag == WITS_ANYONE ? 1 : 2U << tag % 31;
}

static inline bool wits_tag_is_watched(const wits_forecasts *forecasts, wits_tag tag) {
    return tag < forecasts->by_tag.capacity && forecasts->by_tag.items[tag].watched;
}

/* How far beyond its range a search looks, which is also the most slack that it can give. */
static inline float wits_search_margin(float range) {
    return 2 * range + 8;
}

/* forecasts.c */
bool wits_forecasts_reserve(wits_space *space, uint32_t slots);
void wits_forecasts_release(wits_space *space);

/* forecast_expiry.c */
bool wits_is_watched(const wits_space *space, uint32_t slot);
/* Call just before the agent gains or loses the tag; but once it is in place, for WITS_ANYONE. */
void wits_forecasts_note_joining(wits_space *space, uint32_t slot, wits_tag tag);
void wits_forecasts_note_leaving(wits_space *space, uint32_t slot, wits_tag tag);
/* Call after the change. */
void wits_forecasts_note_placed(wits_space *space, uint32_t slot);
void wits_forecasts_note_resized(wits_space *space, uint32_t slot);

#endif
