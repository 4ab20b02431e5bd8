/* The index knows only centres, so finding who touches a body means looking as far as the widest
 * radius. A few very large bodies would make that far for everyone, so they are listed apart and
 * tested one by one. */
#include "core/space/forecasts_private.h"
#include "core/space/tag_groups.h"

#define LARGE_RATIO 3.0F /* how many times wider than the rest a large body is */

static void widen_tags(wits_space *space, uint32_t slot) {
    if (space->id[slot] == 0) return;
    for (uint32_t i = 0; i <= wits_space_tag_count(space, slot); i++) {
        wits_tag tag = i == 0 ? WITS_ANYONE : wits_space_tag_at(space, slot, i - 1);
        wits_group *group = wits_group_of(space->groups, tag);
        group->widest = fmaxf(group->widest, space->radius[slot]);
    }
}

void wits_space_set_radius(wits_space *space, uint32_t slot, float radius) {
    wits_sizes *sizes = &space->sizes;
    bool resized = space->radius[slot] != radius;
    space->radius[slot] = radius;
    widen_tags(space, slot);
    if (resized) wits_forecasts_note_resized(space, slot);
    sizes->narrowest = fminf(sizes->narrowest, radius);
    sizes->widest = fmaxf(sizes->widest, radius);
    sizes->usual = fmaxf(sizes->usual, radius);
    sizes->stale = true;
}

/* Ties go by id, so that the order of slots decides nothing. */
static bool is_wider(const wits_space *space, uint32_t slot, uint32_t other) {
    float radius = space->radius[slot], theirs = space->radius[other];
    return radius > theirs || (radius == theirs && space->id[slot] < space->id[other]);
}

/* Lists the widest bodies, widest first, and returns their number. */
static uint32_t rank(wits_space *space, uint32_t widest[WITS_MOST_LARGE + 1]) {
    uint32_t population, count = 0;
    const uint32_t *everyone = wits_space_members(space, WITS_ANYONE, &population);
    space->sizes.narrowest = INFINITY;
    for (uint32_t i = 0; i < population; i++) {
        uint32_t slot = everyone[i], place = count;
        if (space->radius[slot] < space->sizes.narrowest)
            space->sizes.narrowest = space->radius[slot];
        for (; place > 0 && is_wider(space, slot, widest[place - 1]); place--)
            if (place <= WITS_MOST_LARGE) widest[place] = widest[place - 1];
        if (place <= WITS_MOST_LARGE) widest[place] = slot;
        if (count <= WITS_MOST_LARGE) count++;
    }
    return count;
}

void wits_space_find_large(wits_space *space) {
    wits_sizes *sizes = &space->sizes;
    if (!sizes->stale || sizes->widest <= LARGE_RATIO * sizes->narrowest) return;
    uint32_t widest[WITS_MOST_LARGE + 1], count = rank(space, widest);
    sizes->stale = false;
    sizes->large_count = 0;
    sizes->widest = sizes->usual = 0;
    if (count == 0) return;
    float least = LARGE_RATIO * space->radius[widest[count - 1]];
    uint32_t large = 0;
    for (; large + 1 < count && space->radius[widest[large]] > least; large++)
        sizes->large[large] = widest[large];
    sizes->large_count = large;
    sizes->widest = space->radius[widest[0]];
    sizes->usual = space->radius[widest[large]];
}

uint32_t wits_space_large_near(const wits_space *space, uint32_t slot, float gap,
                               wits_neighbour found[WITS_MOST_LARGE]) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < space->sizes.large_count; i++) {
        uint32_t other = space->sizes.large[i];
        if (other == slot || !wits_space_is_large(space, other)) continue;
        double squared_distance = wits_squared_distance(wits_space_position(space, slot),
                                                        wits_space_position(space, other));
        if ((float)sqrt(squared_distance) <= space->radius[slot] + space->radius[other] + gap)
            found[count++] = (wits_neighbour){squared_distance, {other, space->id[other]}};
    }
    return count;
}

float wits_space_touching_range(wits_space *space, uint32_t slot, float gap, wits_tag tag) {
    wits_neighbour large[WITS_MOST_LARGE];
    uint32_t count = wits_space_large_near(space, slot, gap, large);
    float widest = space->sizes.usual;
    for (uint32_t i = 0; i < count; i++)
        if (wits_space_has_tag(space, large[i].agent.slot, tag))
            widest = fmaxf(widest, space->radius[large[i].agent.slot]);
    return space->radius[slot] + widest + gap;
}
