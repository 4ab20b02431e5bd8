/* A world whose machines are written in C. */
#ifndef WITS_API_NATIVE_NATIVE_H
#define WITS_API_NATIVE_NATIVE_H

#include "api/api.h"

/* What a wits_value stands for: a payload, or one of a machine's callbacks. */
typedef struct wits_native_value {
    wits_variant variant; /* it owns a string */
    wits_callback callback;
    wits_predicate predicate;
    double (*time_to_notice)(const wits_context *context, float distance);
    wits_memory memory; /* if its awareness is not zero, the variant is its position */
    void *user;
} wits_native_value;

typedef struct wits_native {
    wits_api api;
    wits_pool *pool;
    wits_references references;
    WITS_ARRAY(wits_native_value) values; /* by value; the first stands for none */
    bool busy;
    char fault[WITS_LONGEST_MESSAGE]; /* the first fault of the call under way */
} wits_native;

extern const wits_backend WITS_NATIVE_BACKEND;

/* backend.c. The core may call back between these two. Ending drains the queue, and is false after
 * a fault that no `on_fault` took. */
void wits_native_begin_dispatch(wits_native *native);
bool wits_native_end_dispatch(wits_native *native);

/* save.c */
bool wits_native_save(wits_api *api);

/* references.c. Keeping copies a string, and gives 0 when there is no memory. */
wits_value wits_native_keep(wits_native *native, wits_native_value item);
/* Frees the strings that the core has released. */
void wits_native_collect(wits_native *native);
void wits_native_release_values(wits_native *native);

/* callbacks.c: the core's calls to C. */
wits_world_settings wits_native_settings(wits_native *native);

/* definition.c: NULL for a name that no machine has. */
wits_machine *wits_native_machine(const wits_world *world, const char *name);

#endif
