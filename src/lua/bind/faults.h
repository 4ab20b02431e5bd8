/* Reports a script's failure from inside the core, where no Lua error may be raised. */
#ifndef WITS_BIND_FAULTS_H
#define WITS_BIND_FAULTS_H

#include "lua/bind/binding.h"

void wits_report_error(wits_binding *binding, uint32_t slot, wits_name state, int status);
/* Reports the call as failed, and gives false. */
bool wits_refuse_call(wits_binding *binding, const wits_call *call, const char *message);
bool wits_report_text(wits_binding *binding, uint32_t slot, wits_name state, int status,
                      const char *message);
void wits_push_hook(lua_State *L, const char *name);
/* Pops an error, for wits_raise_faults to raise with any others. */
void wits_hold_fault(lua_State *L, wits_binding *binding);
void wits_raise_faults(lua_State *L, wits_binding *binding);

#endif
