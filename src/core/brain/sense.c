/* Evaluates senses, and works out how long the mind can sleep on their answers. */
#include "core/brain/kinds.h"
#include "core/brain/mind.h"
#include "core/brain/perception.h"

/* With more ticks than this between thinks, waking for each is cheaper than polling in between. */
enum { LONGEST_POLLED_GAP = 8 };

static bool is_timed(const wits_sense *sense) {
    return wits_kind_takes(&WITS_SENSE_KINDS[sense->kind], WITS_PARAMETER_SECONDS);
}

static wits_ticks draw_duration(wits_brains *brains, double least, double most) {
    double seconds = least;
    if (most > least) seconds += (most - least) * wits_random_unit(&brains->random);
    return isnan(seconds) ? WITS_NEVER : wits_ticks_in(seconds, brains->tick);
}

static bool arm(wits_mind *mind, const wits_activation *activation, const wits_sense *sense,
                wits_local *local) {
    double first, second;
    if (!wits_mind_amount(mind, activation, WITS_ROLE_AMOUNT, sense->first, &first) ||
        !wits_mind_amount(mind, activation, WITS_ROLE_AMOUNT, sense->second, &second))
        return false;
    local->sense.watch = WITS_WATCH_NONE;
    if (is_timed(sense)) {
        local->sense.duration = draw_duration(mind->brains, first, second);
    } else {
        local->sense.range = (float)first;
        local->sense.field_of_view = (float)second;
    }
    return true;
}

/* Works out the ranges and durations of the senses, once, as their state is entered. */
bool wits_senses_arm(wits_mind *mind, const wits_activation *activation, const wits_sense *senses,
                     wits_local *locals, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        if (wits_sense_has_local(&senses[i]) && !arm(mind, activation, &senses[i], locals++))
            return false;
    return true;
}

static void limit_stability(wits_sensing *sensing, wits_ticks stable_for) {
    sensing->stable_for = wits_sooner(sensing->stable_for, stable_for);
}

typedef struct scripted_filter {
    const wits_sensing *sensing;
    wits_value script;
} scripted_filter;

static wits_verdict ask_filter(void *context, uint32_t slot) {
    const scripted_filter *filter = context;
    wits_call call = {.role = WITS_ROLE_FILTER, .script = filter->script, .other = slot};
    wits_reply reply;
    if (!wits_mind_call(filter->sensing->mind, filter->sensing->activation, &call, &reply))
        return WITS_GIVE_UP;
    return reply.yes ? WITS_ACCEPT : WITS_REJECT;
}

static bool body_senses(wits_sensing *sensing, const wits_sense *sense, wits_local *local,
                        wits_value *finding) {
    const wits_brains *brains = sensing->mind->brains;
    scripted_filter filter = {sensing, sense->script};
    wits_sense_query query = wits_sense_query_of(sensing->mind, sense, local);
    query.filter = (wits_filter){sense->script ? ask_filter : NULL, &filter};
    query.may_poll = sensing->gap <= LONGEST_POLLED_GAP;
    wits_sense_result seen = brains->world.sense(brains->world.context, &query);
    local->sense.watch = (uint8_t)seen.watch;
    local->sense.answer = seen.holds;
    local->sense.since = (wits_ticks)seen.slot; /* a watch keeps its candidate there */
    if (!seen.watch) sensing->stable_for = 0;
    if (!seen.holds || !finding || seen.slot == WITS_NO_SLOT) return seen.holds;
    *finding = brains->scripts.agent_value(brains->scripts.host, seen.slot);
    if (!*finding) wits_mind_fault_no_memory(sensing->mind);
    return true;
}

static bool script_senses(wits_sensing *sensing, const wits_sense *sense, wits_value *finding) {
    wits_call call = {.role = WITS_ROLE_SENSE, .script = sense->script};
    wits_reply reply;
    wits_mind_call(sensing->mind, sensing->activation, &call, &reply);
    if (finding) *finding = reply.value;
    else wits_release(&sensing->mind->brains->scripts, reply.value);
    return reply.yes;
}

static bool time_is_up(wits_sensing *sensing, const wits_local *local) {
    wits_ticks left = local->sense.duration - wits_clock(sensing->mind, sensing->activation);
    if (left > 0) limit_stability(sensing, left - 1);
    return left <= 0;
}

static bool drop_finding(const wits_sensing *sensing, wits_value *finding) {
    if (finding) {
        wits_release(&sensing->mind->brains->scripts, *finding);
        *finding = 0;
    }
    return false;
}

