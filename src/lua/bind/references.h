/* The Lua values that the core holds, each by a number and with a reference count. */
#ifndef WITS_BIND_REFERENCES_H
#define WITS_BIND_REFERENCES_H

#include <lua.h>

#include "core/world/world.h"

struct wits_binding;

/* Keeping nil gives 0. */
bool wits_try_keep(lua_State *L, struct wits_binding *binding, int index, wits_value *value);
wits_value wits_keep(lua_State *L, struct wits_binding *binding, int index);
/* Lets the collector have what the core has released. */
void wits_values_sweep(lua_State *L, struct wits_binding *binding);

#endif
