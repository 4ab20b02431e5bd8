/* What a body does about those who stand in its way and will not move. */
#include <string.h>

#include "core/motion/arrival.h"
#include "core/motion/orders.h"
#include "core/motion/sweeps.h"
#include "core/motion/traffic.h"

#define MISS_PENALTY 20.0F      /* metres that a body walks to stop a metre nearer to its aim */
#define OUT_OF_SIGHT 1e4F       /* the penalty of a spot with a wall between it and the aim */
#define MOVED 0.5F              /* radii by which a stander has to move for another try */
#define WORTH_A_STEP 0.2F       /* radii by which a way has to get a body nearer */
#define WORTH_LEAVING_PACK 4.0F /* the same for a pusher among others with its goal */
#define SMALLEST_DISC 0.72F     /* cells; a path could slip past a smaller one */
#define HARDEST_SQUEEZE 0.1F    /* about as deep as avoidance lets a body in */
#define TOLL 0.5F               /* what each metre through a body that would move adds */

enum {
    MOST_PROBES = 48, /* along the way, a radius apart */
    CLEAR_PROBES = 4, /* so many in a row show that the way is free again */
    MOST_PROBED = 8,
    RETRY_FOR_END = 2,
    RETRY_TO_SQUEEZE = 3,
    POCKET = 64, /* a body with fewer nodes in reach is trapped, and squeezes ever harder */
    NODES_TO_SETTLE = 512
};

typedef struct bypass {
    const wits_motion *motion;
    uint32_t slot, stander;
    bool round_idle; /* those who would step aside count as obstacles too */
    wits_disc aim;
    const wits_way *trip; /* if it is known to end at the aim */
} bypass;

static bool is_obstacle(const bypass *plan, uint32_t other) {
    const wits_motion *motion = plan->motion;
    const wits_task *task = &motion->movers[plan->slot].task;
    if (task->target.agent.id == motion->space->id[other]) return false;
    wits_traffic_role role = wits_role_of(motion, other);
    return other == plan->stander || role == WITS_BODY_FIXED ||
           (plan->round_idle && role == WITS_BODY_IDLE);
}

static float toll_through(const void *context, uint32_t other) {
    return is_obstacle(context, other) ? INFINITY : TOLL;
}

static float penalty_of_spot(const void *context, wits_vector spot, bool taken) {
    (void)taken;
    const bypass *plan = context;
    const wits_walls *walls = wits_walls_of(plan->motion, plan->slot);
    float miss = wits_most(wits_distance(spot, plan->aim.centre) - plan->aim.radius, 0);
    if (!walls || !wits_walls_raycast(walls, spot, plan->aim.centre, NULL))
        return MISS_PENALTY * miss;
    /* A place in the queue for a door is as good as the walk from there is short. */
    float radius = plan->motion->space->radius[plan->slot];
    if (!plan->trip || wits_distance_to_way(plan->trip, spot) > radius)
        return OUT_OF_SIGHT + MISS_PENALTY * miss;
    float left = wits_distance_along_way(plan->trip, plan->aim.centre) -
                 wits_distance_along_way(plan->trip, spot);
    return MISS_PENALTY * wits_most(left - plan->aim.radius, miss);
}

/* A body that is wedged just short of its aim is near enough already, but cannot get there. */
static bool ends_at_aim(const bypass *plan, const wits_way *way) {
    float radius = plan->motion->space->radius[plan->slot];
    return wits_distance(way->points[0], wits_way_end(way)) > WORTH_A_STEP * radius &&
           penalty_of_spot(plan, wits_way_end(way), false) < MISS_PENALTY * radius;
}

/* The obstacle that the body would overlap at this point, or WITS_NO_SLOT. */
static uint32_t obstacle_at(const bypass *plan, wits_vector point) {
    wits_space *space = plan->motion->space;
    wits_query query = {point, space->radius[plan->slot] + space->sizes.widest, WITS_SOLID,
                        plan->slot};
    wits_neighbour found[MOST_PROBED];
    uint32_t count = wits_space_within(space, &query, found, MOST_PROBED);
    for (uint32_t i = 0; i < count; i++) {
        float touching = 0.99F * wits_touching(plan->motion, plan->slot, found[i].agent.slot);
        if (found[i].squared_distance < touching * touching &&
            is_obstacle(plan, found[i].agent.slot))
            return found[i].agent.slot;
    }
    return WITS_NO_SLOT;
}

