/* Agents' names, and a hash table that finds the oldest agent with one. Unlike wits_names it
 * forgets, so a game may go on making up names for ever. */
#ifndef WITS_API_NATIVE_ROLL_H
#define WITS_API_NATIVE_ROLL_H

#include "core/world/world.h"

/* Each bucket is a ring of these, oldest first. */
typedef struct wits_enrolment {
    char *name;
    uint32_t previous, next; /* slots */
} wits_enrolment;

typedef struct wits_roll {
    WITS_ARRAY(wits_enrolment) entries; /* by slot */
    uint32_t *buckets, bucket_count;    /* slot + 1 */
} wits_roll;

/* Names the agent that is about to be spawned into the slot. False when there is no memory. */
bool wits_roll_add(wits_roll *roll, const wits_world *world, uint32_t slot, const char *name);
void wits_roll_remove(wits_roll *roll, const wits_allocator *allocator, uint32_t slot);
uint32_t wits_roll_find(const wits_roll *roll, const wits_world *world, const char *name);
void wits_roll_release(wits_roll *roll, const wits_allocator *allocator);

static inline char *wits_roll_name(const wits_roll *roll, uint32_t slot) {
    return slot < roll->entries.capacity ? roll->entries.items[slot].name : NULL;
}

#endif
