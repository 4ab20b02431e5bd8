#include "lua/bind/properties.h"

#include "lua/bind/faults.h"

/* The items of each property in the list. HELD is its last answer, or nil while it is suspended. */
enum { TEST = 1, HELD, ON_CHANGE };

/* Leaves the test's two results, or a message and a traceback. */
static int run_test(lua_State *L, wits_binding *binding, int property) {
    wits_watch *watch = binding->caller.watch;
    bool was_observing = watch->observing;
    lua_rawgeti(L, property, TEST);
    lua_rawgeti(L, WITS_PRIVATE, WITS_PRIVATE_WORLD);
    watch->observing = true;
    binding->observers++;
    int status = wits_script_call(L, 1, 2, &binding->limits);
    binding->observers--;
    watch->observing = was_observing;
    return status;
}

/* Calls on_change(ran, first, second), which returns what to raise, if anything. */
static void report_change(lua_State *L, wits_binding *binding, int property, bool ran) {
    int results = lua_gettop(L) - 1;
    lua_rawgeti(L, property, ON_CHANGE);
    lua_pushboolean(L, ran);
    lua_pushvalue(L, results);
    lua_pushvalue(L, results + 1);
    if (wits_script_call(L, 3, 1, &binding->limits) != LUA_OK) lua_pop(L, 1);
    if (!lua_isnil(L, -1)) wits_hold_fault(L, binding);
    wits_world_flush(binding->world);
}

void wits_test_properties(wits_binding *binding) {
    lua_State *L = binding->dispatcher;
    int list = lua_gettop(L) + 1, property = list + 1;
    lua_rawgeti(L, WITS_PRIVATE, WITS_PRIVATE_PROPERTIES);
    for (int i = 1; lua_rawgeti(L, list, i) == LUA_TTABLE; i++, lua_settop(L, list)) {
        if (lua_rawgeti(L, property, HELD) == LUA_TNIL) continue;
        bool held = lua_toboolean(L, -1);
        bool ran = run_test(L, binding, property) == LUA_OK;
        if (!ran || lua_toboolean(L, -2) != held) report_change(L, binding, property, ran);
    }
    lua_settop(L, list - 1);
}
