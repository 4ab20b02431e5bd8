/* Seeded maps for the specs of walls and paths, each beside the plain cells it was made from. */
#ifndef WITS_SPEC_RANDOM_WALLS_H
#define WITS_SPEC_RANDOM_WALLS_H

#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdlib.h>

#include <cmocka.h>

#include "core/base/random.h"
#include "core/nav/walls.h"

typedef struct level {
    wits_extent extent;
    uint8_t *cells;
    wits_walls *walls;
    wits_random random;
} level;

static inline int32_t draw(level *l, int32_t low, int32_t high) {
    return low + (int32_t)wits_random_up_to(&l->random, (uint64_t)(high - low));
}

/* Here `x` and `y` count from the map's corner. */
static inline bool is_solid(const level *l, int32_t x, int32_t y) {
    return x < 0 || y < 0 || x >= l->extent.width || y >= l->extent.height ||
           l->cells[y * l->extent.width + x];
}

static inline wits_vector point_at(const level *l, double x, double y) {
    return (wits_vector){(float)(l->extent.left + x), (float)(l->extent.top + y)};
}

static inline void set_cell(level *l, int32_t x, int32_t y, bool solid) {
    l->cells[y * l->extent.width + x] = solid;
    assert_true(wits_walls_set(l->walls, l->extent.left + x, l->extent.top + y, solid));
}

static inline level empty_level(wits_extent extent) {
    wits_allocator allocator = wits_system_allocator();
    level l = {.extent = extent, .cells = calloc((size_t)extent.width, (size_t)extent.height)};
    l.walls = wits_walls_create(&allocator, extent, l.cells);
    assert_non_null(l.walls);
    return l;
}

/* Specks and bars, from a few to so many that the map falls apart. */
static inline level random_level(uint64_t seed, int32_t widest, int32_t highest) {
    level dice = {.random = wits_random_seeded(seed)};
    wits_extent extent = {.left = draw(&dice, -200, 20)};
    extent.top = draw(&dice, -200, 20);
    extent.width = draw(&dice, 1, widest);
    extent.height = draw(&dice, 1, highest);
    level l = empty_level(extent);
    l.random = dice.random;

    int32_t longest = seed % 2 ? 1 : 30;
    int32_t pieces = extent.width * extent.height * draw(&l, 0, seed % 3 ? 55 : 5) / 100 / longest;
    for (int32_t piece = 0; piece < pieces; piece++) {
        int32_t x = draw(&l, 0, extent.width - 1), y = draw(&l, 0, extent.height - 1);
        int32_t *along = draw(&l, 0, 1) ? &x : &y, length = draw(&l, 1, longest);
        for (; length-- && x < extent.width && y < extent.height; ++*along)
            set_cell(&l, x, y, true);
    }
    return l;
}

static inline void release(level *l) {
    wits_walls_destroy(l->walls);
    free(l->cells);
}

#endif
