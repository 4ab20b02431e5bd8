/* The nodes that a search has found, and the path in metres that they become. */
#ifndef WITS_NAV_TRAIL_H
#define WITS_NAV_TRAIL_H

#include "core/nav/paths.h"
#include "core/nav/reach.h"

/* A link, and which way it is crossed. */
typedef struct wits_link_crossing {
    uint32_t link; /* its id, or 0 for none */
    bool backward;
} wits_link_crossing;

/* Without a crossing, the next waypoint lies straight on in one of the eight directions. */
typedef struct wits_trail_node {
    wits_grid_node node;
    wits_link_crossing crossing; /* between it and the next */
} wits_trail_node;

typedef struct wits_trail {
    const wits_allocator *allocator;
    uint32_t most; /* waypoints, or 0 for no limit. A link is never cut, and may add to them. */
    WITS_ARRAY(wits_trail_node) waypoints;
    WITS_ARRAY(wits_vector) points;
    WITS_ARRAY(uint32_t) links;
} wits_trail;

/* A search's note that it came to one of its items by a link. */
typedef struct wits_link_step {
    uint32_t to;
    wits_grid_node from;
    wits_link_crossing crossing;
} wits_link_step;

typedef WITS_ARRAY(wits_link_step) wits_link_steps;

/* The latest note for an item, or NULL. */
const wits_link_step *wits_link_step_to(const wits_link_steps *steps, uint32_t item);

static inline bool wits_trail_is_full(const wits_trail *trail) {
    uint32_t count = trail->waypoints.count;
    return trail->most > 0 && count >= trail->most &&
           !trail->waypoints.items[count - 1].crossing.link;
}

void wits_trail_release(wits_trail *trail);

/* These two are false without memory, or at the limit. A waypoint in line with the last two
 * replaces the last. */
bool wits_trail_add(wits_trail *trail, wits_grid_node node);
/* Adds a point of the path itself, unless it is the last one again. */
bool wits_trail_add_point(wits_trail *trail, wits_vector point);
/* Notes that the last waypoint is joined to the next by a link. */
void wits_trail_cross(wits_trail *trail, wits_link_crossing crossing);
void wits_trail_reverse(wits_trail *trail);

/* What the waypoints cost where all ground is plain. */
double wits_trail_plain_cost(const wits_trail *trail, const wits_ground *ground);
/* Sets the path's points, links and length from the waypoints, and adds to its cost any detour
 * through a tight gap. WITS_PATH_NO_WAY if a link has gone. */
wits_path_status wits_trail_to_path(wits_trail *trail, const wits_ground *ground, float radius,
                                    wits_path *path);

#endif
