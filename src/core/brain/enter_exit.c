/* Entering and leaving states. */
#include "core/brain/mind.h"

static void save_history(wits_mind *mind, wits_state_index parent, const wits_state *history) {
    wits_span activations = wits_state_at(mind->machine, parent)->activations;
    wits_history_clear(mind, history->history_locals);
    for (uint32_t i = activations.begin + 1; i < activations.end; i++) {
        const wits_activation *activation = &wits_activations(mind)[i];
        if (!(activation->flags & WITS_ACTIVATION_PRESENT)) continue;
        if (history->history == WITS_HISTORY_SHALLOW &&
            wits_state_of(mind, activation)->parent != parent)
            continue;
        mind->locals[history->history_locals.begin + (i - activations.begin - 1)].saved =
            (wits_state_entry){activation->state,
                               wits_retain(&mind->brains->scripts, activation->payload)};
    }
}

/* Saves what is active into the history states of these states, which are about to exit. */
void wits_history_save(wits_mind *mind, wits_span activations) {
    const wits_machine *machine = mind->machine;
    for (uint32_t i = activations.begin; i < activations.end; i++) {
        wits_state_index parent = wits_activations(mind)[i].state;
        for (wits_state_index history = wits_state_at(machine, parent)->first_history; history;
             history = wits_state_at(machine, history)->next_sibling)
            save_history(mind, parent, wits_state_at(machine, history));
    }
}

void wits_exit_state(wits_mind *mind, wits_activation *activation, wits_name to, wits_name event) {
    WITS_ASSERT(activation->flags & WITS_ACTIVATION_PRESENT);
    const wits_state *state = wits_state_of(mind, activation);
    if (state->needs & WITS_NEEDS_TREE) wits_tree_abort(mind, activation);
    if (state->run)
        wits_coroutine_close(mind, activation,
                             &mind->locals[state->coroutine_locals.begin].coroutine, 0);
    if (state->exit && activation->flags & WITS_ACTIVATION_OPEN) {
        wits_call call = {
            .role = WITS_ROLE_EXIT, .script = state->exit, .leaf = to, .event = event};
        wits_mind_call(mind, activation, &call, NULL);
    }
    wits_end_scoped_claims(mind, activation->state, WITS_WHOLE_STATE);
    wits_release(&mind->brains->scripts, activation->payload);
    *activation = (wits_activation){0};
}

void wits_exit_states(wits_mind *mind, wits_span activations, wits_name to, wits_name event) {
    for (uint32_t i = activations.end; i-- > activations.begin;)
        if (wits_activations(mind)[i].flags & WITS_ACTIVATION_PRESENT)
            wits_exit_state(mind, &wits_activations(mind)[i], to, event);
}

/* Makes the state active; wits_enter_states then runs its code. */
void wits_activate(wits_mind *mind, wits_state_entry entry) {
    const wits_state *state = wits_state_at(mind->machine, entry.state);
    WITS_ASSERT(!(wits_activation_of(mind, state)->flags & WITS_ACTIVATION_PRESENT));
    *wits_activation_of(mind, state) = (wits_activation){
        .state = entry.state,
        .flags = WITS_ACTIVATION_ACTIVE,
        .entered = mind->brains->now,
        .payload = wits_retain(&mind->brains->scripts, entry.payload),
        .stamp = ++mind->brains->stamp,
    };
    memset(&mind->locals[state->coroutine_locals.begin], 0,
           (state->locals_end - state->coroutine_locals.begin) * sizeof(wits_local));
}

static bool arm_senses(wits_mind *mind, const wits_activation *activation) {
    const wits_state *state = wits_state_of(mind, activation);
    return !wits_span_length(state->senses) ||
           wits_senses_arm(mind, activation, &mind->machine->senses.items[state->senses.begin],
                           &mind->locals[state->sense_locals], wits_span_length(state->senses));
}

static void enter(wits_mind *mind, wits_activation *activation, wits_name from, wits_name event) {
    const wits_state *state = wits_state_of(mind, activation);
    activation->flags |= WITS_ACTIVATION_OPEN;
    wits_call call = {.role = WITS_ROLE_ENTER,
                      .script = state->enter,
                      .payload = activation->payload,
                      .leaf = from,
                      .event = event};
    if ((state->enter && !wits_mind_call(mind, activation, &call, NULL)) ||
        !arm_senses(mind, activation)) {
        activation->flags |= WITS_ACTIVATION_BROKEN;
    } else if (state->run && !mind->despawned) {
        wits_coroutine *coroutine = &mind->locals[state->coroutine_locals.begin].coroutine;
        coroutine->role = WITS_ROLE_RUN;
        wits_coroutine_start(mind, activation, coroutine, state->run, activation->payload);
    }
}

void wits_enter_states(wits_mind *mind, wits_span activations, wits_name from, wits_name event) {
    for (uint32_t i = activations.begin; i < activations.end; i++) {
        wits_activation *activation = &wits_activations(mind)[i];
        if ((activation->flags & (WITS_ACTIVATION_ACTIVE | WITS_ACTIVATION_OPEN)) ==
            WITS_ACTIVATION_ACTIVE)
            enter(mind, activation, from, event);
    }
}

/* The machine's own rules apply in every state, so their clock is the top-level state's. */
void wits_root_restart(wits_mind *mind) {
    wits_activation *root = wits_activations(mind);
    root->entered = wits_activation_of(mind, wits_state_at(mind->machine, mind->top))->entered;
    if (!arm_senses(mind, root)) root->flags |= WITS_ACTIVATION_BROKEN;
}

wits_name wits_first_leaf(const wits_mind *mind, wits_span activations) {
    for (uint32_t i = activations.begin; i < activations.end; i++) {
        const wits_state *state = wits_state_of(mind, &wits_activations(mind)[i]);
        if (!state->first_child) return state->name;
    }
    return 0;
}

/* Brings what is derived from the active states up to date. */
void wits_states_changed(wits_mind *mind) {
    const wits_activation *activations = wits_activations(mind);
    mind->needs = 0;
    for (uint32_t i = 0; i < mind->machine->activation_count; i++) {
        if (!(activations[i].flags & WITS_ACTIVATION_ACTIVE)) continue;
        const wits_state *state = wits_state_of(mind, &activations[i]);
        WITS_ASSERT(!state->parent || wits_mind_is_in(mind, state->parent));
        mind->needs |= state->needs;
        mind->top = state->top;
    }
    mind->last_leaf = wits_mind_state(mind);
    wits_mind_wake(mind);
}
