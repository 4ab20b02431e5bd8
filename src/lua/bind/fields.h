/* Keeps a script's fields on an agent from hiding its methods and settings. */
#ifndef WITS_BIND_FIELDS_H
#define WITS_BIND_FIELDS_H

#include "lua/bind/binding.h"

/* An agent's __newindex. */
int wits_assign_field(lua_State *L);
/* Copies the fields of the table at `source` to the agent on top of the stack. */
void wits_copy_fields(lua_State *L, int source);
void wits_reserve_fields(lua_State *L, int methods);
bool wits_is_reserved_field(lua_State *L, int key);

#endif
