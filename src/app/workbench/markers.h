/* wits.app.workbench.markers: draws every agent as a disc with an arrowhead, in one call. */
#ifndef WITS_APP_WORKBENCH_MARKERS_H
#define WITS_APP_WORKBENCH_MARKERS_H

#include <lua.h>

int wits_open_markers(lua_State *L);

#endif
