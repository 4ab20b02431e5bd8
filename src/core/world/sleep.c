/* Lets minds sleep while nothing that they sense can change.
 *
 * Two agents approach each other by at most twice the longest step in a tick. So one search tells
 * whether anyone is in range, and also for how many ticks that must stay so: a forecast. When it
 * runs out, the mind's range watch searches again, and wakes the mind only if the answer has
 * changed. Anything that breaks the assumption (a spawn, a teleport, a new tag) expires the
 * forecasts. */
#include "core/base/inline.h"
#include "core/world/world.h"

enum { LONGEST_FORECAST = 120, CHECKS_FOR_THREADS = 512, CHECKS_PER_JOB = 128, FETCH_AHEAD = 8 };
enum { WORD = 32 };

/* For how many ticks a distance cannot change by `slack`, with a margin for rounding. */
static wits_ticks ticks_to_cover(const wits_world *world, float slack, float range) {
    if (world->longest_step == 0 || isinf(range)) return LONGEST_FORECAST;
    float ticks = (slack - 1e-5F * (1 + range + slack)) / (2 * world->longest_step);
    return ticks >= LONGEST_FORECAST ? LONGEST_FORECAST : ticks > 0 ? (wits_ticks)ticks : 0;
}

/* Searches somewhat beyond the range, to learn for how long the answer will hold. Inlined, since
 * copying the structs would make each search wait for the one before. */
WITS_ALWAYS_INLINE bool nearest_with_forecast(wits_world *world, wits_query query,
                                              wits_neighbour *nearest, wits_ticks *stable_for) {
    float range = query.range, margin = 2 * world->longest_step * LONGEST_FORECAST;
    if (margin > 2 * range + 8) margin = 2 * range + 8;
    query.range += margin;
    bool found = wits_space_nearest(&world->space, &query, nearest);
    float distance = found ? (float)sqrt(nearest->squared_distance) : query.range;
    *stable_for = ticks_to_cover(world, fabsf(distance - range), range);
    return found && distance <= range;
}

WITS_ALWAYS_INLINE wits_sense_result forecast(wits_world *world, uint32_t slot,
                                              wits_range_watch watch) {
    wits_query query = {wits_space_position(&world->space, slot), watch.range, watch.tag, slot};
    wits_neighbour nearest;
    wits_ticks stable_for;
    bool holds = nearest_with_forecast(world, query, &nearest, &stable_for);
    return (wits_sense_result){
        .holds = holds, .slot = holds ? nearest.agent.slot : 0, .stable_for = stable_for};
}

wits_sense_result wits_forecast(wits_world *world, uint32_t slot, wits_range_watch watch) {
    return forecast(world, slot, watch);
}

/* A script that asks in every tick mostly finds nobody, so that answer is cached. */
bool wits_world_nearest(wits_world *world, const wits_query *query, wits_neighbour *nearest) {
    if (!WITS_RESERVE(&world->settings.allocator, &world->forecasts.empty_ranges,
                      query->except + 1))
        return wits_space_nearest(&world->space, query, nearest);
    wits_empty_range *empty = &world->forecasts.empty_ranges.items[query->except];
    if (world->forecasts.epoch < empty->until && query->tag == empty->tag &&
        query->range <= empty->range)
        return false;
    wits_ticks stable_for;
    world->watched.items[query->tag] |= WITS_WATCHED_BY_QUERIES;
    if (nearest_with_forecast(world, *query, nearest, &stable_for)) return true;
    *empty = (wits_empty_range){query->tag, query->range,
                                world->forecasts.epoch + 1 + (uint64_t)stable_for};
    return false;
}

bool wits_forecasts_reserve(wits_forecasts *forecasts, const wits_allocator *allocator,
                            uint32_t slots) {
    return WITS_RESERVE(allocator, &forecasts->watches, slots) &&
           WITS_RESERVE(allocator, &forecasts->next_check, slots) &&
           WITS_RESERVE(allocator, &forecasts->due, slots);
}

void wits_forecasts_release(wits_forecasts *forecasts, const wits_allocator *allocator) {
    WITS_RELEASE(allocator, &forecasts->watches);
    WITS_RELEASE(allocator, &forecasts->next_check);
    WITS_RELEASE(allocator, &forecasts->due);
    WITS_RELEASE(allocator, &forecasts->empty_ranges);
}

void wits_range_watch_start(wits_world *world, uint32_t slot, wits_range_watch watch,
                            wits_ticks stable_for) {
    world->forecasts.watches.items[slot] = watch;
    world->forecasts.next_check.items[slot] = wits_later(world->brains.now + 1, stable_for);
}

