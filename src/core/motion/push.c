/* Finds each pusher's neighbours, and gathers pushers into huddles. */
#include "core/base/inline.h"
#include "core/motion/passes.h"
#include "core/motion/push_simd.h"

/* Two bodies that walk at each other close a gap twice as fast as one. */
static float gap_of(const wits_motion *motion, float squared_speed) {
    return 2 * sqrtf(squared_speed) * motion->tick;
}

static float squared_speed_of(const wits_mover *mover) {
    return wits_dot(mover->wish, mover->wish);
}

static float own_gap(const wits_motion *motion, uint32_t slot) {
    return gap_of(motion, squared_speed_of(&motion->movers[slot]));
}

/* The greatest squared speed that a pusher wishes for, or less than 0 if nobody pushes. */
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

bool wits_muster_pushers(wits_motion *motion) {
    const wits_space *space = motion->space;
    float fastest = fastest_pusher(motion);
    if (fastest < 0 || !WITS_RESERVE(space->allocator, &motion->figures, space->capacity) ||
        !wits_contacts_build(&motion->contacts, space, gap_of(motion, fastest)))
        return false;
    uint32_t count;
    const uint32_t *everyone = wits_space_members(space, WITS_ANYONE, &count);
    for (uint32_t i = 0; i < count; i++)
        wits_draw_figure(motion, everyone[i], &motion->figures.items[everyone[i]]);
    return true;
}

static bool concerns_a_giant(const wits_space *space, uint32_t slot, float gap) {
    wits_neighbour giants[WITS_MOST_GIANTS];
    return space->sizes.giant_count > 0 &&
           (wits_space_is_giant(space, slot) || wits_space_giants_near(space, slot, gap, giants));
}

static uint32_t drop_walled_off(const wits_motion *motion, uint32_t slot, uint32_t *others,
                                uint32_t count) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++)
        if (!wits_is_walled_off(motion, slot, others[i])) others[kept++] = others[i];
    return kept;
}

/* Keeps the WITS_MOST_ENCOUNTERS whose rims are nearest. */
static uint32_t drop_farthest(const wits_space *space, uint32_t slot, uint32_t *others,
                              uint32_t count) {
    float gaps[WITS_MOST_CONTACTS];
    wits_vector centre = wits_space_position(space, slot);
    for (uint32_t i = 0; i < count; i++)
        gaps[i] = wits_length(wits_subtract(wits_space_position(space, others[i]), centre)) -
                  space->radius[others[i]];
    for (uint32_t next = WITS_MOST_ENCOUNTERS; next < count; next++) {
        uint32_t farthest = next;
        for (uint32_t i = 0; i < WITS_MOST_ENCOUNTERS; i++)
            farthest = gaps[i] > gaps[farthest] ? i : farthest;
        others[farthest] = others[next], gaps[farthest] = gaps[next];
    }
    return WITS_MOST_ENCOUNTERS;
}

/* Lists the slots of a pusher's neighbours and counts them, or gives WITS_TOO_CROWDED. */
typedef uint32_t lister(const wits_motion *motion, uint32_t slot, uint32_t *others);

static uint32_t list_from_grid(const wits_motion *motion, uint32_t slot, uint32_t *others) {
    float gap = own_gap(motion, slot);
    if (concerns_a_giant(motion->space, slot, gap)) return WITS_TOO_CROWDED;
    uint32_t count = wits_contacts_find(&motion->contacts, motion->space, slot, gap, others);
    if (count == WITS_TOO_CROWDED) return count;
    if (count > WITS_MOST_ENCOUNTERS) count = drop_farthest(motion->space, slot, others, count);
    return motion->walls ? drop_walled_off(motion, slot, others, count) : count;
}

static uint32_t list_from_index(const wits_motion *motion, uint32_t slot, uint32_t *others) {
    wits_encounter found[WITS_MOST_ENCOUNTERS];
    uint32_t count = wits_encounters(motion, slot, own_gap(motion, slot), found);
    for (uint32_t i = 0; i < count; i++) others[i] = found[i].slot;
    return count;
}

