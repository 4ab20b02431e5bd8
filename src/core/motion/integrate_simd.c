/* The vector pass, for bodies that have nothing but their goals to heed. It takes the same steps as
 * desired_velocity.c would, and leaves every step that needs a decision to the scalar code. */
#include "core/motion/passes.h"
#include "core/motion/simd.h"

enum { GROUPS = WITS_BLOCK / LANES };

/* The bodies of a block to move. The flags are constants, so each mix gets its own code. */
typedef struct batch {
    uint32_t block, groups;
    uint64_t members;
    bool limited, on_map;
} batch;

/* A block's next steps. Each stage is a loop of its own: one long chain of dependent operations
 * would leave the processor waiting. */
typedef struct steps {
    floats heading_x[GROUPS], heading_y[GROUPS], x[GROUPS], y[GROUPS];
    floats distance[GROUPS], speed[GROUPS], velocity_x[GROUPS], velocity_y[GROUPS];
    masks taken[GROUPS];
} steps;

typedef struct vectors {
    floats x, y;
} vectors;

#define EACH_GROUP(bodies)                                                                         \
    for (uint32_t group = 0, first = (bodies).block * WITS_BLOCK; group < (bodies).groups;         \
         group++, first += LANES)
#define MEMBERS(word) LANES_OF((word) >> group * LANES)
#define DOT(a, b) ((a).x * (b).x + (a).y * (b).y)
#define CROSS(a, b) ((a).x * (b).y - (a).y * (b).x)
#define IS_FINITE(a) SIGN((masks)(a)-0x7F800000U) /* of one that is not negative */

/* Points each body at its goal. */
WITS_ALWAYS_INLINE void aim(const wits_motion *motion, batch bodies, steps *next) {
    EACH_GROUP(bodies) {
        floats dx = AT(motion->goal_x) - AT(motion->space->x);
        floats dy = AT(motion->goal_y) - AT(motion->space->y);
        floats distance = dx * dx + dy * dy;
        take_roots(&distance);
        floats inverse = 1 / distance;
        next->heading_x[group] = dx * inverse, next->heading_y[group] = dy * inverse;
        /* The margin leaves every body that is about to arrive to the scalar code. */
        floats near = AT(motion->reach) + AT(motion->speed) * (motion->tick * WITS_ARRIVAL_STEPS);
        next->taken[group] = (masks)(near - distance);
        if (bodies.limited) next->distance[group] = distance;
    }
}

/* Limits --------------------------------------------------------------------------------------- */

/* Slows each body so that its goal is not inside its turning circle. */
WITS_ALWAYS_INLINE void slow_for_turning(const wits_motion *motion, batch bodies, steps *next) {
    EACH_GROUP(bodies) {
        vectors heading = {AT(motion->heading_x), AT(motion->heading_y)};
        vectors direction = {next->heading_x[group], next->heading_y[group]};
        floats distance = next->distance[group], reach = AT(motion->reach) * 0.9F;
        floats miss = ABSOLUTE(CROSS(heading, direction)) * distance - reach;
        floats cornering =
            (distance * distance - reach * reach) * AT(motion->turn) / (miss * (2 * motion->tick));
        masks applies = BELOW(ALL(0), miss) & BELOW(AT(motion->turn), ALL((float)WITS_PI));
        next->speed[group] = AT(motion->speed);
        LOWER(next->speed[group], CHOOSE(applies, cornering, next->speed[group]));
    }
}

