/* Blocks and growing arrays on a caller's allocator. */
#ifndef WITS_BASE_MEMORY_H
#define WITS_BASE_MEMORY_H

#include <stdbool.h>
#include <stdint.h>

#include "wits/base.h"

/* An allocator on realloc and free. */
wits_allocator wits_system_allocator(void);

/* A zeroed block, or NULL. */
void *wits_allocate(const wits_allocator *allocator, size_t size);
void wits_free(const wits_allocator *allocator, void *block, size_t size);

/* NULL when there is no memory. */
char *wits_copy_text(const wits_allocator *allocator, const char *text);
void wits_free_text(const wits_allocator *allocator, const char *text);

/* The next capacity of an array. Long ones have an item for each agent, so they grow by only a
 * sixteenth. */
static inline size_t wits_roomier(size_t capacity) {
    return capacity + (capacity < 512 ? capacity / 2 : capacity < 4096 ? 256 : capacity / 16);
}

/* Makes room for `needed` items in the array whose pointer is at `items`, and zeroes the new ones.
 * A refusal leaves the array as it was. */
bool wits_grow(const wits_allocator *allocator, void *items, uint32_t *capacity, size_t needed,
               size_t item_size);

/* Lengthens `columns` arrays of equal size that lie one after another in a block, and zeroes their
 * new ends. Sizes are of one array, in bytes. Returns the block, which may have moved; or NULL
 * without memory, and the old one is as it was. */
void *wits_grow_columns(const wits_allocator *allocator, void *block, size_t columns,
                        size_t old_size, size_t new_size);

/* Has the processor start loading the first few cache lines of a block. */
static inline void wits_fetch(const void *block) {
    for (size_t offset = 0; offset < 192; offset += 64)
        __builtin_prefetch((const char *)block + offset);
    __asm__ volatile(""); /* or GCC takes the caller for a function with no effect, and drops it */
}

#define WITS_ARRAY(type)                                                                           \
    struct {                                                                                       \
        type *items;                                                                               \
        uint32_t count, capacity;                                                                  \
    }

#define WITS_ITEM_SIZE(array) sizeof(*(array)->items) /* NOLINT(bugprone-sizeof-expression) */

#define WITS_RESERVE(allocator, array, needed)                                                     \
    ((needed) <= (array)->capacity ||                                                              \
     wits_grow(allocator, &(array)->items, &(array)->capacity, needed, WITS_ITEM_SIZE(array)))

/* False when there is no memory for the item. */
#define WITS_PUSH(allocator, array, ...)                                                           \
    (WITS_RESERVE(allocator, array, (size_t)(array)->count + 1) &&                                 \
     ((array)->items[(array)->count++] = (__VA_ARGS__), true))

#define WITS_RELEASE(allocator, array)                                                             \
    (wits_free(allocator, (array)->items, (array)->capacity * WITS_ITEM_SIZE(array)),              \
     (array)->items = NULL, (array)->count = (array)->capacity = 0)

#define WITS_COUNT(array) (sizeof(array) / sizeof((array)[0]))

#endif
