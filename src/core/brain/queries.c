/* Questions about a mind. None changes it or calls a script. */
#include "core/brain/mind.h"

wits_machine *wits_mind_machine(const wits_mind *mind) {
    return mind->machine;
}

const wits_transition_log *wits_mind_log(const wits_mind *mind) {
    return &mind->journal;
}

bool wits_mind_faulted(const wits_mind *mind) {
    return mind->faulted;
}

bool wits_mind_expects(const wits_mind *mind, wits_name event) {
    return wits_machine_names_event(wits_machine_latest(mind->machine), event) ||
           wits_coroutines_await(mind, event);
}

bool wits_mind_is_in(const wits_mind *mind, wits_state_index state) {
    const wits_frame *frame = wits_frame_of(mind, wits_state_at(mind->machine, state));
    return state && frame->state == state && frame->flags & WITS_FRAME_ACTIVE;
}

static const wits_frame *next_leaf(const wits_mind *mind, uint32_t *cursor) {
    const wits_frame *frames = wits_frames(mind);
    while (++*cursor < mind->machine->frame_count)
        if (wits_is_active_leaf(mind, &frames[*cursor])) return &frames[*cursor];
    return NULL;
}

wits_name wits_mind_next_leaf(const wits_mind *mind, uint32_t *cursor) {
    const wits_frame *leaf = next_leaf(mind, cursor);
    return leaf ? wits_state_of(mind, leaf)->name : 0;
}

wits_name wits_mind_state(const wits_mind *mind) {
    wits_name leaf = wits_mind_next_leaf(mind, &(uint32_t){0});
    return leaf ? leaf : mind->last_leaf;
}

wits_ticks wits_mind_time_in_state(const wits_mind *mind) {
    const wits_frame *leaf = next_leaf(mind, &(uint32_t){0});
    return leaf ? wits_clock(mind, leaf) : 0;
}
