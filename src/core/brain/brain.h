/* Minds: each agent's progress through its machine. This is what the world asks of them. */
#ifndef WITS_BRAIN_BRAIN_H
#define WITS_BRAIN_BRAIN_H

#include "core/base/random.h"
#include "core/brain/transition_log.h"
#include "core/brain/world_interface.h"

enum { WITS_LOOP_GUARD_LIMIT = 1000, WITS_MANY_CYCLES = 100, WITS_SHORT_CHAIN = 16 };

typedef struct wits_mind wits_mind;

/* Working space for one transition. They never nest, so all minds share it. */
typedef struct wits_move wits_move;
typedef struct wits_placing {
    wits_state_index state;
    wits_value payload;
} wits_placing;

/* What the minds of one world have in common. */
typedef struct wits_brains {
    const wits_allocator *allocator;
    wits_scripts scripts;
    wits_world_interface surroundings;
    wits_names names;
    wits_name success, failure; /* the events that trees fire */
    wits_random random;
    double tick;
    wits_ticks now;

    WITS_ARRAY(wits_mind *) minds; /* by slot; NULL for an agent with no brain */
    WITS_ARRAY(wits_ticks) wake;   /* by slot: the mind has nothing to do before this tick */
    wits_ticks stirred;            /* until this tick, forecasts of calm do not hold */

    uint32_t traced_kinds; /* a bit for each kind that the host wants */
    uint32_t probed;       /* the id of the agent whose every reasoning it wants, or 0 */
    uint16_t journal_depth;
    uint32_t chain;  /* how many steps, each caused by the one before, led to the present one */
    uint32_t cycles; /* chains that have grown too long in this step */
    uint32_t stamp;
    uint64_t transitions;
    WITS_ARRAY(wits_move) moves;
    WITS_ARRAY(wits_placing) plan;
} wits_brains;

/* The fields above `minds` come filled in, but for the names and events. */
bool wits_brains_init(wits_brains *brains);
void wits_brains_release(wits_brains *brains);
bool wits_brains_reserve(wits_brains *brains, uint32_t slots);
/* Makes room for the transitions of a finished machine. */
bool wits_brains_reserve_for(wits_brains *brains, const wits_machine *machine);

/* A cycle in a machine that a crowd shares would be run to its full length for each of them. */
static inline uint32_t wits_longest_chain(const wits_brains *brains) {
    return brains->cycles < WITS_MANY_CYCLES ? WITS_LOOP_GUARD_LIMIT : WITS_SHORT_CHAIN;
}

/* A new mind is in no state until it starts. Destroying one calls no script. */
wits_mind *wits_mind_create(wits_brains *brains, wits_handle agent, wits_machine *machine);
void wits_mind_destroy(wits_mind *mind);

/* The world calls these from its queue, when no callback or transition is under way. */
void wits_mind_start(wits_mind *mind, wits_name state);
void wits_mind_deliver(wits_mind *mind, wits_name event, wits_value payload);
void wits_mind_switch(wits_mind *mind, wits_name state, wits_value payload);
void wits_mind_stop(wits_mind *mind);
/* Makes the machine's replacement current. The machine keeps it alive for as long as it lasts. */
void wits_machine_prepare_swap(wits_machine *machine);
/* Moves the mind to the current version of its machine, which changes its address. `resume` also
 * ends a fault. Without memory it faults, and stays behind until the next swap. */
void wits_mind_swap(wits_mind *mind, const wits_machine *current, bool resume);

/* The agent's share of a tick. */
void wits_mind_tick(wits_mind *mind);

/* The body has changed in a way that its senses could not foresee. */
void wits_mind_wake(wits_mind *mind);
/* The agent has despawned: nothing more of it runs, but for the exits in wits_mind_stop. */
void wits_mind_mark_despawned(wits_mind *mind);
/* Reports a fault, and stands the agent still until a swap resumes it. */
void wits_mind_fault(wits_mind *mind, wits_name state, const char *message);
/* Stands the agent still, for a fault that has been reported. */
void wits_mind_halt(wits_mind *mind);
/* The fault of a refused allocation. */
void wits_mind_fault_no_memory(wits_mind *mind);

wits_machine *wits_mind_machine(const wits_mind *mind);
const wits_transition_log *wits_mind_log(const wits_mind *mind);
bool wits_mind_faulted(const wits_mind *mind);
bool wits_mind_expects(const wits_mind *mind, wits_name event);
bool wits_mind_is_in(const wits_mind *mind, wits_state_index state);
/* The first active leaf; between an exit and the next enter, the one just left. */
wits_name wits_mind_state(const wits_mind *mind);
wits_ticks wits_mind_time_in_state(const wits_mind *mind);
/* Each active leaf in turn, then 0. `cursor` starts at 0. */
wits_name wits_mind_next_leaf(const wits_mind *mind, uint32_t *cursor);

/* A sense for a coroutine to await. It takes over the senses' values, unless it returns NULL. */
wits_awaited_sense *wits_awaited_sense_create(const wits_brains *brains, const wits_sense *senses);
void wits_awaited_sense_destroy(const wits_brains *brains, wits_awaited_sense *awaited);

#endif
