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

static wits_move move_along(const wits_mind *mind, const wits_frame *frame, const wits_edge *edge) {
    uint32_t count = wits_span_length(edge->to);
    return (wits_move){.edge = edge,
                       .to = count ? &mind->machine->destinations.items[edge->to.begin] : NULL,
                       .to_count = count,
                       .back = edge->back,
                       .source = frame->state,
                       .event = edge->event};
}

static bool guard_passes(selection *select, const wits_move *move) {
    if (!move->edge->guard) return true;
    wits_call call = {
        .role = WITS_ROLE_GUARD, .script = move->edge->guard, .payload = move->payload};
    wits_reply reply;
    wits_mind_call(select->sensing.mind, select->sensing.frame, &call, &reply);
    select->refused |= !reply.yes;
    select->sensing.calm = 0;
    return reply.yes;
}

/* A rule does nothing while all that it leads to is active, unless it names its own state. */
static bool is_already_there(const wits_mind *mind, const wits_move *move) {
    for (uint32_t i = 0; i < move->to_count; i++)
        if (move->to[i].state == move->source || !wits_mind_is_in(mind, move->to[i].state))
            return false;
    return move->to_count > 0;
}

static bool rule_holds(selection *select, const wits_edge *edge, wits_value *finding) {
    if (!edge->sensed) return true;
    wits_mind *mind = select->sensing.mind;
    wits_cell *cell =
        wits_sense_cell(mind, wits_state_of(mind, select->sensing.frame), edge->sense);
    return !select->instant &&
           wits_sense_holds(&select->sensing, &mind->machine->senses.items[edge->sense], cell,
                            finding);
}

static void tell_probe(const wits_mind *mind, uint32_t edge, wits_probe_result outcome) {
    if (!wits_is_probed(mind)) return;
    const wits_scripts *scripts = &mind->brains->scripts;
    scripts->probe(scripts->host, &(wits_reasoning){.slot = mind->agent.slot,
                                                    .outcome = outcome,
                                                    .edge = (uint16_t)(edge + 1)});
}

static bool choose_edge(selection *select, const wits_frame *frame, wits_move *move) {
    wits_mind *mind = select->sensing.mind;
    const wits_scripts *scripts = &mind->brains->scripts;
    const wits_state *state = wits_state_of(mind, frame);
    wits_span edges = select->event ? state->edges : state->rules;
    select->sensing.frame = frame;
    for (uint32_t i = edges.begin; i < edges.end && wits_is_able(mind); i++) {
        const wits_edge *edge = &mind->machine->edges.items[i];
        wits_value finding = 0;
        if (edge->event != select->event) continue;
        if (!rule_holds(select, edge, &finding)) {
            if (!select->instant) tell_probe(mind, i, WITS_PROBE_FAILS);
            continue;
        }
        *move = move_along(mind, frame, edge);
        move->payload = select->event ? wits_retain(scripts, select->payload) : finding;
        bool passes = guard_passes(select, move);
        if (passes && (select->event || !is_already_there(mind, move))) {
            tell_probe(mind, i, WITS_PROBE_HOLDS);
            return true;
        }
        tell_probe(mind, i, passes ? WITS_PROBE_ALREADY_THERE : WITS_PROBE_REFUSED);
        wits_release(scripts, move->payload);
        if (passes) break;
    }
    return false;
}

static bool conflict(const wits_machine *machine, const wits_move *a, const wits_move *b) {
    if (!wits_move_leads_somewhere(a) || !wits_move_leads_somewhere(b)) return false;
    const wits_state *left = wits_state_at(machine, a->domain);
    const wits_state *right = wits_state_at(machine, b->domain);
    return left == right || wits_state_contains(left, right) || wits_state_contains(right, left);
}

/* Moves come in document order and their domains do not overlap, so a new one can conflict only
 * with the last few. Returns where those begin. */
static uint32_t first_rival(const wits_mind *mind, const wits_move *move) {
    uint32_t first = mind->brains->moves.count;
    if (!wits_move_leads_somewhere(move)) return first;
    for (uint32_t i = first; i-- > 0;) {
        const wits_move *earlier = &mind->brains->moves.items[i];
        if (conflict(mind->machine, earlier, move)) first = i;
        else if (wits_move_leads_somewhere(earlier)) break;
    }
    return first;
}