/* How far along the trip the way is free again, or INFINITY if not before its end. */
static float distance_to_rejoin(const bypass *plan, const wits_way *trip) {
    const wits_motion *motion = plan->motion;
    float stride = wits_touching(motion, plan->slot, plan->stander) / 2;
    /* A body that is already going round somebody still has to get past that one. */
    const wits_manoeuvre *current = wits_manoeuvre_of(motion, plan->slot);
    float first = wits_distance_along_way(trip, wits_space_position(motion->space, plan->stander));
    if (current && current->kind == WITS_GO_ROUND)
        first = wits_most(first, wits_distance_along_way(trip, wits_way_end(&current->way)) -
                                     stride * (CLEAR_PROBES - 1));
    for (int probe = 0, clear = 0; probe < MOST_PROBES; probe++) {
        float distance = first + stride * (float)probe;
        wits_vector point = wits_point_along_way(trip, distance);
        if (wits_same(point, wits_way_end(trip))) break;
        clear = obstacle_at(plan, point) == WITS_NO_SLOT ? clear + 1 : 0;
        if (clear == CLEAR_PROBES) return distance;
    }
    return INFINITY;
}

static bool still_stands(const wits_motion *motion, const wits_stander *stander) {
    const wits_space *space = motion->space;
    uint32_t slot = stander->agent.slot;
    return wits_space_holds(space, stander->agent) && wits_space_is_solid(space, slot) &&
           wits_distance(wits_space_position(space, slot), stander->position) <=
               MOVED * space->radius[slot];
}

/* Puts the stander first in the body's list, and drops those who have moved. */
static void remember(const wits_motion *motion, wits_manoeuvre *record, uint32_t stander) {
    wits_stander kept[WITS_MOST_DETOUR_DISCS] = {
        {{stander, motion->space->id[stander]}, wits_space_position(motion->space, stander)}};
    uint32_t count = 1;
    for (uint32_t i = 0; i < record->stander_count && count < WITS_MOST_DETOUR_DISCS; i++)
        if (record->standers[i].agent.slot != stander && still_stands(motion, &record->standers[i]))
            kept[count++] = record->standers[i];
    memcpy(record->standers, kept, sizeof kept);
    record->stander_count = count;
}

/* Stands, and asks for a path clear of every stander that it remembers. With the latest alone, it
 * would walk to and fro between two doors that are both filled. */
static void halt(wits_motion *motion, uint32_t slot, const wits_manoeuvre *record, uint32_t other) {
    wits_disc discs[WITS_MOST_DETOUR_DISCS];
    float least = SMALLEST_DISC * motion->cell - motion->space->radius[slot];
    for (uint32_t i = 0; i < record->stander_count; i++) {
        float radius = motion->space->radius[record->standers[i].agent.slot];
        discs[i] =
            (wits_disc){record->standers[i].position, i == 0 ? wits_most(radius, least) : radius};
    }
    if (wits_is_in(motion, WITS_ON_PATH, slot))
        wits_plan_detour(motion, slot, discs, record->stander_count);
    wits_begin_manoeuvre(motion, slot, WITS_HALT, &(wits_way){0}, other);
}

bool wits_halt_behind(wits_motion *motion, uint32_t slot, uint32_t other) {
    const wits_manoeuvre *theirs = wits_manoeuvre_of(motion, other);
    if (!theirs || theirs->kind != WITS_HALT || !still_stands(motion, &theirs->standers[0]) ||
        motion->space->radius[slot] < motion->space->radius[other])
        return false;
    wits_way trip = wits_trip_of(motion, slot);
    uint32_t cause = theirs->standers[0].agent.slot;
    if (cause == slot || !wits_is_on_way(motion, slot, &trip, cause)) return false;
    wits_manoeuvre *record = wits_manoeuvre_record(motion, slot);
    if (!record) return false;
    for (uint32_t i = theirs->stander_count; i-- > 0;)
        if (still_stands(motion, &theirs->standers[i]) && theirs->standers[i].agent.slot != slot)
            remember(motion, record, theirs->standers[i].agent.slot);
    halt(motion, slot, record, other);
    return true;
}

bool wits_holds_goal(const wits_motion *motion, uint32_t slot, uint32_t other) {
    wits_vector goal = wits_target_position(motion, slot);
    float touching = WITS_OVERLAPPING * wits_touching(motion, slot, other);
    bool covers = wits_distance(goal, wits_space_position(motion->space, other)) < touching;
    if (wits_role_of(motion, other) != WITS_BODY_IDLE) return covers;
    /* One that was only moved onto the goal by others can move off it again. */
    const wits_mover *them = &motion->movers[other];
    if (them->task.kind == WITS_ORDER_STOP)
        return covers && wits_distance(goal, them->destination) < touching;
    const wits_manoeuvre *theirs = wits_manoeuvre_of(motion, other);
    bool waits = theirs ? theirs->kind == WITS_SETTLE : them->task.arrived;
    return waits && wits_share_goal(motion, slot, other);
}

