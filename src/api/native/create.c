/* wits_create_world. */
#include "api/native/native.h"
#include "core/world/terrain.h"

static void fill_in_defaults(wits_world_desc *desc) {
    wits_box *bounds = &desc->bounds;
    if (bounds->low.x == 0 && bounds->low.y == 0 && bounds->high.x == 0 && bounds->high.y == 0)
        *bounds = WITS_DEFAULT_BOUNDS;
    if (desc->tick == 0) desc->tick = WITS_DEFAULT_TICK;
    if (!desc->threads) desc->threads = 1;
    if (!desc->max_agents) desc->max_agents = WITS_DEFAULT_AGENTS;
    if (!desc->max_events) desc->max_events = WITS_DEFAULT_EVENTS;
    if (desc->max_agents > WITS_HIGHEST_LIMIT) desc->max_agents = WITS_HIGHEST_LIMIT;
    if (desc->max_events > WITS_HIGHEST_LIMIT) desc->max_events = WITS_HIGHEST_LIMIT;
    if (!desc->allocator.resize) desc->allocator = wits_system_allocator();
}

static bool read_world(wits_api *api, wits_world_desc *whole, const wits_world_desc *given) {
    if (given && !WITS_READ(api, wits_world_desc, whole, given, 0)) return false;
    fill_in_defaults(whole);
    wits_box bounds = whole->bounds;
    if (bounds.low.x > bounds.high.x || bounds.low.y > bounds.high.y)
        return WITS_REFUSE(api, WITS_INVALID, "wits_world_desc.bounds has `low` above `high`");
    return wits_need_point(api, bounds.low, "wits_world_desc.bounds.low") &&
           wits_need_point(api, bounds.high, "wits_world_desc.bounds.high") &&
           wits_need_number(api, whole->tick, &WITS_TICK, "wits_world_desc.tick") &&
           wits_need_number(api, whole->threads, &WITS_THREADS, "wits_world_desc.threads");
}

static wits_world *create_core(wits_native *native, const wits_world_desc *desc) {
    if (!WITS_RESERVE(&desc->allocator, &native->values, 1)) return NULL;
    if (desc->threads > 1) native->pool = wits_pool_create();
    wits_world_settings settings = wits_native_settings(native);
    settings.limits = (wits_world_limits){.agents = desc->max_agents, .events = desc->max_events};
    settings.motion = (wits_motion_settings){.tick = desc->tick,
                                             .seed = desc->seed,
                                             .bounds = desc->bounds,
                                             .workers = {native->pool, desc->threads}};
    return wits_world_create(&settings);
}

static bool set_level(wits_world *world, const wits_level_settings *settings) {
    wits_error error;
    wits_level *level = wits_world_next_level(world, settings, &error);
    if (!level) return false;
    level->is_from_host = true;
    wits_world_set_level(world, level);
    return true;
}

static wits_world *create(const wits_world_desc *desc, const wits_level_settings *level) {
    wits_native *native = wits_allocate(&desc->allocator, sizeof *native);
    if (!native) return NULL;
    native->api = (wits_api){.backend = &WITS_NATIVE_BACKEND,
                             .allocator = desc->allocator,
                             .on_transition = desc->on_transition,
                             .on_fault = desc->on_fault,
                             .user = desc->user};
    wits_world *world = native->api.world = create_core(native, desc);
    if (!world || !set_level(world, level)) {
        WITS_NATIVE_BACKEND.destroy(&native->api);
        return NULL;
    }
    world->api = &native->api;
    if (desc->on_transition) world->brains.traced_kinds = 1U << WITS_TRACE_TRANSITION;
    return world;
}

wits_status wits_create_world(const wits_world_desc *desc, wits_world **world, char *message,
                              size_t capacity) {
    wits_api api = {0};
    wits_world_desc whole = {0};
    wits_terrain terrains[WITS_MOST_TERRAINS];
    wits_level_settings level = {0};
    bool ok = wits_need(&api, world, "world") && read_world(&api, &whole, desc) &&
              wits_read_terrains(&api, &whole, terrains, &level);
    level.bounds = whole.bounds;
    if (world) *world = ok ? create(&whole, &level) : NULL;
    return wits_status_with_message(&api, ok && wits_need_memory(&api, *world != NULL), message,
                                    capacity);
}
