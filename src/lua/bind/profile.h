/* Measures the time that each callback takes. */
#ifndef WITS_BIND_PROFILE_H
#define WITS_BIND_PROFILE_H

#include "core/world/world.h"

struct wits_binding;

/* The time spent in one callback of one state. */
typedef struct wits_cost {
    wits_value script;
    wits_role role;
    wits_name machine, state, action;
    uint64_t calls;
    double seconds;
} wits_cost;

/* Charges the time since `start` to a call that has returned. */
void wits_profile_call(struct wits_binding *binding, const wits_call *call, const wits_reply *reply,
                       double start);

#endif