/* A way that ends close to the one on the goal goes on until they touch, which a brain may be
 * waiting for. */
static void close_up(const bypass *plan, wits_way *way, uint32_t taker) {
    const wits_motion *motion = plan->motion;
    const wits_walls *walls = wits_walls_of(motion, plan->slot);
    float radius = motion->space->radius[plan->slot];
    wits_vector position = wits_space_position(motion->space, plan->slot);
    wits_vector from = way->count > 0 ? wits_way_end(way) : position;
    wits_vector there = wits_space_position(motion->space, taker);
    float distance = wits_distance(from, there);
    float gap = distance - wits_touching(motion, plan->slot, taker);
    if (gap <= wits_contact_gap(motion, plan->slot, taker) / 2 || gap > radius) return;
    wits_vector to = wits_add_scaled(from, wits_subtract(there, from), gap / distance);
    if (obstacle_at(plan, to) != WITS_NO_SLOT ||
        (walls && !wits_walls_passable(walls, from, to, WITS_OVERLAPPING * radius)))
        return;
    if (way->count == 0) wits_extend_way(way, position);
    wits_extend_way(way, to);
}

/* Walks the way and rests there, until the one in its way or the one on its goal moves. */
static void settle(wits_motion *motion, const bypass *plan, const wits_way *way, uint32_t taker) {
    wits_manoeuvre *record = wits_manoeuvre_record(motion, plan->slot);
    record->stander_count = 0;
    remember(motion, record, plan->stander);
    remember(motion, record, taker);
    wits_begin_manoeuvre(motion, plan->slot, WITS_SETTLE, way, plan->stander);
}

static float penalty_of_staying_close(const void *context, wits_vector spot, bool taken) {
    const bypass *plan = context;
    const wits_motion *motion = plan->motion;
    float distance = wits_distance(spot, wits_space_position(motion->space, plan->stander));
    float room = wits_touching(motion, plan->slot, plan->stander) + motion->cell;
    return taken ? INFINITY : MISS_PENALTY * wits_most(room - distance, 0);
}

/* Paths are no finer than cells, so one that starts right beside a stander may lead through it. A
 * body that got no other path backs off before it tries again. */
static void back_off(wits_motion *motion, const bypass *plan) {
    wits_local_query query = {plan->slot, NODES_TO_SETTLE, plan, toll_through,
                              .penalty = penalty_of_staying_close};
    wits_local_result found;
    wits_search_in_traffic(motion, &query, &found);
    wits_begin_manoeuvre(motion, plan->slot, WITS_HALT, &found.way, plan->stander);
}

/* Unless somebody is on the aim, a search that misses it is followed by a finer one. */
static wits_local_result search_round(wits_motion *motion, const bypass *plan,
                                      wits_manoeuvre *record, bool is_taken) {
    uint32_t nodes = plan->round_idle ? NODES_TO_SETTLE : WITS_MOST_LOCAL_NODES;
    wits_local_query query = {plan->slot,   nodes,           plan,
                              toll_through, penalty_of_spot, .aim = &plan->aim};
    wits_local_result found;
    wits_search_in_traffic(motion, &query, &found);
    if (is_taken || ends_at_aim(plan, &found.way)) return found;
    /* It may have been pressed in through a gap that only squeezing leads out of. */
    bool squeezes = record->retries == RETRY_TO_SQUEEZE;
    query.fine = true, query.squeeze = squeezes ? WITS_SQUEEZE : 0;
    record->retries += squeezes;
    wits_search_in_traffic(motion, &query, &found);
    while (found.effort < POCKET && query.squeeze <= HARDEST_SQUEEZE &&
           !ends_at_aim(plan, &found.way)) {
        query.squeeze += WITS_SQUEEZE;
        wits_search_in_traffic(motion, &query, &found);
    }
    return found;
}

/* There is no way round nearby, so the body halts for all whom the search ran into. */
static void halt_before(wits_motion *motion, const bypass *plan, wits_manoeuvre *record,
                        const wits_local_result *found) {
    bool again = record->stander_count > 0 && record->standers[0].agent.slot == plan->stander &&
                 still_stands(motion, &record->standers[0]);
    for (uint32_t i = found->met_count; i-- > 0;) remember(motion, record, found->met[i]);
    remember(motion, record, plan->stander);
    halt(motion, plan->slot, record, plan->stander);
    if (again && record->retries <= 1 && wits_is_in(motion, WITS_ON_PATH, plan->slot))
        back_off(motion, plan);
}

