#include "core/motion/orca_cones.h"

#include "core/motion/simd.h"

/* Works out both the way through the circle and the way through a side, and keeps one. */
WITS_ALWAYS_INLINE void find_planes(const wits_velocity_obstacles *obstacles, uint32_t count,
                                    wits_orca_planes *planes) {
    for (uint32_t first = 0; first < count; first += LANES) {
        floats away_x = AT(obstacles->away_x), away_y = AT(obstacles->away_y);
        floats distance = AT(obstacles->distance), touching = AT(obstacles->touching);
        floats rate = 1 / AT(obstacles->horizon);
        /* The relative velocity, from the circle's centre. */
        floats x = AT(obstacles->relative_x) + away_x * (distance * rate);
        floats y = AT(obstacles->relative_y) + away_y * (distance * rate);
        floats length = x * x + y * y;
        take_roots(&length);
        masks has_direction = BELOW(WITS_SHORTEST, length), apart = BELOW(touching, distance);
        floats round_x = CHOOSE(has_direction, x / length, away_x);
        floats round_y = CHOOSE(has_direction, y / length, away_y);

        floats sine = CHOOSE(apart, touching / distance, ALL(1)), cosine = 1 - sine * sine;
        take_roots(&cosine);
        cosine = CHOOSE(SIGN(away_y * x - away_x * y + 0), cosine, -cosine);
        floats side_x = away_x * sine - away_y * cosine, side_y = away_y * sine + away_x * cosine;
        floats side_least =
            -(AT(obstacles->relative_x) * side_x + AT(obstacles->relative_y) * side_y);

        masks by_circle = ~apart | BELOW(sine * length, x * away_x + y * away_y);
        AT(planes->normal_x) = CHOOSE(by_circle, round_x, side_x);
        AT(planes->normal_y) = CHOOSE(by_circle, round_y, side_y);
        AT(planes->least) = CHOOSE(by_circle, touching * rate - length, side_least);
    }
}

#if WITS_X86
WITS_AVX2 static void find_planes_wide(const wits_velocity_obstacles *obstacles, uint32_t count,
                                       wits_orca_planes *planes) {
    find_planes(obstacles, count, planes);
}
#endif

void wits_find_orca_planes(const wits_velocity_obstacles *obstacles, uint32_t count,
                           wits_orca_planes *planes, bool avx2) {
#if WITS_X86
    if (avx2) {
        find_planes_wide(obstacles, count, planes);
        return;
    }
#endif
    (void)avx2;
    find_planes(obstacles, count, planes);
}
