#include "os/interrupt.h"

#include "core/base/os.h"
#include "lua/sandbox/watch.h"

static const double LEAVE_SCRIPTS_AFTER = 0.5, LEAVE_ANYTHING_AFTER = 0.7;
static const double RETRY_INTERVAL = 0.01;

static wits_thread requester;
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
    (void)number;
    if (!wits_thread_is_self(requester)) {
        wits_interrupt_send(WITS_INTERRUPT_TIMER, requester);
        return;
    }
    wits_watch *watch = wits_watch_here();
    if (!watch->on_stuck) return; /* no request is under way */
    if (has_waited(LEAVE_ANYTHING_AFTER)) watch->on_stuck(watch->stuck_context);
    else if (wits_is_interrupted() && watch->frame) wits_watch_alarm(watch, WITS_ALARM_LEAVE);
}

void wits_allow_interrupts(void) {
    wits_interrupt_set_handler(WITS_INTERRUPT_TIMER, on_timer);
    requester = wits_thread_self();
    is_allowed = true;
}

void wits_interrupt_soon(void) {
    if (!is_allowed || signalled_at != 0) return;
    signalled_at = wits_seconds();
    wits_interrupt_set_timer(RETRY_INTERVAL);
}

void wits_cancel_interrupt(void) {
    wits_interrupt_set_timer(0);
    signalled_at = 0;
}
