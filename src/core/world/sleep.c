/* Lets minds sleep while nothing that they sense can change.
 *
 * Two agents close on each other by at most twice the longest step in a tick. So one look tells not
 * only whether anyone is in range, but for how many ticks that must stay so. When those are up, a
 * lookout looks again in the mind's stead, and wakes it only if the answer has changed. Whatever
 * breaks the reckoning (a spawn, a jump, a new tag) stirs the sleepers. */
#include "core/base/inline.h"
#include "core/world/world.h"

enum { LONGEST_CALM = 120, LOOKS_FOR_THREADS = 512, LOOKS_PER_JOB = 128, FETCH_AHEAD = 8 };
enum { WORD = 32 };

/* For how many ticks a distance cannot change by `slack`, with a margin for rounding. */
static wits_ticks calm_within(const wits_world *world, float slack, float range) {
    if (world->longest_step == 0 || isinf(range)) return LONGEST_CALM;
    float ticks = (slack - 1e-5F * (1 + range + slack)) / (2 * world->longest_step);
    return ticks >= LONGEST_CALM ? LONGEST_CALM : ticks > 0 ? (wits_ticks)ticks : 0;
}

/* Looks somewhat beyond the range, to learn for how long the answer will hold. Inlined, since
 * copying the structs would make each look wait for the one before. */
WITS_ALWAYS_INLINE bool look_ahead(wits_world *world, wits_query query, wits_neighbour *nearest,
                                   wits_ticks *calm) {
    float range = query.range, margin = 2 * world->longest_step * LONGEST_CALM;
    if (margin > 2 * range + 8) margin = 2 * range + 8;
    query.range += margin;
    bool found = wits_space_nearest(&world->space, &query, nearest);
    float distance = found ? (float)sqrt(nearest->squared_distance) : query.range;
    *calm = calm_within(world, fabsf(distance - range), range);
    return found && distance <= range;
}

WITS_ALWAYS_INLINE wits_sense_result forecast(wits_world *world, uint32_t slot,
                                              wits_range_watch lookout) {
    wits_query query = {wits_space_position(&world->space, slot), lookout.range, lookout.tag, slot};
    wits_neighbour nearest;
    wits_ticks calm;
    bool holds = look_ahead(world, query, &nearest, &calm);
    return (wits_sense_result){
        .holds = holds, .slot = holds ? nearest.agent.slot : 0, .calm = calm};
}

wits_sense_result wits_forecast(wits_world *world, uint32_t slot, wits_range_watch lookout) {
    return forecast(world, slot, lookout);
}

/* A script that asks in every tick mostly finds nobody, and a forecast answers that too. */
bool wits_world_nearest(wits_world *world, const wits_query *query, wits_neighbour *nearest) {
    if (!WITS_RESERVE(&world->settings.allocator, &world->lookouts.clearings, query->except + 1))
        return wits_space_nearest(&world->space, query, nearest);
    wits_empty_range *clearing = &world->lookouts.clearings.items[query->except];
    if (world->lookouts.clock < clearing->until && query->tag == clearing->tag &&
        query->range <= clearing->range)
        return false;
    wits_ticks calm;
    world->watched.items[query->tag] |= WITS_WATCHED_BY_QUERIES;
    if (look_ahead(world, *query, nearest, &calm)) return true;
    *clearing =
        (wits_empty_range){query->tag, query->range, world->lookouts.clock + 1 + (uint64_t)calm};
    return false;
}

bool wits_forecasts_reserve(wits_forecasts *lookouts, const wits_allocator *allocator,
                            uint32_t slots) {
    return WITS_RESERVE(allocator, &lookouts->posts, slots) &&
           WITS_RESERVE(allocator, &lookouts->next_look, slots) &&
           WITS_RESERVE(allocator, &lookouts->due, slots);
}

void wits_forecasts_release(wits_forecasts *lookouts, const wits_allocator *allocator) {
    WITS_RELEASE(allocator, &lookouts->posts);
    WITS_RELEASE(allocator, &lookouts->next_look);
    WITS_RELEASE(allocator, &lookouts->due);
    WITS_RELEASE(allocator, &lookouts->clearings);
}

void wits_range_watch_start(wits_world *world, uint32_t slot, wits_range_watch lookout,
                            wits_ticks calm) {
    world->lookouts.posts.items[slot] = lookout;
    world->lookouts.next_look.items[slot] = wits_later(world->brains.now + 1, calm);
}

