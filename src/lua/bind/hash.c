/* The world's hash: the core's, and that of the graph of all that scripts keep in the world. */
#include "core/world/hash.h"

#include "lua/bind/data_graph.h"
#include "lua/bind/handles.h"
#include "lua/bind/methods.h"

static void list_digests(lua_State *L, const wits_graph *graph) {
    for (uint32_t node = 1; node < graph->nodes.count; node++) {
        lua_rawgeti(L, WITS_GRAPH_LISTING, node);
        wits_put_integer(L, "digest", (lua_Integer)graph->nodes.items[node].digest);
        lua_pop(L, 1);
    }
}

/* hash(root, code, listing) */
static int hash(lua_State *L) {
    const wits_binding *binding = wits_binding_of(L);
    wits_graph *graph = wits_read_data_graph(L, binding);
    uint64_t data;
    if (!wits_graph_hash(graph, &binding->allocator, &data)) wits_raise_no_memory(L);
    if (lua_istable(L, WITS_GRAPH_LISTING)) list_digests(L, graph);
    lua_pushinteger(L, (lua_Integer)wits_hash(wits_world_hash(binding->world), data));
    return 1;
}

/* An agent's share of the core's hash. */
static int hash_of(lua_State *L) {
    const wits_binding *binding = wits_binding_of(L);
    uint64_t hash = wits_world_hash_agent(binding->world, wits_check_agent(L, binding, 1), 0);
    lua_pushinteger(L, (lua_Integer)hash);
    return 1;
}

const luaL_Reg WITS_HASH_FUNCTIONS[] = {{"hash", hash}, {"hash_of", hash_of}, {NULL, NULL}};
