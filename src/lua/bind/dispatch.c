/* Lends a Lua thread to the core, for the scripts that it has to run. */
#include "lua/bind/binding.h"

enum { STACK_FOR_CALLBACKS = 24 };

void wits_start_driving(lua_State *L, wits_binding *binding) {
    luaL_checkstack(L, STACK_FOR_CALLBACKS, "for callbacks");
    binding->caller = wits_script_prepare(L);
    binding->driver = L;
}

void wits_stop_driving(lua_State *L, wits_binding *binding) {
    wits_world_flush(binding->world);
    binding->driver = NULL;
    lua_remove(L, binding->caller.handler);
    wits_values_sweep(L, binding);
    if (binding->faults) wits_raise_faults(L, binding);
}

void wits_drive(lua_State *L, wits_binding *binding) {
    if (binding->driver) return;
    wits_start_driving(L, binding);
    wits_stop_driving(L, binding);
}
