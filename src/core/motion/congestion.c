#include "core/motion/congestion.h"

#include "core/base/hash.h"
#include "core/motion/orders.h"
#include "core/motion/path_planner.h"
#include "core/motion/queues.h"
#include "core/motion/segments.h"
#include "core/motion/traffic.h"

#define SURVEY_SECONDS 1.0F
#define JAMMED 0.6F /* the frustration from which a body is part of a jam */

enum {
    TOLL_PER_BODY = 6,    /* for each survey that finds it held up */
    SMALLEST_JAM = 24,    /* bodies; giving way sorts out fewer */
    SURVEYS_TO_FADE = 8,  /* a toll loses one part in so many at each */
    ROUNDS_PER_OFFER = 4, /* if all changed their way at once, the jam would only move */
    EFFORT_PER_SPREAD = 1024,
    MOST_FIELD_EFFORT = 200000 /* bounds the time and memory that a far goal takes */
};

void wits_congestion_release(wits_congestion *congestion) {
    const wits_allocator *allocator = congestion->allocator;
    WITS_RELEASE(allocator, &congestion->tolls);
    WITS_RELEASE(allocator, &congestion->tolled);
    wits_distances_destroy(congestion->field);
    *congestion = (wits_congestion){.allocator = allocator};
}

uint64_t wits_congestion_hash(const wits_congestion *congestion, uint64_t hash) {
    uint64_t sum = 0; /* the order of the cells decides nothing */
    for (uint32_t i = 0; i < congestion->tolled.count; i++) {
        uint32_t cell = congestion->tolled.items[i];
        sum += wits_hash(cell, congestion->tolls.items[cell]);
    }
    return wits_hash(wits_hash(hash, sum), congestion->round);
}

/* Tolls ---------------------------------------------------------------------------------------- */

static bool is_in_jam(const wits_motion *motion, uint32_t slot) {
    const wits_mover *mover = &motion->movers[slot];
    if (mover->goal_kind != WITS_GOAL_CORNER || mover->crossing) return false;
    if (mover->manoeuvring) return wits_role_of(motion, slot) == WITS_BODY_YIELDING;
    /* One that hangs back in a queue is not frustrated, but loses as much time. */
    const wits_queue_place *queue = wits_queue_place_of(motion, slot);
    return mover->frustration >= JAMMED ||
           (queue && queue->pace <= (1 - JAMMED) * motion->speed[slot]);
}

static bool has_jam(const wits_motion *motion) {
    uint32_t count = 0;
    for (uint32_t block = 0; block < motion->blocks && count < SMALLEST_JAM; block++)
        for (uint64_t left = motion->sets[WITS_STEERING][block]; left;)
            count += is_in_jam(motion, wits_take_slot(&left, block));
    return count >= SMALLEST_JAM;
}

static void fade_tolls(wits_congestion *congestion) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < congestion->tolled.count; i++) {
        uint32_t cell = congestion->tolled.items[i];
        uint8_t *toll = &congestion->tolls.items[cell];
        *toll = (uint8_t)(*toll * (SURVEYS_TO_FADE - 1) / SURVEYS_TO_FADE);
        if (*toll) congestion->tolled.items[kept++] = cell;
    }
    congestion->tolled.count = kept;
}

static void raise_toll(wits_motion *motion, uint32_t slot) {
    wits_congestion *congestion = &motion->planner->congestion;
    wits_extent extent = motion->level->extent;
    wits_cell at = wits_cell_at(motion->level->cell, wits_space_position(motion->space, slot));
    if (!wits_extent_covers(extent, at)) return;
    uint32_t cell = (uint32_t)((at.row - extent.top) * extent.width + at.column - extent.left);
    uint8_t *toll = &congestion->tolls.items[cell];
    if (!*toll && !WITS_PUSH(motion->space->allocator, &congestion->tolled, cell)) return;
    *toll = (uint8_t)(*toll < UINT8_MAX - TOLL_PER_BODY ? *toll + TOLL_PER_BODY : UINT8_MAX);
}