void wits_range_watch_stop(wits_world *world, uint32_t slot) {
    world->forecasts.next_check.items[slot] = WITS_NEVER;
}

/* One bit for each of 32 slots, set if it is due. Written so that compilers vectorise it. */
static uint32_t due_among(const wits_ticks *next_check, wits_ticks now) {
    static const uint32_t BITS[] = {1, 2, 4, 8};
    uint32_t lanes[4] = {0};
#pragma GCC unroll 8
    for (int first = 0; first < WORD; first += 4)
        for (int i = 0; i < 4; i++)
            lanes[i] |= -(uint32_t)(next_check[first + i] <= now) & BITS[i] << first;
    return lanes[0] | lanes[1] | lanes[2] | lanes[3];
}

static uint32_t list_due(wits_world *world) {
    const wits_ticks *next_check = world->forecasts.next_check.items, now = world->brains.now;
    uint32_t *due = world->forecasts.due.items, count = 0, slot = 0, slots = world->agents.count;
    for (; slot + WORD <= slots; slot += WORD)
        for (uint32_t left = due_among(next_check + slot, now); left; left &= left - 1)
            due[count++] = slot + (uint32_t)__builtin_ctz(left);
    for (; slot < slots; slot++)
        if (next_check[slot] <= now) due[count++] = slot;
    return count;
}

static void check_watches(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)worker;
    wits_world *world = context;
    for (uint32_t i = begin; i < end; i++) {
        uint32_t slot = world->forecasts.due.items[i];
        WITS_ASSERT(wits_world_mind(world, slot));
        uint32_t later = world->forecasts.due.items[i + FETCH_AHEAD < end ? i + FETCH_AHEAD : i];
        __builtin_prefetch(&world->forecasts.watches.items[later]);
        __builtin_prefetch(&world->space.x[later]);
        __builtin_prefetch(&world->space.y[later]);
        wits_range_watch watch = world->forecasts.watches.items[slot];
        wits_sense_result seen = forecast(world, slot, watch);
        if (seen.holds == watch.occupied) {
            wits_range_watch_start(world, slot, watch, seen.stable_for);
        } else {
            wits_range_watch_stop(world, slot);
            wits_mind_wake(wits_world_mind(world, slot));
        }
    }
}

void wits_world_check_range_watches(wits_world *world) {
    if (world->brains.now <= world->brains.all_awake_until)
        return; /* every mind checks for itself */
    uint32_t count = list_due(world);
    wits_workers workers = world->settings.motion.workers;
    if (workers.threads < 2 || count < CHECKS_FOR_THREADS) {
        check_watches(world, 0, count, 0);
        return;
    }
    for (uint32_t i = 0; i < count; i++)
        wits_space_prepare(&world->space,
                           world->forecasts.watches.items[world->forecasts.due.items[i]].tag);
    wits_workers_run(workers, check_watches, world, count, CHECKS_PER_JOB);
}

static void expire(wits_world *world, uint8_t watchers) {
    if (watchers & WITS_WATCHED_BY_SENSES) world->brains.all_awake_until = world->brains.now + 1;
    if (watchers & WITS_WATCHED_BY_QUERIES) world->forecasts.epoch += LONGEST_FORECAST + 1;
}

void wits_forecasts_expire_all(wits_world *world) {
    expire(world, WITS_WATCHED_BY_SENSES | WITS_WATCHED_BY_QUERIES);
}

void wits_forecasts_allow_step(wits_world *world, float step) {
    if (step <= world->longest_step) return;
    world->longest_step =
        step * 1.03F; /* so that a body that speeds up does not expire them every tick */
    wits_forecasts_expire_all(world);
}

void wits_forecasts_expire_tag(wits_world *world, wits_tag tag) {
    expire(world, world->watched.items[tag]);
}

void wits_forecasts_expire_agent(wits_world *world, uint32_t slot) {
    if (wits_world_mind(world, slot)) wits_mind_wake(wits_world_mind(world, slot));
    if (slot < world->forecasts.empty_ranges.capacity)
        world->forecasts.empty_ranges.items[slot].until = 0;
    wits_forecasts_expire_tag(world, WITS_ANYONE);
    for (uint32_t i = 0; i < wits_space_tag_count(&world->space, slot); i++)
        wits_forecasts_expire_tag(world, wits_space_tag_at(&world->space, slot, i));
}