void wits_range_watch_stop(wits_world *world, uint32_t slot) {
    world->lookouts.next_look.items[slot] = WITS_NEVER;
}

/* A bit for each of a word's worth of slots that is due, in a form that compilers vectorise. */
static uint32_t due_among(const wits_ticks *next_look, wits_ticks now) {
    static const uint32_t BITS[] = {1, 2, 4, 8};
    uint32_t lanes[4] = {0};
#pragma GCC unroll 8
    for (int first = 0; first < WORD; first += 4)
        for (int i = 0; i < 4; i++)
            lanes[i] |= -(uint32_t)(next_look[first + i] <= now) & BITS[i] << first;
    return lanes[0] | lanes[1] | lanes[2] | lanes[3];
}

static uint32_t list_due(wits_world *world) {
    const wits_ticks *next_look = world->lookouts.next_look.items, now = world->brains.now;
    uint32_t *due = world->lookouts.due.items, count = 0, slot = 0, slots = world->agents.count;
    for (; slot + WORD <= slots; slot += WORD)
        for (uint32_t left = due_among(next_look + slot, now); left; left &= left - 1)
            due[count++] = slot + (uint32_t)__builtin_ctz(left);
    for (; slot < slots; slot++)
        if (next_look[slot] <= now) due[count++] = slot;
    return count;
}

static void look_again(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)worker;
    wits_world *world = context;
    for (uint32_t i = begin; i < end; i++) {
        uint32_t slot = world->lookouts.due.items[i];
        uint32_t later = world->lookouts.due.items[i + FETCH_AHEAD < end ? i + FETCH_AHEAD : i];
        __builtin_prefetch(&world->lookouts.posts.items[later]);
        __builtin_prefetch(&world->space.x[later]);
        __builtin_prefetch(&world->space.y[later]);
        wits_range_watch lookout = world->lookouts.posts.items[slot];
        wits_sense_result seen = forecast(world, slot, lookout);
        if (seen.holds == lookout.occupied) {
            wits_range_watch_start(world, slot, lookout, seen.calm);
        } else {
            wits_range_watch_stop(world, slot);
            wits_mind_wake(wits_world_mind(world, slot));
        }
    }
}

void wits_world_check_range_watches(wits_world *world) {
    if (world->brains.now <= world->brains.stirred) return; /* everyone looks for themselves */
    uint32_t count = list_due(world);
    wits_workers workers = world->settings.motion.workers;
    if (workers.threads < 2 || count < LOOKS_FOR_THREADS) {
        look_again(world, 0, count, 0);
        return;
    }
    for (uint32_t i = 0; i < count; i++)
        wits_space_prepare(&world->space,
                           world->lookouts.posts.items[world->lookouts.due.items[i]].tag);
    wits_workers_run(workers, look_again, world, count, LOOKS_PER_JOB);
}

static void stir(wits_world *world, uint8_t watchers) {
    if (watchers & WITS_WATCHED_BY_SENSES) world->brains.stirred = world->brains.now + 1;
    if (watchers & WITS_WATCHED_BY_QUERIES) world->lookouts.clock += LONGEST_CALM + 1;
}

void wits_forecasts_expire_all(wits_world *world) {
    stir(world, WITS_WATCHED_BY_SENSES | WITS_WATCHED_BY_QUERIES);
}

void wits_forecasts_allow_step(wits_world *world, float step) {
    if (step <= world->longest_step) return;
    world->longest_step = step * 1.03F; /* so that speeding up does not stir in every tick */
    wits_forecasts_expire_all(world);
}

void wits_forecasts_expire_tag(wits_world *world, wits_tag tag) {
    stir(world, world->watched.items[tag]);
}

void wits_forecasts_expire_agent(wits_world *world, uint32_t slot) {
    if (wits_world_mind(world, slot)) wits_mind_wake(wits_world_mind(world, slot));
    if (slot < world->lookouts.clearings.capacity) world->lookouts.clearings.items[slot].until = 0;
    wits_forecasts_expire_tag(world, WITS_ANYONE);
    for (uint32_t i = 0; i < wits_space_tag_count(&world->space, slot); i++)
        wits_forecasts_expire_tag(world, wits_space_tag_at(&world->space, slot, i));
}
