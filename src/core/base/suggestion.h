/* Finds the known name that a misspelt one most likely meant. */
#ifndef WITS_BASE_SUGGESTION_H
#define WITS_BASE_SUGGESTION_H

#include <stddef.h>

/* Start with only `given` set, and offer each known name in any order. */
typedef struct wits_suggestion {
    const char *given;
    const char *best; /* NULL while nothing is near enough */
    size_t distance;
} wits_suggestion;

void wits_suggestion_offer(wits_suggestion *suggestion, const char *known);

#endif
