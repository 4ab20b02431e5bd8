/* Chooses the edges to take, by the W3C SCXML algorithm: each active leaf asks itself and then its
 * ancestors, and of two edges that would leave the same state, the inner or else the earlier wins.
 */
#include "core/brain/mind.h"

typedef struct selection {
    wits_sensing sensing;
    wits_name event; /* 0 selects among the rules */
    wits_value payload;
    bool instant; /* only the rules with no sense */
    bool refused; /* a guard said no */
} selection;

static wits_pending_transition
transition_along(const wits_mind *mind, const wits_activation *activation, const wits_edge *edge) {
    uint32_t count = wits_span_length(edge->to);
    return (wits_pending_transition){
        .edge = edge,
        .to = count ? &mind->machine->destinations.items[edge->to.begin] : NULL,
        .to_count = count,
        .back = edge->back,
        .source = activation->state,
        .event = edge->event};
}

static bool guard_passes(selection *select, const wits_pending_transition *transition) {
    if (!transition->edge->guard) return true;
    wits_call call = {
        .role = WITS_ROLE_GUARD, .script = transition->edge->guard, .payload = transition->payload};
    wits_reply reply;
    wits_mind_call(select->sensing.mind, select->sensing.activation, &call, &reply);
    select->refused |= !reply.yes;
    select->sensing.stable_for = 0;
    return reply.yes;
}

/* A rule does nothing while all that it leads to is active, unless it names its own state. */
static bool is_already_there(const wits_mind *mind, const wits_pending_transition *transition) {
    for (uint32_t i = 0; i < transition->to_count; i++)
        if (transition->to[i].state == transition->source ||
            !wits_mind_is_in(mind, transition->to[i].state))
            return false;
    return transition->to_count > 0;
}

static bool rule_holds(selection *select, const wits_edge *edge, wits_value *finding) {
    if (!edge->sensed) return true;
    wits_mind *mind = select->sensing.mind;
    wits_local *local =
        wits_sense_local(mind, wits_state_of(mind, select->sensing.activation), edge->sense);
    return !select->instant &&
           wits_sense_holds(&select->sensing, &mind->machine->senses.items[edge->sense], local,
                            finding);
}

static void tell_probe(const wits_mind *mind, uint32_t edge, wits_probe_result outcome) {
    if (!wits_is_probed(mind)) return;
    const wits_scripts *scripts = &mind->brains->scripts;
    scripts->probe(scripts->host, &(wits_reasoning){.slot = mind->agent.slot,
                                                    .outcome = outcome,
                                                    .edge = (uint16_t)(edge + 1)});
}

static bool choose_edge(selection *select, const wits_activation *activation,
                        wits_pending_transition *transition) {
    wits_mind *mind = select->sensing.mind;
    const wits_scripts *scripts = &mind->brains->scripts;
    const wits_state *state = wits_state_of(mind, activation);
    wits_span edges = select->event ? state->edges : state->rules;
    select->sensing.activation = activation;
    for (uint32_t i = edges.begin; i < edges.end && wits_can_run(mind); i++) {
        const wits_edge *edge = &mind->machine->edges.items[i];
        wits_value finding = 0;
        if (edge->event != select->event) continue;
        if (!rule_holds(select, edge, &finding)) {
            if (!select->instant) tell_probe(mind, i, WITS_PROBE_FAILS);
            continue;
        }
        *transition = transition_along(mind, activation, edge);
        transition->payload = select->event ? wits_retain(scripts, select->payload) : finding;
        bool passes = guard_passes(select, transition);
        if (passes && (select->event || !is_already_there(mind, transition))) {
            tell_probe(mind, i, WITS_PROBE_HOLDS);
            return true;
        }
        tell_probe(mind, i, passes ? WITS_PROBE_ALREADY_THERE : WITS_PROBE_REFUSED);
        wits_release(scripts, transition->payload);
        if (edge->guard) wits_end_scoped_claims(mind, activation->state, WITS_EDGE_OF_STATE);
        if (passes) break;
    }
    return false;
}

static bool conflict(const wits_machine *machine, const wits_pending_transition *a,
                     const wits_pending_transition *b) {
    if (!wits_has_target(a) || !wits_has_target(b)) return false;
    const wits_state *left = wits_state_at(machine, a->domain);
    const wits_state *right = wits_state_at(machine, b->domain);
    return left == right || wits_state_contains(left, right) || wits_state_contains(right, left);
}

/* Transitions come in document order and their domains do not overlap, so a new one can conflict
 * only with the last few. Returns where those begin. */
static uint32_t first_conflict(const wits_mind *mind, const wits_pending_transition *transition) {
    uint32_t first = mind->brains->pending.count;
    if (!wits_has_target(transition)) return first;
    for (uint32_t i = first; i-- > 0;) {
        const wits_pending_transition *earlier = &mind->brains->pending.items[i];
        if (conflict(mind->machine, earlier, transition)) first = i;
        else if (wits_has_target(earlier)) break;
    }
    return first;
}

static bool is_preempted(const wits_mind *mind, const wits_pending_transition *transition,
                         uint32_t first) {
    const wits_machine *machine = mind->machine;
    for (uint32_t i = first; i < mind->brains->pending.count; i++) {
        const wits_pending_transition *earlier = &mind->brains->pending.items[i];
        if (conflict(machine, earlier, transition) &&
            !wits_state_contains(wits_state_at(machine, earlier->source),
                                 wits_state_at(machine, transition->source)))
            return true;
    }
    return false;
}

