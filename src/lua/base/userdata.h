/* Defining a type of userdata. */
#ifndef WITS_BASE_USERDATA_H
#define WITS_BASE_USERDATA_H

#include <lauxlib.h>

/* Makes the metatable `name`, unless it exists, from a list of methods and metamethods. */
static inline void wits_define_type(lua_State *L, const char *name, const luaL_Reg *methods) {
    if (luaL_newmetatable(L, name)) {
        luaL_setfuncs(L, methods, 0);
        lua_pushvalue(L, -1);
        lua_setfield(L, -2, "__index");
    }
    lua_pop(L, 1);
}

#endif
