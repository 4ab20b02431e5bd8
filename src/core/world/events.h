/* The world's queue of events, and delayed events. */
#ifndef WITS_WORLD_EVENTS_H
#define WITS_WORLD_EVENTS_H

#include "core/brain/machine.h"
#include "core/world/timers.h"

typedef struct wits_world wits_world;

typedef enum wits_event_kind {
    WITS_EVENT_FIRED,
    WITS_EVENT_BROADCAST, /* skips an agent that does not expect it */
    WITS_EVENT_SWITCH,
    WITS_EVENT_START,
    WITS_EVENT_STOP,
    WITS_EVENT_EDIT,   /* of the machine whose index is in the agent's slot */
    WITS_EVENT_RELOAD, /* an edit that also resumes the machine's faulted agents */
    WITS_EVENT_UNPARK
} wits_event_kind;

typedef struct wits_event {
    wits_handle agent;
    wits_value payload;
    wits_name name;
    uint16_t chain_length;
    wits_event_kind kind;
} wits_event;

/* Whether this one entry stands for a broadcast to each of world->audience. */
static inline bool wits_is_shared_broadcast(wits_event event) {
    return event.kind == WITS_EVENT_BROADCAST && event.agent.id == 0;
}

/* Each of these takes over the payload, whatever it returns. */
wits_status wits_world_post(wits_world *world, wits_event event);
/* Queues the event for the whole audience or, when refused, for nobody. Despawned agents are
 * skipped. */
wits_status wits_world_broadcast(wits_world *world, wits_name name, wits_value payload,
                                 const wits_handle *audience, uint32_t count);
wits_status wits_world_post_later(wits_world *world, wits_event event, wits_ticks delay,
                                  wits_timer_id *timer_id);
bool wits_world_cancel(wits_world *world, wits_timer_id timer_id);
void wits_world_cancel_all(wits_world *world, uint32_t slot);
/* Takes over a compiled machine, and queues it to replace the latest one of that index. */
wits_status wits_world_replace_machine(wits_world *world, uint32_t index, wits_machine *machine,
                                       bool resume);
void wits_world_deliver_timers(wits_world *world);
void wits_world_drain(wits_world *world);

#endif
