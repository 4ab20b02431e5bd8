/* Positions, tags and member lists. */
#include "space/space.h"

#include "base/cpu.h"
#include "space/groups.h"

/* x, y, radius and id share one block, so that they grow together or not at all. */
enum { BYTES_PER_SLOT = 3 * sizeof(float) + sizeof(uint32_t), LANES = 8 };

bool wits_space_init(wits_space *space, const wits_allocator *allocator) {
    *space = (wits_space){.allocator = allocator};
    space->groups = wits_allocate(allocator, sizeof *space->groups);
    if (space->groups) space->groups->avx2 = wits_has_avx2();
    return space->groups != NULL;
}

void wits_space_release(wits_space *space) {
    const wits_allocator *allocator = space->allocator;
    wits_groups *groups = space->groups;
    if (!groups) return;
    for (wits_tag tag = 0; tag < groups->by_tag.capacity; tag++) {
        WITS_RELEASE(allocator, &groups->by_tag.items[tag].members);
        wits_index_release(&groups->by_tag.items[tag].index, allocator);
    }
    for (uint32_t slot = 0; slot < groups->by_slot.capacity; slot++) {
        WITS_RELEASE(allocator, &groups->by_slot.items[slot]);
    }
    WITS_RELEASE(allocator, &groups->by_tag);
    WITS_RELEASE(allocator, &groups->by_slot);
    WITS_RELEASE(allocator, &groups->scratch);
    wits_free(allocator, groups, sizeof *groups);
    wits_free(allocator, space->x, (size_t)space->capacity * BYTES_PER_SLOT);
    *space = (wits_space){.allocator = allocator};
}

bool wits_space_reserve(wits_space *space, uint32_t slots) {
    if (slots <= space->capacity) return true;
    size_t rounded = ((size_t)slots + LANES - 1) / LANES * LANES;
    if (!WITS_RESERVE(space->allocator, &space->groups->by_slot, rounded)) return false;
    size_t capacity = (size_t)space->groups->by_slot.capacity / LANES * LANES;
    float *block = wits_allocate(space->allocator, capacity * BYTES_PER_SLOT);
    if (!block) return false;

    wits_space old = *space;
    space->capacity = (uint32_t)capacity;
    space->x = block;
    space->y = block + capacity;
    space->radius = block + 2 * capacity;
    space->id = (uint32_t *)(block + 3 * capacity);
    if (old.capacity == 0) return true;
    memcpy(space->x, old.x, old.capacity * sizeof *old.x);
    memcpy(space->y, old.y, old.capacity * sizeof *old.y);
    memcpy(space->radius, old.radius, old.capacity * sizeof *old.radius);
    memcpy(space->id, old.id, old.capacity * sizeof *old.id);
    wits_free(space->allocator, old.x, (size_t)old.capacity * BYTES_PER_SLOT);
    return true;
}

static wits_memberships *memberships_of(const wits_space *space, uint32_t slot) {
    return &space->groups->by_slot.items[slot];
}

static wits_group *group_of(const wits_space *space, wits_tag tag) {
    return &space->groups->by_tag.items[tag];
}

/* Where the tag is in the list, or where it would go. */
static uint32_t locate(const wits_memberships *list, wits_tag tag) {
    uint32_t begin = 0, end = list->count;
    while (begin < end) {
        uint32_t middle = begin + (end - begin) / 2;
        if (list->items[middle].tag < tag) begin = middle + 1;
        else end = middle;
    }
    return begin;
}

static wits_membership *find(const wits_memberships *list, wits_tag tag) {
    uint32_t at = locate(list, tag);
    return at < list->count && list->items[at].tag == tag ? &list->items[at] : NULL;
}

static bool make_room_to_join(wits_space *space, wits_memberships *list, wits_tag tag) {
    if (!WITS_RESERVE(space->allocator, &space->groups->by_tag, (size_t)tag + 1)) return false;
    wits_group *group = group_of(space, tag);
    uint32_t tags = list->count < 2 ? 2 : list->count + 1; /* most agents have one of their own */
    return WITS_RESERVE(space->allocator, list, tags) &&
           WITS_RESERVE(space->allocator, &group->members, group->members.count + 1);
}

