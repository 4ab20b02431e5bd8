/* avoid = "steer": optimal reciprocal collision avoidance (van den Berg, Guy, Lin and Manocha).
 * Each neighbour rules out half of all velocities, and the body takes the best of what is left.
 *
 * ORCA alone overlaps in a crush and deadlocks in a door. So hard constraints bound every overlap,
 * and between two bodies that are being held up, one gets the right of way. */
#include "core/base/hash.h"
#include "core/motion/linear_program.h"
#include "core/motion/orca_cones.h"
#include "core/motion/orders.h"
#include "core/motion/passes.h"

#define HORIZON 2.0F            /* seconds for which a velocity should be free of collisions */
#define SEPARATION_SECONDS 0.3F /* in which to undo an overlap */
#define MOST_OVERLAP 0.1F /* the deepest overlap that a body walks into, as a share of touching */
#define IGNORED_OVERLAP 0.03F /* and the deepest that one with the right of way ignores */
#define PILED_UP 0.4F         /* overlaps this deep with two others are left to pushing */
#define HELD_UP 0.4F          /* the frustration from which one of two gets the right of way */
#define KEEP_RIGHT 0.3F       /* radians by which a frustrated body veers, so that a jam rotates */
#define STUCK_JITTER 2.0F     /* radians by which a body that is stuck tries other directions */

typedef enum precedence { EQUAL, GOES_FIRST, QUEUES, GIVES_WAY } precedence;

static void keep_in_bounds(const wits_motion *motion, uint32_t slot,
                           wits_constraints *constraints) {
    wits_vector position = wits_space_position(motion->space, slot);
    wits_box bounds = motion->settings.bounds;
    float rate = 1 / motion->tick;
    wits_constraints_add(constraints, (wits_vector){1, 0},
                         wits_least(bounds.low.x - position.x, 0) * rate);
    wits_constraints_add(constraints, (wits_vector){0, 1},
                         wits_least(bounds.low.y - position.y, 0) * rate);
    wits_constraints_add(constraints, (wits_vector){-1, 0},
                         wits_least(position.x - bounds.high.x, 0) * rate);
    wits_constraints_add(constraints, (wits_vector){0, -1},
                         wits_least(position.y - bounds.high.y, 0) * rate);
}

static void keep_off_walls(const wits_motion *motion, uint32_t slot,
                           wits_constraints *constraints) {
    wits_vector position = wits_space_position(motion->space, slot);
    wits_vector walls[WITS_MOST_WALL_CONTACTS];
    uint32_t count = wits_walls_contacts(motion->walls, position, walls);
    for (const wits_vector *wall = walls; wall < walls + count; wall++) {
        if (wits_same(position, *wall)) continue;
        float gap = wits_distance(position, *wall) - motion->space->radius[slot] * 0.9999F;
        wits_constraints_add(constraints, wits_direction(wits_subtract(position, *wall), *wall),
                             -wits_most(gap, 0) / motion->tick);
    }
}

static wits_vector heading_for(const wits_motion *motion, uint32_t slot) {
    const wits_mover *mover = &motion->movers[slot];
    if (wits_has_destination(&mover->task)) return wits_target_position(motion, slot);
    return wits_scale(wits_direction(mover->desired, mover->desired), WITS_FARTHEST);
}

/* Who has the right of way. Asked from the other's side, it gives the matching answer. */
static precedence precedence_over(const wits_motion *motion, uint32_t slot,
                                  const wits_nearby_body *other) {
    const wits_mover *self = &motion->movers[slot], *them = &motion->movers[other->slot];
    if (wits_most(self->frustration, them->frustration) < HELD_UP) return EQUAL;
    bool idle = self->task.arrived || wits_is_zero(self->desired);
    bool they_idle = them->task.arrived || wits_is_zero(them->desired);
    if (idle || they_idle) return idle == they_idle ? EQUAL : idle ? GIVES_WAY : GOES_FIRST;

    wits_vector mine = heading_for(motion, slot), theirs = heading_for(motion, other->slot);
    wits_vector here = wits_space_position(motion->space, slot);
    wits_vector there = wits_space_position(motion->space, other->slot);
    if (wits_dot(wits_subtract(mine, here), wits_subtract(theirs, there)) > 0) {
        wits_vector forwards = wits_add(wits_direction(self->desired, self->desired),
                                        wits_direction(them->desired, them->desired));
        return wits_dot(other->away, forwards) > 0 ? GOES_FIRST : QUEUES;
    }

    /* Any order would do that a whole crowd shares, and that lasts while the bodies shuffle. */
    float rank = wits_dot(wits_subtract(mine, theirs), (wits_vector){0.8F, 0.6F});
    bool older = motion->space->id[slot] < motion->space->id[other->slot];
    return rank > 0 || (rank == 0 && older) ? GOES_FIRST : GIVES_WAY;
}

/* Adds the other's velocity obstacle, and returns this body's share of the avoiding. With a share
 * of 0 it adds nothing. */
