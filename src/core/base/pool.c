#include "core/base/pool.h"

#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>

#include "core/base/os.h"

enum {
    SHARES_PER_THREAD = 8,   /* several, so that a slow thread holds nobody up for long */
    POLLS_BEFORE_SLEEP = 400 /* a tick's loops follow each other sooner than a sleeper wakes */
};

/* The caller moves a helper from IDLE to INVITED and back; the helper, from INVITED to WORKING to
 * IDLE. So a loop waits only for helpers that joined it, never for one to wake up. */
typedef enum helper_state { IDLE, INVITED, WORKING, EXITING } helper_state;

typedef struct helper {
    wits_pool *pool;
    wits_thread thread;
    wits_condvar woken;
    _Atomic helper_state state;
    uint32_t worker;
} helper;

typedef struct loop {
    wits_job *job;
    void *context;
    uint64_t count, share;
} loop;

struct wits_pool {
    atomic_bool busy;
    loop loop;
    _Atomic uint64_t next; /* the first iteration that nobody has taken */
    wits_mutex lock;       /* held to go to sleep and to wake a sleeper */
    wits_condvar finished;
    uint32_t started;
    helper helpers[WITS_MOST_THREADS - 1];
};

static void work(wits_pool *pool, uint32_t worker) {
    loop loop = pool->loop;
    for (;;) {
        uint64_t begin = atomic_fetch_add(&pool->next, loop.share), end = begin + loop.share;
        if (begin >= loop.count) return;
        if (end > loop.count) end = loop.count;
        loop.job(loop.context, (uint32_t)begin, (uint32_t)end, worker);
    }
}

static void wait_while(helper *helper, helper_state state, wits_condvar *changed) {
    for (int poll = 0; poll < POLLS_BEFORE_SLEEP; poll++) {
        if (helper->state != state) return;
        wits_thread_yield();
    }
    wits_mutex_lock(&helper->pool->lock);
    while (helper->state == state) wits_condvar_wait(changed, &helper->pool->lock);
    wits_mutex_unlock(&helper->pool->lock);
}

static void set_and_wake(helper *helper, helper_state state, wits_condvar *changed) {
    wits_mutex_lock(&helper->pool->lock);
    helper->state = state;
    wits_mutex_unlock(&helper->pool->lock);
    wits_condvar_signal(changed);
}

static bool try_change(helper *helper, helper_state from, helper_state to) {
    return atomic_compare_exchange_strong(&helper->state, &from, to);
}

static void *helper_main(void *argument) {
    helper *helper = argument;
    while (helper->state != EXITING) {
        wait_while(helper, IDLE, &helper->woken);
        if (!try_change(helper, INVITED, WORKING)) continue;
        work(helper->pool, helper->worker);
        set_and_wake(helper, IDLE, &helper->pool->finished);
    }
    return NULL;
}

static bool start_helper(wits_pool *pool) {
    helper *helper = &pool->helpers[pool->started];
    helper->pool = pool;
    helper->worker = pool->started + 1;
    wits_condvar_init(&helper->woken);
    bool started = wits_thread_start(&helper->thread, helper_main, helper);
    if (started) pool->started++;
    else wits_condvar_destroy(&helper->woken);
    return started;
}

static void run_in_parallel(wits_pool *pool, loop loop, uint32_t helpers) {
    while (pool->started < helpers) {
        if (!start_helper(pool)) helpers = pool->started;
    }
    pool->loop = loop;
    pool->next = 0;
    helper *end = pool->helpers + helpers;
    for (helper *each = pool->helpers; each < end; each++)
        set_and_wake(each, INVITED, &each->woken);
    work(pool, 0);
    for (helper *each = pool->helpers; each < end; each++) {
        if (!try_change(each, INVITED, IDLE)) wait_while(each, WORKING, &pool->finished);
    }
}

wits_pool *wits_pool_create(void) {
    wits_pool *pool = calloc(1, sizeof *pool);
    if (!pool) return NULL;
    wits_mutex_init(&pool->lock);
    wits_condvar_init(&pool->finished);
    return pool;
}

void wits_pool_destroy(wits_pool *pool) {
    if (!pool) return;
    for (helper *each = pool->helpers; each < pool->helpers + pool->started; each++) {
        set_and_wake(each, EXITING, &each->woken);
        wits_thread_join(each->thread);
        wits_condvar_destroy(&each->woken);
    }
    wits_condvar_destroy(&pool->finished);
    wits_mutex_destroy(&pool->lock);
    free(pool);
}

void wits_workers_run(wits_workers workers, wits_job *job, void *context, uint32_t count,
                      uint32_t grain) {
    if (count == 0) return;
    if (grain == 0) grain = 1;
    uint32_t grains = (count - 1) / grain + 1;
    uint32_t threads = workers.threads < WITS_MOST_THREADS ? workers.threads : WITS_MOST_THREADS;
    if (threads > grains) threads = grains;

    if (!workers.pool || threads < 2 || atomic_exchange(&workers.pool->busy, true)) {
        job(context, 0, count, 0);
        return;
    }
    uint64_t share = (uint64_t)grain * ((grains - 1) / (threads * SHARES_PER_THREAD) + 1);
    run_in_parallel(workers.pool, (loop){job, context, count, share}, threads - 1);
    workers.pool->busy = false;
}
