/* A swap moves a mind to a new version of its machine. swap.c moves the states, and swap_data.c
 * their locals. */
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

/* Whether the locals of a state of `old` fit the same state in its replacement. */
bool wits_have_same_shape(const wits_machine *old, const wits_state *before,
                          const wits_state *after);
/* History and cooldowns, which outlive their states. */
void wits_migrate_lasting_locals(const wits_swap *change);
/* The coroutines and the tree of a state that stays active. */
void wits_migrate_locals(const wits_swap *change, const wits_state *before);
void wits_migrate_rules(const wits_swap *change, const wits_activation *activation,
                        wits_activation *successor);

#endif
