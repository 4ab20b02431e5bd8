/* Claims as a world's scripts take them, and their part in its hash and its names. */
#ifndef WITS_WORLD_CLAIMS_H
#define WITS_WORLD_CLAIMS_H

#include "core/world/world.h"

/* Takes a claim in the scope of the callback under way. If that is refused, `refusal` says why:
 * "taken", "despawned" or "faulted". Otherwise it is NULL. */
wits_status wits_world_claim(wits_world *world, uint32_t slot, wits_resource resource,
                             uint32_t capacity, wits_claim_id *id, const char **refusal);

uint64_t wits_world_hash_claim(const wits_world *world, uint32_t index, uint64_t hash);
/* Of those that the agent holds. */
uint64_t wits_world_hash_claims(const wits_world *world, uint32_t slot, uint64_t hash);
void wits_world_mark_claimed_names(wits_world *world);

static inline wits_resource wits_world_cell_resource(const wits_world *world, wits_vector point) {
    wits_cell cell = wits_cell_at(world->level->cell, point);
    return wits_cell_resource(cell.column, cell.row);
}

#endif
