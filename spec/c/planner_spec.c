#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdlib.h>

#include <cmocka.h>

#include "core/base/random.h"
#include "core/brain/planner.h"
#include "trials.h"

enum { FACTS = 6, SITUATIONS = 1 << FACTS, MOST_RANDOM_STEPS = 14, PROBLEMS = 4000 };

#define FACT(number) ((uint64_t)1 << (number))

static wits_plan_result solve(wits_planning_problem problem, wits_plan *plan, uint32_t *effort) {
    wits_allocator allocator = wits_system_allocator();
    wits_planner planner = {0};
    wits_plan_result result = wits_planner_solve(&planner, &allocator, &problem, plan);
    if (effort) *effort = planner.nodes.count;
    wits_planner_release(&planner, &allocator);
    return result;
}

/* Names each fact with a chance of one in `odds`. */
static wits_facts random_facts(wits_random *random, uint64_t odds) {
    wits_facts facts = {0};
    for (int i = 0; i < FACTS; i++) {
        if (wits_random_up_to(random, odds - 1)) continue;
        if (wits_random_up_to(random, 2)) facts.yes |= FACT(i);
        else facts.no |= FACT(i);
    }
    return facts;
}

/* Uniform-cost search over every situation. */
static double least_cost(const wits_planning_problem *problem) {
    double costs[SITUATIONS];
    bool settled[SITUATIONS] = {0};
    for (wits_situation i = 0; i < SITUATIONS; i++) costs[i] = i == problem->start ? 0 : INFINITY;
    for (;;) {
        wits_situation next = SITUATIONS;
        for (wits_situation i = 0; i < SITUATIONS; i++)
            if (!settled[i] && (next == SITUATIONS || costs[i] < costs[next])) next = i;
        if (next == SITUATIONS || costs[next] == INFINITY) return INFINITY;
        if (!wits_unmet(next, problem->goal)) return costs[next];
        settled[next] = true;
        for (uint32_t i = 0; i < problem->step_count; i++) {
            const wits_plan_step *step = &problem->steps[i];
            double *after = &costs[wits_situation_after(next, step)];
            if (!wits_unmet(next, step->needs)) *after = fmin(*after, costs[next] + step->cost);
        }
    }
}

static double cost_of_following(const wits_planning_problem *problem, const wits_plan *plan) {
    wits_situation situation = problem->start;
    double cost = 0;
    for (uint32_t i = 0; i < plan->length; i++) {
        const wits_plan_step *step = &problem->steps[plan->steps[i]];
        assert_int_equal(wits_unmet(situation, step->needs), 0);
        situation = wits_situation_after(situation, step);
        cost += step->cost;
    }
    assert_int_equal(wits_unmet(situation, problem->goal), 0);
    return cost;
}

static void agrees_with_uniform_cost_search(void **state) {
    (void)state;
    static const double COSTS[] = {1, 2, 0.1, 0.3, 7, 0, INFINITY};
    uint64_t problems = trials(PROBLEMS), long_plans = 0;
    for (uint64_t seed = 1; seed <= problems; seed++) {
        wits_random random = wits_random_seeded(seed);
        wits_plan_step steps[MOST_RANDOM_STEPS];
        for (int i = 0; i < MOST_RANDOM_STEPS; i++) {
            steps[i].needs = random_facts(&random, 4);
            steps[i].gives = random_facts(&random, 3);
            steps[i].cost = seed % 3 ? COSTS[wits_random_up_to(&random, WITS_COUNT(COSTS) - 1)] : 1;
        }
        wits_planning_problem problem = {.steps = steps,
                                         .step_count = MOST_RANDOM_STEPS - seed % 8};
        problem.start = wits_random_up_to(&random, SITUATIONS - 1);
        problem.goal = random_facts(&random, 2);

        wits_plan plan;
        double least = least_cost(&problem);
        assert_int_equal(solve(problem, &plan, NULL) == WITS_PLAN_FOUND, least < INFINITY);
        if (least < INFINITY) assert_true(fabs(cost_of_following(&problem, &plan) - least) < 1e-9);
        long_plans += plan.length >= 3;
    }
    assert_true(long_plans > problems / 20);
}

