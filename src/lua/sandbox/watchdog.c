/* The thread that notices overruns, and the signal by which it tells the script's thread. It goes
 * by that thread's processor time, so that no script is blamed for a busy or suspended machine. */
#include "lua/sandbox/watch.h"

#include <math.h>

#include "core/base/clock.h"
#include "core/base/thread.h"

#define OVERRUN_SIGNAL SIGVTALRM

static const struct timespec SAMPLE_INTERVAL = {.tv_nsec = 10L * 1000 * 1000};
/* Time for the hook to be reached, which a garbage collection can hold up. */
static const double LEAST_GRACE = 0.5;

/* What the watchdog knows of one thread. */
typedef struct ward {
    wits_watch *watch;
    pthread_t thread;
    clockid_t clock;
    unsigned call, write; /* as last seen */
    double sampled;       /* the clock, likewise */
    double elapsed;       /* in that call */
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

static void sample(ward *self) {
    wits_watch *watch = self->watch;
    unsigned call = watch->call;
    unsigned write = watch->write;
    double now = wits_seconds_on(self->clock), interval = now - self->sampled;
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
    pthread_kill(self->thread, OVERRUN_SIGNAL);
}

static void *patrol(void *unused) {
    for (;;) {
        nanosleep(&SAMPLE_INTERVAL, NULL);
        pthread_mutex_lock(&lock);
        for (ward *each = wards; each; each = each->next) sample(each);
        pthread_mutex_unlock(&lock);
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

static bool start_watchdog(void) {
    pthread_t thread;
    bool has_started = wits_thread_start(&thread, patrol, NULL);
    if (has_started) pthread_detach(thread);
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
    pthread_getcpuclockid(this_ward.thread, &this_ward.clock);
    wards = &this_ward;
    if (!is_running) is_running = start_watchdog();
    pthread_mutex_unlock(&lock);
    watch->enrolled = true;
}
