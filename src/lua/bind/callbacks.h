/* The core's calls to scripts. A function that gives false has reported a fault. */
#ifndef WITS_BIND_CALLBACKS_H
#define WITS_BIND_CALLBACKS_H

#include "lua/bind/binding.h"

wits_world_settings wits_host_settings(wits_binding *binding);

bool wits_call_script(void *host, const wits_call *call, wits_reply *reply);
int wits_push_arguments(lua_State *L, const wits_call *call);
/* The agent or memory that a filter or a `notice` is asked about. */
void wits_push_judged(lua_State *L, const wits_call *call);
/* Pops the two results of a call into the reply, or else the two strings of its failure. */
bool wits_finish_call(wits_binding *binding, const wits_call *call, wits_reply *reply, int status);
bool wits_keep_result(wits_binding *binding, const wits_call *call, int index, wits_value *value);
/* Protects a function that may allocate or run a metamethod. It gets the binding and `decoded` as
 * light userdata, the call's first result and its payload. It may return a complaint. */
bool wits_decode_result(wits_binding *binding, const wits_call *call, lua_CFunction decode,
                        void *decoded);
/* claims.c and facts.c. Both leave the call's two results on the stack. */
bool wits_read_resource(wits_binding *binding, const wits_call *call, wits_reply *reply);
bool wits_read_facts(wits_binding *binding, const wits_call *call, wits_reply *reply);

/* For the roles from WITS_ROLE_RUN on. */
bool wits_call_coroutine(wits_binding *binding, const wits_call *call, wits_reply *reply);
extern const char *const WITS_ROLE_NAMES[];

#endif