static void goes_straight_through_independent_chains(void **state) {
    (void)state;
    wits_plan_step steps[WITS_MOST_FACTS];
    wits_planning_problem problem = {.steps = steps, .step_count = WITS_MOST_FACTS};
    for (int i = 0; i < WITS_MOST_FACTS; i++) {
        steps[i] =
            (wits_plan_step){{.yes = i % 4 ? FACT(i - 1) : 0}, {.yes = FACT(i)}, 0.1 * (1 + i % 7)};
        if (i % 4 == 3) problem.goal.yes |= FACT(i);
    }
    wits_plan plan;
    uint32_t effort;
    assert_int_equal(solve(problem, &plan, &effort), WITS_PLAN_FOUND);
    assert_in_range(effort, WITS_MOST_FACTS, 16 * WITS_MOST_FACTS);
    for (int i = 0; i < WITS_MOST_FACTS; i++) assert_int_equal(plan.steps[i], i);
}

/* Each goal has two ways to it, so the estimate alone would let every interleaving be tried. */
static void takes_independent_choices_one_by_one(void **state) {
    (void)state;
    enum { GOALS = 10 };
    wits_plan_step steps[4 * GOALS], *step = steps;
    wits_planning_problem problem = {.steps = steps, .step_count = 4 * GOALS};
    for (int i = 0; i < 3 * GOALS; i += 3) {
        problem.goal.yes |= FACT(i);
        for (int way = 1; way <= 2; way++) {
            *step++ = (wits_plan_step){{0}, {.yes = FACT(i + way)}, way};
            *step++ = (wits_plan_step){{.yes = FACT(i + way)}, {.yes = FACT(i)}, 1};
        }
    }
    wits_plan plan;
    assert_int_equal(solve(problem, &plan, NULL), WITS_PLAN_FOUND);
    assert_true(plan.cost == 2 * GOALS);
}

static void names_the_facts_that_nothing_gives(void **state) {
    (void)state;
    wits_plan_step steps[] = {{{.yes = FACT(1) | FACT(3), .no = FACT(2)}, {.yes = FACT(0)}, 1},
                              {{.yes = FACT(4)}, {.yes = FACT(1)}, 1},
                              {{0}, {.yes = FACT(3)}, 1}};
    wits_plan plan;
    assert_int_equal(
        solve((wits_planning_problem){FACT(2), {.yes = FACT(0)}, steps, 3}, &plan, NULL),
        WITS_PLAN_LACKING);
    assert_int_equal(plan.missing.yes, FACT(4));
    assert_int_equal(plan.missing.no, FACT(2));
}

/* Each step of a binary counter sets one bit, and clears those below it. */
static wits_plan_result count_up(int bits) {
    wits_plan_step steps[WITS_MOST_FACTS];
    for (int i = 0; i < bits; i++)
        steps[i] = (wits_plan_step){{FACT(i) - 1, FACT(i)}, {FACT(i), FACT(i) - 1}, 1};
    wits_planning_problem problem = {0, {.yes = FACT(bits) - 1}, steps, (uint32_t)bits};
    return solve(problem, &(wits_plan){0}, NULL);
}

static void refuses_past_its_limits(void **state) {
    (void)state;
    assert_int_equal(count_up(7), WITS_PLAN_FOUND);
    assert_int_equal(count_up(8), WITS_PLAN_TOO_LONG);
    assert_int_equal(count_up(40), WITS_PLAN_TOO_HARD);
}

int main(void) {
    const struct CMUnitTest specs[] = {
        cmocka_unit_test(agrees_with_uniform_cost_search),
        cmocka_unit_test(goes_straight_through_independent_chains),
        cmocka_unit_test(takes_independent_choices_one_by_one),
        cmocka_unit_test(names_the_facts_that_nothing_gives),
        cmocka_unit_test(refuses_past_its_limits),
    };
    return cmocka_run_group_tests_name("planner", specs, NULL, NULL);
}
