/* Lua's objects have no spare field, so their ranks are kept in shadow memory: one slot for each
 * few bytes of the heap, in pages that exist only where there are objects. All of it comes from the
 * state's own allocator, so a snapshot of a run takes it along. */
#include "lua/sandbox/creation.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum {
    GRAIN = 4 * sizeof(void *), /* no object is smaller, so no two share a slot */
    SLOTS = 512,
    FIRST_BUCKETS = 64
};

typedef struct page {
    uintptr_t number;
    struct page *next; /* in its bucket */
    size_t used;
    uint32_t ranks[SLOTS];
} page;

typedef struct tracker {
    lua_Alloc allocate;
    void *context;
    page **buckets;
    size_t bucket_count, page_count;
    uint32_t last_rank;
} tracker;

/* Its address is the registry's key for the tracker. */
static const char TRACKER_KEY;

static void *allocate_zeroed(const tracker *self, size_t size) {
    void *block = self->allocate(self->context, NULL, 0, size);
    return block ? memset(block, 0, size) : NULL;
}

static void release(const tracker *self, void *block, size_t size) {
    if (block) self->allocate(self->context, block, size, 0);
}

/* The link to the page of a slot, or the empty one where that page belongs. */
static page **link_to(const tracker *self, uintptr_t slot) {
    page **link = &self->buckets[slot / SLOTS & (self->bucket_count - 1)];
    while (*link && (*link)->number != slot / SLOTS) link = &(*link)->next;
    return link;
}

static bool grow_buckets(tracker *self) {
    size_t old_count = self->bucket_count, count = old_count ? old_count * 2 : FIRST_BUCKETS;
    page **old = self->buckets, **buckets = allocate_zeroed(self, count * sizeof(page *));
    if (!buckets) return false;
    self->buckets = buckets;
    self->bucket_count = count;
    for (size_t i = 0; i < old_count; i++) {
        while (old[i]) {
            page *moved = old[i];
            old[i] = moved->next;
            moved->next = NULL;
            *link_to(self, moved->number * SLOTS) = moved;
        }
    }
    release(self, old, old_count * sizeof(page *));
    return true;
}

static page *add_page(tracker *self, uintptr_t slot) {
    if (self->page_count == self->bucket_count && !grow_buckets(self)) return NULL;
    page *fresh = allocate_zeroed(self, sizeof *fresh);
    if (!fresh) return NULL;
    fresh->number = slot / SLOTS;
    self->page_count++;
    return *link_to(self, slot) = fresh;
}

static int compare_ranks(const void *first, const void *second) {
    uint32_t a = **(uint32_t *const *)first, b = **(uint32_t *const *)second;
    return (a > b) - (a < b);
}

/* When the ranks run out, the living objects are numbered again from 1, in the same order. */
static bool renumber(tracker *self) {
    size_t size = self->page_count * SLOTS * sizeof(uint32_t *);
    uint32_t **living = allocate_zeroed(self, size), count = 0;
    if (!living) return false;
    for (size_t i = 0; i < self->bucket_count; i++)
        for (page *each = self->buckets[i]; each; each = each->next)
            for (size_t slot = 0; slot < SLOTS; slot++)
                if (each->ranks[slot]) living[count++] = &each->ranks[slot];
    qsort(living, count, sizeof *living, compare_ranks);
    for (uint32_t i = 0; i < count; i++) *living[i] = i + 1;
    self->last_rank = count;
    release(self, living, size);
    return true;
}

static bool remember(tracker *self, uintptr_t slot) {
    if (self->last_rank == UINT32_MAX && !renumber(self)) return false;
    page *owner = *link_to(self, slot);
    if (!owner) owner = add_page(self, slot);
    if (!owner) return false;
    owner->used++;
    owner->ranks[slot % SLOTS] = ++self->last_rank;
    return true;
}

/* False if the slot was empty. */
static inline bool forget(tracker *self, uintptr_t slot) {
    page **link = link_to(self, slot), *owner = *link;
    if (!owner || !owner->ranks[slot % SLOTS]) return false;
    owner->ranks[slot % SLOTS] = 0;
    if (--owner->used > 0) return true;
    *link = owner->next;
    self->page_count--;
    release(self, owner, sizeof *owner);
    return true;
}

