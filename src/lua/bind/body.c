/* An agent's body settings, its tags and its end. */
#include <stdio.h>

#include "lua/bind/body.h"
#include "lua/bind/dispatch.h"
#include "lua/bind/faults.h"
#include "lua/bind/handles.h"
#include "lua/bind/identity.h"
#include "lua/bind/methods.h"
#include "lua/bind/name_gc.h"

enum {
    X,
    Y,
    VX,
    VY,
    HEADING,
    SPEED,
    TURN_RATE,
    ACCELERATION,
    RADIUS,
    COLOR,
    VISIBLE,
    AVOID,
    DRIVEN
};
static const char *const SETTINGS[] = {WITS_SETTING_NAMES, NULL};
static const char *const AVOIDANCES[] = {"false", "push", "steer", NULL};

static float *number_of(wits_body *body, int setting) {
    float *numbers[] = {&body->position.x, &body->position.y,   &body->velocity.x,
                        &body->velocity.y, &body->heading,      &body->speed,
                        &body->turn_rate,  &body->acceleration, &body->radius};
    return numbers[setting];
}

static const wits_range *range_of(int setting) {
    if (setting <= VY) return &WITS_COORDINATE;
    if (setting == HEADING) return &WITS_FINITE;
    return setting == SPEED || setting == RADIUS ? &WITS_SIZE : &WITS_EXTENT;
}

static uint32_t check_color(lua_State *L, int index) {
    index = lua_absindex(L, index);
    wits_push_hook(L, "color");
    lua_pushvalue(L, index);
    lua_call(L, 1, 2);
    if (lua_isnil(L, -2)) wits_raise(L, "%s", lua_tostring(L, -1));
    uint32_t color = (uint32_t)lua_tointeger(L, -2);
    lua_pop(L, 2);
    return color;
}

static wits_avoidance check_avoidance(lua_State *L, int index) {
    if (!lua_toboolean(L, index)) return WITS_AVOID_NONE;
    if (lua_type(L, index) != LUA_TSTRING)
        wits_raise_wrong(L, index, "avoid", "false, \"push\" or \"steer\"");
    return (wits_avoidance)(1 + wits_check_choice(L, index, "way to avoid", AVOIDANCES + 1));
}

static void read_setting(lua_State *L, int index, int setting, wits_settings *settings) {
    const char *name = SETTINGS[setting];
    switch (setting) {
    case COLOR:
        settings->looks.color = check_color(L, index);
        settings->looks.colored = true;
        break;
    case VISIBLE: settings->looks.visible = wits_check_boolean(L, index, name); break;
    case AVOID: settings->body.avoid = check_avoidance(L, index); break;
    case DRIVEN: settings->body.driven = wits_check_boolean(L, index, name); break;
    default:
        *number_of(&settings->body, setting) =
            (float)wits_check_number(L, index, name, range_of(setting));
    }
}

void wits_read_settings(lua_State *L, uint32_t given, const int *places, wits_settings *settings) {
    for (; given; given &= given - 1) {
        int setting = __builtin_ctz(given);
        read_setting(L, places[setting], setting, settings);
    }
}

static void push_color(lua_State *L, const wits_agent *agent) {
    char text[sizeof "#rrggbbaa"];
    (void)snprintf(text, sizeof text, "#%08x", (unsigned)agent->color);
    if (!agent->colored) lua_pushnil(L);
    else lua_pushlstring(L, text, (agent->color & 0xff) == 0xff ? 7 : 9);
}