static bool join(wits_space *space, uint32_t slot, wits_tag tag) {
    wits_memberships *list = memberships_of(space, slot);
    if (!make_room_to_join(space, list, tag)) return false;
    wits_group *group = group_of(space, tag);
    uint32_t at = locate(list, tag);
    memmove(&list->items[at + 1], &list->items[at], (list->count++ - at) * sizeof *list->items);
    list->items[at] = (wits_membership){tag, group->members.count};
    if (space->id[slot] == 0) return true;
    group->members.items[group->members.count++] = slot;
    wits_group_note_arrival(space, group, slot);
    return true;
}

static void leave(wits_space *space, uint32_t slot, wits_membership membership) {
    wits_group *group = group_of(space, membership.tag);
    wits_group_note_departure(space, group, slot);
    uint32_t last = group->members.items[--group->members.count];
    group->members.items[membership.place] = last;
    const wits_memberships *list = memberships_of(space, last);
    list->items[locate(list, membership.tag)].place = membership.place;
}

bool wits_space_add(wits_space *space, wits_handle agent, wits_vector position, float radius) {
    if (!wits_space_reserve(space, agent.slot + 1)) return false;
    space->x[agent.slot] = position.x;
    space->y[agent.slot] = position.y;
    space->id[agent.slot] = agent.id;
    if (!join(space, agent.slot, WITS_ANYONE)) {
        space->id[agent.slot] = 0;
        return false;
    }
    wits_space_set_radius(space, agent.slot, radius);
    return true;
}

void wits_space_place(wits_space *space, uint32_t slot, wits_vector position) {
    const wits_memberships *list = memberships_of(space, slot);
    bool moves = space->x[slot] != position.x || space->y[slot] != position.y;
    uint32_t groups = moves && space->id[slot] != 0 ? list->count : 0;
    for (uint32_t i = 0; i < groups; i++) {
        wits_group_note_departure(space, group_of(space, list->items[i].tag), slot);
    }
    space->x[slot] = position.x;
    space->y[slot] = position.y;
    for (uint32_t i = 0; i < groups; i++) {
        wits_group_note_arrival(space, group_of(space, list->items[i].tag), slot);
    }
}

void wits_space_set_radius(wits_space *space, uint32_t slot, float radius) {
    space->radius[slot] = radius;
    if (radius > space->widest_radius) space->widest_radius = radius;
}

bool wits_space_add_tag(wits_space *space, uint32_t slot, wits_tag tag) {
    return find(memberships_of(space, slot), tag) || join(space, slot, tag);
}

void wits_space_remove_tag(wits_space *space, uint32_t slot, wits_tag tag) {
    wits_memberships *list = memberships_of(space, slot);
    wits_membership *membership = find(list, tag);
    if (!membership || tag == WITS_ANYONE) return;
    if (space->id[slot] != 0) leave(space, slot, *membership);
    size_t later = (size_t)(&list->items[--list->count] - membership);
    memmove(membership, membership + 1, later * sizeof *membership);
}

void wits_space_hide(wits_space *space, uint32_t slot) {
    if (space->id[slot] == 0) return;
    const wits_memberships *list = memberships_of(space, slot);
    for (uint32_t i = 0; i < list->count; i++) leave(space, slot, list->items[i]);
    space->id[slot] = 0;
}

void wits_space_clear(wits_space *space, uint32_t slot) {
    wits_space_hide(space, slot);
    memberships_of(space, slot)->count = 0;
}

void wits_space_moved(wits_space *space) {
    space->groups->era++;
}

bool wits_space_has_tag(const wits_space *space, uint32_t slot, wits_tag tag) {
    if (tag == WITS_ANYONE) return space->id[slot] != 0;
    return find(memberships_of(space, slot), tag) != NULL;
}

uint32_t wits_space_tag_count(const wits_space *space, uint32_t slot) {
    uint32_t count = memberships_of(space, slot)->count;
    return count > 0 ? count - 1 : 0;
}

wits_tag wits_space_tag_at(const wits_space *space, uint32_t slot, uint32_t index) {
    return memberships_of(space, slot)->items[index + 1].tag;
}

const uint32_t *wits_space_members(const wits_space *space, wits_tag tag, uint32_t *count) {
    bool known = tag < space->groups->by_tag.capacity;
    *count = known ? group_of(space, tag)->members.count : 0;
    return known ? group_of(space, tag)->members.items : NULL;
}
