/* Hashes a directed graph by its shape and contents, in linear time. The result does not depend on
 * how the nodes are numbered or on the order of a node's edges, so the caller need not sort. */
#ifndef WITS_BASE_GRAPH_HASH_H
#define WITS_BASE_GRAPH_HASH_H

#include "core/base/memory.h"

enum { WITS_EDGE_KEY, WITS_EDGE_VALUE, WITS_EDGE_ENDS };

/* An entry of a map whose key, value or both are other nodes. */
typedef struct wits_graph_edge {
    uint64_t content;              /* the hash of whichever is not a node */
    uint32_t ends[WITS_EDGE_ENDS]; /* 0 for that one */
} wits_graph_edge;

typedef struct wits_graph_node {
    uint64_t content; /* the hash of all that it has besides edges */
    uint32_t first_edge, edge_count;

    /* Filled in by wits_graph_hash. */
    uint64_t digest;   /* of the node and what lies below it, wherever it stands */
    uint64_t color;    /* of the digest and the shortest paths to the node */
    uint64_t incoming; /* of all the edges that lead to it */
    uint32_t depth;
} wits_graph_node;

/* Node 0 stands for no node. Then come the roots, which must reach all the others. */
typedef struct wits_graph {
    WITS_ARRAY(wits_graph_node) nodes;
    WITS_ARRAY(wits_graph_edge) edges;
    uint32_t roots;
} wits_graph;

/* False when there is no memory. */
bool wits_graph_hash(wits_graph *graph, const wits_allocator *allocator, uint64_t *hash);

#endif
