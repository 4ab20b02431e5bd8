/* The library's Lua half, as text. pack.sh writes the C that defines it. */
#ifndef WITS_EMBED_MODULES_H
#define WITS_EMBED_MODULES_H

#include <stddef.h>

typedef struct wits_packed_module {
    const char *name;  /* as `require` has it */
    const char *chunk; /* as messages have it */
    const unsigned char *text;
    size_t length;
} wits_packed_module;

/* The last has no name. */
extern const wits_packed_module wits_packed_modules[];

#endif
