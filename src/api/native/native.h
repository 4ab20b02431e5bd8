/* A world whose machines are written in C. */
#ifndef WITS_API_NATIVE_NATIVE_H
#define WITS_API_NATIVE_NATIVE_H

#include "api/api.h"
#include "api/native/roll.h"

/* What a wits_value stands for: a payload, or one of a machine's callbacks. */
typedef struct wits_holding {
    uint32_t references;
    wits_value next_free;
    wits_variant variant; /* it owns a string */
    wits_callback callback;
    wits_predicate predicate;
    void *user;
} wits_holding;

typedef struct wits_native {
    wits_api api;
    wits_pool *pool;
    wits_roll roll;
    WITS_ARRAY(wits_holding) holdings; /* by value; the first stands for none */
    wits_value free_holding;
    bool busy;
    char fault[WITS_LONGEST_MESSAGE]; /* the first that the call under way has to report */
} wits_native;

extern const wits_backend WITS_NATIVE_BACKEND;

/* holdings.c. Holding copies a string, and gives 0 when there is no memory. */
wits_value wits_hold(wits_native *native, wits_holding holding);
void wits_holding_retain(void *host, wits_value value);
void wits_holding_release(void *host, wits_value value);
void wits_holdings_release(wits_native *native);

/* callbacks.c: the core's calls to C. */
wits_world_settings wits_native_settings(wits_native *native);

/* definition.c: NULL for a name that no machine has. */
wits_machine *wits_native_machine(const wits_world *world, const char *name);

#endif
