/* Stops scripts that run too long or hold too much, at no cost to those that do not.
 *
 * A watchdog thread samples each thread's call counter. When one call outlasts its limit it signals
 * that thread, whose handler arms a Lua hook; the hook stays armed until the outermost call ends.
 * Nothing here lives in a Lua state, which may be replaced by a snapshot at any time. */
#ifndef WITS_SANDBOX_WATCH_H
#define WITS_SANDBOX_WATCH_H

#include "lua/sandbox/script.h"
#include "lua/sandbox/trace.h"

#include <math.h>
#include <stdatomic.h>
#include <stdbool.h>

enum {
    WITS_ALARM_TIME = 1,
    WITS_ALARM_MEMORY = 2,
    WITS_ALARM_HUGE_BLOCK = 4,
    WITS_ALARM_LEAVE = 8 /* the host wants its `on_stuck` called, between two instructions */
};

/* One stretch of Lua running on one coroutine. Frames live on the C stack. */
typedef struct wits_watch_frame {
    lua_State *L;
    struct wits_watch_frame *outer;
    bool starts_clock;
    volatile bool armed;
    lua_Hook hook; /* what arming displaced, such as a coverage tool's */
    int mask, count;
} wits_watch_frame;

/* One for each thread. The watchdog reads only the atomic fields. */
typedef struct wits_watch {
    wits_watch_frame *volatile frame;
    atomic_uint call;    /* odd while a call is under way */
    atomic_uint write;   /* odd while the host writes or reads for the script */
    atomic_uint overdue; /* the call that the watchdog last found late */
    atomic_bool stuck;
    _Atomic double seconds;
    _Atomic double deadline;        /* in the thread's processor time; 0 for none */
    _Atomic double missed_deadline; /* the one that the watchdog last found past */
    size_t memory;
    double full_seconds;
    atomic_int alarms;
    bool enrolled;
    bool observing;  /* the script only looks at its world, as `draw` does */
    bool muted;      /* scripts print nothing: the host is running their past again */
    int stop_status; /* WITS_OVER_TIME or WITS_OVER_MEMORY while a script is being stopped */
    char stop_message[128];
    wits_trace trace;
    void (*on_stuck)(void *context);
    void *stuck_context;
} wits_watch;

extern _Thread_local wits_watch wits_this_watch;

/* Its address, for hot paths: a compiler looks a thread's variable up anew after every call. */
wits_watch *wits_watch_here(void);

/* Has the watchdog look after the calling thread from now on. */
void wits_watchdog_enroll(wits_watch *watch);

/* Has `on_stuck` called after so much more processor time, inside a script or not. 0 cancels it. */
void wits_watchdog_set_deadline(wits_watch *watch, double seconds);

static inline bool wits_watch_missed_deadline(const wits_watch *watch) {
    return watch->deadline != 0 && watch->deadline == watch->missed_deadline;
}

/* Raises an alarm, to be looked into at the script's next instruction. Safe in a signal handler. */
void wits_watch_alarm(wits_watch *watch, int alarm);

/* Raises if the script is to be stopped. Long loops in C call it, as no hook reaches them. */
void wits_watch_check(lua_State *L);

/* Wraps the state's allocator, unless it is wrapped already, to raise the memory alarms. */
void wits_watch_meter(lua_State *L);

/* The rare parts of entering and leaving a frame. */
void wits_watch_arm(wits_watch_frame *frame);
void wits_watch_disarm(wits_watch_frame *frame);

/* Only the owning thread writes a counter, so this needs no locked instruction. */
static inline void wits_watch_count(atomic_uint *counter, unsigned step) {
    unsigned value = atomic_load_explicit(counter, memory_order_relaxed);
    atomic_store_explicit(counter, value + step, memory_order_release);
}

static inline bool wits_watch_timing(const wits_watch *watch) {
    return atomic_load_explicit(&watch->call, memory_order_relaxed) & 1U;
}

static inline bool wits_watch_alarmed(const wits_watch *watch) {
    return atomic_load_explicit(&watch->alarms, memory_order_relaxed) != 0;
}

static inline bool wits_watch_stopping(const wits_watch *watch) {
    return watch->stop_status != LUA_OK;
}

/* Notes that `L` runs next. Without `limits`, it is timed only as part of an outer call. */
static inline void wits_watch_enter(wits_watch *watch, wits_watch_frame *frame, lua_State *L,
                                    const wits_script_limits *limits) {
    frame->L = L;
    frame->outer = watch->frame;
    frame->armed = false;
    frame->starts_clock = limits && !wits_watch_timing(watch);
    atomic_signal_fence(memory_order_seq_cst);
    watch->frame = frame;
    if (frame->starts_clock) {
        if (!watch->enrolled && isfinite(limits->seconds)) wits_watchdog_enroll(watch);
        atomic_store_explicit(&watch->seconds, limits->seconds, memory_order_relaxed);
        watch->memory = limits->memory;
        watch->full_seconds = limits->full_seconds;
        wits_watch_count(&watch->call, 1);
    } else if (wits_watch_alarmed(watch)) {
        wits_watch_arm(frame);
    }
}

static inline void wits_watch_leave(wits_watch *watch, wits_watch_frame *frame) {
    if (frame->starts_clock) wits_watch_count(&watch->call, 1);
    watch->frame = frame->outer;
    atomic_signal_fence(memory_order_seq_cst);
    if (!wits_watch_alarmed(watch) && !frame->armed) return;
    wits_watch_disarm(frame);
    if (frame->starts_clock) {
        atomic_store(&watch->alarms, 0);
        watch->stop_status = LUA_OK;
    } else if (frame->outer) {
        wits_watch_arm(frame->outer);
    }
}

#endif
