/* Finds each pusher's neighbours, and gathers pushers into batches for push_simd.c. */
#include "core/base/assert.h"
#include "core/base/inline.h"
#include "core/motion/passes.h"
#include "core/motion/push_simd.h"

#define DEEPEST_SQUEEZE 0.97F /* a share of the distance at which two bodies touch */

/* Two bodies that walk at each other close a gap twice as fast as one. */
static float gap_of(const wits_motion *motion, float squared_speed) {
    return 2 * sqrtf(squared_speed) * motion->tick;
}

static float squared_speed_of(const wits_mover *mover) {
    return wits_dot(mover->desired, mover->desired);
}

static float own_gap(const wits_motion *motion, uint32_t slot) {
    return gap_of(motion, squared_speed_of(&motion->movers[slot]));
}

/* The greatest squared speed that a pusher desires, or less than 0 if nobody pushes. */
static float fastest_pusher(const wits_motion *motion) {
    float fastest = -1;
    for (uint32_t block = 0; block < motion->blocks; block++)
        for (uint64_t left = motion->sets[WITS_AVOIDING][block]; left;) {
            const wits_mover *mover = &motion->movers[wits_take_slot(&left, block)];
            if (mover->avoid == WITS_AVOID_PUSH)
                fastest = wits_most(fastest, squared_speed_of(mover));
        }
    return fastest;
}

bool wits_prepare_pushing(wits_motion *motion) {
    const wits_space *space = motion->space;
    float fastest = fastest_pusher(motion);
    if (fastest < 0 || !WITS_RESERVE(space->allocator, &motion->push_bodies, space->capacity) ||
        !wits_contacts_build(&motion->contacts, space, gap_of(motion, fastest)))
        return false;
    uint32_t count;
    const uint32_t *everyone = wits_space_members(space, WITS_ANYONE, &count);
    for (uint32_t i = 0; i < count; i++)
        wits_pack_push_body(motion, everyone[i], &motion->push_bodies.items[everyone[i]]);
    return true;
}

static bool involves_large_body(const wits_space *space, uint32_t slot, float gap) {
    wits_neighbour large[WITS_MOST_LARGE];
    return space->sizes.large_count > 0 &&
           (wits_space_is_large(space, slot) || wits_space_large_near(space, slot, gap, large));
}

static uint32_t drop_walled_off(const wits_motion *motion, uint32_t slot, uint32_t *others,
                                uint32_t count) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++)
        if (!wits_is_walled_off(motion, slot, others[i])) others[kept++] = others[i];
    return kept;
}

/* Keeps the WITS_MOST_NEARBY whose rims are nearest. */
static uint32_t drop_farthest(const wits_space *space, uint32_t slot, uint32_t *others,
                              uint32_t count) {
    float gaps[WITS_MOST_CONTACTS];
    wits_vector centre = wits_space_position(space, slot);
    for (uint32_t i = 0; i < count; i++)
        gaps[i] = wits_length(wits_subtract(wits_space_position(space, others[i]), centre)) -
                  space->radius[others[i]];
    for (uint32_t next = WITS_MOST_NEARBY; next < count; next++) {
        uint32_t farthest = next;
        for (uint32_t i = 0; i < WITS_MOST_NEARBY; i++)
            farthest = gaps[i] > gaps[farthest] ? i : farthest;
        others[farthest] = others[next], gaps[farthest] = gaps[next];
    }
    return WITS_MOST_NEARBY;
}

/* Lists the slots of a pusher's neighbours and counts them, or gives WITS_TOO_CROWDED. */
typedef uint32_t lister(const wits_motion *motion, uint32_t slot, uint32_t *others);

static uint32_t list_from_grid(const wits_motion *motion, uint32_t slot, uint32_t *others) {
    float gap = own_gap(motion, slot);
    if (involves_large_body(motion->space, slot, gap)) return WITS_TOO_CROWDED;
    uint32_t count = wits_contacts_find(&motion->contacts, motion->space, slot, gap, others);
    if (count == WITS_TOO_CROWDED) return count;
    if (count > WITS_MOST_NEARBY) count = drop_farthest(motion->space, slot, others, count);
    return motion->walls ? drop_walled_off(motion, slot, others, count) : count;
}

static uint32_t list_from_index(const wits_motion *motion, uint32_t slot, uint32_t *others) {
    wits_nearby_body found[WITS_MOST_NEARBY];
    uint32_t count = wits_find_nearby(motion, slot, own_gap(motion, slot), found);
    for (uint32_t i = 0; i < count; i++) others[i] = found[i].slot;
    return count;
}

