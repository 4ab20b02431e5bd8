/* What an agent can see: its field of view, and the walls in the way. */
#ifndef WITS_WORLD_SIGHT_H
#define WITS_WORLD_SIGHT_H

#include "core/world/world.h"

/* Valid until the agent moves or turns. */
typedef struct wits_view {
    wits_world *world;
    uint32_t slot;
    wits_vector position, heading;
    double half_angle;   /* WITS_PI for a view all round */
    double least_cosine; /* of a bearing that is in the field of view */
} wits_view;

wits_view wits_view_of(wits_world *world, uint32_t slot, float field_of_view);
bool wits_is_in_view(const wits_view *view, uint32_t other);
/* False only if nobody with the tag who is at least that far away can be in view. */
bool wits_may_see_beyond(const wits_view *view, wits_tag tag, double distance);

#endif