static uintptr_t first_slot(const void *block) {
    return (uintptr_t)block / GRAIN;
}

/* A userdata goes by its end, since Lua does not tell where its header begins. */
static uintptr_t last_slot(const void *block, size_t size) {
    return ((uintptr_t)block + size - GRAIN) / GRAIN;
}

static void *allocate_object(tracker *self, size_t type, size_t size) {
    void *block = self->allocate(self->context, NULL, type, size);
    if (!block) return NULL;
    if (remember(self, type == LUA_TUSERDATA ? last_slot(block, size) : first_slot(block)))
        return block;
    release(self, block, size);
    return NULL;
}

/* For a new object, Lua passes its type in place of the old size. */
static void *allocate_tracked(void *context, void *block, size_t old_size, size_t size) {
    tracker *self = context;
    if (!block && old_size >= LUA_TTABLE && old_size <= LUA_TTHREAD && size >= GRAIN)
        return allocate_object(self, old_size, size);
    if (block && size == 0 && old_size >= GRAIN && !forget(self, first_slot(block)))
        forget(self, last_slot(block, old_size));
    return self->allocate(self->context, block, old_size, size);
}

/* A closing state frees the tracker before its last blocks. */
static int stop_tracking(lua_State *L) {
    tracker *self = lua_touserdata(L, 1);
    lua_setallocf(L, self->allocate, self->context);
    for (size_t i = 0; i < self->bucket_count; i++) {
        while (self->buckets[i]) {
            page *first = self->buckets[i];
            self->buckets[i] = first->next;
            release(self, first, sizeof *first);
        }
    }
    release(self, self->buckets, self->bucket_count * sizeof(page *));
    self->bucket_count = 0;
    return 0;
}

static const tracker *find_tracker(lua_State *L) {
    lua_rawgetp(L, LUA_REGISTRYINDEX, &TRACKER_KEY);
    const tracker *self = lua_touserdata(L, -1);
    lua_pop(L, 1);
    return self && self->bucket_count > 0 ? self : NULL;
}

void wits_track_creation(lua_State *L) {
    if (find_tracker(L)) return;
    tracker *self = lua_newuserdatauv(L, sizeof *self, 0);
    *self = (tracker){0};
    self->allocate = lua_getallocf(L, &self->context);
    lua_createtable(L, 0, 1);
    lua_pushcfunction(L, stop_tracking);
    lua_setfield(L, -2, "__gc");
    lua_pushvalue(L, -2);
    lua_rawsetp(L, LUA_REGISTRYINDEX, &TRACKER_KEY);
    if (!grow_buckets(self)) {
        lua_pushliteral(L, "not enough memory");
        lua_error(L);
    }
    lua_setmetatable(L, -2);
    lua_pop(L, 1);
    lua_setallocf(L, allocate_tracked, self);
}

static uintptr_t slot_of(lua_State *L, int index) {
    switch (lua_type(L, index)) {
    case LUA_TTABLE:
    case LUA_TFUNCTION: return first_slot(lua_topointer(L, index));
    case LUA_TTHREAD: return first_slot(lua_getextraspace(lua_tothread(L, index)));
    case LUA_TUSERDATA: return last_slot(lua_touserdata(L, index), lua_rawlen(L, index));
    default: return 0;
    }
}

/* NULL for a value that has none. */
static uint32_t *find_rank(lua_State *L, int index) {
    const tracker *self = find_tracker(L);
    uintptr_t slot = slot_of(L, index);
    page *owner = self ? *link_to(self, slot) : NULL;
    return owner && owner->ranks[slot % SLOTS] ? &owner->ranks[slot % SLOTS] : NULL;
}

uint32_t wits_creation_rank(lua_State *L, int index) {
    const uint32_t *rank = find_rank(L, index);
    return rank ? *rank : 0;
}

void wits_swap_creation_ranks(lua_State *L, int first, int second) {
    uint32_t *a = find_rank(L, first), *b = find_rank(L, second);
    if (!a || !b) return;
    uint32_t rank = *a;
    *a = *b;
    *b = rank;
}
