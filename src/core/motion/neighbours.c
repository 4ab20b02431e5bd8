#include "core/motion/neighbours.h"

#include "core/base/hash.h"

wits_vector wits_separation_direction(uint32_t id, uint32_t other_id) {
    uint64_t pair = id < other_id ? wits_hash(id, (uint64_t)other_id << 32)
                                  : wits_hash(other_id, (uint64_t)id << 32);
    return wits_scale(wits_at_angle(wits_signed_unit(pair) * (float)WITS_PI),
                      id < other_id ? 1 : -1);
}

/* Ties go by id, so that the order of slots decides nothing. */
static bool is_nearer(const wits_space *space, const wits_nearby_body *a,
                      const wits_nearby_body *b) {
    return wits_gap(a) < wits_gap(b) ||
           (wits_gap(a) == wits_gap(b) && space->id[a->slot] < space->id[b->slot]);
}

/* Keeps `found` in order of gap, and returns its new count. */
static uint32_t insert(const wits_space *space, wits_nearby_body *found, uint32_t count,
                       wits_nearby_body other) {
    uint32_t place = count;
    for (; place > 0 && is_nearer(space, &other, &found[place - 1]); place--)
        if (place < WITS_MOST_NEARBY) found[place] = found[place - 1];
    if (place < WITS_MOST_NEARBY) found[place] = other;
    return count < WITS_MOST_NEARBY ? count + 1 : count;
}

/* The index finds the nearest centres. If some of those are narrower than others in their class,
 * a nearer rim may lie a little farther out. */
static uint32_t list_class(wits_space *space, uint32_t slot, float gap, uint32_t size,
                           wits_neighbour nearby[WITS_MOST_CONTACTS]) {
    float widest = space->sizes.widest_in[size], narrowest = widest;
    wits_query query = {wits_space_position(space, slot), space->radius[slot] + widest + gap,
                        wits_size_tag(size), slot};
    uint32_t count = wits_space_within(space, &query, nearby, WITS_MOST_NEARBY);
    for (uint32_t i = 0; i < count; i++)
        narrowest = wits_least(narrowest, space->radius[nearby[i].agent.slot]);
    if (count < WITS_MOST_NEARBY || narrowest == widest) return count;
    query.range = (float)sqrt(nearby[count - 1].squared_distance) + (widest - narrowest);
    return wits_space_within(space, &query, nearby, WITS_MOST_CONTACTS);
}

uint32_t wits_find_nearest_rims(wits_space *space, uint32_t slot, float gap,
                                wits_nearby_body found[WITS_MOST_NEARBY]) {
    uint32_t count = 0;
    for (uint32_t left = wits_solid_classes(space); left;) {
        wits_neighbour nearby[WITS_MOST_CONTACTS];
        uint32_t candidates = list_class(space, slot, gap, wits_take_class(&left), nearby);
        for (uint32_t i = 0; i < candidates; i++) {
            wits_nearby_body other = wits_describe_nearby(space, slot, nearby[i].agent.slot);
            if (wits_gap(&other) <= gap) count = insert(space, found, count, other);
        }
    }
    return count;
}

uint32_t wits_find_nearby(const wits_motion *motion, uint32_t slot, float gap,
                          wits_nearby_body found[WITS_MOST_NEARBY]) {
    uint32_t count = wits_find_nearest_rims(motion->space, slot, gap, found), kept = 0;
    for (uint32_t i = 0; i < count; i++)
        if (!wits_is_walled_off(motion, slot, found[i].slot)) found[kept++] = found[i];
    return kept;
}

void wits_prepare_nearby(wits_motion *motion) {
    for (uint32_t left = wits_solid_classes(motion->space); left;)
        wits_space_prepare(motion->space, wits_size_tag(wits_take_class(&left)));
}
