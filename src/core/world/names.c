/* Numbers a world's names and tags, and frees those that nothing uses any more.
 *
 * This is mark and sweep: counting references would slow every event and transition. Whatever
 * stores a name or a tag, or holds one across a call to a script, must be marked here. */
#include "core/brain/names.h"
#include "core/brain/hash.h"
#include "core/world/claims.h"
#include "core/world/world.h"

enum { SMALL_POPULATION = 256 };

static wits_status add(wits_world *world, wits_names *names, const char *text, size_t length,
                       uint32_t *number) {
    wits_status status = wits_names_add(names, text, length, number);
    if (names->count >= names->sweep_at) world->sweep.due = true;
    return status;
}

wits_status wits_world_name(wits_world *world, const char *text, size_t length, wits_name *name) {
    uint32_t number = 0;
    wits_status status = add(world, &world->brains.names, text, length, &number);
    *name = (wits_name)number;
    return status;
}

wits_status wits_world_tag(wits_world *world, const char *text, size_t length, wits_tag *tag) {
    return add(world, &world->tags, text, length, tag);
}

static void mark_events(wits_world *world) {
    wits_names *names = &world->brains.names;
    wits_names_mark(names, world->brains.success);
    wits_names_mark(names, world->brains.failure);
    wits_names_mark(names, world->sweep.event);
    for (uint32_t i = world->delivered; i < world->queue.count; i++)
        wits_names_mark(names, world->queue.items[i].name);
    for (uint32_t i = 0; i < world->storm.suspect_count; i++) {
        wits_names_mark(names, world->storm.suspects[i].state);
        wits_names_mark(names, world->storm.suspects[i].event);
    }
    for (uint32_t i = 0; i < world->parked.count; i++)
        wits_names_mark(names, world->parked.items[i].name);
    for (uint32_t i = 0; i < world->timers.heap.count; i++)
        wits_names_mark(names, world->timers.pool.items[world->timers.heap.items[i]].event);
}

static void mark_agent(wits_world *world, uint32_t slot) {
    wits_names *tags = &world->tags;
    for (uint32_t i = 0; i < wits_space_tag_count(&world->space, slot); i++)
        wits_names_mark(tags, wits_space_tag_at(&world->space, slot, i));
    wits_order order = wits_motion_order(world->motion, slot);
    if (order.kind == WITS_ORDER_FLOCK) wits_names_mark(tags, order.flock.tag);

    const wits_mind *mind = wits_world_mind(world, slot);
    if (!mind) return;
    wits_mind_mark_names(mind, tags);
    const void *suspended;
    for (uint32_t layer = 0; wits_mind_suspended_order(mind, layer, &suspended); layer++)
        wits_names_mark(tags, wits_suspended_tag(suspended));
}

void wits_world_mark_names(wits_world *world) {
    mark_events(world);
    wits_world_mark_claimed_names(world);
    for (uint32_t i = 0; i < world->machines.count; i++)
        wits_machine_mark_names(world->machines.items[i], &world->brains.names, &world->tags);
    for (uint32_t slot = 0; slot < world->agents.count; slot++)
        if (world->agents.items[slot].id) mark_agent(world, slot);
}

void wits_world_sweep_names(wits_world *world) {
    WITS_ASSERT(world->sweep.blockers == 0);
    for (wits_tag tag = 1; tag <= world->tags.spellings.count; tag++)
        if (wits_names_is_unused(&world->tags, tag)) wits_space_forget_tag(&world->space, tag);
    uint32_t effort = world->agents.count + world->queue.count + world->timers.heap.count;
    wits_names_sweep(&world->brains.names, effort);
    wits_names_sweep(&world->tags, effort);

    uint32_t population = wits_world_population(world);
    world->sweep.population = population > SMALL_POPULATION ? population / 2 : 0;
    world->sweep.due = false;
}
