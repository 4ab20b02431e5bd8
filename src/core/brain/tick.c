/* One agent's part of a tick: perception, rules, thinking, coroutines and `stay`, in that order.
 *
 * Queued events are delivered after each callback, and may change the states, replace the mind or
 * free it. So each phase marks the states that are active when it begins, and visits those that are
 * still marked. Each step returns the mind's current address, or NULL if it cannot go on. */
#include "core/base/inline.h"
#include "core/brain/mind.h"
#include "core/brain/perception.h"

typedef wits_mind *visit(wits_mind *mind, wits_activation *activation);

static void mark(const wits_mind *mind, uint8_t need) {
    wits_activation *activations = wits_activations(mind);
    for (uint32_t i = 1; i < mind->machine->activation_count; i++) {
        activations[i].flags &= (uint16_t)~WITS_ACTIVATION_MARKED;
        if (activations[i].flags & WITS_ACTIVATION_ACTIVE &&
            wits_state_of(mind, &activations[i])->needs & need)
            activations[i].flags |= WITS_ACTIVATION_MARKED;
    }
}

/* The first marked activation from `begin` on, or `end`. */
static uint32_t find_marked(const wits_activation *activations, uint32_t begin, uint32_t end) {
    while (begin < end && !(activations[begin].flags & WITS_ACTIVATION_MARKED)) begin++;
    return begin;
}

/* Each of these gives the marked activation to visit after that of `last`, or NULL. */
typedef wits_activation *order(const wits_mind *mind, const wits_state *last);

static wits_activation *outer_first(const wits_mind *mind, const wits_state *last) {
    uint32_t end = mind->machine->activation_count;
    uint32_t next = find_marked(wits_activations(mind), last->activations.begin + 1, end);
    return next < end ? &wits_activations(mind)[next] : NULL;
}

static inline wits_activation *inner_first(const wits_mind *mind, const wits_state *last) {
    wits_activation *activations = wits_activations(mind), *innermost = NULL;
    uint32_t end = mind->machine->activation_count;
    uint32_t next = find_marked(activations, last->activations.begin + 1, end);
    while (last->parent) {
        last = wits_state_at(mind->machine, last->parent);
        if (next < last->activations.end) break;
        if (wits_activation_of(mind, last)->flags & WITS_ACTIVATION_MARKED)
            return wits_activation_of(mind, last);
    }
    for (; next < end; next = find_marked(activations, next + 1, end)) {
        innermost = &activations[next];
        end = wits_state_of(mind, innermost)->activations.end;
    }
    return innermost;
}

static inline wits_mind *phase(wits_mind *mind, uint8_t need, order *next, visit *step) {
    if (!mind || !(mind->needs & need)) return mind;
    /* A flat machine has one state to visit, and so nothing to keep track of. */
    if (mind->machine->activation_count == 2) return step(mind, &wits_activations(mind)[1]);
    mark(mind, need);
    const wits_state *last = wits_state_at(mind->machine, WITS_ROOT);
    for (wits_activation *activation; (activation = next(mind, last));) {
        uint32_t stamp = wits_activations(mind)->stamp;
        activation->flags &= (uint16_t)~WITS_ACTIVATION_MARKED;
        last = wits_state_of(mind, activation);
        if (last->needs & need) mind = step(mind, activation);
        if (!mind) break;
        /* A swap has moved the activations, and their marks with them. */
        if (wits_activations(mind)->stamp != stamp) last = wits_state_at(mind->machine, WITS_ROOT);
    }
    return mind;
}

WITS_ALWAYS_INLINE wits_mind *call_back(wits_mind *mind, const wits_activation *activation,
                                        wits_role role, wits_value script, wits_ticks interval) {
    wits_call call = {.role = role, .script = script, .dt = interval * mind->brains->tick};
    wits_reply reply;
    wits_mind_call(mind, activation, &call, &reply);
    if (reply.event) wits_mind_post(mind, reply.event, reply.value);
    return wits_mind_after_flush(mind);
}

static wits_mind *reason(wits_mind *mind, wits_activation *activation) {
    return call_back(mind, activation, WITS_ROLE_REASON, wits_state_of(mind, activation)->reason,
                     mind->machine->think);
}

static wits_mind *act(wits_mind *mind, wits_activation *activation) {
    return call_back(mind, activation, WITS_ROLE_ACT, wits_state_of(mind, activation)->act,
                     mind->machine->think);
}

