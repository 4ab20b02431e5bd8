/* Evaluates senses, and forecasts how long their answers will stay the same. */
#include "core/brain/mind.h"

static wits_ticks draw_duration(wits_brains *brains, double least, double most) {
    double seconds = least;
    if (most > least) seconds += (most - least) * wits_random_unit(&brains->random);
    return isnan(seconds) ? WITS_NEVER : wits_ticks_in(seconds, brains->tick);
}

static bool arm(wits_mind *mind, const wits_frame *frame, const wits_sense *sense,
                wits_cell *cell) {
    double first, second;
    if (!wits_mind_amount(mind, frame, WITS_ROLE_AMOUNT, sense->first, &first) ||
        !wits_mind_amount(mind, frame, WITS_ROLE_AMOUNT, sense->second, &second))
        return false;
    if (sense->kind == WITS_SENSE_AFTER || sense->kind == WITS_SENSE_HELD) {
        cell->sense.duration = draw_duration(mind->brains, first, second);
    } else {
        cell->sense.range = (float)first;
        cell->sense.field_of_view = (float)second;
    }
    return true;
}

/* Settles the numbers of a run of senses, as a state is entered. */
bool wits_senses_arm(wits_mind *mind, const wits_frame *frame, const wits_sense *senses,
                     wits_cell *cells, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        if (!arm(mind, frame, &senses[i], &cells[i])) return false;
    return true;
}

static void limit_calm(wits_sensing *sensing, wits_ticks calm) {
    sensing->calm = wits_sooner(sensing->calm, calm);
}

typedef struct scripted_filter {
    const wits_sensing *sensing;
    wits_value script;
} scripted_filter;

static wits_verdict ask_filter(void *context, uint32_t slot) {
    const scripted_filter *filter = context;
    wits_call call = {.role = WITS_ROLE_FILTER, .script = filter->script, .other = slot};
    wits_reply reply;
    if (!wits_mind_call(filter->sensing->mind, filter->sensing->frame, &call, &reply))
        return WITS_GIVE_UP;
    return reply.yes ? WITS_ACCEPT : WITS_REJECT;
}

static bool body_senses(wits_sensing *sensing, const wits_sense *sense, const wits_cell *cell,
                        wits_value *finding) {
    const wits_brains *brains = sensing->mind->brains;
    scripted_filter filter = {sensing, sense->script};
    wits_sense_query look = {.kind = sense->kind,
                             .slot = sensing->mind->agent.slot,
                             .tag = sense->tag,
                             .range = cell->sense.range,
                             .field_of_view = cell->sense.field_of_view,
                             .filter = {sense->script ? ask_filter : NULL, &filter},
                             .delegable = sensing->delegable};
    wits_sense_result seen = brains->surroundings.look(brains->surroundings.world, &look);
    if (seen.delegated) sensing->delegable = false;
    else limit_calm(sensing, seen.calm);
    if (!seen.holds || !finding || seen.slot == WITS_NO_SLOT) return seen.holds;
    *finding = brains->scripts.agent_value(brains->scripts.host, seen.slot);
    if (!*finding) wits_mind_fault_no_memory(sensing->mind);
    return true;
}

static bool script_senses(wits_sensing *sensing, const wits_sense *sense, wits_value *finding) {
    wits_call call = {.role = WITS_ROLE_SENSE, .script = sense->script};
    wits_reply reply;
    wits_mind_call(sensing->mind, sensing->frame, &call, &reply);
    sensing->calm = 0;
    if (finding) *finding = reply.value;
    else wits_release(&sensing->mind->brains->scripts, reply.value);
    return reply.yes;
}

static bool time_is_up(wits_sensing *sensing, const wits_cell *cell) {
    wits_ticks left = cell->sense.duration - wits_clock(sensing->mind, sensing->frame);
    if (left > 0) limit_calm(sensing, left - 1);
    return left <= 0;
}

static bool withdraw(const wits_sensing *sensing, wits_value *finding) {
    if (finding) {
        wits_release(&sensing->mind->brains->scripts, *finding);
        *finding = 0;
    }
    return false;
}

