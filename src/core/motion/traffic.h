/* What the rules for giving way know of a body: whether it can move, and where it means to go. */
#ifndef WITS_MOTION_TRAFFIC_H
#define WITS_MOTION_TRAFFIC_H

#include "core/motion/local_search.h"
#include "core/motion/manoeuvres.h"
#include "core/motion/orders.h"

typedef enum wits_traffic_role {
    WITS_BODY_FIXED,      /* it stands, and will not move for others */
    WITS_BODY_PASSING,    /* it moves, and will not change its way for others */
    WITS_BODY_IDLE,       /* it stands, and would step aside */
    WITS_BODY_TRAVELLING, /* it is on its way somewhere, and would give way */
    WITS_BODY_YIELDING    /* it is giving way */
} wits_traffic_role;

wits_traffic_role wits_role_of(const wits_motion *motion, uint32_t slot);
/* The way that the body's order takes; empty if it is at its goal, or has come to rest. */
wits_way wits_trip_of(const wits_motion *motion, uint32_t slot);
/* The same, even for a body that has come to rest. */
wits_way wits_intended_trip_of(const wits_motion *motion, uint32_t slot);
/* Whether the trip reaches the body's goal, and is not cut short by a link or by its length. */
bool wits_trip_is_whole(const wits_motion *motion, uint32_t slot);
/* What is left of its manoeuvre, or else its trip. */
wits_way wits_way_of(const wits_motion *motion, uint32_t slot);
/* The priority of the body's own trip, and the one that it has now, which may be inherited. */
wits_priority wits_own_priority_of(const wits_motion *motion, uint32_t slot);
wits_priority wits_priority_of(const wits_motion *motion, uint32_t slot);

/* Runs a local search, and charges it to the tick's budget. */
void wits_search_in_traffic(wits_motion *motion, const wits_local_query *query,
                            wits_local_result *result);

/* yielding.c. Has a body walk to a spot off the way of the one that asks. False if there is none.
 */
bool wits_ask_to_give_way(wits_motion *motion, uint32_t slot, uint32_t asker,
                          wits_priority priority);
/* Has it wait for the priority's owner: where it is, if that is out of the way. */
bool wits_wait_for(wits_motion *motion, uint32_t slot, wits_priority priority);
/* Whether a body that gives way would still hinder the others if it carried on. */
bool wits_must_keep_giving_way(const wits_motion *motion, uint32_t slot);

/* standers.c. Has a body go round one that stands in its way. Failing that, it looks for another
 * path, passes by its waypoint, or comes to rest. */
void wits_go_round(wits_motion *motion, uint32_t slot, uint32_t stander);
/* Whether the other stands on the body's goal, or waits for the same one. */
bool wits_holds_goal(const wits_motion *motion, uint32_t slot, uint32_t other);
/* If the other has halted for something that shuts this body's way too, so does this one. */
bool wits_halt_behind(wits_motion *motion, uint32_t slot, uint32_t other);
/* Whether whatever made the body come to rest is still there. */
bool wits_must_keep_resting(const wits_motion *motion, uint32_t slot);

/* The reviews after which a body asks one that it would rather queue behind. */
enum { WITS_LONG_STUCK = 10 };

/* Shares of the distance at which two bodies touch. */
#define WITS_OVERLAPPING 0.98F /* any nearer, and they do more than graze */
#define WITS_IN_THE_WAY 0.95F  /* any nearer to a way, and a body cannot slide past */

static inline bool wits_is_long_stuck(const wits_motion *motion, uint32_t slot) {
    return motion->traffic.reviews.items[slot].stuck >= WITS_LONG_STUCK;
}

/* By how much to multiply a time that the body is allowed, from 1 to 10. One that takes several
 * seconds to walk its own width needs longer for everything. */
static inline float wits_slowness(const wits_motion *motion, uint32_t slot) {
    float width = 2 * motion->space->radius[slot];
    return wits_clamp(width / wits_most(motion->speed[slot], 1e-3F), 1, 10);
}

/* The distance at which two bodies touch. */
static inline float wits_touching(const wits_motion *motion, uint32_t slot, uint32_t other) {
    return motion->space->radius[slot] + motion->space->radius[other];
}

/* Whether there is no room for both at the places that they are going to. */
static inline bool wits_share_goal(const wits_motion *motion, uint32_t slot, uint32_t other) {
    return wits_has_destination(&motion->movers[other].task) &&
           wits_distance(wits_target_position(motion, slot), wits_target_position(motion, other)) <
               WITS_OVERLAPPING * wits_touching(motion, slot, other);
}

static inline bool wits_is_nearer_to_goal(const wits_motion *motion, uint32_t slot,
                                          uint32_t other) {
    wits_vector goal = wits_target_position(motion, slot);
    return wits_squared_distance(wits_space_position(motion->space, slot), goal) <
           wits_squared_distance(wits_space_position(motion->space, other), goal);
}

/* Whether the body is all but on a goal that the other wants too, and so has the first claim. */
static inline bool wits_claims_goal(const wits_motion *motion, uint32_t slot, uint32_t other) {
    wits_vector position = wits_space_position(motion->space, slot);
    return wits_distance(position, wits_target_position(motion, slot)) <
               motion->space->radius[slot] &&
           wits_share_goal(motion, slot, other) && wits_is_nearer_to_goal(motion, slot, other) &&
           !motion->movers[other].task.arrived;
}

/* Pushers that share a goal pack round it by themselves. */
static inline bool wits_packs_with(const wits_motion *motion, uint32_t slot, uint32_t other) {
    return motion->movers[slot].avoid == WITS_AVOID_PUSH &&
           motion->movers[other].avoid == WITS_AVOID_PUSH && wits_share_goal(motion, slot, other);
}

/* Whether the other stands where the body would run into it, on this way. */
static inline bool wits_is_on_way(const wits_motion *motion, uint32_t slot, const wits_way *way,
                                  uint32_t other) {
    if (way->count == 0) return false;
    wits_vector there = wits_space_position(motion->space, other);
    float nearest = wits_distance_to_way(way, there);
    return nearest < WITS_IN_THE_WAY * wits_touching(motion, slot, other) &&
           nearest < WITS_NEARER * wits_distance(way->points[0], there);
}

#endif
