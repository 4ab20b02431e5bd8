#include "core/motion/flocking.h"

#include "core/motion/simd.h"

/* The neighbours, field by field. Unused entries are zero, and add nothing to the sums. */
typedef struct columns {
    float x[WITS_MOST_FLOCK_NEIGHBOURS], y[WITS_MOST_FLOCK_NEIGHBOURS]; /* from the body */
    float velocity_x[WITS_MOST_FLOCK_NEIGHBOURS], velocity_y[WITS_MOST_FLOCK_NEIGHBOURS];
} columns;

WITS_ALWAYS_INLINE float total(const floats *lanes) {
    floats each = *lanes;
    return ((each[0] + each[4]) + (each[2] + each[6])) +
           ((each[1] + each[5]) + (each[3] + each[7]));
}

WITS_ALWAYS_INLINE wits_flock_sums sum(const columns *neighbours, uint32_t count, float room) {
    floats apart_x = {0}, apart_y = {0}, along_x = {0}, along_y = {0}, x = {0}, y = {0};
    for (uint32_t first = 0; first < count; first += LANES) {
        floats dx = AT(neighbours->x), dy = AT(neighbours->y), distance = dx * dx + dy * dy;
        floats vx = AT(neighbours->velocity_x), vy = AT(neighbours->velocity_y),
               speed = vx * vx + vy * vy;
        take_roots(&distance);
        take_roots(&speed);
        floats closeness = WHERE(BELOW(WITS_SAME_SPOT, distance), 1 / distance);
        floats slowness = WHERE(BELOW(WITS_SHORTEST, speed), 1 / speed);
        floats push = room * closeness - 1;
        RAISE(push, ALL(0));
        LOWER(push, ALL(WITS_MOST_REPULSION));
        apart_x -= dx * closeness * push, apart_y -= dy * closeness * push;
        along_x += vx * slowness, along_y += vy * slowness;
        x += dx, y += dy;
    }
    return (wits_flock_sums){.apart = {total(&apart_x), total(&apart_y)},
                             .along = {total(&along_x), total(&along_y)},
                             .centre = {total(&x), total(&y)}};
}

#if WITS_X86
WITS_AVX2 static wits_flock_sums sum_wide(const columns *neighbours, uint32_t count, float room) {
    return sum(neighbours, count, room);
}
#endif

wits_flock_sums wits_sum_flock(const wits_motion *motion, uint32_t slot,
                               const wits_neighbour *neighbours, uint32_t count, float room) {
    const wits_space *space = motion->space;
    columns all = {0};
    for (uint32_t i = 0; i < count; i++) {
        uint32_t other = neighbours[i].agent.slot;
        all.x[i] = space->x[other] - space->x[slot], all.y[i] = space->y[other] - space->y[slot];
        wits_vector velocity = wits_seen_velocity(motion, other);
        all.velocity_x[i] = velocity.x, all.velocity_y[i] = velocity.y;
    }
#if WITS_X86
    if (motion->avx2) return sum_wide(&all, count, room);
#endif
    return sum(&all, count, room);
}
