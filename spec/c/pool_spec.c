#include <pthread.h>
#include <sched.h>
#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <time.h>
#include <unistd.h>

#include <cmocka.h>

#include "core/base/pool.h"

enum { MOST = 1000 };

/* Jobs only take notes, since cmocka's assertions belong on the main thread. */
typedef struct ledger {
    wits_workers workers;
    uint32_t grain;
    int visits[MOST];
    atomic_int faults;
} ledger;

static void visit(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    ledger *ledger = context;
    if (begin >= end || begin % ledger->grain != 0) ledger->faults++;
    if (worker > 0 && worker >= ledger->workers.threads) ledger->faults++;
    for (uint32_t i = begin; i < end; i++) ledger->visits[i]++;
}

static bool visits_each_once(wits_workers workers, uint32_t count, uint32_t grain) {
    ledger ledger = {.workers = workers, .grain = grain};
    wits_workers_run(workers, visit, &ledger, count, grain);
    for (uint32_t i = 0; i < MOST; i++) {
        if (ledger.visits[i] != (i < count)) return false;
    }
    return ledger.faults == 0;
}

static void does_each_iteration_once(void **state) {
    const uint32_t threads[] = {0, 1, 2, 7, 3, 500};
    for (int i = 0; i < 6; i++) {
        for (uint32_t count = 0; count <= MOST; count += 1 + count / 2) {
            assert_true(visits_each_once((wits_workers){*state, threads[i]}, count, 1));
            assert_true(visits_each_once((wits_workers){*state, threads[i]}, count, 8));
        }
    }
}

static void needs_no_pool(void **state) {
    (void)state;
    assert_true(visits_each_once((wits_workers){NULL, 4}, MOST, 8));
}

typedef struct meeting {
    atomic_int present, open_to_signals;
} meeting;

/* Returns only when three threads are inside at once. */
static void meet(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)begin, (void)end;
    meeting *meeting = context;
    sigset_t blocked;
    pthread_sigmask(SIG_BLOCK, NULL, &blocked);
    if (worker > 0 && !sigismember(&blocked, SIGALRM)) meeting->open_to_signals++;
    meeting->present++;
    while (meeting->present < 3) sched_yield();
}

static void wakes_helpers_however_long_they_have_waited(void **state) {
    for (long pause = 0; pause < 4000000; pause += 1000 + pause / 4) {
        meeting meeting = {0};
        wits_workers_run((wits_workers){*state, 3}, meet, &meeting, 3, 1);
        assert_int_equal(meeting.present, 3);
        assert_int_equal(meeting.open_to_signals, 0);
        nanosleep(&(struct timespec){.tv_nsec = pause}, NULL);
    }
}

static void run_inner_loop(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    ledger *outer = context;
    if (!visits_each_once(outer->workers, MOST, 8)) outer->faults++;
    visit(outer, begin, end, worker);
}

static void runs_a_loop_inside_a_loop(void **state) {
    ledger outer = {.workers = {*state, 3}, .grain = 1};
    wits_workers_run(outer.workers, run_inner_loop, &outer, MOST, 1);
    assert_int_equal(outer.faults, 0);
    assert_int_equal(outer.visits[MOST - 1], 1);
}

static void *call_often(void *context) {
    ledger *shared = context;
    for (int i = 0; i < 500; i++) shared->faults += !visits_each_once(shared->workers, MOST, 4);
    return NULL;
}

static void serves_callers_on_several_threads(void **state) {
    ledger shared = {.workers = {*state, 2}};
    pthread_t other;
    assert_int_equal(pthread_create(&other, NULL, call_often, &shared), 0);
    call_often(&shared);
    pthread_join(other, NULL);
    assert_int_equal(shared.faults, 0);
}

static int create_pool(void **state) {
    *state = wits_pool_create();
    return *state == NULL;
}

static int destroy_pool(void **state) {
    wits_pool_destroy(*state);
    return 0;
}

#define POOL_TEST(test) cmocka_unit_test_setup_teardown(test, create_pool, destroy_pool)

int main(void) {
    alarm(120); /* a lost wake-up would otherwise hang for ever */
    const struct CMUnitTest tests[] = {
        POOL_TEST(does_each_iteration_once),
        POOL_TEST(needs_no_pool),
        POOL_TEST(wakes_helpers_however_long_they_have_waited),
        POOL_TEST(runs_a_loop_inside_a_loop),
        POOL_TEST(serves_callers_on_several_threads),
    };
    return cmocka_run_group_tests_name("pool", tests, NULL, NULL);
}
