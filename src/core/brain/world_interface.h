/* What brains need from the world. The world fills it in, so brain/ does not depend on world/. */
#ifndef WITS_BRAIN_WORLD_INTERFACE_H
#define WITS_BRAIN_WORLD_INTERFACE_H

#include "core/brain/machine.h"

typedef enum wits_verdict { WITS_REJECT, WITS_ACCEPT, WITS_GIVE_UP } wits_verdict;

/* Judges the agents that a search finds, nearest first. With no `judge`, all are accepted. */
typedef struct wits_filter {
    wits_verdict (*judge)(void *context, uint32_t slot);
    void *context;
} wits_filter;

/* A question about the agent's body or neighbours: any kind that sense.c leaves to the world. */
typedef struct wits_sense_query {
    wits_sense_kind kind;
    uint32_t slot, tag;
    float range, field_of_view;
    wits_filter filter;
    bool has_candidate;
    uint32_t candidate; /* when polling: the `slot` of the last result */
    bool is_alone;      /* a forecast covers everyone but the candidate */
    bool may_poll;      /* the mind would rather be checked in every tick than be woken */
    bool forecast_only; /* on any thread: give up, with no watch, unless a forecast settles it */
} wits_sense_query;

/* How the world will learn that an answer has changed. With no watch, the mind must ask again. */
typedef enum wits_sense_watch {
    WITS_WATCH_NONE,
    WITS_WATCH_FORECAST,
    WITS_WATCH_POLLED,
    WITS_WATCH_BOTH /* one candidate is polled, and a forecast covers everyone else */
} wits_sense_watch;

typedef struct wits_sense_result {
    bool holds;
    uint32_t slot; /* who was found, or is the only candidate; or WITS_NO_SLOT */
    wits_sense_watch watch;
} wits_sense_result;

typedef struct wits_whereabouts {
    wits_handle agent;
    wits_vector position;
} wits_whereabouts;

typedef struct wits_world_interface {
    void *context;
    wits_sense_result (*sense)(void *context, const wits_sense_query *query);
    /* Whether the agent has a watch that is polled, or whose forecast has expired. */
    bool (*has_unsure_watch)(void *context, uint32_t slot);
    /* For interrupts: takes away the body's order, gives it back, or frees it. */
    void *(*suspend_order)(void *context, uint32_t slot);
    void (*resume_order)(void *context, uint32_t slot, void *order);
    void (*discard_order)(void *context, void *order);
    void (*freeze)(void *context, uint32_t slot, bool frozen);
    /* Queues an event, taking over its payload. */
    wits_status (*post)(void *context, wits_handle agent, wits_name event, wits_value payload);
    /* Drains the queue, which may change or free any mind. */
    void (*flush)(void *context);
    wits_whereabouts (*locate)(void *context, uint32_t slot);
} wits_world_interface;

#endif
