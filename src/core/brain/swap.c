/* Moves a mind from a machine to its replacement, disturbing as little as it can. States that are
 * gone or must restart exit under the old code; what is new or restarted enters under the new. */
#include "core/brain/swap.h"

void wits_machine_prepare_swap(wits_machine *machine) {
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
        if (!wits_have_same_shape(machine, before, after)) after->restart = WITS_RESTART;
    }
}

/* In a stack, a layer needs a top-level state to itself, that plays the part its old one did. */
static bool can_stack(const wits_swap *change, const wits_state *before, wits_state_index top) {
    const wits_state *after = wits_state_at(change->new->machine, top);
    return after->interrupt == before->interrupt &&
           !change->new->brains->plan.items[after->frames.begin].state;
}

/* Plans the survivors of one layer, leaves first, so that a leaf with a new parent stays put. They
 * must all be in one top-level state; returns which, or 0 if there are none. */
static wits_state_index plan_layer(const wits_swap *change, wits_state_index old_top,
                                   bool stacked) {
    const wits_state *layer = wits_state_at(change->old->machine, old_top);
    wits_state_index top = 0;
    for (uint32_t i = layer->frames.end; i-- > layer->frames.begin;) {
        const wits_frame *frame = &wits_frames(change->old)[i];
        const wits_state *before = wits_state_of(change->old, frame);
        const wits_state *after = wits_successor_of(change, before);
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
static void plan_states(wits_swap *change) {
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

static void open_planned(const wits_swap *change) {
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
static wits_frame *heir_of(const wits_swap *change, const wits_frame *frame) {
    const wits_state *before = wits_state_of(change->old, frame);
    wits_frame *heir = wits_frame_of(change->new, wits_successor_of(change, before));
    bool survives = !frame->state || (before->successor && heir->state == before->successor);
    return survives && heir->flags & frame->flags & WITS_FRAME_PRESENT ? heir : NULL;
}

static bool must_restart(const wits_swap *change, const wits_frame *frame) {
    const wits_state *before = wits_state_of(change->old, frame);
    wits_restart restart = wits_successor_of(change, before)->restart;
    if (restart == WITS_RESTART || (change->resumes && frame->flags & WITS_FRAME_BROKEN))
        return true;
    for (uint32_t i = before->routines.begin; restart && i < before->routines.end; i++)
        if (change->old->cells[i].routine.phase == WITS_WAITING) return true;
    return false;
}

static wits_name first_leaf_left(const wits_swap *change, bool restarts_too) {
    for (uint32_t i = 1; i < change->old->machine->frame_count; i++) {
        const wits_frame *frame = &wits_frames(change->old)[i];
        if (wits_is_active_leaf(change->old, frame) &&
            (!heir_of(change, frame) || (restarts_too && must_restart(change, frame))))
            return wits_state_of(change->old, frame)->name;
    }
    return 0;
}

static wits_name first_leaf_entered(const wits_swap *change, bool restarts_too) {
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
static bool name_leaves(wits_swap *change) {
    bool moves = first_leaf_left(change, false) || first_leaf_entered(change, false);
    change->from = first_leaf_left(change, !moves);
    change->to = first_leaf_entered(change, !moves);
    if (!change->from) change->from = change->old->last_leaf;
    if (!change->to) change->to = wits_mind_state(change->new);
    return moves;
}

static void exit_frames(const wits_swap *change, wits_state_index top) {
    wits_mind *old = change->old;
    wits_span frames = wits_state_at(old->machine, top)->frames;
    for (uint32_t i = frames.end; i-- > frames.begin;) {
        wits_frame *frame = &wits_frames(old)[i];
        if (!(frame->flags & WITS_FRAME_PRESENT)) continue;
        const wits_frame *heir = heir_of(change, frame);
        if (heir && !must_restart(change, frame)) continue;
        wits_name name = wits_state_of(change->new, heir ? heir : wits_frames(change->new))->name;
        wits_mind_trace(old, heir ? (wits_trace_record){.kind = WITS_TRACE_RESTART, .state = name}
                                  : (wits_trace_record){.kind = WITS_TRACE_REMOVED,
                                                        .state = wits_state_of(old, frame)->name});
        wits_frame_exit(old, frame, change->to, 0);
    }
}

static void exit_old_states(const wits_swap *change) {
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
static void carry_frames(const wits_swap *change) {
    for (uint32_t i = 0; i < change->old->machine->frame_count; i++) {
        const wits_frame *frame = &wits_frames(change->old)[i];
        if (!(frame->flags & WITS_FRAME_PRESENT)) continue;
        wits_frame *heir = heir_of(change, frame), opened = *heir;
        wits_release(&change->new->brains->scripts, opened.payload);
        *heir = *frame;
        heir->state = opened.state;
        heir->stamp = opened.stamp;
        wits_carry_cells(change, wits_state_of(change->old, frame));
    }
}

static void hand_over(const wits_swap *change) {
    wits_mind *old = change->old, *new = change->new;
    new->faulted = old->faulted;
    new->doomed = old->doomed;
    new->journal = old->journal;
    new->layers = old->layers;
    for (uint32_t i = 0; i < new->journal.count; i++) new->journal.entries[i].edge = 0;
    new->brains->minds.items[new->agent.slot] = new;
}

static void carry_all_rules(const wits_swap *change) {
    for (uint32_t i = 0; i < change->old->machine->frame_count; i++) {
        const wits_frame *frame = &wits_frames(change->old)[i];
        if (frame->flags & WITS_FRAME_PRESENT && (i == 0 || frame->flags & WITS_FRAME_OPEN))
            wits_carry_rules(change, frame, heir_of(change, frame));
    }
}

static void enter_new_states(const wits_swap *change) {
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

static void move_states(wits_swap *change) {
    wits_carry_lasting_cells(change);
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
    wits_mind_record(change->new, (wits_log_entry){.from = change->from, .to = change->to});
    wits_follow_instant_rules(change->new);
}

/* Gives the mind at its new address; NULL, with a fault, when there is no memory for it. */
static wits_mind *take_up_replacement(wits_mind *mind, bool resume) {
    wits_brains *brains = mind->brains;
    wits_swap change = {.old = mind, .resumes = resume};
    change.new = wits_mind_allocate(brains, mind->agent, mind->machine->replacement);
    if (!change.new) {
        wits_mind_fault(mind, mind->last_leaf, "not enough memory to take up the new code");
        return NULL;
    }
    if (resume && mind->faulted) {
        mind->faulted = false;
        brains->surroundings.freeze(brains->surroundings.world, mind->agent.slot, false);
        wits_mind_trace(mind,
                        (wits_trace_record){.kind = WITS_TRACE_RESUME, .state = mind->last_leaf});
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
