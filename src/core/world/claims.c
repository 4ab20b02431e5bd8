#include "core/world/claims.h"

#include "core/base/hash.h"

/* Why nothing would end a claim that this agent now took or held; or NULL. */
static const char *inability_of(const wits_world *world, uint32_t slot) {
    const wits_mind *mind = wits_world_mind(world, slot);
    if (world->agents.items[slot].despawned) return "despawned";
    return mind && wits_mind_faulted(mind) ? "faulted" : NULL;
}

wits_status wits_world_claim(wits_world *world, uint32_t slot, wits_resource resource,
                             uint32_t capacity, wits_claim_id *id, const char **refusal) {
    wits_brains *brains = &world->brains;
    wits_claim claim = {.resource = resource,
                        .holder = wits_world_handle(world, slot),
                        .scope = wits_scope_of_call(brains),
                        .capacity = capacity};
    *refusal = resource.kind ? inability_of(world, slot) : "despawned";
    if (!*refusal && claim.scope.agent.id) *refusal = inability_of(world, claim.scope.agent.slot);
    if (*refusal) return WITS_OK;
    wits_status status = wits_claims_add(&brains->claims, brains->allocator, claim, id);
    if (!id->serial) *refusal = "taken";
    return status;
}

/* Slots and the numbers of names depend on what came before, so neither goes in. */
static uint64_t key_of(const wits_world *world, wits_resource resource) {
    if (resource.kind == WITS_RESOURCE_AGENT) return resource.agent.id;
    if (resource.kind == WITS_RESOURCE_NAME) return wits_names_hash(&world->tags, resource.name);
    return (uint64_t)resource.words[0] << 32 | resource.words[1];
}

static uint64_t hash_scope(const wits_world *world, wits_scope scope, uint64_t hash) {
    if (!scope.agent.id) return hash;
    const wits_machine *machine = wits_mind_machine(wits_world_mind(world, scope.agent.slot));
    wits_name state = wits_state_at(machine, scope.state)->name;
    hash = wits_hash(hash, (uint64_t)scope.agent.id << 32 | scope.part);
    return wits_hash(hash, wits_names_hash(&world->brains.names, state));
}

/* The next holder counts too, since scripts can see the order of a resource's claimants. */
uint64_t wits_world_hash_claim(const wits_world *world, uint32_t index, uint64_t hash) {
    const wits_claim *pool = world->brains.claims.pool.items, *claim = &pool[index];
    uint32_t next_holder = pool[claim->links[WITS_BY_RESOURCE].next].holder.id;
    hash = wits_hash(hash, (uint64_t)claim->holder.id << 32 | next_holder);
    hash = wits_hash(hash, (uint64_t)claim->capacity << 32 | claim->resource.kind);
    return hash_scope(world, claim->scope, wits_hash(hash, key_of(world, claim->resource)));
}

uint64_t wits_world_hash_claims(const wits_world *world, uint32_t slot, uint64_t hash) {
    const wits_claims *claims = &world->brains.claims;
    for (uint32_t i = wits_claimant_at(claims, slot).first_held; i;
         i = wits_claims_next(claims, i, WITS_BY_HOLDER))
        hash = wits_world_hash_claim(world, i, hash);
    return hash;
}

void wits_world_mark_claimed_names(wits_world *world) {
    const wits_claims *claims = &world->brains.claims;
    for (uint32_t i = 0; i < claims->pool.capacity; i++)
        if (claims->pool.items[i].resource.kind == WITS_RESOURCE_NAME)
            wits_names_mark(&world->tags, claims->pool.items[i].resource.name);
}
