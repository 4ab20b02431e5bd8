/* A mind is one agent's running instance of a machine: its active states, coroutines and trees.
 * This header is what the world uses to create, run and question minds. */
#ifndef WITS_BRAIN_BRAIN_H
#define WITS_BRAIN_BRAIN_H

#include "core/base/assert.h"
#include "core/base/random.h"
#include "core/brain/action_log.h"
#include "core/brain/claims.h"
#include "core/brain/transition_log.h"
#include "core/brain/world_interface.h"

/* The loop guard faults an agent when too many transitions or events in a row cause each other. */
enum { WITS_LOOP_GUARD_LIMIT = 1000, WITS_MANY_LOOPS = 100, WITS_LOOP_GUARD_LOW_LIMIT = 16 };

typedef struct wits_mind wits_mind;

typedef struct wits_pending_transition wits_pending_transition;

/* A state to enter, with the payload that its `enter` will get. */
typedef struct wits_state_entry {
    wits_state_index state;
    wits_value payload;
} wits_state_entry;

typedef WITS_ARRAY(struct wits_memory_record) wits_memories;
typedef WITS_ARRAY(struct wits_suspension) wits_suspensions; /* the mind has their count */

/* What the minds of one world have in common. */
typedef struct wits_brains {
    const wits_allocator *allocator;
    wits_scripts scripts;
    wits_world_interface world;
    wits_names names;
    wits_name success, failure; /* the events that trees fire */
    wits_random random;
    double tick;
    wits_ticks now;

    WITS_ARRAY(wits_mind *) minds; /* by slot; NULL for an agent with no brain */
    WITS_ARRAY(wits_ticks) wake;   /* by slot: the first tick in which the mind has work to do */
    WITS_ARRAY(wits_memories) memories;       /* by slot; it grows only when somebody remembers */
    WITS_ARRAY(wits_suspensions) suspensions; /* likewise, when somebody is interrupted */

    wits_claims claims;
    const wits_call *call; /* the one under way, or NULL */

    uint32_t traced_kinds; /* a bit for each wits_trace_kind that the host wants */
    uint32_t probed;       /* the id of the agent whose decisions are being explained, or 0 */
    uint16_t log_depth;
    bool logs_actions;
    uint32_t chain_length;  /* how many steps in a row have each caused the next */
    uint32_t loops_stopped; /* by the loop guard, in this step */
    uint32_t stamp;         /* the last one given to an activation */
    uint64_t transitions;

    /* Working space for the transition under way. They never nest, so all minds share it. */
    WITS_ARRAY(wits_pending_transition) pending;
    WITS_ARRAY(wits_state_entry) entry_set;
    wits_planner planner;

    WITS_ARRAY(wits_action_log) action_logs; /* by slot; it grows only under `logs_actions` */
} wits_brains;

/* The caller first fills in the fields above `minds`, except the names and the two events. */
bool wits_brains_init(wits_brains *brains);
void wits_brains_release(wits_brains *brains);
bool wits_brains_reserve(wits_brains *brains, uint32_t slots);
/* Grows the shared working space to fit a compiled machine. */
bool wits_brains_reserve_for(wits_brains *brains, const wits_machine *machine);

/* The limit drops after many loops, or a crowd that shares a faulty machine would run the full
 * length once for each agent. */
static inline uint32_t wits_loop_limit(const wits_brains *brains) {
    return brains->loops_stopped < WITS_MANY_LOOPS ? WITS_LOOP_GUARD_LIMIT
                                                   : WITS_LOOP_GUARD_LOW_LIMIT;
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
 * ends a fault. Without memory it faults, and keeps the old version until the next swap. */
void wits_mind_swap(wits_mind *mind, const wits_machine *current, bool resume);

/* The agent's share of a tick. */
void wits_mind_tick(wits_mind *mind);

/* Makes the mind follow its rules, poll its coroutines and walk its trees again. */
void wits_mind_wake(wits_mind *mind);

typedef enum wits_recheck {
    WITS_RECHECK_ALL,
    WITS_RECHECK_POLLED,
    WITS_RECHECK_FORECAST
} wits_recheck;

/* Whether those of the mind's watches give the same answers as before. Calls no script. */
bool wits_mind_watches_hold(wits_mind *mind, wits_recheck check);
/* Wakes the mind, which then makes the watches that it still needs. */
void wits_mind_drop_watches(wits_mind *mind);

/* From now on only the `exit` callbacks run, in wits_mind_stop. */
void wits_mind_mark_despawned(wits_mind *mind);
/* Reports a fault, and stands the agent still until a swap resumes it. */
void wits_mind_fault(wits_mind *mind, wits_name state, const char *message);
/* Stands the agent still, for a fault that has been reported. */
void wits_mind_halt(wits_mind *mind);
/* Faults the mind with "not enough memory". */
void wits_mind_fault_no_memory(wits_mind *mind);

wits_machine *wits_mind_machine(const wits_mind *mind);
const wits_transition_log *wits_mind_log(const wits_mind *mind);
const wits_action_log *wits_mind_action_log(const wits_mind *mind);
bool wits_mind_faulted(const wits_mind *mind);
bool wits_mind_expects(const wits_mind *mind, wits_name event);
bool wits_mind_is_in(const wits_mind *mind, wits_state_index state);
/* The first active leaf; between an exit and the next enter, the one just left. */
wits_name wits_mind_state(const wits_mind *mind);
wits_ticks wits_mind_time_in_state(const wits_mind *mind);
/* Each active leaf in turn, then 0. `cursor` starts at 0. */
wits_name wits_mind_next_leaf(const wits_mind *mind, uint32_t *cursor);

/* claim_scopes.c. The scope of a claim that a script takes now. */
wits_scope wits_scope_of_call(const wits_brains *brains);
/* For a despawn: ends the claims that the agent holds or has taken for others, and those on it. */
void wits_end_claims_of(wits_brains *brains, uint32_t slot);
void wits_end_claims_on(wits_brains *brains, wits_handle agent);

/* A sense for a coroutine to await. It takes over the senses' values, unless it returns NULL. */
wits_awaited_sense *wits_awaited_sense_create(const wits_brains *brains, const wits_sense *senses);
void wits_awaited_sense_destroy(const wits_brains *brains, wits_awaited_sense *awaited);

#endif
