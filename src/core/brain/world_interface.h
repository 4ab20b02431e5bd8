/* What brains need from the world around them, which fills it in. */
#ifndef WITS_BRAIN_WORLD_INTERFACE_H
#define WITS_BRAIN_WORLD_INTERFACE_H

#include "core/brain/machine.h"

typedef enum wits_verdict { WITS_REJECT, WITS_ACCEPT, WITS_GIVE_UP } wits_verdict;

/* Judges the agents that a search finds, nearest first. With no `judge`, all are accepted. */
typedef struct wits_filter {
    wits_verdict (*judge)(void *context, uint32_t slot);
    void *context;
} wits_filter;

/* A sense of the body: any kind up to WITS_SENSE_BLOCKED. */
typedef struct wits_sense_query {
    wits_sense_kind kind;
    uint32_t slot, tag;
    float range, field_of_view;
    wits_filter filter;
    bool delegable; /* the world may keep watch in the mind's stead, and stir it at a change */
} wits_sense_query;

typedef struct wits_sense_result {
    bool holds;
    uint32_t slot;   /* who was found, or WITS_NO_SLOT */
    wits_ticks calm; /* how many more ticks `holds` is sure to stay as it is */
    bool delegated;
} wits_sense_result;

typedef struct wits_world_interface {
    void *world;
    wits_sense_result (*look)(void *world, const wits_sense_query *look);
    /* Sets the body's order aside, puts one back, or forgets one. */
    void *(*shelve)(void *world, uint32_t slot);
    void (*unshelve)(void *world, uint32_t slot, void *order);
    void (*discard)(void *world, void *order);
    void (*freeze)(void *world, uint32_t slot, bool frozen);
    /* Queues an event, taking over its payload. */
    wits_status (*post)(void *world, wits_handle agent, wits_name event, wits_value payload);
    /* Drains the queue, which may change or free any mind. */
    void (*flush)(void *world);
} wits_world_interface;

#endif
