/* Hashes a mind, as part of the world's hash. */
#ifndef WITS_BRAIN_HASH_H
#define WITS_BRAIN_HASH_H

#include "core/brain/brain.h"

typedef enum wits_payload_kind {
    WITS_PAYLOAD_OF_STATE,
    WITS_PAYLOAD_FINDING,
    WITS_PAYLOAD_REMEMBERED, /* by a history state */
    WITS_PAYLOAD_OF_TIMER,
    WITS_PAYLOAD_OF_EVENT
} wits_payload_kind;

/* A value that the core holds for an agent. Only the host can hash it. */
typedef struct wits_payload {
    wits_payload_kind kind;
    wits_name name;  /* of the state or event */
    uint32_t number; /* tells apart those of one kind and name */
    wits_value value;
} wits_payload;

typedef struct wits_payload_visitor {
    void (*visit)(void *context, const wits_payload *payload);
    void *context;
} wits_payload_visitor;

static inline void wits_visit_payload(const wits_payload_visitor *visitor, wits_payload payload) {
    if (payload.value) visitor->visit(visitor->context, &payload);
}

/* Leaves out payloads and suspended orders, which the next two functions give. */
uint64_t wits_mind_hash(const wits_mind *mind, uint64_t hash);
void wits_mind_each_payload(const wits_mind *mind, const wits_payload_visitor *visitor);
/* The order that an interrupt suspended, which may be NULL. False past the last suspension. */
bool wits_mind_suspended_order(const wits_mind *mind, uint32_t suspension, const void **order);

#endif
