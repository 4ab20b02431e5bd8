/* Coroutines: a state's `run` and its tree's actions. A waiting one costs no call to the host. */
#include "core/brain/mind.h"

static size_t size_of_vigil(uint32_t size) {
    return sizeof(wits_awaited_sense) + size * (sizeof(wits_cell) + sizeof(wits_sense));
}

wits_awaited_sense *wits_awaited_sense_create(const wits_brains *brains, const wits_sense *senses) {
    wits_awaited_sense *awaited = wits_allocate(brains->allocator, size_of_vigil(senses->size));
    if (!awaited) return NULL;
    awaited->size = senses->size;
    awaited->senses =
        memcpy(&awaited->cells[awaited->size], senses, awaited->size * sizeof *senses);
    return awaited;
}

void wits_awaited_sense_destroy(const wits_brains *brains, wits_awaited_sense *awaited) {
    if (!awaited) return;
    wits_senses_release_values(&brains->scripts, awaited->senses, awaited->size);
    wits_free(brains->allocator, awaited, size_of_vigil(awaited->size));
}

static void on_trace(wits_mind *mind, const wits_frame *frame, const wits_coroutine *routine,
                     wits_trace_kind kind) {
    if (routine->role != WITS_ROLE_LEAF) return;
    wits_mind_trace(mind, (wits_trace_record){.kind = kind,
                                              .state = wits_state_of(mind, frame)->name,
                                              .action = routine->name});
}

static void stop_waiting(const wits_mind *mind, wits_coroutine *routine) {
    wits_awaited_sense_destroy(mind->brains, routine->awaited);
    routine->awaited = NULL;
    routine->event = 0;
    routine->phase = WITS_IDLE;
}

void wits_coroutine_release(const wits_mind *mind, wits_coroutine *routine) {
    stop_waiting(mind, routine);
    wits_release(&mind->brains->scripts, routine->coroutine);
    routine->coroutine = 0;
}

static void begin_waiting(wits_mind *mind, wits_frame *frame, wits_coroutine *routine,
                          wits_wait wait) {
    routine->phase = WITS_WAITING;
    routine->deadline = wits_later(wits_clock(mind, frame), wits_at_least_one(wait.ticks));
    routine->event = wait.event;
    routine->awaited = wait.awaited;
    mind->brains->wake.items[mind->agent.slot] = 0;
    if (!wait.awaited) return;
    mind->vigils_calm_until = 0;
    if (!wits_senses_arm(mind, frame, wait.awaited->senses, wait.awaited->cells,
                         wait.awaited->size))
        frame->flags |= WITS_FRAME_BROKEN;
}

/* Runs the coroutine until it waits, returns or fails. */
static void advance(wits_mind *mind, wits_frame *frame, wits_coroutine *routine, wits_call call) {
    wits_reply reply;
    call.role = routine->role;
    stop_waiting(mind, routine);
    if (!wits_mind_call(mind, frame, &call, &reply)) frame->flags |= WITS_FRAME_BROKEN;
    if (reply.suspended) {
        if (!call.resumes) routine->coroutine = reply.value;
        begin_waiting(mind, frame, routine, reply.wait);
        return;
    }
    wits_coroutine_release(mind, routine);
    routine->phase = reply.yes ? WITS_SUCCEEDED : WITS_FAILED;
    on_trace(mind, frame, routine, reply.yes ? WITS_TRACE_SUCCESS : WITS_TRACE_FAILURE);
    if (reply.event) wits_mind_post(mind, reply.event, reply.value);
}

void wits_coroutine_start(wits_mind *mind, wits_frame *frame, wits_coroutine *routine,
                          wits_value script, wits_value argument) {
    on_trace(mind, frame, routine, WITS_TRACE_ACTION);
    advance(mind, frame, routine, (wits_call){.script = script, .payload = argument});
}

static void resume(wits_mind *mind, wits_frame *frame, wits_coroutine *routine, wits_value result,
                   bool timed_out) {
    wits_call call = {
        .script = routine->coroutine, .payload = result, .resumes = true, .timed_out = timed_out};
    advance(mind, frame, routine, call);
}

static bool vigil_ends(wits_mind *mind, const wits_frame *frame, const wits_coroutine *routine,
                       wits_value *finding) {
    wits_ticks gap = routine->role == WITS_ROLE_LEAF ? mind->machine->think : 1;
    wits_sensing sensing = {.mind = mind, .frame = frame, .gap = gap, .calm = WITS_NEVER};
    if (wits_sense_holds(&sensing, routine->awaited->senses, routine->awaited->cells, finding))
        return true;
    mind->vigils_calm_until =
        wits_sooner(mind->vigils_calm_until, wits_later(mind->brains->now + 1, sensing.calm));
    return false;
}

void wits_coroutine_poll(wits_mind *mind, wits_frame *frame, wits_coroutine *routine) {
    if (routine->phase != WITS_WAITING) return;
    wits_value finding = 0;
    if (routine->awaited && vigil_ends(mind, frame, routine, &finding))
        resume(mind, frame, routine, finding, false);
    else if (wits_is_able(mind) && wits_clock(mind, frame) >= routine->deadline)
        resume(mind, frame, routine, 0, true);
    wits_release(&mind->brains->scripts, finding);
}

void wits_coroutine_close(wits_mind *mind, const wits_frame *frame, wits_coroutine *routine) {
    if (routine->phase == WITS_WAITING) {
        stop_waiting(mind, routine);
        wits_call call = {.role = WITS_ROLE_CLOSE, .script = routine->coroutine};
        wits_mind_call(mind, frame, &call, NULL);
        on_trace(mind, frame, routine, WITS_TRACE_ABORT);
    }
    wits_coroutine_release(mind, routine);
}

/* Resumes every coroutine that awaits the event, inner states first. */
bool wits_coroutines_offer(wits_mind *mind, wits_name event, wits_value payload) {
    bool awaited = false;
    for (uint32_t i = mind->machine->frame_count; i-- > 0;) {
        wits_frame *frame = &wits_frames(mind)[i];
        if (!(frame->flags & WITS_FRAME_ACTIVE)) continue;
        wits_span cells = wits_state_of(mind, frame)->routines;
        for (uint32_t j = cells.begin; j < cells.end && wits_is_able(mind); j++) {
            if (mind->cells[j].routine.event != event) continue;
            if (!awaited && !wits_loop_guard_step(mind, event)) return false;
            awaited = true;
            resume(mind, frame, &mind->cells[j].routine, payload, false);
        }
    }
    return awaited;
}

bool wits_coroutines_await(const wits_mind *mind, wits_name event) {
    for (uint32_t i = 0; i < mind->machine->frame_count; i++) {
        const wits_frame *frame = &wits_frames(mind)[i];
        if (!(frame->flags & WITS_FRAME_PRESENT)) continue;
        wits_span cells = wits_state_of(mind, frame)->routines;
        for (uint32_t j = cells.begin; j < cells.end; j++)
            if (mind->cells[j].routine.event == event) return true;
    }
    return false;
}
