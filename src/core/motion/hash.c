/* Motion's share of the world's hash. */
#include "core/base/hash.h"
#include "core/motion/manoeuvres.h"
#include "core/motion/orders.h"
#include "core/motion/path_planner.h"
#include "core/motion/routes.h"

static uint64_t hash_vector(uint64_t hash, wits_vector vector) {
    float both[] = {vector.x + 0.0F, vector.y + 0.0F}; /* adding makes both zeroes one value */
    uint64_t word;
    memcpy(&word, both, sizeof word);
    return wits_hash(hash, word);
}

static uint64_t hash_target(uint64_t hash, wits_target target) {
    return hash_vector(wits_hash(hash, target.agent.id), target.point);
}

static uint64_t hash_order(uint64_t hash, const wits_order *order) {
    hash = hash_target(wits_hash(hash, order->kind), order->target);
    hash =
        wits_hash(wits_hash_number(hash, order->within), order->route.loop + 2U * order->partial);
    if (order->kind != WITS_ORDER_FLOCK) return hash;
    hash = wits_hash_number(wits_hash_number(hash, order->flock.range), order->flock.separation);
    return wits_hash_number(wits_hash_number(hash, order->flock.alignment), order->flock.cohesion);
}

static uint64_t hash_routes(uint64_t hash, const wits_route *route) {
    for (; route; route = route->older) {
        hash = wits_hash(hash, route->next);
        for (uint32_t i = 0; i < route->count; i++) hash = hash_vector(hash, route->points[i]);
    }
    return hash;
}

static uint64_t hash_gaze(uint64_t hash, const wits_gaze *gaze) {
    return hash_target(wits_hash_number(wits_hash(hash, gaze->kind), gaze->angle), gaze->target);
}

static uint64_t hash_body(const wits_motion *motion, uint32_t slot, uint64_t hash) {
    const wits_mover *mover = &motion->movers[slot];
    hash = hash_vector(hash, wits_space_position(motion->space, slot));
    hash = hash_vector(hash_vector(hash, wits_velocity(motion, slot)), wits_heading(motion, slot));
    hash = hash_vector(hash, (wits_vector){mover->top_speed, motion->space->radius[slot]});
    hash = hash_vector(hash, (wits_vector){mover->turn_rate, mover->acceleration});
    hash = wits_hash(wits_sweep_hash(motion, slot, hash), wits_space_is_solid(motion->space, slot));
    if (mover->costs) hash = wits_hash(hash, motion->level->tables.items[mover->costs].hash);
    return wits_hash(wits_hash(hash, mover->avoid), mover->driven);
}

uint64_t wits_motion_hash(const wits_motion *motion, uint32_t slot, uint64_t hash) {
    const wits_mover *mover = &motion->movers[slot];
    wits_order order = wits_motion_order(motion, slot);
    hash = hash_routes(hash_order(hash_body(motion, slot, hash), &order), mover->routes);
    hash = wits_hash(wits_hash(hash, mover->task.arrived), mover->stalled);
    hash = wits_hash(wits_hash(hash, mover->task.refused), mover->goal_kind);
    if (mover->crossing)
        hash = wits_hash_number(hash_vector(hash, mover->extras->crossing.to),
                                mover->extras->crossing.left);
    hash = wits_manoeuvre_hash(motion, slot, hash);
    return wits_is_gazing(mover) ? hash_gaze(hash, &mover->extras->gaze) : hash;
}

uint64_t wits_motion_hash_shared(const wits_motion *motion, uint64_t hash) {
    int32_t debt = motion->traffic.budget < 0 ? -motion->traffic.budget : 0;
    hash = wits_hash(hash, (uint64_t)debt);
    return motion->planner ? wits_congestion_hash(&motion->planner->congestion, hash) : hash;
}

uint64_t wits_suspended_order_hash(const wits_suspended_order *suspended, uint64_t hash,
                                   wits_tag *flocked) {
    const wits_task *task = &suspended->task;
    wits_order order = {.kind = task->kind, .partial = task->partial, .route.loop = task->loop};
    if (task->kind == WITS_ORDER_FLOCK) order.flock = task->flock;
    else order.target = task->target, order.within = task->within;
    *flocked = order.flock.tag;
    hash = hash_routes(wits_hash(hash_order(hash, &order), task->arrived), suspended->route);
    return suspended->gaze.kind ? hash_gaze(hash, &suspended->gaze) : hash;
}
