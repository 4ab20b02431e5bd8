#include "core/motion/body_path.h"

#include <string.h>

static size_t size_of(uint32_t size_class) {
    return sizeof(wits_body_path) + (WITS_SMALLEST_PATH * sizeof(wits_vector) << size_class);
}

void wits_path_pool_return(wits_path_pool *pool, wits_body_path *path) {
    if (!path) return;
    path->next_spare = pool->spares[path->size_class];
    pool->spares[path->size_class] = path;
}

/* Makes more than one, so that a demand that wavers soon stops reaching new peaks. */
static void make_spares(wits_path_pool *pool, const wits_allocator *allocator, uint8_t size_class) {
    enum { MOST_AT_ONCE = 256 };
    uint32_t wanted = 1 + pool->made[size_class] / 4;
    for (uint32_t i = 0; i < wanted && i < MOST_AT_ONCE; i++) {
        wits_body_path *path = wits_allocate(allocator, size_of(size_class));
        if (!path) return;
        path->size_class = size_class;
        pool->made[size_class]++;
        wits_path_pool_return(pool, path);
    }
}

static wits_body_path *take(wits_path_pool *pool, const wits_allocator *allocator, size_t bytes) {
    uint8_t size_class = 0;
    while (size_of(size_class) < sizeof(wits_body_path) + bytes) size_class++;
    if (!pool->spares[size_class]) make_spares(pool, allocator, size_class);
    wits_body_path *path = pool->spares[size_class];
    if (path) pool->spares[size_class] = path->next_spare;
    return path;
}

wits_body_path *wits_path_pool_copy(wits_path_pool *pool, const wits_allocator *allocator,
                                    const wits_path *found, wits_vector end,
                                    wits_path_ending ending) {
    bool has_links = false;
    for (uint32_t i = 0; found->links && i < found->count; i++) has_links |= found->links[i] != 0;
    uint32_t own = found->count + !wits_same(found->points[found->count - 1], found->end);
    uint32_t count = own + !wits_same(found->end, end);
    wits_body_path *path =
        take(pool, allocator, count * (sizeof(wits_vector) + has_links * sizeof(uint32_t)));
    if (!path) return NULL;
    path->count = count, path->next = 0;
    path->ending = (uint8_t)ending, path->has_links = has_links;
    memcpy(path->points, found->points, found->count * sizeof(wits_vector));
    path->points[own - 1] = found->end;
    path->points[count - 1] = end;
    if (has_links) {
        uint32_t *links = (uint32_t *)(path->points + count);
        memcpy(links, found->links, found->count * sizeof *links);
        links[own - 1] = links[count - 1] = 0;
    }
    return path;
}

void wits_path_pool_release(wits_path_pool *pool, const wits_allocator *allocator) {
    for (uint32_t size_class = 0; size_class < WITS_PATH_SIZE_CLASSES; size_class++)
        while (pool->spares[size_class]) {
            wits_body_path *path = pool->spares[size_class];
            pool->spares[size_class] = path->next_spare;
            wits_free(allocator, path, size_of(size_class));
        }
}
