/* Moves a mind from a machine to its replacement, disturbing as little as it can. States that are
 * gone or must restart exit under the old code; what is new or restarted enters under the new. */
#include "core/brain/swap.h"

#include "core/brain/memories.h"
#include "core/brain/perception.h"

void wits_machine_prepare_swap(wits_machine *machine) {
    WITS_ASSERT(machine->replacement && !machine->superseded);
    wits_machine *new = machine->replacement;
    machine->superseded = true;
    new->references++;
    new->lowest_id = machine->lowest_id;
    for (uint32_t i = 1; i < new->states.count; i++) {
        wits_state *after = &new->states.items[i];
        if (after->former >= machine->states.count) after->former = 0;
        if (!after->former) continue;
        wits_state *before = &machine->states.items[after->former];
        if (!before->history != !after->history) continue;
        before->successor = (wits_state_index)i;
        if (after->restart != WITS_RESTART_TASKS && !wits_have_same_shape(machine, before, after))
            after->restart = WITS_RESTART;
    }
}

/* Each state on the interrupt stack needs a top-level state of its own in the new machine, which is
 * an interrupt only if the old one was. */
static bool can_stack(const wits_swap *change, const wits_state *before, wits_state_index top) {
    const wits_state *after = wits_state_at(change->new->machine, top);
    return after->interrupt == before->interrupt &&
           !change->new->brains->entry_set.items[after->activations.begin].state;
}

/* Adds to the entry set the states under `old_top` that still exist. Leaves go first, so that a
 * leaf with a new parent stays active. They must all be in one top-level state; returns which, or 0
 * if there are none. */
static wits_state_index add_survivors(const wits_swap *change, wits_state_index old_top,
                                      bool stacked) {
    const wits_state *suspension = wits_state_at(change->old->machine, old_top);
    wits_state_index top = 0;
    for (uint32_t i = suspension->activations.end; i-- > suspension->activations.begin;) {
        const wits_activation *activation = &wits_activations(change->old)[i];
        const wits_state *before = wits_state_of(change->old, activation);
        const wits_state *after = wits_successor_of(change, before);
        bool belongs =
            top ? after->top == top : !stacked || can_stack(change, suspension, after->top);
        if (!before->successor || !belongs ||
            !wits_entry_set_add(change->new, (wits_state_entry){before->successor, 0}, WITS_ROOT))
            continue;
        change->new->brains->entry_set.items[after->activations.begin].payload =
            activation->payload;
        top = after->top;
    }
    return top;
}

/* Suspended states stay only while there is still an interrupt on top of them. */
static void compute_entry_set(wits_swap *change) {
    const wits_mind *old = change->old, *new = change->new;
    wits_entry_set_clear(new);
    change->top = old->suspension_count ? add_survivors(change, old->top, true) : 0;
    for (uint32_t i = old->suspension_count; i-- > 0;) {
        wits_suspension *suspension = wits_suspension_at(old, i);
        suspension->next_top = change->top ? add_survivors(change, suspension->top, true) : 0;
    }
    if (!change->top) change->top = add_survivors(change, old->top, false);
    if (!change->top) {
        wits_pending_transition initial = wits_initial_transition(new);
        wits_entry_set_add_targets(new, &initial);
        change->top = wits_state_at(new->machine, initial.to[0].state)->top;
    }
    wits_entry_set_add_defaults(new, (wits_span){1, new->machine->activation_count});
}

static void activate_entry_set(const wits_swap *change) {
    wits_mind *new = change->new;
    for (uint32_t i = 0; i < new->machine->activation_count; i++) {
        wits_state_entry entry = new->brains->entry_set.items[i];
        if (i > 0 && !entry.state) continue;
        wits_activate(new, entry);
        if (i == 0 || wits_state_at(new->machine, entry.state)->top == change->top) continue;
        wits_activations(new)[i].flags = WITS_ACTIVATION_SUSPENDED;
        wits_activations(new)[i].entered = 0;
    }
}

/* The activation in the new mind that continues an old one, or NULL if its state is left for
 * good. */
