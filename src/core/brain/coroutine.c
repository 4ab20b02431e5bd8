/* Coroutines: a state's `run` and its tree's actions. A waiting one costs no call to the host. */
#include "core/brain/mind.h"

static size_t size_of_awaited(uint32_t size) {
    return sizeof(wits_awaited_sense) + size * (sizeof(wits_local) + sizeof(wits_sense));
}

wits_awaited_sense *wits_awaited_sense_create(const wits_brains *brains, const wits_sense *senses) {
    wits_awaited_sense *awaited = wits_allocate(brains->allocator, size_of_awaited(senses->size));
    if (!awaited) return NULL;
    awaited->size = senses->size;
    awaited->senses =
        memcpy(&awaited->locals[awaited->size], senses, awaited->size * sizeof *senses);
    wits_place_senses(awaited->senses, (wits_span){0, awaited->size}, 0);
    return awaited;
}

void wits_awaited_sense_destroy(const wits_brains *brains, wits_awaited_sense *awaited) {
    if (!awaited) return;
    wits_senses_release_values(&brains->scripts, awaited->senses, awaited->size);
    wits_free(brains->allocator, awaited, size_of_awaited(awaited->size));
}

static void stop_waiting(const wits_mind *mind, wits_coroutine *coroutine) {
    wits_awaited_sense_destroy(mind->brains, coroutine->awaited);
    coroutine->awaited = NULL;
    coroutine->event = 0;
    coroutine->phase = WITS_IDLE;
}

void wits_coroutine_release(const wits_mind *mind, wits_coroutine *coroutine) {
    stop_waiting(mind, coroutine);
    wits_release(&mind->brains->scripts, coroutine->thread);
    coroutine->thread = 0;
}

static void begin_waiting(wits_mind *mind, wits_activation *activation, wits_coroutine *coroutine,
                          wits_wait wait) {
    coroutine->phase = WITS_WAITING;
    coroutine->deadline = wits_later(wits_clock(mind, activation), wits_at_least_one(wait.ticks));
    coroutine->event = wait.event;
    coroutine->awaited = wait.awaited;
    mind->brains->wake.items[mind->agent.slot] = 0;
    if (!wait.awaited) return;
    mind->waits_stable_until = 0;
    if (!wits_senses_arm(mind, activation, wait.awaited->senses, wait.awaited->locals,
                         wait.awaited->size))
        activation->flags |= WITS_ACTIVATION_BROKEN;
}

/* What an action claims ends with the action; what `run` claims, with its state. */
static uint32_t part_of(const wits_mind *mind, const wits_activation *activation,
                        const wits_coroutine *coroutine) {
    return coroutine->role == WITS_ROLE_LEAF
               ? wits_part_of(mind, activation, (const wits_local *)coroutine)
               : WITS_WHOLE_STATE;
}

/* Runs the coroutine until it waits, returns or fails. */
static void advance(wits_mind *mind, wits_activation *activation, wits_coroutine *coroutine,
                    wits_call call) {
    wits_reply reply;
    call.role = coroutine->role;
    call.part = part_of(mind, activation, coroutine);
    stop_waiting(mind, coroutine);
    if (coroutine->role == WITS_ROLE_LEAF)
        mind->trees_stable_until = mind->brains->wake.items[mind->agent.slot] = 0;
    if (!wits_mind_call(mind, activation, &call, &reply))
        activation->flags |= WITS_ACTIVATION_BROKEN;
    if (reply.suspended) {
        if (!call.resumes) coroutine->thread = reply.value;
        begin_waiting(mind, activation, coroutine, reply.wait);
        return;
    }
    wits_coroutine_release(mind, coroutine);
    if (call.part) wits_end_scoped_claims(mind, activation->state, call.part);
    coroutine->phase = reply.yes ? WITS_SUCCEEDED : WITS_FAILED;
    wits_action_record(mind, activation, coroutine,
                       reply.yes ? WITS_TRACE_SUCCESS : WITS_TRACE_FAILURE, 0);
    if (reply.event) wits_mind_post(mind, reply.event, reply.value);
}

void wits_coroutine_start(wits_mind *mind, wits_activation *activation, wits_coroutine *coroutine,
                          wits_value script, wits_value argument) {
    WITS_ASSERT(coroutine->phase != WITS_WAITING && !coroutine->thread);
    wits_action_record(mind, activation, coroutine, WITS_TRACE_ACTION, 0);
    advance(mind, activation, coroutine, (wits_call){.script = script, .payload = argument});
}

