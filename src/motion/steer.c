/* avoid = "steer": optimal reciprocal collision avoidance (van den Berg, Guy, Lin and Manocha).
 * Each neighbour rules out half of all velocities, and the body takes the best of what is left. */
#include "motion/limits.h"
#include "motion/neighbours.h"
#include "motion/passes.h"
#include "motion/slide.h"

static void keep_off_walls(const wits_motion *motion, uint32_t slot, wits_limits *limits) {
    wits_vector position = wits_space_position(motion->space, slot);
    wits_box bounds = motion->settings.bounds;
    float rate = 1 / motion->tick;
    wits_limits_add(limits, (wits_vector){1, 0}, wits_least(bounds.low.x - position.x, 0) * rate);
    wits_limits_add(limits, (wits_vector){0, 1}, wits_least(bounds.low.y - position.y, 0) * rate);
    wits_limits_add(limits, (wits_vector){-1, 0}, wits_least(position.x - bounds.high.x, 0) * rate);
    wits_limits_add(limits, (wits_vector){0, -1}, wits_least(position.y - bounds.high.y, 0) * rate);
    if (!motion->walls) return;

    int32_t column = (int32_t)floorf(position.x), row = (int32_t)floorf(position.y);
    for (int32_t down = -1; down <= 1; down++)
        for (int32_t right = -1; right <= 1; right++) {
            if (!wits_walls_solid(motion->walls, column + right, row + down)) continue;
            if (right && down &&
                (wits_walls_solid(motion->walls, column + right, row) ||
                 wits_walls_solid(motion->walls, column, row + down)))
                continue; /* no corner juts out there */
            wits_vector low = {(float)(column + right), (float)(row + down)};
            wits_vector wall = wits_confine(position, (wits_box){low, {low.x + 1, low.y + 1}});
            float gap = wits_distance(position, wall) - wits_slim_radius(motion, slot) * 0.98F;
            if (!wits_same(position, wall))
                wits_limits_add(limits, wits_direction(wits_subtract(position, wall), wall),
                                -wits_most(gap, 0) * rate);
        }
}

/* The least change of relative velocity that avoids touching within the horizon, as a limit on that
 * change. The velocities that do touch form a cone whose tip is cut off by a circle. */
static wits_limit escape_cone(const wits_encounter *other, wits_vector relative, float horizon) {
    wits_vector from_centre = wits_add_scaled(relative, other->away, other->distance / horizon);
    float length = wits_length(from_centre);
    float sine = other->distance > other->touching ? other->touching / other->distance : 1;
    if (sine == 1 || wits_dot(from_centre, other->away) > sine * length)
        return (wits_limit){wits_direction(from_centre, other->away),
                            other->touching / horizon - length};
    float cosine = sqrtf(1 - sine * sine);
    float side = wits_cross(other->away, from_centre) > 0 ? 1 : -1;
    wits_vector normal = wits_rotate(other->away, (wits_vector){sine, side * cosine});
    return (wits_limit){normal, -wits_dot(relative, normal)};
}

wits_vector wits_steer(const wits_motion *motion, uint32_t slot) {
    const wits_mover *mover = &motion->movers[slot];
    wits_vector wish = mover->wish, velocity = wits_velocity(motion, slot);
    float speed = wits_most(motion->speed[slot], wits_length(wish));
    if (speed < 1 / WITS_HUGE) return wish;
    float horizon = wits_most(2, 4 * motion->tick);
    wits_encounter others[WITS_MOST_ENCOUNTERS];
    uint32_t count = wits_encounters(motion, slot, 2 * speed * horizon, others);
    if (count == 0) return wish;

    wits_limits limits;
    limits.count = 0, limits.speed = speed;
    keep_off_walls(motion, slot, &limits);
    for (uint32_t i = 0; i < count; i++) {
        float room = wits_most(wits_gap(&others[i]) + 0.1F * others[i].touching, 0) / 2;
        wits_limits_add(&limits, others[i].away, -room / motion->tick);
    }
    limits.firm = limits.count;
    for (uint32_t i = 0; i < count; i++) {
        const wits_encounter *other = &others[i];
        if (wits_has_destination(&mover->task) &&
            motion->space->id[other->slot] == mover->task.target.agent.id)
            continue;
        wits_vector relative = wits_subtract(velocity, wits_velocity(motion, other->slot));
        wits_limit change =
            escape_cone(other, relative, wits_gap(other) > 0 ? horizon : motion->tick);
        bool shared = motion->movers[other->slot].avoid == WITS_AVOID_STEER;
        wits_limits_add(&limits, change.normal,
                        wits_dot(change.normal, velocity) + change.least * (shared ? 0.5F : 1));
    }
    return wits_limits_solve(&limits, wish);
}