static wits_activation *successor_activation(const wits_swap *change,
                                             const wits_activation *activation) {
    const wits_state *before = wits_state_of(change->old, activation);
    wits_activation *successor = wits_activation_of(change->new, wits_successor_of(change, before));
    bool survives =
        !activation->state || (before->successor && successor->state == before->successor);
    return survives && successor->flags & activation->flags & WITS_ACTIVATION_PRESENT ? successor
                                                                                      : NULL;
}

static bool must_restart(const wits_swap *change, const wits_activation *activation) {
    const wits_state *before = wits_state_of(change->old, activation);
    wits_restart restart = wits_successor_of(change, before)->restart;
    if (restart == WITS_RESTART || (change->resumes && activation->flags & WITS_ACTIVATION_BROKEN))
        return true;
    if (restart != WITS_RESTART_IF_WAITING) return false;
    for (uint32_t i = before->coroutine_locals.begin; i < before->coroutine_locals.end; i++)
        if (change->old->locals[i].coroutine.phase == WITS_WAITING) return true;
    return false;
}

static wits_name first_leaf_left(const wits_swap *change, bool restarts_too) {
    for (uint32_t i = 1; i < change->old->machine->activation_count; i++) {
        const wits_activation *activation = &wits_activations(change->old)[i];
        if (wits_is_active_leaf(change->old, activation) &&
            (!successor_activation(change, activation) ||
             (restarts_too && must_restart(change, activation))))
            return wits_state_of(change->old, activation)->name;
    }
    return 0;
}

static wits_name first_leaf_entered(const wits_swap *change, bool restarts_too) {
    const wits_mind *old = change->old, *new = change->new;
    for (uint32_t i = 1; i < new->machine->activation_count; i++) {
        if (!wits_is_active_leaf(new, &wits_activations(new)[i])) continue;
        const wits_state *after = wits_state_of(new, &wits_activations(new)[i]);
        if (!wits_mind_is_in(old, after->former)) return after->name;
        const wits_activation *activation =
            wits_activation_of(old, wits_state_at(old->machine, after->former));
        if (restarts_too && must_restart(change, activation)) return after->name;
    }
    return 0;
}

/* Sets `from` and `to`. True if the active states change, and false if they only restart. */
static bool name_leaves(wits_swap *change) {
    bool changes_state = first_leaf_left(change, false) || first_leaf_entered(change, false);
    change->from = first_leaf_left(change, !changes_state);
    change->to = first_leaf_entered(change, !changes_state);
    if (!change->from) change->from = change->old->last_leaf;
    if (!change->to) change->to = wits_mind_state(change->new);
    return changes_state;
}

static void exit_states(const wits_swap *change, wits_state_index top) {
    wits_mind *old = change->old;
    wits_span activations = wits_state_at(old->machine, top)->activations;
    for (uint32_t i = activations.end; i-- > activations.begin;) {
        wits_activation *activation = &wits_activations(old)[i];
        if (!(activation->flags & WITS_ACTIVATION_PRESENT)) continue;
        const wits_activation *successor = successor_activation(change, activation);
        if (successor && !must_restart(change, activation)) continue;
        wits_name name =
            wits_state_of(change->new, successor ? successor : wits_activations(change->new))->name;
        wits_mind_trace(
            old, successor ? (wits_trace_record){.kind = WITS_TRACE_RESTART, .state = name}
                           : (wits_trace_record){.kind = WITS_TRACE_REMOVED,
                                                 .state = wits_state_of(old, activation)->name});
        wits_exit_state(old, activation, change->to, 0);
    }
}

static void exit_old_states(const wits_swap *change) {
    wits_mind *old = change->old;
    exit_states(change, old->top);
    for (uint32_t i = old->suspension_count; i-- > 0;) {
        wits_suspension *suspension = wits_suspension_at(old, i);
        exit_states(change, suspension->top);
        if (suspension->next_top) suspension->top = suspension->next_top;
        else wits_suspension_discard(old, i);
    }
}

