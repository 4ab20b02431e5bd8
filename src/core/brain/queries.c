/* Questions about a mind. None changes it or calls a script. */
#include "core/brain/mind.h"

wits_machine *wits_mind_machine(const wits_mind *mind) {
    return mind->machine;
}

const wits_transition_log *wits_mind_log(const wits_mind *mind) {
    return &mind->log;
}

bool wits_mind_faulted(const wits_mind *mind) {
    return mind->faulted;
}

bool wits_mind_expects(const wits_mind *mind, wits_name event) {
    return wits_machine_names_event(wits_machine_latest(mind->machine), event) ||
           wits_coroutines_await(mind, event);
}

bool wits_mind_is_in(const wits_mind *mind, wits_state_index state) {
    const wits_activation *activation =
        wits_activation_of(mind, wits_state_at(mind->machine, state));
    return state && activation->state == state && activation->flags & WITS_ACTIVATION_ACTIVE;
}

static const wits_activation *next_leaf(const wits_mind *mind, uint32_t *cursor) {
    const wits_activation *activations = wits_activations(mind);
    while (++*cursor < mind->machine->activation_count)
        if (wits_is_active_leaf(mind, &activations[*cursor])) return &activations[*cursor];
    return NULL;
}

wits_name wits_mind_next_leaf(const wits_mind *mind, uint32_t *cursor) {
    const wits_activation *leaf = next_leaf(mind, cursor);
    return leaf ? wits_state_of(mind, leaf)->name : 0;
}

wits_name wits_mind_state(const wits_mind *mind) {
    wits_name leaf = wits_mind_next_leaf(mind, &(uint32_t){0});
    return leaf ? leaf : mind->last_leaf;
}

wits_ticks wits_mind_time_in_state(const wits_mind *mind) {
    const wits_activation *leaf = next_leaf(mind, &(uint32_t){0});
    return leaf ? wits_clock(mind, leaf) : 0;
}
