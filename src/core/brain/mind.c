/* The lifetime of minds, and their calls to the host. */
#include "core/brain/mind.h"

#include "core/brain/memories.h"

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
    WITS_RELEASE(brains->allocator, &brains->memories);
    WITS_RELEASE(brains->allocator, &brains->suspensions);
    WITS_RELEASE(brains->allocator, &brains->action_logs);
    WITS_RELEASE(brains->allocator, &brains->pending);
    WITS_RELEASE(brains->allocator, &brains->entry_set);
    wits_planner_release(&brains->planner, brains->allocator);
    wits_claims_release(&brains->claims, brains->allocator);
    wits_names_release(&brains->names);
}

bool wits_brains_reserve(wits_brains *brains, uint32_t slots) {
    return WITS_RESERVE(brains->allocator, &brains->minds, slots) &&
           WITS_RESERVE(brains->allocator, &brains->wake, slots);
}

/* A callback may add a machine in the middle of a transition, which reallocates both arrays. So
 * nothing may keep a pointer into them across a call to a script. */
bool wits_brains_reserve_for(wits_brains *brains, const wits_machine *machine) {
    return WITS_RESERVE(brains->allocator, &brains->pending, machine->activation_count) &&
           WITS_RESERVE(brains->allocator, &brains->entry_set, machine->activation_count);
}

static size_t size_of_mind(const wits_machine *machine) {
    return sizeof(wits_mind) + machine->local_count * sizeof(wits_local) +
           machine->activation_count * sizeof(wits_activation);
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
    WITS_ASSERT(!brains->minds.items[agent.slot]);
    return brains->minds.items[agent.slot] = wits_mind_allocate(brains, agent, machine);
}

void wits_history_clear(wits_mind *mind, wits_span history_locals) {
    for (uint32_t i = history_locals.begin; i < history_locals.end; i++) {
        wits_release(&mind->brains->scripts, mind->locals[i].saved.payload);
        mind->locals[i].saved = (wits_state_entry){0};
    }
}

/* Frees the mind and its history, but not what its activations, log and suspensions hold. */
void wits_mind_free(wits_mind *mind) {
    wits_machine *machine = mind->machine;
    wits_history_clear(mind, machine->history_locals);
    wits_free(mind->brains->allocator, mind, size_of_mind(machine));
    wits_machine_drop(machine);
}

static void release_activation(wits_mind *mind, const wits_activation *activation) {
    const wits_state *state = wits_state_of(mind, activation);
    for (uint32_t i = state->coroutine_locals.begin; i < state->coroutine_locals.end; i++)
        wits_coroutine_release(mind, &mind->locals[i].coroutine);
    for (uint32_t i = state->node_locals; i < state->sense_locals; i++)
        wits_release(&mind->brains->scripts, mind->locals[i].node.finding);
    wits_release(&mind->brains->scripts, activation->payload);
}

void wits_mind_destroy(wits_mind *mind) {
    wits_brains *brains = mind->brains;
    const wits_activation *activations = wits_activations(mind);
    for (uint32_t i = 0; i < mind->machine->activation_count; i++)
        if (activations[i].flags & WITS_ACTIVATION_PRESENT)
            release_activation(mind, &activations[i]);
    wits_suspensions_release(mind);
    wits_mind_forget_all(mind);
    wits_transition_log_release(&mind->log, brains->allocator);
    wits_action_log_release(mind);
    brains->minds.items[mind->agent.slot] = NULL;
    wits_mind_free(mind);
}

void wits_mind_wake(wits_mind *mind) {
    mind->rules_stable_until = mind->waits_stable_until = mind->trees_stable_until = 0;
    mind->brains->wake.items[mind->agent.slot] = 0;
}

void wits_mind_mark_despawned(wits_mind *mind) {
    mind->despawned = true;
}

void wits_mind_halt(wits_mind *mind) {
    const wits_world_interface *world = &mind->brains->world;
    mind->faulted = true;
    wits_forfeit_claims(mind);
    world->freeze(world->context, mind->agent.slot, true);
}

void wits_mind_fault(wits_mind *mind, wits_name state, const char *message) {
    const wits_scripts *scripts = &mind->brains->scripts;
    wits_mind_halt(mind);
    scripts->fault(scripts->host, mind->agent.slot, state, message);
}

void wits_mind_fault_no_memory(wits_mind *mind) {
    wits_mind_fault(mind, mind->last_leaf, "not enough memory");
}

bool wits_mind_amount(wits_mind *mind, const wits_activation *activation, wits_role role,
                      wits_amount amount, double *number) {
    wits_reply reply = {.number = amount.number};
    bool known = !amount.script ||
                 wits_mind_call(mind, activation,
                                &(wits_call){.role = role, .script = amount.script}, &reply);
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
    const wits_world_interface *world = &mind->brains->world;
    wits_status status = world->post(world->context, mind->agent, event, payload);
    if (status == WITS_NO_MEMORY) wits_mind_fault_no_memory(mind);
    if (status == WITS_OVER_LIMIT)
        wits_mind_fault(mind, mind->last_leaf, "too many events are waiting (see limits.events)");
}