static float add_obstacle(const wits_motion *motion, uint32_t slot, const wits_nearby_body *other,
                          wits_velocity_obstacles *obstacles, uint32_t place) {
    const wits_mover *them = &motion->movers[other->slot];
    bool mutual = them->avoid == WITS_AVOID_STEER && !them->frozen &&
                  motion->speed[other->slot] > 0 && wits_space_is_solid(motion->space, slot);
    precedence turn = mutual ? precedence_over(motion, slot, other) : EQUAL;
    if (turn == GOES_FIRST && wits_gap(other) > -IGNORED_OVERLAP * other->touching) return 0;

    /* Giving way is keeping clear of the other's desired velocity, not of the little that it
     * manages. */
    wits_vector theirs =
        turn == GIVES_WAY ? them->desired : wits_seen_velocity(motion, other->slot);
    wits_vector relative = wits_subtract(wits_velocity(motion, slot), theirs);
    obstacles->away_x[place] = other->away.x, obstacles->away_y[place] = other->away.y;
    obstacles->distance[place] = other->distance, obstacles->touching[place] = other->touching;
    obstacles->relative_x[place] = relative.x, obstacles->relative_y[place] = relative.y;
    obstacles->horizon[place] =
        wits_most(wits_gap(other) <= 0 ? SEPARATION_SECONDS : HORIZON, motion->tick);
    return mutual && (turn == EQUAL || turn == GOES_FIRST) ? 0.5F : 1;
}

static void avoid(const wits_motion *motion, uint32_t slot, const wits_nearby_body *others,
                  uint32_t count, wits_constraints *constraints) {
    const wits_task *task = &motion->movers[slot].task;
    uint32_t sought = wits_has_destination(task) ? task->target.agent.id : 0, kept = 0;
    wits_velocity_obstacles obstacles = {0};
    float shares[WITS_MOST_NEARBY];
    for (uint32_t i = 0; i < count; i++) {
        if (sought && motion->space->id[others[i].slot] == sought) continue;
        float share = add_obstacle(motion, slot, &others[i], &obstacles, kept);
        if (share > 0) shares[kept++] = share;
    }
    wits_orca_planes planes;
    wits_find_orca_planes(&obstacles, kept, &planes, motion->avx2);
    wits_vector velocity = wits_velocity(motion, slot);
    for (uint32_t i = 0; i < kept; i++) {
        wits_vector normal = {planes.normal_x[i], planes.normal_y[i]};
        wits_constraints_add(constraints, normal,
                             wits_dot(normal, velocity) + planes.least[i] * shares[i]);
    }
}

/* The desired velocity, turned so as to break the symmetry that holds a jam together. */
static wits_vector perturb_desired(const wits_motion *motion, uint32_t slot) {
    const wits_mover *mover = &motion->movers[slot];
    /* Between walls, veering only leads into corners. */
    float angle = motion->walls || mover->frustration < 0.05F ? 0 : mover->frustration * KEEP_RIGHT;
    if (mover->stalled > 2 * motion->ticks_until_blocked) {
        uint64_t second = motion->ticks / motion->ticks_until_blocked / 2;
        angle += STUCK_JITTER *
                 wits_signed_unit(wits_hash(wits_hash(0, motion->space->id[slot]), second));
    }
    return angle == 0 ? mover->desired : wits_rotate(mover->desired, wits_at_angle(angle));
}

/* How far the body may go towards the other: half of the gap, as the other may take the rest. */
static float room_before(const wits_nearby_body *other) {
    return wits_most(wits_gap(other) + MOST_OVERLAP * other->touching, 0) / 2;
}

/* Bodies that were put down on one spot hem each other in: ORCA would leave them no velocity. */
static bool is_piled_up(const wits_nearby_body *others, uint32_t count) {
    return count > 1 && wits_gap(&others[1]) < -PILED_UP * others[1].touching;
}

wits_vector wits_orca_velocity(const wits_motion *motion, uint32_t slot) {
    const wits_mover *mover = &motion->movers[slot];
    float speed = wits_most(motion->speed[slot], wits_length(mover->desired));
    if (speed < 1 / WITS_HUGE) return mover->desired;
    wits_nearby_body others[WITS_MOST_NEARBY];
    uint32_t count =
        wits_find_nearby(motion, slot, 2 * speed * wits_most(HORIZON, motion->tick), others);
    if (count == 0) return mover->desired;
    if (is_piled_up(others, count))
        return wits_shorten(wits_push_among(motion, slot, others, count), speed);
    for (uint32_t i = 0; i < count; i++)
        __builtin_prefetch(&motion->movers[others[i].slot].frustration);

    wits_constraints constraints;
    constraints.count = 0, constraints.speed = speed;
    keep_in_bounds(motion, slot, &constraints);
    if (motion->walls) keep_off_walls(motion, slot, &constraints);
    for (uint32_t i = 0; i < count; i++)
        wits_constraints_add(&constraints, others[i].away, -room_before(&others[i]) / motion->tick);
    constraints.hard = constraints.count;
    avoid(motion, slot, others, count, &constraints);
    return wits_constraints_solve(&constraints, perturb_desired(motion, slot));
}
