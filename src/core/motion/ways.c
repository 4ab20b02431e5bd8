#include "core/motion/ways.h"

float wits_distance_to_way(const wits_way *way, wits_vector point) {
    float least = INFINITY;
    for (uint32_t i = 1; i < way->count; i++)
        least =
            wits_least(least, wits_distance_to_segment(point, way->points[i - 1], way->points[i]));
    return least;
}

/* Whether the ends of the second segment lie on opposite sides of the first one's line. */
static bool straddles(const wits_vector *line, const wits_vector *ends) {
    wits_vector along = wits_subtract(line[1], line[0]);
    float first = wits_cross(along, wits_subtract(ends[0], line[0]));
    return first * wits_cross(along, wits_subtract(ends[1], line[0])) < 0;
}

float wits_distance_between_ways(const wits_way *a, const wits_way *b) {
    float least = INFINITY;
    for (uint32_t i = 0; i + 1 < a->count; i++)
        for (uint32_t j = 0; j + 1 < b->count; j++)
            if (straddles(&a->points[i], &b->points[j]) && straddles(&b->points[j], &a->points[i]))
                return 0;
    for (uint32_t i = 0; i < a->count; i++)
        least = wits_least(least, wits_distance_to_way(b, a->points[i]));
    for (uint32_t i = 0; i < b->count; i++)
        least = wits_least(least, wits_distance_to_way(a, b->points[i]));
    return least;
}

bool wits_ways_are_opposed(const wits_way *a, const wits_way *b, float touching) {
    if (a->count == 0 || b->count == 0) return false;
    wits_vector along_a = wits_subtract(wits_way_end(a), a->points[0]);
    return wits_dot(along_a, wits_subtract(wits_way_end(b), b->points[0])) < 0 &&
           wits_distance_between_ways(a, b) < 0.5F * touching;
}

float wits_distance_along_way(const wits_way *way, wits_vector point) {
    float least = INFINITY, along = 0, walked = 0;
    for (uint32_t i = 1; i < way->count; i++) {
        wits_vector from = way->points[i - 1], leg = wits_subtract(way->points[i], from);
        float distance = wits_distance_to_segment(point, from, way->points[i]);
        float ahead = wits_dot(wits_subtract(point, from), wits_direction(leg, leg));
        if (distance < least)
            least = distance, along = walked + wits_clamp(ahead, 0, wits_length(leg));
        walked += wits_length(leg);
    }
    return along;
}

wits_vector wits_point_along_way(const wits_way *way, float distance) {
    for (uint32_t i = 1; i < way->count; i++) {
        wits_vector leg = wits_subtract(way->points[i], way->points[i - 1]);
        float length = wits_length(leg);
        if (distance < length) return wits_add_scaled(way->points[i - 1], leg, distance / length);
        distance -= length;
    }
    return wits_way_end(way);
}