/* Slows each body so that it can stop in time, unless it is on course through a waypoint. */
WITS_ALWAYS_INLINE void slow_for_braking(const wits_motion *motion, batch bodies, steps *next) {
    EACH_GROUP(bodies) {
        vectors velocity = {AT(motion->velocity_x), AT(motion->velocity_y)};
        vectors direction = {next->heading_x[group], next->heading_y[group]};
        floats distance = next->distance[group], overrun = AT(motion->overrun);
        floats squared_speed = DOT(velocity, velocity), reach = AT(motion->reach);
        floats miss = CROSS(velocity, direction) * distance;
        floats squared_step = squared_speed * (motion->tick * motion->tick);
        floats squared_reach = reach * reach;
        RAISE(squared_reach, squared_step / 4);
        masks off_course =
            SIGN(DOT(velocity, direction) + 0) | BELOW(squared_reach * squared_speed, miss * miss);
        masks bounded = IS_FINITE(overrun);
        floats room = distance + CHOOSE(BELOW(ALL(0), overrun), WHERE(bounded, overrun), -reach);

        floats half = AT(motion->speed_change) / 2, twice = half * room * (4 / motion->tick);
        floats root = half * half + twice;
        take_roots(&root);
        masks applies = IS_FINITE(root) & (bounded | off_course);
        LOWER(next->speed[group], CHOOSE(applies, twice / (root + half), next->speed[group]));

        /* Momentum may carry it farther than its speed, and it passes a waypoint a step early. */
        RAISE(squared_step, AT(motion->speed) * AT(motion->speed) * (motion->tick * motion->tick));
        floats gap = distance - reach;
        next->taken[group] &= BELOW(squared_step * (4 * WITS_ARRIVAL_STEPS), gap * gap);
    }
}

WITS_ALWAYS_INLINE void accelerate(const wits_motion *motion, uint32_t first, vectors *wanted) {
    vectors velocity = {AT(motion->velocity_x), AT(motion->velocity_y)};
    vectors change = {wanted->x - velocity.x, wanted->y - velocity.y};
    floats size = DOT(change, change);
    take_roots(&size);
    masks too_much = BELOW(AT(motion->speed_change), size);
    floats share = AT(motion->speed_change) / size;
    wanted->x = CHOOSE(too_much, velocity.x + change.x * share, wanted->x);
    wanted->y = CHOOSE(too_much, velocity.y + change.y * share, wanted->y);
}

/* The unit vectors at angles from 0 to pi, from Taylor series for half of each. */
WITS_ALWAYS_INLINE void at_angles(const floats *angles, vectors *unit) {
    floats half = *angles / 2, q = half * half;
    floats sine =
        half * (1 + q * (-1 / 6.0F + q * (1 / 120.0F + q * (-1 / 5040.0F + q * (1 / 362880.0F)))));
    floats cosine =
        1 + q * (-0.5F +
                 q * (1 / 24.0F + q * (-1 / 720.0F + q * (1 / 40320.0F - q * (1 / 3628800.0F)))));
    *unit = (vectors){1 - 2 * sine * sine, 2 * sine * cosine};
}

/* Where a body cannot turn so far in one tick, it goes along the heading that it does reach. */
WITS_ALWAYS_INLINE void limit_turn(const wits_motion *motion, uint32_t group, uint32_t first,
                                   uint64_t members, steps *next) {
    vectors heading = {AT(motion->heading_x), AT(motion->heading_y)}, turn;
    vectors wanted = {next->heading_x[group], next->heading_y[group]};
    floats side = CROSS(heading, wanted) + 0, angles = AT(motion->turn);
    at_angles(&angles, &turn);
    masks short_of = MEMBERS(members) & BELOW(angles, ALL((float)WITS_PI)) &
                     BELOW(DOT(heading, wanted) * turn.y, ABSOLUTE(side) * turn.x);
    if (!any_lane(&short_of)) return;

    turn.y = CHOOSE(SIGN(side), -turn.y, turn.y);
    vectors turned = {heading.x * turn.x - heading.y * turn.y,
                      heading.y * turn.x + heading.x * turn.y};
    floats to_unit = 1.5F - 0.5F * DOT(turned, turned);
    turned.x *= to_unit, turned.y *= to_unit;
    vectors velocity = {next->velocity_x[group], next->velocity_y[group]};
    floats speed = DOT(velocity, turned);
    speed =
        CHOOSE(IS_FINITE(AT(motion->speed_change)), WHERE(~SIGN(speed), speed), next->speed[group]);
    vectors along = {turned.x * speed, turned.y * speed};
    accelerate(motion, first, &along);
    next->heading_x[group] = CHOOSE(short_of, turned.x, wanted.x);
    next->heading_y[group] = CHOOSE(short_of, turned.y, wanted.y);
    next->velocity_x[group] = CHOOSE(short_of, along.x, velocity.x);
    next->velocity_y[group] = CHOOSE(short_of, along.y, velocity.y);
}

