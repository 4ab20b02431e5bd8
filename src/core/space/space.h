/* Where everyone is, which tags they carry, and who is near whom. */
#ifndef WITS_SPACE_SPACE_H
#define WITS_SPACE_SPACE_H

#include "core/base/handle.h"
#include "core/base/memory.h"
#include "core/base/vector.h"

/* Coordinates stay within this many metres of the origin, where a float still resolves 6 cm. */
#define WITS_FARTHEST 1e6F

/* Tags are small numbers that the caller hands out. Everyone who is present carries this one. */
enum { WITS_ANYONE = 0 };
typedef uint32_t wits_tag;
/* Stands for the solid bodies, in a query, wits_space_prepare and wits_space_members. */
#define WITS_SOLID UINT32_MAX

typedef struct wits_groups wits_groups;
typedef struct wits_forecasts wits_forecasts;

/* Each size class holds radii up to twice those of the one before. The first WITS_SIZES classes are
 * of solid bodies, and the rest of those that are not. */
enum { WITS_SIZES = 16, WITS_SIZE_CLASSES = 2 * WITS_SIZES };

/* Bounds on the radii. A class's bound narrows only when its last member leaves. */
typedef struct wits_sizes {
    uint32_t classes; /* a bit for each that has members */
    float widest, widest_in[WITS_SIZE_CLASSES];
} wits_sizes;

/* The arrays are by slot. `capacity` is a multiple of 8, so vector loops need no tail. */
typedef struct wits_space {
    const wits_allocator *allocator;
    uint32_t capacity;
    float *x, *y, *radius;
    uint32_t *id;        /* 0 while nobody is present in the slot */
    wits_groups *groups; /* the members of each tag, and an index over them */
    wits_forecasts *forecasts;
    uint32_t *forecast_flags; /* see forecasts.h */
    wits_sizes sizes;
} wits_space;

/* Centre to centre. An agent is in range when its distance, rounded to a float, is at most
 * `range`. Results are ordered by wits_squared_distance, then by id. */
typedef struct wits_query {
    wits_vector centre;
    float range; /* may be INFINITY */
    wits_tag tag;
    uint32_t except; /* a slot to leave out, or WITS_NO_SLOT */
} wits_query;

typedef struct wits_neighbour {
    double squared_distance;
    wits_handle agent;
} wits_neighbour;

bool wits_space_init(wits_space *space, const wits_allocator *allocator);
void wits_space_release(wits_space *space);
bool wits_space_reserve(wits_space *space, uint32_t slots);

/* Queries see each of these changes at once, and none costs a rebuild of its own. */
bool wits_space_add(wits_space *space, wits_handle agent, wits_vector position, float radius);
void wits_space_place(wits_space *space, uint32_t slot, wits_vector position);
void wits_space_set_radius(wits_space *space, uint32_t slot, float radius);
void wits_space_set_solid(wits_space *space, uint32_t slot, bool solid); /* it is, at first */
bool wits_space_add_tag(wits_space *space, uint32_t slot, wits_tag tag);
void wits_space_remove_tag(wits_space *space, uint32_t slot, wits_tag tag);

/* Frees the index and the member list of a tag that nobody carries. */
void wits_space_forget_tag(wits_space *space, wits_tag tag);

/* Takes the agent out of every query and member list. Its position and tags can still be read and
 * changed, until wits_space_clear frees the slot for another. */
void wits_space_hide(wits_space *space, uint32_t slot);
void wits_space_clear(wits_space *space, uint32_t slot);

/* Call after writing to `x` and `y` directly. */
void wits_space_moved(wits_space *space);

bool wits_space_is_solid(const wits_space *space, uint32_t slot);
bool wits_space_has_tag(const wits_space *space, uint32_t slot, wits_tag tag);
/* The agent's tags, WITS_ANYONE aside, in no particular order. */
uint32_t wits_space_tag_count(const wits_space *space, uint32_t slot);
wits_tag wits_space_tag_at(const wits_space *space, uint32_t slot, uint32_t index);
/* The slots of those present with the tag, in no particular order; valid until the next change. */
const uint32_t *wits_space_members(const wits_space *space, wits_tag tag, uint32_t *count);
/* Swaps the agent to that place among the members of WITS_ANYONE, to restore a saved order. False
 * if the place is in another size class. */
bool wits_space_list_at(wits_space *space, uint32_t slot, uint32_t place);

/* A query builds the tag's index when that pays, and scans when there is no memory for one, so it
 * cannot fail. After wits_space_prepare, and until the next change, queries of that tag only read,
 * and may run on any number of threads. Preparing always builds the index, so call it only before
 * many queries. */
void wits_space_prepare(wits_space *space, wits_tag tag);
/* What it leaves in `nearest` means nothing when it gives false. */
bool wits_space_nearest(wits_space *space, const wits_query *query, wits_neighbour *nearest);
/* The distance to the nearest or the range, whichever is less. Its last few bits depend on the
 * processor. */
float wits_space_rough_distance(wits_space *space, const wits_query *query);
uint32_t wits_space_count(wits_space *space, const wits_query *query);
/* Writes the nearest `capacity` of those in range, nearest first, and returns how many it wrote. */
uint32_t wits_space_within(wits_space *space, const wits_query *query, wits_neighbour *found,
                           uint32_t capacity);

/* No member of the tag has a greater radius. */
float wits_space_widest(const wits_space *space, wits_tag tag);
/* A box that holds all the tag's members, for a tag that has some. Quick after a few queries. */
wits_box wits_space_extent(wits_space *space, wits_tag tag);

/* The same bound as wits_space_widest, but only for those whose rims are within `gap` of this
 * body's. */
float wits_space_widest_near(wits_space *space, uint32_t slot, float gap, wits_tag tag);

/* Stands for a size class, wherever WITS_SOLID may be used. */
static inline wits_tag wits_size_tag(uint32_t size_class) {
    return WITS_SOLID - WITS_SIZE_CLASSES + size_class;
}

static inline uint32_t wits_solid_classes(const wits_space *space) {
    return space->sizes.classes & ((1U << WITS_SIZES) - 1);
}

/* Removes the lowest from a set of size classes, and returns it. */
static inline uint32_t wits_take_class(uint32_t *classes) {
    uint32_t lowest = (uint32_t)__builtin_ctz(*classes);
    *classes &= *classes - 1;
    return lowest;
}

static inline wits_vector wits_space_position(const wits_space *space, uint32_t slot) {
    return (wits_vector){space->x[slot], space->y[slot]};
}

static inline bool wits_space_holds(const wits_space *space, wits_handle agent) {
    return agent.id != 0 && space->id[agent.slot] == agent.id;
}

#endif
