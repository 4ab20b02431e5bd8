/* The world's one queue, first in and first out. */
#include <stdio.h>

#include "core/world/world.h"

enum { ROOMY_QUEUE = 1024, LARGE_AUDIENCE = 1024, SHARED_PER_EVENT = 32 };

static void drop(wits_world *world, wits_value payload) {
    wits_release(&world->brains.scripts, payload);
}

static wits_status make_room(wits_world *world, size_t count) {
    return WITS_RESERVE(&world->settings.allocator, &world->queue, world->queue.count + count)
               ? WITS_OK
               : WITS_NO_MEMORY;
}

/* Makes sure that the next `count` messages will not be refused. */
static wits_status reserve_messages(wits_world *world, size_t count) {
    if (world->queue.count - world->delivered + count > world->settings.limits.events) {
        world->storm.refusals++;
        return WITS_OVER_LIMIT;
    }
    return make_room(world, count);
}

static bool is_message(wits_event event) {
    return event.kind <= WITS_EVENT_SWITCH;
}

/* The loop guard counts transitions as they are taken. This finds the other steps of a chain: an
 * `enter` that spawns or edits, and a guard or coroutine that answers one event with another. */
static bool lengthens_chain(const wits_world *world, wits_event event) {
    if (event.kind == WITS_EVENT_START || event.kind == WITS_EVENT_EDIT) return world->draining;
    return is_message(event) && world->reply_chain_length == world->brains.chain_length + 1;
}

wits_status wits_world_post(wits_world *world, wits_event event) {
    wits_status status = is_message(event) ? reserve_messages(world, 1) : make_room(world, 1);
    if (status != WITS_OK) {
        drop(world, event.payload);
        return status;
    }
    event.chain_length = (uint16_t)(world->brains.chain_length + lengthens_chain(world, event));
    world->queue.items[world->queue.count++] = event;
    return WITS_OK;
}

static bool can_hear(const wits_world *world, wits_handle agent) {
    return wits_world_has(world, agent) && wits_world_mind(world, agent.slot);
}

/* When each agent of a crowd broadcasts to all the rest, one entry for each receiver would soon
 * fill the queue. So once it is half full, such broadcasts share one copy of their audience. They
 * are limited too, as each still has to be delivered. */
static bool can_share(wits_world *world, const wits_handle *audience, uint32_t count) {
    uint64_t limit = world->settings.limits.events;
    uint64_t waiting = world->queue.count - world->delivered;
    uint64_t shared = (uint64_t)(world->shared_broadcasts + 1) * count;
    if (!world->draining || count < LARGE_AUDIENCE || count > limit ||
        waiting + count <= limit / 2 || shared > SHARED_PER_EVENT * limit)
        return false;
    size_t size = count * sizeof *audience;
    if (world->shared_broadcasts > 0)
        return count == world->audience.count && memcmp(world->audience.items, audience, size) == 0;
    if (!WITS_RESERVE(&world->settings.allocator, &world->audience, count)) return false;
    memcpy(world->audience.items, audience, size);
    world->audience.count = count;
    return true;
}

wits_status wits_world_broadcast(wits_world *world, wits_name name, wits_value payload,
                                 const wits_handle *audience, uint32_t count) {
    if (can_share(world, audience, count)) {
        wits_event event = {.kind = WITS_EVENT_BROADCAST, .name = name, .payload = payload};
        wits_status status = wits_world_post(world, event);
        world->shared_broadcasts += status == WITS_OK;
        return status;
    }
    uint32_t hearers = 0;
    for (uint32_t i = 0; i < count; i++) hearers += can_hear(world, audience[i]);
    wits_status status = reserve_messages(world, hearers);
    for (uint32_t i = 0; i < count && status == WITS_OK; i++)
        if (can_hear(world, audience[i]))
            wits_world_post(world,
                            (wits_event){.kind = WITS_EVENT_BROADCAST,
                                         .agent = audience[i],
                                         .name = name,
                                         .payload = wits_retain(&world->brains.scripts, payload)});
    drop(world, payload);
    return status;
}