static int get(lua_State *L) {
    const wits_binding *binding = wits_binding_of(L);
    uint32_t slot = wits_check_self(L, binding);
    int setting = wits_check_choice(L, 2, "setting", SETTINGS);
    const wits_agent *agent = &binding->world->agents.items[slot];
    wits_body body = wits_motion_body(binding->world->motion, slot);
    if (setting == COLOR) push_color(L, agent);
    else if (setting == VISIBLE) lua_pushboolean(L, agent->visible);
    else if (setting == DRIVEN) lua_pushboolean(L, body.driven);
    else if (setting != AVOID) lua_pushnumber(L, *number_of(&body, setting));
    else if (body.avoid == WITS_AVOID_NONE) lua_pushboolean(L, false);
    else lua_pushstring(L, AVOIDANCES[body.avoid]);
    return 1;
}

/* Reads every setting before it changes any. */
static int set(lua_State *L) {
    const wits_binding *binding = wits_check_writable(L, wits_binding_of(L));
    wits_world *world = binding->world;
    uint32_t slot = wits_check_self(L, binding);
    wits_check_table(L, 2, "settings");
    wits_settings settings = {wits_motion_body(world->motion, slot), world->agents.items[slot]};
    int places[WITS_COUNT(SETTINGS)];
    wits_read_settings(L, wits_unpack_options(L, 2, "setting", SETTINGS, places), places,
                       &settings);
    world->agents.items[slot] = settings.looks;
    wits_world_set_body(world, slot, &settings.body);
    return 0;
}

static int push_pair(lua_State *L, wits_vector pair) {
    lua_pushnumber(L, pair.x);
    lua_pushnumber(L, pair.y);
    return 2;
}

static int position(lua_State *L) {
    const wits_binding *binding = wits_binding_of(L);
    return push_pair(L, wits_space_position(&binding->world->space, wits_check_self(L, binding)));
}

static int velocity(lua_State *L) {
    const wits_binding *binding = wits_binding_of(L);
    return push_pair(
        L, wits_motion_body(binding->world->motion, wits_check_self(L, binding)).velocity);
}

static int change_tag(lua_State *L, bool present) {
    wits_binding *binding = wits_check_writable(L, wits_binding_of(L));
    wits_sweep_if_due(L, binding);
    uint32_t slot = wits_check_self(L, binding);
    wits_tag tag = wits_check_tag(L, binding, 2);
    wits_check_status(L, wits_world_set_tag(binding->world, slot, tag, present), NULL);
    return 0;
}

static int add_tag(lua_State *L) {
    return change_tag(L, true);
}

static int remove_tag(lua_State *L) {
    return change_tag(L, false);
}

static int has_tag(lua_State *L) {
    wits_binding *binding = wits_binding_of(L);
    wits_sweep_if_due(L, binding);
    uint32_t slot = wits_check_self(L, binding);
    lua_pushboolean(
        L, wits_space_has_tag(&binding->world->space, slot, wits_check_tag(L, binding, 2)));
    return 1;
}

void wits_queue_despawn(lua_State *L, const wits_binding *binding, int index) {
    uint32_t slot = wits_check_agent(L, binding, index);
    lua_pushinteger(L, binding->world->agents.items[slot].id);
    wits_note_identity(L, WITS_DEPARTED_IDS, index);
    wits_check_status(L, wits_world_despawn(binding->world, slot), NULL);
}

static int despawn(lua_State *L) {
    wits_binding *binding = wits_check_writable(L, wits_binding_of(L));
    if (wits_has_despawned(L, binding, 1)) return 0;
    wits_check_self(L, binding);
    wits_queue_despawn(L, binding, 1);
    wits_dispatch(L, binding);
    return 0;
}

static int exists(lua_State *L) {
    const wits_binding *binding = wits_binding_of(L);
    bool gone = wits_has_despawned(L, binding, 1);
    if (!gone) wits_check_self(L, binding);
    lua_pushboolean(L, !gone);
    return 1;
}

const luaL_Reg WITS_BODY_METHODS[] = {
    {"get", get},           {"set", set},         {"position", position},
    {"velocity", velocity}, {"add_tag", add_tag}, {"remove_tag", remove_tag},
    {"has_tag", has_tag},   {"despawn", despawn}, {"exists", exists},
    {NULL, NULL},
};
