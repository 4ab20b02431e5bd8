/* One number for the state of a world. It reads names by their spelling and sums over unordered
 * sets, so it does not depend on slots, addresses or the order in which things were named. */
#include "world/world.h"

static uint64_t hash_tags(const wits_world *world, uint32_t slot) {
    uint64_t sum = 0;
    for (uint32_t i = 0; i < wits_space_tag_count(&world->space, slot); i++)
        sum += wits_names_hash(&world->tags, wits_space_tag_at(&world->space, slot, i));
    return sum;
}

static uint64_t hash_timers(const wits_world *world, uint32_t slot) {
    uint64_t sum = 0;
    for (uint32_t place = wits_timers_of(&world->timers, slot); place;) {
        const wits_timer *timer = &world->timers.places.items[place];
        sum += wits_hash(wits_names_hash(&world->brains.names, timer->event), (uint64_t)timer->due);
        place = timer->next;
    }
    return sum;
}

uint64_t wits_world_hash_agent(const wits_world *world, uint32_t slot, uint64_t hash) {
    const wits_agent *agent = &world->agents.items[slot];
    const wits_mind *mind = wits_world_mind(world, slot);
    wits_tag flocked = wits_motion_order(world->motion, slot).flock.tag;
    hash = wits_hash(hash, (uint64_t)agent->id << 32 | agent->color);
    hash = wits_hash(hash, agent->visible);
    hash = wits_motion_hash(world->motion, slot, hash);
    hash = wits_hash(hash, wits_names_hash(&world->tags, flocked));
    hash = wits_hash(hash, hash_tags(world, slot));
    hash = wits_hash(hash, hash_timers(world, slot));
    return mind ? wits_mind_hash(mind, hash) : hash;
}

uint64_t wits_world_hash(const wits_world *world) {
    const wits_brains *brains = &world->brains;
    uint64_t hash = wits_hash(brains->random.key, brains->random.drawn);
    hash = wits_hash(hash, (uint64_t)brains->now << 1 | world->paused);
    if (world->walls) hash = wits_hash(hash, wits_walls_hash(world->walls));
    for (uint32_t i = 0; i < world->roster.count; i++)
        if (wits_world_has(world, world->roster.items[i]))
            hash = wits_world_hash_agent(world, world->roster.items[i].slot, hash);
    return hash;
}