void wits_survey_congestion(wits_motion *motion) {
    wits_congestion *congestion = &motion->planner->congestion;
    uint32_t period = (uint32_t)wits_clamp(roundf(SURVEY_SECONDS / motion->tick), 1, UINT16_MAX);
    if (motion->ticks % period != 0) return;
    fade_tolls(congestion);
    size_t cells = (size_t)motion->level->extent.width * (size_t)motion->level->extent.height;
    if (!has_jam(motion) || !WITS_RESERVE(motion->space->allocator, &congestion->tolls, cells))
        return;
    for (uint32_t block = 0; block < motion->blocks; block++)
        for (uint64_t left = motion->sets[WITS_STEERING][block]; left;) {
            uint32_t slot = wits_take_slot(&left, block);
            if (is_in_jam(motion, slot)) raise_toll(motion, slot);
        }
    if (congestion->is_rerouting) return;
    congestion->round++;
    congestion->next_slot = 0;
    congestion->is_rerouting = true;
    congestion->has_field = false;
}

/* New paths ------------------------------------------------------------------------------------ */

/* Tolls know nothing of the standers that a detour goes round, so one is left alone. */
static bool is_due_an_offer(const wits_motion *motion, uint32_t slot) {
    if (!wits_is_in(motion, WITS_STEERING, slot)) return false;
    const wits_mover *mover = &motion->movers[slot];
    return (motion->space->id[slot] + motion->planner->congestion.round) % ROUNDS_PER_OFFER == 0 &&
           is_in_jam(motion, slot) && !mover->on_detour && !mover->careful &&
           !wits_is_waiting_for_path(motion, slot);
}

static bool field_serves(const wits_motion *motion, const wits_distances_query *query) {
    const wits_congestion *congestion = &motion->planner->congestion;
    const wits_distances_query *known = &congestion->query;
    return congestion->has_field && congestion->level_version == motion->level->version &&
           wits_same(known->origin, query->origin) &&
           known->walker.radius == query->walker.radius &&
           known->walker.costs == query->walker.costs;
}

/* Starts a field from the body's goal, or spreads it farther. False if that is of no use. */
static bool spread_field(wits_motion *motion, const wits_distances_query *query) {
    wits_congestion *congestion = &motion->planner->congestion;
    if (!congestion->field) congestion->field = wits_distances_create(motion->space->allocator);
    if (!congestion->field) return false;
    uint32_t effort = 1;
    wits_path_status status;
    if (field_serves(motion, query)) {
        if (congestion->field_effort > MOST_FIELD_EFFORT) return false;
        status =
            wits_distances_resume(congestion->field, motion->level, EFFORT_PER_SPREAD, &effort);
    } else {
        status = wits_distances_start(congestion->field, motion->level, query, 1, &effort);
        congestion->query = *query;
        congestion->level_version = motion->level->version;
        congestion->field_effort = 0;
    }
    congestion->field_effort += effort;
    motion->planner->budget -= effort;
    congestion->has_field = status == WITS_PATH_FOUND || status == WITS_PATH_UNFINISHED;
    return congestion->has_field;
}

static wits_path_status find_path(wits_motion *motion, uint32_t slot, wits_path *path) {
    wits_congestion *congestion = &motion->planner->congestion;
    wits_distances_query query = {motion->movers[slot].destination, wits_walker_of(motion, slot),
                                  .range = INFINITY, .towards = true,
                                  .tolls = congestion->tolls.items};
    while (motion->planner->budget > 0) {
        if (field_serves(motion, &query)) {
            wits_path_status status = wits_distances_path(congestion->field, motion->level,
                                                          wits_motion_standpoint(motion, slot),
                                                          query.walker.radius, path);
            motion->planner->budget -= path->effort;
            if (status != WITS_PATH_UNFINISHED) return status;
        }
        if (!spread_field(motion, &query)) return WITS_PATH_NO_WAY;
    }
    return WITS_PATH_UNFINISHED;
}

bool wits_next_reroute(wits_motion *motion, uint32_t *slot, wits_path *path) {
    wits_congestion *congestion = &motion->planner->congestion;
    if (!congestion->is_rerouting) return false;
    while (congestion->next_slot < motion->blocks * WITS_BLOCK) {
        *slot = congestion->next_slot;
        wits_path_status status =
            is_due_an_offer(motion, *slot) ? find_path(motion, *slot, path) : WITS_PATH_NO_WAY;
        if (status == WITS_PATH_UNFINISHED) return false;
        congestion->next_slot++;
        if (status == WITS_PATH_FOUND) return true;
    }
    congestion->is_rerouting = false;
    return false;
}
