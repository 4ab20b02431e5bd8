#include "core/motion/neighbours.h"

#include "core/base/hash.h"

enum { MOST_CANDIDATES = 192 };

wits_vector wits_separation_direction(uint32_t id, uint32_t other_id) {
    uint64_t pair = id < other_id ? wits_hash(id, (uint64_t)other_id << 32)
                                  : wits_hash(other_id, (uint64_t)id << 32);
    return wits_scale(wits_at_angle(wits_signed_unit(pair) * (float)WITS_PI),
                      id < other_id ? 1 : -1);
}

static wits_nearby_body describe(const wits_space *space, uint32_t slot, wits_neighbour neighbour) {
    uint32_t other = neighbour.agent.slot;
    float distance = (float)sqrt(neighbour.squared_distance);
    wits_vector offset =
        wits_subtract(wits_space_position(space, slot), wits_space_position(space, other));
    return (wits_nearby_body){
        .slot = other,
        .away = distance > WITS_SAME_SPOT
                    ? wits_scale(offset, 1 / distance)
                    : wits_separation_direction(space->id[slot], neighbour.agent.id),
        .distance = distance,
        .touching = wits_least(space->radius[slot] + space->radius[other], WITS_FARTHEST),
    };
}

/* Keeps `found` in order of gap, and returns its new count. */
static uint32_t insert(wits_nearby_body *found, uint32_t count, wits_nearby_body other) {
    uint32_t place = count;
    for (; place > 0 && wits_gap(&other) < wits_gap(&found[place - 1]); place--)
        if (place < WITS_MOST_NEARBY) found[place] = found[place - 1];
    if (place < WITS_MOST_NEARBY) found[place] = other;
    return count < WITS_MOST_NEARBY ? count + 1 : count;
}

/* The index finds the nearest centres. Very large bodies can touch from far away, so they are left
 * out here and listed separately. */
static uint32_t list_usual(wits_space *space, uint32_t slot, float gap,
                           wits_neighbour nearby[MOST_CANDIDATES]) {
    float touching = space->radius[slot] + space->sizes.usual;
    wits_query query = {wits_space_position(space, slot), touching + gap, WITS_SOLID, slot};
    uint32_t count = wits_space_within(space, &query, nearby, WITS_MOST_NEARBY);

    /* A far larger body can touch this one although many small ones have nearer centres. */
    if (count == WITS_MOST_NEARBY && space->sizes.usual > 3 * space->radius[slot] &&
        nearby[count - 1].squared_distance < (double)touching * touching) {
        query.range = touching + wits_least(gap, space->radius[slot]);
        count = wits_space_within(space, &query, nearby, MOST_CANDIDATES);
    }
    if (space->sizes.large_count == 0) return count;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++)
        if (!wits_space_is_large(space, nearby[i].agent.slot)) nearby[kept++] = nearby[i];
    return kept;
}

uint32_t wits_find_nearby(const wits_motion *motion, uint32_t slot, float gap,
                          wits_nearby_body found[WITS_MOST_NEARBY]) {
    wits_space *space = motion->space;
    wits_neighbour nearby[MOST_CANDIDATES + WITS_MOST_LARGE];
    uint32_t usual = list_usual(space, slot, gap, nearby), count = 0;
    uint32_t candidates = usual + wits_space_large_near(space, slot, gap, &nearby[usual]);
    for (uint32_t i = 0; i < candidates; i++) {
        if (i >= usual && !wits_space_is_solid(space, nearby[i].agent.slot)) continue;
        wits_nearby_body other = describe(space, slot, nearby[i]);
        if (wits_gap(&other) > gap || wits_is_walled_off(motion, slot, other.slot)) continue;
        count = insert(found, count, other);
    }
    return count;
}
