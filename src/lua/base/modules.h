/* The Lua modules that are written in C. They share one file, wits.so. */
#ifndef WITS_BASE_MODULES_H
#define WITS_BASE_MODULES_H

#include <lua.h>

#define WITS_MODULE __attribute__((visibility("default")))

WITS_MODULE int luaopen_wits_core(lua_State *L);
WITS_MODULE int luaopen_wits_sandbox(lua_State *L);
WITS_MODULE int luaopen_wits_codec(lua_State *L);
WITS_MODULE int luaopen_wits_journal(lua_State *L);
WITS_MODULE int luaopen_wits_packing(lua_State *L);

#endif
