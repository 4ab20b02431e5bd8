/* world:noise, world:tell, wits.memories and wits.forget. */
#include "lua/bind/perception.h"

#include "lua/bind/events.h"
#include "lua/bind/handles.h"
#include "lua/bind/identity.h"
#include "lua/bind/methods.h"

/* Replaces the agent on top of the stack, or nil, with a table. */
static void wrap_in_memory(lua_State *L, const wits_memory *memory) {
    static const char *const BY[] = {"sight", "sound", "word"};
    lua_createtable(L, 0, 7);
    lua_insert(L, -2);
    lua_setfield(L, -2, "agent");
    wits_put_number(L, "x", memory->position.x);
    wits_put_number(L, "y", memory->position.y);
    wits_put_number(L, "awareness", memory->awareness);
    wits_put_boolean(L, "visible", memory->visible);
    wits_put_string(L, "by", BY[memory->by]);
    wits_put_number(L, "time", memory->time);
}

static int make_memory(lua_State *L) {
    wrap_in_memory(L, lua_touserdata(L, 1));
    return 1;
}

wits_value wits_memory_value(void *host, const wits_recalled *recalled) {
    wits_binding *binding = host;
    lua_State *L = binding->dispatcher;
    wits_value value = 0;
    lua_pushcfunction(L, make_memory);
    lua_pushlightuserdata(L, (void *)&recalled->memory);
    wits_push_value(L, recalled->agent);
    if (lua_pcall(L, 2, 1, 0) == LUA_OK) wits_try_keep(L, binding, -1, &value);
    lua_pop(L, 1);
    return value;
}

/* The id of one of this world's agents, who may have despawned; 0 for nil. */
static uint32_t check_subject(lua_State *L, const wits_binding *binding, int index,
                              const char *what) {
    if (lua_isnil(L, index)) return 0;
    if (!wits_is_a(L, index, "wits.agent")) wits_raise_wrong(L, index, what, "an agent");
    if (!wits_has_despawned(L, binding, index)) wits_check_agent(L, binding, index);
    return (uint32_t)wits_agent_id(L, index);
}

static int finish_news(lua_State *L, const wits_binding *binding, const wits_news *news, bool ok) {
    wits_release(&binding->world->brains.scripts, news->agent);
    if (!ok) wits_raise_no_memory(L);
    return 0;
}

static int noise(lua_State *L) {
    enum { X = 2, RANGE = 4, OPTIONS, SOURCE };
    static const char *const KEYS[] = {"source", "awareness", NULL};
    wits_binding *binding = wits_check_writable(L, wits_check_world(L));
    lua_settop(L, OPTIONS);
    wits_news news = {.position = wits_check_coordinates(L, X)};
    float range = (float)wits_check_number(L, RANGE, "range", &WITS_SIZE);
    wits_check_options(L, OPTIONS, KEYS);
    news.awareness =
        wits_number_option(L, OPTIONS, "awareness", &WITS_FRACTION, WITS_DEFAULT_AWARENESS);
    if (lua_istable(L, OPTIONS)) lua_getfield(L, OPTIONS, "source");
    else lua_pushnil(L);
    news.id = check_subject(L, binding, SOURCE, "source");
    news.agent = wits_keep(L, binding, SOURCE);
    return finish_news(L, binding, &news, wits_world_noise(binding->world, news, range));
}

static int tell(lua_State *L) {
    enum { MEMORY = 2, AUDIENCE, AGENT };
    wits_binding *binding = wits_check_writable(L, wits_check_world(L));
    wits_world *world = binding->world;
    lua_settop(L, AUDIENCE);
    if (!lua_istable(L, MEMORY) || wits_is_a(L, MEMORY, "wits.agent"))
        wits_raise_wrong(L, MEMORY, "what it tells", "a memory");
    wits_news news = {.position = wits_check_point(L, MEMORY, "the memory")};
    news.awareness =
        wits_number_option(L, MEMORY, "awareness", &WITS_FRACTION, WITS_DEFAULT_AWARENESS);
    news.time =
        wits_world_tick_at(world, wits_number_option(L, MEMORY, "time", &WITS_DURATION, INFINITY));
    lua_getfield(L, MEMORY, "agent");
    news.id = check_subject(L, binding, AGENT, "the memory's agent");
    uint32_t count;
    const wits_handle *audience = wits_push_audience(L, binding, AUDIENCE, &count);
    news.agent = wits_keep(L, binding, AGENT);
    return finish_news(L, binding, &news, wits_world_tell(world, news, audience, count));
}

