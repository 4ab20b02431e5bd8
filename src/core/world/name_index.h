/* Agents' names, and a hash table that finds the oldest living agent with one. Unlike wits_names it
 * forgets a name with its agent, so a game may go on making up names for ever. */
#ifndef WITS_WORLD_NAME_INDEX_H
#define WITS_WORLD_NAME_INDEX_H

#include "core/base/handle.h"
#include "core/base/memory.h"

/* Each bucket is a circular list of these, oldest first. */
typedef struct wits_name_entry {
    char *text; /* ends with a zero, and may hold others; NULL for an agent with no name */
    size_t length;
    uint32_t previous, next; /* slots */
} wits_name_entry;

typedef struct wits_name_index {
    WITS_ARRAY(wits_name_entry) entries; /* by slot */
    uint32_t *buckets, bucket_count;     /* slot + 1 */
} wits_name_index;

/* Copies the name. False when there is no memory. */
bool wits_name_index_add(wits_name_index *index, const wits_allocator *allocator, uint32_t slot,
                         const char *text, size_t length);
/* A despawned agent is hidden from searches at once, and removed after its exits have run. */
void wits_name_index_hide(wits_name_index *index, uint32_t slot);
void wits_name_index_remove(wits_name_index *index, const wits_allocator *allocator, uint32_t slot);
/* A slot, or WITS_NO_SLOT. */
uint32_t wits_name_index_find(const wits_name_index *index, const char *text, size_t length);
void wits_name_index_release(wits_name_index *index, const wits_allocator *allocator);

static inline const char *wits_name_index_text(const wits_name_index *index, uint32_t slot) {
    return slot < index->entries.capacity ? index->entries.items[slot].text : NULL;
}

#endif
