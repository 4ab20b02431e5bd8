/* Reads all that a world's agents, data and payloads hold into a graph, for hashing. Tables,
 * functions and handles become nodes; numbers, strings and booleans become their content. It runs
 * no metamethod, does not recurse, and reads each table and each long string once. */
#ifndef WITS_BIND_DATA_GRAPH_H
#define WITS_BIND_DATA_GRAPH_H

#include "core/base/graph_hash.h"
#include "lua/bind/binding.h"

/* The bottom of the caller's stack. wits/hash.lua says what these tables are. */
enum { WITS_GRAPH_ROOT = 1, WITS_GRAPH_CODE, WITS_GRAPH_LISTING };

/* The roots are the table at WITS_GRAPH_ROOT, and then the agents by id. A table at
 * WITS_GRAPH_LISTING gets a description of each node. The graph lasts until the caller returns. */
wits_graph *wits_read_data_graph(lua_State *L, const wits_binding *binding);

#endif
