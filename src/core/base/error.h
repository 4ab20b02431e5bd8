/* Why the core refused something. It holds the facts, and each front end words them in its own
 * way: the C API names a descriptor's member, and Lua names a key and the script's line.
 *
 * A function that takes a `wits_error *` fills it in only when it returns false. */
#ifndef WITS_BASE_ERROR_H
#define WITS_BASE_ERROR_H

#include <stdbool.h>

#include "wits/base.h"

typedef enum wits_error_kind {
    WITS_ERROR_TEXT,  /* `text` is the whole message */
    WITS_ERROR_VALUE, /* `field` must be `wanted`, not `value` */
    WITS_ERROR_LIMIT  /* past the limit of `value` `wanted`, which the option `field` sets */
} wits_error_kind;

typedef struct wits_error {
    wits_error_kind kind;
    wits_status status;
    const char *field;  /* as scripts spell it; NULL for a limit that no option sets */
    const char *member; /* the same field, as a C descriptor spells it */
    const char *wanted;
    double value;
    char text[512];
} wits_error;

/* These all return false, so that a check can end with `|| wits_fail(...)`. */
__attribute__((format(printf, 3, 4))) bool wits_fail(wits_error *error, wits_status status,
                                                     const char *format, ...);
bool wits_fail_memory(wits_error *error);
bool wits_fail_value(wits_error *error, const char *field, const char *wanted, double value);
bool wits_fail_limit(wits_error *error, const char *option, const char *things, double limit);

#endif
