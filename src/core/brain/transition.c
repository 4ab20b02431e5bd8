/* Carries out the chosen moves as one step: every exit, then every action, then every entry. A
 * script that fails on the way does not stop it, so the mind always ends in a whole state. */
#include "core/brain/mind.h"

static wits_span frames_inside(const wits_mind *mind, wits_state_index domain) {
    wits_span frames = wits_state_at(mind->machine, domain)->frames;
    return (wits_span){frames.begin + 1, frames.end};
}

static wits_state_index next_top(const wits_mind *mind, const wits_move *move) {
    if (move->back) return mind->layers.items[mind->layers.count - 1].top;
    return wits_state_at(mind->machine, move->to[0].state)->top;
}

static void plan(wits_mind *mind, wits_move *move) {
    if (move->back && mind->layers.count == 0) {
        wits_move initial = wits_initial_move(mind);
        move->to = initial.to;
        move->to_count = initial.to_count;
        move->back = false;
    }
    wits_span inside = frames_inside(mind, move->domain);
    if (move->domain == WITS_ROOT) {
        move->from_leaf = mind->last_leaf;
        wits_layers_remember(mind, move, next_top(mind, move));
    } else {
        move->from_leaf = wits_frames_first_leaf(mind, inside);
        wits_frames_remember(mind, inside);
    }
    wits_plan_targets(mind, move);
    wits_plan_defaults(mind, inside);
    move->to_leaf = move->back
                        ? wits_frames_first_leaf(
                              mind, wits_state_at(mind->machine, next_top(mind, move))->frames)
                        : wits_plan_first_leaf(mind, inside);
}

static void leave(wits_mind *mind, wits_move move) {
    if (move.domain != WITS_ROOT) {
        wits_frames_exit(mind, frames_inside(mind, move.domain), move.to_leaf, move.event);
        return;
    }
    wits_layers_leave(mind, &move, next_top(mind, &move));
    if (move.back) wits_layer_resume(mind);
}

static void act(wits_mind *mind, wits_move move) {
    if (!move.edge || !move.edge->action) return;
    wits_call call = {
        .role = WITS_ROLE_ACTION, .script = move.edge->action, .payload = move.payload};
    wits_mind_call(mind, &(wits_frame){.state = move.source}, &call, NULL);
}

static void open_planned(wits_mind *mind) {
    for (uint32_t i = 1; i < mind->machine->frame_count; i++)
        if (mind->brains->plan.items[i].state) wits_frame_open(mind, mind->brains->plan.items[i]);
    wits_frames_changed(mind);
}

static void arrive(wits_mind *mind, wits_move move) {
    wits_frames_enter(mind, frames_inside(mind, move.domain), move.from_leaf, move.event);
    if (move.domain == WITS_ROOT) wits_root_restart(mind);
}

void wits_mind_record(wits_mind *mind, wits_log_entry entry) {
    wits_brains *brains = mind->brains;
    entry.tick = brains->now;
    brains->transitions++;
    wits_transition_log_add(&mind->journal, brains->allocator, brains->journal_depth, entry);
    wits_mind_trace(mind, (wits_trace_record){.kind = WITS_TRACE_TRANSITION,
                                              .from = entry.from,
                                              .to = entry.to,
                                              .event = entry.event,
                                              .edge = entry.edge});
}

static void conclude(wits_mind *mind, wits_move move) {
    uint16_t edge = move.edge ? (uint16_t)(move.edge - mind->machine->edges.items + 1) : 0;
    if (wits_move_leads_somewhere(&move)) {
        wits_mind_record(mind, (wits_log_entry){.from = move.from_leaf,
                                                .to = move.to_leaf,
                                                .event = move.event,
                                                .edge = edge});
    } else {
        wits_mind_trace(mind, (wits_trace_record){.kind = WITS_TRACE_HANDLED,
                                                  .state = mind->last_leaf,
                                                  .event = move.event,
                                                  .edge = edge});
    }
}

static bool has_room_to_suspend(wits_mind *mind, const wits_move *move) {
    if (move->domain != WITS_ROOT || move->to_count == 0 ||
        !wits_state_at(mind->machine, next_top(mind, move))->interrupt)
        return true;
    return WITS_RESERVE(mind->brains->allocator, &mind->layers, mind->layers.count + 1);
}

/* Scripts may move the array, so each move is fetched anew and passed by value. */
static wits_move move_at(const wits_mind *mind, uint32_t index) {
    return mind->brains->moves.items[index];
}

static bool plan_all(wits_mind *mind, bool *changes) {
    wits_plan_clear(mind);
    for (uint32_t i = 0; i < mind->brains->moves.count; i++) {
        wits_move *move = &mind->brains->moves.items[i];
        if (!wits_move_leads_somewhere(move)) continue;
        plan(mind, move);
        *changes = true;
        if (!has_room_to_suspend(mind, move)) {
            wits_mind_fault_no_memory(mind);
            return false;
        }
    }
    return true;
}

static void carry_out(wits_mind *mind, uint32_t count, bool changes) {
    for (uint32_t i = count; i-- > 0;)
        if (wits_move_leads_somewhere(&mind->brains->moves.items[i])) leave(mind, move_at(mind, i));
    for (uint32_t i = 0; i < count; i++) act(mind, move_at(mind, i));
    if (changes) open_planned(mind);
    for (uint32_t i = 0; i < count; i++)
        if (wits_move_leads_somewhere(&mind->brains->moves.items[i]))
            arrive(mind, move_at(mind, i));
    for (uint32_t i = 0; i < count; i++) conclude(mind, move_at(mind, i));
}

bool wits_take_moves(wits_mind *mind) {
    wits_brains *brains = mind->brains;
    uint32_t count = brains->moves.count;
    bool changes = false;
    bool goes_ahead = count > 0 && wits_is_able(mind) &&
                      wits_loop_guard_step(mind, move_at(mind, 0).event) &&
                      plan_all(mind, &changes);
    if (goes_ahead) carry_out(mind, count, changes);
    for (uint32_t i = 0; i < count; i++) wits_release(&brains->scripts, move_at(mind, i).payload);
    brains->moves.count = 0;
    return goes_ahead && changes;
}

void wits_mind_start(wits_mind *mind, wits_name state) {
    wits_destination chosen = {state, wits_machine_find(mind->machine, state)};
    wits_move move =
        chosen.state ? (wits_move){.to = &chosen, .to_count = 1} : wits_initial_move(mind);
    wits_plan_clear(mind);
    wits_plan_targets(mind, &move);
    wits_plan_defaults(mind, frames_inside(mind, WITS_ROOT));
    wits_frame_open(mind, (wits_placing){WITS_ROOT, 0});
    open_planned(mind);
    arrive(mind, move);
    wits_mind_trace(mind, (wits_trace_record){.kind = WITS_TRACE_START, .to = mind->last_leaf});
    wits_follow_instant_rules(mind);
}

void wits_mind_stop(wits_mind *mind) {
    if (!mind->top) return;
    wits_layers_leave(mind, &(wits_move){0}, WITS_ROOT);
    wits_mind_trace(mind, (wits_trace_record){.kind = WITS_TRACE_DESPAWN, .from = mind->last_leaf});
}
