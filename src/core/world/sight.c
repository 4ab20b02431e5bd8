#include "core/world/sight.h"

#include "core/base/geometry.h"
#include "core/nav/collision.h"
#include "core/nav/visibility.h"

/* A driven body that is more cells than this inside a wall is hidden in it. */
enum { DEEPEST_VISIBLE = 4 };

bool wits_world_in_sight(const wits_world *world, wits_vector from, wits_vector to) {
    return !world->level->sight || !wits_walls_raycast(world->level->sight, from, to, NULL);
}

/* A body in smoke, or over water that it could not enter, looks from where it is. */
wits_vector wits_world_viewpoint(const wits_world *world, uint32_t slot) {
    wits_vector position = wits_space_position(&world->space, slot);
    if (!world->level->sight || !wits_walls_contain(world->level->sight, position)) return position;
    wits_vector standpoint = wits_motion_standpoint(world->motion, slot);
    bool is_near = wits_distance(position, standpoint) <= DEEPEST_VISIBLE * world->level->cell;
    return is_near ? standpoint : position;
}

/* Every look needs one, and wits_cos is slow. Doubling half the angle keeps the result within a
 * few ten-millionths of a radian, even where the cosine is flat. */
static double quick_cosine(double angle) {
    wits_vector half = wits_at_angle((float)(angle / 2));
    double x = half.x, y = half.y;
    return (x * x - y * y) / (x * x + y * y);
}

wits_view wits_view_of(wits_world *world, uint32_t slot, float field_of_view) {
    double half_angle = field_of_view / 2.0 + 1e-6;
    bool all_round = half_angle >= WITS_PI;
    return (wits_view){.world = world,
                       .slot = slot,
                       .position = wits_space_position(&world->space, slot),
                       .heading = wits_motion_heading(world->motion, slot),
                       .half_angle = all_round ? WITS_PI : half_angle,
                       .least_cosine = all_round ? -2 : quick_cosine(half_angle)};
}

static bool is_in_field_of_view(const wits_view *view, wits_vector point) {
    double x = (double)point.x - view->position.x, y = (double)point.y - view->position.y;
    double ahead_x = view->heading.x, ahead_y = view->heading.y;
    double lengths = sqrt((x * x + y * y) * (ahead_x * ahead_x + ahead_y * ahead_y));
    return x * ahead_x + y * ahead_y >= view->least_cosine * lengths;
}

bool wits_is_in_view(const wits_view *view, uint32_t other) {
    const wits_world *world = view->world;
    return is_in_field_of_view(view, wits_space_position(&world->space, other)) &&
           (!world->level->sight ||
            wits_world_in_sight(world, wits_world_viewpoint(world, view->slot),
                                wits_world_viewpoint(world, other)));
}

/* How far a ray has gone when it leaves the box, or 0 if it misses. */
static double exit_distance(wits_box box, wits_vector from, double angle) {
    double x = 1 / wits_cos(angle), y = 1 / wits_sin(angle);
    double left = (box.low.x - from.x) * x, right = (box.high.x - from.x) * x;
    double top = (box.low.y - from.y) * y, bottom = (box.high.y - from.y) * y;
    double enters = fmax(fmin(left, right), fmin(top, bottom));
    double leaves = fmin(fmax(left, right), fmax(top, bottom));
    return enters <= leaves ? fmax(leaves, 0) : 0;
}

/* The farthest point of the box in the field of view is a corner, or on an edge of the view. The
 * box is widened, so that rounding loses nobody on its sides. */
static double farthest_in_view(const wits_view *view, double heading, wits_box box) {
    box = (wits_box){{box.low.x - 1, box.low.y - 1}, {box.high.x + 1, box.high.y + 1}};
    double farthest = fmax(exit_distance(box, view->position, heading - view->half_angle),
                           exit_distance(box, view->position, heading + view->half_angle));
    wits_vector corners[] = {box.low, {box.high.x, box.low.y}, box.high, {box.low.x, box.high.y}};
    for (size_t i = 0; i < WITS_COUNT(corners); i++)
        if (is_in_field_of_view(view, corners[i]))
            farthest = fmax(farthest, wits_distance(view->position, corners[i]));
    return farthest;
}

bool wits_may_see_beyond(const wits_view *view, wits_tag tag, double distance) {
    wits_world *world = view->world;
    double heading = wits_atan2(view->heading.y, view->heading.x);
    if (farthest_in_view(view, heading, wits_space_extent(&world->space, tag)) < distance)
        return false;
    if (!world->level->sight) return true;
    /* Rays run between viewpoints, which may be a little way from their bodies. */
    wits_vector eye = wits_world_viewpoint(world, view->slot);
    double offset = DEEPEST_VISIBLE * world->level->cell + wits_distance(eye, view->position);
    if (distance <= offset) return true;
    wits_cone cone = {eye, heading, view->half_angle + wits_asin(offset / distance)};
    return wits_walls_may_see_beyond(world->level->sight, cone, (distance - offset) * 0.999);
}