/* A body with momentum wants to face the way that it goes. */
WITS_ALWAYS_INLINE void turn_and_accelerate(const wits_motion *motion, batch bodies, steps *next) {
    EACH_GROUP(bodies) {
        vectors direction = {next->heading_x[group], next->heading_y[group]};
        vectors velocity = {direction.x * next->speed[group], direction.y * next->speed[group]};
        accelerate(motion, first, &velocity);
        next->velocity_x[group] = velocity.x, next->velocity_y[group] = velocity.y;
        floats speed = DOT(velocity, velocity);
        take_roots(&speed);
        masks moving = BELOW(ALL(WITS_SHORTEST), speed);
        floats inverse = 1 / speed;
        next->heading_x[group] = CHOOSE(moving, velocity.x * inverse, direction.x);
        next->heading_y[group] = CHOOSE(moving, velocity.y * inverse, direction.y);
    }
    EACH_GROUP(bodies) limit_turn(motion, group, first, bodies.members, next);
}

/* Steps ---------------------------------------------------------------------------------------- */

WITS_ALWAYS_INLINE void reach_out(const wits_motion *motion, batch bodies, steps *next) {
    EACH_GROUP(bodies) {
        if (!bodies.limited) {
            next->velocity_x[group] = next->heading_x[group] * AT(motion->speed);
            next->velocity_y[group] = next->heading_y[group] * AT(motion->speed);
        }
        next->x[group] = AT(motion->space->x) + next->velocity_x[group] * motion->tick;
        next->y[group] = AT(motion->space->y) + next->velocity_y[group] * motion->tick;
    }
}

/* Rounding would add up over many steps, and take a body off the line that was checked. So one on a
 * leg keeps its heading, and is put back on the line that has that heading at its goal. */
WITS_ALWAYS_INLINE void keep_to_legs(const wits_motion *motion, batch bodies, steps *next) {
    uint64_t on_leg = motion->sets[WITS_ON_LEG][bodies.block];
    EACH_GROUP(bodies) {
        masks applies = MEMBERS(on_leg);
        vectors line = {AT(motion->heading_x), AT(motion->heading_y)};
        vectors rest = {AT(motion->goal_x) - next->x[group], AT(motion->goal_y) - next->y[group]};
        floats aside = WHERE(applies, CROSS(line, rest));
        next->x[group] -= line.y * aside, next->y[group] += line.x * aside;
        next->heading_x[group] = CHOOSE(applies, line.x, next->heading_x[group]);
        next->heading_y[group] = CHOOSE(applies, line.y, next->heading_y[group]);

        vectors step = {next->x[group] - AT(motion->space->x),
                        next->y[group] - AT(motion->space->y)};
        next->distance[group] = DOT(step, step);
        take_roots(&next->distance[group]);
        next->taken[group] &= BELOW(next->distance[group], AT(motion->leeway));
    }
}

/* Decides which steps are taken, and returns the bodies that are left to the scalar code. */
WITS_ALWAYS_INLINE uint64_t check(const wits_motion *motion, batch bodies, steps *next) {
    const wits_box bounds = motion->settings.bounds;
    uint64_t halted = 0;
    masks low = {0}, high = {0}; /* each lane's share of the two halves of `halted` */
    for (uint32_t group = 0; group < bodies.groups; group++) {
        floats x = next->x[group], y = next->y[group];
        masks outside = (masks)(x - bounds.low.x) | (masks)(bounds.high.x - x) |
                        (masks)(y - bounds.low.y) | (masks)(bounds.high.y - y);
        masks bits = (uint32_t)(bodies.members >> group * LANES) & LANE_BITS;
        masks taken = SIGN(-bits & next->taken[group] & ~outside);
        if (bodies.limited) taken &= IS_FINITE(ABSOLUTE(x + y));
        next->taken[group] = taken;
        masks refused = (bits & ~taken) << group % 4 * LANES;
        if (group < 4) low |= refused;
        else high |= refused;
    }
    for (int lane = 0; lane < LANES; lane++) halted |= (uint64_t)high[lane] << 32 | low[lane];
    return halted;
}

