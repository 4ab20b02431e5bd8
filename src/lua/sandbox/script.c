#include "lua/sandbox/script.h"

#include "lua/sandbox/call.h"
#include "lua/sandbox/line_hook.h"

/* Stack slots for the handler, a copy of the function, and describing a failure. */
enum { SPARE_SLOTS = 5 };

static int note_position(lua_State *L) {
    wits_watch *watch = &wits_this_watch;
    if (!wits_watch_stopping(watch)) wits_trace_capture(&watch->trace, L);
    return 1;
}

static int describe(lua_State *L) {
    const wits_watch *watch = &wits_this_watch;
    const wits_trace *trace = lua_touserdata(L, 2);
    if (wits_watch_stopping(watch)) lua_pushstring(L, watch->stop_message);
    else lua_pushvalue(L, 1);
    wits_trace_describe(trace, L, -1);
    return 2;
}

/* Replaces the error value with a message and a traceback. Its __tostring is the author's code
 * too, so this happens under watch. */
static void explain(lua_State *L, wits_trace *trace) {
    lua_pushcfunction(L, describe);
    lua_insert(L, -2);
    lua_pushlightuserdata(L, trace);
    if (lua_pcall(L, 2, 2, 0) != LUA_OK) lua_pushvalue(L, -1); /* "not enough memory" */
}

const char *wits_fault_kind(int status) {
    return status == WITS_OVER_TIME ? "time" : status == WITS_OVER_MEMORY ? "memory" : "error";
}

static int final_status(const wits_watch *watch, int status) {
    return wits_watch_stopping(watch) ? watch->stop_status : status;
}

int wits_script_explain(lua_State *L, const wits_caller *caller, int results, int status) {
    if (status == LUA_OK) {
        /* A pcall in tail position has caught the error, with no instruction left to raise it. */
        lua_settop(L, results == LUA_MULTRET ? caller->handler : lua_gettop(L) - results);
        lua_pushnil(L);
        status = LUA_ERRRUN;
    }
    wits_trace trace = caller->watch->trace;
    bool has_skipped_handler = status != LUA_ERRRUN && !wits_watch_stopping(caller->watch);
    if (has_skipped_handler) trace.count = 0;
    if (trace.thread == L) wits_trace_trim(&trace, wits_trace_levels(L));
    if (trace.count == 0 && caller->function) wits_trace_function(&trace, L, caller->function);
    explain(L, &trace);
    return final_status(caller->watch, status);
}

wits_caller wits_script_prepare(lua_State *L) {
    wits_watch_meter(L);
    lua_pushcfunction(L, note_position);
    return (wits_caller){.watch = wits_watch_here(), .handler = lua_gettop(L)};
}

/* With no room on the stack, the slots of the call itself and Lua's own margin have to do. */
static int refuse(lua_State *L, int slots) {
    lua_pop(L, slots);
    lua_pushliteral(L, "stack overflow");
    lua_pushvalue(L, -1);
    return LUA_ERRMEM;
}

int wits_script_call(lua_State *L, int arguments, int results, const wits_script_limits *limits) {
    if (!lua_checkstack(L, arguments + SPARE_SLOTS)) return refuse(L, arguments + 1);
    int base = lua_gettop(L) - arguments;
    wits_caller caller = wits_script_prepare(L);
    int handler = caller.handler;
    /* Calling a copy keeps the function: all there is to blame for a refused allocation. */
    caller.function = base;
    for (int slot = base; slot < handler; slot++) lua_pushvalue(L, slot);
    int status = wits_script_call_prepared(L, &caller, arguments, results, limits);
    int count = lua_gettop(L) - handler;
    for (int i = 0; i < count; i++) lua_copy(L, handler + 1 + i, base + i);
    lua_settop(L, base + count - 1);
    return status;
}

/* Pushes the message and traceback of a coroutine that has failed or is being stopped. */
static void explain_coroutine(lua_State *L, lua_State *coroutine) {
    wits_watch *watch = &wits_this_watch;
    wits_trace trace = watch->trace;
    if (wits_watch_stopping(watch)) lua_pushnil(L);
    else lua_xmove(coroutine, L, 1);
    wits_watch_frame frame;
    wits_watch_enter(watch, &frame, L, NULL);
    explain(L, &trace);
    wits_watch_leave(watch, &frame);
}

int wits_script_resume(lua_State *L, lua_State *coroutine, int arguments, int *results,
                       const wits_script_limits *limits) {
    if (!lua_checkstack(L, SPARE_SLOTS)) return refuse(L, 0);
    wits_watch_meter(L);
    wits_watch *watch = wits_watch_here();
    wits_watch_frame frame;
    wits_watch_enter(watch, &frame, coroutine, limits);
    int status = wits_line_hook_resume(coroutine, L, arguments, results);
    if (status > LUA_YIELD || wits_watch_stopping(watch)) {
        if (!wits_watch_stopping(watch)) wits_trace_capture(&watch->trace, coroutine);
        explain_coroutine(L, coroutine);
        status = final_status(watch, status);
        lua_resetthread(coroutine);
        lua_settop(coroutine, 0);
    }
    wits_watch_leave(watch, &frame);
    return status;
}

int wits_script_close(lua_State *L, lua_State *coroutine, const wits_script_limits *limits) {
    if (!lua_checkstack(L, SPARE_SLOTS)) return refuse(L, 0);
    wits_watch *watch = wits_watch_here();
    wits_watch_frame frame;
    wits_line_hook_pass(L, coroutine);
    wits_watch_enter(watch, &frame, coroutine, limits);
    int status = lua_resetthread(coroutine);
    if (status != LUA_OK) {
        if (!wits_watch_stopping(watch)) watch->trace.count = 0; /* its frames are gone */
        explain_coroutine(L, coroutine);
        status = final_status(watch, status);
        lua_settop(coroutine, 0);
    }
    wits_watch_leave(watch, &frame);
    return status;
}

void wits_script_progress(void) {
    wits_watch *watch = &wits_this_watch;
    if (wits_watch_timing(watch)) wits_watch_count(&watch->call, 2);
}

void wits_script_on_stuck(void (*handler)(void *context), void *context) {
    wits_this_watch.stuck_context = context;
    wits_this_watch.on_stuck = handler;
}

void wits_script_reset(void) {
    wits_watch *watch = &wits_this_watch;
    if (wits_watch_timing(watch)) wits_watch_count(&watch->call, 1);
    if (watch->write & 1U) wits_watch_count(&watch->write, 1);
    watch->frame = NULL;
    watch->observing = false;
    watch->alarms = 0;
    watch->stop_status = LUA_OK;
}