static void add_transition(const wits_mind *mind, wits_pending_transition transition) {
    wits_brains *brains = mind->brains;
    transition.domain = wits_transition_domain(mind, &transition);
    uint32_t first = first_conflict(mind, &transition), kept = first;
    if (is_preempted(mind, &transition, first)) {
        wits_release(&brains->scripts, transition.payload);
        return;
    }
    for (uint32_t i = first; i < brains->pending.count; i++) {
        const wits_pending_transition *earlier = &brains->pending.items[i];
        if (conflict(mind->machine, earlier, &transition))
            wits_release(&brains->scripts, earlier->payload);
        else brains->pending.items[kept++] = *earlier;
    }
    WITS_ASSERT(kept < brains->pending.capacity);
    brains->pending.items[kept] = transition;
    brains->pending.count = kept + 1;
}

/* Tries the edges of a leaf, then of its ancestors. It stops at a state that an earlier leaf
 * reached, since that one went on from there already. */
static void ask_outwards(selection *select, wits_activation *activation) {
    const wits_mind *mind = select->sensing.mind;
    while (!(activation->flags & WITS_ACTIVATION_ASKED)) {
        activation->flags |= WITS_ACTIVATION_ASKED;
        wits_pending_transition transition;
        if (choose_edge(select, activation, &transition)) {
            select->sensing.stable_for = 0;
            add_transition(mind, transition);
            return;
        }
        activation = wits_activation_of(
            mind, wits_state_at(mind->machine, wits_state_of(mind, activation)->parent));
    }
}

static void select_transitions(selection *select) {
    const wits_mind *mind = select->sensing.mind;
    WITS_ASSERT(mind->brains->pending.count == 0); /* transitions never nest */
    wits_activation *activations = wits_activations(mind);
    uint32_t count = mind->machine->activation_count;
    for (uint32_t i = 0; i < count; i++) activations[i].flags &= (uint16_t)~WITS_ACTIVATION_ASKED;
    for (uint32_t i = 1; i < count; i++)
        if (wits_is_active_leaf(mind, &activations[i])) ask_outwards(select, &activations[i]);
}

void wits_follow_instant_rules(wits_mind *mind) {
    while (mind->needs & WITS_NEEDS_INSTANT_RULES && wits_can_run(mind)) {
        select_transitions(&(selection){.sensing = {.mind = mind}, .instant = true});
        if (!wits_take_transitions(mind)) return;
    }
}

static void take_transitions(wits_mind *mind) {
    if (mind->brains->pending.count && wits_take_transitions(mind)) wits_follow_instant_rules(mind);
}

void wits_follow_rules(wits_mind *mind) {
    selection select = {.sensing = {.mind = mind, .gap = 1, .stable_for = WITS_NEVER}};
    select_transitions(&select);
    if (mind->needs & WITS_NEEDS_HELD) wits_update_held_senses(&select.sensing);
    mind->rules_stable_until = wits_later(mind->brains->now + 1, select.sensing.stable_for);
    take_transitions(mind);
}

void wits_mind_deliver(wits_mind *mind, wits_name event, wits_value payload) {
    bool awaited = mind->needs & (WITS_NEEDS_RUN | WITS_NEEDS_TREE) &&
                   wits_coroutines_offer(mind, event, payload);
    selection select = {.sensing = {.mind = mind}, .event = event, .payload = payload};
    select_transitions(&select);
    if (mind->brains->pending.count == 0) {
        wits_trace_kind kind = select.refused ? WITS_TRACE_REFUSED : WITS_TRACE_IGNORED;
        wits_mind_trace(mind, (wits_trace_record){.kind = awaited ? WITS_TRACE_HANDLED : kind,
                                                  .state = mind->last_leaf,
                                                  .event = event});
    }
    take_transitions(mind);
}

/* As if along an edge from the nearest active state, so that other regions are left alone. */
void wits_mind_switch(wits_mind *mind, wits_name state, wits_value payload) {
    const wits_machine *machine = mind->machine;
    wits_destination to = {state, wits_machine_find(machine, state)};
    if (!to.state) return; /* removed while the switch waited */
    wits_state_index source = to.state;
    while (wits_state_at(machine, source)->parent &&
           !wits_mind_is_in(mind, wits_state_at(machine, source)->parent))
        source = wits_state_at(machine, source)->parent;
    add_transition(
        mind, (wits_pending_transition){.to = &to,
                                        .to_count = 1,
                                        .source = source,
                                        .payload = wits_retain(&mind->brains->scripts, payload)});
    take_transitions(mind);
}

bool wits_mind_handles(const wits_mind *mind, wits_name event) {
    const wits_activation *activations = wits_activations(mind);
    for (uint32_t i = 0; i < mind->machine->activation_count; i++) {
        if (!(activations[i].flags & WITS_ACTIVATION_ACTIVE)) continue;
        wits_span edges = wits_state_of(mind, &activations[i])->edges;
        for (uint32_t j = edges.begin; j < edges.end; j++)
            if (mind->machine->edges.items[j].event == event) return true;
    }
    return false;
}
