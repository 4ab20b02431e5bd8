/* What users ask of a world, checked here for both front ends: spawns, events and switches. */
#ifndef WITS_WORLD_REQUESTS_H
#define WITS_WORLD_REQUESTS_H

#include "core/world/body.h"

typedef struct wits_spawn_request {
    wits_body_settings settings;
    wits_machine *machine; /* may be NULL */
    wits_name state;       /* 0 for the initial one */
    const wits_tag *tags;
    uint32_t tag_count;
    const char *name; /* may be NULL */
    size_t name_length;
} wits_spawn_request;

/* Refuses whatever would run a script, once spawns, edits and transitions have caused one another
 * for too long. */
bool wits_world_check_loop_guard(const wits_world *world, wits_error *error);
/* Makes room for one more agent, and gives the slot that it will have. */
bool wits_world_reserve(wits_world *world, bool has_brain, uint32_t *slot, wits_error *error);
/* Follows wits_world_reserve, and queues the first `enter`. False when there is no memory. */
bool wits_world_spawn(wits_world *world, const wits_spawn_request *spawn);

/* In these two, `name` is the number of `text`, or 0 if the world has not met it. */
bool wits_world_check_state(const wits_world *world, wits_machine *machine, wits_name name,
                            const char *text, wits_error *error);
bool wits_world_check_event(const wits_world *world, uint32_t slot, wits_name name,
                            const char *text, wits_error *error);
bool wits_world_check_brain(const wits_world *world, uint32_t slot, wits_error *error);
/* Takes the status of posting an event, a broadcast or a timer. */
bool wits_world_check_posted(const wits_world *world, wits_status status, wits_error *error);

#endif
