#include "core/brain/debug_view.h"

#include "core/brain/mind.h"

bool wits_mind_next_visit(const wits_mind *mind, uint32_t *cursor, wits_visit *visit) {
    while (*cursor < mind->machine->frame_count) {
        const wits_frame *frame = &wits_frames(mind)[(*cursor)++];
        if (!(frame->flags & WITS_FRAME_PRESENT)) continue;
        *visit = (wits_visit){.state = frame->state,
                              .suspended = frame->flags & WITS_FRAME_SUSPENDED,
                              .ticks = wits_clock(mind, frame),
                              .payload = frame->payload};
        return true;
    }
    return false;
}

static const wits_state *visited(const wits_mind *mind, const wits_visit *visit) {
    return wits_state_at(mind->machine, visit->state);
}

static wits_ticks left_until(const wits_visit *visit, wits_ticks deadline) {
    return deadline == WITS_NEVER ? WITS_NEVER : deadline - visit->ticks;
}

static const wits_coroutine *next_waiting(const wits_mind *mind, const wits_visit *visit,
                                          uint32_t *cursor) {
    wits_span cells = visited(mind, visit)->routines;
    while (*cursor < wits_span_length(cells)) {
        const wits_coroutine *routine = &mind->cells[cells.begin + (*cursor)++].routine;
        if (routine->phase == WITS_WAITING) return routine;
    }
    return NULL;
}

bool wits_mind_next_wait(const wits_mind *mind, const wits_visit *visit, uint32_t *cursor,
                         wits_wait_view *pause) {
    const wits_coroutine *routine = next_waiting(mind, visit, cursor);
    if (!routine) return false;
    *pause = (wits_wait_view){.coroutine = routine->coroutine,
                              .event = routine->event,
                              .sense = routine->awaited ? routine->awaited->senses : NULL,
                              .left = left_until(visit, routine->deadline)};
    return true;
}

static wits_armed_sense armed_with(const wits_visit *visit, const wits_sense *sense,
                                   const wits_cell *cell) {
    return (wits_armed_sense){.sense = sense,
                              .range = cell->sense.range,
                              .field_of_view = cell->sense.field_of_view,
                              .left = left_until(visit, cell->sense.duration)};
}

void wits_mind_each_sense(const wits_mind *mind, const wits_visit *visit,
                          void (*tell)(void *listener, wits_armed_sense armed), void *listener) {
    const wits_machine *machine = mind->machine;
    const wits_state *state = visited(mind, visit);
    uint32_t rule = 0, next = state->edges.begin;
    for (uint32_t i = state->senses.begin; i < state->senses.end; i++) {
        for (; next < state->edges.end; next++) {
            const wits_edge *edge = &machine->edges.items[next];
            if (edge->sensed && edge->sense > i) break;
            if (edge->sensed) rule = next + 1;
        }
        const wits_cell *cell = &mind->cells[state->sense_cells + (i - state->senses.begin)];
        wits_armed_sense armed = armed_with(visit, &machine->senses.items[i], cell);
        armed.edge = i < state->tree_senses ? rule : 0;
        tell(listener, armed);
    }
    uint32_t cursor = 0;
    for (const wits_coroutine *routine; (routine = next_waiting(mind, visit, &cursor));)
        for (uint32_t i = 0; routine->awaited && i < routine->awaited->size; i++)
            tell(listener,
                 armed_with(visit, &routine->awaited->senses[i], &routine->awaited->cells[i]));
}

bool wits_mind_node_runs(const wits_mind *mind, const wits_visit *visit, uint32_t node) {
    return mind->cells[visited(mind, visit)->node_cells + node].node.running;
}

double wits_mind_node_score(const wits_mind *mind, const wits_visit *visit, uint32_t node) {
    return mind->cells[visited(mind, visit)->node_cells + node].node.number;
}
