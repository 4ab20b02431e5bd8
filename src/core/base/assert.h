/* Checks the core's own invariants, never a caller's input. It is off unless WITS_DEBUG is defined,
 * as it is under `make sanitize`, so a condition must have no side effects. */
#ifndef WITS_BASE_ASSERT_H
#define WITS_BASE_ASSERT_H

#ifdef WITS_DEBUG
#undef NDEBUG
#include <assert.h>
#define WITS_ASSERT(condition) assert(condition)
#else
#define WITS_ASSERT(condition) ((void)sizeof(!(condition)))
#endif

#endif
