/* Points and directions on the plane, in metres; x runs right and y down. */
#ifndef WITS_BASE_VECTOR_H
#define WITS_BASE_VECTOR_H

#include <math.h>

#include "wits/base.h"

#define WITS_PI 3.14159265358979323846

static inline wits_vector wits_add(wits_vector a, wits_vector b) {
    return (wits_vector){a.x + b.x, a.y + b.y};
}

static inline wits_vector wits_subtract(wits_vector a, wits_vector b) {
    return (wits_vector){a.x - b.x, a.y - b.y};
}

static inline wits_vector wits_scale(wits_vector a, float factor) {
    return (wits_vector){a.x * factor, a.y * factor};
}

static inline float wits_dot(wits_vector a, wits_vector b) {
    return a.x * b.x + a.y * b.y;
}

static inline float wits_cross(wits_vector a, wits_vector b) {
    return a.x * b.y - a.y * b.x;
}

static inline float wits_length(wits_vector a) {
    return sqrtf(wits_dot(a, a));
}

/* In doubles, so that it orders neighbours as a script's own arithmetic would. */
static inline double wits_squared_distance(wits_vector a, wits_vector b) {
    double dx = (double)a.x - b.x, dy = (double)a.y - b.y;
    return dx * dx + dy * dy;
}

#endif
