/* fire, switch, fire_after and broadcast. */
#include "lua/bind/events.h"
#include "lua/bind/dispatch.h"
#include "lua/bind/handles.h"
#include "lua/bind/methods.h"
#include "lua/bind/name_gc.h"

static void check_room(lua_State *L, const wits_world *world, wits_status status) {
    if (status == WITS_OVER_LIMIT)
        wits_raise(L, "past the limit of %I waiting events (limits.events)",
                   (lua_Integer)world->settings.limits.events);
    wits_check_status(L, status, NULL);
}

void wits_check_loop_guard(lua_State *L, const wits_world *world) {
    if (wits_world_at_loop_limit(world))
        wits_raise(L, "a chain of more than %d spawns, edits or transitions, each causing the next",
                   WITS_LOOP_GUARD_LIMIT);
}

wits_mind *wits_check_mind(lua_State *L, const wits_binding *binding, uint32_t slot) {
    wits_mind *mind = wits_world_mind(binding->world, slot);
    if (!mind) wits_raise(L, "%s has no brain", luaL_tolstring(L, 1, NULL));
    return mind;
}

wits_name wits_check_state(lua_State *L, wits_binding *binding, int index, wits_machine *machine) {
    machine = wits_machine_latest(machine);
    wits_name name = wits_find_name(L, index);
    if (name && wits_machine_find(machine, name)) return name;
    if (lua_type(L, index) != LUA_TSTRING) wits_raise_wrong(L, index, "state", "a string");
    char message[512];
    wits_word_unknown_state(binding->world, machine, lua_tostring(L, index), message,
                            sizeof message);
    wits_raise(L, "%s", message);
}

static wits_event check_event(lua_State *L, wits_binding *binding, uint32_t slot, int index) {
    const wits_mind *mind = wits_check_mind(L, binding, slot);
    wits_name name = wits_find_name(L, index);
    if (name && wits_mind_expects(mind, name))
        return (wits_event){.agent = wits_world_handle(binding->world, slot),
                            .name = name,
                            .payload = wits_keep(L, binding, index + 1)};
    if (lua_type(L, index) != LUA_TSTRING) wits_raise_wrong(L, index, "event", "a string");
    char message[256];
    wits_word_unknown_event(binding->world, slot, lua_tostring(L, index), message, sizeof message);
    wits_raise(L, "%s", message);
}

static int post(lua_State *L, wits_binding *binding, wits_event event) {
    check_room(L, binding->world, wits_world_post(binding->world, event));
    wits_dispatch(L, binding);
    return 0;
}

static int fire(lua_State *L) {
    wits_binding *binding = wits_check_writable(L, wits_binding_of(L));
    return post(L, binding, check_event(L, binding, wits_check_self(L, binding), 2));
}

static int switch_state(lua_State *L) {
    wits_binding *binding = wits_check_writable(L, wits_binding_of(L));
    uint32_t slot = wits_check_self(L, binding);
    wits_event event = {.kind = WITS_EVENT_SWITCH,
                        .agent = wits_world_handle(binding->world, slot)};
    event.name =
        wits_check_state(L, binding, 2, wits_mind_machine(wits_check_mind(L, binding, slot)));
    event.payload = wits_keep(L, binding, 3);
    return post(L, binding, event);
}

/* A timer is a userdata that holds its ticket, and its binding as a user value. */
static int cancel(lua_State *L) {
    const wits_timer_id *timer_id = luaL_testudata(L, 1, "wits.timer");
    if (!timer_id) wits_raise(L, "call a timer's method with a colon, as in timer:cancel()");
    lua_getiuservalue(L, 1, 1);
    wits_binding *binding = wits_check_writable(L, luaL_checkudata(L, -1, "wits.binding"));
    lua_pushboolean(L, binding->world && wits_world_cancel(binding->world, *timer_id));
    return 1;
}

static wits_timer_id *push_timer(lua_State *L) {
    static const luaL_Reg METHODS[] = {{"cancel", cancel}, {NULL, NULL}};
    wits_timer_id *timer_id = lua_newuserdatauv(L, sizeof *timer_id, 1);
    *timer_id = (wits_timer_id){0};
    lua_pushvalue(L, WITS_BINDING);
    lua_setiuservalue(L, -2, 1);
    if (luaL_newmetatable(L, "wits.timer")) {
        luaL_newlib(L, METHODS);
        lua_setfield(L, -2, "__index");
        lua_pushboolean(L, false);
        lua_setfield(L, -2, "__metatable");
    }
    lua_setmetatable(L, -2);
    return timer_id;
}

static int fire_after(lua_State *L) {
    wits_binding *binding = wits_check_writable(L, wits_binding_of(L));
    wits_world *world = binding->world;
    uint32_t slot = wits_check_self(L, binding);
    double seconds = wits_check_number(L, 2, "seconds", &WITS_DURATION);
    lua_settop(L, 4);
    wits_timer_id *timer_id = push_timer(L);
    wits_event event = check_event(L, binding, slot, 3);
    wits_ticks delay = wits_ticks_in(seconds, world->brains.tick);
    check_room(L, world, wits_world_post_later(world, event, delay, timer_id));
    return 1;
}

/* A list may hold agents that have despawned since it was made. */
static const wits_handle *push_listed(lua_State *L, const wits_binding *binding, int list,
                                      uint32_t *count) {
    *count = (uint32_t)wits_check_list(L, list, "the audience");
    wits_handle *handles = lua_newuserdatauv(L, *count * sizeof *handles, 0);
    for (uint32_t i = 0; i < *count; i++, lua_pop(L, 1)) {
        lua_rawgeti(L, list, (lua_Integer)i + 1);
        if (wits_has_despawned(L, binding, -1)) handles[i] = (wits_handle){0};
        else handles[i] = wits_world_handle(binding->world, wits_check_agent(L, binding, -1));
    }
    return handles;
}

static int broadcast(lua_State *L) {
    wits_binding *binding = wits_check_writable(L, wits_check_world(L));
    wits_world *world = binding->world;
    lua_settop(L, 4);
    wits_sweep_if_due(L, binding);
    uint32_t count;
    const wits_handle *audience =
        lua_istable(L, 4) ? push_listed(L, binding, 4, &count)
                          : wits_push_tagged(L, world, wits_optional_tag(L, binding, 4), &count);
    wits_name event = wits_check_name(L, binding, 2, "event");
    wits_value payload = wits_keep(L, binding, 3);
    check_room(L, world, wits_world_broadcast(world, event, payload, audience, count));
    wits_dispatch(L, binding);
    return 0;
}

const luaL_Reg WITS_AGENT_EVENTS[] = {
    {"fire", fire}, {"switch", switch_state}, {"fire_after", fire_after}, {NULL, NULL}};
const luaL_Reg WITS_WORLD_EVENTS[] = {{"broadcast", broadcast}, {NULL, NULL}};
