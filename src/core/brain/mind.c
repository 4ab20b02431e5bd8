/* The lifetime of minds, and their calls to the host. */
#include "core/brain/mind.h"

static bool name_event(wits_brains *brains, const char *text, wits_name *event) {
    uint32_t name;
    if (wits_names_add(&brains->names, text, strlen(text), &name) != WITS_OK) return false;
    *event = (wits_name)name;
    return true;
}

bool wits_brains_init(wits_brains *brains) {
    brains->names = wits_names_empty(brains->allocator, UINT16_MAX);
    return name_event(brains, "success", &brains->success) &&
           name_event(brains, "failure", &brains->failure);
}

void wits_brains_release(wits_brains *brains) {
    for (uint32_t slot = 0; slot < brains->minds.capacity; slot++)
        if (brains->minds.items[slot]) wits_mind_destroy(brains->minds.items[slot]);
    WITS_RELEASE(brains->allocator, &brains->minds);
    WITS_RELEASE(brains->allocator, &brains->wake);
    WITS_RELEASE(brains->allocator, &brains->moves);
    WITS_RELEASE(brains->allocator, &brains->plan);
    wits_names_release(&brains->names);
}

bool wits_brains_reserve(wits_brains *brains, uint32_t slots) {
    return WITS_RESERVE(brains->allocator, &brains->minds, slots) &&
           WITS_RESERVE(brains->allocator, &brains->wake, slots);
}

/* A callback may admit a machine in the middle of a transition, which moves both arrays: nothing
 * keeps a pointer into them across a call. */
bool wits_brains_reserve_for(wits_brains *brains, const wits_machine *machine) {
    return WITS_RESERVE(brains->allocator, &brains->moves, machine->frame_count) &&
           WITS_RESERVE(brains->allocator, &brains->plan, machine->frame_count);
}

static size_t size_of_mind(const wits_machine *machine) {
    return sizeof(wits_mind) + machine->cell_count * sizeof(wits_cell) +
           machine->frame_count * sizeof(wits_frame);
}

wits_mind *wits_mind_allocate(wits_brains *brains, wits_handle agent, wits_machine *machine) {
    wits_mind *mind = wits_allocate(brains->allocator, size_of_mind(machine));
    if (!mind) return NULL;
    mind->brains = brains;
    mind->machine = machine;
    mind->agent = agent;
    if (machine->references++ == 1 || agent.id < machine->lowest_id) machine->lowest_id = agent.id;
    return mind;
}

wits_mind *wits_mind_create(wits_brains *brains, wits_handle agent, wits_machine *machine) {
    return brains->minds.items[agent.slot] = wits_mind_allocate(brains, agent, machine);
}

void wits_mind_forget(wits_mind *mind, wits_span memory) {
    for (uint32_t i = memory.begin; i < memory.end; i++) {
        wits_release(&mind->brains->scripts, mind->cells[i].remembered.payload);
        mind->cells[i].remembered = (wits_placing){0};
    }
}

/* Frees the block and what it remembers, but not what its frames, journal and layers hold. */
void wits_mind_free(wits_mind *mind) {
    wits_machine *machine = mind->machine;
    wits_mind_forget(mind, machine->memory);
    wits_free(mind->brains->allocator, mind, size_of_mind(machine));
    wits_machine_drop(machine);
}

static void release_frame(wits_mind *mind, const wits_frame *frame) {
    const wits_state *state = wits_state_of(mind, frame);
    for (uint32_t i = state->routines.begin; i < state->routines.end; i++)
        wits_coroutine_release(mind, &mind->cells[i].routine);
    for (uint32_t i = state->node_cells; i < state->sense_cells; i++)
        wits_release(&mind->brains->scripts, mind->cells[i].node.finding);
    wits_release(&mind->brains->scripts, frame->payload);
}

void wits_mind_destroy(wits_mind *mind) {
    wits_brains *brains = mind->brains;
    const wits_frame *frames = wits_frames(mind);
    for (uint32_t i = 0; i < mind->machine->frame_count; i++)
        if (frames[i].flags & WITS_FRAME_PRESENT) release_frame(mind, &frames[i]);
    while (mind->layers.count) wits_layer_discard(mind, mind->layers.count - 1);
    WITS_RELEASE(brains->allocator, &mind->layers);
    wits_transition_log_release(&mind->journal, brains->allocator);
    brains->minds.items[mind->agent.slot] = NULL;
    wits_mind_free(mind);
}

void wits_mind_wake(wits_mind *mind) {
    mind->calm_until = mind->vigils_calm_until = 0;
    mind->brains->wake.items[mind->agent.slot] = 0;
}

void wits_mind_mark_despawned(wits_mind *mind) {
    mind->doomed = true;
}

void wits_mind_halt(wits_mind *mind) {
    const wits_world_interface *surroundings = &mind->brains->surroundings;
    mind->faulted = true;
    surroundings->freeze(surroundings->world, mind->agent.slot, true);
}

void wits_mind_fault(wits_mind *mind, wits_name state, const char *message) {
    const wits_scripts *scripts = &mind->brains->scripts;
    wits_mind_halt(mind);
    scripts->fault(scripts->host, mind->agent.slot, state, message);
}

void wits_mind_fault_no_memory(wits_mind *mind) {
    wits_mind_fault(mind, mind->last_leaf, "not enough memory");
}

bool wits_mind_amount(wits_mind *mind, const wits_frame *frame, wits_role role, wits_amount amount,
                      double *number) {
    wits_reply reply = {.number = amount.number};
    bool known =
        !amount.script ||
        wits_mind_call(mind, frame, &(wits_call){.role = role, .script = amount.script}, &reply);
    *number = reply.number;
    return known;
}

void wits_mind_trace(wits_mind *mind, wits_trace_record record) {
    const wits_brains *brains = mind->brains;
    if (!(brains->traced_kinds & 1U << record.kind)) return;
    record.slot = mind->agent.slot;
    if (!brains->scripts.on_trace(brains->scripts.host, &record)) wits_mind_halt(mind);
}

void wits_mind_post(wits_mind *mind, wits_name event, wits_value payload) {
    const wits_world_interface *surroundings = &mind->brains->surroundings;
    wits_status status = surroundings->post(surroundings->world, mind->agent, event, payload);
    if (status == WITS_NO_MEMORY) wits_mind_fault_no_memory(mind);
    if (status == WITS_OVER_LIMIT)
        wits_mind_fault(mind, mind->last_leaf, "too many events are waiting (see limits.events)");
}
