/* From an order's descriptor to the core's order, whose unused fields must be zero. */
#include "api/api.h"

static bool read_move(wits_api *api, const wits_order_desc *desc, wits_order *order) {
    if (!wits_need_number(api, desc->point.x, &WITS_FINITE, "wits_order_desc.point.x") ||
        !wits_need_number(api, desc->point.y, &WITS_FINITE, "wits_order_desc.point.y"))
        return false;
    *order = wits_move_order(desc->point.x, desc->point.y);
    return true;
}

static bool read_quarry(wits_api *api, wits_id id, wits_handle *quarry) {
    quarry->id = id;
    return wits_need_agent(api, id, &quarry->slot) &&
           (wits_world_has(api->world, *quarry) ||
            WITS_REFUSE(api, WITS_NO_AGENT, "agent %u has despawned", (unsigned)id));
}

static bool read_target(wits_api *api, const wits_order_desc *desc, wits_order *order) {
    if (desc->target) return read_quarry(api, desc->target, &order->target.agent);
    if (desc->kind == WITS_ORDER_PURSUE || desc->kind == WITS_ORDER_EVADE)
        return WITS_REFUSE(api, WITS_INVALID, "to pursue or evade needs wits_order_desc.target");
    order->target.point = desc->point;
    return wits_need_point(api, desc->point, "wits_order_desc.point");
}

static bool read_within(wits_api *api, float within, wits_order *order) {
    order->within = within;
    return wits_need_number(api, within, &WITS_SIZE, "wits_order_desc.within");
}

static bool read_route(wits_api *api, const wits_order_desc *desc, wits_order *order) {
    if (desc->route_count == 0)
        return WITS_REFUSE(api, WITS_INVALID, "the route is empty: it needs at least one point");
    if (desc->route_count > WITS_MOST_POINTS)
        return wits_accept(api, WITS_OVER_LIMIT, WITS_LIMIT_OF_POINTS);
    bool fine = wits_need(api, desc->route, "wits_order_desc.route");
    for (size_t i = 0; fine && i < desc->route_count; i++)
        fine = wits_need_point(api, desc->route[i], "a point of wits_order_desc.route");
    order->route.points = desc->route;
    order->route.count = (uint32_t)desc->route_count;
    order->route.loop = desc->loop;
    return fine &&
           read_within(api, desc->within == 0 ? WITS_DEFAULT_WAYPOINT_REACH : desc->within, order);
}

static bool read_flock(wits_api *api, const wits_order_desc *desc, wits_flocking *flock) {
    bool weighted = desc->separation != 0 || desc->alignment != 0 || desc->cohesion != 0;
    flock->range = desc->range == 0 ? INFINITY : desc->range;
    flock->separation = weighted ? desc->separation : WITS_DEFAULT_SEPARATION;
    flock->alignment = weighted ? desc->alignment : WITS_DEFAULT_ALIGNMENT;
    flock->cohesion = weighted ? desc->cohesion : WITS_DEFAULT_COHESION;
    return wits_need_number(api, desc->range, &WITS_SIZE, "wits_order_desc.range") &&
           wits_need_number(api, desc->separation, &WITS_SIZE, "wits_order_desc.separation") &&
           wits_need_number(api, desc->alignment, &WITS_SIZE, "wits_order_desc.alignment") &&
           wits_need_number(api, desc->cohesion, &WITS_SIZE, "wits_order_desc.cohesion") &&
           wits_need_tag(api, desc->tag, &flock->tag);
}

static bool read_order(wits_api *api, const wits_order_desc *desc, wits_order *order) {
    *order = (wits_order){.kind = desc->kind};
    switch (desc->kind) {
    case WITS_ORDER_MOVE: return read_move(api, desc, order);
    case WITS_ORDER_SEEK:
    case WITS_ORDER_PURSUE:
    case WITS_ORDER_GO_TO:
        return read_within(api, desc->within, order) && read_target(api, desc, order);
    case WITS_ORDER_FLEE:
    case WITS_ORDER_EVADE: return read_target(api, desc, order);
    case WITS_ORDER_FOLLOW: return read_route(api, desc, order);
    case WITS_ORDER_FLOCK: return read_flock(api, desc, &order->flock);
    default:
        return wits_need_choice(api, (int)desc->kind, WITS_ORDER_FLOCK, "wits_order_desc.kind");
    }
}

wits_status wits_give_order(wits_world *world, wits_id agent, const wits_order_desc *desc) {
    wits_api *api = wits_api_of(world);
    wits_order_desc whole = {0};
    wits_order order;
    uint32_t slot;
    if (!wits_need_agent(api, agent, &slot) || !WITS_READ(api, wits_order_desc, &whole, desc, 0))
        return wits_answer(api, false);
    if (read_order(api, &whole, &order))
        return wits_answer(api, wits_accept(api, wits_motion_give(world->motion, slot, &order),
                                            WITS_LIMIT_OF_POINTS));
    if (api->status == WITS_NO_AGENT)
        wits_motion_give(world->motion, slot, &(wits_order){.kind = WITS_ORDER_STOP});
    return api->status;
}

static bool read_gaze(wits_api *api, const wits_variant *target, wits_gaze *gaze) {
    switch (target->type) {
    case WITS_TYPE_NIL: return true;
    case WITS_TYPE_NUMBER:
        if (!wits_need_number(api, target->as.number, &WITS_FINITE, "the angle")) return false;
        *gaze = (wits_gaze){WITS_GAZE_ANGLE, .angle = (float)target->as.number};
        return true;
    case WITS_TYPE_POINT:
        *gaze = (wits_gaze){WITS_GAZE_TARGET, .target.point = target->as.point};
        return wits_need_point(api, target->as.point, "target");
    case WITS_TYPE_AGENT:
        gaze->kind = WITS_GAZE_TARGET;
        return read_quarry(api, target->as.agent, &gaze->target.agent);
    default: return WITS_REFUSE(api, WITS_INVALID, "target must be a number, a point or an agent");
    }
}

wits_status wits_face(wits_world *world, wits_id agent, const wits_variant *target) {
    wits_api *api = wits_api_of(world);
    wits_gaze gaze = {.kind = WITS_GAZE_FREE};
    uint32_t slot;
    return wits_answer(
        api, wits_need_agent(api, agent, &slot) && (!target || read_gaze(api, target, &gaze)) &&
                 wits_need_memory(api, wits_motion_face(world->motion, slot, &gaze)));
}
