/* A link joins this process to a child, or to its parent, by a pipe each way. It is built on libuv,
 * whose loop turns only while a link is being waited for or polled. src/types/process.lua describes
 * these functions. */
#ifndef WITS_OS_LINK_H
#define WITS_OS_LINK_H

#include <lua.h>

void wits_link_define(lua_State *L);

int wits_link_spawn(lua_State *L);
int wits_link_filter(lua_State *L);
int wits_link_parent(lua_State *L);
int wits_link_ready(lua_State *L);

#endif
