/* Moves a mind from a machine to its replacement, disturbing as little as it can. States that are
 * gone or must restart exit under the old code; what is new or restarted enters under the new. */
#include "brain/mind.h"

typedef struct swap {
    wits_mind *old, *new;
    bool resumes;
    wits_state_index top; /* the active one, in the new machine */
    wits_name from, to;   /* the first leaves left and entered */
} swap;

static const wits_state *successor_of(const swap *change, const wits_state *state) {
    return wits_state_at(change->new->machine, state->successor);
}

static bool have_same_shape(const wits_machine *old, const wits_state *before,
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

void wits_machine_prepare_swap(wits_machine *machine) {
    wits_machine *new = machine->replacement;
    machine->superseded = true;
    new->users++;
    new->lowest_id = machine->lowest_id;
    for (uint32_t i = 1; i < new->states.count; i++) {
        wits_state *after = &new->states.items[i];
        if (after->former >= machine->states.count) after->former = 0;
        if (!after->former) continue;
        wits_state *before = &machine->states.items[after->former];
        if (!before->history != !after->history) continue;
        before->successor = (wits_state_index)i;
        if (!have_same_shape(machine, before, after)) after->restart = WITS_RESTART;
    }
}

static void carry_memory(const swap *change, const wits_state *before) {
    const wits_state *after = successor_of(change, before);
    const wits_state *parent = wits_state_at(change->new->machine, after->parent);
    for (uint32_t i = before->memory.begin; i < before->memory.end; i++) {
        wits_placing *was = &change->old->cells[i].remembered;
        const wits_state *remembered = wits_state_at(change->old->machine, was->state);
        const wits_state *state = successor_of(change, remembered);
        bool too_deep = before->history == WITS_HISTORY_DEEP &&
                        after->history == WITS_HISTORY_SHALLOW && state->parent != after->parent;
        if (too_deep || !wits_state_contains(parent, state)) continue;
        uint32_t cell = after->memory.begin + (state->frames.begin - parent->frames.begin - 1);
        if (change->new->cells[cell].remembered.state) continue;
        change->new->cells[cell].remembered = (wits_placing){remembered->successor, was->payload};
        *was = (wits_placing){0};
    }
}

static void carry_cooldowns(const swap *change, const wits_state *before) {
    const wits_state *after = successor_of(change, before);
    if (!have_same_shape(change->old->machine, before, after)) return;
    for (uint32_t i = 0; i < wits_span_length(before->nodes); i++) {
        const wits_node *was = &change->old->machine->nodes.items[before->nodes.begin + i];
        const wits_node *is = &change->new->machine->nodes.items[after->nodes.begin + i];
        if (was->kind == WITS_NODE_COOLDOWN)
            change->new->cells[is->cell] = change->old->cells[was->cell];
    }
}

static void carry_lasting_cells(const swap *change) {
    for (uint32_t i = 1; i < change->old->machine->states.count; i++) {
        const wits_state *before = wits_state_at(change->old->machine, i);
        if (!before->successor) continue;
        if (before->history) carry_memory(change, before);
        else carry_cooldowns(change, before);
    }
}

/* In a stack, a layer needs a top-level state to itself, that plays the part its old one did. */
static bool can_stack(const swap *change, const wits_state *before, wits_state_index top) {
    const wits_state *after = wits_state_at(change->new->machine, top);
    return after->interrupt == before->interrupt &&
           !change->new->brains->plan.items[after->frames.begin].state;
}

/* Plans the survivors of one layer, leaves first, so that a leaf with a new parent stays put. They
 * must all be in one top-level state; returns which, or 0 if there are none. */
static wits_state_index plan_layer(const swap *change, wits_state_index old_top, bool stacked) {
    const wits_state *layer = wits_state_at(change->old->machine, old_top);
    wits_state_index top = 0;
    for (uint32_t i = layer->frames.end; i-- > layer->frames.begin;) {
        const wits_frame *frame = &wits_frames(change->old)[i];
        const wits_state *before = wits_state_of(change->old, frame);
        const wits_state *after = successor_of(change, before);
        bool belongs = top ? after->top == top : !stacked || can_stack(change, layer, after->top);
        if (!before->successor || !belongs ||
            !wits_plan_state(change->new, (wits_placing){before->successor, 0}, WITS_ROOT))
            continue;
        change->new->brains->plan.items[after->frames.begin].payload = frame->payload;
        top = after->top;
    }
    return top;
}

/* Suspended layers stay only while there is still an interrupt on top of them. */
static void plan_states(swap *change) {
    const wits_mind *old = change->old, *new = change->new;
    wits_plan_clear(new);
    change->top = old->layers.count ? plan_layer(change, old->top, true) : 0;
    for (uint32_t i = old->layers.count; i-- > 0;) {
        wits_layer *layer = &old->layers.items[i];
        layer->next_top = change->top ? plan_layer(change, layer->top, true) : 0;
    }
    if (!change->top) change->top = plan_layer(change, old->top, false);
    if (!change->top) {
        wits_move initial = wits_initial_move(new);
        wits_plan_targets(new, &initial);
        change->top = wits_state_at(new->machine, initial.to[0].state)->top;
    }
    wits_plan_defaults(new, (wits_span){1, new->machine->frame_count});
}

static void open_planned(const swap *change) {
    wits_mind *new = change->new;
    for (uint32_t i = 0; i < new->machine->frame_count; i++) {
        wits_placing placing = new->brains->plan.items[i];
        if (i > 0 && !placing.state) continue;
        wits_frame_open(new, placing);
        if (i == 0 || wits_state_at(new->machine, placing.state)->top == change->top) continue;
        wits_frames(new)[i].flags = WITS_FRAME_SUSPENDED;
        wits_frames(new)[i].entered = 0;
    }
}

/* The frame that carries on from an old one, or NULL if its state is left for good. */
static wits_frame *heir_of(const swap *change, const wits_frame *frame) {
    const wits_state *before = wits_state_of(change->old, frame);
    wits_frame *heir = wits_frame_of(change->new, successor_of(change, before));
    bool survives = !frame->state || (before->successor && heir->state == before->successor);
    return survives && heir->flags & frame->flags & WITS_FRAME_PRESENT ? heir : NULL;
}

static bool must_restart(const swap *change, const wits_frame *frame) {
    const wits_state *before = wits_state_of(change->old, frame);
    wits_restart restart = successor_of(change, before)->restart;
    if (restart == WITS_RESTART || (change->resumes && frame->flags & WITS_FRAME_BROKEN))
        return true;
    for (uint32_t i = before->routines.begin; restart && i < before->routines.end; i++)
        if (change->old->cells[i].routine.phase == WITS_WAITING) return true;
    return false;
}

/* The edge of the old machine whose senses' cells a rule inherits, if any. */
static const wits_edge *former_rule(const swap *change, const wits_state *before,
                                    const wits_edge *rule) {
    const wits_machine *old = change->old->machine, *new = change->new->machine;
    if (rule->former <= before->edges.begin || rule->former > before->edges.end) return NULL;
    const wits_edge *former = &old->edges.items[rule->former - 1];
    bool fits = former->sensed &&
                old->senses.items[former->sense].size == new->senses.items[rule->sense].size;
    return fits ? former : NULL;
}

static void carry_cells(const swap *change, const wits_state *before) {
    const wits_state *after = successor_of(change, before);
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
static void carry_rules(const swap *change, const wits_frame *frame, wits_frame *heir) {
    const wits_state *before = wits_state_of(change->old, frame);
    const wits_state *after = successor_of(change, before);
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

static wits_name first_leaf_left(const swap *change, bool restarts_too) {
    for (uint32_t i = 1; i < change->old->machine->frame_count; i++) {
        const wits_frame *frame = &wits_frames(change->old)[i];
        if (wits_is_active_leaf(change->old, frame) &&
            (!heir_of(change, frame) || (restarts_too && must_restart(change, frame))))
            return wits_state_of(change->old, frame)->name;
    }
    return 0;
}

static wits_name first_leaf_entered(const swap *change, bool restarts_too) {
    const wits_mind *old = change->old, *new = change->new;
    for (uint32_t i = 1; i < new->machine->frame_count; i++) {
        if (!wits_is_active_leaf(new, &wits_frames(new)[i])) continue;
        const wits_state *after = wits_state_of(new, &wits_frames(new)[i]);
        if (!wits_mind_is_in(old, after->former)) return after->name;
        const wits_frame *frame = wits_frame_of(old, wits_state_at(old->machine, after->former));
        if (restarts_too && must_restart(change, frame)) return after->name;
    }
    return 0;
}

/* Says whether the mind moves, rather than only restarting states where it is. */
static bool name_leaves(swap *change) {
    bool moves = first_leaf_left(change, false) || first_leaf_entered(change, false);
    change->from = first_leaf_left(change, !moves);
    change->to = first_leaf_entered(change, !moves);
    if (!change->from) change->from = change->old->last_leaf;
    if (!change->to) change->to = wits_mind_state(change->new);
    return moves;
}

static void exit_frames(const swap *change, wits_state_index top) {
    wits_mind *old = change->old;
    wits_span frames = wits_state_at(old->machine, top)->frames;
    for (uint32_t i = frames.end; i-- > frames.begin;) {
        wits_frame *frame = &wits_frames(old)[i];
        if (!(frame->flags & WITS_FRAME_PRESENT)) continue;
        const wits_frame *heir = heir_of(change, frame);
        if (heir && !must_restart(change, frame)) continue;
        wits_name name = wits_state_of(change->new, heir ? heir : wits_frames(change->new))->name;
        wits_mind_announce(old, heir ? (wits_news){.kind = WITS_NEWS_RESTART, .state = name}
                                     : (wits_news){.kind = WITS_NEWS_REMOVED,
                                                   .state = wits_state_of(old, frame)->name});
        wits_frame_exit(old, frame, change->to, 0);
    }
}

static void exit_old_states(const swap *change) {
    wits_mind *old = change->old;
    exit_frames(change, old->top);
    for (uint32_t i = old->layers.count; i-- > 0;) {
        wits_layer *layer = &old->layers.items[i];
        exit_frames(change, layer->top);
        if (layer->next_top) layer->top = layer->next_top;
        else wits_layer_discard(old, i);
    }
}

/* What is still present in the old mind carries on in the new one. */
static void carry_frames(const swap *change) {
    for (uint32_t i = 0; i < change->old->machine->frame_count; i++) {
        const wits_frame *frame = &wits_frames(change->old)[i];
        if (!(frame->flags & WITS_FRAME_PRESENT)) continue;
        wits_frame *heir = heir_of(change, frame), opened = *heir;
        wits_release(&change->new->brains->scripts, opened.payload);
        *heir = *frame;
        heir->state = opened.state;
        heir->stamp = opened.stamp;
        carry_cells(change, wits_state_of(change->old, frame));
    }
}

static void hand_over(const swap *change) {
    wits_mind *old = change->old, *new = change->new;
    new->faulted = old->faulted;
    new->doomed = old->doomed;
    new->journal = old->journal;
    new->layers = old->layers;
    for (uint32_t i = 0; i < new->journal.count; i++) new->journal.entries[i].edge = 0;
    new->brains->minds.items[new->agent.slot] = new;
}

static void carry_all_rules(const swap *change) {
    for (uint32_t i = 0; i < change->old->machine->frame_count; i++) {
        const wits_frame *frame = &wits_frames(change->old)[i];
        if (frame->flags & WITS_FRAME_PRESENT && (i == 0 || frame->flags & WITS_FRAME_OPEN))
            carry_rules(change, frame, heir_of(change, frame));
    }
}

static void enter_new_states(const swap *change) {
    wits_mind *new = change->new;
    wits_frame *root = wits_frames(new);
    const wits_frame *top = wits_frame_of(new, wits_state_at(new->machine, new->top));
    bool rearms =
        !(top->flags & WITS_FRAME_OPEN) || (change->resumes && root->flags & WITS_FRAME_BROKEN);
    wits_frames_enter(new, (wits_span){1, new->machine->frame_count}, change->from, 0);
    if (!rearms) return;
    root->flags &= (uint16_t)~WITS_FRAME_BROKEN;
    wits_root_restart(new);
}

static void move_states(swap *change) {
    carry_lasting_cells(change);
    plan_states(change);
    open_planned(change);
    bool moves = name_leaves(change);

    exit_old_states(change);
    carry_frames(change);
    hand_over(change);
    wits_frames_changed(change->new);
    carry_all_rules(change);
    enter_new_states(change);
    if (!moves) return;
    wits_mind_record(change->new, (wits_entry){.from = change->from, .to = change->to});
    wits_follow_instant_rules(change->new);
}

/* Gives the mind at its new address; NULL, with a fault, when there is no memory for it. */
static wits_mind *take_up_replacement(wits_mind *mind, bool resume) {
    wits_brains *brains = mind->brains;
    swap change = {.old = mind, .resumes = resume};
    change.new = wits_mind_allocate(brains, mind->agent, mind->machine->replacement);
    if (!change.new) {
        wits_mind_fault(mind, mind->last_leaf, "not enough memory to take up the new code");
        return NULL;
    }
    if (resume && mind->faulted) {
        mind->faulted = false;
        brains->surroundings.freeze(brains->surroundings.world, mind->agent.slot, false);
        wits_mind_announce(mind, (wits_news){.kind = WITS_NEWS_RESUME, .state = mind->last_leaf});
    }
    if (mind->top) move_states(&change);
    else hand_over(&change);
    wits_mind_free(mind);
    return change.new;
}

/* A mind that was left behind goes through each version in turn, as only neighbours are matched. */
void wits_mind_swap(wits_mind *mind, const wits_machine *current, bool resume) {
    while (mind && mind->machine != current)
        mind = take_up_replacement(mind, resume && mind->machine->replacement == current);
}
