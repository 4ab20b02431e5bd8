/* Stops storms: events, spawns or edits that multiply as they cause each other, and so fill the
 * queue before any one chain is long enough for the loop guard.
 *
 * The events queued when a drain begins are generation 0, those that they post are generation 1,
 * and so on. Legitimate large jobs have many events but few generations, so only later generations
 * count against the drain's budget. No clock is read: a storm ends at the same event in every
 * run. */
#ifndef WITS_WORLD_STORM_H
#define WITS_WORLD_STORM_H

#include "core/world/events.h"

enum { WITS_STORM_SUSPECTS = 8 };

/* One step of a storm: an event whose delivery posted more, and the machine and state that got
 * it. */
typedef struct wits_storm_step {
    uint32_t machine;
    wits_name state, event; /* no event for a spawn, a despawn, a switch or an edit */
    uint8_t kind;
} wits_storm_step;

typedef struct wits_storm {
    uint32_t count; /* of storms in this step */

    /* The rest is about the drain under way. */
    uint32_t generation, left_in_generation;
    uint64_t budget, spent;
    uint32_t refusals; /* of posts, and of new agents' spawns, that were past a limit */
    uint32_t last_id;  /* when it began: agents with later ids are new */
    bool at_new_agent; /* the event being delivered is for one of them */
    bool stopped;
    wits_storm_step suspects[WITS_STORM_SUSPECTS]; /* the distinct steps seen near the end */
    uint32_t suspect_count;
} wits_storm;

void wits_storm_begin_drain(wits_world *world);
/* An entry has just left the queue. */
void wits_storm_advance(wits_world *world);
/* Has `deliver` deal with an event, and charges for what it posts. */
void wits_storm_deliver(wits_world *world, wits_event event,
                        void (*deliver)(wits_world *, wits_event));

#endif
