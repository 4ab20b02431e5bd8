/* What the two halves of a swap share: swap.c moves the states, and carry.c their cells. */
#ifndef WITS_BRAIN_SWAP_H
#define WITS_BRAIN_SWAP_H

#include "core/brain/mind.h"

typedef struct wits_swap {
    wits_mind *old, *new;
    bool resumes;
    wits_state_index top; /* the active one, in the new machine */
    wits_name from, to;   /* the first leaves left and entered */
} wits_swap;

static inline const wits_state *wits_successor_of(const wits_swap *change,
                                                  const wits_state *state) {
    return wits_state_at(change->new->machine, state->successor);
}

/* Whether the cells of a state of `old` fit the same state in its replacement. */
bool wits_have_same_shape(const wits_machine *old, const wits_state *before,
                          const wits_state *after);
/* Those that outlive their states. */
void wits_carry_lasting_cells(const wits_swap *change);
/* Those of the coroutines and the tree of a state that goes on. */
void wits_carry_cells(const wits_swap *change, const wits_state *before);
void wits_carry_rules(const wits_swap *change, const wits_frame *frame, wits_frame *heir);

#endif
