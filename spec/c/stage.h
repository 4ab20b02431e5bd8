/* A space with bodies in it, for the specs of motion. Every step checks what must always hold. */
#ifndef WITS_SPEC_STAGE_H
#define WITS_SPEC_STAGE_H

#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdlib.h>

#include <cmocka.h>

#include "core/base/random.h"
#include "core/motion/bodies.h"

#define SPEC(name) static void name(void **state __attribute__((unused)))

#define assert_near(value, expected, tolerance)                                                    \
    do {                                                                                           \
        double got_ = (value), wanted_ = (expected);                                               \
        if (!(fabs(got_ - wanted_) <= (tolerance)))                                                \
            fail_msg("%s is %.9g, not %.9g", #value, got_, wanted_);                               \
    } while (0)
#define assert_at_most(value, most)                                                                \
    do {                                                                                           \
        double got_ = (value), most_ = (most);                                                     \
        if (!(got_ <= most_)) fail_msg("%s is %.9g, above %.9g", #value, got_, most_);             \
    } while (0)

typedef struct stage {
    wits_allocator allocator;
    int64_t allowance; /* allocations to grant; negative for all */
    uint64_t allocations;
    size_t bytes;
    wits_space space;
    wits_motion *motion;
    wits_level *level;
    wits_walls *walls;
    wits_random random;
    uint32_t count;
} stage;

static inline void *metered(void *user, void *block, size_t old_size, size_t new_size) {
    stage *s = user;
    if (new_size > 0 && s->allowance == 0) return NULL;
    if (new_size > 0) s->allowance--, s->allocations++;
    s->bytes += new_size - old_size;
    return wits_system_allocator().resize(NULL, block, old_size, new_size);
}

/* Settings that are zero get their defaults. */
static inline stage *open_stage(wits_motion_settings settings) {
    stage *s = calloc(1, sizeof *s);
    *s = (stage){.allocator = {metered, s}, .allowance = -1};
    s->random = wits_random_seeded(settings.seed);
    if (settings.tick == 0) settings.tick = 1.0 / 60;
    if (settings.bounds.high.x == 0)
        settings.bounds =
            (wits_box){{-WITS_FARTHEST, -WITS_FARTHEST}, {WITS_FARTHEST, WITS_FARTHEST}};
    assert_true(wits_space_init(&s->space, &s->allocator));
    s->motion = wits_motion_create(&s->space, &settings);
    s->level = wits_level_create(&s->allocator,
                                 &(wits_level_settings){.cell = 1, .bounds = settings.bounds});
    wits_motion_set_level(s->motion, s->level);
    return s;
}

static inline stage *open_plain(void) {
    return open_stage((wits_motion_settings){0});
}

static inline void close_stage(stage *s) {
    wits_motion_destroy(s->motion);
    wits_level_destroy(s->level);
    wits_space_release(&s->space);
    assert_int_equal(s->bytes, 0);
    free(s);
}

/* The bounds stay as they are. */
static inline void set_level(stage *s, wits_level_settings settings) {
    settings.bounds = s->level->bounds;
    wits_level *level = wits_level_create(&s->allocator, &settings);
    wits_motion_set_level(s->motion, level);
    wits_level_destroy(s->level);
    s->level = level;
    s->walls = level->walls;
}

/* `picture` has a character for each cell, row by row, and '#' for wall. */
static inline void build_walls(stage *s, int32_t width, const char *picture) {
    size_t size = strlen(picture);
    uint8_t *cells = calloc(size + 1, 1);
    for (size_t i = 0; i < size; i++) cells[i] = picture[i] == '#';
    set_level(s, (wits_level_settings){
                     .cell = 1, .extent = {0, 0, width, (int32_t)size / width}, .walls = cells});
    free(cells);
}

static inline void set_wall(stage *s, int32_t column, int32_t row, bool solid) {
    wits_level_set_wall(s->level, (wits_cell){column, row}, solid);
    wits_motion_level_changed(s->motion);
}

static inline float between(stage *s, double low, double high) {
    return (float)(low + (high - low) * wits_random_unit(&s->random));
}

static inline wits_body walker(float x, float y, float speed) {
    return (wits_body){.position = {x, y},
                       .solid = true,
                       .speed = speed,
                       .radius = 0.5F,
                       .turn_rate = INFINITY,
                       .acceleration = INFINITY};
}

static inline uint32_t spawn(stage *s, wits_body body) {
    uint32_t slot = s->count++;
    assert_true(wits_space_reserve(&s->space, s->count));
    assert_true(
        wits_space_add(&s->space, (wits_handle){slot, slot + 1}, body.position, body.radius));
    assert_true(wits_motion_add(s->motion, slot, &body));
    return slot;
}

static inline void despawn(stage *s, uint32_t slot) {
    wits_space_hide(&s->space, slot);
    wits_motion_remove(s->motion, slot);
    wits_space_clear(&s->space, slot);
}

static inline wits_target point(float x, float y) {
    return (wits_target){.point = {x, y}};
}

static inline wits_target agent(uint32_t slot) {
    return (wits_target){.agent = {slot, slot + 1}};
}

static inline void give(stage *s, uint32_t slot, wits_order order) {
    assert_int_equal(wits_motion_give(s->motion, slot, &order), WITS_OK);
}

static inline void order(stage *s, uint32_t slot, wits_order_kind kind, wits_target target) {
    give(s, slot, (wits_order){.kind = kind, .target = target});
}

static inline wits_order route(const wits_vector *points, uint32_t count, bool loop) {
    return (wits_order){.kind = WITS_ORDER_FOLLOW, .within = 1, .route = {points, count, loop}};
}

static inline wits_order flock(float separation, float alignment, float cohesion) {
    return (wits_order){.kind = WITS_ORDER_FLOCK,
                        .flock = {WITS_ANYONE, 5, separation, alignment, cohesion}};
}

static inline wits_body body_of(const stage *s, uint32_t slot) {
    return wits_motion_body(s->motion, slot);
}

static inline wits_vector at(const stage *s, uint32_t slot) {
    return wits_space_position(&s->space, slot);
}

static inline void put(stage *s, uint32_t slot, wits_vector position) {
    wits_body body = body_of(s, slot);
    body.position = position;
    wits_motion_set_body(s->motion, slot, &body);
}

static inline bool arrived(const stage *s, uint32_t slot) {
    return wits_motion_arrived(s->motion, slot);
}

static inline bool blocked(const stage *s, uint32_t slot) {
    return wits_motion_blocked(s->motion, slot);
}

/* Returns the longest step, having checked that the reported bound on it is true and tight. */
static inline double step(stage *s) {
    wits_vector *before = calloc(s->count + 1, sizeof *before);
    for (uint32_t slot = 0; slot < s->count; slot++) before[slot] = at(s, slot);
    wits_motion_plan(s->motion);
    double bound = wits_motion_step(s->motion), longest = 0;
    for (uint32_t slot = 0; slot < s->count; slot++) {
        if (!s->space.id[slot]) continue;
        wits_vector now = at(s, slot), velocity = wits_velocity(s->motion, slot);
        if (!isfinite(now.x + now.y + velocity.x + velocity.y)) fail_msg("%u is not finite", slot);
        assert_near(wits_length(wits_heading(s->motion, slot)), 1, 1e-5);
        longest = fmax(longest, sqrt(wits_squared_distance(before[slot], now)));
    }
    free(before);
    assert_at_most(longest, bound + 1e-18);
    assert_at_most(bound, longest * 1.001);
    return longest;
}

static inline void run(stage *s, int ticks) {
    for (int i = 0; i < ticks; i++) step(s);
}

/* Returns the ticks that it took. */
static inline int run_until_all_arrive(stage *s, int most) {
    for (int ticks = 1; ticks <= most; ticks++) {
        step(s);
        uint32_t slot = 0;
        while (slot < s->count && arrived(s, slot)) slot++;
        if (slot == s->count) return ticks;
    }
    fail_msg("not everyone arrived within %d ticks", most);
    return most;
}

/* The deepest overlap of two bodies, as a share of the distance at which they touch. */
static inline double deepest_overlap(stage *s) {
    double deepest = 0;
    for (uint32_t slot = 0; slot < s->count; slot++) {
        wits_query query = {at(s, slot), 2 * s->space.sizes.widest, WITS_ANYONE, slot};
        wits_neighbour nearest;
        if (!wits_space_nearest(&s->space, &query, &nearest)) continue;
        double touching = s->space.radius[slot] + s->space.radius[nearest.agent.slot];
        deepest = fmax(deepest, 1 - sqrt(nearest.squared_distance) / touching);
    }
    return deepest;
}

static inline uint64_t hash_of(const stage *s) {
    uint64_t hash = 0;
    for (uint32_t slot = 0; slot < s->count; slot++)
        if (s->space.id[slot]) hash = wits_motion_hash(s->motion, slot, hash);
    return hash;
}

#endif
