/* The script's side of the watch: the hook that stops it, and the meter on its memory. */
#include "lua/sandbox/watch.h"

#include <lauxlib.h>
#include <stdio.h>

enum { KILOBYTE = 1024, MEGABYTE = 1024 * KILOBYTE, METER_INTERVAL = 256 * KILOBYTE };

_Thread_local wits_watch wits_this_watch;

wits_watch *wits_watch_here(void) {
    return &wits_this_watch;
}

static size_t bytes_in_use(lua_State *L) {
    int kilobytes = lua_gc(L, LUA_GCCOUNT); /* negative inside a finalizer */
    return kilobytes > 0 ? (size_t)kilobytes * KILOBYTE : 0;
}

/* Garbage does not count against a script. */
static bool holds_too_much(wits_watch *watch, lua_State *L) {
    lua_gc(L, LUA_GCCOLLECT);
    atomic_fetch_and(&watch->alarms, ~WITS_ALARM_MEMORY);
    return bytes_in_use(L) > watch->memory;
}

/* Looks into the alarms, and tells whether the script is to be stopped. */
static bool must_stop(wits_watch *watch, lua_State *L) {
    int alarms = atomic_load(&watch->alarms);
    if ((alarms & WITS_ALARM_LEAVE) && watch->on_stuck) watch->on_stuck(watch->stuck_context);
    if (wits_watch_stopping(watch)) return true;
    if (alarms & WITS_ALARM_TIME) {
        double seconds = atomic_load(&watch->seconds);
        bool is_early = seconds < watch->full_seconds;
        watch->stop_status = WITS_OVER_TIME;
        (void)snprintf(watch->stop_message, sizeof watch->stop_message,
                       "script ran too long: %s the limit of %g s (an endless loop?)",
                       is_early ? "stopped early, as an earlier call went over" : "over",
                       is_early ? watch->full_seconds : seconds);
    } else if ((alarms & WITS_ALARM_HUGE_BLOCK) || (alarms && holds_too_much(watch, L))) {
        watch->stop_status = WITS_OVER_MEMORY;
        (void)snprintf(watch->stop_message, sizeof watch->stop_message,
                       "script uses too much memory: over the limit of %.4g MB",
                       (double)watch->memory / MEGABYTE);
        atomic_fetch_or(&watch->alarms, WITS_ALARM_MEMORY);
    } else {
        return false;
    }
    wits_trace_capture(&watch->trace, L);
    return true;
}

void wits_watch_check(lua_State *L) {
    wits_watch *watch = &wits_this_watch;
    if (!wits_watch_alarmed(watch) || !must_stop(watch, L)) return;
    lua_pushstring(L, watch->stop_message);
    lua_error(L);
}

static void stop_hook(lua_State *L, lua_Debug *event) {
    (void)event;
    wits_watch *watch = &wits_this_watch;
    wits_watch_frame *frame = watch->frame;
    bool is_tracked = frame && frame->L == L;
    if (!must_stop(watch, L)) {
        /* A false alarm, or a hook that a new coroutine or a snapshot carried along. */
        lua_sethook(L, NULL, 0, 0);
        if (is_tracked) wits_watch_disarm(frame);
        if (is_tracked && wits_watch_alarmed(watch)) wits_watch_arm(frame);
    } else if (is_tracked && lua_isyieldable(L)) {
        /* An error thrown from here would leave hooks off while its variables are closed. */
        lua_yield(L, 0);
    } else {
        wits_watch_check(L);
    }
}

void wits_watch_arm(wits_watch_frame *frame) {
    /* The hook is read last, so that a signal in between cannot pass ours off as the host's. */
    int mask = lua_gethookmask(frame->L);
    int count = lua_gethookcount(frame->L);
    lua_Hook hook = lua_gethook(frame->L);
    if (hook == stop_hook) return;
    if (!frame->armed) {
        frame->hook = hook;
        frame->mask = mask;
        frame->count = count;
        frame->armed = true;
    }
    lua_sethook(frame->L, stop_hook, LUA_MASKCOUNT, 1);
}

void wits_watch_disarm(wits_watch_frame *frame) {
    if (!frame->armed) return;
    lua_sethook(frame->L, frame->hook, frame->mask, frame->count);
    frame->armed = false;
}

void wits_watch_alarm(wits_watch *watch, int alarm) {
    atomic_fetch_or(&watch->alarms, alarm);
    wits_watch_frame *frame = watch->frame;
    if (frame) wits_watch_arm(frame);
}

typedef struct meter {
    lua_Alloc allocate;
    void *context;
    lua_State *main;
    size_t growth; /* since the total was last looked at */
} meter;

/* Lua gives no line for a refused allocation. So only a block larger than the whole limit is
 * refused; others go ahead, and raise an alarm that stops the script at its next instruction. */
static bool may_allocate(meter *self, size_t size) {
    wits_watch *watch = &wits_this_watch;
    self->growth = 0;
    if (!wits_watch_timing(watch)) return true;
    if (size > watch->memory) return false;
    if (size > watch->memory / 2) wits_watch_alarm(watch, WITS_ALARM_HUGE_BLOCK);
    if (bytes_in_use(self->main) + size > watch->memory) wits_watch_alarm(watch, WITS_ALARM_MEMORY);
    return true;
}

static void *allocate_metered(void *context, void *block, size_t old_size, size_t size) {
    meter *self = context;
    size_t held = block ? old_size : 0;
    if (size > held) {
        self->growth += size - held;
        if (self->growth >= METER_INTERVAL && !may_allocate(self, size)) return NULL;
    }
    return self->allocate(self->context, block, old_size, size);
}

/* A closing state frees the meter before its last blocks. */
static int remove_meter(lua_State *L) {
    const meter *self = lua_touserdata(L, 1);
    lua_setallocf(L, self->allocate, self->context);
    return 0;
}

static int install_meter(lua_State *L) {
    /* It is there already if the host has put a wrapper of its own on top. */
    if (lua_getfield(L, LUA_REGISTRYINDEX, "wits.meter") != LUA_TNIL) return 0;
    lua_pop(L, 1);
    meter *self = lua_newuserdatauv(L, sizeof *self, 0);
    lua_rawgeti(L, LUA_REGISTRYINDEX, LUA_RIDX_MAINTHREAD);
    *self = (meter){.main = lua_tothread(L, -1)};
    self->allocate = lua_getallocf(L, &self->context);
    lua_createtable(L, 0, 1);
    lua_pushcfunction(L, remove_meter);
    lua_setfield(L, -2, "__gc");
    lua_pushvalue(L, 1);
    lua_setfield(L, LUA_REGISTRYINDEX, "wits.meter");
    lua_setmetatable(L, 1);
    lua_setallocf(L, allocate_metered, self);
    return 0;
}

void wits_watch_meter(lua_State *L) {
    if (lua_getallocf(L, NULL) == allocate_metered) return;
    lua_pushcfunction(L, install_meter);
    if (lua_pcall(L, 0, 0, 0) != LUA_OK) lua_pop(L, 1);
}
