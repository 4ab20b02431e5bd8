/* One agent's share of a tick: rules, then thinking, then coroutines, then `stay`.
 *
 * The queue is drained after each callback, and that may change the states, replace the mind or
 * free it. So each phase marks the states that are active when it begins, and visits those that
 * still bear the mark; and each step returns the mind as it now is, or NULL if it cannot go on. */
#include "core/base/inline.h"
#include "core/brain/mind.h"

typedef wits_mind *visit(wits_mind *mind, wits_frame *frame);

static void mark(const wits_mind *mind, uint8_t need) {
    wits_frame *frames = wits_frames(mind);
    for (uint32_t i = 1; i < mind->machine->frame_count; i++) {
        frames[i].flags &= (uint16_t)~WITS_FRAME_MARKED;
        if (frames[i].flags & WITS_FRAME_ACTIVE && wits_state_of(mind, &frames[i])->needs & need)
            frames[i].flags |= WITS_FRAME_MARKED;
    }
}

/* The first marked frame from `begin` on, or `end`. */
static uint32_t find_marked(const wits_frame *frames, uint32_t begin, uint32_t end) {
    while (begin < end && !(frames[begin].flags & WITS_FRAME_MARKED)) begin++;
    return begin;
}

/* Each of these gives the marked frame to visit after that of `last`, or NULL. */
typedef wits_frame *order(const wits_mind *mind, const wits_state *last);

static wits_frame *outer_first(const wits_mind *mind, const wits_state *last) {
    uint32_t end = mind->machine->frame_count;
    uint32_t next = find_marked(wits_frames(mind), last->frames.begin + 1, end);
    return next < end ? &wits_frames(mind)[next] : NULL;
}

static inline wits_frame *inner_first(const wits_mind *mind, const wits_state *last) {
    wits_frame *frames = wits_frames(mind), *innermost = NULL;
    uint32_t end = mind->machine->frame_count;
    uint32_t next = find_marked(frames, last->frames.begin + 1, end);
    while (last->parent) {
        last = wits_state_at(mind->machine, last->parent);
        if (next < last->frames.end) break;
        if (wits_frame_of(mind, last)->flags & WITS_FRAME_MARKED) return wits_frame_of(mind, last);
    }
    for (; next < end; next = find_marked(frames, next + 1, end)) {
        innermost = &frames[next];
        end = wits_state_of(mind, innermost)->frames.end;
    }
    return innermost;
}

static inline wits_mind *phase(wits_mind *mind, uint8_t need, order *next, visit *step) {
    if (!mind || !(mind->needs & need)) return mind;
    /* A flat machine has one state to visit, and so nothing to keep track of. */
    if (mind->machine->frame_count == 2) return step(mind, &wits_frames(mind)[1]);
    mark(mind, need);
    const wits_state *last = wits_state_at(mind->machine, WITS_ROOT);
    for (wits_frame *frame; (frame = next(mind, last));) {
        uint32_t stamp = wits_frames(mind)->stamp;
        frame->flags &= (uint16_t)~WITS_FRAME_MARKED;
        last = wits_state_of(mind, frame);
        if (last->needs & need) mind = step(mind, frame);
        if (!mind) break;
        /* A swap has moved the frames, and their marks with them. */
        if (wits_frames(mind)->stamp != stamp) last = wits_state_at(mind->machine, WITS_ROOT);
    }
    return mind;
}

WITS_ALWAYS_INLINE wits_mind *call_back(wits_mind *mind, const wits_frame *frame, wits_role role,
                                        wits_value script, wits_ticks interval) {
    wits_call call = {.role = role, .script = script, .dt = interval * mind->brains->tick};
    wits_reply reply;
    wits_mind_call(mind, frame, &call, &reply);
    if (reply.event) wits_mind_post(mind, reply.event, reply.value);
    return wits_mind_after_flush(mind);
}

