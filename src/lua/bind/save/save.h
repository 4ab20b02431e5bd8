/* The functions of wits.core that work on a save and need no world. */
#ifndef WITS_BIND_SAVE_SAVE_H
#define WITS_BIND_SAVE_SAVE_H

#include <lua.h>

int wits_read_save_header(lua_State *L);
int wits_digest(lua_State *L);

#endif
