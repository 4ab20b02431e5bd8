#include "core/base/memory.h"

#include <stdlib.h>
#include <string.h>

static void *resize_on_heap(void *user, void *block, size_t old_size, size_t new_size) {
    (void)user, (void)old_size;
    if (new_size > 0) return realloc(block, new_size);
    free(block);
    return NULL;
}

wits_allocator wits_system_allocator(void) {
    return (wits_allocator){.resize = resize_on_heap};
}

void *wits_allocate(const wits_allocator *allocator, size_t size) {
    void *block = allocator->resize(allocator->user, NULL, 0, size);
    return block ? memset(block, 0, size) : NULL;
}

void wits_free(const wits_allocator *allocator, void *block, size_t size) {
    if (block) allocator->resize(allocator->user, block, size, 0);
}

char *wits_copy_text(const wits_allocator *allocator, const char *text) {
    size_t size = strlen(text) + 1;
    char *copy = wits_allocate(allocator, size);
    return copy ? memcpy(copy, text, size) : NULL;
}

void wits_free_text(const wits_allocator *allocator, const char *text) {
    if (text) wits_free(allocator, (void *)text, strlen(text) + 1);
}

bool wits_grow(const wits_allocator *allocator, void *items, uint32_t *capacity, size_t needed,
               size_t item_size) {
    if (needed <= *capacity) return true;
    if (needed > UINT32_MAX / 2) return false;
    size_t roomy = wits_roomier(*capacity);
    if (roomy < needed) roomy = needed;

    /* Copied rather than cast, since the caller's pointer has a type of its own. */
    char *block;
    memcpy(&block, items, sizeof block);
    size_t old_size = *capacity * item_size, new_size = roomy * item_size;
    block = allocator->resize(allocator->user, block, old_size, new_size);
    if (!block) return false;
    memset(block + old_size, 0, new_size - old_size);
    memcpy(items, &block, sizeof block);
    *capacity = (uint32_t)roomy;
    return true;
}

void *wits_grow_columns(const wits_allocator *allocator, void *block, size_t columns,
                        size_t old_size, size_t new_size) {
    char *grown = allocator->resize(allocator->user, block, columns * old_size, columns * new_size);
    for (size_t column = columns; grown && column-- > 0;) {
        memmove(grown + column * new_size, grown + column * old_size, old_size);
        memset(grown + column * new_size + old_size, 0, new_size - old_size);
    }
    return grown;
}
