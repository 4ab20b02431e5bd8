/* Saves bodies and their orders. */
#include "core/motion/save.h"

#include <float.h>

#include "core/motion/orders.h"
#include "core/motion/routes.h"
#include "core/nav/save.h"

enum { FETCH_AHEAD = 8 }; /* slots */

static const wits_vector ZERO;

void wits_motion_set_clock(wits_motion *motion, uint64_t ticks, uint64_t seed) {
    motion->ticks = ticks;
    motion->settings.seed = seed;
}

bool wits_motion_use_slots(wits_motion *motion, uint32_t slots) {
    if (!wits_motion_reserve(motion, slots)) return false;
    motion->blocks = (slots + WITS_BLOCK - 1) / WITS_BLOCK;
    return true;
}

static void transfer_settings(wits_archive *archive, wits_level *level, wits_body *body,
                              const wits_body *usual) {
    static const char *const AVOIDANCES[] = {
        [WITS_AVOID_NONE] = "none", [WITS_AVOID_PUSH] = "push", [WITS_AVOID_STEER] = "steer"};
    body->position = wits_archive_vector(archive, body->position, WITS_FARTHEST);
    body->velocity = wits_archive_vector_usually(archive, body->velocity, ZERO, WITS_HUGE);
    body->speed = wits_archive_float_usually(archive, body->speed, usual->speed, 0, WITS_FARTHEST);
    body->radius =
        wits_archive_float_usually(archive, body->radius, usual->radius, 0, WITS_FARTHEST);
    body->turn_rate =
        wits_archive_float_usually(archive, body->turn_rate, usual->turn_rate, 0, INFINITY);
    body->acceleration =
        wits_archive_float_usually(archive, body->acceleration, usual->acceleration, 0, INFINITY);
    body->avoid = WITS_ARCHIVE_CHOICE(archive, body->avoid, AVOIDANCES);
    body->driven = wits_archive_bool(archive, body->driven);
    body->solid = wits_archive_bool(archive, body->solid);
    if (wits_archive_bool(archive, body->costs))
        body->costs = wits_transfer_costs(archive, level, body->costs);
}

static bool add_body(wits_motion *motion, wits_handle agent, const wits_body *body) {
    /* A body joins the space as a solid one. If it is not, its radius must not widen the bounds on
     * solid bodies, which would then be wider than the saved ones. */
    if (!wits_space_add(motion->space, agent, body->position, body->solid ? body->radius : 0))
        return false;
    wits_space_set_solid(motion->space, agent.slot, body->solid);
    wits_space_set_radius(motion->space, agent.slot, body->radius);
    if (!wits_motion_add(motion, agent.slot, body)) return false;
    /* Adding moves a body out of a wall, which it may be crossing on a link. */
    if (!wits_same(body->position, wits_space_position(motion->space, agent.slot)))
        wits_space_place(motion->space, agent.slot, body->position);
    return true;
}

static void transfer_crossing(wits_archive *archive, wits_motion *motion, uint32_t slot) {
    wits_mover *mover = &motion->movers[slot];
    if (!wits_archive_bool(archive, mover->crossing) ||
        !wits_archive_check_memory(archive, wits_extras_of(motion, slot)))
        return;
    wits_crossing *crossing = &mover->extras->crossing;
    mover->crossing = true;
    crossing->to = wits_archive_vector(archive, crossing->to, WITS_FARTHEST);
    crossing->left = wits_archive_float(archive, crossing->left, 0, WITS_HUGE);
    crossing->entry_speed = wits_archive_float(archive, crossing->entry_speed, 0, WITS_HUGE);
    crossing->terrain = wits_transfer_terrain(archive, motion->level, crossing->terrain);
}

void wits_transfer_body(wits_archive *archive, wits_motion *motion, wits_handle agent,
                        wits_body *previous) {
    wits_body body = archive->reading ? (wits_body){0} : wits_motion_body(motion, agent.slot);
    transfer_settings(archive, motion->level, &body, previous);
    *previous = body;
    wits_vector heading = wits_archive_vector(archive, wits_heading(motion, agent.slot), 2);
    if (archive->reading) {
        if (!wits_archive_check(archive, fabsf(wits_length(heading) - 1) < 0.1F,
                                "a heading is no direction") ||
            !wits_archive_check_memory(archive, add_body(motion, agent, &body)))
            return;
        wits_put_heading(motion, agent.slot, heading);
    }
    motion->movers[agent.slot].frozen =
        wits_archive_bool(archive, motion->movers[agent.slot].frozen);
    transfer_crossing(archive, motion, agent.slot);
}

static wits_target transfer_target(wits_archive *archive, wits_target target) {
    target.agent = wits_archive_agent(archive, target.agent);
    target.point = wits_archive_vector_usually(archive, target.point, ZERO, WITS_HUGE);
    return target;
}

static void transfer_flocking(wits_archive *archive, wits_flocking *flock) {
    flock->tag = wits_archive_tag(archive, flock->tag);
    flock->range = wits_archive_float(archive, flock->range, 0, INFINITY);
    flock->separation = wits_archive_float(archive, flock->separation, 0, WITS_FARTHEST);
    flock->alignment = wits_archive_float(archive, flock->alignment, 0, WITS_FARTHEST);
    flock->cohesion = wits_archive_float(archive, flock->cohesion, 0, WITS_FARTHEST);
}

