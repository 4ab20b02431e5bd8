/* Finds each pusher's neighbours, and gathers pushers into batches for push_simd.c. */
#include "core/base/assert.h"
#include "core/motion/passes.h"
#include "core/motion/push_simd.h"

#define DEEPEST_SQUEEZE 0.97F /* a share of the distance at which two bodies touch */

/* Two bodies that walk at each other close a gap twice as fast as one. */
static float own_gap(const wits_motion *motion, uint32_t slot) {
    wits_vector desired = motion->movers[slot].desired;
    return 2 * sqrtf(wits_dot(desired, desired)) * motion->tick;
}

static wits_usual_reach reach_of_pushers(const wits_motion *motion) {
    wits_usual_reach usual = {0};
    for (uint32_t block = 0; block < motion->blocks; block++)
        for (uint64_t left = motion->sets[WITS_PUSHING][block]; left;) {
            uint32_t slot = wits_take_slot(&left, block);
            wits_note_reach(&usual, motion->space->radius[slot] + own_gap(motion, slot));
        }
    return usual;
}

bool wits_prepare_pushing(wits_motion *motion) {
    const wits_space *space = motion->space;
    wits_usual_reach usual = reach_of_pushers(motion);
    uint32_t count;
    const uint32_t *everyone = wits_space_members(space, WITS_ANYONE, &count);
    if (usual.count == 0 || !WITS_RESERVE(space->allocator, &motion->push_bodies, count) ||
        !WITS_RESERVE(space->allocator, &motion->push_gaps, count) ||
        !wits_contacts_build(&motion->contacts, space, wits_mean_reach(usual)))
        return false;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t slot = everyone[i], place = motion->contacts.places.items[slot];
        bool pushes = wits_is_in(motion, WITS_PUSHING, slot);
        wits_pack_push_body(motion, slot, &motion->push_bodies.items[place]);
        motion->push_gaps.items[place] = pushes ? own_gap(motion, slot) : -1;
        if (pushes) motion->movers[slot].avoided = true; /* unless the grid gives up on it */
    }
    return true;
}

static uint32_t drop_walled_off(const wits_motion *motion, uint32_t slot, uint32_t *others,
                                uint32_t count) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++)
        if (!wits_is_walled_off(motion, slot, motion->contacts.slots.items[others[i]]))
            others[kept++] = others[i];
    return kept;
}

/* Keeps the WITS_MOST_NEARBY whose rims are nearest. */
static uint32_t drop_farthest(const wits_push_body *bodies, uint32_t place, uint32_t *others,
                              uint32_t count) {
    float gaps[WITS_MOST_CONTACTS];
    for (uint32_t i = 0; i < count; i++)
        gaps[i] = wits_length(wits_subtract(bodies[others[i]].position, bodies[place].position)) -
                  bodies[others[i]].radius;
    for (uint32_t next = WITS_MOST_NEARBY; next < count; next++) {
        uint32_t farthest = next;
        for (uint32_t i = 0; i < WITS_MOST_NEARBY; i++)
            farthest = gaps[i] > gaps[farthest] ? i : farthest;
        others[farthest] = others[next], gaps[farthest] = gaps[next];
    }
    return WITS_MOST_NEARBY;
}

/* These two list the places of a pusher's neighbours, and count them. The first may give
 * WITS_TOO_CROWDED. */
static uint32_t list_from_grid(const wits_motion *motion, uint32_t place, uint32_t *others) {
    uint32_t count =
        wits_contacts_find(&motion->contacts, place, motion->push_gaps.items[place], others);
    if (count == WITS_TOO_CROWDED) return count;
    if (count > WITS_MOST_NEARBY)
        count = drop_farthest(motion->push_bodies.items, place, others, count);
    return motion->walls
               ? drop_walled_off(motion, motion->contacts.slots.items[place], others, count)
               : count;
}

static uint32_t list_from_index(const wits_motion *motion, uint32_t slot, uint32_t *others) {
    wits_nearby_body found[WITS_MOST_NEARBY];
    uint32_t count = wits_find_nearby(motion, slot, own_gap(motion, slot), found);
    for (uint32_t i = 0; i < count; i++) others[i] = motion->contacts.places.items[found[i].slot];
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

static void open_batch(const wits_motion *motion, wits_push_batch *batch) {
    batch->bodies = motion->push_bodies.items;
    batch->size = batch->most_others = 0;
}

/* The pusher's `count` others are in the batch's next row already. */
static inline void enqueue(wits_motion *motion, wits_push_batch *batch, uint32_t place,
                           uint32_t count) {
    if (count == 0) return;
    uint32_t slot = motion->contacts.slots.items[place];
    __builtin_prefetch(&motion->movers[slot].chosen);
    fill_lane(batch, batch->size++, slot, place, count);
    if (batch->size == WITS_PUSH_BATCH) flush(motion, batch);
}

uint32_t wits_push_by_grid(wits_motion *motion, uint32_t begin, uint32_t end) {
    wits_push_batch batch;
    open_batch(motion, &batch);
    uint32_t done = 0;
    for (uint32_t place = begin; place < end; place++) {
        if (motion->push_gaps.items[place] < 0) continue;
        uint32_t count = list_from_grid(motion, place, batch.others[batch.size]);
        if (count == WITS_TOO_CROWDED) {
            motion->movers[motion->contacts.slots.items[place]].avoided = false;
            continue;
        }
        done++;
        enqueue(motion, &batch, place, count);
    }
    if (batch.size > 0) flush(motion, &batch);
    return done;
}

void wits_push_by_index(wits_motion *motion, uint32_t begin, uint32_t end) {
    wits_push_batch batch;
    open_batch(motion, &batch);
    for (uint32_t block = begin; block < end; block++)
        for (uint64_t left = motion->sets[WITS_PUSHING][block]; left;) {
            uint32_t slot = wits_take_slot(&left, block);
            if (motion->movers[slot].avoided) continue;
            uint32_t count = list_from_index(motion, slot, batch.others[batch.size]);
            enqueue(motion, &batch, motion->contacts.places.items[slot], count);
        }
    if (batch.size > 0) flush(motion, &batch);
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
