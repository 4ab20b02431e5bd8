/* A world's lifetime, and how its parts are joined. */
#include "core/world/world.h"

enum { MOST_TAGS = 1 << 20 };

static void *suspend_order(void *world, uint32_t slot) {
    return wits_motion_suspend(((wits_world *)world)->motion, slot);
}

static void resume_order(void *world, uint32_t slot, void *order) {
    wits_motion_resume(((wits_world *)world)->motion, slot, order);
}

static void discard_order(void *world, void *order) {
    wits_motion_discard(((wits_world *)world)->motion, order);
}

static void freeze(void *world, uint32_t slot, bool frozen) {
    wits_motion_freeze(((wits_world *)world)->motion, slot, frozen);
}

static wits_status post(void *world, wits_handle agent, wits_name event, wits_value payload) {
    return wits_world_post(world, (wits_event){.agent = agent, .name = event, .payload = payload});
}

static void flush(void *world) {
    wits_world_flush(world);
}

static bool has_unsure_watch(void *world, uint32_t slot) {
    return ((wits_world *)world)->space.forecast_flags[slot] != 0;
}

static wits_whereabouts locate(void *context, uint32_t slot) {
    const wits_world *world = context;
    return (wits_whereabouts){wits_world_handle(world, slot),
                              wits_space_position(&world->space, slot)};
}

static bool create_parts(wits_world *world) {
    const wits_world_settings *settings = &world->settings;
    const wits_allocator *allocator = &settings->allocator;
    world->tags = wits_names_empty(allocator, MOST_TAGS);
    world->brains = (wits_brains){
        .allocator = allocator,
        .scripts = settings->scripts,
        .world = {world, wits_world_sense, has_unsure_watch, suspend_order, resume_order,
                  discard_order, freeze, post, flush, locate},
        .random = wits_random_seeded(settings->motion.seed),
        .tick = settings->motion.tick,
    };
    if (!wits_brains_init(&world->brains) || !wits_space_init(&world->space, allocator))
        return false;
    world->motion = wits_motion_create(&world->space, &settings->motion);
    world->level = wits_level_create(
        allocator, &(wits_level_settings){.cell = 1, .bounds = settings->motion.bounds});
    if (!world->motion || !world->level) return false;
    wits_motion_set_level(world->motion, world->level);
    return true;
}

bool wits_world_init(wits_world *world, const wits_world_settings *settings) {
    *world = (wits_world){.settings = *settings};
    if (create_parts(world)) return true;
    wits_world_release(world);
    return false;
}

wits_world *wits_world_create(const wits_world_settings *settings) {
    wits_world *world = wits_allocate(&settings->allocator, sizeof *world);
    if (!world || wits_world_init(world, settings)) return world;
    wits_free(&settings->allocator, world, sizeof *world);
    return NULL;
}

static void drop_machines(wits_world *world) {
    for (uint32_t i = 0; i < world->machines.count; i++) {
        for (wits_machine *machine = world->machines.items[i], *next; machine; machine = next) {
            next = machine->replacement;
            wits_machine_drop(machine);
        }
    }
    WITS_RELEASE(&world->settings.allocator, &world->machines);
}

void wits_world_release(wits_world *world) {
    wits_allocator allocator = world->settings.allocator;
    wits_brains_release(&world->brains);
    drop_machines(world);
    if (world->motion) wits_motion_destroy(world->motion);
    wits_level_destroy(world->level);
    if (world->space.allocator) wits_space_release(&world->space);
    wits_names_release(&world->tags);
    wits_name_index_release(&world->agent_names, &allocator);
    wits_acoustics_release(&world->acoustics, &allocator);
    wits_timers_release(&world->timers, &allocator);
    wits_world_set_profiled(world, false);
    WITS_RELEASE(&allocator, &world->expired);
    WITS_RELEASE(&allocator, &world->spare_neighbours);
    WITS_RELEASE(&allocator, &world->agents);
    WITS_RELEASE(&allocator, &world->roster);
    WITS_RELEASE(&allocator, &world->free_slots);
    WITS_RELEASE(&allocator, &world->queue);
    WITS_RELEASE(&allocator, &world->parked);
    *world = (wits_world){0};
}

void wits_world_destroy(wits_world *world) {
    if (!world) return;
    wits_allocator allocator = world->settings.allocator;
    wits_world_release(world);
    wits_free(&allocator, world, sizeof *world);
}

wits_status wits_world_add_machine(wits_world *world, wits_machine *machine) {
    machine->index = world->machines.count;
    wits_world_prepare_senses(world, machine);
    if (wits_brains_reserve_for(&world->brains, machine) &&
        WITS_PUSH(&world->settings.allocator, &world->machines, machine))
        return WITS_OK;
    wits_machine_drop(machine);
    return WITS_NO_MEMORY;
}

void wits_world_set_level(wits_world *world, wits_level *level) {
    wits_motion_set_level(world->motion, level);
    wits_level_destroy(world->level);
    world->level = level;
}

void wits_world_set_wall(wits_world *world, wits_cell cell, bool solid) {
    if (wits_walls_solid(world->level->walls, cell.column, cell.row) == solid) return;
    wits_level_set_wall(world->level, cell, solid);
    wits_motion_vacate(world->motion, cell);
}

bool wits_world_paint(wits_world *world, wits_cell cell, uint8_t terrain) {
    if (wits_level_terrain_of(world->level, cell) == terrain) return true;
    if (!wits_level_paint(world->level, cell, terrain)) return false;
    wits_motion_vacate(world->motion, cell);
    return true;
}
