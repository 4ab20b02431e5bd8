/* Entering and leaving states. */
#include "core/brain/mind.h"

static void remember(wits_mind *mind, wits_state_index parent, const wits_state *history) {
    wits_span frames = wits_state_at(mind->machine, parent)->frames;
    wits_mind_forget(mind, history->memory);
    for (uint32_t i = frames.begin + 1; i < frames.end; i++) {
        const wits_frame *frame = &wits_frames(mind)[i];
        if (!(frame->flags & WITS_FRAME_PRESENT)) continue;
        if (history->history == WITS_HISTORY_SHALLOW &&
            wits_state_of(mind, frame)->parent != parent)
            continue;
        mind->cells[history->memory.begin + (i - frames.begin - 1)].remembered =
            (wits_placing){frame->state, wits_retain(&mind->brains->scripts, frame->payload)};
    }
}

/* Tells the history states of these frames what is about to be left. */
void wits_frames_remember(wits_mind *mind, wits_span frames) {
    const wits_machine *machine = mind->machine;
    for (uint32_t i = frames.begin; i < frames.end; i++) {
        wits_state_index parent = wits_frames(mind)[i].state;
        for (wits_state_index history = wits_state_at(machine, parent)->first_history; history;
             history = wits_state_at(machine, history)->next_sibling)
            remember(mind, parent, wits_state_at(machine, history));
    }
}

void wits_frame_exit(wits_mind *mind, wits_frame *frame, wits_name to, wits_name event) {
    const wits_state *state = wits_state_of(mind, frame);
    if (state->needs & WITS_NEEDS_TREE) wits_tree_abort(mind, frame);
    if (state->run) wits_coroutine_close(mind, frame, &mind->cells[state->routines.begin].routine);
    if (state->exit && frame->flags & WITS_FRAME_OPEN) {
        wits_call call = {
            .role = WITS_ROLE_EXIT, .script = state->exit, .leaf = to, .event = event};
        wits_mind_call(mind, frame, &call, NULL);
    }
    wits_release(&mind->brains->scripts, frame->payload);
    *frame = (wits_frame){0};
}

void wits_frames_exit(wits_mind *mind, wits_span frames, wits_name to, wits_name event) {
    for (uint32_t i = frames.end; i-- > frames.begin;)
        if (wits_frames(mind)[i].flags & WITS_FRAME_PRESENT)
            wits_frame_exit(mind, &wits_frames(mind)[i], to, event);
}

/* Makes the state active; wits_frames_enter then runs its code. */
void wits_frame_open(wits_mind *mind, wits_placing placing) {
    const wits_state *state = wits_state_at(mind->machine, placing.state);
    *wits_frame_of(mind, state) = (wits_frame){
        .state = placing.state,
        .flags = WITS_FRAME_ACTIVE,
        .entered = mind->brains->now,
        .payload = wits_retain(&mind->brains->scripts, placing.payload),
        .stamp = ++mind->brains->stamp,
    };
    uint32_t end = state->sense_cells + wits_span_length(state->senses);
    memset(&mind->cells[state->routines.begin], 0,
           (end - state->routines.begin) * sizeof(wits_cell));
}

static bool arm_senses(wits_mind *mind, const wits_frame *frame) {
    const wits_state *state = wits_state_of(mind, frame);
    return !wits_span_length(state->senses) ||
           wits_senses_arm(mind, frame, &mind->machine->senses.items[state->senses.begin],
                           &mind->cells[state->sense_cells], wits_span_length(state->senses));
}

static void enter(wits_mind *mind, wits_frame *frame, wits_name from, wits_name event) {
    const wits_state *state = wits_state_of(mind, frame);
    frame->flags |= WITS_FRAME_OPEN;
    wits_call call = {.role = WITS_ROLE_ENTER,
                      .script = state->enter,
                      .payload = frame->payload,
                      .leaf = from,
                      .event = event};
    if ((state->enter && !wits_mind_call(mind, frame, &call, NULL)) || !arm_senses(mind, frame)) {
        frame->flags |= WITS_FRAME_BROKEN;
    } else if (state->run && !mind->doomed) {
        wits_coroutine *routine = &mind->cells[state->routines.begin].routine;
        routine->role = WITS_ROLE_RUN;
        wits_coroutine_start(mind, frame, routine, state->run, frame->payload);
    }
}

void wits_frames_enter(wits_mind *mind, wits_span frames, wits_name from, wits_name event) {
    for (uint32_t i = frames.begin; i < frames.end; i++) {
        wits_frame *frame = &wits_frames(mind)[i];
        if ((frame->flags & (WITS_FRAME_ACTIVE | WITS_FRAME_OPEN)) == WITS_FRAME_ACTIVE)
            enter(mind, frame, from, event);
    }
}

/* The machine's own rules apply in every state, so their clock is the top-level state's. */
void wits_root_restart(wits_mind *mind) {
    wits_frame *root = wits_frames(mind);
    root->entered = wits_frame_of(mind, wits_state_at(mind->machine, mind->top))->entered;
    if (!arm_senses(mind, root)) root->flags |= WITS_FRAME_BROKEN;
}

wits_name wits_frames_first_leaf(const wits_mind *mind, wits_span frames) {
    for (uint32_t i = frames.begin; i < frames.end; i++) {
        const wits_state *state = wits_state_of(mind, &wits_frames(mind)[i]);
        if (!state->first_child) return state->name;
    }
    return 0;
}

/* Brings what is derived from the active states up to date. */
void wits_frames_changed(wits_mind *mind) {
    const wits_frame *frames = wits_frames(mind);
    mind->needs = 0;
    for (uint32_t i = 0; i < mind->machine->frame_count; i++) {
        if (!(frames[i].flags & WITS_FRAME_ACTIVE)) continue;
        const wits_state *state = wits_state_of(mind, &frames[i]);
        mind->needs |= state->needs;
        mind->top = state->top;
    }
    mind->last_leaf = wits_mind_state(mind);
    wits_mind_wake(mind);
}
