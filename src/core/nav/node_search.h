/* A search from node to node over ground of any cost: A* towards a goal, or Dijkstra's algorithm
 * without one. It keeps its nodes in square pages, made as it comes to them, so its time and memory
 * follow the ground that it covers and not the size of the map. */
#ifndef WITS_NAV_NODE_SEARCH_H
#define WITS_NAV_NODE_SEARCH_H

#include "core/nav/bucket_queue.h"
#include "core/nav/goal.h"
#include "core/nav/landmark_estimate.h"
#include "core/nav/trail.h"

enum { WITS_PAGE_SIDE = 32, WITS_PAGE_NODES = WITS_PAGE_SIDE * WITS_PAGE_SIDE };

typedef struct wits_node_search_settings {
    wits_grid_node start;
    const wits_path_goal *goal; /* or NULL */
    double range;               /* the greatest cost to cover */
    bool backward;              /* it follows one-way links against their direction */
    bool ignores_links;
    const wits_disc *discs; /* nodes inside them are closed */
    uint32_t disc_count;
    bool keeps_ties; /* it finds every cheapest way to the goal's node, not only one */
    wits_landmark_estimate landmarks;
} wits_node_search_settings;

typedef struct wits_search_node {
    double cost;   /* of the cheapest way so far */
    double weight; /* what a metre costs here; INFINITY if it is closed */
} wits_search_node;

/* Each page has its own allocation, so that a growing search never copies its nodes. */
typedef struct wits_search_block {
    wits_search_node nodes[WITS_PAGE_NODES];
    uint8_t states[WITS_PAGE_NODES];
} wits_search_block;

typedef struct wits_search_page {
    wits_search_block *block; /* kept for the next search */
    wits_grid_node corner;
    uint32_t around[3][3]; /* the pages beside it, by row and column; 0 until looked up */
} wits_search_page;

/* It starts with its allocator set, and the rest zero. Page 0 is not used. */
typedef struct wits_node_search {
    const wits_allocator *allocator;
    wits_node_search_settings settings;
    WITS_ARRAY(wits_search_page) pages;
    WITS_ARRAY(uint32_t) slots; /* a hash table of the pages, by corner */
    wits_buckets queue;
    double keys_per_cost;
    wits_link_steps link_steps;
    wits_area covered; /* holds each node that a search without a goal has expanded */
    uint32_t found;    /* the cheapest node so far that meets the goal */
    double cheapest;   /* while marking, the cost of the whole way */
    double tie;        /* and the most by which equal costs may differ */
    bool is_finished;
    bool is_confined; /* to the nodes that have been marked */
    uint64_t work;
} wits_node_search;

/* Sets the weights of the open nodes in a page's row, which is on the grid. Gives a bit for each.
 */
uint32_t wits_weigh_nodes(const wits_ground *ground, wits_grid_node first, wits_search_node *nodes);

void wits_node_search_release(wits_node_search *search);
/* Gives back the memory of an unusually large search, which ends it. */
void wits_node_search_trim(wits_node_search *search);

/* Borrows what the settings point to. False without memory. */
bool wits_node_search_start(wits_node_search *search, const wits_ground *ground,
                            const wits_node_search_settings *settings);
uint64_t wits_node_search_effort(const wits_node_search *search);
/* Goes on until the effort since the start is `limit`. Without a goal, WITS_PATH_FOUND means that
 * it has covered its range. */
wits_path_status wits_node_search_run(wits_node_search *search, const wits_ground *ground,
                                      uint64_t limit);

/* A finished search that keeps ties can mark the nodes of all the cheapest ways, and then search
 * among those alone. The second search's way does not depend on the first's estimate or direction.
 * Each of these three goes on counting effort, and marking runs as a search does. */
void wits_node_search_start_marking(wits_node_search *search);
wits_path_status wits_node_search_mark(wits_node_search *search, const wits_ground *ground,
                                       uint64_t limit);
void wits_node_search_confine(wits_node_search *search, const wits_ground *ground,
                              const wits_node_search_settings *settings);

/* The nodes that the search has come near, a page at a time. */
uint32_t wits_node_search_page_count(const wits_node_search *search);
wits_area wits_node_search_page(const wits_node_search *search, uint32_t index);
/* The node that met the goal. */
wits_grid_node wits_node_search_found(const wits_node_search *search);
/* False for a node that is closed, or that the search has not come near. */
bool wits_node_search_is_open(const wits_node_search *search, wits_grid_node node);
/* INFINITY if it is not known yet. With a goal, it is sure only for the node that was found. */
double wits_node_search_cost(const wits_node_search *search, wits_grid_node node);
/* Of a finished search: the nodes from this one to the end of its row in its page. */
const wits_search_node *wits_node_search_row(const wits_node_search *search, wits_grid_node node);
/* Adds the way from a node with a known cost back to the start. False without memory, or if a
 * damaged save has left no such way. */
bool wits_node_search_retrace(const wits_node_search *search, wits_grid_node node,
                              wits_trail *trail);

#endif
