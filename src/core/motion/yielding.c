/* Giving way: finding a spot off another's way, and knowing when to leave it. */
#include "core/base/hash.h"
#include "core/motion/orders.h"
#include "core/motion/queues.h"
#include "core/motion/traffic.h"

#define TOLL 3.0F            /* what each metre through another body adds */
#define LAST_RESORT 100.0F   /* the penalty of a spot that may not end the trouble */
#define AMPLE_ROOM 1.4F      /* times the distance at which two bodies touch */
#define METRES_FOR_ROOM 4.0F /* how far a body walks for each metre that it has less than that */
#define ON_GOAL 0.05F        /* radii within which a body can get no nearer to it */

#define LONGEST_DISPUTE 20.0F /* seconds for which one body keeps asking another */
#define LONGEST_PAUSE 10.0F   /* and between two of those requests */
#define REFUSAL 30.0F         /* seconds for which the other then stands its ground */

/* For which it makes room for one that is still stuck, or has backed out and must plan again. */
enum { LEAST_REVIEWS = 20 };
/* A search that ends after fewer nodes may have missed a tight way out. */
enum { HEMMED_IN = 16 };

/* A way that has to be left clear, and how far off it the body has to be. */
typedef struct claim {
    wits_way way;
    float touching;
} claim;

typedef struct request {
    const wits_motion *motion;
    uint32_t slot, asker;
    bool past_asker;       /* out of a dead end, so that the asker has to back out first */
    bool asked_before;     /* where the body stands has not proved enough */
    const wits_disc *stop; /* where the owner's trip ends, if this body has its own to go back to */
    bool stop_shuts;       /* there is no room to get by the owner there */
    claim claims[2];
} request;

static bool gives_way_to(const wits_motion *motion, uint32_t slot, uint32_t other) {
    const wits_manoeuvre *manoeuvre = wits_manoeuvre_of(motion, slot);
    return manoeuvre && manoeuvre->kind == WITS_GIVE_WAY &&
           manoeuvre->other.id == motion->space->id[other];
}

/* Whether the body leaves a dead end behind the other, or has done so. */
static bool follows_out(const wits_motion *motion, uint32_t slot, uint32_t other) {
    return gives_way_to(motion, slot, other) && wits_manoeuvre_of(motion, slot)->past_other;
}

/* The asker's way, and the trip of the body that it all serves. */
static void list_claims(const wits_motion *motion, uint32_t slot, wits_handle asker,
                        wits_handle owner, claim claims[2]) {
    claims[0] = claims[1] = (claim){0};
    if (wits_space_holds(motion->space, asker))
        claims[0] =
            (claim){wits_way_of(motion, asker.slot), wits_touching(motion, slot, asker.slot)};
    if (wits_space_holds(motion->space, owner) && owner.slot != slot)
        claims[1] =
            (claim){wits_trip_of(motion, owner.slot), wits_touching(motion, slot, owner.slot)};
}

static float toll_through(const void *context, uint32_t other) {
    const request *asked = context;
    if (other == asked->asker) return asked->past_asker ? TOLL : INFINITY;
    return wits_role_of(asked->motion, other) == WITS_BODY_FIXED ? INFINITY : TOLL;
}

static bool is_doubtful(const request *asked, wits_vector spot) {
    const wits_motion *motion = asked->motion;
    float radius = motion->space->radius[asked->slot];
    wits_vector position = wits_space_position(motion->space, asked->slot);
    if (asked->asked_before && wits_distance(spot, position) < radius) return true;
    if (asked->stop_shuts && wits_distance_to_segment(asked->stop->centre, spot,
                                                      wits_target_position(motion, asked->slot)) <
                                 0.9F * (radius + asked->stop->radius))
        return true;
    /* The asker will come back this way, and needs room to pass. */
    return asked->past_asker && motion->walls &&
           !wits_walls_passable(wits_walls_of(motion, asked->slot), spot, spot,
                                asked->claims[0].touching);
}

