/* An agent's place in the per-field arrays. Slots are reused and ids never are, so a handle that
 * outlives its agent finds another id in the slot. */
#ifndef WITS_BASE_HANDLE_H
#define WITS_BASE_HANDLE_H

#include <stdint.h>

#define WITS_NO_SLOT UINT32_MAX

typedef struct wits_handle {
    uint32_t slot;
    uint32_t id; /* 0 is nobody */
} wits_handle;

#endif
