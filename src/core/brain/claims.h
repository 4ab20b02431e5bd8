/* Who has claimed what. A claim is on three lists, so that it can end with its resource, its holder
 * or its scope without a search. Nothing here calls a script. */
#ifndef WITS_BRAIN_CLAIMS_H
#define WITS_BRAIN_CLAIMS_H

#include "core/brain/machine.h"
#include "core/brain/resource.h"

enum { WITS_MOST_CLAIMS = 4096 };
#define WITS_LIMIT_OF_CLAIMS "4096 claims that one agent holds"

/* The state or tree node with which a claim ends. */
typedef struct wits_scope {
    wits_handle agent; /* nobody, for a claim that no brain took */
    wits_state_index state;
    uint32_t part; /* one of those below; or from 1, the state's local for an action or a node */
} wits_scope;

#define WITS_WHOLE_STATE 0U
#define WITS_EDGE_OF_STATE UINT32_MAX /* only while an edge is being chosen and taken */

typedef enum wits_claim_list {
    WITS_BY_RESOURCE,
    WITS_BY_HOLDER,
    WITS_BY_SCOPE, /* that is, by the scope's agent */
    WITS_CLAIM_LISTS
} wits_claim_list;

typedef struct wits_claim {
    uint64_t serial; /* 0 while this entry of the pool is free */
    wits_resource resource;
    wits_handle holder;
    wits_scope scope;
    uint32_t capacity;
    /* Oldest first. `next` ends with 0, and the first claim's `previous` is the last. */
    struct {
        uint32_t previous, next;
    } links[WITS_CLAIM_LISTS];
} wits_claim;

/* Identifies one claim, even after its entry in the pool is reused. */
typedef struct wits_claim_id {
    uint32_t index;
    uint64_t serial;
} wits_claim_id;

/* A resource that has claims. */
typedef struct wits_claimed {
    wits_resource resource;
    uint32_t first;       /* 0 for an empty bucket */
    uint32_t holders;     /* an agent with several claims counts once */
    uint32_t capacity;    /* the least of its claims' */
    uint32_t at_capacity; /* how many of them have that one */
} wits_claimed;

typedef struct wits_claimant {
    uint32_t first_held, first_scoped, held;
} wits_claimant;

typedef struct wits_claims {
    WITS_ARRAY(wits_claim) pool;         /* the first is never used */
    WITS_ARRAY(wits_claimant) claimants; /* by slot */
    wits_claimed *buckets;               /* a hash table with linear probing */
    uint32_t bucket_count, count, free;
    uint64_t serial;
} wits_claims;

/* Reads the claim's resource, holder, scope and capacity. If the holder has that claim in that
 * scope already, `id` is the same again. Its serial is 0 when there is no room for the holder. */
wits_status wits_claims_add(wits_claims *claims, const wits_allocator *allocator, wits_claim claim,
                            wits_claim_id *id);
/* Adds a claim that was granted before a save, room or no room. False without memory. */
bool wits_claims_restore(wits_claims *claims, const wits_allocator *allocator, wits_claim claim);
void wits_claims_remove(wits_claims *claims, uint32_t index);
void wits_claims_release(wits_claims *claims, const wits_allocator *allocator);

/* Whether others' claims leave no room for the agent in that slot. */
bool wits_claims_exclude(const wits_claims *claims, wits_resource resource, uint32_t slot);

/* Each of these gives an index into the pool, or 0 for none. */
uint32_t wits_claims_find(const wits_claims *claims, wits_claim_id id);
uint32_t wits_claims_on(const wits_claims *claims, wits_resource resource);
/* The oldest of the agent's claims on that resource. */
uint32_t wits_claims_held(const wits_claims *claims, wits_resource resource, uint32_t slot);

/* A number that is not negative, rounded down. */
static inline uint32_t wits_capacity_of(double number) {
    return number < UINT32_MAX ? (uint32_t)number : UINT32_MAX;
}

static inline wits_claimant wits_claimant_at(const wits_claims *claims, uint32_t slot) {
    return slot < claims->claimants.capacity ? claims->claimants.items[slot] : (wits_claimant){0};
}

static inline uint32_t wits_claims_next(const wits_claims *claims, uint32_t index,
                                        wits_claim_list list) {
    return claims->pool.items[index].links[list].next;
}

#endif
