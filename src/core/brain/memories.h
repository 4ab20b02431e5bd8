/* What an agent remembers of those that it has seen, heard or been told about. */
#ifndef WITS_BRAIN_MEMORIES_H
#define WITS_BRAIN_MEMORIES_H

#include "core/brain/brain.h"

enum { WITS_MOST_MEMORIES = 32 }; /* for each of a machine's perceptions */

/* Awareness is a sum of many small steps, so comparisons forgive this much. */
#define WITS_AWARENESS_SLACK 1e-7

/* Somebody is in view in this tick. */
typedef struct wits_sighting {
    wits_handle agent;
    wits_vector position;
    float distance;
    uint32_t perception;
    double gain; /* of awareness */
} wits_sighting;

/* A noise or a word. */
typedef struct wits_news {
    uint32_t id;      /* whom it is about, or 0 */
    wits_value agent; /* the same, to the host; borrowed */
    wits_vector position;
    double awareness;
    wits_ticks time;
    wits_perceived_by by;
} wits_news;

/* Both are false without memory. Whoever is not among the sightings is now out of view. */
bool wits_mind_see(wits_mind *mind, const wits_sighting *sightings, uint32_t count);
bool wits_mind_learn(wits_mind *mind, const wits_news *news, uint32_t perception);
/* Makes sure that the next wits_mind_learn has the memory that it needs. */
bool wits_mind_reserve_memory(wits_mind *mind);
void wits_mind_forget(wits_mind *mind, uint32_t id);
void wits_mind_forget_all(wits_mind *mind);

/* Steps to the next memory, strongest first. Memories may change between calls. */
bool wits_mind_next_memory(const wits_mind *mind, wits_recalled *recalled);
#define WITS_BEFORE_MEMORIES ((wits_recalled){.memory.awareness = INFINITY})

/* For how many more ticks some memory is sure to stay that strong, with nobody in view. */
wits_ticks wits_mind_aware_for(const wits_mind *mind, double level);
/* Hands the memories over to the perceptions of the mind's new machine. */
void wits_mind_migrate_memories(wits_mind *mind, const wits_machine *old);
uint64_t wits_mind_hash_memories(const wits_mind *mind, uint64_t hash);

#endif
