/* Giving way: finding a spot off another's way, and knowing when to leave it. */
#include "core/motion/orders.h"
#include "core/motion/traffic.h"

#define TOLL 3.0F            /* what each metre through another body adds */
#define LAST_RESORT 100.0F   /* the penalty of a spot that may not end the trouble */
#define AMPLE_ROOM 1.4F      /* times the distance at which two bodies touch */
#define METRES_FOR_ROOM 4.0F /* how far a body walks for each metre that it has less than that */

#define LONGEST_DISPUTE 20.0F /* seconds for which one body keeps asking another */
#define LONGEST_PAUSE 10.0F   /* and between two of those requests */
#define REFUSAL 30.0F         /* seconds for which the other then stands its ground */

/* For which it makes room for one that is still stuck, or has backed out and must plan again. */
enum { LEAST_REVIEWS = 20 };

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
    claim claims[2];
} request;

static bool gives_way_to(const wits_motion *motion, uint32_t slot, uint32_t other) {
    const wits_manoeuvre *manoeuvre = wits_manoeuvre_of(motion, slot);
    return manoeuvre && manoeuvre->kind == WITS_GIVE_WAY &&
           manoeuvre->other.id == motion->space->id[other];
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
    if (asked->stop && wits_distance_to_segment(asked->stop->centre, spot,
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
            wits_local_result found;
            wits_search_in_traffic(motion, &query, &found);
            if (found.way.count == 0) continue;
            if (!is_doubtful(asked, wits_way_end(&found.way))) return found.way;
            if (fallbacks[past_asker].count == 0) fallbacks[past_asker] = found.way;
        }
    return fallbacks[fallbacks[0].count == 0];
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
    }
    wits_way way = find_spot(motion, &asked, !gives_way_to(motion, asker, slot));
    if (way.count == 0) return false;
    wits_begin_manoeuvre(motion, slot, WITS_GIVE_WAY, &way, asker);
    record->priority = priority;
    record->past_other = wits_is_on_way(motion, slot, &way, asker);
    /* The asker backs out at once, since to press on would drive this one deeper in. */
    priority.depth++;
    if (!record->past_other || wits_role_of(motion, asker) != WITS_BODY_TRAVELLING ||
        wits_ask_to_give_way(motion, asker, slot, priority))
        return true;
    /* The asker cannot, perhaps because this body pins it, so any spot on this side is better. */
    way = find_spot(motion, &asked, false);
    if (way.count > 0) wits_begin_manoeuvre(motion, slot, WITS_GIVE_WAY, &way, asker);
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

/* Of two that give way to each other, one that waits does so until the other has walked out, and
 * one that has come out of a dead end lets the other start back first. */
static bool is_changing_places(const wits_motion *motion, uint32_t slot) {
    const wits_manoeuvre *own = wits_manoeuvre_of(motion, slot);
    if (!wits_space_holds(motion->space, own->other) ||
        !gives_way_to(motion, own->other.slot, slot))
        return false;
    if (own->way.count == 0) return wits_is_walking(wits_manoeuvre_of(motion, own->other.slot));
    return own->past_other;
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
    /* One that hurried back to its place ahead of a slow owner would shut the way again. */
    return motion->movers[slot].task.arrived &&
           wits_distance_to_way(&claims[1].way, wits_target_position(motion, slot)) <
               WITS_OVERLAPPING * claims[1].touching;
}