static int memories(lua_State *L) {
    const wits_binding *binding = wits_binding_of(L);
    const wits_mind *mind = wits_world_mind(binding->world, wits_check_agent(L, binding, 1));
    lua_newtable(L);
    wits_recalled recalled = WITS_BEFORE_MEMORIES;
    for (; mind && wits_mind_next_memory(mind, &recalled); wits_append(L)) {
        wits_push_value(L, recalled.agent);
        wrap_in_memory(L, &recalled.memory);
    }
    return 1;
}

/* A memory stands for its agent, which is how a nameless one is named. */
static int forget(lua_State *L) {
    const wits_binding *binding = wits_check_writable(L, wits_binding_of(L));
    lua_settop(L, 2);
    bool is_memory = lua_istable(L, 2) && !wits_is_a(L, 2, "wits.agent");
    if (is_memory) lua_getfield(L, 2, "agent");
    uint32_t id = check_subject(L, binding, lua_gettop(L), "whom to forget");
    wits_mind *mind = wits_world_mind(binding->world, wits_check_agent(L, binding, 1));
    if (mind && lua_isnil(L, 2)) wits_mind_forget_all(mind);
    else if (mind) wits_mind_forget(mind, id);
    return 0;
}

/* Lists x, y and the distance of each cell whose distance is from `least` to `most`. */
static void push_wavefront(lua_State *L, wits_world *world, wits_vector origin, double least,
                           double most) {
    const wits_distances *field = wits_world_spread_sound(world, origin, most);
    if (!field) wits_raise_no_memory(L);
    double size = world->level->cell;
    wits_cell centre = wits_cell_at(size, origin);
    int32_t reach = (int32_t)(most / size) + 1;
    lua_newtable(L);
    for (int32_t row = centre.row - reach; row <= centre.row + reach; row++) {
        for (int32_t column = centre.column - reach; column <= centre.column + reach; column++) {
            wits_vector point = wits_to_metres(size, column + 0.5, row + 0.5);
            double cell[] = {point.x, point.y, wits_distances_at(field, point)};
            if (cell[2] < least || cell[2] > most) continue;
            for (size_t i = 0; i < WITS_COUNT(cell); i++, wits_append(L))
                lua_pushnumber(L, cell[i]);
        }
    }
}

/* noises(seconds) lists those that are younger, each spread as far as its age lets it. */
static int noises(lua_State *L) {
    enum { MOST_CELLS_ACROSS = 48, THICKNESS = 3 };
    wits_world *world = wits_binding_of(L)->world;
    double seconds = luaL_checknumber(L, 1), cell = world->level->cell;
    lua_newtable(L);
    for (uint32_t i = 0; i < WITS_RECENT_NOISES && i < world->acoustics.count; i++) {
        wits_noise noise = world->acoustics.recent[i];
        double age = (world->brains.now - noise.time) * world->brains.tick / seconds;
        if (age >= 1) continue;
        double front = noise.range * fmin(1, 0.2 + 1.2 * age);
        lua_createtable(L, 0, 6);
        wits_put_number(L, "x", noise.origin.x);
        wits_put_number(L, "y", noise.origin.y);
        wits_put_number(L, "age", age);
        wits_put_number(L, "front", front);
        wits_put_number(L, "cell", cell);
        if (world->level->walls && front <= MOST_CELLS_ACROSS * cell) {
            push_wavefront(L, world, noise.origin, front - THICKNESS * cell, front);
            lua_setfield(L, -2, "cells");
        }
        wits_append(L);
    }
    return 1;
}

const luaL_Reg WITS_NEWS_METHODS[] = {{"noise", noise}, {"tell", tell}, {NULL, NULL}};
const luaL_Reg WITS_PERCEPTION_FUNCTIONS[] = {
    {"memories", memories}, {"forget", forget}, {"noises", noises}, {NULL, NULL}};
