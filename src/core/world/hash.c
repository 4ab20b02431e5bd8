#include "core/world/hash.h"

#include "core/world/claims.h"

static uint64_t hash_name(const wits_world *world, uint64_t hash, wits_name name) {
    return wits_hash(hash, wits_names_hash(&world->brains.names, name));
}

static uint64_t hash_tags(const wits_world *world, uint32_t slot) {
    uint64_t sum = 0;
    for (uint32_t i = 0; i < wits_space_tag_count(&world->space, slot); i++)
        sum += wits_names_hash(&world->tags, wits_space_tag_at(&world->space, slot, i));
    return sum;
}

uint64_t wits_world_hash_timer(const wits_world *world, uint32_t index, uint64_t hash) {
    const wits_timer *timer = &world->timers.pool.items[index];
    hash = wits_hash(wits_hash(hash, timer->agent.id), (uint64_t)timer->due);
    return hash_name(world, hash, timer->event);
}

/* Their order counts, since it decides between those that are due together. */
static uint64_t hash_timers(const wits_world *world, uint32_t slot, uint64_t hash) {
    for (uint32_t index = wits_timers_of(&world->timers, slot); index;
         index = world->timers.pool.items[index].next)
        hash = wits_world_hash_timer(world, index, hash);
    return hash;
}

static uint64_t hash_suspended_orders(const wits_world *world, const wits_mind *mind,
                                      uint64_t hash) {
    const void *order;
    for (uint32_t layer = 0; wits_mind_suspended_order(mind, layer, &order); layer++) {
        wits_tag flocked = 0;
        if (order) hash = wits_suspended_order_hash(order, hash, &flocked);
        hash = wits_hash(hash, wits_names_hash(&world->tags, flocked));
    }
    return hash;
}

uint64_t wits_world_hash_agent(const wits_world *world, uint32_t slot, uint64_t hash) {
    const wits_agent *agent = &world->agents.items[slot];
    const wits_mind *mind = wits_world_mind(world, slot);
    wits_tag flocked = wits_motion_order(world->motion, slot).flock.tag;
    hash = wits_hash(hash, (uint64_t)agent->id << 32 | agent->color);
    hash = wits_hash(hash, agent->visible);
    hash = wits_motion_hash(world->motion, slot, hash);
    hash = wits_hash(hash, wits_names_hash(&world->tags, flocked));
    hash = hash_timers(world, slot, wits_hash(hash, hash_tags(world, slot)));
    hash = wits_world_hash_claims(world, slot, hash);
    return mind ? hash_suspended_orders(world, mind, wits_mind_hash(mind, hash)) : hash;
}

static uint32_t count_waiting_events(const wits_world *world) {
    return world->parked.count + (world->queue.count - world->delivered);
}

/* Those that wait for faulted agents come first. */
static const wits_event *waiting_event(const wits_world *world, uint32_t index) {
    if (index < world->parked.count) return &world->parked.items[index];
    return &world->queue.items[world->delivered + (index - world->parked.count)];
}

static uint64_t hash_events(const wits_world *world, uint64_t hash) {
    for (uint32_t i = 0; i < count_waiting_events(world); i++) {
        const wits_event *event = waiting_event(world, i);
        hash = wits_hash(hash, (uint64_t)event->agent.id << 32 | event->kind);
        hash = hash_name(world, hash, event->name);
    }
    return hash;
}

uint64_t wits_world_hash(const wits_world *world) {
    const wits_brains *brains = &world->brains;
    uint64_t hash = wits_hash(brains->random.key, brains->random.drawn);
    hash = wits_hash(hash, (uint64_t)brains->now << 1 | world->paused);
    hash = hash_events(world, wits_hash(hash, world->last_id));
    hash = wits_motion_hash_shared(world->motion, wits_level_hash(world->level, hash));
    for (uint32_t i = 0; i < world->roster.count; i++)
        if (wits_world_has(world, world->roster.items[i]))
            hash = wits_world_hash_agent(world, world->roster.items[i].slot, hash);
    return hash;
}

void wits_world_each_payload(const wits_world *world, uint32_t slot,
                             const wits_payload_visitor *visitor) {
    const wits_mind *mind = wits_world_mind(world, slot);
    if (mind) wits_mind_each_payload(mind, visitor);
    for (uint32_t index = wits_timers_of(&world->timers, slot), number = 0; index; number++) {
        const wits_timer *timer = &world->timers.pool.items[index];
        wits_visit_payload(
            visitor, (wits_payload){WITS_PAYLOAD_OF_TIMER, timer->event, number, timer->payload});
        index = timer->next;
    }
}

void wits_world_each_queued_payload(const wits_world *world, const wits_payload_visitor *visitor) {
    for (uint32_t i = 0; i < count_waiting_events(world); i++) {
        const wits_event *event = waiting_event(world, i);
        wits_visit_payload(visitor,
                           (wits_payload){WITS_PAYLOAD_OF_EVENT, event->name, i, event->payload});
    }
}

uint64_t wits_payload_key(const wits_world *world, const wits_payload *payload) {
    uint64_t index = wits_hash(0, (uint64_t)payload->number << 32 | payload->kind);
    return hash_name(world, index, payload->name);
}
