/* What every part of libwits shares: the version, status codes and the allocator. */
#ifndef WITS_BASE_H
#define WITS_BASE_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

#define WITS_VERSION "1.0.0"

typedef enum wits_status {
    WITS_OK,
    WITS_NO_MEMORY,
    WITS_INVALID,    /* an argument or a definition is wrong */
    WITS_OVER_LIMIT, /* a stated limit would be passed */
    WITS_UNREACHABLE /* no path leads there */
} wits_status;

/* The same contract as lua_Alloc: a new size of zero frees, and NULL is a refusal. */
typedef struct wits_allocator {
    void *(*resize)(void *user, void *block, size_t old_size, size_t new_size);
    void *user;
} wits_allocator;

/* An allocator on realloc and free. */
wits_allocator wits_system_allocator(void);

#ifdef __cplusplus
}
#endif

#endif