void wits_go_round(wits_motion *motion, uint32_t slot, uint32_t stander) {
    wits_manoeuvre *record = wits_manoeuvre_record(motion, slot);
    wits_way trip = wits_intended_trip_of(motion, slot);
    if (!record || trip.count == 0) return;
    bool goal_held = wits_holds_goal(motion, slot, stander);
    bypass plan = {.motion = motion, .slot = slot, .stander = stander, .round_idle = goal_held};
    /* The next free stretch of its path may lie between two standers, where no way leads. */
    bool makes_for_end = goal_held || record->retries == RETRY_FOR_END;
    float rejoin = makes_for_end ? INFINITY : distance_to_rejoin(&plan, &trip);
    float radius = motion->space->radius[slot];
    float reach =
        isinf(rejoin) && wits_trip_is_whole(motion, slot) ? wits_arrival_distance(motion, slot) : 0;
    plan.aim = (wits_disc){wits_point_along_way(&trip, rejoin), wits_most(reach - radius, radius)};
    bool is_final = isinf(rejoin) && wits_trip_is_whole(motion, slot);
    uint32_t taker = is_final ? obstacle_at(&plan, plan.aim.centre) : WITS_NO_SLOT;
    if (goal_held && taker == WITS_NO_SLOT) taker = stander;
    if (taker != WITS_NO_SLOT && wits_route_goes_on(&motion->movers[slot])) {
        wits_end_manoeuvre(motion, slot);
        wits_pass_waypoint(motion, slot);
        return;
    }
    if (taker != WITS_NO_SLOT && is_final) plan.trip = &trip;
    bool packs = goal_held && wits_packs_with(motion, slot, stander);
    if (packs && !motion->movers[slot].manoeuvring) {
        settle(motion, &plan, &(wits_way){0}, taker);
        return;
    }
    wits_local_result found = search_round(motion, &plan, record, taker != WITS_NO_SLOT);
    float miss = wits_distance(wits_way_end(&found.way), plan.aim.centre);
    bool gets_there = taker == WITS_NO_SLOT ? ends_at_aim(&plan, &found.way) : miss <= reach;
    if (gets_there || found.way.count == WITS_MOST_WAY_POINTS) {
        wits_begin_manoeuvre(motion, slot, WITS_GO_ROUND, &found.way, stander);
    } else if (taker != WITS_NO_SLOT) {
        float gain = wits_distance(trip.points[0], plan.aim.centre) - miss;
        if (gain < (packs ? WORTH_LEAVING_PACK : WORTH_A_STEP) * radius) found.way.count = 0;
        close_up(&plan, &found.way, taker);
        settle(motion, &plan, &found.way, taker);
    } else {
        halt_before(motion, &plan, record, &found);
    }
}

/* One that rests too, and has only sprung back against the body, has made no room. */
static bool rests_against(const wits_motion *motion, uint32_t slot, wits_handle other) {
    const wits_space *space = motion->space;
    return wits_space_holds(space, other) &&
           wits_is_resting(wits_manoeuvre_of(motion, other.slot)) &&
           wits_distance(wits_space_position(space, slot),
                         wits_space_position(space, other.slot)) <=
               wits_touching(motion, slot, other.slot) + wits_contact_gap(motion, slot, other.slot);
}

/* Paths are no finer than cells, so a detour to a goal beside the stander may still graze it, at
 * the very end and from another side. The body can go round it there. */
static bool detour_leads_round(const wits_motion *motion, uint32_t slot, const wits_way *trip,
                               uint32_t stander) {
    if (!motion->movers[slot].on_detour || trip->count == 0) return false;
    wits_vector there = wits_space_position(motion->space, stander);
    float near = wits_touching(motion, slot, stander) + motion->cell;
    return wits_distance(wits_target_position(motion, slot), there) < near &&
           wits_distance_along_way(trip, there) > wits_distance(trip->points[0], there) + 2 * near;
}

bool wits_must_keep_resting(const wits_motion *motion, uint32_t slot) {
    const wits_manoeuvre *manoeuvre = wits_manoeuvre_of(motion, slot);
    for (uint32_t i = 0; i < manoeuvre->stander_count; i++)
        if (!still_stands(motion, &manoeuvre->standers[i]) &&
            !rests_against(motion, slot, manoeuvre->standers[i].agent))
            return false;
    if (manoeuvre->kind == WITS_SETTLE) return true;
    wits_way trip = wits_intended_trip_of(motion, slot);
    uint32_t stander = manoeuvre->standers[0].agent.slot;
    return wits_is_on_way(motion, slot, &trip, stander) &&
           !detour_leads_round(motion, slot, &trip, stander);
}