/* The first `count` of the lane's others are filled in already. */
static void fill_lane(wits_push_batch *batch, uint32_t lane, uint32_t slot, uint32_t self,
                      uint32_t count) {
    WITS_ASSERT(lane < WITS_PUSH_BATCH && count <= WITS_MOST_NEARBY);
    batch->slots[lane] = slot, batch->selves[lane] = self;
    uint32_t *rest = batch->others[lane] + count;
    for (size_t i = 0; i < WITS_MOST_NEARBY; i++) rest[i] = self;
    batch->most_others = count > batch->most_others ? count : batch->most_others;
}

/* A wall can turn a step aside, and into a body that will not be pushed. Step by step, the pusher
 * would be squeezed through a gap that is too narrow for it. */
static bool is_squeezed(const wits_motion *motion, const wits_push_batch *batch, uint32_t lane) {
    const wits_push_body *self = &batch->bodies[batch->selves[lane]];
    wits_vector to = wits_add_scaled(self->position, batch->chosen[lane], motion->tick);
    for (uint32_t i = 0; i < batch->most_others; i++) {
        const wits_push_body *other = &batch->bodies[batch->others[lane][i]];
        if (other->queue != WITS_NEVER_YIELDS || other == self || other->id == self->leader)
            continue;
        float least = wits_least(wits_distance(self->position, other->position),
                                 DEEPEST_SQUEEZE * (self->radius + other->radius));
        wits_vector end = wits_slide(motion, batch->slots[lane], to);
        if (!wits_same(end, to) && wits_distance(end, other->position) < least) return true;
    }
    return false;
}

/* Unused lanes hold the first pusher again, with nobody near. */
static void solve(const wits_motion *motion, wits_push_batch *batch) {
    for (uint32_t lane = batch->size; lane < WITS_PUSH_BATCH; lane++)
        fill_lane(batch, lane, batch->slots[0], batch->selves[0], 0);
    wits_solve_push_batch(motion, batch);
    for (uint32_t lane = 0; motion->walls && lane < batch->size; lane++)
        if (is_squeezed(motion, batch, lane)) batch->chosen[lane] = (wits_vector){0};
}

static void flush(wits_motion *motion, wits_push_batch *batch) {
    solve(motion, batch);
    for (uint32_t lane = 0; lane < batch->size; lane++)
        motion->movers[batch->slots[lane]].chosen = batch->chosen[lane];
    batch->size = batch->most_others = 0;
}

WITS_ALWAYS_INLINE uint32_t push_blocks(wits_motion *motion, uint32_t begin, uint32_t end,
                                        lister *list_others) {
    wits_push_batch batch;
    batch.bodies = motion->push_bodies.items;
    batch.size = batch.most_others = 0;
    uint32_t done = 0;
    for (uint32_t block = begin; block < end; block++)
        for (uint64_t left = motion->sets[WITS_AVOIDING][block]; left;) {
            uint32_t slot = wits_take_slot(&left, block);
            wits_mover *mover = &motion->movers[slot];
            if (mover->avoid != WITS_AVOID_PUSH || mover->avoided) continue;
            uint32_t count = list_others(motion, slot, batch.others[batch.size]);
            if (count == WITS_TOO_CROWDED) continue;
            mover->avoided = true;
            done++;
            if (count > 0) fill_lane(&batch, batch.size++, slot, slot, count);
            if (batch.size == WITS_PUSH_BATCH) flush(motion, &batch);
        }
    if (batch.size > 0) flush(motion, &batch);
    return done;
}

uint32_t wits_push_by_grid(wits_motion *motion, uint32_t begin, uint32_t end) {
    return push_blocks(motion, begin, end, list_from_grid);
}

void wits_push_by_index(wits_motion *motion, uint32_t begin, uint32_t end) {
    push_blocks(motion, begin, end, list_from_index);
}

wits_vector wits_push_among(const wits_motion *motion, uint32_t slot,
                            const wits_nearby_body *others, uint32_t count) {
    float gap = own_gap(motion, slot);
    while (count > 0 && wits_gap(&others[count - 1]) > gap) count--;
    if (count == 0) return motion->movers[slot].desired;
    wits_push_body bodies[WITS_MOST_NEARBY + 1];
    wits_push_batch batch;
    batch.bodies = bodies;
    batch.size = 1, batch.most_others = 0;
    for (uint32_t i = 0; i < count; i++) {
        wits_pack_push_body(motion, others[i].slot, &bodies[i]);
        batch.others[0][i] = i;
    }
    wits_pack_push_body(motion, slot, &bodies[count]);
    fill_lane(&batch, 0, slot, count, count);
    solve(motion, &batch);
    return batch.chosen[0];
}

wits_vector wits_push(const wits_motion *motion, uint32_t slot) {
    wits_nearby_body others[WITS_MOST_NEARBY];
    uint32_t count = wits_find_nearby(motion, slot, own_gap(motion, slot), others);
    return wits_push_among(motion, slot, others, count);
}
