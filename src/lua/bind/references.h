/* The Lua values that the core holds, each by a number and with a reference count. */
#ifndef WITS_BIND_REFERENCES_H
#define WITS_BIND_REFERENCES_H

#include <lua.h>

#include "core/world/world.h"

struct wits_binding;

typedef struct wits_reference {
    uint32_t count;
    wits_value next;
    uint32_t cost; /* its row in the profile, from 1 */
} wits_reference;

typedef struct wits_values {
    WITS_ARRAY(wits_reference) references;
    wits_value free, released; /* lists; the released still hold their Lua values */
} wits_values;

/* Keeping nil gives 0. */
bool wits_try_keep(lua_State *L, struct wits_binding *binding, int index, wits_value *value);
wits_value wits_keep(lua_State *L, struct wits_binding *binding, int index);
void wits_value_retain(void *binding, wits_value value);
void wits_value_release(void *binding, wits_value value);
void wits_values_sweep(lua_State *L, struct wits_binding *binding);

#endif
