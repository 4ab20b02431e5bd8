#include "core/brain/claims.h"

#include "core/base/assert.h"
#include "core/base/hash.h"

enum { FEWEST_BUCKETS = 16 };

static uint32_t home_of(const wits_claims *claims, wits_resource resource) {
    uint64_t key = (uint64_t)resource.words[0] << 32 | resource.words[1];
    return (uint32_t)wits_hash(resource.kind, key) & (claims->bucket_count - 1);
}

/* The resource's bucket, or the empty one where it would go. */
static wits_claimed *bucket_of(const wits_claims *claims, wits_resource resource) {
    uint32_t i = home_of(claims, resource);
    while (claims->buckets[i].first && !wits_same_resource(claims->buckets[i].resource, resource))
        i = (i + 1) & (claims->bucket_count - 1);
    return &claims->buckets[i];
}

/* Later entries move back into the gap, since a search stops at the first empty bucket. */
static void close_gap(wits_claims *claims, uint32_t gap) {
    uint32_t mask = claims->bucket_count - 1;
    for (uint32_t i = (gap + 1) & mask; claims->buckets[i].first; i = (i + 1) & mask) {
        uint32_t home = home_of(claims, claims->buckets[i].resource);
        if (((i - home) & mask) < ((i - gap) & mask)) continue;
        claims->buckets[gap] = claims->buckets[i];
        gap = i;
    }
    claims->buckets[gap] = (wits_claimed){0};
}

static bool reserve_bucket(wits_claims *claims, const wits_allocator *allocator) {
    uint32_t old_count = claims->bucket_count, count = old_count ? 2 * old_count : FEWEST_BUCKETS;
    if (claims->count < old_count / 2) return true;
    wits_claimed *old = claims->buckets, *buckets = wits_allocate(allocator, count * sizeof *old);
    if (!buckets) return false;
    claims->buckets = buckets;
    claims->bucket_count = count;
    for (uint32_t i = 0; i < old_count; i++)
        if (old[i].first) *bucket_of(claims, old[i].resource) = old[i];
    wits_free(allocator, old, old_count * sizeof *old);
    return true;
}

static bool reserve(wits_claims *claims, const wits_allocator *allocator, const wits_claim *claim) {
    return WITS_RESERVE(allocator, &claims->pool, (size_t)claims->count + 2) &&
           WITS_RESERVE(allocator, &claims->claimants, claim->holder.slot + 1) &&
           WITS_RESERVE(allocator, &claims->claimants, claim->scope.agent.slot + 1) &&
           reserve_bucket(claims, allocator);
}

static void append(wits_claim *pool, wits_claim_list list, uint32_t *first, uint32_t index) {
    if (!*first) *first = index;
    else pool[pool[*first].links[list].previous].links[list].next = index;
    pool[index].links[list].previous = pool[*first].links[list].previous;
    pool[*first].links[list].previous = index;
}

static void detach(wits_claim *pool, wits_claim_list list, uint32_t *first, uint32_t index) {
    uint32_t previous = pool[index].links[list].previous, next = pool[index].links[list].next;
    pool[next ? next : *first].links[list].previous = previous;
    if (index == *first) *first = next;
    else pool[previous].links[list].next = next;
}

static void count_capacity(wits_claimed *claimed, uint32_t capacity) {
    if (!claimed->at_capacity || capacity < claimed->capacity) {
        claimed->capacity = capacity;
        claimed->at_capacity = 0;
    }
    claimed->at_capacity += capacity == claimed->capacity;
}

static void recount_capacity(const wits_claims *claims, wits_claimed *claimed) {
    for (uint32_t i = claimed->first; i; i = wits_claims_next(claims, i, WITS_BY_RESOURCE))
        count_capacity(claimed, claims->pool.items[i].capacity);
}

static uint32_t insert(wits_claims *claims, wits_claim claim) {
    wits_claim *pool = claims->pool.items;
    wits_claimant *claimants = claims->claimants.items;
    wits_claimed *claimed = bucket_of(claims, claim.resource);
    claimed->holders += !wits_claims_held(claims, claim.resource, claim.holder.slot);
    claimed->resource = claim.resource;
    count_capacity(claimed, claim.capacity);

    uint32_t index = claims->free ? claims->free : claims->count + 1;
    claims->free = claims->free ? wits_claims_next(claims, index, WITS_BY_HOLDER) : 0;
    claims->count++;
    claimants[claim.holder.slot].held++;
    claim.serial = ++claims->serial;
    pool[index] = claim;
    append(pool, WITS_BY_RESOURCE, &claimed->first, index);
    append(pool, WITS_BY_HOLDER, &claimants[claim.holder.slot].first_held, index);
    if (claim.scope.agent.id)
        append(pool, WITS_BY_SCOPE, &claimants[claim.scope.agent.slot].first_scoped, index);
    return index;
}

