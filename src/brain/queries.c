/* Questions about a mind. None changes it or calls a script. */
#include "brain/mind.h"

wits_machine *wits_mind_machine(const wits_mind *mind) {
    return mind->machine;
}

const wits_journal *wits_mind_journal(const wits_mind *mind) {
    return &mind->journal;
}

bool wits_mind_faulted(const wits_mind *mind) {
    return mind->faulted;
}

bool wits_mind_expects(const wits_mind *mind, wits_name event) {
    return wits_machine_names_event(wits_machine_latest(mind->machine), event) ||
           wits_routines_await(mind, event);
}

bool wits_mind_is_in(const wits_mind *mind, wits_state_index state) {
    const wits_frame *frame = wits_frame_of(mind, wits_state_at(mind->machine, state));
    return state && frame->state == state && frame->flags & WITS_FRAME_ACTIVE;
}

static const wits_frame *next_leaf(const wits_mind *mind, uint32_t *cursor) {
    const wits_frame *frames = wits_frames(mind);
    while (++*cursor < mind->machine->frame_count)
        if (wits_is_active_leaf(mind, &frames[*cursor])) return &frames[*cursor];
    return NULL;
}

wits_name wits_mind_next_leaf(const wits_mind *mind, uint32_t *cursor) {
    const wits_frame *leaf = next_leaf(mind, cursor);
    return leaf ? wits_state_of(mind, leaf)->name : 0;
}

wits_name wits_mind_state(const wits_mind *mind) {
    wits_name leaf = wits_mind_next_leaf(mind, &(uint32_t){0});
    return leaf ? leaf : mind->last_leaf;
}

wits_ticks wits_mind_time_in_state(const wits_mind *mind) {
    const wits_frame *leaf = next_leaf(mind, &(uint32_t){0});
    return leaf ? wits_clock(mind, leaf) : 0;
}

static uint64_t hash_name(const wits_mind *mind, uint64_t hash, wits_name name) {
    return wits_hash(hash, wits_names_hash(&mind->brains->names, name));
}

static uint64_t hash_frame(const wits_mind *mind, const wits_frame *frame, uint64_t hash) {
    const wits_state *state = wits_state_of(mind, frame);
    const wits_cell *cells = mind->cells;
    hash = hash_name(mind, hash, state->name);
    hash = wits_hash(hash, frame->flags & WITS_FRAME_PRESENT);
    hash = wits_hash(hash, (uint64_t)wits_clock(mind, frame));
    for (uint32_t i = state->routines.begin; i < state->routines.end; i++)
        if (cells[i].routine.phase == WITS_WAITING)
            hash = hash_name(mind, wits_hash(hash, (uint64_t)cells[i].routine.deadline),
                             cells[i].routine.event);
    for (uint32_t i = state->node_cells; i < state->sense_cells; i++)
        if (cells[i].node.running)
            hash = wits_hash(wits_hash(hash, i - state->node_cells), (uint64_t)cells[i].node.ticks);
    for (uint32_t i = 0; i < wits_span_length(state->senses); i++)
        if (cells[state->sense_cells + i].sense.duration)
            hash = wits_hash(hash, (uint64_t)cells[state->sense_cells + i].sense.duration);
    return hash;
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
    for (uint32_t i = 0; i < mind->machine->frame_count; i++)
        if (frames[i].flags & WITS_FRAME_PRESENT) hash = hash_frame(mind, &frames[i], hash);
    return wits_hash(hash_cooldowns(mind, hash_memory(mind, hash)), mind->faulted);
}
