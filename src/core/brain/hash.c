#include "core/brain/hash.h"

#include "core/brain/memories.h"
#include "core/brain/mind.h"

static uint64_t hash_name(const wits_mind *mind, uint64_t hash, wits_name name) {
    return wits_hash(hash, wits_names_hash(&mind->brains->names, name));
}

/* Ranges are left out: they come from the scripts, and an edit to one is not yet a difference. */
static uint64_t hash_senses(const wits_sense *senses, const wits_local *locals, uint32_t count,
                            uint64_t hash) {
    for (uint32_t i = 0; i < count; i++) {
        if (!wits_sense_has_local(&senses[i])) continue;
        const wits_local *local = locals++;
        if (local->sense.duration) hash = wits_hash(hash, (uint64_t)local->sense.duration);
        if (senses[i].kind == WITS_SENSE_HELD && local->sense.seen)
            hash = wits_hash(hash, (uint64_t)local->sense.since);
    }
    return hash;
}

static uint64_t hash_coroutine(const wits_mind *mind, const wits_coroutine *coroutine,
                               uint64_t hash) {
    if (coroutine->phase == WITS_IDLE) return hash;
    hash = wits_hash(hash, coroutine->phase);
    if (coroutine->phase != WITS_WAITING) return hash;
    hash = hash_name(mind, wits_hash(hash, (uint64_t)coroutine->deadline), coroutine->event);
    const wits_awaited_sense *awaited = coroutine->awaited;
    return awaited ? hash_senses(awaited->senses, awaited->locals, awaited->size, hash) : hash;
}

static uint64_t hash_tree(const wits_mind *mind, const wits_state *state, uint64_t hash) {
    for (uint32_t i = 0; i < wits_span_length(state->nodes); i++) {
        const wits_local *local = &mind->locals[state->node_locals + i];
        if (!local->node.running) continue;
        hash = wits_hash(wits_hash(hash, i), (uint64_t)local->node.ticks);
        const wits_node *node = &mind->machine->nodes.items[state->nodes.begin + i];
        if (node->kind == WITS_NODE_LOOP) hash = wits_hash_number(hash, local->node.number);
        if (node->kind == WITS_NODE_PLAN) hash = wits_plan_node_hash(mind, node, local, hash);
    }
    return hash;
}

static uint64_t hash_activation(const wits_mind *mind, const wits_activation *activation,
                                uint64_t hash) {
    const wits_state *state = wits_state_of(mind, activation);
    hash = hash_name(mind, hash, state->name);
    hash = wits_hash(hash, activation->flags & (WITS_ACTIVATION_PRESENT | WITS_ACTIVATION_BROKEN));
    hash = wits_hash(hash, (uint64_t)wits_clock(mind, activation));
    for (uint32_t i = state->coroutine_locals.begin; i < state->coroutine_locals.end; i++)
        hash = hash_coroutine(mind, &mind->locals[i].coroutine, hash);
    hash = hash_tree(mind, state, hash);
    uint32_t senses = wits_span_length(state->senses);
    if (!senses) return hash;
    return hash_senses(&mind->machine->senses.items[state->senses.begin],
                       &mind->locals[state->sense_locals], senses, hash);
}

static uint64_t hash_cooldowns(const wits_mind *mind, uint64_t hash) {
    for (uint32_t i = 0; i < mind->machine->nodes.count; i++) {
        const wits_node *node = &mind->machine->nodes.items[i];
        if (node->kind == WITS_NODE_COOLDOWN &&
            mind->locals[node->local].cooldown_end > mind->brains->now)
            hash = wits_hash(wits_hash(hash, i), (uint64_t)mind->locals[node->local].cooldown_end);
    }
    return hash;
}

static uint64_t hash_history(const wits_mind *mind, uint64_t hash) {
    for (uint32_t i = mind->machine->history_locals.begin; i < mind->machine->history_locals.end;
         i++) {
        wits_state_index state = mind->locals[i].saved.state;
        if (state) hash = hash_name(mind, hash, wits_state_at(mind->machine, state)->name);
    }
    return hash;
}

uint64_t wits_mind_hash(const wits_mind *mind, uint64_t hash) {
    const wits_activation *activations = wits_activations(mind);
    hash = hash_name(mind, hash, mind->machine->name);
    for (uint32_t i = 0; i < mind->machine->activation_count; i++)
        if (activations[i].flags & WITS_ACTIVATION_PRESENT)
            hash = hash_activation(mind, &activations[i], hash);
    for (uint32_t i = 0; i < mind->suspension_count; i++)
        hash = hash_name(mind, hash,
                         wits_state_at(mind->machine, wits_suspension_at(mind, i)->top)->name);
    hash = wits_mind_hash_memories(mind, hash);
    return wits_hash(hash_cooldowns(mind, hash_history(mind, hash)), mind->faulted);
}

void wits_mind_each_payload(const wits_mind *mind, const wits_payload_visitor *visitor) {
    const wits_machine *machine = mind->machine;
    for (uint32_t i = 0; i < machine->activation_count; i++) {
        const wits_activation *activation = &wits_activations(mind)[i];
        if (!(activation->flags & WITS_ACTIVATION_PRESENT)) continue;
        const wits_state *state = wits_state_of(mind, activation);
        wits_visit_payload(
            visitor, (wits_payload){WITS_PAYLOAD_OF_STATE, state->name, 0, activation->payload});
        for (uint32_t node = 0; node < wits_span_length(state->nodes); node++) {
            const wits_local *local = &mind->locals[state->node_locals + node];
            if (!local->node.running) continue;
            wits_visit_payload(visitor, (wits_payload){WITS_PAYLOAD_FINDING, state->name, node,
                                                       local->node.finding});
        }
    }
    for (uint32_t i = machine->history_locals.begin, number = 0; i < machine->history_locals.end;
         i++) {
        wits_state_entry was = mind->locals[i].saved;
        if (!was.state) continue;
        wits_name state = wits_state_at(machine, was.state)->name;
        wits_visit_payload(visitor,
                           (wits_payload){WITS_PAYLOAD_REMEMBERED, state, number++, was.payload});
    }
}

bool wits_mind_suspended_order(const wits_mind *mind, uint32_t suspension, const void **order) {
    if (suspension >= mind->suspension_count) return false;
    *order = wits_suspension_at(mind, suspension)->order;
    return true;
}