static wits_mind *reason(wits_mind *mind, wits_frame *frame) {
    return call_back(mind, frame, WITS_ROLE_REASON, wits_state_of(mind, frame)->reason,
                     mind->machine->think);
}

static wits_mind *act(wits_mind *mind, wits_frame *frame) {
    return call_back(mind, frame, WITS_ROLE_ACT, wits_state_of(mind, frame)->act,
                     mind->machine->think);
}

static wits_mind *stay(wits_mind *mind, wits_frame *frame) {
    return call_back(mind, frame, WITS_ROLE_STAY, wits_state_of(mind, frame)->stay, 1);
}

static wits_coroutine *run_of(wits_mind *mind, const wits_frame *frame) {
    return &mind->cells[wits_state_of(mind, frame)->routines.begin].routine;
}

static wits_mind *run(wits_mind *mind, wits_frame *frame) {
    wits_coroutine_poll(mind, frame, run_of(mind, frame));
    return wits_mind_after_flush(mind);
}

static wits_mind *poll_runs(wits_mind *mind) {
    if (!mind || !(mind->needs & WITS_NEEDS_RUN)) return mind;
    mind->vigils_calm_until = WITS_NEVER; /* each poll brings it forward */
    return phase(mind, WITS_NEEDS_RUN, outer_first, run);
}

/* Thinks are spread over the ticks by id. */
static wits_ticks ticks_until_think(const wits_mind *mind, wits_ticks from) {
    uint32_t think = (uint32_t)mind->machine->think;
    if (think == 1) return 0;
    return (wits_ticks)((mind->agent.id % think + think - (uint32_t)from % think) % think);
}

static wits_ticks next_run(wits_mind *mind) {
    wits_ticks next = WITS_NEVER;
    for (uint32_t i = 1; i < mind->machine->frame_count; i++) {
        const wits_frame *frame = &wits_frames(mind)[i];
        if (!(frame->flags & WITS_FRAME_ACTIVE) || !wits_state_of(mind, frame)->run) continue;
        const wits_coroutine *routine = run_of(mind, frame);
        if (routine->phase != WITS_WAITING) continue;
        next = wits_sooner(next, wits_later(frame->entered, routine->deadline));
        if (routine->awaited) next = wits_sooner(next, mind->vigils_calm_until);
    }
    return next;
}

static wits_ticks next_wake(wits_mind *mind) {
    if (mind->needs & WITS_NEEDS_STAY) return 0;
    wits_ticks next_tick = mind->brains->now + 1;
    wits_ticks wake = mind->needs & WITS_NEEDS_RULES ? mind->calm_until : WITS_NEVER;
    if (mind->needs & WITS_NEEDS_THINK)
        wake = wits_sooner(wake, wits_later(next_tick, ticks_until_think(mind, next_tick)));
    if (mind->needs & WITS_NEEDS_RUN) wake = wits_sooner(wake, next_run(mind));
    return wake;
}

void wits_mind_tick(wits_mind *mind) {
    wits_brains *brains = mind->brains;
    if (!wits_is_able(mind)) return;
    if (mind->needs & WITS_NEEDS_RULES &&
        (mind->calm_until <= brains->now || brains->now <= brains->stirred)) {
        wits_follow_rules(mind);
        mind = wits_mind_after_flush(mind);
    }
    if (mind && mind->needs & WITS_NEEDS_THINK && ticks_until_think(mind, brains->now) == 0) {
        mind = phase(mind, WITS_NEEDS_REASON, inner_first, reason);
        mind = phase(mind, WITS_NEEDS_ACT, outer_first, act);
        mind = phase(mind, WITS_NEEDS_TREE, outer_first, wits_tree_tick);
    }
    mind = poll_runs(mind);
    mind = phase(mind, WITS_NEEDS_STAY, outer_first, stay);
    if (mind) brains->wake.items[mind->agent.slot] = next_wake(mind);
}
