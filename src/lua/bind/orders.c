/* An agent's orders. */
#include "lua/bind/handles.h"
#include "lua/bind/methods.h"

enum { FEW_POINTS = 32 };

static const char *const KINDS[] = {"stop", "move",  "seek",   "pursue", "go_to",
                                    "flee", "evade", "follow", "wander", "flock"};

static wits_binding *check_mover(lua_State *L) {
    wits_binding *binding = wits_check_writable(L, wits_binding_of(L));
    wits_check_self(L, binding);
    return binding;
}

/* Finds the agent afresh, since reading a point may have run a script's metamethod. */
static wits_status give(lua_State *L, const wits_binding *binding, const wits_order *order) {
    wits_status status =
        wits_motion_give(binding->world->motion, wits_check_self(L, binding), order);
    wits_check_status(L, status, NULL);
    return status;
}

static int give_plain(lua_State *L, wits_order_kind kind) {
    give(L, check_mover(L), &(wits_order){.kind = kind});
    return 0;
}

static int stop(lua_State *L) {
    return give_plain(L, WITS_ORDER_STOP);
}

static int wander(lua_State *L) {
    return give_plain(L, WITS_ORDER_WANDER);
}

static int move(lua_State *L) {
    const wits_binding *binding = check_mover(L);
    double dx = wits_check_number(L, 2, "dx", &WITS_FINITE);
    double dy = wits_check_number(L, 3, "dy", &WITS_FINITE);
    wits_order order = wits_move_order(dx, dy);
    give(L, binding, &order);
    return 0;
}

/* An order aimed at a despawned agent stops the mover, whichever of the two came first. */
static wits_status aim(lua_State *L, wits_order_kind kind) {
    static const char *const OPTIONS[] = {"within", NULL};
    const wits_binding *binding = check_mover(L);
    if (wits_has_despawned(L, binding, 2)) {
        give(L, binding, &(wits_order){.kind = WITS_ORDER_STOP});
        return WITS_UNREACHABLE;
    }
    if (kind == WITS_ORDER_PURSUE || kind == WITS_ORDER_EVADE) wits_check_agent(L, binding, 2);
    int next = 2;
    wits_order order = {.kind = kind, .target = wits_check_target(L, binding, &next)};
    if (kind != WITS_ORDER_FLEE && kind != WITS_ORDER_EVADE) {
        wits_check_options(L, next, OPTIONS);
        order.within = (float)wits_number_option(L, next, "within", &WITS_SIZE, 0);
    }
    return give(L, binding, &order);
}

static int seek(lua_State *L) {
    aim(L, WITS_ORDER_SEEK);
    return 0;
}

static int pursue(lua_State *L) {
    aim(L, WITS_ORDER_PURSUE);
    return 0;
}

static int flee(lua_State *L) {
    aim(L, WITS_ORDER_FLEE);
    return 0;
}

static int evade(lua_State *L) {
    aim(L, WITS_ORDER_EVADE);
    return 0;
}

static int go_to(lua_State *L) {
    if (aim(L, WITS_ORDER_GO_TO) == WITS_UNREACHABLE) return wits_push_unreachable(L);
    lua_pushboolean(L, true);
    return 1;
}

/* Any but a few points go into a userdata on the stack. */
static void read_route(lua_State *L, wits_vector *points, wits_order *order) {
    lua_Integer count = wits_check_list(L, 2, "route");
    if (count == 0) wits_raise(L, "the route is empty: it needs at least one point");
    if (count > WITS_MOST_POINTS) wits_check_status(L, WITS_OVER_LIMIT, WITS_LIMIT_OF_POINTS);
    if (count > FEW_POINTS) points = lua_newuserdatauv(L, (size_t)count * sizeof *points, 0);
    for (lua_Integer i = 0; i < count; i++) {
        lua_rawgeti(L, 2, i + 1);
        points[i] = wits_check_point(L, -1, "each waypoint");
        lua_pop(L, 1);
    }
    order->route.points = points;
    order->route.count = (uint32_t)count;
}

static int follow(lua_State *L) {
    static const char *const OPTIONS[] = {"loop", "within", NULL};
    const wits_binding *binding = check_mover(L);
    lua_settop(L, 3);
    wits_check_options(L, 3, OPTIONS);
    wits_order order = {.kind = WITS_ORDER_FOLLOW};
    order.within =
        (float)wits_number_option(L, 3, "within", &WITS_SIZE, WITS_DEFAULT_WAYPOINT_REACH);
    if (!lua_isnil(L, 3) && lua_getfield(L, 3, "loop") != LUA_TNIL)
        order.route.loop = wits_check_boolean(L, -1, "loop");
    wits_vector points[FEW_POINTS];
    read_route(L, points, &order);
    give(L, binding, &order);
    return 0;
}

static int flock(lua_State *L) {
    static const char *const OPTIONS[] = {"separation", "alignment", "cohesion", NULL};
    wits_binding *binding = check_mover(L);
    wits_order order = {.kind = WITS_ORDER_FLOCK};
    order.flock.range = (float)wits_check_number(L, 3, "range", &WITS_SIZE);
    wits_check_options(L, 4, OPTIONS);
    order.flock.separation =
        (float)wits_number_option(L, 4, "separation", &WITS_SIZE, WITS_DEFAULT_SEPARATION);
    order.flock.alignment =
        (float)wits_number_option(L, 4, "alignment", &WITS_SIZE, WITS_DEFAULT_ALIGNMENT);
    order.flock.cohesion =
        (float)wits_number_option(L, 4, "cohesion", &WITS_SIZE, WITS_DEFAULT_COHESION);
    order.flock.tag = wits_optional_tag(L, binding, 2);
    give(L, binding, &order);
    return 0;
}

static int face(lua_State *L) {
    const wits_binding *binding = check_mover(L);
    wits_gaze gaze = {.kind = WITS_GAZE_FREE};
    if (lua_type(L, 2) == LUA_TNUMBER && lua_isnoneornil(L, 3)) {
        gaze.kind = WITS_GAZE_ANGLE;
        gaze.angle = (float)wits_check_number(L, 2, "angle", &WITS_FINITE);
    } else if (!lua_isnoneornil(L, 2) && !wits_has_despawned(L, binding, 2)) {
        gaze.kind = WITS_GAZE_TARGET;
        gaze.target = wits_check_target(L, binding, &(int){2});
    }
    if (!wits_motion_face(binding->world->motion, wits_check_self(L, binding), &gaze))
        wits_raise_no_memory(L);
    return 0;
}

static int order(lua_State *L) {
    const wits_binding *binding = wits_binding_of(L);
    wits_order order = wits_motion_order(binding->world->motion, wits_check_self(L, binding));
    lua_pushstring(L, KINDS[order.kind]);
    if (order.kind == WITS_ORDER_STOP || order.kind == WITS_ORDER_WANDER) return 1;
    if (order.kind == WITS_ORDER_FLOCK) lua_rawgeti(L, WITS_TAGS, order.flock.tag);
    else if (order.target.agent.id) wits_push_agent(L, order.target.agent.slot);
    else wits_push_point(L, order.target.point);
    return 2;
}

const luaL_Reg WITS_ORDER_METHODS[] = {
    {"stop", stop}, {"wander", wander}, {"move", move},   {"seek", seek},     {"pursue", pursue},
    {"flee", flee}, {"evade", evade},   {"go_to", go_to}, {"follow", follow}, {"flock", flock},
    {"face", face}, {"order", order},   {NULL, NULL},
};
