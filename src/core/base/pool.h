/* Worker threads for loops whose iterations are independent. A pool holds threads and locks, so it
 * lives on the heap, outside any world's allocator, and many worlds may share one. */
#ifndef WITS_BASE_POOL_H
#define WITS_BASE_POOL_H

#include <stdint.h>

enum { WITS_MOST_THREADS = 64 };

typedef struct wits_pool wits_pool;

/* A world's share of a pool. With no pool, or fewer than two threads, the caller does it all. */
typedef struct wits_workers {
    wits_pool *pool;
    uint32_t threads;
} wits_workers;

/* Does the iterations from `begin` up to `end`. `worker` is below the number of threads. A job must
 * not allocate, and its result must not depend on how the loop was divided. */
typedef void wits_job(void *context, uint32_t begin, uint32_t end, uint32_t worker);

/* Threads start when a loop first needs them. */
wits_pool *wits_pool_create(void);
void wits_pool_destroy(wits_pool *pool);

/* Divides `count` iterations at multiples of `grain`, and returns when all are done. While the pool
 * is busy with another loop, the caller does it all. */
void wits_workers_run(wits_workers workers, wits_job *job, void *context, uint32_t count,
                      uint32_t grain);

#endif
