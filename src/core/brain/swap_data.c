/* Copies what a mind has in its cells (memories, cooldowns, coroutines, trees and timers) to where
 * the replacement of its machine keeps them. */
#include "core/brain/swap.h"

bool wits_have_same_shape(const wits_machine *old, const wits_state *before,
                          const wits_state *after) {
    const wits_machine *new = old->replacement;
    uint32_t count = wits_span_length(before->nodes);
    if (count != wits_span_length(after->nodes) || !before->run != !after->run ||
        before->senses.end - before->tree_senses != after->senses.end - after->tree_senses)
        return false;
    for (uint32_t i = 0; i < count; i++) {
        const wits_node *was = &old->nodes.items[before->nodes.begin + i];
        const wits_node *is = &new->nodes.items[after->nodes.begin + i];
        if (was->kind != is->kind || was->size != is->size) return false;
    }
    return true;
}

static void carry_memory(const wits_swap *change, const wits_state *before) {
    const wits_state *after = wits_successor_of(change, before);
    const wits_state *parent = wits_state_at(change->new->machine, after->parent);
    for (uint32_t i = before->memory.begin; i < before->memory.end; i++) {
        wits_placing *was = &change->old->cells[i].remembered;
        const wits_state *remembered = wits_state_at(change->old->machine, was->state);
        const wits_state *state = wits_successor_of(change, remembered);
        bool too_deep = before->history == WITS_HISTORY_DEEP &&
                        after->history == WITS_HISTORY_SHALLOW && state->parent != after->parent;
        if (too_deep || !wits_state_contains(parent, state)) continue;
        uint32_t cell = after->memory.begin + (state->frames.begin - parent->frames.begin - 1);
        if (change->new->cells[cell].remembered.state) continue;
        change->new->cells[cell].remembered = (wits_placing){remembered->successor, was->payload};
        *was = (wits_placing){0};
    }
}

static void carry_cooldowns(const wits_swap *change, const wits_state *before) {
    const wits_state *after = wits_successor_of(change, before);
    if (!wits_have_same_shape(change->old->machine, before, after)) return;
    for (uint32_t i = 0; i < wits_span_length(before->nodes); i++) {
        const wits_node *was = &change->old->machine->nodes.items[before->nodes.begin + i];
        const wits_node *is = &change->new->machine->nodes.items[after->nodes.begin + i];
        if (was->kind == WITS_NODE_COOLDOWN)
            change->new->cells[is->cell] = change->old->cells[was->cell];
    }
}

void wits_carry_lasting_cells(const wits_swap *change) {
    for (uint32_t i = 1; i < change->old->machine->states.count; i++) {
        const wits_state *before = wits_state_at(change->old->machine, i);
        if (!before->successor) continue;
        if (before->history) carry_memory(change, before);
        else carry_cooldowns(change, before);
    }
}

/* The edge of the old machine whose senses' cells a rule inherits, if any. */
static const wits_edge *former_rule(const wits_swap *change, const wits_state *before,
                                    const wits_edge *rule) {
    const wits_machine *old = change->old->machine, *new = change->new->machine;
    if (rule->former <= before->edges.begin || rule->former > before->edges.end) return NULL;
    const wits_edge *former = &old->edges.items[rule->former - 1];
    bool fits = former->sensed &&
                old->senses.items[former->sense].size == new->senses.items[rule->sense].size;
    return fits ? former : NULL;
}

void wits_carry_cells(const wits_swap *change, const wits_state *before) {
    const wits_state *after = wits_successor_of(change, before);
    wits_mind *old = change->old, *new = change->new;
    memcpy(&new->cells[after->routines.begin], &old->cells[before->routines.begin],
           (before->sense_cells - before->routines.begin) * sizeof(wits_cell));
    for (uint32_t i = after->node_cells; i < after->sense_cells; i++)
        new->cells[i].node.child += after->nodes.begin - before->nodes.begin;
    memcpy(wits_sense_cell(new, after, after->tree_senses),
           wits_sense_cell(old, before, before->tree_senses),
           (after->senses.end - after->tree_senses) * sizeof(wits_cell));
}

/* An unchanged rule keeps its timers and draws; a changed one gets its numbers afresh. */
void wits_carry_rules(const wits_swap *change, const wits_frame *frame, wits_frame *heir) {
    const wits_state *before = wits_state_of(change->old, frame);
    const wits_state *after = wits_successor_of(change, before);
    const wits_machine *machine = change->new->machine;
    for (uint32_t i = after->rules.begin; i < after->rules.end; i++) {
        const wits_edge *rule = &machine->edges.items[i];
        if (!rule->sensed) continue;
        const wits_sense *senses = &machine->senses.items[rule->sense];
        const wits_edge *former = former_rule(change, before, rule);
        wits_cell *cells = wits_sense_cell(change->new, after, rule->sense);
        if (former)
            memcpy(cells, wits_sense_cell(change->old, before, former->sense),
                   senses->size * sizeof *cells);
        else if (!wits_senses_arm(change->new, heir, senses, cells, senses->size))
            heir->flags |= WITS_FRAME_BROKEN;
    }
}