static void resume(wits_mind *mind, wits_activation *activation, wits_coroutine *coroutine,
                   wits_value result, bool timed_out) {
    WITS_ASSERT(coroutine->phase == WITS_WAITING);
    wits_call call = {
        .script = coroutine->thread, .payload = result, .resumes = true, .timed_out = timed_out};
    advance(mind, activation, coroutine, call);
}

static bool awaited_sense_holds(wits_mind *mind, const wits_activation *activation,
                                const wits_coroutine *coroutine, wits_value *finding) {
    bool in_tree = coroutine->role == WITS_ROLE_LEAF;
    wits_ticks gap = in_tree ? mind->machine->think : 1;
    wits_sensing sensing = {
        .mind = mind, .activation = activation, .gap = gap, .stable_for = WITS_NEVER};
    if (wits_sense_holds(&sensing, coroutine->awaited->senses, coroutine->awaited->locals, finding))
        return true;
    wits_ticks *until = in_tree ? &mind->trees_stable_until : &mind->waits_stable_until;
    *until = wits_sooner(*until, wits_later(mind->brains->now + 1, sensing.stable_for));
    return false;
}

void wits_coroutine_poll(wits_mind *mind, wits_activation *activation, wits_coroutine *coroutine) {
    if (coroutine->phase != WITS_WAITING) return;
    if (wits_coroutine_must_restart(coroutine)) {
        WITS_ASSERT(coroutine->role == WITS_ROLE_RUN); /* a tree starts its own actions */
        coroutine->phase = WITS_IDLE;
        wits_coroutine_start(mind, activation, coroutine, wits_state_of(mind, activation)->run,
                             activation->payload);
        return;
    }
    wits_value finding = 0;
    if (coroutine->awaited && awaited_sense_holds(mind, activation, coroutine, &finding))
        resume(mind, activation, coroutine, finding, false);
    else if (wits_can_run(mind) && wits_clock(mind, activation) >= coroutine->deadline)
        resume(mind, activation, coroutine, 0, true);
    wits_release(&mind->brains->scripts, finding);
}

void wits_coroutine_close(wits_mind *mind, const wits_activation *activation,
                          wits_coroutine *coroutine, uint32_t cause) {
    if (coroutine->phase == WITS_WAITING) {
        /* This comes first, so that a listener can see what the action was waiting for. */
        wits_action_record(mind, activation, coroutine, WITS_TRACE_ABORT, cause);
        stop_waiting(mind, coroutine);
        wits_call call = {.role = WITS_ROLE_CLOSE,
                          .script = coroutine->thread,
                          .part = part_of(mind, activation, coroutine)};
        if (call.script) wits_mind_call(mind, activation, &call, NULL);
        if (call.part) wits_end_scoped_claims(mind, activation->state, call.part);
    }
    wits_coroutine_release(mind, coroutine);
}

/* Resumes every coroutine that awaits the event, inner states first. */
bool wits_coroutines_offer(wits_mind *mind, wits_name event, wits_value payload) {
    bool awaited = false;
    for (uint32_t i = mind->machine->activation_count; i-- > 0;) {
        wits_activation *activation = &wits_activations(mind)[i];
        if (!(activation->flags & WITS_ACTIVATION_ACTIVE)) continue;
        wits_span locals = wits_state_of(mind, activation)->coroutine_locals;
        for (uint32_t j = locals.begin; j < locals.end && wits_can_run(mind); j++) {
            if (mind->locals[j].coroutine.event != event) continue;
            if (!awaited && !wits_loop_guard_step(mind, event)) return false;
            awaited = true;
            resume(mind, activation, &mind->locals[j].coroutine, payload, false);
        }
    }
    return awaited;
}

bool wits_coroutines_await(const wits_mind *mind, wits_name event) {
    for (uint32_t i = 0; i < mind->machine->activation_count; i++) {
        const wits_activation *activation = &wits_activations(mind)[i];
        if (!(activation->flags & WITS_ACTIVATION_PRESENT)) continue;
        wits_span locals = wits_state_of(mind, activation)->coroutine_locals;
        for (uint32_t j = locals.begin; j < locals.end; j++)
            if (mind->locals[j].coroutine.event == event) return true;
    }
    return false;
}
