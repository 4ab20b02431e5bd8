/* Positions, tags and member lists. */
#include "core/space/space.h"

#include "core/base/assert.h"
#include "core/base/cpu.h"
#include "core/space/forecasts_private.h"
#include "core/space/tag_groups.h"

/* x, y, radius and id share one block, so that they grow together or not at all. */
enum { COLUMNS = 4, BYTES_PER_SLOT = COLUMNS * sizeof(float), LANES = 8 };

/* A tag with no more members than this keeps its memory when the last one leaves. */
enum { SMALL_GROUP = 64 };

static wits_membership *items_of(wits_memberships *list) {
    return list->doublings ? list->many : &list->only;
}

static void free_items(const wits_allocator *allocator, wits_memberships *list) {
    if (list->doublings) wits_free(allocator, list->many, sizeof *list->many << list->doublings);
}

bool wits_space_init(wits_space *space, const wits_allocator *allocator) {
    *space = (wits_space){.allocator = allocator};
    space->groups = wits_allocate(allocator, sizeof *space->groups);
    if (space->groups) space->groups->avx2 = wits_has_avx2();
    if (space->groups) space->forecasts = wits_allocate(allocator, sizeof *space->forecasts);
    return space->forecasts != NULL;
}

void wits_space_release(wits_space *space) {
    const wits_allocator *allocator = space->allocator;
    wits_groups *groups = space->groups;
    if (!groups) return;
    wits_forecasts_release(space);
    for (wits_tag tag = 0; tag < groups->by_tag.capacity; tag++) wits_space_forget_tag(space, tag);
    for (uint32_t slot = 0; slot < groups->by_slot.capacity; slot++) {
        free_items(allocator, &groups->by_slot.items[slot]);
    }
    wits_index_release(&groups->solid.index, allocator);
    for (int size = 0; size < WITS_SIZE_CLASSES; size++)
        wits_index_release(&groups->by_size[size].index, allocator);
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
    if (!wits_forecasts_reserve(space, (uint32_t)capacity)) return false;
    float *block = wits_grow_columns(space->allocator, space->x, COLUMNS,
                                     space->capacity * sizeof *block, capacity * sizeof *block);
    if (!block) return false;
    space->capacity = (uint32_t)capacity;
    space->x = block;
    space->y = block + capacity;
    space->radius = block + 2 * capacity;
    space->id = (uint32_t *)(block + 3 * capacity);
    return true;
}

static wits_memberships *memberships_of(const wits_space *space, uint32_t slot) {
    return &space->groups->by_slot.items[slot];
}

static wits_group *group_of(const wits_space *space, wits_tag tag) {
    return &space->groups->by_tag.items[tag];
}

/* Where the tag is in the list, or where it would go. */
static uint32_t locate(wits_memberships *list, wits_tag tag) {
    uint32_t begin = 0, end = list->count;
    while (begin < end) {
        uint32_t middle = begin + (end - begin) / 2;
        if (items_of(list)[middle].tag < tag) begin = middle + 1;
        else end = middle;
    }
    return begin;
}

static bool lists(wits_memberships *list, wits_tag tag) {
    uint32_t at = locate(list, tag);
    return at < list->count && items_of(list)[at].tag == tag;
}

static uint32_t *place_among(const wits_space *space, wits_tag tag, uint32_t slot) {
    wits_memberships *list = memberships_of(space, slot);
    return tag == WITS_ANYONE ? &list->place : &items_of(list)[locate(list, tag)].place;
}

/* The agent's tags from 0 to its count of them inclusive, with WITS_ANYONE first. */
static wits_tag nth_tag(wits_memberships *list, uint32_t n) {
    return n == 0 ? WITS_ANYONE : items_of(list)[n - 1].tag;
}

static bool make_room_in_list(const wits_allocator *allocator, wits_memberships *list) {
    if (list->count < 1U << list->doublings) return true;
    wits_membership *many = wits_allocate(allocator, 2 * sizeof *many << list->doublings);
    if (!many) return false;
    memcpy(many, items_of(list), list->count * sizeof *many);
    free_items(allocator, list);
    list->many = many;
    list->doublings++;
    return true;
}

static bool make_room_in_group(wits_space *space, wits_tag tag) {
    if (!WITS_RESERVE(space->allocator, &space->groups->by_tag, (size_t)tag + 1)) return false;
    wits_group *group = group_of(space, tag);
    return WITS_RESERVE(space->allocator, &group->members, group->members.count + 1);
}

static void join(wits_space *space, uint32_t slot, wits_tag tag) {
    wits_group *group = group_of(space, tag);
    *place_among(space, tag, slot) = group->members.count;
    group->widest = fmaxf(group->members.count > 0 ? group->widest : 0, space->radius[slot]);
    group->members.items[group->members.count++] = slot;
    wits_group_note_arrival(space, group, slot);
}

static void leave(wits_space *space, uint32_t slot, wits_tag tag) {
    wits_group *group = group_of(space, tag);
    wits_group_note_departure(space, group, slot);
    uint32_t place = *place_among(space, tag, slot);
    WITS_ASSERT(place < group->members.count && group->members.items[place] == slot);
    uint32_t last = group->members.items[--group->members.count];
    group->members.items[place] = last;
    *place_among(space, tag, last) = place;
    bool was_large = tag != WITS_ANYONE && group->members.capacity > SMALL_GROUP;
    if (was_large && group->members.count == 0) wits_space_forget_tag(space, tag);
}

