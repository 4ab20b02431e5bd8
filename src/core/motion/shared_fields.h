/* One distance field serves all who have the same goal, class of radius and costs. A field is made
 * once the searches that they ask for would cost more than it does. Each body takes only the next
 * stretch of its way from it. */
#ifndef WITS_MOTION_SHARED_FIELDS_H
#define WITS_MOTION_SHARED_FIELDS_H

#include "core/motion/motion.h"
#include "core/nav/distances.h"

enum { WITS_MOST_SHARED_FIELDS = 8, WITS_DEMAND_BUCKETS = 256 };

typedef struct wits_shared_goal {
    wits_vector point; /* zero for an agent */
    uint32_t agent;    /* an id, or 0 */
    float radius;      /* as wits_class_of_radius gives it */
    uint64_t costs;    /* the hash of a cost table, whose number may be used again */
} wits_shared_goal;

/* The searches for one goal of late. */
typedef struct wits_demand {
    wits_shared_goal goal;
    uint64_t since, effort;
    uint32_t asked, answered;
    float farthest; /* of those who asked */
} wits_demand;

typedef struct wits_shared_field {
    wits_shared_goal goal;
    wits_distances *distances; /* kept for the next goal */
    wits_costs costs;          /* held, since the field goes on reading them */
    bool in_use;
    wits_vector origin;
    uint64_t level_version, made, used; /* the last two are ticks */
} wits_shared_field;

typedef struct wits_shared_fields {
    wits_shared_field fields[WITS_MOST_SHARED_FIELDS];
    wits_demand demands[WITS_DEMAND_BUCKETS]; /* by a hash of the goal */
} wits_shared_fields;

typedef struct wits_stretch {
    wits_path path;
    bool is_last; /* it leads all the way to the body's destination */
    float rest;   /* roughly the metres that are left after it */
} wits_stretch;

/* The level is NULL if it is going too. */
void wits_shared_fields_release(wits_shared_fields *shared, wits_level *level);

/* Retires fields that are out of date, and gives back the memory of those that have long been idle.
 */
void wits_shared_fields_tidy(wits_motion *motion);

/* The body has to wait for a search, or its search has taken that much more effort. */
void wits_note_demand(wits_motion *motion, uint32_t slot);
void wits_note_search(wits_motion *motion, uint32_t slot, uint32_t effort, bool finished);

/* WITS_PATH_UNFINISHED if a field for the body has yet to spread so far, and WITS_PATH_NO_WAY if
 * none is of use to it. */
wits_path_status wits_shared_stretch(wits_motion *motion, uint32_t slot, wits_stretch *stretch);
/* Follows WITS_PATH_UNFINISHED, and spends part of the tick's budget. */
void wits_spread_shared_field(wits_motion *motion, uint32_t slot);

#endif
