/* What the library's Lua half uses to run a scene in a world. Scripts never see these. */
#include "lua/bind/dispatch.h"
#include "lua/bind/events.h"
#include "lua/bind/faults.h"
#include "lua/bind/handles.h"
#include "lua/bind/methods.h"

/* perform(fn, ...) runs fn as a callback, so events wait until it returns. Its results are dropped:
 * enough of them would take the stack that the callbacks after it need. */
static int perform(lua_State *L) {
    wits_binding *binding = wits_check_writable(L, wits_binding_of(L));
    luaL_checkany(L, 1);
    int arguments = lua_gettop(L) - 1;
    bool outermost = !binding->dispatcher;
    if (outermost) {
        wits_begin_dispatch(L, binding);
        lua_insert(L, binding->caller.handler = 1);
    }
    binding->perform_status = wits_script_call(L, arguments, 0, &binding->limits);
    if (binding->perform_status != LUA_OK) {
        lua_pop(L, 1);
        if (!outermost) return lua_error(L);
        wits_hold_fault(L, binding);
    }
    if (outermost) wits_end_dispatch(L, binding);
    return 0;
}

/* Whether the function that `perform` last ran was stopped at the time limit. */
static int perform_overran(lua_State *L) {
    lua_pushboolean(L, wits_binding_of(L)->perform_status == WITS_OVER_TIME);
    return 1;
}

static int drain(lua_State *L) {
    wits_dispatch(L, wits_binding_of(L));
    return 0;
}

/* observe(fn, ...) gives true and fn's results, or false, a message, a traceback and the kind
 * of fault. */
static int observe(lua_State *L) {
    wits_binding *binding = wits_binding_of(L);
    luaL_checkany(L, 1);
    wits_watch *watch = wits_watch_here();
    bool was_observing = watch->observing;
    watch->observing = true;
    binding->observers++;
    int status = wits_script_call(L, lua_gettop(L) - 1, LUA_MULTRET, &binding->limits);
    binding->observers--;
    watch->observing = was_observing;
    luaL_checkstack(L, 2, NULL);
    if (status != LUA_OK) lua_pushstring(L, wits_fault_kind(status));
    lua_pushboolean(L, status == LUA_OK);
    lua_insert(L, 1);
    return lua_gettop(L);
}

/* halt(agent, message) faults an agent from outside, as an error in a callback would. */
static int halt(lua_State *L) {
    wits_binding *binding = wits_check_writable(L, wits_binding_of(L));
    wits_mind *mind = wits_check_mind(L, binding, wits_check_agent(L, binding, 1));
    const char *message = luaL_checkstring(L, 2);
    luaL_argcheck(L, !binding->dispatcher, 1, "a callback is under way");
    wits_begin_dispatch(L, binding);
    wits_mind_fault(mind, wits_mind_state(mind), message);
    wits_end_dispatch(L, binding);
    return 0;
}

static int observing(lua_State *L) {
    lua_pushboolean(L, wits_binding_of(L)->observers > 0);
    return 1;
}

static int busy(lua_State *L) {
    const wits_binding *binding = wits_binding_of(L);
    lua_pushboolean(L, binding->dispatcher || binding->observers);
    return 1;
}

static bool has_callback(lua_State *L, int place) {
    return lua_rawgeti(L, WITS_PRIVATE, place) != LUA_TNIL;
}

static int store_callback(lua_State *L, int place) {
    lua_settop(L, 1);
    lua_rawseti(L, WITS_PRIVATE, place);
    uint32_t *record = &wits_binding_of(L)->world->brains.traced_kinds;
    *record = has_callback(L, WITS_PRIVATE_ON_TRANSITION) ? 1U << WITS_TRACE_TRANSITION : 0;
    if (has_callback(L, WITS_PRIVATE_TRACER)) *record = UINT32_MAX;
    return 0;
}

static int set_update(lua_State *L) {
    return store_callback(L, WITS_PRIVATE_UPDATE);
}

static int set_properties(lua_State *L) {
    wits_binding_of(L)->has_properties = lua_istable(L, 1);
    return store_callback(L, WITS_PRIVATE_PROPERTIES);
}

static int set_listener(lua_State *L) {
    return store_callback(L, WITS_PRIVATE_TRACER);
}

static int set_on_transition(lua_State *L) {
    return store_callback(L, WITS_PRIVATE_ON_TRANSITION);
}

static int steps(lua_State *L) {
    const wits_binding *binding = wits_binding_of(L);
    lua_pushinteger(L, (lua_Integer)binding->world->steps);
    lua_pushboolean(L, binding->finished);
    return 2;
}

static void put_bounds(lua_State *L, wits_box bounds) {
    float sides[] = {bounds.low.x, bounds.low.y, bounds.high.x, bounds.high.y};
    if (bounds.high.x - bounds.low.x == 2 * WITS_FARTHEST) return;
    lua_createtable(L, 4, 0);
    for (int i = 0; i < 4; i++) {
        lua_pushnumber(L, sides[i]);
        lua_rawseti(L, -2, i + 1);
    }
    lua_setfield(L, -2, "bounds");
}

static int status(lua_State *L) {
    const wits_binding *binding = wits_binding_of(L);
    const wits_world *world = binding->world;
    lua_createtable(L, 0, 7);
    wits_put_number(L, "tick", world->brains.tick);
    wits_put_integer(L, "steps", (lua_Integer)world->steps);
    wits_put_integer(L, "transitions", (lua_Integer)world->brains.transitions);
    wits_put_integer(L, "agents", wits_world_population(world));
    wits_put_boolean(L, "paused", world->paused);
    wits_put_boolean(L, "finished", binding->finished);
    put_bounds(L, world->settings.motion.bounds);
    return 1;
}

const luaL_Reg WITS_SCENE_FUNCTIONS[] = {
    {"perform", perform},
    {"perform_overran", perform_overran},
    {"drain", drain},
    {"observe", observe},
    {"halt", halt},
    {"observing", observing},
    {"busy", busy},
    {"set_update", set_update},
    {"set_properties", set_properties},
    {"set_listener", set_listener},
    {"set_on_transition", set_on_transition},
    {"steps", steps},
    {"status", status},
    {NULL, NULL},
};