bool wits_space_add(wits_space *space, wits_handle agent, wits_vector position, float radius) {
    WITS_ASSERT(agent.id != 0);
    WITS_ASSERT(agent.slot >= space->capacity || space->id[agent.slot] == 0);
    if (!wits_space_reserve(space, agent.slot + 1) || !make_room_in_group(space, WITS_ANYONE))
        return false;
    space->x[agent.slot] = position.x;
    space->y[agent.slot] = position.y;
    space->radius[agent.slot] = radius;
    space->id[agent.slot] = agent.id;
    join(space, agent.slot, WITS_ANYONE);
    memberships_of(space, agent.slot)->non_solid = false;
    wits_join_size_class(space, agent.slot);
    wits_forecasts_note_joining(space, agent.slot, WITS_ANYONE);
    return true;
}

typedef void group_notice(wits_space *space, wits_group *group, uint32_t slot);

static void tell_groups(wits_space *space, uint32_t slot, group_notice *note) {
    if (space->id[slot] == 0) return;
    wits_memberships *list = memberships_of(space, slot);
    for (uint32_t i = 0; i <= list->count; i++)
        note(space, group_of(space, nth_tag(list, i)), slot);
    note(space, &space->groups->by_size[wits_size_class_of(space, slot)], slot);
}

void wits_space_place(wits_space *space, uint32_t slot, wits_vector position) {
    WITS_ASSERT(isfinite(position.x) && isfinite(position.y));
    bool moves = space->x[slot] != position.x || space->y[slot] != position.y;
    if (moves) tell_groups(space, slot, wits_group_note_departure);
    space->x[slot] = position.x;
    space->y[slot] = position.y;
    if (!moves) return;
    tell_groups(space, slot, wits_group_note_arrival);
    /* Only motion asks for the solid bodies, so their index is dropped and never mended. */
    space->groups->solid.indexed = space->groups->solid.prepared = false;
    wits_forecasts_note_placed(space, slot);
}

bool wits_space_is_solid(const wits_space *space, uint32_t slot) {
    /* Mostly all who are present are, which spares a cache miss. */
    bool all_are = space->sizes.classes == wits_solid_classes(space);
    return (all_are && space->id[slot]) || !memberships_of(space, slot)->non_solid;
}

bool wits_space_add_tag(wits_space *space, uint32_t slot, wits_tag tag) {
    wits_memberships *list = memberships_of(space, slot);
    if (tag == WITS_ANYONE || lists(list, tag)) return true;
    if (!make_room_in_group(space, tag) || !make_room_in_list(space->allocator, list)) return false;
    if (space->id[slot] != 0) wits_forecasts_note_joining(space, slot, tag);
    uint32_t at = locate(list, tag);
    wits_membership *items = items_of(list);
    memmove(&items[at + 1], &items[at], (list->count++ - at) * sizeof *items);
    items[at].tag = tag;
    if (space->id[slot] != 0) join(space, slot, tag);
    return true;
}

void wits_space_remove_tag(wits_space *space, uint32_t slot, wits_tag tag) {
    wits_memberships *list = memberships_of(space, slot);
    if (!lists(list, tag)) return;
    if (space->id[slot] != 0) {
        wits_forecasts_note_leaving(space, slot, tag);
        leave(space, slot, tag);
    }
    uint32_t at = locate(list, tag);
    wits_membership *items = items_of(list);
    memmove(&items[at], &items[at + 1], (--list->count - at) * sizeof *items);
}

void wits_space_forget_tag(wits_space *space, wits_tag tag) {
    if (tag >= space->groups->by_tag.capacity) return;
    wits_group *group = group_of(space, tag);
    WITS_RELEASE(space->allocator, &group->members);
    wits_index_release(&group->index, space->allocator);
    *group = (wits_group){0};
}

void wits_space_hide(wits_space *space, uint32_t slot) {
    if (space->id[slot] == 0) return;
    wits_memberships *list = memberships_of(space, slot);
    for (uint32_t i = 0; i <= list->count; i++)
        wits_forecasts_note_leaving(space, slot, nth_tag(list, i));
    wits_leave_size_class(space, slot);
    for (uint32_t i = 0; i <= list->count; i++) leave(space, slot, nth_tag(list, i));
    space->id[slot] = 0;
}

void wits_space_clear(wits_space *space, uint32_t slot) {
    wits_space_hide(space, slot);
    memberships_of(space, slot)->count = 0;
}

void wits_space_moved(wits_space *space) {
    space->groups->era++;
    space->forecasts->outdated = true;
}

bool wits_space_has_tag(const wits_space *space, uint32_t slot, wits_tag tag) {
    if (tag == WITS_ANYONE) return space->id[slot] != 0;
    return lists(memberships_of(space, slot), tag);
}

uint32_t wits_space_tag_count(const wits_space *space, uint32_t slot) {
    return memberships_of(space, slot)->count;
}

wits_tag wits_space_tag_at(const wits_space *space, uint32_t slot, uint32_t index) {
    return items_of(memberships_of(space, slot))[index].tag;
}

float wits_space_widest(const wits_space *space, wits_tag tag) {
    const wits_group *group = wits_group_of(space->groups, tag);
    return group ? fminf(group->widest, space->sizes.widest) : 0;
}

const uint32_t *wits_space_members(const wits_space *space, wits_tag tag, uint32_t *count) {
    const wits_group *group = wits_group_of(space->groups, tag);
    *count = group ? group->members.count : 0;
    return group ? group->members.items : NULL;
}
