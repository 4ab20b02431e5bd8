/* Checks that sending an event and changing state share. */
#ifndef WITS_BIND_EVENTS_H
#define WITS_BIND_EVENTS_H

#include "lua/bind/binding.h"

void wits_check_loop_guard(lua_State *L, const wits_world *world);
wits_mind *wits_check_mind(lua_State *L, const wits_binding *binding, uint32_t slot);
wits_name wits_check_state(lua_State *L, wits_binding *binding, int index, wits_machine *machine);
/* Reads a list of agents, a tag or nil. The result lasts as that of wits_push_tagged does. */
const wits_handle *wits_push_audience(lua_State *L, wits_binding *binding, int index,
                                      uint32_t *count);
/* Pushes a timer that is spent, for the caller to give an id. */
wits_timer_id *wits_push_timer(lua_State *L);

#endif
