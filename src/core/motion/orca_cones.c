#include "core/motion/orca_cones.h"

#include "core/motion/simd.h"

/* Works out both the way through the circle and the way through a side, and keeps one. */
WITS_ALWAYS_INLINE void escape(const wits_cones *cones, uint32_t count, wits_escapes *escapes) {
    for (uint32_t first = 0; first < count; first += LANES) {
        floats away_x = AT(cones->away_x), away_y = AT(cones->away_y);
        floats distance = AT(cones->distance), touching = AT(cones->touching);
        floats rate = 1 / AT(cones->horizon);
        /* The relative velocity, from the circle's centre. */
        floats x = AT(cones->relative_x) + away_x * (distance * rate);
        floats y = AT(cones->relative_y) + away_y * (distance * rate);
        floats length = x * x + y * y;
        take_roots(&length);
        masks has_direction = BELOW(WITS_SHORTEST, length), apart = BELOW(touching, distance);
        floats round_x = CHOOSE(has_direction, x / length, away_x);
        floats round_y = CHOOSE(has_direction, y / length, away_y);

        floats sine = CHOOSE(apart, touching / distance, ALL(1)), cosine = 1 - sine * sine;
        take_roots(&cosine);
        cosine = CHOOSE(SIGN(away_y * x - away_x * y + 0), cosine, -cosine);
        floats side_x = away_x * sine - away_y * cosine, side_y = away_y * sine + away_x * cosine;
        floats side_least = -(AT(cones->relative_x) * side_x + AT(cones->relative_y) * side_y);

        masks by_circle = ~apart | BELOW(sine * length, x * away_x + y * away_y);
        AT(escapes->normal_x) = CHOOSE(by_circle, round_x, side_x);
        AT(escapes->normal_y) = CHOOSE(by_circle, round_y, side_y);
        AT(escapes->least) = CHOOSE(by_circle, touching * rate - length, side_least);
    }
}

#if WITS_X86
WITS_AVX2 static void escape_wide(const wits_cones *cones, uint32_t count, wits_escapes *escapes) {
    escape(cones, count, escapes);
}
#endif

void wits_escape_cones(const wits_cones *cones, uint32_t count, wits_escapes *escapes, bool avx2) {
#if WITS_X86
    if (avx2) {
        escape_wide(cones, count, escapes);
        return;
    }
#endif
    (void)avx2;
    escape(cones, count, escapes);
}
