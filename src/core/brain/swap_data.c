/* Copies a mind's locals (history, cooldowns, coroutines, trees and timers) to where the new
 * version of its machine keeps them. */
#include "core/brain/swap.h"

bool wits_have_same_shape(const wits_machine *old, const wits_state *before,
                          const wits_state *after) {
    const wits_machine *new = old->replacement;
    uint32_t count = wits_span_length(before->nodes);
    if (count != wits_span_length(after->nodes) || !before->run != !after->run ||
        before->senses.end - before->tree_senses != after->senses.end - after->tree_senses)
        return false;
    for (uint32_t i = 0; i < before->senses.end - before->tree_senses; i++)
        if (wits_sense_has_local(&old->senses.items[before->tree_senses + i]) !=
            wits_sense_has_local(&new->senses.items[after->tree_senses + i]))
            return false;
    for (uint32_t i = 0; i < count; i++) {
        const wits_node *was = &old->nodes.items[before->nodes.begin + i];
        const wits_node *is = &new->nodes.items[after->nodes.begin + i];
        if (was->kind != is->kind || was->size != is->size) return false;
    }
    return true;
}

static void migrate_history(const wits_swap *change, const wits_state *before) {
    const wits_state *after = wits_successor_of(change, before);
    const wits_state *parent = wits_state_at(change->new->machine, after->parent);
    for (uint32_t i = before->history_locals.begin; i < before->history_locals.end; i++) {
        wits_state_entry *was = &change->old->locals[i].saved;
        const wits_state *saved = wits_state_at(change->old->machine, was->state);
        const wits_state *state = wits_successor_of(change, saved);
        bool too_deep = before->history == WITS_HISTORY_DEEP &&
                        after->history == WITS_HISTORY_SHALLOW && state->parent != after->parent;
        if (too_deep || !wits_state_contains(parent, state)) continue;
        uint32_t local = after->history_locals.begin +
                         (state->activations.begin - parent->activations.begin - 1);
        if (change->new->locals[local].saved.state) continue;
        change->new->locals[local].saved = (wits_state_entry){saved->successor, was->payload};
        *was = (wits_state_entry){0};
    }
}

static void migrate_cooldowns(const wits_swap *change, const wits_state *before) {
    const wits_state *after = wits_successor_of(change, before);
    if (!wits_have_same_shape(change->old->machine, before, after)) return;
    for (uint32_t i = 0; i < wits_span_length(before->nodes); i++) {
        const wits_node *was = &change->old->machine->nodes.items[before->nodes.begin + i];
        const wits_node *is = &change->new->machine->nodes.items[after->nodes.begin + i];
        if (was->kind == WITS_NODE_COOLDOWN)
            change->new->locals[is->local] = change->old->locals[was->local];
    }
}

void wits_migrate_lasting_locals(const wits_swap *change) {
    for (uint32_t i = 1; i < change->old->machine->states.count; i++) {
        const wits_state *before = wits_state_at(change->old->machine, i);
        if (!before->successor) continue;
        if (before->history) migrate_history(change, before);
        else migrate_cooldowns(change, before);
    }
}

static size_t size_of_locals(wits_mind *mind, const wits_state *state, wits_span senses) {
    const wits_local *first = wits_sense_local(mind, state, senses.begin);
    return (size_t)(wits_sense_local(mind, state, senses.end) - first) * sizeof *first;
}

static size_t size_of_rule(wits_mind *mind, const wits_state *state, const wits_edge *rule) {
    uint32_t end = rule->sense + mind->machine->senses.items[rule->sense].size;
    return size_of_locals(mind, state, (wits_span){rule->sense, end});
}

/* The edge of the old machine whose senses' locals a rule inherits, if any. */
static const wits_edge *former_rule(const wits_swap *change, const wits_state *before,
                                    const wits_edge *rule) {
    if (rule->former <= before->edges.begin || rule->former > before->edges.end) return NULL;
    const wits_edge *former = &change->old->machine->edges.items[rule->former - 1];
    bool fits =
        former->sensed && size_of_rule(change->old, before, former) ==
                              size_of_rule(change->new, wits_successor_of(change, before), rule);
    return fits ? former : NULL;
}

void wits_migrate_locals(const wits_swap *change, const wits_state *before) {
    const wits_state *after = wits_successor_of(change, before);
    wits_mind *old = change->old, *new = change->new;
    if (after->restart == WITS_RESTART_TASKS) {
        const wits_coroutine unstarted = {.phase = WITS_WAITING, .role = WITS_ROLE_RUN};
        if (after->run)
            new->locals[after->coroutine_locals.begin].coroutine =
                before->run ? old->locals[before->coroutine_locals.begin].coroutine : unstarted;
        return;
    }
    memcpy(&new->locals[after->coroutine_locals.begin],
           &old->locals[before->coroutine_locals.begin],
           (before->sense_locals - before->coroutine_locals.begin) * sizeof(wits_local));
    for (uint32_t i = after->node_locals; i < after->sense_locals; i++)
        new->locals[i].node.child += after->nodes.begin - before->nodes.begin;
    memcpy(wits_sense_local(new, after, after->tree_senses),
           wits_sense_local(old, before, before->tree_senses),
           size_of_locals(new, after, (wits_span){after->tree_senses, after->senses.end}));
}

/* An unchanged rule keeps its timers and random durations; a changed one works them out again. */
void wits_migrate_rules(const wits_swap *change, const wits_activation *activation,
                        wits_activation *successor) {
    const wits_state *before = wits_state_of(change->old, activation);
    const wits_state *after = wits_successor_of(change, before);
    const wits_machine *machine = change->new->machine;
    for (uint32_t i = after->rules.begin; i < after->rules.end; i++) {
        const wits_edge *rule = &machine->edges.items[i];
        if (!rule->sensed) continue;
        const wits_sense *senses = &machine->senses.items[rule->sense];
        const wits_edge *former = former_rule(change, before, rule);
        wits_local *locals = wits_sense_local(change->new, after, rule->sense);
        if (former)
            memcpy(locals, wits_sense_local(change->old, before, former->sense),
                   size_of_rule(change->new, after, rule));
        else if (!wits_senses_arm(change->new, successor, senses, locals, senses->size))
            successor->flags |= WITS_ACTIVATION_BROKEN;
    }
    uint32_t in_tree = after->senses.end - after->tree_senses;
    if (after->restart == WITS_RESTART_TASKS && in_tree > 0 &&
        !wits_senses_arm(change->new, successor, &machine->senses.items[after->tree_senses],
                         wits_sense_local(change->new, after, after->tree_senses), in_tree))
        successor->flags |= WITS_ACTIVATION_BROKEN;
}
