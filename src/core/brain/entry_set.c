/* Works out which states a transition enters, by the W3C SCXML algorithm. Nothing here calls a
 * script, and the plan borrows its payloads. */
#include "core/brain/mind.h"

static wits_placing *planned(const wits_mind *mind, const wits_state *state) {
    return &mind->brains->plan.items[state->frames.begin];
}

void wits_plan_clear(const wits_mind *mind) {
    memset(mind->brains->plan.items, 0, mind->machine->frame_count * sizeof(wits_placing));
}

static bool fits(const wits_mind *mind, wits_state_index index, wits_state_index domain) {
    const wits_machine *machine = mind->machine;
    if (!wits_state_contains(wits_state_at(machine, domain), wits_state_at(machine, index)))
        return false;
    for (; index != domain; index = wits_state_at(machine, index)->parent) {
        wits_state_index occupant = planned(mind, wits_state_at(machine, index))->state;
        if (occupant && occupant != index) return false;
    }
    return true;
}

/* Plans the state and its ancestors below the domain, unless a rival is planned already. */
bool wits_plan_state(const wits_mind *mind, wits_placing placing, wits_state_index domain) {
    if (!fits(mind, placing.state, domain)) return false;
    while (placing.state != domain) {
        const wits_state *state = wits_state_at(mind->machine, placing.state);
        if (!planned(mind, state)->state) *planned(mind, state) = placing;
        placing.state = state->parent;
    }
    return true;
}

typedef void visitor(void *context, wits_placing placing);

/* Visits the real states that a target stands for: itself, or what a history state brings back. */
static void expand(const wits_mind *mind, wits_placing target, visitor *visit, void *context) {
    const wits_machine *machine = mind->machine;
    const wits_state *state = wits_state_at(machine, target.state);
    bool found = !state->history;
    if (found) visit(context, target);
    for (uint32_t i = state->memory.begin; i < state->memory.end; i++) {
        if (!mind->cells[i].remembered.state) continue;
        visit(context, mind->cells[i].remembered);
        found = true;
    }
    for (uint32_t i = state->initial.begin; !found && i < state->initial.end; i++)
        expand(mind, (wits_placing){machine->destinations.items[i].state, target.payload}, visit,
               context);
}

typedef struct planner {
    const wits_mind *mind;
    wits_state_index domain;
} planner;

static void plan_visited(void *context, wits_placing placing) {
    const planner *planning = context;
    wits_plan_state(planning->mind, placing, planning->domain);
}

static void plan_target(const wits_mind *mind, wits_placing target, wits_state_index domain) {
    const wits_state *state = wits_state_at(mind->machine, target.state);
    /* The parent is entered anew, so it gets the new payload and not a remembered one. */
    if (state->history)
        wits_plan_state(mind, (wits_placing){state->parent, target.payload}, domain);
    expand(mind, target, plan_visited, &(planner){mind, domain});
}

void wits_plan_targets(const wits_mind *mind, const wits_move *move) {
    for (uint32_t i = 0; i < move->to_count; i++)
        plan_target(mind, (wits_placing){move->to[i].state, move->payload}, move->domain);
}

static void plan_children(const wits_mind *mind, wits_placing parent) {
    const wits_machine *machine = mind->machine;
    const wits_state *state = wits_state_at(machine, parent.state);
    if (!state->first_child) return;

    bool chosen = false;
    for (uint32_t i = state->frames.begin + 1; i < state->frames.end && !chosen; i++)
        chosen = mind->brains->plan.items[i].state != 0;
    for (uint32_t i = state->initial.begin; !chosen && i < state->initial.end; i++)
        plan_target(mind, (wits_placing){machine->destinations.items[i].state, parent.payload},
                    parent.state);

    if (!state->parallel) return;
    for (wits_state_index i = state->first_child; i; i = wits_state_at(machine, i)->next_sibling)
        wits_plan_state(mind, (wits_placing){i, parent.payload}, parent.state);
}

/* Children lie in later frames than their parents, so one pass reaches the leaves. */
void wits_plan_defaults(const wits_mind *mind, wits_span frames) {
    for (uint32_t i = frames.begin; i < frames.end; i++)
        if (mind->brains->plan.items[i].state) plan_children(mind, mind->brains->plan.items[i]);
}

wits_name wits_plan_first_leaf(const wits_mind *mind, wits_span frames) {
    for (uint32_t i = frames.begin; i < frames.end; i++) {
        const wits_state *state = wits_state_at(mind->machine, mind->brains->plan.items[i].state);
        if (!state->first_child) return state->name;
    }
    return 0;
}

static void widen_domain(void *context, wits_placing target) {
    planner *planning = context;
    const wits_machine *machine = planning->mind->machine;
    const wits_state *domain = wits_state_at(machine, planning->domain);
    while (domain->parallel || !wits_state_contains(domain, wits_state_at(machine, target.state))) {
        planning->domain = domain->parent;
        domain = wits_state_at(machine, domain->parent);
    }
}

/* The innermost state with one active child that contains the source and every target. */
wits_state_index wits_move_domain(const wits_mind *mind, const wits_move *move) {
    if (move->back) return WITS_ROOT;
    planner planning = {mind, wits_state_at(mind->machine, move->source)->parent};
    for (uint32_t i = 0; i < move->to_count; i++)
        expand(mind, (wits_placing){.state = move->to[i].state}, widen_domain, &planning);
    return planning.domain;
}

wits_move wits_initial_move(const wits_mind *mind) {
    wits_span initial = wits_state_at(mind->machine, WITS_ROOT)->initial;
    return (wits_move){.to = &mind->machine->destinations.items[initial.begin],
                       .to_count = wits_span_length(initial)};
}
