/* A* over situations, after leaving out the steps that can never be taken or cannot help.
 *
 * The estimate counts landmarks: the unmet facts of the goal, and then whatever every way of giving
 * one of those needs. Each step's cost is shared among the facts that it gives, so the estimate is
 * never too high. It is exact for chains of steps, which are therefore found without a detour.
 *
 * Steps that do not interfere are tried in one order only, by the method of stubborn sets. */
#include "core/brain/planner.h"

#include <math.h>
#include <string.h>

enum { FEWEST_BUCKETS = 64, NOISY_BITS = 16 };

typedef struct wits_planner_node {
    wits_situation situation;
    double cost;
    uint64_t rank;   /* of the cost plus the estimate */
    uint32_t parent; /* the first node has none */
    uint16_t depth;  /* in steps that are not free */
    uint8_t step;
} search_node;

/* What giving one fact one value takes at the least. */
typedef struct landmark {
    double cost;
    wits_facts needs;
} landmark;

typedef struct search {
    wits_planner *planner;
    const wits_allocator *allocator;
    const wits_planning_problem *problem;
    uint8_t useful[WITS_MOST_STEPS];
    uint32_t useful_count;
    wits_facts wanted;                      /* by the goal, or by a useful step */
    landmark landmarks[2][WITS_MOST_FACTS]; /* by value and fact; only the wanted ones are set */
} search;

/* Sets of facts, in which one may be both true and false ----------------------------------------
 */

static wits_facts joined(wits_facts a, wits_facts b) {
    return (wits_facts){a.yes | b.yes, a.no | b.no};
}

static wits_facts common(wits_facts a, wits_facts b) {
    return (wits_facts){a.yes & b.yes, a.no & b.no};
}

static wits_facts without(wits_facts a, wits_facts b) {
    return (wits_facts){a.yes & ~b.yes, a.no & ~b.no};
}

static bool any(wits_facts facts) {
    return facts.yes || facts.no;
}

static int take_lowest(uint64_t *bits) {
    int lowest = __builtin_ctzll(*bits);
    *bits &= *bits - 1;
    return lowest;
}

/* Before the search ---------------------------------------------------------------------------- */

/* All that could ever hold, if no step undid anything. */
static wits_facts attainable(const wits_planning_problem *problem) {
    wits_facts facts = {problem->start, ~problem->start}, before;
    do {
        before = facts;
        for (uint32_t i = 0; i < problem->step_count; i++) {
            const wits_plan_step *step = &problem->steps[i];
            if (step->cost < INFINITY && !any(without(step->needs, facts)))
                facts = joined(facts, step->gives);
        }
    } while (any(without(facts, before)));
    return facts;
}

/* Follows the unattainable facts of the goal back to those that no step gives. If there are none,
 * the steps wait for each other, and the whole cycle is missing. */
static wits_facts missing_facts(const wits_planning_problem *problem, wits_facts possible) {
    wits_facts missing = without(problem->goal, possible), given = {0}, before;
    do {
        before = missing;
        for (uint32_t i = 0; i < problem->step_count; i++) {
            const wits_plan_step *step = &problem->steps[i];
            if (step->cost == INFINITY || !any(common(step->gives, missing))) continue;
            missing = joined(missing, without(step->needs, possible));
            given = joined(given, step->gives);
        }
    } while (any(without(missing, before)));
    return any(without(missing, given)) ? without(missing, given) : missing;
}

static bool is_useful(const wits_plan_step *step, wits_facts possible, wits_facts wanted) {
    return step->cost < INFINITY && any(common(step->gives, wanted)) &&
           !any(without(step->needs, possible));
}

static void find_useful_steps(search *self, wits_facts possible) {
    const wits_planning_problem *problem = self->problem;
    wits_facts wanted = problem->goal, before;
    do {
        before = wanted;
        for (uint32_t i = problem->step_count; i-- > 0;)
            if (is_useful(&problem->steps[i], possible, wanted))
                wanted = joined(wanted, problem->steps[i].needs);
    } while (any(without(wanted, before)));
    self->wanted = wanted;
    self->useful_count = 0;
    for (uint32_t i = 0; i < problem->step_count; i++)
        if (is_useful(&problem->steps[i], possible, wanted))
            self->useful[self->useful_count++] = (uint8_t)i;
}

static void clear_landmarks(landmark *landmarks, uint64_t facts) {
    while (facts) landmarks[take_lowest(&facts)] = (landmark){INFINITY, {UINT64_MAX, UINT64_MAX}};
}

static void add_way(landmark *landmarks, uint64_t facts, double cost, wits_facts needs) {
    while (facts) {
        landmark *mark = &landmarks[take_lowest(&facts)];
        *mark = (landmark){cost < mark->cost ? cost : mark->cost, common(mark->needs, needs)};
    }
}

