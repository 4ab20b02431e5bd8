/* Spawning, changing and despawning agents. */
#include "core/motion/sweeps.h"
#include "core/world/requests.h"

/* Debugging wants a long transition log, but in a large crowd it would cost too much memory. */
enum { CROWD = 4096, LOG_DEPTH = 64, LOG_DEPTH_IN_CROWD = 16 };

static uint32_t next_slot(const wits_world *world) {
    uint32_t spare = world->free_slots.count;
    return spare ? world->free_slots.items[spare - 1] : world->agents.count;
}

bool wits_world_reserve(wits_world *world, bool has_brain, uint32_t *slot, wits_error *error) {
    const wits_allocator *allocator = &world->settings.allocator;
    uint32_t limit = world->settings.limits.agents;
    if (has_brain && !wits_world_check_loop_guard(world, error)) return false;
    if (wits_world_population(world) >= limit || world->last_id == UINT32_MAX) {
        /* A full world suggests a storm only when agents just spawned are spawning in turn. */
        world->storm.refusals += world->storm.at_new_agent;
        return wits_fail_limit(error, "limits.agents", "agents", limit);
    }
    *slot = next_slot(world);
    bool roomy = WITS_RESERVE(allocator, &world->agents, *slot + 1) &&
                 WITS_RESERVE(allocator, &world->free_slots, *slot + 1) &&
                 WITS_RESERVE(allocator, &world->roster, world->roster.count + 1) &&
                 WITS_RESERVE(allocator, &world->queue, world->queue.count + 1) &&
                 wits_space_reserve(&world->space, *slot + 1) &&
                 WITS_RESERVE(allocator, &world->expired, *slot + 1) &&
                 wits_brains_reserve(&world->brains, *slot + 1);
    return roomy || wits_fail_memory(error);
}

void wits_world_set_log_depth(wits_world *world) {
    world->brains.log_depth = wits_world_population(world) > CROWD ? LOG_DEPTH_IN_CROWD : LOG_DEPTH;
}

static bool add_parts(wits_world *world, const wits_spawn_request *spawn, wits_handle agent) {
    const wits_body *body = &spawn->settings.body;
    if (!wits_space_add(&world->space, agent, body->position, body->radius)) return false;
    bool whole = true;
    for (uint32_t i = 0; whole && i < spawn->tag_count; i++)
        whole = wits_space_add_tag(&world->space, agent.slot, spawn->tags[i]);
    if (whole && wits_motion_add(world->motion, agent.slot, body)) {
        if (!spawn->machine || wits_mind_create(&world->brains, agent, spawn->machine)) return true;
        wits_motion_remove(world->motion, agent.slot);
    }
    wits_space_hide(&world->space, agent.slot);
    wits_space_clear(&world->space, agent.slot);
    return false;
}

bool wits_world_spawn(wits_world *world, const wits_spawn_request *spawn) {
    const wits_allocator *allocator = &world->settings.allocator;
    wits_handle agent = {next_slot(world), world->last_id + 1};
    WITS_ASSERT(agent.slot < world->agents.capacity);
    /* The tick and a swap of machines both walk the roster. */
    if (!world->ticking && !world->draining) wits_world_tidy_roster(world);
    if (spawn->name && !wits_name_index_add(&world->agent_names, allocator, agent.slot, spawn->name,
                                            spawn->name_length))
        return false;
    if (!add_parts(world, spawn, agent)) {
        wits_name_index_remove(&world->agent_names, allocator, agent.slot);
        return false;
    }

    world->last_id++;
    if (world->free_slots.count) world->free_slots.count--;
    else world->agents.count++;
    world->agents.items[agent.slot] = (wits_agent){.id = agent.id};
    wits_world_set_looks(world, agent.slot, &spawn->settings);
    world->roster.items[world->roster.count++] = agent;
    world->brains.wake.items[agent.slot] = WITS_NEVER;
    wits_world_set_log_depth(world);
    wits_event start = {.kind = WITS_EVENT_START, .agent = agent, .name = spawn->state};
    return !spawn->machine || wits_world_post(world, start) == WITS_OK;
}

wits_status wits_world_despawn(wits_world *world, uint32_t slot) {
    if (world->agents.items[slot].despawned) return WITS_OK;
    wits_status status = wits_world_post(
        world, (wits_event){.kind = WITS_EVENT_STOP, .agent = wits_world_handle(world, slot)});
    if (status != WITS_OK) return status;
    world->agents.items[slot].despawned = true;
    wits_space_hide(&world->space, slot);
    wits_name_index_hide(&world->agent_names, slot);
    wits_end_claims_of(&world->brains, slot);
    wits_end_claims_on(&world->brains, wits_world_handle(world, slot));
    wits_world_cancel_all(world, slot);
    if (wits_world_mind(world, slot)) wits_mind_mark_despawned(wits_world_mind(world, slot));
    return WITS_OK;
}

/* Runs a despawned agent's exits, and frees its slot. */
void wits_world_remove(wits_world *world, uint32_t slot) {
    WITS_ASSERT(world->agents.items[slot].despawned);
    wits_mind *mind = wits_world_mind(world, slot);
    if (mind) {
        wits_mind_stop(mind);
        wits_mind_destroy(mind);
    }
    wits_world_cancel_all(world, slot); /* the exits may have set more */
    wits_motion_remove(world->motion, slot);
    wits_space_clear(&world->space, slot);
    world->brains.wake.items[slot] = WITS_NEVER;
    wits_name_index_remove(&world->agent_names, &world->settings.allocator, slot);
    world->agents.items[slot] = (wits_agent){0};
    world->free_slots.items[world->free_slots.count++] = slot;
    if (world->settings.removed) world->settings.removed(world->settings.scripts.host, slot);
}

bool wits_world_set_body(wits_world *world, uint32_t slot, const wits_body *body) {
    bool grows = body->radius > world->space.radius[slot];
    if (!wits_motion_set_body(world->motion, slot, body)) return false;
    if (grows) wits_sweep_announce(world->motion, slot);
    return true;
}

void wits_world_place(wits_world *world, uint32_t slot, wits_vector position) {
    wits_motion_place(world->motion, slot, position);
}

wits_status wits_world_set_tag(wits_world *world, uint32_t slot, wits_tag tag, bool present) {
    if (wits_space_has_tag(&world->space, slot, tag) == present) return WITS_OK;
    if (!present) wits_space_remove_tag(&world->space, slot, tag);
    else if (wits_space_add_tag(&world->space, slot, tag)) wits_sweep_announce(world->motion, slot);
    else return WITS_NO_MEMORY;
    return WITS_OK;
}
