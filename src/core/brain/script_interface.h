/* How brains reach the author's code, without knowing what language it is in. */
#ifndef WITS_BRAIN_SCRIPT_INTERFACE_H
#define WITS_BRAIN_SCRIPT_INTERFACE_H

#include <stdbool.h>

#include "core/base/handle.h"
#include "core/base/references.h"
#include "core/base/ticks.h"
#include "core/brain/planner.h"
#include "core/brain/resource.h"

/* A state's, event's or action's name, as the world numbered it. 0 is none. */
typedef uint16_t wits_name;

typedef enum wits_role {
    WITS_ROLE_ENTER,
    WITS_ROLE_EXIT,
    WITS_ROLE_STAY,
    WITS_ROLE_ACT,
    WITS_ROLE_REASON,   /* replies with an event and a value */
    WITS_ROLE_GUARD,    /* replies yes or no */
    WITS_ROLE_ACTION,   /* of an edge */
    WITS_ROLE_SENSE,    /* replies yes or no, and with a value */
    WITS_ROLE_FILTER,   /* replies yes or no, of `other`, or of the memory that is its payload */
    WITS_ROLE_NOTICE,   /* replies as AMOUNT does, of `other` at `distance` */
    WITS_ROLE_AMOUNT,   /* replies with a number that is not negative */
    WITS_ROLE_SCORE,    /* replies with a number */
    WITS_ROLE_RESOURCE, /* replies with a resource and its value; the script may be that value */
    WITS_ROLE_FACTS,    /* replies with those of the facts that its payload names which are true */
    WITS_ROLE_RUN,      /* a coroutine that ends as REASON does */
    WITS_ROLE_LEAF,     /* a coroutine that ends with yes or no: a tree's action */
    WITS_ROLE_CLOSE     /* abandons a coroutine */
} wits_role;

typedef struct wits_call {
    wits_role role;
    uint32_t slot;
    wits_value script; /* the coroutine itself, when resuming or closing one */
    wits_value payload;
    wits_name state;
    wits_name leaf; /* where ENTER came from, or where EXIT goes */
    wits_name event;
    bool resumes, timed_out;
    uint16_t state_index;
    union {
        uint32_t other; /* a slot */
        uint32_t part;  /* of the state, with which a coroutine's claims end: see wits_scope */
    };
    float distance;
    double dt;
} wits_call;

typedef struct wits_awaited_sense wits_awaited_sense;

/* A suspended coroutine resumes at the event, when the sense holds, or else after the ticks. */
typedef struct wits_wait {
    wits_ticks ticks;
    wits_name event;
    wits_awaited_sense *awaited;
} wits_wait;

typedef struct wits_reply {
    bool yes, suspended;
    wits_name event;
    wits_value value; /* the coroutine, when it has just been suspended for the first time */
    double number;
    union {
        wits_wait wait;
        wits_resource resource;
        wits_situation facts;
    };
} wits_reply;

typedef enum wits_trace_kind {
    WITS_TRACE_TRANSITION,
    WITS_TRACE_START,   /* the first entry */
    WITS_TRACE_HANDLED, /* by an edge that leads nowhere, or by a coroutine that awaited it */
    WITS_TRACE_IGNORED,
    WITS_TRACE_REFUSED, /* by guards */
    WITS_TRACE_DESPAWN,
    WITS_TRACE_RESTART, /* by new code */
    WITS_TRACE_REMOVED, /* the state went with the old code */
    WITS_TRACE_RESUME,  /* after a fault */
    WITS_TRACE_ACTION,  /* a tree's action starts, and then ends in one of the next three ways */
    WITS_TRACE_SUCCESS,
    WITS_TRACE_FAILURE,
    WITS_TRACE_ABORT
} wits_trace_kind;

/* Something that a mind has done, for tracers and `on_transition`. */
typedef struct wits_trace_record {
    wits_trace_kind kind;
    uint32_t slot;
    wits_name state, from, to, event, action;
    uint16_t edge; /* counted from 1 through the machine's edges, or 0 */
    /* Counted from 1 through the state's tree: the action, and the node that aborted it. That is
     * the one that takes over, or one above it that has ended; 0 when the state is left. */
    uint32_t node, cause;
} wits_trace_record;

/* What came of a sense, an edge, a claim or a plan. A plan is REFUSED when its steps conflict, and
 * ALREADY_THERE when the facts meet its goal. */
typedef enum wits_probe_result {
    WITS_PROBE_FAILS,
    WITS_PROBE_HOLDS, /* an edge is chosen */
    WITS_PROBE_REFUSED,
    WITS_PROBE_ALREADY_THERE,
    WITS_PROBE_PERCEIVES /* the sense is a perception's, and `elapsed` counts those in view */
} wits_probe_result;

/* One check that the probed agent made: of a sense, of a tree node, or else of an edge. */
typedef struct wits_reasoning {
    uint32_t slot;
    wits_probe_result outcome;
    const struct wits_sense *sense;
    double amount, elapsed; /* its range; or its seconds, and how many have gone by */
    wits_value finding;
    uint16_t edge; /* as in wits_trace_record */
    const struct wits_node *node;
    uint16_t state; /* whose tree has the node */
    const wits_plan *plan;
} wits_reasoning;

/* A memory as it stands in this tick. */
typedef struct wits_recalled {
    wits_memory memory;
    wits_value agent; /* borrowed; 0 if the memory is nameless */
    float distance;   /* when it was seen */
} wits_recalled;

typedef struct wits_scripts {
    void *host;
    /* False when the script failed, which the host has then reported. */
    bool (*call)(void *host, const wits_call *call, wits_reply *reply);
    /* False when the host's own listener failed, which it has then reported. */
    bool (*on_trace)(void *host, const wits_trace_record *record);
    /* Reports a fault that the core found. */
    void (*fault)(void *host, uint32_t slot, wits_name state, const char *message);
    /* Both give 0 when the host cannot allocate. */
    wits_value (*agent_value)(void *host, uint32_t slot);
    wits_value (*memory_value)(void *host, const wits_recalled *recalled);
    wits_references *references;
    /* Called only for the agent that brains->probed names. */
    void (*probe)(void *host, const wits_reasoning *reasoning);
} wits_scripts;

static inline wits_value wits_retain(const wits_scripts *scripts, wits_value value) {
    if (value) wits_references_retain(scripts->references, value);
    return value;
}

static inline void wits_release(const wits_scripts *scripts, wits_value value) {
    if (value) wits_references_release(scripts->references, value);
}

#endif
