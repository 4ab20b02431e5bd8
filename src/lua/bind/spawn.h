/* The part of a spawn that scripts and engines share. */
#ifndef WITS_BIND_SPAWN_H
#define WITS_BIND_SPAWN_H

#include "core/world/requests.h"
#include "lua/bind/binding.h"

/* For a machine or its name. A machine that is new to the world is compiled. */
wits_machine *wits_check_machine(lua_State *L, const wits_binding *binding, int index);
/* Pushes the table of the next agent to be spawned. `name` and `data` are indices of values that
 * may be nil. */
void wits_push_new_agent(lua_State *L, const wits_world *world, int name, int data);
/* Spawns the agent whose table is on top of the stack. */
void wits_spawn_agent(lua_State *L, wits_binding *binding, const wits_spawn_request *request);

#endif
