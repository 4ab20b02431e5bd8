/* A short way among the bodies near one body, finer than a path and with or without a map. */
#ifndef WITS_MOTION_LOCAL_SEARCH_H
#define WITS_MOTION_LOCAL_SEARCH_H

#include "core/motion/bodies.h"
#include "core/motion/ways.h"

#define WITS_SQUEEZE 0.04F /* enough for a gap that is a little too narrow */

/* The search looks for the spot whose `penalty`, added to the cost of getting there, is least. */
typedef struct wits_local_query {
    uint32_t slot;
    uint32_t most_nodes;
    const void *context;
    /* What each metre through another body adds to the cost. INFINITY makes it an obstacle. */
    float (*toll)(const void *context, uint32_t other);
    /* INFINITY where the body may not stop. `taken` tells whether another body is there. */
    float (*penalty)(const void *context, wits_vector spot, bool taken);
    const wits_disc *aim;      /* may be NULL; no penalty is less than the distance to it */
    const wits_disc *obstacle; /* may be NULL; to be kept clear of like a body */
    bool fine;                 /* twice as fine, for the tightest gaps */
    float squeeze; /* the share of the touching distance by which it may overlap others */
} wits_local_query;

enum { WITS_MOST_LOCAL_NODES = 2048, WITS_MOST_OBSTACLES_MET = 16 };

typedef struct wits_local_result {
    wits_way way; /* cut short if it has too many corners; empty if there is no such spot */
    uint32_t met[WITS_MOST_OBSTACLES_MET], met_count; /* the first obstacles that it ran into */
    uint32_t effort;                                  /* the nodes that it expanded */
} wits_local_result;

typedef struct wits_local_search wits_local_search;

/* NULL without memory. */
wits_local_search *wits_local_search_create(const wits_allocator *allocator);
void wits_local_search_destroy(wits_local_search *search, const wits_allocator *allocator);
/* With an aim, the way goes on from the best spot straight towards it, for as far as is clear. */
void wits_search_locally(wits_local_search *search, const wits_motion *motion,
                         const wits_local_query *query, wits_local_result *result);

#endif
