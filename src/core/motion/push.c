/* Finds each pusher's neighbours, and gathers pushers into batches for push_simd.c. */
#include "core/base/assert.h"
#include "core/motion/passes.h"
#include "core/motion/push_simd.h"
#include "core/space/loners.h"

#define DEEPEST_SQUEEZE 0.97F /* a share of the distance at which two bodies touch */
#define DAMPING 0.5F

enum { PLACES_AT_ONCE = 128 };

/* Two bodies that walk at each other close a gap twice as fast as one. */
static float own_gap(const wits_motion *motion, uint32_t slot) {
    wits_vector desired = motion->movers[slot].desired;
    return 2 * sqrtf(wits_dot(desired, desired)) * motion->tick;
}

/* Also gives the widest gap that any of them searches. */
static wits_usual_reach reach_of_pushers(const wits_motion *motion, float *widest_gap) {
    wits_usual_reach usual = {0};
    float widest = 0;
    for (uint32_t block = 0; block < motion->blocks; block++)
        for (uint64_t left = motion->sets[WITS_PUSHING][block]; left;) {
            uint32_t slot = wits_take_slot(&left, block);
            float gap = own_gap(motion, slot);
            wits_note_reach(&usual, motion->space->radius[slot] + gap);
            widest = wits_most(widest, gap);
        }
    *widest_gap = widest;
    return usual;
}

/* Marks those that no pusher can meet in `push_gaps`, if no search is wider than `gap`. */
static void mark_loners(wits_motion *motion, float gap) {
    const wits_contacts *grid = &motion->contacts;
    float *marks = motion->push_gaps.items;
    wits_mark_loners(grid, gap, marks);
    uint32_t place;
    wits_space_members(motion->space, WITS_SOLID, &place);
    for (; place < grid->count; place++) {
        if (!wits_is_in(motion, WITS_PUSHING, grid->slots.items[place])) {
            marks[place] = WITS_LONER;
        } else if (!wits_unmark_loners_near(grid, place, gap, marks)) {
            memset(marks, 0, grid->count * sizeof *marks);
            return;
        }
    }
}

/* Lists the next PLACES_AT_ONCE places, less those whose gaps are negative, and counts them.
 * Branch-free, since which those are is unpredictable. */
static uint32_t list_busy(const wits_motion *motion, uint32_t begin, uint32_t end,
                          uint32_t *places) {
    if (end > begin + PLACES_AT_ONCE) end = begin + PLACES_AT_ONCE;
    uint32_t count = 0;
    for (uint32_t place = begin; place < end; place++) {
        places[count] = place;
        count += motion->push_gaps.items[place] >= 0;
    }
    return count;
}

/* Packs the bodies at the next places, but for the loners, and notes how far each searches. */
static void pack_bodies(wits_motion *motion, uint32_t begin, uint32_t end) {
    const uint32_t *slots = motion->contacts.slots.items;
    float *gaps = motion->push_gaps.items;
    uint32_t places[PLACES_AT_ONCE] = {0}, count = list_busy(motion, begin, end, places);
    for (uint32_t i = 0; i < count; i++) wits_fetch_mover(motion, slots[places[i]]);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t place = places[i], slot = slots[place];
        wits_pack_push_body(motion, slot, &motion->push_bodies.items[place]);
        gaps[place] = wits_is_in(motion, WITS_PUSHING, slot) ? own_gap(motion, slot) : -1;
    }
}

bool wits_prepare_pushing(wits_motion *motion) {
    const wits_space *space = motion->space;
    float gap;
    wits_usual_reach usual = reach_of_pushers(motion, &gap);
    uint32_t count;
    wits_space_members(space, WITS_ANYONE, &count);
    if (usual.count == 0 || !WITS_RESERVE(space->allocator, &motion->push_bodies, count) ||
        !WITS_RESERVE(space->allocator, &motion->push_gaps, count) ||
        !wits_contacts_build(&motion->contacts, space, wits_mean_reach(usual)))
        return false;
    mark_loners(motion, gap);
    for (uint32_t begin = 0; begin < count; begin += PLACES_AT_ONCE)
        pack_bodies(motion, begin, count);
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
 * would be squeezed through a gap that is too narrow for it. A manoeuvre has been checked,
 * and may be its way back out of one. */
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

/* Bodies that have come to rest in a wedge between walls cannot leave their overlaps, and would
 * shake for ever. */
static wits_vector damp(const wits_motion *motion, uint32_t slot, wits_vector velocity) {
    return wits_scale(velocity, wits_is_resting(wits_manoeuvre_of(motion, slot)) ? DAMPING : 1);
}

/* Unused lanes hold the first pusher again, with nobody near. */
static void solve(const wits_motion *motion, wits_push_batch *batch) {
    for (uint32_t lane = batch->size; lane < WITS_PUSH_BATCH; lane++)
        fill_lane(batch, lane, batch->slots[0], batch->selves[0], 0);
    wits_solve_push_batch(motion, batch);
    for (uint32_t lane = 0; motion->walls && lane < batch->size; lane++) {
        uint32_t slot = batch->slots[lane];
        if (motion->movers[slot].manoeuvring)
            batch->chosen[lane] = damp(motion, slot, batch->chosen[lane]);
        else if (is_squeezed(motion, batch, lane)) batch->chosen[lane] = (wits_vector){0};
    }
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

/* False if the pusher has too many bodies round it. */
static bool enqueue_from_grid(wits_motion *motion, wits_push_batch *batch, uint32_t place) {
    uint32_t count = list_from_grid(motion, place, batch->others[batch->size]);
    if (count == WITS_TOO_CROWDED)
        motion->movers[motion->contacts.slots.items[place]].avoided = false;
    else enqueue(motion, batch, place, count);
    return count != WITS_TOO_CROWDED;
}

uint32_t wits_push_by_grid(wits_motion *motion, uint32_t begin, uint32_t end) {
    wits_push_batch batch;
    open_batch(motion, &batch);
    uint32_t left_out = 0;
    for (; begin < end; begin += PLACES_AT_ONCE) {
        uint32_t places[PLACES_AT_ONCE] = {0}, count = list_busy(motion, begin, end, places);
        for (uint32_t i = 0; i < count; i++)
            left_out += !enqueue_from_grid(motion, &batch, places[i]);
    }
    if (batch.size > 0) flush(motion, &batch);
    return left_out;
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
