/* Calls into an author's code, which may fail or never return. None of these raises.
 *
 * Calls nest, and the outermost one's clock and limits cover those inside it. The first call in a
 * Lua state wraps that state's allocator, so lua_getallocf no longer gives the host's own. */
#ifndef WITS_SANDBOX_SCRIPT_H
#define WITS_SANDBOX_SCRIPT_H

#include "lua/base/lua_version.h"

#include <lua.h>
#include <stddef.h>

typedef struct wits_script_limits {
    double seconds;      /* of processor time, for one call; INFINITY for no limit */
    size_t memory;       /* bytes in the whole Lua state */
    double full_seconds; /* the user's limit, where `seconds` may be only a share of it; or 0 */
} wits_script_limits;

/* Statuses beyond Lua's own, for a script that was stopped at a limit. */
enum { WITS_OVER_TIME = LUA_ERRERR + 16, WITS_OVER_MEMORY };

/* The kind of a failure, as Lua code knows it: "time", "memory" or "error". */
const char *wits_fault_kind(int status);

/* Like lua_pcall. A failure replaces the function and its arguments with two strings: a message
 * that starts with the script's "file:line: ", and a traceback of the script's frames. */
int wits_script_call(lua_State *L, int arguments, int results, const wits_script_limits *limits);

/* Like lua_resume. A failure closes the coroutine and pushes those two strings on `L`. */
int wits_script_resume(lua_State *L, lua_State *coroutine, int arguments, int *results,
                       const wits_script_limits *limits);

/* Closes a suspended coroutine. A failure pushes those two strings on `L`. */
int wits_script_close(lua_State *L, lua_State *coroutine, const wits_script_limits *limits);

/* Restarts the clock of the call under way, which has just done work of a bounded kind. */
void wits_script_progress(void);

/* The last resort for C code that no hook reaches. `handler` runs inside a signal handler on the
 * calling thread once a call has outlasted its limit twice over, and may jump out for good. The Lua
 * state is then in no condition to be used: restore a snapshot of it or abandon it. */
void wits_script_on_stuck(void (*handler)(void *context), void *context);

/* Forgets the calls that were under way on this thread, after a jump out of them. */
void wits_script_reset(void);

#endif
