/* The vector pass, for bodies that head straight for their goals. */
#include "core/motion/passes.h"
#include "core/motion/simd.h"

enum { GROUPS = WITS_BLOCK / LANES };

/* A block's next steps. Each stage is a loop of its own: one long chain of dependent operations
 * would leave the processor waiting. */
typedef struct steps {
    floats heading_x[GROUPS], heading_y[GROUPS], x[GROUPS], y[GROUPS];
    masks taken[GROUPS];
} steps;

/* The number of the block's groups that the space has room for. */
WITS_ALWAYS_INLINE uint32_t groups_in(const wits_motion *motion, uint32_t block) {
    uint32_t groups = motion->space->capacity / LANES - block * GROUPS;
    return groups < GROUPS ? groups : GROUPS;
}

WITS_ALWAYS_INLINE void aim(const wits_motion *motion, uint32_t block, steps *next) {
    for (uint32_t group = 0, groups = groups_in(motion, block); group < groups; group++) {
        uint32_t first = block * WITS_BLOCK + group * LANES;
        floats dx = AT(motion->goal_x) - AT(motion->space->x);
        floats dy = AT(motion->goal_y) - AT(motion->space->y);
        floats distance = dx * dx + dy * dy;
        take_roots(&distance);
        floats inverse = 1 / distance;
        next->heading_x[group] = dx * inverse, next->heading_y[group] = dy * inverse;
        /* The margin leaves every body that is about to arrive to the scalar code. */
        floats near = AT(motion->reach) + AT(motion->speed) * (motion->tick * WITS_ARRIVAL_STEPS);
        next->taken[group] = (masks)(near - distance);
    }
}

/* Decides which steps are taken, and returns the bodies that are left to the scalar code. */
WITS_ALWAYS_INLINE uint64_t check(const wits_motion *motion, uint32_t block, steps *next) {
    const wits_box bounds = motion->settings.bounds;
    const masks lane_bits = {1, 2, 4, 8, 16, 32, 64, 128};
    uint64_t members = motion->sets[WITS_DIRECT][block], halted = 0;
    masks low = {0}, high = {0}; /* each lane's share of the two halves of `halted` */
    uint32_t groups = groups_in(motion, block);
    for (uint32_t group = 0; group < groups; group++) {
        uint32_t first = block * WITS_BLOCK + group * LANES;
        floats length = AT(motion->speed) * motion->tick;
        floats x = AT(motion->space->x) + next->heading_x[group] * length;
        floats y = AT(motion->space->y) + next->heading_y[group] * length;
        masks outside = (masks)(x - bounds.low.x) | (masks)(bounds.high.x - x) |
                        (masks)(y - bounds.low.y) | (masks)(bounds.high.y - y);
        masks bits = (uint32_t)(members >> group * LANES) & lane_bits;
        masks taken = SIGN(-bits & next->taken[group] & ~outside);
        next->x[group] = x, next->y[group] = y, next->taken[group] = taken;
        masks refused = (bits & ~taken) << group % 4 * LANES;
        if (group < 4) low |= refused;
        else high |= refused;
    }
    for (int lane = 0; lane < LANES; lane++) halted |= (uint64_t)high[lane] << 32 | low[lane];
    return halted;
}

/* Returns the longest squared step. */
WITS_ALWAYS_INLINE float commit(const wits_motion *motion, uint32_t block, const steps *next) {
    const wits_motion bodies = *motion; /* copies, which the stores below cannot alias */
    const wits_space space = *motion->space;
    floats longest = {0};
    for (uint32_t group = 0, groups = groups_in(motion, block); group < groups; group++) {
        uint32_t first = block * WITS_BLOCK + group * LANES;
        masks taken = next->taken[group];
        floats x = CHOOSE(taken, next->x[group], AT(space.x)), dx = x - AT(space.x);
        floats y = CHOOSE(taken, next->y[group], AT(space.y)), dy = y - AT(space.y);
        floats along_x = next->heading_x[group], along_y = next->heading_y[group];
        floats speed = AT(bodies.speed), step = dx * dx + dy * dy;
        AT(space.x) = x, AT(space.y) = y;
        AT(bodies.heading_x) = CHOOSE(taken, along_x, AT(bodies.heading_x));
        AT(bodies.heading_y) = CHOOSE(taken, along_y, AT(bodies.heading_y));
        AT(bodies.velocity_x) = CHOOSE(taken, along_x * speed, AT(bodies.velocity_x));
        AT(bodies.velocity_y) = CHOOSE(taken, along_y * speed, AT(bodies.velocity_y));
        RAISE(longest, step);
    }
    float most = 0;
    for (int lane = 0; lane < LANES; lane++) most = wits_most(most, longest[lane]);
    return most;
}

WITS_ALWAYS_INLINE uint64_t integrate(const wits_motion *motion, uint32_t block, float *farthest) {
    steps next;
    aim(motion, block, &next);
    uint64_t halted = check(motion, block, &next);
    *farthest = wits_most(*farthest, commit(motion, block, &next));
    return halted;
}

#if WITS_X86
WITS_AVX2 static uint64_t integrate_wide(const wits_motion *motion, uint32_t block,
                                         float *farthest) {
    return integrate(motion, block, farthest);
}
#endif

uint64_t wits_integrate_direct(wits_motion *motion, uint32_t block, float *farthest) {
    if (!motion->sets[WITS_DIRECT][block]) return 0;
#if WITS_X86
    if (motion->avx2) return integrate_wide(motion, block, farthest);
#endif
    return integrate(motion, block, farthest);
}
