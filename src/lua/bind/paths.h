/* What `world:distances` gives, in a saved game. */
#ifndef WITS_BIND_PATHS_H
#define WITS_BIND_PATHS_H

#include <lua.h>

#include "core/base/archive.h"

void wits_write_distances(lua_State *L, int index, wits_archive *archive);
/* Pushes the field that the archive has next. */
void wits_read_distances(lua_State *L, wits_archive *archive);

#endif
