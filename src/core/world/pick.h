/* Picking the best cell or agent that a body can reach.
 *
 * A pick hands out its candidates one by one, cheapest first, and searches further only when they
 * run out. So its cost follows the way to the answer, and not the range. It holds nothing of the
 * world's between calls, so scripts may change the world, or pick again, while it is under way. */
#ifndef WITS_WORLD_PICK_H
#define WITS_WORLD_PICK_H

#include "core/world/world.h"

typedef struct wits_optional_point {
    wits_vector point;
    bool given;
} wits_optional_point;

typedef struct wits_pick_query {
    wits_handle agent;
    wits_tag tag; /* WITS_ANYONE picks among cells */
    double range; /* the greatest cost; may be INFINITY */
    wits_optional_point hidden_from, visible_from;
    wits_vector around;
    double min, max; /* metres from `around` */
    bool scored;     /* every candidate will be wanted, and not only the cheapest */
    bool thorough;   /* also those that are ruled out, to show them */
} wits_pick_query;

/* What rules a candidate out, if anything does. */
typedef enum wits_objection {
    WITS_NO_OBJECTION,
    WITS_PICK_GONE, /* it has despawned, or become a wall */
    WITS_PICK_TOO_NEAR,
    WITS_PICK_TOO_FAR,
    WITS_PICK_CLAIMED,
    WITS_PICK_SEEN,
    WITS_PICK_UNSEEN
} wits_objection;

typedef struct wits_candidate {
    wits_vector point;
    wits_handle agent; /* nobody, for a cell */
    double cost;
    wits_objection objection;
    double score; /* the caller sets it */
} wits_candidate;

typedef struct wits_pick {
    wits_allocator allocator;
    wits_pick_query query;
    wits_vector origin;
    uint64_t level_version;             /* at the start */
    double searched;                    /* the cost up to which candidates have been gathered */
    WITS_ARRAY(wits_candidate) waiting; /* a heap */
    WITS_ARRAY(wits_candidate) accepted;
    WITS_ARRAY(wits_neighbour) neighbours; /* working space */
    bool out_of_memory;                    /* which ends it */
} wits_pick;

bool wits_check_pick(const wits_world *world, const wits_pick_query *query, wits_error *error);

/* The query has been checked. */
void wits_pick_start(wits_pick *pick, const wits_world *world, const wits_pick_query *query);
void wits_pick_release(wits_pick *pick);

/* The next that the body can reach, or false. Equal costs go by straight distance, and then by id,
 * or by row and column. Unless the query is thorough, it has no objection. */
bool wits_pick_next(wits_pick *pick, wits_world *world, wits_candidate *candidate);
void wits_pick_accept(wits_pick *pick, wits_candidate candidate);
/* The first with the highest score, of those accepted that can still be had. NULL if none can. */
const wits_candidate *wits_pick_best(const wits_pick *pick, const wits_world *world);

#endif
