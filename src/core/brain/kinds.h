/* What each kind of sense and tree node takes. The constructors in Lua, both decoders, the
 * builder's checks and every description of a machine go by these two tables. */
#ifndef WITS_BRAIN_KINDS_H
#define WITS_BRAIN_KINDS_H

#include "core/brain/machine.h"

typedef enum wits_parameter_type {
    WITS_PARAMETER_NONE,
    WITS_PARAMETER_TAG,
    WITS_PARAMETER_TERRAIN, /* its name, numbered as a tag is, since a reload renumbers terrains */
    WITS_PARAMETER_NAME,
    WITS_PARAMETER_FILTER,   /* a function that judges what a sense finds */
    WITS_PARAMETER_SCRIPT,   /* a function that does the work */
    WITS_PARAMETER_SENSE,    /* a tree node's */
    WITS_PARAMETER_RESOURCE, /* what is claimed, or a function that gives it */
    WITS_PARAMETER_FACTS,
    WITS_PARAMETER_FACT_NAMES,

    /* These are stored as a wits_amount. */
    WITS_PARAMETER_NUMBER,
    WITS_PARAMETER_DISTANCE,
    WITS_PARAMETER_ANGLE,
    WITS_PARAMETER_SECONDS,
    WITS_PARAMETER_MOST_SECONDS, /* follows SECONDS: the time is drawn between the two */

    /* These follow their owner in its array: one, or one or more. */
    WITS_PARAMETER_OPERAND,
    WITS_PARAMETER_OPERANDS,
    WITS_PARAMETER_CHILD,
    WITS_PARAMETER_CHILDREN
} wits_parameter_type;

typedef struct wits_parameter {
    const char *name;
    wits_parameter_type type;
    bool optional;
    size_t offset; /* of its field in a wits_sense or a wits_node */

    /* Only an amount has these. It may be from 0 to `most`, which `wanted` puts into words. */
    const char *wanted;
    double most, fallback;
} wits_parameter;

enum { WITS_MOST_PARAMETERS = 4 };

typedef struct wits_kind {
    const char *name;
    wits_parameter parameters[WITS_MOST_PARAMETERS + 1]; /* in Lua's order, up to one of no type */
    bool
        can_sleep; /* a sense says how long its answer will last; otherwise it is asked each tick */
    bool finds;    /* a sense holds when it finds an agent, so a wider search holds more often */
} wits_kind;

/* By wits_sense_kind and wits_node_kind. */
extern const wits_kind WITS_SENSE_KINDS[], WITS_NODE_KINDS[];
extern const int WITS_SENSE_KIND_COUNT, WITS_NODE_KIND_COUNT;
extern const char *const WITS_PARAMETER_TYPES[]; /* their names in Lua */

static inline bool wits_kind_takes(const wits_kind *kind, wits_parameter_type type) {
    for (const wits_parameter *parameter = kind->parameters; parameter->type; parameter++)
        if (parameter->type == type) return true;
    return false;
}

/* Where a sense or node keeps its argument for that parameter. */
static inline void *wits_argument(void *owner, const wits_parameter *parameter) {
    return (char *)owner + parameter->offset;
}

static inline wits_amount *wits_amount_of(void *owner, const wits_parameter *parameter) {
    return wits_argument(owner, parameter);
}

#endif
