/* Stops storms: events, spawns or edits that multiply as they cause each other, and so fill the
 * queue long before any one chain of them is too long.
 *
 * What waits when a drain begins is its generation 0, what that posts is generation 1, and so on.
 * Big honest work is wide and shallow, so only later generations are charged to the drain's budget.
 * Nothing is timed: a storm ends at the same event in every run. */
#ifndef WITS_WORLD_STORM_H
#define WITS_WORLD_STORM_H

#include "core/brain/brain.h"

enum { WITS_STORM_RELAYS = 8 };

/* A delivery that posted more: to an agent of which machine, in which state, and of what. */
typedef struct wits_relay {
    uint32_t machine;
    wits_name state, event; /* no event for a spawn, a despawn, a switch or an edit */
    uint8_t kind;
} wits_relay;

typedef struct wits_storm {
    uint32_t count; /* of storms in this step */

    /* The rest is about the drain under way. */
    uint32_t generation, left_in_generation;
    uint64_t budget, spent;
    uint32_t refusals; /* of posts, and of newcomers' spawns, that were past a limit */
    uint32_t last_id;  /* when it began: agents with later ids are its newcomers */
    bool at_newcomer;  /* the event being delivered is for one of them */
    bool stopped;
    wits_relay relays[WITS_STORM_RELAYS]; /* the suspects, all different */
    uint32_t relay_count;
} wits_storm;

#endif
