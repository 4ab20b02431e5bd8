/* The thread that notices overruns, and the signal by which it tells the script's thread. */
#include "bind/sandbox/watch.h"

#include <math.h>
#include <pthread.h>
#include <time.h>

#define OVERRUN_SIGNAL SIGVTALRM

static const struct timespec SAMPLE_INTERVAL = {.tv_nsec = 10L * 1000 * 1000};
/* A longer gap means that the whole process was stopped, which is not the script's doing. */
static const double LONGEST_SAMPLE = 0.1;
/* Time for the hook to be reached, which a garbage collection can hold up. */
static const double LEAST_GRACE = 0.5;

/* What the watchdog knows of one thread. */
typedef struct ward {
    wits_watch *watch;
    pthread_t thread;
    unsigned call, write; /* as last seen */
    double elapsed;
    struct ward *next;
} ward;

static _Thread_local ward this_ward;
static ward *wards;
static bool is_running;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_once_t once = PTHREAD_ONCE_INIT;
static pthread_key_t departure;

static void on_signal(int number) {
    (void)number;
    wits_watch *watch = &wits_this_watch;
    if (!wits_watch_timing(watch) || watch->overdue != watch->call) return;
    wits_watch_alarm(watch, WITS_ALARM_TIME);
    if (atomic_exchange(&watch->stuck, false) && watch->on_stuck)
        watch->on_stuck(watch->stuck_context);
}

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

static void sample(ward *self, double interval) {
    wits_watch *watch = self->watch;
    unsigned call = watch->call;
    unsigned write = watch->write;
    bool is_same_call = (call & 1U) && call == self->call;
    bool waits_for_reader = (write & 1U) && write == self->write;
    self->call = call;
    self->write = write;
    if (!is_same_call) self->elapsed = 0;
    if (!is_same_call || waits_for_reader) return;

    double limit = watch->seconds;
    self->elapsed += interval;
    if (!(self->elapsed >= limit)) return;
    watch->stuck = self->elapsed >= limit + fmax(limit, LEAST_GRACE);
    watch->overdue = call;
    pthread_kill(self->thread, OVERRUN_SIGNAL);
}

static void *patrol(void *unused) {
    for (double before = now();;) {
        nanosleep(&SAMPLE_INTERVAL, NULL);
        double after = now();
        pthread_mutex_lock(&lock);
        for (ward *each = wards; each; each = each->next)
            sample(each, fmin(after - before, LONGEST_SAMPLE));
        pthread_mutex_unlock(&lock);
        before = after;
    }
    return unused;
}

static void discharge(void *leaving) {
    pthread_mutex_lock(&lock);
    ward **link = &wards;
    while (*link && *link != leaving) link = &(*link)->next;
    if (*link) *link = (*link)->next;
    pthread_mutex_unlock(&lock);
}

/* A child process has none of its parent's threads. */
static void after_fork(void) {
    pthread_mutex_init(&lock, NULL);
    wards = NULL;
    is_running = false;
    wits_this_watch.enrolled = false;
}

static void prepare_process(void) {
    /* Not deferred, so that the signal is not left blocked by a handler that jumps out. */
    struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_RESTART | SA_NODEFER};
    sigemptyset(&action.sa_mask);
    sigaction(OVERRUN_SIGNAL, &action, NULL);
    pthread_key_create(&departure, discharge);
    pthread_atfork(NULL, NULL, after_fork);
}

/* The watchdog starts with all signals blocked, so that the host's go to the host's threads. */
static bool start_watchdog(void) {
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    pthread_t thread;
    bool has_started = pthread_create(&thread, NULL, patrol, NULL) == 0;
    if (has_started) pthread_detach(thread);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return has_started;
}

void wits_watchdog_enroll(wits_watch *watch) {
    pthread_once(&once, prepare_process);
    sigset_t overrun;
    sigemptyset(&overrun);
    sigaddset(&overrun, OVERRUN_SIGNAL);
    pthread_sigmask(SIG_UNBLOCK, &overrun, NULL);
    pthread_setspecific(departure, &this_ward);

    pthread_mutex_lock(&lock);
    this_ward = (ward){.watch = watch, .thread = pthread_self(), .next = wards};
    wards = &this_ward;
    if (!is_running) is_running = start_watchdog();
    pthread_mutex_unlock(&lock);
    watch->enrolled = true;
}