static float penalty_of_spot(const void *context, wits_vector spot, bool taken) {
    const request *asked = context;
    float penalty = taken ? TOLL * asked->claims[0].touching : 0;
    for (const claim *each = asked->claims; each < asked->claims + 2; each++) {
        float room = wits_distance_to_way(&each->way, spot);
        if (room < 0.99F * each->touching) return INFINITY;
        penalty += METRES_FOR_ROOM * wits_most(AMPLE_ROOM * each->touching - room, 0);
    }
    return is_doubtful(asked, spot) ? penalty + LAST_RESORT : penalty;
}

/* A body that is hemmed in looks more closely, and squeezes ever harder. */
static wits_local_result search_for_spot(wits_motion *motion, wits_local_query query) {
    wits_local_result found;
    wits_search_in_traffic(motion, &query, &found);
    bool is_hemmed_in = found.effort < HEMMED_IN;
    for (int tries = 0; tries < 2 && is_hemmed_in && found.way.count == 0; tries++) {
        query.fine = true, query.squeeze += WITS_SQUEEZE;
        wits_search_in_traffic(motion, &query, &found);
    }
    return found;
}

/* Looks for a spot that is beyond doubt, and failing that for any. A body that went to wait beyond
 * the owner's stop might have no way back, so at first it keeps well clear of that. Its last choice
 * is a doubtful spot behind the asker, who may be in a dead end itself. */
static wits_way find_spot(wits_motion *motion, request *asked, bool may_pass_asker) {
    wits_way trip = wits_trip_of(motion, asked->slot), fallbacks[2] = {0};
    bool keeps_side = asked->stop &&
                      wits_distance_to_way(&trip, asked->stop->centre) >= asked->claims[1].touching;
    wits_disc barrier = keeps_side ? *asked->stop : (wits_disc){0};
    barrier.radius += (AMPLE_ROOM - 1) * asked->claims[1].touching;
    const wits_disc *obstacles[2][2] = {{&barrier, asked->stop}, {NULL, NULL}};
    for (int may_cross = !keeps_side; may_cross < 2; may_cross++)
        for (int past_asker = 0; past_asker <= may_pass_asker; past_asker++) {
            asked->past_asker = past_asker;
            wits_local_query query = {
                asked->slot,  WITS_MOST_LOCAL_NODES, asked,
                toll_through, penalty_of_spot,       .obstacle = obstacles[may_cross][past_asker]};
            wits_local_result found = search_for_spot(motion, query);
            if (found.way.count == 0) continue;
            if (!is_doubtful(asked, wits_way_end(&found.way))) return found.way;
            if (fallbacks[past_asker].count == 0) fallbacks[past_asker] = found.way;
        }
    return fallbacks[fallbacks[0].count == 0];
}

/* A body that stopped as soon as it was near enough to its goal may only have to go right up. */
static wits_way find_way_onto_goal(request asked) {
    const wits_motion *motion = asked.motion;
    const wits_mover *mover = &motion->movers[asked.slot];
    if (!asked.stop || !mover->task.arrived || mover->goal_kind != WITS_GOAL_TARGET ||
        wits_target_agent(&mover->task).id)
        return (wits_way){0};
    wits_vector from = wits_space_position(motion->space, asked.slot);
    wits_vector goal = wits_goal(motion, asked.slot);
    wits_way way = {{from, goal}, 2};
    float radius = motion->space->radius[asked.slot], distance = wits_distance(from, goal);
    asked.asked_before = false; /* the smallest step may be enough */
    bool helps = distance > ON_GOAL * radius && distance <= mover->task.within + radius &&
                 !wits_is_on_way(motion, asked.slot, &way, asked.asker) &&
                 penalty_of_spot(&asked, goal, false) < LAST_RESORT &&
                 (!motion->walls || wits_walls_passable(wits_walls_of(motion, asked.slot), from,
                                                        goal, WITS_OVERLAPPING * radius));
    return helps ? way : (wits_way){0};
}