/* What is sensed now has been so since the last tick's move, which counts as the first tick. */
static bool has_held(wits_sensing *sensing, const wits_sense *sense, wits_cell *cell,
                     wits_value *finding) {
    wits_ticks now = sensing->mind->brains->now;
    cell->sense.checked = now;
    if (!wits_sense_holds(sensing, sense + 1, cell + 1, finding)) {
        cell->sense.seen = 0;
        return false;
    }
    if (!cell->sense.seen || now - cell->sense.seen > sensing->gap) cell->sense.since = now - 1;
    cell->sense.seen = now;
    sensing->calm = 0;
    return now - cell->sense.since >= cell->sense.duration || withdraw(sensing, finding);
}

static bool keeps_time(const wits_sense *sense) {
    for (uint32_t i = 0; i < sense->size; i++)
        if (sense[i].kind == WITS_SENSE_HELD) return true;
    return false;
}

/* Stops at the first operand that decides it, but a `held` must not miss a tick. */
static bool combine(wits_sensing *sensing, const wits_sense *sense, wits_cell *cell,
                    wits_value *finding) {
    bool any = sense->kind == WITS_SENSE_ANY, decided = false;
    for (uint32_t i = 1; i < sense->size; i += sense[i].size) {
        if (decided && !keeps_time(&sense[i])) continue;
        bool finds = !decided && (any || i == 1);
        decided |= wits_sense_holds(sensing, &sense[i], &cell[i], finds ? finding : NULL) == any;
    }
    return decided == any || withdraw(sensing, finding);
}

static bool evaluate(wits_sensing *sensing, const wits_sense *sense, wits_cell *cell,
                     wits_value *finding) {
    switch (sense->kind) {
    case WITS_SENSE_AFTER: return time_is_up(sensing, cell);
    case WITS_SENSE_HELD: return has_held(sensing, sense, cell, finding);
    case WITS_SENSE_NO: return !wits_sense_holds(sensing, sense + 1, cell + 1, NULL);
    case WITS_SENSE_ANY:
    case WITS_SENSE_ALL: return combine(sensing, sense, cell, finding);
    case WITS_SENSE_CUSTOM: return script_senses(sensing, sense, finding);
    default: return body_senses(sensing, sense, cell, finding);
    }
}

static void tell_probe(const wits_sensing *sensing, const wits_sense *sense, const wits_cell *cell,
                       bool holds, wits_value finding) {
    const wits_brains *brains = sensing->mind->brains;
    wits_reasoning reasoning = {.slot = sensing->mind->agent.slot,
                                .outcome = holds ? WITS_PROBE_HOLDS : WITS_PROBE_FAILS,
                                .sense = sense,
                                .amount = cell->sense.range,
                                .finding = finding};
    if (sense->kind == WITS_SENSE_AFTER || sense->kind == WITS_SENSE_HELD) {
        wits_ticks held = cell->sense.seen ? brains->now - cell->sense.since : 0;
        bool is_after = sense->kind == WITS_SENSE_AFTER;
        reasoning.amount = cell->sense.duration * brains->tick;
        reasoning.elapsed =
            (is_after ? wits_clock(sensing->mind, sensing->frame) : held) * brains->tick;
    }
    brains->scripts.probe(brains->scripts.host, &reasoning);
}

bool wits_sense_holds(wits_sensing *sensing, const wits_sense *sense, wits_cell *cell,
                      wits_value *finding) {
    if (!wits_is_able(sensing->mind)) return false;
    bool holds = evaluate(sensing, sense, cell, finding);
    if (wits_is_probed(sensing->mind))
        tell_probe(sensing, sense, cell, holds, finding ? *finding : 0);
    return wits_is_able(sensing->mind) ? holds : withdraw(sensing, finding);
}

/* A rule is not asked in a tick when an earlier or inner one answers first, but that is no break
 * in what its `held` is timing. */
void wits_rules_keep_time(wits_sensing *sensing) {
    wits_mind *mind = sensing->mind;
    for (uint32_t i = 0; i < mind->machine->frame_count; i++) {
        sensing->frame = &wits_frames(mind)[i];
        const wits_state *state = wits_state_of(mind, sensing->frame);
        if (!(sensing->frame->flags & WITS_FRAME_ACTIVE)) continue;
        for (uint32_t j = state->senses.begin; j < state->tree_senses; j++) {
            const wits_sense *sense = &mind->machine->senses.items[j];
            wits_cell *cell = wits_sense_cell(mind, state, j);
            if (sense->kind == WITS_SENSE_HELD && cell->sense.checked != mind->brains->now)
                wits_sense_holds(sensing, sense, cell, NULL);
        }
    }
}
