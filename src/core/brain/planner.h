/* Finds the cheapest sequence of steps that makes some facts true or false. It knows nothing of
 * agents, and calls no script. */
#ifndef WITS_BRAIN_PLANNER_H
#define WITS_BRAIN_PLANNER_H

#include "core/base/memory.h"

enum {
    WITS_MOST_FACTS = 64,
    WITS_MOST_STEPS = 256, /* to choose from */
    WITS_LONGEST_PLAN = 128,
    WITS_MOST_SITUATIONS = 1 << 16 /* that one search considers */
};

/* A bit for each fact that is true. */
typedef uint64_t wits_situation;

/* Some facts that are true, and some that are false. */
typedef struct wits_facts {
    uint64_t yes, no;
} wits_facts;

typedef struct wits_plan_step {
    wits_facts needs, gives;
    double cost; /* not negative; an infinite one leaves the step out */
} wits_plan_step;

typedef struct wits_planning_problem {
    wits_situation start;
    wits_facts goal;
    const wits_plan_step *steps;
    uint32_t step_count;
} wits_planning_problem;

typedef enum wits_plan_result {
    WITS_PLAN_FOUND,
    WITS_PLAN_LACKING,     /* no step can give the `missing` facts */
    WITS_PLAN_CONFLICTING, /* each fact can be had, but no order of steps gives the whole goal */
    WITS_PLAN_TOO_LONG,
    WITS_PLAN_TOO_HARD, /* past WITS_MOST_SITUATIONS */
    WITS_PLAN_NO_MEMORY
} wits_plan_result;

typedef struct wits_plan {
    uint32_t length;
    uint8_t steps[WITS_LONGEST_PLAN]; /* their positions in the problem, from 0 */
    double cost;
    wits_facts missing;
} wits_plan;

/* Working space, which starts out as zeros and is kept from one search to the next. */
typedef struct wits_planner {
    WITS_ARRAY(struct wits_planner_node) nodes;
    WITS_ARRAY(uint32_t) open;    /* a binary heap of nodes */
    WITS_ARRAY(uint32_t) buckets; /* a hash table of each situation's cheapest node, from 1 */
} wits_planner;

wits_plan_result wits_planner_solve(wits_planner *planner, const wits_allocator *allocator,
                                    const wits_planning_problem *problem, wits_plan *plan);
void wits_planner_release(wits_planner *planner, const wits_allocator *allocator);

/* A bit for each of the facts that the situation has otherwise. */
static inline uint64_t wits_unmet(wits_situation situation, wits_facts facts) {
    return (facts.yes & ~situation) | (facts.no & situation);
}

static inline wits_situation wits_situation_after(wits_situation situation,
                                                  const wits_plan_step *step) {
    return (situation | step->gives.yes) & ~step->gives.no;
}

#endif
