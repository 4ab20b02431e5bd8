/* A body's own copy of a path. Few bodies need one at any moment, so copies are passed on through a
 * pool, and a steady tick allocates none. */
#ifndef WITS_MOTION_BODY_PATH_H
#define WITS_MOTION_BODY_PATH_H

#include "core/nav/paths.h"

/* What the last point of a path is. */
typedef enum wits_path_ending {
    WITS_ENDS_AT_TARGET,
    WITS_ENDS_AT_SPOT, /* a stand-in for a target that the body cannot stand on */
    WITS_ENDS_SHORT,   /* as near as a partial path gets */
    WITS_ENDS_OPEN     /* only the end of one stretch: the body asks for the next */
} wits_path_ending;

typedef struct wits_body_path {
    union {
        struct {
            uint32_t count, next;
        };
        struct wits_body_path *next_spare;
    };
    uint8_t size_class;
    uint8_t ending;       /* a wits_path_ending */
    bool has_links;       /* then an id for each point follows the points */
    wits_vector points[]; /* the corners, and then the end */
} wits_body_path;

enum { WITS_SMALLEST_PATH = 8, WITS_PATH_SIZE_CLASSES = 28 }; /* each is twice the last */

typedef struct wits_path_pool {
    wits_body_path *spares[WITS_PATH_SIZE_CLASSES];
    uint32_t made[WITS_PATH_SIZE_CLASSES];
} wits_path_pool;

/* The copy goes on from the path's own end to `end`, if they differ. NULL without memory. */
wits_body_path *wits_path_pool_copy(wits_path_pool *pool, const wits_allocator *allocator,
                                    const wits_path *found, wits_vector end,
                                    wits_path_ending ending);
/* The path may be NULL. */
void wits_path_pool_return(wits_path_pool *pool, wits_body_path *path);
/* Every path must have been returned. */
void wits_path_pool_release(wits_path_pool *pool, const wits_allocator *allocator);

/* The id of the link that leads on from a point, or 0. */
static inline uint32_t wits_link_after(const wits_body_path *path, uint32_t index) {
    return path->has_links ? ((const uint32_t *)(path->points + path->count))[index] : 0;
}

#endif