/* A spot that is only clear of where the asker stands, so that the two meet again elsewhere. */
static wits_way find_step_back(wits_motion *motion, uint32_t slot, uint32_t asker) {
    wits_vector there = wits_space_position(motion->space, asker);
    request asked = {.motion = motion, .slot = slot, .asker = asker};
    asked.claims[0] = (claim){{{there, there}, 2}, wits_touching(motion, slot, asker)};
    return find_spot(motion, &asked, false);
}

static uint64_t ticks_in(const wits_motion *motion, float seconds) {
    return (uint64_t)(seconds / motion->tick);
}

/* Notes a request. If the same body has kept asking for so long that giving way has failed, this
 * one stands its ground for a while. The asker then goes round it, or halts and is asked in turn.
 */
static bool refuses(const wits_motion *motion, wits_manoeuvre *record, uint32_t asker) {
    uint64_t dispute = ticks_in(motion, LONGEST_DISPUTE * wits_slowness(motion, asker));
    uint64_t refusal = ticks_in(motion, REFUSAL);
    if (record->asker != motion->space->id[asker] ||
        motion->ticks - record->last_asked > ticks_in(motion, LONGEST_PAUSE) ||
        motion->ticks - record->first_asked > dispute + refusal)
        record->first_asked = motion->ticks;
    record->asker = motion->space->id[asker], record->last_asked = motion->ticks;
    if (motion->ticks - record->first_asked <= dispute) return false;
    record->fixed_until = record->first_asked + dispute + refusal;
    return true;
}

/* The asker backs out at once, since to press on would drive this body deeper in. */
static void get_past_asker(wits_motion *motion, request *asked, wits_priority priority) {
    uint32_t slot = asked->slot, asker = asked->asker;
    bool can_be_asked = wits_role_of(motion, asker) == WITS_BODY_TRAVELLING ||
                        (gives_way_to(motion, asker, slot) && !follows_out(motion, asker, slot));
    priority.depth++;
    if (!can_be_asked) return;
    if (wits_ask_to_give_way(motion, asker, slot, priority) &&
        !wits_is_on_way(motion, asker, &wits_manoeuvre_of(motion, asker)->way, slot))
        return;
    /* It cannot. Either this body pins it and has to make room on this side, or it is tucked into a
     * corner and can be passed. Only trying tells which, so chance decides, anew each time. */
    if (wits_hash(motion->ticks, motion->space->id[slot]) >> 63) return;
    wits_way way = find_spot(motion, asked, false);
    if (way.count == 0) way = find_step_back(motion, slot, asker);
    if (way.count > 0) wits_begin_manoeuvre(motion, slot, WITS_GIVE_WAY, &way, asker);
}

bool wits_ask_to_give_way(wits_motion *motion, uint32_t slot, uint32_t asker,
                          wits_priority priority) {
    wits_manoeuvre *record = wits_manoeuvre_record(motion, slot);
    if (!record) return false;
    if (refuses(motion, record, asker)) {
        if (gives_way_to(motion, slot, asker)) wits_end_manoeuvre(motion, slot);
        return false;
    }
    request asked = {.motion = motion, .slot = slot, .asker = asker};
    asked.asked_before = (gives_way_to(motion, slot, asker) && !wits_is_walking(record)) ||
                         wits_is_long_stuck(motion, asker);
    list_claims(motion, slot, (wits_handle){asker, motion->space->id[asker]}, priority.owner,
                asked.claims);
    wits_disc stop;
    if (asked.claims[1].way.count > 0 && wits_has_destination(&motion->movers[slot].task)) {
        stop = (wits_disc){wits_way_end(&asked.claims[1].way),
                           motion->space->radius[priority.owner.slot]};
        float apart = wits_distance(stop.centre, wits_target_position(motion, slot));
        if (apart >= asked.claims[1].touching) asked.stop = &stop;
        asked.stop_shuts = asked.stop && wits_is_narrow_at(motion, slot, stop.centre,
                                                           AMPLE_ROOM * asked.claims[1].touching);
    }
    bool may_pass_asker = !gives_way_to(motion, asker, slot) || follows_out(motion, slot, asker);
    wits_way way = find_way_onto_goal(asked);
    if (way.count == 0) way = find_spot(motion, &asked, may_pass_asker);
    if (way.count == 0) return false;
    wits_begin_manoeuvre(motion, slot, WITS_GIVE_WAY, &way, asker);
    record->priority = priority;
    record->past_other = may_pass_asker && wits_is_on_way(motion, slot, &way, asker);
    if (record->past_other) get_past_asker(motion, &asked, priority);
    return true;
}

