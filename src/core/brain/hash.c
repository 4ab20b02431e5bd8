#include "core/brain/hash.h"

#include "core/brain/mind.h"

static uint64_t hash_name(const wits_mind *mind, uint64_t hash, wits_name name) {
    return wits_hash(hash, wits_names_hash(&mind->brains->names, name));
}

/* Ranges are left out: they come from the scripts, and an edit to one is not yet a difference. */
static uint64_t hash_senses(const wits_sense *senses, const wits_cell *cells, uint32_t count,
                            uint64_t hash) {
    for (uint32_t i = 0; i < count; i++) {
        if (cells[i].sense.duration) hash = wits_hash(hash, (uint64_t)cells[i].sense.duration);
        if (senses[i].kind == WITS_SENSE_HELD && cells[i].sense.seen)
            hash = wits_hash(hash, (uint64_t)cells[i].sense.since);
    }
    return hash;
}

static uint64_t hash_routine(const wits_mind *mind, const wits_coroutine *routine, uint64_t hash) {
    if (routine->phase == WITS_IDLE) return hash;
    hash = wits_hash(hash, routine->phase);
    if (routine->phase != WITS_WAITING) return hash;
    hash = hash_name(mind, wits_hash(hash, (uint64_t)routine->deadline), routine->event);
    const wits_awaited_sense *awaited = routine->awaited;
    return awaited ? hash_senses(awaited->senses, awaited->cells, awaited->size, hash) : hash;
}

static uint64_t hash_tree(const wits_mind *mind, const wits_state *state, uint64_t hash) {
    for (uint32_t i = 0; i < wits_span_length(state->nodes); i++) {
        const wits_cell *cell = &mind->cells[state->node_cells + i];
        if (!cell->node.running) continue;
        hash = wits_hash(wits_hash(hash, i), (uint64_t)cell->node.ticks);
        if (mind->machine->nodes.items[state->nodes.begin + i].kind == WITS_NODE_LOOP)
            hash = wits_hash_number(hash, cell->node.number);
    }
    return hash;
}

static uint64_t hash_frame(const wits_mind *mind, const wits_frame *frame, uint64_t hash) {
    const wits_state *state = wits_state_of(mind, frame);
    hash = hash_name(mind, hash, state->name);
    hash = wits_hash(hash, frame->flags & (WITS_FRAME_PRESENT | WITS_FRAME_BROKEN));
    hash = wits_hash(hash, (uint64_t)wits_clock(mind, frame));
    for (uint32_t i = state->routines.begin; i < state->routines.end; i++)
        hash = hash_routine(mind, &mind->cells[i].routine, hash);
    hash = hash_tree(mind, state, hash);
    uint32_t senses = wits_span_length(state->senses);
    if (!senses) return hash;
    return hash_senses(&mind->machine->senses.items[state->senses.begin],
                       &mind->cells[state->sense_cells], senses, hash);
}

static uint64_t hash_cooldowns(const wits_mind *mind, uint64_t hash) {
    for (uint32_t i = 0; i < mind->machine->nodes.count; i++) {
        const wits_node *node = &mind->machine->nodes.items[i];
        if (node->kind == WITS_NODE_COOLDOWN && mind->cells[node->cell].cooled > mind->brains->now)
            hash = wits_hash(wits_hash(hash, i), (uint64_t)mind->cells[node->cell].cooled);
    }
    return hash;
}

static uint64_t hash_memory(const wits_mind *mind, uint64_t hash) {
    for (uint32_t i = mind->machine->memory.begin; i < mind->machine->memory.end; i++) {
        wits_state_index state = mind->cells[i].remembered.state;
        if (state) hash = hash_name(mind, hash, wits_state_at(mind->machine, state)->name);
    }
    return hash;
}

uint64_t wits_mind_hash(const wits_mind *mind, uint64_t hash) {
    const wits_frame *frames = wits_frames(mind);
    hash = hash_name(mind, hash, mind->machine->name);
    for (uint32_t i = 0; i < mind->machine->frame_count; i++)
        if (frames[i].flags & WITS_FRAME_PRESENT) hash = hash_frame(mind, &frames[i], hash);
    for (uint32_t i = 0; i < mind->layers.count; i++)
        hash = hash_name(mind, hash, wits_state_at(mind->machine, mind->layers.items[i].top)->name);
    return wits_hash(hash_cooldowns(mind, hash_memory(mind, hash)), mind->faulted);
}

void wits_mind_each_payload(const wits_mind *mind, const wits_payload_visitor *visitor) {
    const wits_machine *machine = mind->machine;
    for (uint32_t i = 0; i < machine->frame_count; i++) {
        const wits_frame *frame = &wits_frames(mind)[i];
        if (!(frame->flags & WITS_FRAME_PRESENT)) continue;
        const wits_state *state = wits_state_of(mind, frame);
        wits_visit_payload(visitor,
                           (wits_payload){WITS_PAYLOAD_OF_STATE, state->name, 0, frame->payload});
        for (uint32_t node = 0; node < wits_span_length(state->nodes); node++) {
            const wits_cell *cell = &mind->cells[state->node_cells + node];
            if (!cell->node.running) continue;
            wits_visit_payload(visitor, (wits_payload){WITS_PAYLOAD_FINDING, state->name, node,
                                                       cell->node.finding});
        }
    }
    for (uint32_t i = machine->memory.begin, number = 0; i < machine->memory.end; i++) {
        wits_placing was = mind->cells[i].remembered;
        if (!was.state) continue;
        wits_name state = wits_state_at(machine, was.state)->name;
        wits_visit_payload(visitor,
                           (wits_payload){WITS_PAYLOAD_REMEMBERED, state, number++, was.payload});
    }
}

bool wits_mind_suspended_order(const wits_mind *mind, uint32_t layer, const void **order) {
    if (layer >= mind->layers.count) return false;
    *order = mind->layers.items[layer].order;
    return true;
}
