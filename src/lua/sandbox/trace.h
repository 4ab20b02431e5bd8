/* Where a script was when it failed, and the message and traceback made from that. */
#ifndef WITS_SANDBOX_TRACE_H
#define WITS_SANDBOX_TRACE_H

#include <lua.h>

enum { WITS_TRACE_PLACES = 20, WITS_TRACE_TEXT = 256 };

typedef struct wits_trace_place {
    char file[WITS_TRACE_TEXT];
    char function[LUA_IDSIZE]; /* empty if it has no name */
    int line, defined, level;
} wits_trace_place;

/* The innermost Lua frames. Plain data, as it is filled in when Lua may have no memory left. */
typedef struct wits_trace {
    wits_trace_place places[WITS_TRACE_PLACES];
    int count;
    const lua_State *thread; /* only ever compared */
    int levels;              /* of its whole stack */
} wits_trace;

void wits_trace_capture(wits_trace *trace, lua_State *L);

/* The number of levels on the stack of `L`. */
int wits_trace_levels(lua_State *L);

/* Drops the places among the outermost `levels`, which belong to the script's caller. */
void wits_trace_trim(wits_trace *trace, int levels);

/* Makes the first line of the function at `index` the only place. */
void wits_trace_function(wits_trace *trace, lua_State *L, int index);

/* Pushes the message for the error value at `index`, and the traceback. May raise. */
void wits_trace_describe(const wits_trace *trace, lua_State *L, int index);

#endif
