/* Gives numbers to names and tags, and frees the unused ones. */
#ifndef WITS_WORLD_NAMES_H
#define WITS_WORLD_NAMES_H

#include "core/brain/script_interface.h"
#include "core/space/space.h"

typedef struct wits_world wits_world;

/* Decides when to free the names and tags that nothing uses. */
typedef struct wits_sweep {
    bool due;
    uint32_t population; /* it is also due below this population, as despawns free names */
    uint32_t blockers;   /* calls under way that hold numbers where marking cannot find them */
    wits_name event;     /* the latest to be delivered, which has left the queue */
} wits_sweep;

wits_status wits_world_name(wits_world *world, const char *text, size_t length, wits_name *name);
wits_status wits_world_tag(wits_world *world, const char *text, size_t length, wits_tag *tag);
/* When a sweep is due, a host calls these two before it numbers any name or tag, from a callback or
 * not. In between, it marks those that it stores itself, and forgets the unused. */
void wits_world_mark_names(wits_world *world);
void wits_world_sweep_names(wits_world *world);

#endif