/* The first `count` of the lane's others are filled in already. */
static void seat(wits_huddle *huddle, uint32_t lane, uint32_t slot, uint32_t self, uint32_t count) {
    huddle->slots[lane] = slot, huddle->selves[lane] = self;
    uint32_t *rest = huddle->others[lane] + count;
    for (size_t i = 0; i < WITS_MOST_ENCOUNTERS; i++) rest[i] = self;
    huddle->most_others = count > huddle->most_others ? count : huddle->most_others;
}

/* Lanes to spare hold the first pusher again, with nobody near. */
static void choose(const wits_motion *motion, wits_huddle *huddle) {
    for (uint32_t lane = huddle->size; lane < WITS_HUDDLE; lane++)
        seat(huddle, lane, huddle->slots[0], huddle->selves[0], 0);
    wits_huddle_push(motion, huddle);
}

static void break_up(wits_motion *motion, wits_huddle *huddle) {
    choose(motion, huddle);
    for (uint32_t lane = 0; lane < huddle->size; lane++)
        motion->movers[huddle->slots[lane]].chosen = huddle->chosen[lane];
    huddle->size = huddle->most_others = 0;
}

WITS_ALWAYS_INLINE uint32_t push_blocks(wits_motion *motion, uint32_t begin, uint32_t end,
                                        lister *list_others) {
    wits_huddle huddle;
    huddle.figures = motion->figures.items;
    huddle.size = huddle.most_others = 0;
    uint32_t done = 0;
    for (uint32_t block = begin; block < end; block++)
        for (uint64_t left = motion->sets[WITS_AVOIDING][block]; left;) {
            uint32_t slot = wits_take_slot(&left, block);
            wits_mover *mover = &motion->movers[slot];
            if (mover->avoid != WITS_AVOID_PUSH || mover->avoided) continue;
            uint32_t count = list_others(motion, slot, huddle.others[huddle.size]);
            if (count == WITS_TOO_CROWDED) continue;
            mover->avoided = true;
            done++;
            if (count > 0) seat(&huddle, huddle.size++, slot, slot, count);
            if (huddle.size == WITS_HUDDLE) break_up(motion, &huddle);
        }
    if (huddle.size > 0) break_up(motion, &huddle);
    return done;
}

uint32_t wits_push_by_grid(wits_motion *motion, uint32_t begin, uint32_t end) {
    return push_blocks(motion, begin, end, list_from_grid);
}

void wits_push_by_index(wits_motion *motion, uint32_t begin, uint32_t end) {
    push_blocks(motion, begin, end, list_from_index);
}

wits_vector wits_push_among(const wits_motion *motion, uint32_t slot, const wits_encounter *others,
                            uint32_t count) {
    float gap = own_gap(motion, slot);
    while (count > 0 && wits_gap(&others[count - 1]) > gap) count--;
    if (count == 0) return motion->movers[slot].wish;
    wits_figure figures[WITS_MOST_ENCOUNTERS + 1];
    wits_huddle huddle;
    huddle.figures = figures;
    huddle.size = 1, huddle.most_others = 0;
    for (uint32_t i = 0; i < count; i++) {
        wits_draw_figure(motion, others[i].slot, &figures[i]);
        huddle.others[0][i] = i;
    }
    wits_draw_figure(motion, slot, &figures[count]);
    seat(&huddle, 0, slot, count, count);
    choose(motion, &huddle);
    return huddle.chosen[0];
}

wits_vector wits_push(const wits_motion *motion, uint32_t slot) {
    wits_encounter others[WITS_MOST_ENCOUNTERS];
    uint32_t count = wits_encounters(motion, slot, own_gap(motion, slot), others);
    return wits_push_among(motion, slot, others, count);
}