static bool is_preempted(const wits_mind *mind, const wits_move *move, uint32_t first) {
    const wits_machine *machine = mind->machine;
    for (uint32_t i = first; i < mind->brains->moves.count; i++) {
        const wits_move *earlier = &mind->brains->moves.items[i];
        if (conflict(machine, earlier, move) &&
            !wits_state_contains(wits_state_at(machine, earlier->source),
                                 wits_state_at(machine, move->source)))
            return true;
    }
    return false;
}

static void add_move(const wits_mind *mind, wits_move move) {
    wits_brains *brains = mind->brains;
    move.domain = wits_move_domain(mind, &move);
    uint32_t first = first_rival(mind, &move), kept = first;
    if (is_preempted(mind, &move, first)) {
        wits_release(&brains->scripts, move.payload);
        return;
    }
    for (uint32_t i = first; i < brains->moves.count; i++) {
        const wits_move *earlier = &brains->moves.items[i];
        if (conflict(mind->machine, earlier, &move))
            wits_release(&brains->scripts, earlier->payload);
        else brains->moves.items[kept++] = *earlier;
    }
    brains->moves.items[kept] = move;
    brains->moves.count = kept + 1;
}

/* A state that an earlier leaf has asked has answered for all above it too. */
static void ask_outwards(selection *select, wits_frame *frame) {
    const wits_mind *mind = select->sensing.mind;
    while (!(frame->flags & WITS_FRAME_ASKED)) {
        frame->flags |= WITS_FRAME_ASKED;
        wits_move move;
        if (choose_edge(select, frame, &move)) {
            select->sensing.calm = 0;
            add_move(mind, move);
            return;
        }
        frame =
            wits_frame_of(mind, wits_state_at(mind->machine, wits_state_of(mind, frame)->parent));
    }
}

static void select_moves(selection *select) {
    const wits_mind *mind = select->sensing.mind;
    wits_frame *frames = wits_frames(mind);
    uint32_t count = mind->machine->frame_count;
    for (uint32_t i = 0; i < count; i++) frames[i].flags &= (uint16_t)~WITS_FRAME_ASKED;
    for (uint32_t i = 1; i < count; i++)
        if (wits_is_active_leaf(mind, &frames[i])) ask_outwards(select, &frames[i]);
}

void wits_follow_instant_rules(wits_mind *mind) {
    while (mind->needs & WITS_NEEDS_INSTANT_RULES && wits_is_able(mind)) {
        select_moves(&(selection){.sensing = {.mind = mind}, .instant = true});
        if (!wits_take_moves(mind)) return;
    }
}

static void take_moves(wits_mind *mind) {
    if (mind->brains->moves.count && wits_take_moves(mind)) wits_follow_instant_rules(mind);
}

void wits_follow_rules(wits_mind *mind) {
    selection select = {.sensing = {.mind = mind, .gap = 1, .calm = WITS_NEVER, .delegable = true}};
    select_moves(&select);
    if (mind->needs & WITS_NEEDS_TIMEKEEPING) wits_rules_keep_time(&select.sensing);
    mind->calm_until = wits_later(mind->brains->now + 1, select.sensing.calm);
    take_moves(mind);
}

void wits_mind_deliver(wits_mind *mind, wits_name event, wits_value payload) {
    bool awaited = mind->needs & (WITS_NEEDS_RUN | WITS_NEEDS_TREE) &&
                   wits_coroutines_offer(mind, event, payload);
    selection select = {.sensing = {.mind = mind}, .event = event, .payload = payload};
    select_moves(&select);
    if (mind->brains->moves.count == 0) {
        wits_trace_kind kind = select.refused ? WITS_TRACE_REFUSED : WITS_TRACE_IGNORED;
        wits_mind_trace(mind, (wits_trace_record){.kind = awaited ? WITS_TRACE_HANDLED : kind,
                                                  .state = mind->last_leaf,
                                                  .event = event});
    }
    take_moves(mind);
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
    add_move(mind, (wits_move){.to = &to,
                               .to_count = 1,
                               .source = source,
                               .payload = wits_retain(&mind->brains->scripts, payload)});
    take_moves(mind);
}

bool wits_mind_handles(const wits_mind *mind, wits_name event) {
    const wits_frame *frames = wits_frames(mind);
    for (uint32_t i = 0; i < mind->machine->frame_count; i++) {
        if (!(frames[i].flags & WITS_FRAME_ACTIVE)) continue;
        wits_span edges = wits_state_of(mind, &frames[i])->edges;
        for (uint32_t j = edges.begin; j < edges.end; j++)
            if (mind->machine->edges.items[j].event == event) return true;
    }
    return false;
}
