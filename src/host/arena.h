/* One block of address space that never moves and holds a whole run, its own bookkeeping too, so
 * that a snapshot is a copy of bytes. */
#ifndef WITS_HOST_ARENA_H
#define WITS_HOST_ARENA_H

#include <stddef.h>

typedef struct wits_arena wits_arena;

/* Reserves addresses for up to `size` bytes; memory is taken only as it is used. */
wits_arena *wits_arena_create(size_t size);
void wits_arena_destroy(wits_arena *arena);

/* A lua_Alloc whose `user` is the arena. Shrinking never fails. */
void *wits_arena_resize(void *user, void *block, size_t old_size, size_t new_size);

/* The most bytes that there may be in live blocks. */
void wits_arena_set_limit(wits_arena *arena, size_t limit);

/* Writes a snapshot if it fits in `capacity`, and returns its size in any case. */
size_t wits_arena_save(const wits_arena *arena, void *snapshot, size_t capacity);
/* Works whatever state the arena was left in. */
void wits_arena_restore(wits_arena *arena, const void *snapshot, size_t size);

#endif