static bool is_possible(const wits_task *task) {
    bool has_no_target = task->kind == WITS_ORDER_MOVE || task->kind == WITS_ORDER_FOLLOW ||
                         task->kind == WITS_ORDER_WANDER;
    return !(has_no_target && task->target.agent.id) &&
           !(task->kind == WITS_ORDER_MOVE && wits_length(task->target.point) > 1.01F) &&
           !(task->refused && task->kind != WITS_ORDER_STOP);
}

static void transfer_task(wits_archive *archive, wits_task *task) {
    static const char *const KINDS[] = {
        [WITS_ORDER_STOP] = "stop",     [WITS_ORDER_MOVE] = "move",
        [WITS_ORDER_SEEK] = "seek",     [WITS_ORDER_PURSUE] = "pursue",
        [WITS_ORDER_GO_TO] = "go_to",   [WITS_ORDER_FLEE] = "flee",
        [WITS_ORDER_EVADE] = "evade",   [WITS_ORDER_FOLLOW] = "follow",
        [WITS_ORDER_WANDER] = "wander", [WITS_ORDER_FLOCK] = "flock"};
    task->kind = (uint8_t)WITS_ARCHIVE_CHOICE(archive, task->kind, KINDS);
    if (task->kind == WITS_ORDER_FLOCK) {
        transfer_flocking(archive, &task->flock);
        return;
    }
    task->target = transfer_target(archive, task->target);
    task->within = wits_archive_float_usually(archive, task->within, 0, 0, WITS_FARTHEST);
    task->loop = wits_archive_bool(archive, task->loop);
    task->partial = wits_archive_bool(archive, task->partial);
    task->refused = wits_archive_bool(archive, task->refused);
    task->arrived = wits_archive_bool(archive, task->arrived);
    wits_archive_check(archive, is_possible(task), "an order is impossible");
}

static wits_gaze transfer_gaze(wits_archive *archive, wits_gaze gaze) {
    static const char *const KINDS[] = {
        [WITS_GAZE_FREE] = "free", [WITS_GAZE_ANGLE] = "angle", [WITS_GAZE_TARGET] = "target"};
    if (!wits_archive_bool(archive, gaze.kind != WITS_GAZE_FREE)) return gaze;
    gaze.kind = WITS_ARCHIVE_CHOICE(archive, gaze.kind, KINDS);
    gaze.angle = wits_archive_float(archive, gaze.angle, -FLT_MAX, FLT_MAX);
    gaze.target = transfer_target(archive, gaze.target);
    return gaze;
}

/* A route of no points ends the list. */
static void transfer_routes(wits_archive *archive, const wits_allocator *allocator,
                            wits_route **routes) {
    for (uint32_t count; (count = wits_archive_count(archive, *routes ? (*routes)->count : 0));) {
        if (archive->reading) *routes = wits_route_allocate(allocator, count);
        wits_route *route = *routes;
        if (!wits_archive_check_memory(archive, route) || !route) return;
        route->next = (uint32_t)wits_archive_uint(archive, route->next, count - 1);
        for (uint32_t i = 0; i < count; i++)
            route->points[i] = wits_archive_vector(archive, route->points[i], WITS_HUGE);
        routes = &route->older;
    }
}

void wits_transfer_order(wits_archive *archive, wits_motion *motion, uint32_t slot) {
    wits_mover *mover = &motion->movers[slot];
    if (slot + FETCH_AHEAD < motion->capacity) __builtin_prefetch(mover[FETCH_AHEAD].routes);
    wits_task task = mover->task;
    transfer_task(archive, &task);
    transfer_routes(archive, motion->space->allocator, &mover->routes);
    wits_gaze gaze = transfer_gaze(archive, mover->extras ? mover->extras->gaze : (wits_gaze){0});
    mover->stalled = (uint16_t)wits_archive_usually(archive, mover->stalled, 0, UINT16_MAX);
    if (!archive->reading ||
        !wits_archive_check(archive, task.kind != WITS_ORDER_FOLLOW || mover->routes,
                            "a route is missing"))
        return;
    wits_archive_check_memory(archive, wits_motion_face(motion, slot, &gaze));
    mover->task = task;
}

wits_suspended_order *wits_transfer_suspended_order(wits_archive *archive, wits_motion *motion,
                                                    uint32_t slot,
                                                    wits_suspended_order *suspended) {
    const wits_allocator *allocator = motion->space->allocator;
    if (!wits_archive_bool(archive, suspended)) return NULL;
    if (archive->reading) suspended = wits_allocate(allocator, sizeof *suspended);
    if (!wits_archive_check_memory(archive, suspended)) return suspended;
    transfer_task(archive, &suspended->task);
    transfer_routes(archive, allocator, &suspended->route);
    suspended->gaze = transfer_gaze(archive, suspended->gaze);
    if (suspended->gaze.kind) /* resuming puts it there, and cannot allocate */
        wits_archive_check_memory(archive, wits_extras_of(motion, slot));
    const wits_route *route = suspended->route;
    wits_archive_check(archive,
                       suspended->task.kind == WITS_ORDER_FOLLOW ? route && !route->older : !route,
                       "a route is missing");
    return suspended;
}
