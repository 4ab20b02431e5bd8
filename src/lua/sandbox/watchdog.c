/* The thread that notices overruns, and interrupts the script's thread. It goes
 * by that thread's processor time, so that no script is blamed for a busy or suspended machine. */
#include "lua/sandbox/watch.h"

#include <math.h>

#include "core/base/os.h"

static const double SAMPLE_INTERVAL = 0.01;
/* Time for the hook to be reached, which a garbage collection can hold up. */
static const double LEAST_GRACE = 0.5;

/* What the watchdog knows of one thread. */
typedef struct watched_thread {
    wits_watch *watch;
    wits_thread thread;
    unsigned call, write; /* as last seen */
    double sampled;       /* its processor time, likewise */
    double elapsed;       /* in that call */
    struct watched_thread *next;
} watched_thread;

static _Thread_local watched_thread this_thread;
static watched_thread *watched;
static bool is_running;
static wits_mutex lock;
static wits_thread_key exit_key;
static atomic_bool is_preparing, is_prepared;

static void on_overrun(int number) {
    (void)number;
    wits_watch *watch = &wits_this_watch;
    if (wits_watch_missed_deadline(watch) && watch->on_stuck) watch->on_stuck(watch->stuck_context);
    if (!wits_watch_timing(watch) || watch->overdue != watch->call) return;
    wits_watch_alarm(watch, WITS_ALARM_TIME);
    if (atomic_exchange(&watch->stuck, false) && watch->on_stuck)
        watch->on_stuck(watch->stuck_context);
}

static void sample(watched_thread *self) {
    wits_watch *watch = self->watch;
    unsigned call = watch->call;
    unsigned write = watch->write;
    double now = wits_thread_seconds(self->thread), interval = now - self->sampled;
    double deadline = watch->deadline;
    if (deadline != 0 && now >= deadline) {
        watch->missed_deadline = deadline;
        wits_interrupt_send(WITS_INTERRUPT_OVERRUN, self->thread);
    }

    bool is_same_call = (call & 1U) && call == self->call;
    bool is_in_host = (write & 1U) && write == self->write;
    self->call = call;
    self->write = write;
    self->sampled = now;
    if (!is_same_call) self->elapsed = 0;
    if (!is_same_call || is_in_host) return;

    double limit = watch->seconds;
    self->elapsed += interval;
    if (!(self->elapsed >= limit)) return;
    watch->stuck = self->elapsed >= limit + fmax(limit, LEAST_GRACE);
    watch->overdue = call;
    wits_interrupt_send(WITS_INTERRUPT_OVERRUN, self->thread);
}

static void *watchdog_main(void *unused) {
    for (;;) {
        wits_thread_sleep(SAMPLE_INTERVAL);
        wits_mutex_lock(&lock);
        for (watched_thread *each = watched; each; each = each->next) sample(each);
        wits_mutex_unlock(&lock);
    }
    return unused;
}

static void stop_watching(void *leaving) {
    wits_mutex_lock(&lock);
    watched_thread **link = &watched;
    while (*link && *link != leaving) link = &(*link)->next;
    if (*link) *link = (*link)->next;
    wits_mutex_unlock(&lock);
}

/* A child process has none of its parent's threads. */
static void after_fork(void) {
    wits_mutex_init(&lock);
    watched = NULL;
    is_running = false;
    wits_this_watch.enrolled = false;
}

/* The first thread to come does it, and any others wait for that. */
static void prepare_process(void) {
    if (!atomic_exchange(&is_preparing, true)) {
        wits_mutex_init(&lock);
        wits_interrupt_set_handler(WITS_INTERRUPT_OVERRUN, on_overrun);
        wits_thread_key_init(&exit_key, stop_watching);
        wits_after_fork(after_fork);
        is_prepared = true;
    }
    while (!is_prepared) wits_thread_yield();
}

static bool start_watchdog(void) {
    wits_thread thread;
    bool has_started = wits_thread_start(&thread, watchdog_main, NULL);
    if (has_started) wits_thread_detach(thread);
    return has_started;
}

void wits_watchdog_enroll(wits_watch *watch) {
    prepare_process();
    wits_interrupt_unblock(WITS_INTERRUPT_OVERRUN);
    wits_thread_key_set(exit_key, &this_thread);

    wits_mutex_lock(&lock);
    this_thread = (watched_thread){.watch = watch, .thread = wits_thread_self(), .next = watched};
    watched = &this_thread;
    if (!is_running) is_running = start_watchdog();
    wits_mutex_unlock(&lock);
    watch->enrolled = true;
}

void wits_watchdog_set_deadline(wits_watch *watch, double seconds) {
    if (seconds > 0 && !watch->enrolled) wits_watchdog_enroll(watch);
    watch->deadline = seconds > 0 ? wits_thread_seconds(this_thread.thread) + seconds : 0;
}