/* What holds now has held since the bodies moved in the last tick, so that tick counts too. */
static bool has_held(wits_sensing *sensing, const wits_sense *sense, wits_local *local,
                     wits_value *finding) {
    wits_ticks now = sensing->mind->brains->now;
    local->sense.checked = now;
    if (!wits_sense_holds(sensing, sense + 1, local + 1, finding)) {
        local->sense.seen = 0;
        return false;
    }
    if (!local->sense.seen || now - local->sense.seen > sensing->gap) local->sense.since = now - 1;
    local->sense.seen = now;
    sensing->stable_for = 0;
    return now - local->sense.since >= local->sense.duration || drop_finding(sensing, finding);
}

static bool contains_held(const wits_sense *sense) {
    for (uint32_t i = 0; i < sense->size; i++)
        if (sense[i].kind == WITS_SENSE_HELD) return true;
    return false;
}

/* Stops at the first operand that decides it, but a `held` must not miss a tick. */
static bool combine(wits_sensing *sensing, const wits_sense *sense, wits_local *local,
                    wits_value *finding) {
    bool any = sense->kind == WITS_SENSE_ANY, decided = false;
    for (uint32_t i = 1; i < sense->size; i += sense[i].size) {
        if (decided && !contains_held(&sense[i])) continue;
        bool finds = !decided && (any || i == 1);
        wits_local *its_own = local + (sense[i].local - sense->local);
        decided |= wits_sense_holds(sensing, &sense[i], its_own, finds ? finding : NULL) == any;
    }
    return decided == any || drop_finding(sensing, finding);
}

static bool evaluate(wits_sensing *sensing, const wits_sense *sense, wits_local *local,
                     wits_value *finding) {
    switch (sense->kind) {
    case WITS_SENSE_AFTER: return time_is_up(sensing, local);
    case WITS_SENSE_HELD: return has_held(sensing, sense, local, finding);
    case WITS_SENSE_NO: return !wits_sense_holds(sensing, sense + 1, local, NULL);
    case WITS_SENSE_ANY:
    case WITS_SENSE_ALL: return combine(sensing, sense, local, finding);
    case WITS_SENSE_AWARE: return wits_is_aware(sensing, sense, local->sense.range, finding);
    case WITS_SENSE_CUSTOM: return script_senses(sensing, sense, finding);
    default: return body_senses(sensing, sense, local, finding);
    }
}

static void tell_probe(const wits_sensing *sensing, const wits_sense *sense,
                       const wits_local *local, bool holds, wits_value finding) {
    const wits_brains *brains = sensing->mind->brains;
    wits_reasoning reasoning = {.slot = sensing->mind->agent.slot,
                                .outcome = holds ? WITS_PROBE_HOLDS : WITS_PROBE_FAILS,
                                .sense = sense,
                                .amount = wits_sense_has_local(sense) ? local->sense.range : 0,
                                .finding = finding};
    if (is_timed(sense)) {
        wits_ticks held = local->sense.seen ? brains->now - local->sense.since : 0;
        bool is_after = sense->kind == WITS_SENSE_AFTER;
        reasoning.amount = local->sense.duration * brains->tick;
        reasoning.elapsed =
            (is_after ? wits_clock(sensing->mind, sensing->activation) : held) * brains->tick;
    }
    brains->scripts.probe(brains->scripts.host, &reasoning);
}

bool wits_sense_holds(wits_sensing *sensing, const wits_sense *sense, wits_local *local,
                      wits_value *finding) {
    if (!wits_can_run(sensing->mind)) return false;
    bool holds = evaluate(sensing, sense, local, finding);
    if (!WITS_SENSE_KINDS[sense->kind].can_sleep) sensing->stable_for = 0;
    if (wits_is_probed(sensing->mind))
        tell_probe(sensing, sense, local, holds, finding ? *finding : 0);
    return wits_can_run(sensing->mind) ? holds : drop_finding(sensing, finding);
}

/* A rule is skipped in a tick when an earlier or inner one is taken. Its `held` senses must still
 * be checked, or the skipped tick would restart their count. */
void wits_update_held_senses(wits_sensing *sensing) {
    wits_mind *mind = sensing->mind;
    for (uint32_t i = 0; i < mind->machine->activation_count; i++) {
        sensing->activation = &wits_activations(mind)[i];
        const wits_state *state = wits_state_of(mind, sensing->activation);
        if (!(sensing->activation->flags & WITS_ACTIVATION_ACTIVE)) continue;
        for (uint32_t j = state->senses.begin; j < state->tree_senses; j++) {
            const wits_sense *sense = &mind->machine->senses.items[j];
            wits_local *local = wits_sense_local(mind, state, j);
            if (sense->kind == WITS_SENSE_HELD && local->sense.checked != mind->brains->now)
                wits_sense_holds(sensing, sense, local, NULL);
        }
    }
}