/* Returns the longest squared step. */
WITS_ALWAYS_INLINE float commit(const wits_motion *motion, batch bodies, const steps *next) {
    /* Copies, which the stores below cannot alias. */
    float *const space_x = motion->space->x, *const space_y = motion->space->y;
    float *const heading_x = motion->heading_x, *const heading_y = motion->heading_y;
    float *const velocity_x = motion->velocity_x, *const velocity_y = motion->velocity_y;
    float *const leeway = motion->leeway;
    floats longest = {0};
    EACH_GROUP(bodies) {
        masks taken = next->taken[group];
        floats x = CHOOSE(taken, next->x[group], AT(space_x)), dx = x - AT(space_x);
        floats y = CHOOSE(taken, next->y[group], AT(space_y)), dy = y - AT(space_y);
        AT(space_x) = x, AT(space_y) = y;
        AT(heading_x) = CHOOSE(taken, next->heading_x[group], AT(heading_x));
        AT(heading_y) = CHOOSE(taken, next->heading_y[group], AT(heading_y));
        AT(velocity_x) = CHOOSE(taken, next->velocity_x[group], AT(velocity_x));
        AT(velocity_y) = CHOOSE(taken, next->velocity_y[group], AT(velocity_y));
        if (bodies.on_map) AT(leeway) -= WHERE(taken, next->distance[group]);
        RAISE(longest, dx * dx + dy * dy);
    }
    float most = 0;
    for (int lane = 0; lane < LANES; lane++) most = wits_most(most, longest[lane]);
    return most;
}

WITS_ALWAYS_INLINE uint64_t integrate(const wits_motion *motion, batch bodies, float *farthest) {
    if (!bodies.members) return 0;
    steps next;
    aim(motion, bodies, &next);
    if (bodies.limited) {
        slow_for_turning(motion, bodies, &next);
        slow_for_braking(motion, bodies, &next);
        turn_and_accelerate(motion, bodies, &next);
    }
    reach_out(motion, bodies, &next);
    if (bodies.on_map) keep_to_legs(motion, bodies, &next);
    uint64_t halted = check(motion, bodies, &next);
    *farthest = wits_most(*farthest, commit(motion, bodies, &next));
    return halted;
}

WITS_ALWAYS_INLINE uint64_t integrate_block(const wits_motion *motion, uint32_t block,
                                            float *farthest) {
    uint32_t groups = motion->space->capacity / LANES - block * GROUPS;
    if (groups > GROUPS) groups = GROUPS;
    uint64_t limited = motion->sets[WITS_LIMITED][block];
    uint64_t plain = motion->sets[WITS_DIRECT][block] & ~limited;
    bool on_map = motion->walls;
    uint64_t halted = integrate(motion, (batch){block, groups, limited, true, on_map}, farthest);
    if (on_map)
        return halted | integrate(motion, (batch){block, groups, plain, false, true}, farthest);
    return halted | integrate(motion, (batch){block, groups, plain, false, false}, farthest);
}

#if WITS_X86
WITS_AVX2 static uint64_t integrate_wide(const wits_motion *motion, uint32_t block,
                                         float *farthest) {
    return integrate_block(motion, block, farthest);
}
#endif

uint64_t wits_integrate_direct(wits_motion *motion, uint32_t block, float *farthest) {
    if (!motion->sets[WITS_DIRECT][block]) return 0;
#if WITS_X86
    if (motion->avx2) return integrate_wide(motion, block, farthest);
#endif
    return integrate_block(motion, block, farthest);
}
