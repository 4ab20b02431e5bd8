#include "core/base/pool.h"

#include <sched.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>

#include "core/base/thread.h"

enum {
    SHARES_PER_THREAD = 8,   /* several, so that a slow thread holds nobody up for long */
    POLLS_BEFORE_SLEEP = 400 /* a tick's loops follow each other sooner than a sleeper wakes */
};

/* The caller moves a helper from IDLE to INVITED and back; the helper, from INVITED to WORKING to
 * IDLE. So a loop waits only for helpers that joined it, never for one to wake up. */
typedef enum helper_state { IDLE, INVITED, WORKING, DISMISSED } helper_state;

typedef struct helper {
    wits_pool *pool;
    pthread_t thread;
    pthread_cond_t called;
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
    pthread_mutex_t lock;  /* held to go to sleep and to wake a sleeper */
    pthread_cond_t finished;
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

static void wait_while(helper *helper, helper_state state, pthread_cond_t *changed) {
    for (int poll = 0; poll < POLLS_BEFORE_SLEEP; poll++) {
        if (helper->state != state) return;
        sched_yield();
    }
    pthread_mutex_lock(&helper->pool->lock);
    while (helper->state == state) pthread_cond_wait(changed, &helper->pool->lock);
    pthread_mutex_unlock(&helper->pool->lock);
}

static void announce(helper *helper, helper_state state, pthread_cond_t *changed) {
    pthread_mutex_lock(&helper->pool->lock);
    helper->state = state;
    pthread_mutex_unlock(&helper->pool->lock);
    pthread_cond_signal(changed);
}

static bool change(helper *helper, helper_state from, helper_state to) {
    return atomic_compare_exchange_strong(&helper->state, &from, to);
}

static void *serve(void *argument) {
    helper *helper = argument;
    while (helper->state != DISMISSED) {
        wait_while(helper, IDLE, &helper->called);
        if (!change(helper, INVITED, WORKING)) continue;
        work(helper->pool, helper->worker);
        announce(helper, IDLE, &helper->pool->finished);
    }
    return NULL;
}

static bool start_helper(wits_pool *pool) {
    helper *helper = &pool->helpers[pool->started];
    helper->pool = pool;
    helper->worker = pool->started + 1;
    if (pthread_cond_init(&helper->called, NULL) != 0) return false;
    bool started = wits_thread_start(&helper->thread, serve, helper);
    if (started) pool->started++;
    else pthread_cond_destroy(&helper->called);
    return started;
}

static void share_out(wits_pool *pool, loop loop, uint32_t helpers) {
    while (pool->started < helpers) {
        if (!start_helper(pool)) helpers = pool->started;
    }
    pool->loop = loop;
    pool->next = 0;
    helper *end = pool->helpers + helpers;
    for (helper *each = pool->helpers; each < end; each++) announce(each, INVITED, &each->called);
    work(pool, 0);
    for (helper *each = pool->helpers; each < end; each++) {
        if (!change(each, INVITED, IDLE)) wait_while(each, WORKING, &pool->finished);
    }
}

wits_pool *wits_pool_create(void) {
    wits_pool *pool = malloc(sizeof *pool);
    if (!pool) return NULL;
    *pool = (wits_pool){.lock = PTHREAD_MUTEX_INITIALIZER, .finished = PTHREAD_COND_INITIALIZER};
    return pool;
}

void wits_pool_destroy(wits_pool *pool) {
    if (!pool) return;
    for (helper *each = pool->helpers; each < pool->helpers + pool->started; each++) {
        announce(each, DISMISSED, &each->called);
        pthread_join(each->thread, NULL);
        pthread_cond_destroy(&each->called);
    }
    pthread_cond_destroy(&pool->finished);
    pthread_mutex_destroy(&pool->lock);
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
    share_out(workers.pool, (loop){job, context, count, share}, threads - 1);
    workers.pool->busy = false;
}
