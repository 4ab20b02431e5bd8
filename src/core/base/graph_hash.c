/* Colour refinement in three passes over a breadth-first order. The first makes Merkle digests from
 * the deepest nodes up. The second colours each node by its shortest paths, which tells equal nodes
 * in different places apart. The third adds up every edge by the colours of its ends, which takes
 * in cycles and sharing. Wherever order is arbitrary, hashes are summed. */
#include "core/base/graph_hash.h"

#include "core/base/hash.h"

static const wits_graph_edge *edge_of(const wits_graph *graph, const wits_graph_node *node,
                                      uint32_t index) {
    return &graph->edges.items[node->first_edge + index];
}

/* Sets the depths, from 1 for the roots, and returns how many nodes it has put in `order`. */
static uint32_t order_by_depth(wits_graph *graph, uint32_t *order) {
    wits_graph_node *nodes = graph->nodes.items;
    uint32_t count = 0;
    for (; count < graph->roots; count++) {
        order[count] = count + 1;
        nodes[count + 1].depth = 1;
    }
    for (uint32_t next = 0; next < count; next++) {
        const wits_graph_node *node = &nodes[order[next]];
        for (uint32_t i = 0; i < node->edge_count; i++) {
            for (int end = 0; end < WITS_EDGE_ENDS; end++) {
                uint32_t target = edge_of(graph, node, i)->ends[end];
                if (!target || nodes[target].depth) continue;
                nodes[target].depth = node->depth + 1;
                order[count++] = target;
            }
        }
    }
    return count;
}

/* Only a deeper node is sure to have its digest already. */
static uint64_t digest_edge(const wits_graph *graph, const wits_graph_node *node,
                            const wits_graph_edge *edge) {
    uint64_t hash = edge->content;
    for (int end = 0; end < WITS_EDGE_ENDS; end++) {
        const wits_graph_node *target = &graph->nodes.items[edge->ends[end]];
        hash = wits_hash(hash, target->depth > node->depth ? target->digest : target->content);
    }
    return hash;
}

static void digest_node(const wits_graph *graph, wits_graph_node *node) {
    uint64_t sum = 0;
    for (uint32_t i = 0; i < node->edge_count; i++)
        sum += digest_edge(graph, node, edge_of(graph, node, i));
    node->digest = wits_hash(wits_hash(0, node->content), sum);
}

/* Until its own turn, a node's colour collects the paths from the level above. */
static void color_node(const wits_graph *graph, wits_graph_node *node) {
    node->color = wits_hash(node->color, node->digest);
    for (uint32_t i = 0; i < node->edge_count; i++) {
        const wits_graph_edge *edge = edge_of(graph, node, i);
        uint64_t path = wits_hash(node->color, digest_edge(graph, node, edge));
        for (unsigned end = 0; end < WITS_EDGE_ENDS; end++) {
            wits_graph_node *target = &graph->nodes.items[edge->ends[end]];
            if (target->depth > node->depth) target->color += wits_hash(path, end);
        }
    }
}

static void pass_on_edges(const wits_graph *graph, const wits_graph_node *node) {
    for (uint32_t i = 0; i < node->edge_count; i++) {
        const wits_graph_edge *edge = edge_of(graph, node, i);
        wits_graph_node *key = &graph->nodes.items[edge->ends[WITS_EDGE_KEY]];
        wits_graph_node *value = &graph->nodes.items[edge->ends[WITS_EDGE_VALUE]];
        uint64_t hash = wits_hash(wits_hash(node->color, edge->content), key->color);
        key->incoming += wits_hash(hash, value->color);
        value->incoming += hash;
    }
}

bool wits_graph_hash(wits_graph *graph, const wits_allocator *allocator, uint64_t *hash) {
    wits_graph_node *nodes = graph->nodes.items;
    size_t size = graph->nodes.count * sizeof(uint32_t);
    uint32_t *order = wits_allocate(allocator, size);
    if (!order) return false;
    uint32_t count = order_by_depth(graph, order);
    for (uint32_t i = count; i-- > 0;) digest_node(graph, &nodes[order[i]]);
    for (uint32_t i = 0; i < count; i++) color_node(graph, &nodes[order[i]]);
    for (uint32_t i = 0; i < count; i++) pass_on_edges(graph, &nodes[order[i]]);
    *hash = 0;
    for (uint32_t i = 0; i < count; i++)
        *hash += wits_hash(nodes[order[i]].color, nodes[order[i]].incoming);
    wits_free(allocator, order, size);
    return true;
}
