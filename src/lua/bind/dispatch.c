#include "lua/bind/dispatch.h"
#include "lua/bind/faults.h"
#include "lua/bind/recording.h"

enum { STACK_FOR_CALLBACKS = 24 };

void wits_begin_dispatch(lua_State *L, wits_binding *binding) {
    luaL_checkstack(L, STACK_FOR_CALLBACKS, "for callbacks");
    wits_tell_recorder(L, binding, "enter_scripts");
    binding->caller = wits_script_prepare(L);
    binding->dispatcher = L;
}

void wits_end_dispatch(lua_State *L, wits_binding *binding) {
    wits_world_flush(binding->world);
    binding->dispatcher = NULL;
    lua_remove(L, binding->caller.handler);
    wits_values_sweep(L, binding);
    wits_tell_recorder(L, binding, "leave_scripts");
    if (binding->faults) wits_raise_faults(L, binding);
}

void wits_dispatch(lua_State *L, wits_binding *binding) {
    if (binding->dispatcher) return;
    wits_begin_dispatch(L, binding);
    wits_end_dispatch(L, binding);
}