/* What is still present in the old mind carries on in the new one. */
static void migrate_activations(const wits_swap *change) {
    for (uint32_t i = 0; i < change->old->machine->activation_count; i++) {
        const wits_activation *activation = &wits_activations(change->old)[i];
        if (!(activation->flags & WITS_ACTIVATION_PRESENT)) continue;
        wits_activation *successor = successor_activation(change, activation), opened = *successor;
        wits_release(&change->new->brains->scripts, opened.payload);
        *successor = *activation;
        successor->state = opened.state;
        successor->stamp = opened.stamp;
        wits_migrate_locals(change, wits_state_of(change->old, activation));
    }
}

static void hand_over(const wits_swap *change) {
    wits_mind *old = change->old, *new = change->new;
    new->faulted = old->faulted;
    new->despawned = old->despawned;
    new->log = old->log;
    new->suspension_count = old->suspension_count;
    for (uint32_t i = 0; i < wits_transition_log_count(&new->log); i++)
        wits_transition_log_at(&new->log, i)->edge = 0;
    wits_action_log_migrate(old);
    new->brains->minds.items[new->agent.slot] = new;
    wits_mind_migrate_memories(new, old->machine);
}

static void migrate_all_rules(const wits_swap *change) {
    for (uint32_t i = 0; i < change->old->machine->activation_count; i++) {
        const wits_activation *activation = &wits_activations(change->old)[i];
        if (activation->flags & WITS_ACTIVATION_PRESENT &&
            (i == 0 || activation->flags & WITS_ACTIVATION_OPEN))
            wits_migrate_rules(change, activation, successor_activation(change, activation));
    }
}

static void enter_new_states(const wits_swap *change) {
    wits_mind *new = change->new;
    wits_activation *root = wits_activations(new);
    const wits_activation *top = wits_activation_of(new, wits_state_at(new->machine, new->top));
    bool rearms = !(top->flags & WITS_ACTIVATION_OPEN) ||
                  (change->resumes && root->flags & WITS_ACTIVATION_BROKEN);
    wits_enter_states(new, (wits_span){1, new->machine->activation_count}, change->from, 0);
    if (!rearms) {
        if (!wits_perceptions_arm(new)) root->flags |= WITS_ACTIVATION_BROKEN;
        return;
    }
    root->flags &= (uint16_t)~WITS_ACTIVATION_BROKEN;
    wits_root_restart(new);
}

static void move_states(wits_swap *change) {
    wits_migrate_lasting_locals(change);
    compute_entry_set(change);
    activate_entry_set(change);
    bool changes_state = name_leaves(change);

    exit_old_states(change);
    migrate_activations(change);
    wits_migrate_claims(change->old);
    hand_over(change);
    wits_states_changed(change->new);
    migrate_all_rules(change);
    wits_mind_drop_watches(change->new);
    enter_new_states(change);
    if (!changes_state) return;
    wits_mind_record(change->new, (wits_log_entry){.from = change->from, .to = change->to});
    wits_follow_instant_rules(change->new);
}

/* Gives the mind at its new address; NULL, with a fault, when there is no memory for it. */
static wits_mind *swap_once(wits_mind *mind, bool resume) {
    WITS_ASSERT(mind->machine->superseded);
    wits_brains *brains = mind->brains;
    wits_swap change = {.old = mind, .resumes = resume};
    change.new = wits_mind_allocate(brains, mind->agent, mind->machine->replacement);
    if (!change.new) {
        wits_mind_fault(mind, mind->last_leaf, "not enough memory to take up the new code");
        return NULL;
    }
    if (resume && mind->faulted) {
        mind->faulted = false;
        brains->world.freeze(brains->world.context, mind->agent.slot, false);
        wits_mind_trace(mind,
                        (wits_trace_record){.kind = WITS_TRACE_RESUME, .state = mind->last_leaf});
    }
    if (mind->top) move_states(&change);
    else hand_over(&change);
    wits_mind_free(mind);
    return change.new;
}

/* A mind may be several versions behind. It goes through each in turn, because states are matched
 * only between consecutive versions. */
void wits_mind_swap(wits_mind *mind, const wits_machine *current, bool resume) {
    while (mind && mind->machine != current)
        mind = swap_once(mind, resume && mind->machine->replacement == current);
}
