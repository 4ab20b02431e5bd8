/* Takes the selected transitions as one step: every exit, then every action, then every entry. A
 * script that fails on the way does not stop it, so the mind always ends in a valid set of
 * states. */
#include "core/brain/mind.h"

static wits_span activations_inside(const wits_mind *mind, wits_state_index domain) {
    wits_span activations = wits_state_at(mind->machine, domain)->activations;
    return (wits_span){activations.begin + 1, activations.end};
}

static wits_state_index next_top(const wits_mind *mind, const wits_pending_transition *transition) {
    if (transition->back) return wits_suspension_at(mind, mind->suspension_count - 1)->top;
    return wits_state_at(mind->machine, transition->to[0].state)->top;
}

static void prepare(wits_mind *mind, wits_pending_transition *transition) {
    if (transition->back && mind->suspension_count == 0) {
        wits_pending_transition initial = wits_initial_transition(mind);
        transition->to = initial.to;
        transition->to_count = initial.to_count;
        transition->back = false;
    }
    wits_span inside = activations_inside(mind, transition->domain);
    if (transition->domain == WITS_ROOT) {
        transition->from_leaf = mind->last_leaf;
        wits_top_save_history(mind, transition, next_top(mind, transition));
    } else {
        transition->from_leaf = wits_first_leaf(mind, inside);
        wits_history_save(mind, inside);
    }
    wits_entry_set_add_targets(mind, transition);
    wits_entry_set_add_defaults(mind, inside);
    transition->to_leaf =
        transition->back
            ? wits_first_leaf(mind,
                              wits_state_at(mind->machine, next_top(mind, transition))->activations)
            : wits_entry_set_first_leaf(mind, inside);
}

static void exit_sources(wits_mind *mind, wits_pending_transition transition) {
    if (transition.domain != WITS_ROOT) {
        wits_exit_states(mind, activations_inside(mind, transition.domain), transition.to_leaf,
                         transition.event);
        return;
    }
    wits_top_exit(mind, &transition, next_top(mind, &transition));
    if (transition.back) wits_suspension_resume(mind);
}

static void act(wits_mind *mind, wits_pending_transition transition) {
    if (!transition.edge || !transition.edge->action) return;
    wits_call call = {
        .role = WITS_ROLE_ACTION, .script = transition.edge->action, .payload = transition.payload};
    wits_mind_call(mind, &(wits_activation){.state = transition.source}, &call, NULL);
}

static void activate_entry_set(wits_mind *mind) {
    for (uint32_t i = 1; i < mind->machine->activation_count; i++)
        if (mind->brains->entry_set.items[i].state)
            wits_activate(mind, mind->brains->entry_set.items[i]);
    wits_states_changed(mind);
}

static void enter_targets(wits_mind *mind, wits_pending_transition transition) {
    wits_enter_states(mind, activations_inside(mind, transition.domain), transition.from_leaf,
                      transition.event);
    if (transition.domain == WITS_ROOT) wits_root_restart(mind);
}

void wits_mind_record(wits_mind *mind, wits_log_entry entry) {
    wits_brains *brains = mind->brains;
    entry.tick = brains->now;
    brains->transitions++;
    wits_transition_log_add(&mind->log, brains->allocator, brains->log_depth, entry);
    wits_mind_trace(mind, (wits_trace_record){.kind = WITS_TRACE_TRANSITION,
                                              .from = entry.from,
                                              .to = entry.to,
                                              .event = entry.event,
                                              .edge = entry.edge});
}

static void report(wits_mind *mind, wits_pending_transition transition) {
    uint16_t edge =
        transition.edge ? (uint16_t)(transition.edge - mind->machine->edges.items + 1) : 0;
    if (wits_has_target(&transition)) {
        wits_mind_record(mind, (wits_log_entry){.from = transition.from_leaf,
                                                .to = transition.to_leaf,
                                                .event = transition.event,
                                                .edge = edge});
    } else {
        wits_mind_trace(mind, (wits_trace_record){.kind = WITS_TRACE_HANDLED,
                                                  .state = mind->last_leaf,
                                                  .event = transition.event,
                                                  .edge = edge});
    }
}

static bool has_room_to_suspend(wits_mind *mind, const wits_pending_transition *transition) {
    if (transition->domain != WITS_ROOT || transition->to_count == 0 ||
        !wits_state_at(mind->machine, next_top(mind, transition))->interrupt)
        return true;
    return wits_suspensions_reserve(mind, mind->suspension_count + 1);
}

/* Scripts may reallocate the array, so each transition is fetched anew and passed by value. */
static wits_pending_transition pending_at(const wits_mind *mind, uint32_t index) {
    return mind->brains->pending.items[index];
}

static bool prepare_all(wits_mind *mind, bool *changes) {
    wits_entry_set_clear(mind);
    for (uint32_t i = 0; i < mind->brains->pending.count; i++) {
        wits_pending_transition *transition = &mind->brains->pending.items[i];
        if (!wits_has_target(transition)) continue;
        prepare(mind, transition);
        *changes = true;
        if (!has_room_to_suspend(mind, transition)) {
            wits_mind_fault_no_memory(mind);
            return false;
        }
    }
    return true;
}

static void execute(wits_mind *mind, uint32_t count, bool changes) {
    for (uint32_t i = count; i-- > 0;)
        if (wits_has_target(&mind->brains->pending.items[i]))
            exit_sources(mind, pending_at(mind, i));
    for (uint32_t i = 0; i < count; i++) act(mind, pending_at(mind, i));
    if (changes) activate_entry_set(mind);
    wits_settle_edge_claims(mind, count);
    for (uint32_t i = 0; i < count; i++)
        if (wits_has_target(&mind->brains->pending.items[i]))
            enter_targets(mind, pending_at(mind, i));
    for (uint32_t i = 0; i < count; i++) report(mind, pending_at(mind, i));
}

bool wits_take_transitions(wits_mind *mind) {
    wits_brains *brains = mind->brains;
    uint32_t count = brains->pending.count;
    bool changes = false;
    bool goes_ahead = count > 0 && wits_can_run(mind) &&
                      wits_loop_guard_step(mind, pending_at(mind, 0).event) &&
                      prepare_all(mind, &changes);
    if (goes_ahead) execute(mind, count, changes);
    for (uint32_t i = 0; i < count; i++)
        wits_release(&brains->scripts, pending_at(mind, i).payload);
    brains->pending.count = 0;
    return goes_ahead && changes;
}

void wits_mind_start(wits_mind *mind, wits_name state) {
    WITS_ASSERT(!mind->top);
    wits_destination chosen = {state, wits_machine_find(mind->machine, state)};
    wits_pending_transition transition =
        chosen.state ? (wits_pending_transition){.to = &chosen, .to_count = 1}
                     : wits_initial_transition(mind);
    wits_entry_set_clear(mind);
    wits_entry_set_add_targets(mind, &transition);
    wits_entry_set_add_defaults(mind, activations_inside(mind, WITS_ROOT));
    wits_activate(mind, (wits_state_entry){WITS_ROOT, 0});
    activate_entry_set(mind);
    enter_targets(mind, transition);
    wits_mind_trace(mind, (wits_trace_record){.kind = WITS_TRACE_START, .to = mind->last_leaf});
    wits_follow_instant_rules(mind);
}

void wits_mind_stop(wits_mind *mind) {
    if (!mind->top) return;
    wits_top_exit(mind, &(wits_pending_transition){0}, WITS_ROOT);
    wits_mind_trace(mind, (wits_trace_record){.kind = WITS_TRACE_DESPAWN, .from = mind->last_leaf});
}