static void find_landmarks(search *self) {
    clear_landmarks(self->landmarks[true], self->wanted.yes);
    clear_landmarks(self->landmarks[false], self->wanted.no);
    for (uint32_t i = 0; i < self->useful_count; i++) {
        const wits_plan_step *step = &self->problem->steps[self->useful[i]];
        wits_facts gives = common(step->gives, self->wanted);
        double share = step->cost / __builtin_popcountll(gives.yes | gives.no);
        add_way(self->landmarks[true], gives.yes, share, step->needs);
        add_way(self->landmarks[false], gives.no, share, step->needs);
    }
}

/* Infinite at a dead end. */
static double estimate(const search *self, wits_situation situation) {
    double cost = 0;
    uint64_t pending = wits_unmet(situation, self->problem->goal), seen = pending;
    while (pending && cost < INFINITY) {
        int fact = take_lowest(&pending);
        const landmark *mark = &self->landmarks[!(situation >> fact & 1)][fact];
        cost += mark->cost;
        pending |= wits_unmet(situation, mark->needs) & ~seen;
        seen |= pending;
    }
    return cost;
}

/* The open nodes ------------------------------------------------------------------------------- */

/* Orders costs, but rounds them first: the order in which they were added must not break a tie. */
static uint64_t rank_of(double cost) {
    uint64_t bits;
    memcpy(&bits, &cost, sizeof bits);
    return (bits + (1U << (NOISY_BITS - 1))) >> NOISY_BITS;
}

/* Among equals the deepest goes first, or every order of independent steps would be tried. */
static bool precedes(const wits_planner *planner, uint32_t first, uint32_t second) {
    const search_node *a = &planner->nodes.items[first], *b = &planner->nodes.items[second];
    if (a->rank != b->rank) return a->rank < b->rank;
    return a->depth != b->depth ? a->depth > b->depth : first < second;
}

static void push_open(wits_planner *planner, uint32_t node) {
    uint32_t *heap = planner->open.items, hole = planner->open.count++;
    for (; hole > 0 && precedes(planner, node, heap[(hole - 1) / 2]); hole = (hole - 1) / 2)
        heap[hole] = heap[(hole - 1) / 2];
    heap[hole] = node;
}

static uint32_t pop_open(wits_planner *planner) {
    uint32_t *heap = planner->open.items, count = --planner->open.count;
    uint32_t first = heap[0], last = heap[count], hole = 0;
    for (uint32_t child; (child = 2 * hole + 1) < count; hole = child) {
        if (child + 1 < count && precedes(planner, heap[child + 1], heap[child])) child++;
        if (!precedes(planner, heap[child], last)) break;
        heap[hole] = heap[child];
    }
    heap[hole] = last;
    return first;
}

/* The situation's bucket, or the empty one where it would go. */
static uint32_t *bucket_of(const wits_planner *planner, wits_situation situation) {
    uint32_t *buckets = planner->buckets.items, mask = planner->buckets.count - 1;
    uint64_t mixed = (situation ^ situation >> 32) * 0x9e3779b97f4a7c15U; /* Fibonacci hashing */
    uint32_t i = (uint32_t)(mixed >> __builtin_clzll(mask));
    while (buckets[i] && planner->nodes.items[buckets[i] - 1].situation != situation)
        i = (i + 1) & mask;
    return &buckets[i];
}

/* Makes room for as many more nodes. */
static bool reserve(const search *self, uint32_t more) {
    wits_planner *planner = self->planner;
    uint32_t needed = planner->nodes.count + more, buckets = FEWEST_BUCKETS;
    if (2 * needed <= planner->buckets.count) return true;
    while (buckets < 2 * needed) buckets *= 2;
    if (!WITS_RESERVE(self->allocator, &planner->nodes, buckets / 2) ||
        !WITS_RESERVE(self->allocator, &planner->open, buckets / 2) ||
        !WITS_RESERVE(self->allocator, &planner->buckets, buckets))
        return false;
    planner->buckets.count = buckets;
    memset(planner->buckets.items, 0, buckets * sizeof(uint32_t));
    for (uint32_t i = 0; i < planner->nodes.count; i++)
        *bucket_of(planner, planner->nodes.items[i].situation) = i + 1;
    return true;
}

/* The search ----------------------------------------------------------------------------------- */

static void consider(const search *self, search_node node) {
    wits_planner *planner = self->planner;
    node.situation &= self->wanted.yes | self->wanted.no;
    uint32_t *bucket = bucket_of(planner, node.situation);
    if (*bucket && rank_of(planner->nodes.items[*bucket - 1].cost) <= rank_of(node.cost)) return;
    double total = node.cost + estimate(self, node.situation);
    if (total == INFINITY) return;
    node.rank = rank_of(total);
    planner->nodes.items[planner->nodes.count++] = node;
    *bucket = planner->nodes.count;
    push_open(planner, planner->nodes.count - 1);
}