static wits_mind *stay(wits_mind *mind, wits_activation *activation) {
    return call_back(mind, activation, WITS_ROLE_STAY, wits_state_of(mind, activation)->stay, 1);
}

static wits_coroutine *run_of(wits_mind *mind, const wits_activation *activation) {
    return &mind->locals[wits_state_of(mind, activation)->coroutine_locals.begin].coroutine;
}

static wits_mind *run(wits_mind *mind, wits_activation *activation) {
    wits_coroutine_poll(mind, activation, run_of(mind, activation));
    return wits_mind_after_flush(mind);
}

static wits_mind *poll_runs(wits_mind *mind) {
    if (!mind || !(mind->needs & WITS_NEEDS_RUN)) return mind;
    mind->waits_stable_until = WITS_NEVER; /* each poll lowers it */
    return phase(mind, WITS_NEEDS_RUN, outer_first, run);
}

/* A callback earlier in this turn may have changed what a sleeping tree senses. */
static wits_mind *walk_trees(wits_mind *mind) {
    if (!mind || !(mind->needs & WITS_NEEDS_TREE)) return mind;
    const wits_brains *brains = mind->brains;
    if (mind->trees_stable_until > brains->now &&
        !brains->world.has_unsure_watch(brains->world.context, mind->agent.slot))
        return mind;
    mind->trees_stable_until = wits_is_probed(mind) ? 0 : WITS_NEVER; /* each walk lowers it */
    return phase(mind, WITS_NEEDS_TREE, outer_first, wits_tree_tick);
}

/* Agents think in different ticks, by id, to spread the load. */
static wits_ticks ticks_until_think(const wits_mind *mind, wits_ticks from) {
    uint32_t think = (uint32_t)mind->machine->think;
    if (think == 1) return 0;
    return (wits_ticks)((mind->agent.id % think + think - (uint32_t)from % think) % think);
}

static wits_ticks next_think(const wits_mind *mind) {
    wits_ticks from = mind->brains->now + 1;
    if (!(mind->needs & (WITS_NEEDS_REASON | WITS_NEEDS_ACT)) && mind->trees_stable_until > from)
        from = mind->trees_stable_until;
    return wits_later(from, ticks_until_think(mind, from));
}

static wits_ticks next_run(wits_mind *mind) {
    wits_ticks next = WITS_NEVER;
    for (uint32_t i = 1; i < mind->machine->activation_count; i++) {
        const wits_activation *activation = &wits_activations(mind)[i];
        if (!(activation->flags & WITS_ACTIVATION_ACTIVE) || !wits_state_of(mind, activation)->run)
            continue;
        const wits_coroutine *coroutine = run_of(mind, activation);
        if (coroutine->phase != WITS_WAITING) continue;
        next = wits_sooner(next, wits_later(activation->entered, coroutine->deadline));
        if (coroutine->awaited) next = wits_sooner(next, mind->waits_stable_until);
    }
    return next;
}

static wits_ticks next_wake(wits_mind *mind) {
    if (mind->needs & WITS_NEEDS_STAY) return 0;
    if (mind->machine->perceptions.count && !wits_perceptions_are_watched(mind)) return 0;
    wits_ticks wake = mind->needs & WITS_NEEDS_RULES ? mind->rules_stable_until : WITS_NEVER;
    if (mind->needs & WITS_NEEDS_THINK) wake = wits_sooner(wake, next_think(mind));
    if (mind->needs & WITS_NEEDS_RUN) wake = wits_sooner(wake, next_run(mind));
    return wake;
}

void wits_mind_tick(wits_mind *mind) {
    wits_brains *brains = mind->brains;
    if (!wits_can_run(mind)) return;
    if (mind->machine->perceptions.count) {
        wits_perceive(mind);
        mind = wits_mind_after_flush(mind);
    }
    if (mind && mind->needs & WITS_NEEDS_RULES && mind->rules_stable_until <= brains->now) {
        wits_follow_rules(mind);
        mind = wits_mind_after_flush(mind);
    }
    if (mind && mind->needs & WITS_NEEDS_THINK && ticks_until_think(mind, brains->now) == 0) {
        mind = phase(mind, WITS_NEEDS_REASON, inner_first, reason);
        mind = phase(mind, WITS_NEEDS_ACT, outer_first, act);
        mind = walk_trees(mind);
    }
    mind = poll_runs(mind);
    mind = phase(mind, WITS_NEEDS_STAY, outer_first, stay);
    if (mind) brains->wake.items[mind->agent.slot] = next_wake(mind);
}
