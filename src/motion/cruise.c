/* The vector pass. One source is compiled for AVX2 and for any processor; it uses only operations
 * that IEEE 754 rounds exactly, so both give the same bits. */
#include "base/cpu.h"
#include "motion/passes.h"

enum { LANES = 8 };

typedef float floats __attribute__((vector_size(4 * LANES), aligned(4), may_alias));
typedef int32_t masks __attribute__((vector_size(4 * LANES)));

/* Macros, because a function that takes such vectors would have one ABI for each target. */
#define AT(column) (*(floats *)&(column)[first])
#define BELOW(a, b) ((masks)((a) - (b)) >> 31) /* compilers split this well for narrower units */
#define CHOOSE(mask, a, b) ((floats)(((mask) & (masks)(a)) | (~(mask) & (masks)(b))))

static inline __attribute__((always_inline)) uint64_t cruise(const wits_motion *shared,
                                                             uint32_t block, float *farthest) {
    const wits_motion motion = *shared; /* a copy, which the stores below cannot alias */
    const wits_box bounds = motion.settings.bounds;
    const masks lane_bits = {1, 2, 4, 8, 16, 32, 64, 128};
    float *xs = motion.space->x, *ys = motion.space->y;
    uint64_t members = motion.sets[WITS_CRUISING][block];
    floats longest = {0};
    masks halted[2] = {{0}, {0}}; /* each lane's share of the two halves of the result */

    for (uint32_t offset = 0; offset < WITS_BLOCK; offset += LANES) {
        int32_t group = (int32_t)(members >> offset & 0xff);
        if (!group) continue;
        uint32_t first = block * WITS_BLOCK + offset;
        floats x = AT(xs), y = AT(ys), speed = AT(motion.speed);
        floats dx = AT(motion.goal_x) - x, dy = AT(motion.goal_y) - y;
        floats squared = dx * dx + dy * dy, distance;
        for (int lane = 0; lane < LANES; lane++) distance[lane] = sqrtf(squared[lane]);

        floats inverse = 1 / distance, heading_x = dx * inverse, heading_y = dy * inverse;
        floats velocity_x = heading_x * speed, velocity_y = heading_y * speed;
        floats to_x = x + velocity_x * motion.tick, to_y = y + velocity_y * motion.tick;

        /* The margin leaves every close call to the scalar code. */
        floats near = AT(motion.reach) + speed * (motion.tick * 1.5F);
        masks outside = BELOW(to_x, bounds.low.x) | BELOW(bounds.high.x, to_x) |
                        BELOW(to_y, bounds.low.y) | BELOW(bounds.high.y, to_y);
        masks member = -(group & lane_bits) >> 31;
        masks moves = member & BELOW(near, distance) & ~outside;
        halted[offset / 32] |= (member & ~moves & lane_bits) << offset % 32;

        to_x = CHOOSE(moves, to_x, x), to_y = CHOOSE(moves, to_y, y);
        AT(xs) = to_x, AT(ys) = to_y;
        AT(motion.heading_x) = CHOOSE(moves, heading_x, AT(motion.heading_x));
        AT(motion.heading_y) = CHOOSE(moves, heading_y, AT(motion.heading_y));
        AT(motion.velocity_x) = CHOOSE(moves, velocity_x, AT(motion.velocity_x));
        AT(motion.velocity_y) = CHOOSE(moves, velocity_y, AT(motion.velocity_y));
        floats step = (to_x - x) * (to_x - x) + (to_y - y) * (to_y - y);
        longest = CHOOSE(BELOW(longest, step), step, longest);
    }

    uint32_t low = 0, high = 0;
    float most = *farthest;
    for (int lane = 0; lane < LANES; lane++) {
        low |= (uint32_t)halted[0][lane], high |= (uint32_t)halted[1][lane];
        most = wits_most(most, longest[lane]);
    }
    *farthest = most;
    return (uint64_t)high << 32 | low;
}

#if WITS_X86
WITS_AVX2 static uint64_t cruise_wide(const wits_motion *motion, uint32_t block, float *farthest) {
    return cruise(motion, block, farthest);
}
#endif

uint64_t wits_cruise(wits_motion *motion, uint32_t block, float *farthest) {
    if (!motion->sets[WITS_CRUISING][block]) return 0;
#if WITS_X86
    if (motion->avx2) return cruise_wide(motion, block, farthest);
#endif
    return cruise(motion, block, farthest);
}
