/* A world's clock and its random stream. */
#include "lua/bind/dispatch.h"
#include "lua/bind/handles.h"
#include "lua/bind/methods.h"
#include "lua/bind/properties.h"
#include "lua/bind/recording.h"

static lua_Integer check_whole(lua_State *L, int index, const char *what) {
    int exact = 0;
    lua_Integer whole = lua_type(L, index) == LUA_TNUMBER ? lua_tointegerx(L, index, &exact) : 0;
    if (!exact) wits_raise_wrong(L, index, what, "a whole number");
    return whole;
}

/* Gives the ticks that are left. No hook reaches this loop, and no error may leave it, so it breaks
 * off when the script of another world that is running it may have to be stopped. */
static lua_Integer take_steps(lua_State *L, wits_binding *binding, lua_Integer ticks) {
    wits_status status = WITS_OK;
    wits_tell_recorder(L, binding, "before_step");
    wits_begin_dispatch(L, binding);
    while (ticks > 0 && status == WITS_OK && !binding->finishing) {
        status = wits_step_and_test(binding);
        ticks--;
        if (binding->faults || wits_watch_alarmed(binding->caller.watch)) break;
    }
    wits_end_dispatch(L, binding);
    wits_check_status(L, status, WITS_LIMIT_OF_TICKS);
    wits_watch_check(L);
    return ticks;
}

/* Stops early after a tick with a fault, or one in which the scene called `finish`. */
static bool advance(lua_State *L, wits_binding *binding, lua_Integer ticks) {
    if (wits_check_writable(L, binding)->dispatcher)
        wits_raise(L, "a callback cannot step its own world");
    binding->finishing = false;
    while (ticks > 0 && !binding->finishing) ticks = take_steps(L, binding, ticks);
    return !binding->finishing;
}

static int step(lua_State *L) {
    wits_binding *binding = wits_check_world(L);
    lua_Integer ticks = lua_isnoneornil(L, 2) ? 1 : check_whole(L, 2, "ticks");
    if (ticks < 0) wits_raise_wrong(L, 2, "ticks", WITS_EXTENT.description);
    advance(L, binding, ticks);
    return 0;
}

static wits_ticks check_duration(lua_State *L, const wits_binding *binding, int index) {
    return wits_ticks_in(wits_check_number(L, index, "seconds", &WITS_DURATION),
                         binding->world->brains.tick);
}

static int run(lua_State *L) {
    wits_binding *binding = wits_check_world(L);
    advance(L, binding, check_duration(L, binding, 2));
    return 0;
}

static bool condition_holds(lua_State *L) {
    lua_settop(L, 2);
    lua_pushvalue(L, 2);
    lua_pushvalue(L, 1);
    lua_call(L, 1, 1);
    return lua_toboolean(L, -1);
}

static int run_until(lua_State *L) {
    wits_binding *binding = wits_check_world(L);
    wits_check_callable(L, 2, "condition");
    wits_ticks left = check_duration(L, binding, 3);
    bool holds = condition_holds(L);
    for (bool goes_on = true; !holds && goes_on && left > 0; left--) {
        goes_on = advance(L, binding, 1);
        holds = condition_holds(L);
    }
    lua_pushboolean(L, holds);
    return 1;
}

static int pause_world(lua_State *L) {
    wits_binding *binding = wits_check_writable(L, wits_check_world(L));
    binding->world->paused = lua_isnone(L, 2) || wits_check_boolean(L, 2, "on");
    return 0;
}

static int finish(lua_State *L) {
    wits_binding *binding = wits_check_writable(L, wits_check_world(L));
    binding->finished = binding->finishing = true;
    return 0;
}

static int seconds(lua_State *L) {
    const wits_brains *brains = &wits_check_world(L)->world->brains;
    lua_pushnumber(L, brains->now * brains->tick);
    return 1;
}

static int ticks(lua_State *L) {
    lua_pushinteger(L, wits_check_world(L)->world->brains.now);
    return 1;
}

/* As math.random. Looking at a world must not change it, so observers get a stream of their own. */
static int random_number(lua_State *L) {
    wits_binding *binding = wits_check_world(L);
    wits_random *stream =
        binding->observers ? &binding->observers_random : &binding->world->brains.random;
    if (lua_isnoneornil(L, 2)) {
        lua_pushnumber(L, wits_random_unit(stream));
        return 1;
    }
    bool has_both = !lua_isnoneornil(L, 3);
    lua_Integer low = has_both ? check_whole(L, 2, "the lower end") : 1;
    lua_Integer high = check_whole(L, has_both ? 3 : 2, "the upper end");
    if (low > high) wits_raise(L, "random: the interval from %I to %I is empty", low, high);
    uint64_t drawn = (uint64_t)low + wits_random_up_to(stream, (uint64_t)high - (uint64_t)low);
    lua_pushinteger(L, (lua_Integer)drawn);
    return 1;
}

const luaL_Reg WITS_TIME_METHODS[] = {
    {"step", step},     {"run", run},      {"run_until", run_until}, {"pause", pause_world},
    {"finish", finish}, {"time", seconds}, {"ticks", ticks},         {"random", random_number},
    {NULL, NULL},
};