bool wits_wait_for(wits_motion *motion, uint32_t slot, wits_priority priority) {
    uint32_t owner = priority.owner.slot;
    wits_way trip = wits_trip_of(motion, owner);
    wits_manoeuvre *record = wits_manoeuvre_record(motion, slot);
    if (!record) return false;
    if (wits_is_on_way(motion, owner, &trip, slot))
        return motion->traffic.budget > 0 && wits_ask_to_give_way(motion, slot, owner, priority);
    if (!gives_way_to(motion, slot, owner))
        wits_begin_manoeuvre(motion, slot, WITS_GIVE_WAY, &(wits_way){0}, owner);
    record->priority = priority;
    return true;
}

/* Of two that give way to each other, one that waits does so until the other has walked out. One
 * that has backed out of a dead end starts back first, once the other is off its way in. */
static bool is_changing_places(const wits_motion *motion, uint32_t slot) {
    const wits_manoeuvre *own = wits_manoeuvre_of(motion, slot);
    uint32_t other = own->other.slot;
    if (!wits_space_holds(motion->space, own->other) || !gives_way_to(motion, other, slot))
        return false;
    if (own->past_other) return true;
    bool other_walks = wits_is_walking(wits_manoeuvre_of(motion, other));
    if (!follows_out(motion, other, slot)) return other_walks && own->way.count == 0;
    wits_way trip = wits_trip_of(motion, slot);
    return other_walks || wits_is_walking(own) || wits_is_on_way(motion, slot, &trip, other);
}

/* Whether the body would shut the owner's way again, if it hurried to its own goal ahead of it. */
static bool would_shut_way(const wits_motion *motion, uint32_t slot, uint32_t owner,
                           const claim *trip) {
    const wits_task *task = &motion->movers[slot].task;
    if (trip->way.count == 0 || !wits_has_destination(task)) return false;
    wits_vector goal = wits_target_position(motion, slot);
    if (!wits_is_waiting_for_path(motion, owner) &&
        wits_distance_to_way(&trip->way, goal) >= WITS_OVERLAPPING * trip->touching)
        return false;
    return task->arrived || (!wits_share_goal(motion, slot, owner) &&
                             wits_is_narrow_at(motion, slot, goal, trip->touching));
}

bool wits_must_keep_giving_way(const wits_motion *motion, uint32_t slot) {
    const wits_manoeuvre *manoeuvre = wits_manoeuvre_of(motion, slot);
    if (wits_space_holds(motion->space, manoeuvre->other) && manoeuvre->reviews < LEAST_REVIEWS &&
        (manoeuvre->past_other || wits_is_long_stuck(motion, manoeuvre->other.slot)))
        return true;
    if (is_changing_places(motion, slot)) return true;
    claim claims[2];
    list_claims(motion, slot, manoeuvre->other, manoeuvre->priority.owner, claims);
    for (const claim *each = claims; each < claims + 2; each++)
        if (wits_distance_between_ways(&each->way, &manoeuvre->way) <
            WITS_OVERLAPPING * each->touching)
            return true;
    return would_shut_way(motion, slot, manoeuvre->priority.owner.slot, &claims[1]);
}