/* Adds one of the unmet facts to those sought, unless one is there already. */
static wits_facts seek_one(wits_facts sought, wits_facts facts, wits_situation situation) {
    if (wits_unmet(situation, common(facts, sought))) return sought;
    uint64_t unmet = wits_unmet(situation, facts), lowest = unmet & -unmet;
    return joined(sought, common(facts, (wits_facts){lowest, lowest}));
}

/* Marks a set of useful steps, of which one can come first in a cheapest plan. It starts with the
 * ways to one unmet fact of the goal. A step that must wait brings in the ways to one of its needs,
 * and one that can be taken brings in the steps that it would hinder. */
static void find_stubborn_set(const search *self, wits_situation situation, bool *chosen) {
    wits_facts sought = seek_one((wits_facts){0}, self->problem->goal, situation), undone = {0};
    memset(chosen, 0, self->useful_count * sizeof *chosen);
    for (bool grew = true; grew;) {
        grew = false;
        for (uint32_t i = self->useful_count; i-- > 0;) {
            const wits_plan_step *step = &self->problem->steps[self->useful[i]];
            if (chosen[i] || !(any(common(step->gives, joined(sought, undone))) ||
                               any(common(step->needs, undone))))
                continue;
            chosen[i] = grew = true;
            if (wits_unmet(situation, step->needs))
                sought = seek_one(sought, step->needs, situation);
            else undone = joined(undone, (wits_facts){step->gives.no, step->gives.yes});
        }
    }
}

static void expand(const search *self, uint32_t parent) {
    search_node from = self->planner->nodes.items[parent];
    bool chosen[WITS_MOST_STEPS];
    find_stubborn_set(self, from.situation, chosen);
    for (uint32_t i = 0; i < self->useful_count; i++) {
        const wits_plan_step *step = &self->problem->steps[self->useful[i]];
        if (!chosen[i] || wits_unmet(from.situation, step->needs) ||
            !wits_unmet(from.situation, common(step->gives, self->wanted)))
            continue;
        consider(self, (search_node){.situation = wits_situation_after(from.situation, step),
                                     .cost = from.cost + step->cost,
                                     .parent = parent,
                                     .depth = (uint16_t)(from.depth + (step->cost > 0)),
                                     .step = self->useful[i]});
    }
}

static wits_plan_result trace_back(const search_node *nodes, uint32_t last, wits_plan *plan) {
    uint32_t length = 0;
    for (uint32_t node = last; node; node = nodes[node].parent) length++;
    if (length > WITS_LONGEST_PLAN) return WITS_PLAN_TOO_LONG;
    plan->length = length;
    plan->cost = nodes[last].cost;
    for (uint32_t node = last; node; node = nodes[node].parent)
        plan->steps[--length] = nodes[node].step;
    return WITS_PLAN_FOUND;
}

static wits_plan_result find_cheapest(const search *self, wits_plan *plan) {
    wits_planner *planner = self->planner;
    planner->nodes.count = planner->open.count = planner->buckets.count = 0;
    if (!reserve(self, 1)) return WITS_PLAN_NO_MEMORY;
    consider(self, (search_node){.situation = self->problem->start});
    while (planner->open.count) {
        uint32_t node = pop_open(planner);
        wits_situation situation = planner->nodes.items[node].situation;
        if (*bucket_of(planner, situation) != node + 1) continue; /* a cheaper way came later */
        if (!wits_unmet(situation, self->problem->goal))
            return trace_back(planner->nodes.items, node, plan);
        if (planner->nodes.count > WITS_MOST_SITUATIONS) return WITS_PLAN_TOO_HARD;
        if (!reserve(self, self->useful_count)) return WITS_PLAN_NO_MEMORY;
        expand(self, node);
    }
    plan->missing = self->problem->goal;
    return WITS_PLAN_CONFLICTING;
}

wits_plan_result wits_planner_solve(wits_planner *planner, const wits_allocator *allocator,
                                    const wits_planning_problem *problem, wits_plan *plan) {
    *plan = (wits_plan){0};
    wits_facts possible = attainable(problem);
    if (any(without(problem->goal, possible))) {
        plan->missing = missing_facts(problem, possible);
        return WITS_PLAN_LACKING;
    }
    search self; /* too large to clear for each small problem */
    self.planner = planner;
    self.allocator = allocator;
    self.problem = problem;
    find_useful_steps(&self, possible);
    find_landmarks(&self);
    return find_cheapest(&self, plan);
}

void wits_planner_release(wits_planner *planner, const wits_allocator *allocator) {
    WITS_RELEASE(allocator, &planner->nodes);
    WITS_RELEASE(allocator, &planner->open);
    WITS_RELEASE(allocator, &planner->buckets);
}
