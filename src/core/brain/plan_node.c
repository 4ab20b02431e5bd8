/* A tree's `plan` node: reads the facts, and keeps a plan that leads from them to the goal. Its
 * first local has the plan's length and how far it has come, and the others have its steps. */
#include <stdio.h>

#include "core/base/hash.h"
#include "core/brain/mind.h"

/* A plan node, with its steps by position. */
typedef struct planning {
    wits_mind *mind;
    const wits_activation *activation;
    const wits_node *node;
    wits_local *locals;
    uint32_t step_count;
    uint32_t step_nodes[WITS_MOST_STEPS];
    wits_plan_step steps[WITS_MOST_STEPS];
} planning;

static void list_steps(planning *self, uint32_t plan) {
    const wits_node *nodes = self->mind->machine->nodes.items;
    self->step_count = 0;
    for (uint32_t step = plan + 1; step < plan + nodes[plan].size; step += nodes[step].size) {
        self->step_nodes[self->step_count] = step;
        self->steps[self->step_count++] = (wits_plan_step){nodes[step].needs, nodes[step].gives, 0};
    }
}

static bool rest_leads_to_goal(const planning *self, wits_situation situation) {
    for (uint32_t i = self->locals->plan.position; i < self->locals->plan.length; i++) {
        const wits_plan_step *step = &self->steps[wits_planned_step(self->locals, i)];
        if (wits_unmet(situation, step->needs)) return false;
        situation = wits_situation_after(situation, step);
        if (!wits_unmet(situation, self->node->needs)) return true;
    }
    return false;
}

static bool work_out_costs(planning *self) {
    wits_mind *mind = self->mind;
    const wits_state *state = wits_state_of(mind, self->activation);
    for (uint32_t i = 0; i < self->step_count; i++) {
        uint32_t node = self->step_nodes[i];
        if (mind->locals[state->node_locals + (node - state->nodes.begin)].node.finished)
            self->steps[i].cost = INFINITY;
        else if (!wits_mind_amount(mind, self->activation, WITS_ROLE_AMOUNT,
                                   mind->machine->nodes.items[node].amount, &self->steps[i].cost))
            return false;
    }
    return true;
}

static void fault_at_limit(const planning *self, int limit, const char *things) {
    char message[128];
    (void)snprintf(message, sizeof message, "plan: past the limit of %d %s", limit, things);
    wits_mind_fault(self->mind, wits_state_of(self->mind, self->activation)->name, message);
}

static void explain(const planning *self, wits_probe_result outcome, const wits_plan *plan) {
    if (!wits_is_probed(self->mind)) return;
    const wits_scripts *scripts = &self->mind->brains->scripts;
    scripts->probe(scripts->host, &(wits_reasoning){.slot = self->mind->agent.slot,
                                                    .outcome = outcome,
                                                    .node = self->node,
                                                    .state = self->activation->state,
                                                    .plan = plan});
}

static void adopt(wits_local *locals, const wits_plan *plan) {
    locals->plan.position = 0;
    locals->plan.length = plan->length;
    for (uint32_t i = 0; i < plan->length; i++)
        locals[1 + i / WITS_STEPS_IN_LOCAL].steps[i % WITS_STEPS_IN_LOCAL] = plan->steps[i];
}

static bool plan_again(planning *self, wits_situation situation) {
    if (!work_out_costs(self)) return false;
    wits_brains *brains = self->mind->brains;
    wits_planning_problem problem = {situation, self->node->needs, self->steps, self->step_count};
    wits_plan plan;
    wits_plan_result result =
        wits_planner_solve(&brains->planner, brains->allocator, &problem, &plan);
    adopt(self->locals, &plan);
    switch (result) {
    case WITS_PLAN_FOUND: explain(self, WITS_PROBE_HOLDS, &plan); break;
    case WITS_PLAN_LACKING: explain(self, WITS_PROBE_FAILS, &plan); break;
    case WITS_PLAN_CONFLICTING: explain(self, WITS_PROBE_REFUSED, &plan); break;
    case WITS_PLAN_TOO_LONG: fault_at_limit(self, WITS_LONGEST_PLAN, "steps in a row"); break;
    case WITS_PLAN_TOO_HARD:
        fault_at_limit(self, WITS_MOST_SITUATIONS, "combinations of facts in one search");
        break;
    case WITS_PLAN_NO_MEMORY: wits_mind_fault_no_memory(self->mind); break;
    }
    return result == WITS_PLAN_FOUND;
}

wits_plan_progress wits_plan_node_next(wits_mind *mind, const wits_activation *activation,
                                       uint32_t node, uint32_t *step) {
    planning self; /* too large to clear between every two steps */
    self.mind = mind;
    self.activation = activation;
    self.node = &mind->machine->nodes.items[node];
    self.locals = &mind->locals[self.node->local];

    wits_call call = {
        .role = WITS_ROLE_FACTS, .script = self.node->script, .payload = self.node->fact_names};
    wits_reply reply;
    if (!wits_mind_call(mind, activation, &call, &reply)) return WITS_NO_PLAN;
    if (!wits_unmet(reply.facts, self.node->needs)) {
        explain(&self, WITS_PROBE_ALREADY_THERE, &(wits_plan){0});
        return WITS_GOAL_MET;
    }
    list_steps(&self, node);
    if (!rest_leads_to_goal(&self, reply.facts) && !plan_again(&self, reply.facts))
        return WITS_NO_PLAN;
    *step = self.step_nodes[wits_planned_step(self.locals, self.locals->plan.position)];
    return WITS_NEXT_STEP;
}

uint64_t wits_plan_node_hash(const wits_mind *mind, const wits_node *node, const wits_local *local,
                             uint64_t hash) {
    const wits_local *locals = &mind->locals[node->local];
    for (uint32_t i = locals->plan.position; i < locals->plan.length; i++)
        hash = wits_hash(hash, wits_planned_step(locals, i));
    for (uint32_t step = 1; step < node->size; step += node[step].size)
        hash = wits_hash(hash, local[step].node.finished);
    return hash;
}
