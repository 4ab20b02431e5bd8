/* An agent's body settings, its tags and its end. */
#include <stdio.h>

#include "api/journal.h"
#include "lua/bind/body.h"
#include "lua/bind/dispatch.h"
#include "lua/bind/faults.h"
#include "lua/bind/handles.h"
#include "lua/bind/identity.h"
#include "lua/bind/methods.h"
#include "lua/bind/name_gc.h"
#include "lua/bind/terrain.h"

static const char *const SETTINGS[] = {WITS_BODY_SETTING_NAMES NULL};
static const char *const AVOIDANCES[] = {"false", "push", "steer", NULL};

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

/* Anything but a number comes out as NaN, which no range allows. */
static double decode(lua_State *L, int index, const wits_setting *setting) {
    switch (setting->type) {
    case WITS_SETTING_BOOLEAN: return wits_check_boolean(L, index, setting->name);
    case WITS_SETTING_COLOR: return check_color(L, index);
    case WITS_SETTING_AVOIDANCE: return check_avoidance(L, index);
    case WITS_SETTING_COSTS: return wits_check_costs(L, wits_binding_of(L)->world->level, index);
    default: return lua_type(L, index) == LUA_TNUMBER ? lua_tonumber(L, index) : NAN;
    }
}

void wits_read_setting(lua_State *L, int index, const wits_setting *setting, void *object) {
    wits_error error;
    if (!wits_setting_set(setting, object, decode(L, index, setting), &error))
        wits_raise_error(L, &error, index);
}

static bool is_velocity(const wits_setting *setting) {
    return setting->offset == offsetof(wits_body_settings, body.velocity.x) ||
           setting->offset == offsetof(wits_body_settings, body.velocity.y);
}

void wits_read_settings(lua_State *L, uint32_t given, const int *places,
                        wits_body_settings *settings) {
    for (; given; given &= given - 1) {
        int key = __builtin_ctz(given);
        wits_read_setting(L, places[key], &WITS_BODY_SETTINGS[key], settings);
        if (WITS_BODY_SETTINGS[key].type == WITS_SETTING_COLOR) settings->looks.colored = true;
        settings->body.velocity_given |= is_velocity(&WITS_BODY_SETTINGS[key]);
    }
}

static void push_color(lua_State *L, uint32_t color) {
    char text[sizeof "#rrggbbaa"];
    (void)snprintf(text, sizeof text, "#%08x", (unsigned)color);
    lua_pushlstring(L, text, (color & 0xff) == 0xff ? 7 : 9);
}

static int get(lua_State *L) {
    const wits_binding *binding = wits_binding_of(L);
    uint32_t slot = wits_check_self(L, binding);
    const wits_setting *setting = &WITS_BODY_SETTINGS[wits_check_choice(L, 2, "setting", SETTINGS)];
    wits_body_settings settings = wits_world_body_settings(binding->world, slot);
    double value = wits_setting_get(setting, &settings);
    switch (setting->type) {
    case WITS_SETTING_NUMBER: lua_pushnumber(L, value); break;
    case WITS_SETTING_BOOLEAN: lua_pushboolean(L, value != 0); break;
    case WITS_SETTING_COSTS: wits_push_costs(L, binding->world->level, settings.body.costs); break;
    case WITS_SETTING_COLOR:
        if (settings.looks.colored) push_color(L, (uint32_t)value);
        else lua_pushnil(L);
        break;
    case WITS_SETTING_AVOIDANCE:
        if (value == WITS_AVOID_NONE) lua_pushboolean(L, false);
        else lua_pushstring(L, AVOIDANCES[(int)value]);
        break;
    }
    return 1;
}

/* Reads every setting before it changes any. */
static int set(lua_State *L) {
    const wits_binding *binding = wits_check_writable(L, wits_binding_of(L));
    wits_world *world = binding->world;
    uint32_t slot = wits_check_self(L, binding);
    wits_check_table(L, 2, "settings");
    int places[WITS_COUNT(SETTINGS)];
    uint32_t given = wits_unpack_options(L, 2, "setting", SETTINGS, places);
    /* A host sets just the position in every tick, and that needs none of the rest. */
    bool only_moves = given == WITS_POSITION_SETTINGS;
    wits_body_settings settings =
        only_moves ? (wits_body_settings){0} : wits_world_body_settings(world, slot);
    wits_read_settings(L, given, places, &settings);
    if (only_moves) wits_motion_set_position(world->motion, slot, settings.body.position);
    else if (!wits_world_set_body_settings(world, slot, &settings))
        wits_check_status(L, WITS_NO_MEMORY, NULL);
    if (binding->journal && binding->journal->host_has_control)
        wits_journal_set(binding->journal, world, world->agents.items[slot].id, &settings, given);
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
    return push_pair(L, wits_motion_velocity(binding->world->motion, wits_check_self(L, binding)));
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
