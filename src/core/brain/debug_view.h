/* What a debugger can see of a mind. Nothing here changes it or calls a script. */
#ifndef WITS_BRAIN_DEBUG_VIEW_H
#define WITS_BRAIN_DEBUG_VIEW_H

#include "core/brain/brain.h"

/* A state that the agent is in, or that an interrupt has suspended. */
typedef struct wits_visit {
    wits_state_index state;
    bool suspended;
    wits_ticks ticks;
    wits_value payload;
} wits_visit;

/* A coroutine that waits. */
typedef struct wits_wait_view {
    wits_value coroutine;
    wits_name event;
    const wits_sense *sense;
    wits_ticks left; /* WITS_NEVER with no timeout */
} wits_wait_view;

/* A sense with the range and duration that were worked out for this agent. */
typedef struct wits_armed_sense {
    const wits_sense *sense;
    uint32_t edge; /* its rule, from 1; 0 in a tree or a coroutine */
    float range, field_of_view;
    wits_ticks left; /* of an `after` */
} wits_armed_sense;

/* Each in document order, the machine's root first. `cursor` starts at 0. */
bool wits_mind_next_visit(const wits_mind *mind, uint32_t *cursor, wits_visit *visit);
bool wits_mind_next_wait(const wits_mind *mind, const wits_visit *visit, uint32_t *cursor,
                         wits_wait_view *wait);
void wits_mind_each_sense(const wits_mind *mind, const wits_visit *visit,
                          void (*tell)(void *listener, wits_armed_sense armed), void *listener);

/* `node` counts from 0 through the state's tree. A score is that of an option of a `utility`. */
bool wits_mind_node_runs(const wits_mind *mind, const wits_visit *visit, uint32_t node);
double wits_mind_node_score(const wits_mind *mind, const wits_visit *visit, uint32_t node);
/* Whether a step of a running plan has failed. */
bool wits_mind_step_failed(const wits_mind *mind, const wits_visit *visit, uint32_t node);
/* Copies the steps of a running plan, and gives the position of the present one, from 0. */
uint32_t wits_mind_plan(const wits_mind *mind, const wits_visit *visit, uint32_t node,
                        wits_plan *plan);

#endif
