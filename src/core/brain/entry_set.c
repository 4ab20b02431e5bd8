/* Computes the entry set: the states that a transition enters, by the W3C SCXML algorithm. The set
 * is indexed like a mind's activations. Nothing here calls a script, and payloads are borrowed. */
#include "core/brain/mind.h"

static wits_state_entry *entry_of(const wits_mind *mind, const wits_state *state) {
    return &mind->brains->entry_set.items[state->activations.begin];
}

void wits_entry_set_clear(const wits_mind *mind) {
    WITS_ASSERT(mind->machine->activation_count <= mind->brains->entry_set.capacity);
    memset(mind->brains->entry_set.items, 0,
           mind->machine->activation_count * sizeof(wits_state_entry));
}

static bool fits(const wits_mind *mind, wits_state_index index, wits_state_index domain) {
    const wits_machine *machine = mind->machine;
    if (!wits_state_contains(wits_state_at(machine, domain), wits_state_at(machine, index)))
        return false;
    for (; index != domain; index = wits_state_at(machine, index)->parent) {
        wits_state_index occupant = entry_of(mind, wits_state_at(machine, index))->state;
        if (occupant && occupant != index) return false;
    }
    return true;
}

/* Adds the state and its ancestors below the domain, unless the set has a state that excludes
 * it. */
bool wits_entry_set_add(const wits_mind *mind, wits_state_entry entry, wits_state_index domain) {
    if (!fits(mind, entry.state, domain)) return false;
    while (entry.state != domain) {
        const wits_state *state = wits_state_at(mind->machine, entry.state);
        if (!entry_of(mind, state)->state) *entry_of(mind, state) = entry;
        entry.state = state->parent;
    }
    return true;
}

typedef void visitor(void *context, wits_state_entry entry);

/* Visits the real states that a target stands for: itself, or what a history state brings back. */
static void expand(const wits_mind *mind, wits_state_entry target, visitor *visit, void *context) {
    const wits_machine *machine = mind->machine;
    const wits_state *state = wits_state_at(machine, target.state);
    bool found = !state->history;
    if (found) visit(context, target);
    for (uint32_t i = state->history_locals.begin; i < state->history_locals.end; i++) {
        if (!mind->locals[i].saved.state) continue;
        visit(context, mind->locals[i].saved);
        found = true;
    }
    for (uint32_t i = state->initial.begin; !found && i < state->initial.end; i++)
        expand(mind, (wits_state_entry){machine->destinations.items[i].state, target.payload},
               visit, context);
}

typedef struct scope {
    const wits_mind *mind;
    wits_state_index domain;
} scope;

static void add_visited(void *context, wits_state_entry entry) {
    const scope *within = context;
    wits_entry_set_add(within->mind, entry, within->domain);
}

static void add_target(const wits_mind *mind, wits_state_entry target, wits_state_index domain) {
    const wits_state *state = wits_state_at(mind->machine, target.state);
    /* The parent is entered anew, so it gets the new payload and not a remembered one. */
    if (state->history)
        wits_entry_set_add(mind, (wits_state_entry){state->parent, target.payload}, domain);
    expand(mind, target, add_visited, &(scope){mind, domain});
}

void wits_entry_set_add_targets(const wits_mind *mind, const wits_pending_transition *transition) {
    for (uint32_t i = 0; i < transition->to_count; i++)
        add_target(mind, (wits_state_entry){transition->to[i].state, transition->payload},
                   transition->domain);
}

static void add_children(const wits_mind *mind, wits_state_entry parent) {
    const wits_machine *machine = mind->machine;
    const wits_state *state = wits_state_at(machine, parent.state);
    if (!state->first_child) return;

    bool chosen = false;
    for (uint32_t i = state->activations.begin + 1; i < state->activations.end && !chosen; i++)
        chosen = mind->brains->entry_set.items[i].state != 0;
    for (uint32_t i = state->initial.begin; !chosen && i < state->initial.end; i++)
        add_target(mind, (wits_state_entry){machine->destinations.items[i].state, parent.payload},
                   parent.state);

    if (!state->parallel) return;
    for (wits_state_index i = state->first_child; i; i = wits_state_at(machine, i)->next_sibling)
        wits_entry_set_add(mind, (wits_state_entry){i, parent.payload}, parent.state);
}

/* Children lie in later activations than their parents, so one pass reaches the leaves. */
void wits_entry_set_add_defaults(const wits_mind *mind, wits_span activations) {
    for (uint32_t i = activations.begin; i < activations.end; i++)
        if (mind->brains->entry_set.items[i].state)
            add_children(mind, mind->brains->entry_set.items[i]);
}

wits_name wits_entry_set_first_leaf(const wits_mind *mind, wits_span activations) {
    for (uint32_t i = activations.begin; i < activations.end; i++) {
        const wits_state *state =
            wits_state_at(mind->machine, mind->brains->entry_set.items[i].state);
        if (!state->first_child) return state->name;
    }
    return 0;
}

static void widen_domain(void *context, wits_state_entry target) {
    scope *within = context;
    const wits_machine *machine = within->mind->machine;
    const wits_state *domain = wits_state_at(machine, within->domain);
    while (domain->parallel || !wits_state_contains(domain, wits_state_at(machine, target.state))) {
        within->domain = domain->parent;
        domain = wits_state_at(machine, domain->parent);
    }
}

/* The innermost state with one active child that contains the source and every target. */
wits_state_index wits_transition_domain(const wits_mind *mind,
                                        const wits_pending_transition *transition) {
    if (transition->back) return WITS_ROOT;
    scope within = {mind, wits_state_at(mind->machine, transition->source)->parent};
    for (uint32_t i = 0; i < transition->to_count; i++)
        expand(mind, (wits_state_entry){.state = transition->to[i].state}, widen_domain, &within);
    return within.domain;
}

wits_pending_transition wits_initial_transition(const wits_mind *mind) {
    wits_span initial = wits_state_at(mind->machine, WITS_ROOT)->initial;
    return (wits_pending_transition){.to = &mind->machine->destinations.items[initial.begin],
                                     .to_count = wits_span_length(initial)};
}
