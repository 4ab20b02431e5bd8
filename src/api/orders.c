/* From an order's descriptor to the core's order, whose unused fields must be zero. */
#include "core/world/orders.h"
#include "api/recorded_calls.h"

static bool read_move(wits_api *api, const wits_order_desc *desc, wits_order *order) {
    if (!wits_need_number(api, desc->point.x, &WITS_FINITE, "wits_order_desc.point.x") ||
        !wits_need_number(api, desc->point.y, &WITS_FINITE, "wits_order_desc.point.y"))
        return false;
    *order = wits_move_order(desc->point.x, desc->point.y);
    return true;
}

static bool read_agent(wits_api *api, wits_id id, wits_handle *target) {
    target->id = id;
    return wits_need_agent(api, id, &target->slot) &&
           (wits_world_has(api->world, *target) ||
            WITS_REFUSE(api, WITS_NO_AGENT, "agent %u has despawned", (unsigned)id));
}

static bool read_target(wits_api *api, const wits_order_desc *desc, wits_order *order) {
    if (desc->target) return read_agent(api, desc->target, &order->target.agent);
    if (wits_order_needs_agent(desc->kind))
        return WITS_REFUSE(api, WITS_INVALID, "to pursue or evade needs wits_order_desc.target");
    order->target.point = desc->point;
    return wits_need_point(api, desc->point, "wits_order_desc.point");
}

static bool read_route(wits_api *api, const wits_order_desc *desc, wits_order *order) {
    wits_error error;
    if (!wits_check_route_length(desc->route_count, &error)) return wits_report(api, &error, NULL);
    bool ok = wits_need(api, desc->route, "wits_order_desc.route");
    for (size_t i = 0; ok && i < desc->route_count; i++)
        ok = wits_need_point(api, desc->route[i], "a point of wits_order_desc.route");
    order->route.points = desc->route;
    order->route.count = (uint32_t)desc->route_count;
    return ok;
}

static bool read_flock(wits_api *api, const wits_order_desc *desc, wits_flocking *flock) {
    if (desc->range != 0) flock->range = desc->range;
    return wits_need_number(api, desc->range, &WITS_SIZE, "wits_order_desc.range") &&
           wits_need_tag(api, desc->tag, &flock->tag);
}

/* Zero leaves an option at its default. The three weights of a flock count as one option. */
static bool read_options(wits_api *api, const wits_order_desc *desc, wits_order *order) {
    wits_order given = *order;
    given.route.loop = desc->loop;
    given.partial = desc->partial;
    if (desc->within != 0) given.within = desc->within;
    if (desc->separation != 0 || desc->alignment != 0 || desc->cohesion != 0) {
        given.flock.separation = desc->separation;
        given.flock.alignment = desc->alignment;
        given.flock.cohesion = desc->cohesion;
    }
    wits_error error;
    return wits_copy_order_options(order, &given, &error) ||
           wits_report(api, &error, "wits_order_desc");
}

static bool read_order(wits_api *api, const wits_order_desc *desc, wits_order *order) {
    if (!wits_need_choice(api, (int)desc->kind, WITS_ORDER_FLOCK, "wits_order_desc.kind"))
        return false;
    *order = wits_default_order(desc->kind);
    if (!read_options(api, desc, order)) return false;
    switch (desc->kind) {
    case WITS_ORDER_STOP:
    case WITS_ORDER_WANDER: return true;
    case WITS_ORDER_MOVE: return read_move(api, desc, order);
    case WITS_ORDER_FOLLOW: return read_route(api, desc, order);
    case WITS_ORDER_FLOCK: return read_flock(api, desc, &order->flock);
    default: return read_target(api, desc, order);
    }
}

wits_status wits_give_order(wits_world *world, wits_id agent, const wits_order_desc *desc) {
    wits_api *api = wits_api_of(world);
    wits_order_desc whole = {0};
    wits_order order;
    uint32_t slot;
    if (!wits_need_agent(api, agent, &slot) || !WITS_READ(api, wits_order_desc, &whole, desc, 0))
        return wits_status_of(api, false);
    bool is_valid = read_order(api, &whole, &order);
    if (!is_valid && api->status != WITS_NO_AGENT) return api->status;
    if (!is_valid) order = (wits_order){.kind = WITS_ORDER_STOP};
    wits_status status = wits_motion_give(world->motion, slot, &order);
    if (api->journal) wits_record_order(api, agent, &order, &whole);
    if (!is_valid) return api->status;
    if (status != WITS_OK) wits_set_error(api, status, "%s", wits_status_text(status));
    return status;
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
        return read_agent(api, target->as.agent, &gaze->target.agent);
    default: return WITS_REFUSE(api, WITS_INVALID, "target must be a number, a point or an agent");
    }
}

wits_status wits_face(wits_world *world, wits_id agent, const wits_variant *target) {
    wits_api *api = wits_api_of(world);
    wits_gaze gaze = {.kind = WITS_GAZE_FREE};
    uint32_t slot;
    bool ok = wits_need_agent(api, agent, &slot) && (!target || read_gaze(api, target, &gaze)) &&
              wits_need_memory(api, wits_motion_face(world->motion, slot, &gaze));
    if (wits_is_recorded(api, ok)) WITS_RECORD(api, "face", agent, wits_variant_or_nil(target));
    return wits_status_of(api, ok);
}
