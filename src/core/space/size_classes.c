/* An index knows only centres, so finding who touches a body means looking as far as the widest
 * radius. So that wide bodies do not make that far for everyone, bodies are also grouped by size,
 * and each size class is searched as far as its own widest member.
 *
 * The list of everyone is kept in order of class. A class borrows its stretch of that list, so a
 * change of size allocates nothing. */
#include "core/space/forecasts_private.h"
#include "core/space/tag_groups.h"

#define SMALLEST_CLASS 0.125F /* the widest radius in class 0, in metres */
#define NARROW 1.0F           /* a radius that adds too little to a search to be worth ruling out */

enum { MOST_INSPECTED = 8 };

uint32_t wits_size_class_of(const wits_space *space, uint32_t slot) {
    uint32_t size = 0;
    while (size < WITS_SIZES - 1 && space->radius[slot] > SMALLEST_CLASS * (float)(1U << size))
        size++;
    return space->groups->by_slot.items[slot].non_solid ? WITS_SIZES + size : size;
}

/* Points the classes at their stretches of the list, and brings the bounds up to date. */
static void refresh(wits_space *space) {
    wits_groups *groups = space->groups;
    wits_sizes *sizes = &space->sizes;
    uint32_t *next = groups->by_tag.items[WITS_ANYONE].members.items;
    groups->solid.members.items = next;
    groups->solid.members.count = 0;
    groups->solid.indexed = groups->solid.prepared = false;
    sizes->widest = 0;
    for (uint32_t left = sizes->classes; left;) {
        uint32_t size = wits_take_class(&left);
        wits_group *group = &groups->by_size[size];
        group->members.items = next;
        next += group->members.count;
        if (size < WITS_SIZES) groups->solid.members.count += group->members.count;
        if (sizes->widest_in[size] > sizes->widest) sizes->widest = sizes->widest_in[size];
    }
}

static void swap_to(wits_groups *groups, uint32_t slot, uint32_t place) {
    uint32_t *everyone = groups->by_tag.items[WITS_ANYONE].members.items;
    wits_memberships *lists = groups->by_slot.items;
    uint32_t other = everyone[place];
    everyone[lists[slot].place] = other, lists[other].place = lists[slot].place;
    everyone[place] = slot, lists[slot].place = place;
}

bool wits_space_list_at(wits_space *space, uint32_t slot, uint32_t place) {
    uint32_t other = space->groups->by_tag.items[WITS_ANYONE].members.items[place];
    if (wits_size_class_of(space, slot) != wits_size_class_of(space, other)) return false;
    swap_to(space->groups, slot, place);
    return true;
}

void wits_join_size_class(wits_space *space, uint32_t slot) {
    wits_groups *groups = space->groups;
    uint32_t own = wits_size_class_of(space, slot), place = groups->by_slot.items[slot].place;
    for (uint32_t size = WITS_SIZE_CLASSES - 1; size > own; size--)
        if (space->sizes.classes >> size & 1)
            swap_to(groups, slot, place -= groups->by_size[size].members.count);
    groups->by_size[own].members.count++;
    space->sizes.classes |= 1U << own;
    space->sizes.widest_in[own] = fmaxf(space->sizes.widest_in[own], space->radius[slot]);
    refresh(space);
    wits_group_note_arrival(space, &groups->by_size[own], slot);
}

void wits_leave_size_class(wits_space *space, uint32_t slot) {
    wits_groups *groups = space->groups;
    uint32_t own = wits_size_class_of(space, slot), end = 0;
    wits_group_note_departure(space, &groups->by_size[own], slot);
    for (uint32_t left = space->sizes.classes; left;) {
        uint32_t size = wits_take_class(&left);
        end += groups->by_size[size].members.count;
        if (size >= own) swap_to(groups, slot, end - 1);
    }
    if (--groups->by_size[own].members.count == 0) {
        space->sizes.classes &= ~(1U << own);
        space->sizes.widest_in[own] = 0;
    }
    refresh(space);
}

static void widen_tags(wits_space *space, uint32_t slot) {
    if (space->id[slot] == 0) return;
    for (uint32_t i = 0; i <= wits_space_tag_count(space, slot); i++) {
        wits_tag tag = i == 0 ? WITS_ANYONE : wits_space_tag_at(space, slot, i - 1);
        wits_group *group = wits_group_of(space->groups, tag);
        group->widest = fmaxf(group->widest, space->radius[slot]);
    }
}

void wits_space_set_radius(wits_space *space, uint32_t slot, float radius) {
    if (space->radius[slot] == radius) return;
    if (space->id[slot] != 0) wits_leave_size_class(space, slot);
    space->radius[slot] = radius;
    widen_tags(space, slot);
    wits_forecasts_note_resized(space, slot);
    if (space->id[slot] != 0) wits_join_size_class(space, slot);
}

void wits_space_set_solid(wits_space *space, uint32_t slot, bool solid) {
    if (solid == wits_space_is_solid(space, slot)) return;
    if (space->id[slot] != 0) wits_leave_size_class(space, slot);
    space->groups->by_slot.items[slot].non_solid = !solid;
    if (space->id[slot] != 0) wits_join_size_class(space, slot);
}

/* It may err towards true. */
static bool finds_tag(wits_space *space, const wits_query *query, wits_tag tag) {
    wits_neighbour found[MOST_INSPECTED];
    uint32_t count = wits_space_within(space, query, found, MOST_INSPECTED);
    for (uint32_t i = 0; i < count; i++)
        if (wits_space_has_tag(space, found[i].agent.slot, tag)) return true;
    return count == MOST_INSPECTED;
}

float wits_space_widest_near(wits_space *space, uint32_t slot, float gap, wits_tag tag) {
    float radius = space->radius[slot], bound = wits_space_widest(space, tag), near = 0;
    float narrow = fmaxf(NARROW, 2 * radius);
    if (bound <= narrow) return bound;
    for (uint32_t left = space->sizes.classes; left;) {
        uint32_t size = wits_take_class(&left);
        float widest = fminf(space->sizes.widest_in[size], bound);
        wits_query query = {wits_space_position(space, slot), radius + widest + gap,
                            wits_size_tag(size), slot};
        if (widest > near && (widest <= narrow || finds_tag(space, &query, tag))) near = widest;
    }
    return near;
}
