/* Tells a Lua function of each line that scripts run, in every coroutine, while a tool asks. */
#ifndef WITS_SANDBOX_LINE_HOOK_H
#define WITS_SANDBOX_LINE_HOOK_H

#include <lua.h>

/* set_line_listener(listener, ignored, guard) starts on the calling coroutine, and with nil stops.
 * For Lua functions that are not keys of `ignored`, and round each resumption, it calls
 *   listener("call", "tail call", "line" or "return", function, line, an id of its stack frame)
 *   listener("resume" or "yield", coroutine)
 * A `guard` lists a table, a key and a value, and so on. With one, the listener hears only of
 * lines, and only while some table does not have its value, which costs far less. */
int wits_set_line_listener(lua_State *L);

/* A hook belongs to one coroutine, so `L` hands it on to a coroutine that it is about to run. */
void wits_line_hook_pass(lua_State *L, lua_State *coroutine);

/* `lua_resume`, with the listener following into the coroutine and back out. */
int wits_line_hook_resume(lua_State *coroutine, lua_State *L, int arguments, int *results);

#endif
