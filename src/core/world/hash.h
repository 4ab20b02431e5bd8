/* One number for the state of a world. It reads names by their spelling and sums over unordered
 * sets, so it does not depend on slots, addresses or the order in which things were named. */
#ifndef WITS_WORLD_HASH_H
#define WITS_WORLD_HASH_H

#include "core/brain/hash.h"
#include "core/world/world.h"

/* These leave payloads to the host, which visits them with the functions below. */
uint64_t wits_world_hash(const wits_world *world);
uint64_t wits_world_hash_agent(const wits_world *world, uint32_t slot, uint64_t hash);
uint64_t wits_world_hash_timer(const wits_world *world, uint32_t index, uint64_t hash);

/* Those of an agent's states, trees and timers. */
void wits_world_each_payload(const wits_world *world, uint32_t slot,
                             const wits_payload_visitor *visitor);
void wits_world_each_queued_payload(const wits_world *world, const wits_payload_visitor *visitor);
/* The hash of where a payload is held. */
uint64_t wits_payload_key(const wits_world *world, const wits_payload *payload);

#endif
