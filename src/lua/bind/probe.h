/* Tells the debugger what the probed agent's scripts do. */
#ifndef WITS_BIND_PROBE_H
#define WITS_BIND_PROBE_H

#include "lua/bind/binding.h"

/* The action that is called, or that a score or a claim is for; or 0. */
wits_name wits_action_of_call(const wits_binding *binding, const wits_call *call);

void wits_probe_call(wits_binding *binding, const wits_call *call);
void wits_probe_reply(wits_binding *binding, const wits_reply *reply, bool ok);
void wits_probe_reasoning(void *host, const wits_reasoning *reasoning);

#endif
