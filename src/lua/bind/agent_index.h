/* Finds an agent's slot from the address of its table, so that the table needs no hidden field. */
#ifndef WITS_BIND_AGENT_INDEX_H
#define WITS_BIND_AGENT_INDEX_H

#include "core/world/world.h"

typedef struct wits_agent_index {
    WITS_ARRAY(const void *) tables; /* by slot */
    uint32_t *buckets, bucket_count; /* slot + 1 */
} wits_agent_index;

bool wits_agent_index_reserve(wits_agent_index *index, const wits_allocator *allocator,
                              uint32_t slot);
void wits_agent_index_add(wits_agent_index *index, const void *table, uint32_t slot);
void wits_agent_index_remove(wits_agent_index *index, uint32_t slot);
uint32_t wits_agent_index_find(const wits_agent_index *index, const void *table);
void wits_agent_index_release(wits_agent_index *index, const wits_allocator *allocator);

#endif
