/* Routing by congestion. Cells where steering bodies have been held up carry a toll, and bodies in
 * a jam plan again with the tolls counted, so that a crowd spreads over the ways that there are. */
#ifndef WITS_MOTION_CONGESTION_H
#define WITS_MOTION_CONGESTION_H

#include "core/motion/motion.h"
#include "core/nav/distances.h"

/* It holds no memory until there is a jam. */
typedef struct wits_congestion {
    const wits_allocator *allocator;
    WITS_ARRAY(uint8_t) tolls;   /* for each cell of the map */
    WITS_ARRAY(uint32_t) tolled; /* the cells whose toll is not 0 */
    uint32_t round;              /* of offers of a new path */
    uint32_t next_slot;          /* in this round */
    bool is_rerouting;           /* the round is not over */

    wits_distances *field; /* serves all in a round who would make the same query */
    wits_distances_query query;
    bool has_field;
    uint32_t field_effort;
    uint64_t level_version;
} wits_congestion;

void wits_congestion_release(wits_congestion *congestion);
uint64_t wits_congestion_hash(const wits_congestion *congestion, uint64_t hash);
/* Brings the tolls up to date, when that is due. */
void wits_survey_congestion(wits_motion *motion);
/* Finds a new path for the next body in a jam. False once the round or the tick's budget is over.
 * The path lasts until the next call. */
bool wits_next_reroute(wits_motion *motion, uint32_t *slot, wits_path *path);

#endif
