/* Leaving a top-level state. An interrupt pushes it on the stack of suspensions, `back` resumes the
 * top of that stack, and any other transition exits it and all that are suspended. */
#include "core/brain/mind.h"

static wits_span activations_under(const wits_mind *mind, wits_state_index top) {
    return wits_state_at(mind->machine, top)->activations;
}

static void set_suspended(wits_mind *mind, wits_state_index top, bool suspended) {
    wits_span activations = activations_under(mind, top);
    for (uint32_t i = activations.begin; i < activations.end; i++) {
        wits_activation *activation = &wits_activations(mind)[i];
        if (!(activation->flags & WITS_ACTIVATION_PRESENT)) continue;
        activation->flags &= (uint16_t) ~(WITS_ACTIVATION_PRESENT | WITS_ACTIVATION_MARKED);
        activation->flags |= suspended ? WITS_ACTIVATION_SUSPENDED : WITS_ACTIVATION_ACTIVE;
        activation->entered = mind->brains->now - activation->entered;
        activation->stamp = ++mind->brains->stamp;
    }
}

bool wits_suspensions_reserve(wits_mind *mind, uint32_t count) {
    wits_brains *brains = mind->brains;
    return count == 0 ||
           (WITS_RESERVE(brains->allocator, &brains->suspensions, mind->agent.slot + 1) &&
            WITS_RESERVE(brains->allocator, &brains->suspensions.items[mind->agent.slot], count));
}

void wits_suspensions_release(wits_mind *mind) {
    wits_brains *brains = mind->brains;
    while (mind->suspension_count) wits_suspension_discard(mind, mind->suspension_count - 1);
    if (mind->agent.slot < brains->suspensions.capacity)
        WITS_RELEASE(brains->allocator, &brains->suspensions.items[mind->agent.slot]);
}

static void suspend(wits_mind *mind, wits_state_index top) {
    WITS_ASSERT(mind->suspension_count <
                mind->brains->suspensions.items[mind->agent.slot].capacity);
    const wits_world_interface *world = &mind->brains->world;
    void *order = world->suspend_order(world->context, mind->agent.slot);
    *wits_suspension_at(mind, mind->suspension_count++) =
        (wits_suspension){.top = top, .order = order};
    set_suspended(mind, top, true);
}

void wits_suspension_resume(wits_mind *mind) {
    WITS_ASSERT(mind->suspension_count > 0);
    const wits_world_interface *world = &mind->brains->world;
    wits_suspension suspension = *wits_suspension_at(mind, --mind->suspension_count);
    if (suspension.order) world->resume_order(world->context, mind->agent.slot, suspension.order);
    set_suspended(mind, suspension.top, false);
}

void wits_suspension_discard(wits_mind *mind, uint32_t index) {
    WITS_ASSERT(index < mind->suspension_count);
    const wits_world_interface *world = &mind->brains->world;
    wits_suspension *suspension = wits_suspension_at(mind, index);
    if (suspension->order) world->discard_order(world->context, suspension->order);
    memmove(suspension, suspension + 1, (--mind->suspension_count - index) * sizeof *suspension);
}

static bool interrupts(const wits_mind *mind, const wits_pending_transition *transition,
                       wits_state_index next_top) {
    return !transition->back && wits_state_at(mind->machine, next_top)->interrupt;
}

static bool suspends_active(const wits_mind *mind, const wits_pending_transition *transition,
                            wits_state_index next_top) {
    return interrupts(mind, transition, next_top) && next_top != mind->top;
}

/* A state cannot be on the stack twice, so entering a suspended interrupt again exits it first. */
static bool exits_suspension(const wits_mind *mind, const wits_pending_transition *transition,
                             wits_state_index next_top, uint32_t suspension) {
    if (transition->back) return false;
    return !interrupts(mind, transition, next_top) ||
           wits_suspension_at(mind, suspension)->top == next_top;
}

void wits_top_save_history(wits_mind *mind, const wits_pending_transition *transition,
                           wits_state_index next_top) {
    if (!suspends_active(mind, transition, next_top))
        wits_history_save(mind, activations_under(mind, mind->top));
    for (uint32_t i = 0; i < mind->suspension_count; i++)
        if (exits_suspension(mind, transition, next_top, i))
            wits_history_save(mind, activations_under(mind, wits_suspension_at(mind, i)->top));
}

void wits_top_exit(wits_mind *mind, const wits_pending_transition *transition,
                   wits_state_index next_top) {
    bool suspends = suspends_active(mind, transition, next_top);
    if (!suspends)
        wits_exit_states(mind, activations_under(mind, mind->top), transition->to_leaf,
                         transition->event);
    for (uint32_t i = mind->suspension_count; i-- > 0;) {
        if (!exits_suspension(mind, transition, next_top, i)) continue;
        wits_exit_states(mind, activations_under(mind, wits_suspension_at(mind, i)->top),
                         transition->to_leaf, transition->event);
        wits_suspension_discard(mind, i);
    }
    if (suspends) suspend(mind, mind->top);
}
