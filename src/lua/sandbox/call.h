/* wits_script_call in two steps, for a caller that makes many calls from one stack: each then adds
 * next to nothing to lua_pcall. A call needs five free slots and a fixed number of results, and a
 * refused allocation is reported without a line. */
#ifndef WITS_SANDBOX_CALL_H
#define WITS_SANDBOX_CALL_H

#include "core/base/inline.h"
#include "lua/sandbox/watch.h"

typedef struct wits_caller {
    wits_watch *watch; /* of the thread that prepared it */
    int handler;       /* where the message handler is on the stack */
    int function;      /* where a copy of what is called is, to blame for want of a line; or 0 */
} wits_caller;

/* Pushes the message handler, which must stay where the result says. */
wits_caller wits_script_prepare(lua_State *L);

/* Leaves the two strings of a call that has failed or is being stopped, and gives its status. */
int wits_script_explain(lua_State *L, const wits_caller *caller, int results, int status);

WITS_ALWAYS_INLINE int wits_script_call_prepared(lua_State *L, const wits_caller *caller,
                                                 int arguments, int results,
                                                 const wits_script_limits *limits) {
    wits_watch *watch = caller->watch;
    wits_watch_frame frame;
    wits_watch_enter(watch, &frame, L, limits);
    int status = lua_pcall(L, arguments, results, caller->handler);
    if (status != LUA_OK || wits_watch_stopping(watch))
        status = wits_script_explain(L, caller, results, status);
    wits_watch_leave(watch, &frame);
    return status;
}

#endif
