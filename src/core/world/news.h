/* Noises, and telling: the news that reaches memories other than by sight. */
#ifndef WITS_WORLD_NEWS_H
#define WITS_WORLD_NEWS_H

#include "core/brain/memories.h"
#include "core/nav/distances.h"
#include "core/space/space.h"

typedef struct wits_world wits_world;

#define WITS_DEFAULT_AWARENESS 0.5

enum { WITS_RECENT_NOISES = 16 };

typedef struct wits_noise {
    wits_vector origin;
    float range;
    wits_ticks time;
} wits_noise;

typedef struct wits_acoustics {
    double keenest;                        /* no machine has better hearing */
    wits_noise recent[WITS_RECENT_NOISES]; /* for the window: a ring, indexed by `count` */
    uint32_t count;
    wits_distances *field; /* working space, as is the next */
    WITS_ARRAY(wits_neighbour) nearby;
} wits_acoustics;

void wits_acoustics_release(wits_acoustics *acoustics, const wits_allocator *allocator);

/* Both take the news's `id`, `agent`, `position` and `awareness`, and a word also its `time`.
 * Without memory they are false, and nobody has learnt anything. */
bool wits_world_noise(wits_world *world, wits_news news, float range);
bool wits_world_tell(wits_world *world, wits_news news, const wits_handle *audience,
                     uint32_t count);
/* The tick of a memory's time in seconds, and no later than the present. */
wits_ticks wits_world_tick_at(const wits_world *world, double time);

/* How far sound has to go from a point to each cell, up to the range. It lasts until the next
 * noise. NULL without memory. */
const wits_distances *wits_world_spread_sound(wits_world *world, wits_vector origin, double range);

#endif
