/* Ties claims to the states and tree nodes that took them, and ends them with those. */
#include "core/brain/mind.h"

static wits_claim *claim_at(const wits_brains *brains, uint32_t index) {
    return &brains->claims.pool.items[index];
}

static uint32_t first_scoped(const wits_mind *mind) {
    return wits_claimant_at(&mind->brains->claims, mind->agent.slot).first_scoped;
}

static uint32_t next_scoped(const wits_mind *mind, uint32_t index) {
    return wits_claims_next(&mind->brains->claims, index, WITS_BY_SCOPE);
}

wits_scope wits_scope_of_call(const wits_brains *brains) {
    const wits_call *call = brains->call;
    if (!call) return (wits_scope){0};
    wits_scope scope = {brains->minds.items[call->slot]->agent, call->state_index,
                        WITS_WHOLE_STATE};
    if (call->role == WITS_ROLE_GUARD || call->role == WITS_ROLE_ACTION)
        scope.part = WITS_EDGE_OF_STATE;
    if (call->role == WITS_ROLE_LEAF || call->role == WITS_ROLE_CLOSE) scope.part = call->part;
    return scope;
}

void wits_end_scoped_claims(wits_mind *mind, wits_state_index state, uint32_t part) {
    for (uint32_t i = first_scoped(mind), next; i; i = next) {
        next = next_scoped(mind, i);
        wits_scope scope = claim_at(mind->brains, i)->scope;
        if (scope.state == state && scope.part == part)
            wits_claims_remove(&mind->brains->claims, i);
    }
}

static bool is_present(const wits_mind *mind, wits_state_index state) {
    const wits_activation *activation =
        wits_activation_of(mind, wits_state_at(mind->machine, state));
    return activation->state == state && activation->flags & WITS_ACTIVATION_PRESENT;
}

/* The state in which the transition that was taken from `source` has ended. */
static wits_state_index destination_from(const wits_mind *mind, wits_state_index source,
                                         uint32_t taken) {
    for (uint32_t i = 0; i < taken; i++) {
        const wits_pending_transition *transition = &mind->brains->pending.items[i];
        if (transition->source != source || !wits_has_target(transition)) continue;
        if (transition->back) return mind->top;
        const wits_state *target = wits_state_at(mind->machine, transition->to[0].state);
        return target->history ? target->parent : transition->to[0].state;
    }
    return source;
}

void wits_settle_edge_claims(wits_mind *mind, uint32_t taken) {
    for (uint32_t i = first_scoped(mind), next; i; i = next) {
        next = next_scoped(mind, i);
        wits_claim *claim = claim_at(mind->brains, i);
        if (claim->scope.part != WITS_EDGE_OF_STATE) continue;
        claim->scope.state = destination_from(mind, claim->scope.state, taken);
        claim->scope.part = WITS_WHOLE_STATE;
        if (!is_present(mind, claim->scope.state)) wits_claims_remove(&mind->brains->claims, i);
    }
}

void wits_migrate_claims(const wits_mind *old) {
    for (uint32_t i = first_scoped(old); i; i = next_scoped(old, i)) {
        wits_scope *scope = &claim_at(old->brains, i)->scope;
        scope->state = wits_state_at(old->machine, scope->state)->successor;
    }
}

void wits_end_claims_of(wits_brains *brains, uint32_t slot) {
    wits_claims *claims = &brains->claims;
    for (uint32_t i; (i = wits_claimant_at(claims, slot).first_held);)
        wits_claims_remove(claims, i);
    for (uint32_t i; (i = wits_claimant_at(claims, slot).first_scoped);)
        wits_claims_remove(claims, i);
}

void wits_end_claims_on(wits_brains *brains, wits_handle agent) {
    for (uint32_t i; (i = wits_claims_on(&brains->claims, wits_agent_resource(agent)));) {
        wits_mind *holder = brains->minds.items[claim_at(brains, i)->holder.slot];
        if (holder) wits_mind_wake(holder); /* a `claim` node must abort its child */
        wits_claims_remove(&brains->claims, i);
    }
}

/* A state that loses a claim must start again when a reload resumes the agent, to take it anew. */
void wits_forfeit_claims(wits_mind *mind) {
    for (uint32_t i = first_scoped(mind); i; i = next_scoped(mind, i)) {
        wits_state_index state = claim_at(mind->brains, i)->scope.state;
        if (is_present(mind, state))
            wits_activation_of(mind, wits_state_at(mind->machine, state))->flags |=
                WITS_ACTIVATION_BROKEN;
    }
    wits_end_claims_of(mind->brains, mind->agent.slot);
}

static bool take(wits_mind *mind, wits_claim claim) {
    wits_claim_id id;
    wits_status status =
        wits_claims_add(&mind->brains->claims, mind->brains->allocator, claim, &id);
    if (status == WITS_NO_MEMORY) wits_mind_fault_no_memory(mind);
    if (status == WITS_OVER_LIMIT)
        wits_mind_fault(mind, mind->last_leaf, "past the limit of " WITS_LIMIT_OF_CLAIMS);
    return id.serial != 0;
}

bool wits_claim_node_start(wits_mind *mind, const wits_activation *activation,
                           const wits_node *node, wits_local *local) {
    wits_call call = {.role = WITS_ROLE_RESOURCE, .script = node->script};
    wits_reply reply;
    if (!wits_mind_call(mind, activation, &call, &reply)) return false;
    local->node.finding = reply.value;
    wits_claim claim = {
        .resource = reply.resource,
        .holder = mind->agent,
        .scope = {mind->agent, activation->state, wits_part_of(mind, activation, local)},
        .capacity = wits_capacity_of(local->node.number)};
    bool granted = reply.resource.kind && wits_can_run(mind) && take(mind, claim);
    if (wits_is_probed(mind))
        mind->brains->scripts.probe(
            mind->brains->scripts.host,
            &(wits_reasoning){.slot = mind->agent.slot,
                              .outcome = granted ? WITS_PROBE_HOLDS : WITS_PROBE_FAILS,
                              .node = node,
                              .finding = reply.value});
    return granted;
}

bool wits_claim_node_holds(const wits_mind *mind, const wits_activation *activation,
                           const wits_local *local) {
    uint32_t part = wits_part_of(mind, activation, local);
    for (uint32_t i = first_scoped(mind); i; i = next_scoped(mind, i)) {
        wits_scope scope = claim_at(mind->brains, i)->scope;
        if (scope.state == activation->state && scope.part == part) return true;
    }
    return false;
}
