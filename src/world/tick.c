/* The tick: timers and the scene, then each mind in order of id, then everyone moves at once. */
#include "world/world.h"

static void update_scene(wits_world *world, double dt) {
    world->settings.update(world->settings.scripts.host, dt);
    wits_world_settle(world);
}

/* The first agent from `index` on who may have something to do. */
static uint32_t next_awake(const wits_world *world, uint32_t index, uint32_t count) {
    const wits_handle *roster = world->roster.items;
    const wits_ticks *wake = world->brains.wake.items, now = world->brains.now;
    if (now <= world->brains.stirred) return index;
    while (index < count && wake[roster[index].slot] > now) index++;
    return index;
}

static void think(wits_world *world) {
    uint32_t count = world->roster.count; /* whoever is spawned from here on waits a tick */
    for (uint32_t i = 0; (i = next_awake(world, i, count)) < count; i++) {
        wits_handle agent = world->roster.items[i];
        wits_mind *mind = wits_world_mind(world, agent.slot);
        if (!mind || !wits_world_has(world, agent)) continue;
        world->brains.chain = 0;
        wits_mind_tick(mind);
    }
    world->brains.chain = 0;
}

static void move(wits_world *world) {
    float longest = wits_motion_step(world->motion);
    if (longest <= world->longest_step) return;
    world->longest_step = longest * 1.1F; /* so that speeding up does not stir in every tick */
    wits_world_stir(world);
}

static void tick(wits_world *world) {
    world->brains.now++;
    wits_world_deliver_timers(world);
    update_scene(world, world->brains.tick);
    think(world);
    move(world);
}

wits_status wits_world_step(wits_world *world) {
    if (world->brains.now >= WITS_NEVER - 2) return WITS_OVER_LIMIT;
    wits_world_tidy_roster(world);
    world->steps++;
    world->ticking = true;
    if (world->paused) update_scene(world, 0);
    else tick(world);
    world->ticking = false;
    return WITS_OK;
}
