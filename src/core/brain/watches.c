/* A watch is a sense of the world whose last answer a sleeping mind relies on. Checking that the
 * answer is still the same is much cheaper than following the rules or walking the tree. */
#include "core/base/inline.h"
#include "core/brain/mind.h"

/* False stops the visit. */
typedef bool watch_visitor(const wits_mind *mind, const wits_sense *sense, wits_local *local,
                           wits_recheck check);

WITS_ALWAYS_INLINE bool visit_senses(const wits_mind *mind, const wits_sense *senses,
                                     wits_local *locals, uint32_t count, watch_visitor *visit,
                                     wits_recheck check) {
    for (uint32_t i = 0; i < count; i++) {
        if (!wits_sense_has_local(&senses[i])) continue;
        if (locals->sense.watch && !visit(mind, &senses[i], locals, check)) return false;
        locals++;
    }
    return true;
}

WITS_ALWAYS_INLINE bool visit_watches(wits_mind *mind, uint16_t states, watch_visitor *visit,
                                      wits_recheck check) {
    for (uint32_t i = 0; i < mind->machine->activation_count; i++) {
        const wits_activation *activation = &wits_activations(mind)[i];
        if (!(activation->flags & states)) continue;
        const wits_state *state = wits_state_of(mind, activation);
        if (wits_span_length(state->senses) &&
            !visit_senses(mind, &mind->machine->senses.items[state->senses.begin],
                          &mind->locals[state->sense_locals], wits_span_length(state->senses),
                          visit, check))
            return false;
        for (uint32_t j = state->coroutine_locals.begin; j < state->coroutine_locals.end; j++) {
            wits_awaited_sense *awaited = mind->locals[j].coroutine.awaited;
            if (awaited &&
                !visit_senses(mind, awaited->senses, awaited->locals, awaited->size, visit, check))
                return false;
        }
    }
    return true;
}

static bool is_unchanged(const wits_mind *mind, const wits_sense *sense, wits_local *local,
                         wits_recheck check) {
    bool polled = local->sense.watch != WITS_WATCH_FORECAST;
    if (polled && check != WITS_RECHECK_POLLED) local->sense.watch = WITS_WATCH_POLLED;
    if (check == (polled ? WITS_RECHECK_FORECAST : WITS_RECHECK_POLLED)) return true;
    const wits_world_interface *world = &mind->brains->world;
    wits_sense_query query = wits_sense_query_of(mind, sense, local);
    query.candidate = (uint32_t)local->sense.since;
    query.has_candidate = polled && query.candidate != WITS_NO_SLOT;
    query.is_alone = local->sense.watch == WITS_WATCH_BOTH;
    query.may_poll = true;
    query.forecast_only = check == WITS_RECHECK_FORECAST;
    wits_sense_result seen = world->sense(world->context, &query);
    if (!seen.watch || seen.holds != local->sense.answer) return false;
    local->sense.watch = (uint8_t)seen.watch;
    local->sense.since = (wits_ticks)seen.slot;
    return true;
}

bool wits_mind_watches_hold(wits_mind *mind, wits_recheck check) {
    /* Checking would only repeat what the rules are about to ask. */
    if (check != WITS_RECHECK_FORECAST && mind->needs & WITS_NEEDS_RULES &&
        mind->rules_stable_until <= mind->brains->now)
        return false;
    return visit_watches(mind, WITS_ACTIVATION_ACTIVE, is_unchanged, check);
}

static bool drop(const wits_mind *mind, const wits_sense *sense, wits_local *local,
                 wits_recheck check) {
    (void)mind, (void)sense, (void)check;
    local->sense.watch = WITS_WATCH_NONE;
    return true;
}

void wits_mind_drop_watches(wits_mind *mind) {
    visit_watches(mind, WITS_ACTIVATION_PRESENT, drop, WITS_RECHECK_ALL);
    wits_mind_wake(mind);
}
