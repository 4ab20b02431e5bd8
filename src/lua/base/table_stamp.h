/* Tells whether a table has changed, in a tenth of the time that reading it would take. */
#ifndef WITS_BASE_TABLE_STAMP_H
#define WITS_BASE_TABLE_STAMP_H

#include <lua.h>

/* A number that changes whenever a key or a value of a table does, or a variable of a function or a
 * coroutine, and sometimes when none has. It holds only within one process, and only while the
 * former values are kept alive. */
lua_Integer wits_stamp(lua_State *L, int index);
/* Given a list of tables and a list of their stamps, quickly passes over those from `position` on
 * that still match. It may stop early, where Lua does not keep a list as an array. */
lua_Integer wits_skip_unchanged(lua_State *L, int tables, int stamps, lua_Integer position);

#endif
