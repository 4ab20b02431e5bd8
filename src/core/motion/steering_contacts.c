/* ORCA alone overlaps in a crush, so a last pass bounds every overlap.
 *
 * If everyone chose at once, each could use only half of the gap before it, and a queue would have
 * to spread out to move. So bodies that could touch choose in turn, those with the right of way
 * first. Each knows how those ahead will move, and takes the rest to stand still. */
#include "core/motion/steering_contacts.h"

#include "core/base/inline.h"
#include "core/motion/leeway.h"
#include "core/motion/passes.h"

/* Overlaps, as shares of the distance at which two bodies touch. One with the right of way presses
 * in deeper than the other allows, which passes its pressure back through a crowd. */
#define MOST_OVERLAP 0.1F
#define IGNORED_OVERLAP 0.02F
#define WEDGED 0.2F /* only momentum leads this deep */

enum { LONGEST_QUEUE = 256 }; /* bounds the recursion */

static void keep_in_bounds(const wits_motion *motion, uint32_t slot,
                           wits_constraints *constraints) {
    wits_vector position = wits_space_position(motion->space, slot);
    wits_box bounds = motion->settings.bounds;
    float rate = 1 / motion->tick, step = 2 * constraints->speed * motion->tick;
    if (position.x - bounds.low.x > step && position.y - bounds.low.y > step &&
        bounds.high.x - position.x > step && bounds.high.y - position.y > step)
        return;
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
    uint32_t count = wits_walls_contacts(wits_walls_of(motion, slot), position, walls);
    for (const wits_vector *wall = walls; wall < walls + count; wall++) {
        if (wits_same(position, *wall)) continue;
        float gap = wits_distance(position, *wall) - motion->space->radius[slot] * 0.9999F;
        wits_constraints_add(constraints, wits_direction(wits_subtract(position, *wall), *wall),
                             -wits_most(gap, 0) / motion->tick);
    }
}

void wits_constrain_to_level(const wits_motion *motion, uint32_t slot,
                             wits_constraints *constraints) {
    constraints->count = 0;
    constraints->speed = wits_most(motion->speed[slot], wits_length(motion->movers[slot].desired));
    keep_in_bounds(motion, slot, constraints);
    if (motion->walls && wits_known_room(motion, slot) <= 2 * constraints->speed * motion->tick)
        keep_off_walls(motion, slot, constraints);
    constraints->hard = constraints->count;
}

/* How a body will move in this tick, as far as is known yet. */
static wits_vector known_velocity(const wits_motion *motion, uint32_t slot) {
    if (!wits_is_in(motion, WITS_SCALAR, slot) || motion->movers[slot].driven)
        return wits_seen_velocity(motion, slot);
    bool undecided = motion->steering_contacts.items[slot].count > 0;
    return undecided ? (wits_vector){0} : motion->movers[slot].chosen;
}

/* Out of line, so that the recursion below does not carry this stack frame. */
WITS_NEVER_INLINE wits_vector clear_of_contacts(const wits_motion *motion, uint32_t slot) {
    const wits_steering_contacts *contacts = &motion->steering_contacts.items[slot];
    wits_constraints constraints;
    wits_constrain_to_level(motion, slot, &constraints);
    wits_constraint soft[WITS_MOST_NEARBY];
    uint32_t soft_count = 0;
    float rate = 1 / motion->tick;
    for (uint32_t i = 0; i < contacts->count; i++) {
        wits_nearby_body other = wits_describe_nearby(motion->space, slot, contacts->others[i]);
        float closing = wits_dot(known_velocity(motion, other.slot), other.away);
        float touch = closing - wits_gap(&other) * rate, depth = other.touching * rate;
        /* Momentum can wedge two bodies together. One that has a way out must be free to take it.
         */
        if (motion->movers[slot].manoeuvring && wits_gap(&other) < -WEDGED * other.touching)
            continue;
        wits_constraints_add(&constraints, other.away, wits_least(touch - MOST_OVERLAP * depth, 0));
        if (contacts->ahead >> i & 1)
            soft[soft_count++] = (wits_constraint){other.away, touch - IGNORED_OVERLAP * depth};
    }
    constraints.hard = constraints.count;
    for (uint32_t i = 0; i < soft_count; i++)
        wits_constraints_add(&constraints, soft[i].normal, soft[i].least);
    bool is_eager =
        wits_is_eager(motion, slot) && wits_length(contacts->preferred) > motion->speed[slot] / 2;
    return wits_constraints_solve(&constraints,
                                  wits_scale(contacts->preferred, is_eager ? WITS_EAGERNESS : 1));
}

static void choose_in_turn(wits_motion *motion, uint32_t slot, uint32_t depth) {
    wits_steering_contacts *contacts = &motion->steering_contacts.items[slot];
    if (contacts->count == 0 || contacts->waiting) return;
    contacts->waiting = true;
    for (uint32_t left = contacts->ahead; left && depth < LONGEST_QUEUE; left &= left - 1)
        choose_in_turn(motion, contacts->others[__builtin_ctz(left)], depth + 1);
    motion->movers[slot].chosen =
        wits_turn_to_velocity(motion, slot, clear_of_contacts(motion, slot));
    contacts->count = 0, contacts->waiting = false;
}

bool wits_prepare_steering(wits_motion *motion) {
    return WITS_RESERVE(motion->space->allocator, &motion->steering_contacts,
                        (size_t)motion->blocks * WITS_BLOCK);
}

void wits_resolve_steering_contacts(wits_motion *motion) {
    for (uint32_t block = 0; block < motion->blocks; block++)
        for (uint64_t left = motion->sets[WITS_STEERING][block]; left;)
            choose_in_turn(motion, wits_take_slot(&left, block), 0);
}
