/* Frees the names and tags that nothing uses, in the core and in the binding's tables of them. */
#ifndef WITS_BIND_NAME_GC_H
#define WITS_BIND_NAME_GC_H

#include "lua/bind/binding.h"

void wits_sweep_names(lua_State *L, wits_binding *binding);

/* Each call that may number a name or tag does this first, while it holds no such number.
 * wits_optional_tag does it by itself. */
static inline void wits_sweep_if_due(lua_State *L, wits_binding *binding) {
    if (wits_world_sweep_is_due(binding->world)) wits_sweep_names(L, binding);
}

#endif
