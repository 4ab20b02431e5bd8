/* Reads a machine's definition from Lua tables. */
#ifndef WITS_BIND_DEFINITION_H
#define WITS_BIND_DEFINITION_H

#include "lua/bind/binding.h"

/* Reads the arguments of `compile` into the draft. */
void wits_read_machine(lua_State *L, wits_binding *binding);
/* Appends the sense at `index`, and its operands, to `senses`. */
void wits_read_sense(lua_State *L, wits_binding *binding, int index, wits_senses *senses);

/* Puts the core's tables of senses and tree nodes into the table at the top of the stack. */
void wits_put_kinds(lua_State *L);

#endif