static uint32_t find_duplicate(const wits_claims *claims, const wits_claim *claim) {
    uint32_t i = wits_claims_held(claims, claim->resource, claim->holder.slot);
    for (; i; i = wits_claims_next(claims, i, WITS_BY_HOLDER)) {
        const wits_claim *held = &claims->pool.items[i];
        if (wits_same_resource(held->resource, claim->resource) &&
            held->scope.agent.id == claim->scope.agent.id &&
            held->scope.state == claim->scope.state && held->scope.part == claim->scope.part)
            break;
    }
    return i;
}

static bool has_room(const wits_claims *claims, wits_resource resource, uint32_t slot,
                     uint32_t capacity) {
    if (!claims->count) return capacity > 0;
    const wits_claimed *claimed = bucket_of(claims, resource);
    if (claimed->first && claimed->capacity < capacity) capacity = claimed->capacity;
    return claimed->holders < capacity || wits_claims_held(claims, resource, slot);
}

wits_status wits_claims_add(wits_claims *claims, const wits_allocator *allocator, wits_claim claim,
                            wits_claim_id *id) {
    *id = (wits_claim_id){0};
    if (!has_room(claims, claim.resource, claim.holder.slot, claim.capacity)) return WITS_OK;
    uint32_t index = find_duplicate(claims, &claim);
    if (!index) {
        if (wits_claimant_at(claims, claim.holder.slot).held == WITS_MOST_CLAIMS)
            return WITS_OVER_LIMIT;
        if (!reserve(claims, allocator, &claim)) return WITS_NO_MEMORY;
        index = insert(claims, claim);
    }
    *id = (wits_claim_id){index, claims->pool.items[index].serial};
    return WITS_OK;
}

bool wits_claims_restore(wits_claims *claims, const wits_allocator *allocator, wits_claim claim) {
    if (!reserve(claims, allocator, &claim)) return false;
    claims->serial = claim.serial - 1;
    insert(claims, claim);
    return true;
}

void wits_claims_remove(wits_claims *claims, uint32_t index) {
    wits_claim *pool = claims->pool.items, claim = pool[index];
    WITS_ASSERT(claim.serial);
    wits_claimant *claimants = claims->claimants.items;
    wits_claimed *claimed = bucket_of(claims, claim.resource);
    detach(pool, WITS_BY_RESOURCE, &claimed->first, index);
    detach(pool, WITS_BY_HOLDER, &claimants[claim.holder.slot].first_held, index);
    if (claim.scope.agent.id)
        detach(pool, WITS_BY_SCOPE, &claimants[claim.scope.agent.slot].first_scoped, index);
    pool[index] = (wits_claim){.links[WITS_BY_HOLDER].next = claims->free};
    claims->free = index;
    claims->count--;
    claimants[claim.holder.slot].held--;

    if (!claimed->first) {
        close_gap(claims, (uint32_t)(claimed - claims->buckets));
        return;
    }
    claimed->holders -= !wits_claims_held(claims, claim.resource, claim.holder.slot);
    claimed->at_capacity -= claim.capacity == claimed->capacity;
    if (!claimed->at_capacity) recount_capacity(claims, claimed);
}

void wits_claims_release(wits_claims *claims, const wits_allocator *allocator) {
    WITS_RELEASE(allocator, &claims->pool);
    WITS_RELEASE(allocator, &claims->claimants);
    wits_free(allocator, claims->buckets, claims->bucket_count * sizeof *claims->buckets);
    *claims = (wits_claims){0};
}

bool wits_claims_exclude(const wits_claims *claims, wits_resource resource, uint32_t slot) {
    return !has_room(claims, resource, slot, UINT32_MAX);
}

uint32_t wits_claims_find(const wits_claims *claims, wits_claim_id id) {
    bool stands = id.serial && id.index < claims->pool.capacity &&
                  claims->pool.items[id.index].serial == id.serial;
    return stands ? id.index : 0;
}

uint32_t wits_claims_on(const wits_claims *claims, wits_resource resource) {
    return claims->count ? bucket_of(claims, resource)->first : 0;
}

/* Such a claim is on both lists, so walking them together takes as long as the shorter one. */
uint32_t wits_claims_held(const wits_claims *claims, wits_resource resource, uint32_t slot) {
    uint32_t held = wits_claimant_at(claims, slot).first_held;
    uint32_t on = held ? wits_claims_on(claims, resource) : 0;
    while (held && on) {
        if (wits_same_resource(claims->pool.items[held].resource, resource)) return held;
        if (claims->pool.items[on].holder.slot == slot) return on;
        held = wits_claims_next(claims, held, WITS_BY_HOLDER);
        on = wits_claims_next(claims, on, WITS_BY_RESOURCE);
    }
    return 0;
}
