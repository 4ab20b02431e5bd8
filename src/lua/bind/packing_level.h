/* The functions of wits.packing that describe the level. */
#ifndef WITS_BIND_PACKING_LEVEL_H
#define WITS_BIND_PACKING_LEVEL_H

#include "lua/bind/binding.h"

extern const luaL_Reg WITS_LEVEL_PACKING[];

#endif
