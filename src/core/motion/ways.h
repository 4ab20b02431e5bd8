/* The line that a body means to walk next, which others have to keep off to let it by. */
#ifndef WITS_MOTION_WAYS_H
#define WITS_MOTION_WAYS_H

#include "core/base/geometry.h"

enum { WITS_MOST_WAY_POINTS = 20 };

/* A walk leads towards something only if it comes within this share of the distance at its start.
 */
#define WITS_NEARER 0.999F

/* It starts where the body is. One that is going nowhere has no points. */
typedef struct wits_way {
    wits_vector points[WITS_MOST_WAY_POINTS];
    uint32_t count;
} wits_way;

/* Does nothing once the way is full. */
static inline void wits_extend_way(wits_way *way, wits_vector point) {
    if (way->count < WITS_MOST_WAY_POINTS) way->points[way->count++] = point;
}

static inline wits_vector wits_way_end(const wits_way *way) {
    return way->points[way->count - 1];
}

static inline float wits_distance_to_segment(wits_vector point, wits_vector from, wits_vector to) {
    wits_vector along = wits_subtract(to, from), offset = wits_subtract(point, from);
    float squared = wits_dot(along, along);
    float share = squared > 0 ? wits_clamp(wits_dot(offset, along) / squared, 0, 1) : 0;
    return wits_length(wits_add_scaled(offset, along, -share));
}

/* These two give INFINITY for a way that has no points. */
float wits_distance_to_way(const wits_way *way, wits_vector point);
float wits_distance_between_ways(const wits_way *a, const wits_way *b);
/* Whether the ways come within `touching` of each other, and lead in opposite directions. */
bool wits_ways_are_opposed(const wits_way *a, const wits_way *b, float touching);
/* How far along the way it comes nearest to the point. */
float wits_distance_along_way(const wits_way *way, wits_vector point);
/* The point so many metres along the way, or its end. */
wits_vector wits_point_along_way(const wits_way *way, float distance);

#endif