wits_status wits_world_post_later(wits_world *world, wits_event event, wits_ticks delay,
                                  wits_timer_id *timer_id) {
    wits_timer timer = {.due = wits_later(world->brains.now, wits_at_least_one(delay)),
                        .agent = event.agent,
                        .payload = event.payload,
                        .event = event.name};
    bool allowed = world->timers.heap.count < world->settings.limits.events;
    *timer_id = allowed ? wits_timers_add(&world->timers, &world->settings.allocator, timer)
                        : (wits_timer_id){0};
    if (timer_id->serial) return WITS_OK;
    drop(world, event.payload);
    return allowed ? WITS_NO_MEMORY : WITS_OVER_LIMIT;
}

bool wits_world_cancel(wits_world *world, wits_timer_id timer_id) {
    uint32_t index = wits_timers_find(&world->timers, timer_id);
    if (index) drop(world, wits_timers_remove(&world->timers, index).payload);
    return index != 0;
}

void wits_world_cancel_all(wits_world *world, uint32_t slot) {
    for (uint32_t index; (index = wits_timers_of(&world->timers, slot));)
        drop(world, wits_timers_remove(&world->timers, index).payload);
}

/* One at a time, so that an earlier timer's effects can still cancel a later one. */
void wits_world_deliver_timers(wits_world *world) {
    for (uint32_t index; (index = wits_timers_due(&world->timers, world->brains.now));) {
        if (reserve_messages(world, 1) != WITS_OK) return;
        wits_timer timer = wits_timers_remove(&world->timers, index);
        wits_world_post(
            world,
            (wits_event){.agent = timer.agent, .name = timer.event, .payload = timer.payload});
        wits_world_drain(world);
    }
}

wits_status wits_world_replace_machine(wits_world *world, uint32_t index, wits_machine *machine,
                                       bool resume) {
    if (!wits_brains_reserve_for(&world->brains, machine) || make_room(world, 2) != WITS_OK) {
        wits_machine_drop(machine);
        return WITS_NO_MEMORY;
    }
    machine->index = index;
    if (resume) {
        world->resumptions++;
        world->storm.count = world->brains.loops_stopped = 0;
    }
    wits_machine_latest(world->machines.items[index])->replacement = machine;
    wits_world_prepare_senses(world, machine);
    wits_event_kind kind = resume ? WITS_EVENT_RELOAD : WITS_EVENT_EDIT;
    wits_world_post(world, (wits_event){.kind = kind, .agent.slot = index});
    return resume ? wits_world_post(world, (wits_event){.kind = WITS_EVENT_UNPARK}) : WITS_OK;
}

static void swap_machine(wits_world *world, uint32_t index, bool resume) {
    wits_machine *old = world->machines.items[index], *new = old->replacement;
    wits_machine_prepare_swap(old);
    world->machines.items[index] = new;
    world->sweep.blockers++; /* the old machine's names are still in use */
    uint32_t chain_length = world->brains.chain_length,
             first = wits_world_roster_index(world, old->lowest_id);
    for (uint32_t i = first; i < world->roster.count && old->references > 1; i++) {
        wits_handle agent = world->roster.items[i];
        wits_mind *mind = wits_world_mind(world, agent.slot);
        world->brains.chain_length = chain_length;
        if (mind && world->agents.items[agent.slot].id == agent.id &&
            wits_mind_machine(mind)->index == index)
            wits_mind_swap(mind, new, resume);
    }
    world->sweep.blockers--;
    wits_machine_drop(old);
}

/* Drops the events of agents that have despawned. The spare room puts off the next pass. */
static void tidy_parked(wits_world *world) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < world->parked.count; i++) {
        wits_event event = world->parked.items[i];
        if (wits_world_has(world, event.agent)) world->parked.items[kept++] = event;
        else drop(world, event.payload);
    }
    world->parked.count = kept;
    (void)WITS_RESERVE(&world->settings.allocator, &world->parked, 2 * (size_t)kept);
}

static void park(wits_world *world, wits_event event) {
    if (world->parked.count == world->parked.capacity) tidy_parked(world);
    if (world->parked.count < world->settings.limits.parked &&
        WITS_PUSH(&world->settings.allocator, &world->parked, event))
        wits_retain(&world->brains.scripts, event.payload);
}

