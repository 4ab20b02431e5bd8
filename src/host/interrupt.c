#include "host/interrupt.h"

#include <pthread.h>
#include <sys/time.h>

#include "core/base/clock.h"
#include "lua/sandbox/watch.h"

static const double LEAVE_SCRIPTS_AFTER = 0.5, LEAVE_ANYTHING_AFTER = 0.7;
static const struct timeval RETRY_INTERVAL = {.tv_usec = 10L * 1000};

static pthread_t requester;
static atomic_bool is_allowed;
static _Atomic double signalled_at; /* 0 until then */

static bool has_waited(double seconds) {
    double since = signalled_at;
    return since != 0 && wits_seconds() - since >= seconds;
}

bool wits_is_interrupted(void) {
    return has_waited(LEAVE_SCRIPTS_AFTER);
}

static void on_timer(int number) {
    if (!pthread_equal(pthread_self(), requester)) {
        pthread_kill(requester, number);
        return;
    }
    wits_watch *watch = wits_watch_here();
    if (!watch->on_stuck) return; /* no request is under way */
    if (has_waited(LEAVE_ANYTHING_AFTER)) watch->on_stuck(watch->stuck_context);
    else if (wits_is_interrupted() && watch->frame) wits_watch_alarm(watch, WITS_ALARM_LEAVE);
}

void wits_allow_interrupts(void) {
    /* Not deferred, so that the signal is not left blocked when its handler jumps out. */
    struct sigaction action = {.sa_handler = on_timer, .sa_flags = SA_RESTART | SA_NODEFER};
    sigemptyset(&action.sa_mask);
    sigaction(SIGALRM, &action, NULL);
    requester = pthread_self();
    is_allowed = true;
}

void wits_interrupt_soon(void) {
    if (!is_allowed || signalled_at != 0) return;
    signalled_at = wits_seconds();
    setitimer(ITIMER_REAL, &(struct itimerval){RETRY_INTERVAL, RETRY_INTERVAL}, NULL);
}

void wits_cancel_interrupt(void) {
    setitimer(ITIMER_REAL, &(struct itimerval){0}, NULL);
    signalled_at = 0;
}
