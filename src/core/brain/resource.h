/* What can be claimed: an agent, a cell or a name. */
#ifndef WITS_BRAIN_RESOURCE_H
#define WITS_BRAIN_RESOURCE_H

#include <stdbool.h>

#include "core/base/handle.h"

typedef enum wits_resource_kind {
    WITS_RESOURCE_NONE,
    WITS_RESOURCE_AGENT,
    WITS_RESOURCE_CELL,
    WITS_RESOURCE_NAME
} wits_resource_kind;

typedef struct wits_resource {
    wits_resource_kind kind;
    union {
        wits_handle agent;
        struct {
            int32_t column, row;
        } cell;
        uint32_t name;     /* numbered among the world's tags */
        uint32_t words[2]; /* any of those, for comparing */
    };
} wits_resource;

static inline wits_resource wits_agent_resource(wits_handle agent) {
    return (wits_resource){WITS_RESOURCE_AGENT, .agent = agent};
}

static inline wits_resource wits_cell_resource(int32_t column, int32_t row) {
    return (wits_resource){WITS_RESOURCE_CELL, .cell = {column, row}};
}

static inline wits_resource wits_named_resource(uint32_t name) {
    return (wits_resource){WITS_RESOURCE_NAME, .words = {name, 0}};
}

static inline bool wits_same_resource(wits_resource a, wits_resource b) {
    return a.kind == b.kind && a.words[0] == b.words[0] && a.words[1] == b.words[1];
}

#endif