static void unpark(wits_world *world) {
    for (uint32_t i = 0; i < world->parked.count; i++)
        wits_world_post(world, world->parked.items[i]);
    world->parked.count = 0;
}

static void stop_loop(wits_world *world, wits_mind *mind, wits_event event) {
    char message[256];
    (void)snprintf(message, sizeof message,
                   "a cycle of more than %u events, each caused by the one before, ending in '%s'",
                   (unsigned)wits_loop_limit(&world->brains),
                   wits_names_text(&world->brains.names, event.name));
    world->brains.loops_stopped++;
    world->brains.chain_length = 0; /* events from the fault's listener start a new chain */
    wits_mind_fault(mind, wits_mind_state(mind), message);
}

static void deliver_to_mind(wits_world *world, wits_mind *mind, wits_event event) {
    if (event.kind == WITS_EVENT_BROADCAST && !wits_mind_expects(mind, event.name)) return;
    if (wits_mind_faulted(mind)) park(world, event);
    else if (event.chain_length > wits_loop_limit(&world->brains)) stop_loop(world, mind, event);
    else if (event.kind == WITS_EVENT_START) wits_mind_start(mind, event.name);
    else if (event.kind == WITS_EVENT_SWITCH) wits_mind_switch(mind, event.name, event.payload);
    else wits_mind_deliver(mind, event.name, event.payload);
}

static void deliver(wits_world *world, wits_event event) {
    uint32_t slot = event.agent.slot;
    switch (event.kind) {
    case WITS_EVENT_STOP: wits_world_remove(world, slot); break;
    case WITS_EVENT_EDIT: swap_machine(world, slot, false); break;
    case WITS_EVENT_RELOAD: swap_machine(world, slot, true); break;
    case WITS_EVENT_UNPARK: unpark(world); break;
    default:
        if (wits_world_has(world, event.agent) && wits_world_mind(world, slot))
            deliver_to_mind(world, wits_world_mind(world, slot), event);
    }
}

/* After a storm the remaining messages are dropped. Despawns and edits must still complete, but may
 * cause no more. A new agent halts until a reload starts it. */
static void deliver_after_storm(wits_world *world, wits_event event) {
    if (is_message(event)) return;
    if (event.kind == WITS_EVENT_START && can_hear(world, event.agent))
        wits_mind_halt(wits_world_mind(world, event.agent.slot));
    world->brains.chain_length = WITS_LOOP_GUARD_LIMIT;
    deliver(world, event);
}

static void dispatch(wits_world *world, wits_event event) {
    world->brains.chain_length = event.chain_length;
    world->reply_chain_length = is_message(event) ? event.chain_length + 1 : 0;
    if (world->storm.stopped) deliver_after_storm(world, event);
    else wits_storm_deliver(world, event, deliver);
}

static void dispatch_shared(wits_world *world, wits_event event) {
    for (uint32_t i = 0; i < world->audience.count && !world->storm.stopped; i++) {
        event.agent = world->audience.items[i];
        if (can_hear(world, event.agent)) dispatch(world, event);
    }
    if (--world->shared_broadcasts == 0) WITS_RELEASE(&world->settings.allocator, &world->audience);
}

static void forget_delivered(wits_world *world) {
    world->queue.count -= world->delivered;
    memmove(world->queue.items, world->queue.items + world->delivered,
            world->queue.count * sizeof(wits_event));
    world->delivered = 0;
}

void wits_world_drain(wits_world *world) {
    WITS_ASSERT(!world->draining);
    world->draining = true;
    wits_storm_begin_drain(world);
    while (world->queue.count) {
        wits_event event = world->queue.items[world->delivered++];
        world->sweep.event = event.name;
        if (world->delivered >= world->queue.count - world->delivered) forget_delivered(world);
        wits_storm_advance(world);
        if (wits_is_shared_broadcast(event)) dispatch_shared(world, event);
        else dispatch(world, event);
        drop(world, event.payload);
    }
    world->brains.chain_length = world->reply_chain_length = 0;
    world->draining = world->storm.stopped = false;
    /* Setting up a crowd needs far more room than most ticks do. */
    if (world->brains.now == 0 && world->queue.capacity > ROOMY_QUEUE)
        WITS_RELEASE(&world->settings.allocator, &world->queue);
}
