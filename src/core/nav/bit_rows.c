#include "core/nav/bit_rows.h"

/* A word read at either end of the margin stays inside the block. */
enum { PADDING = 16 };

static size_t size_of(const wits_bit_rows *rows) {
    return (size_t)rows->stride * (size_t)(rows->height + 2) + (size_t)2 * PADDING;
}

/* One spare byte a row is both its right margin and the next row's left one. */
bool wits_bit_rows_make_solid(wits_bit_rows *rows, const wits_allocator *allocator, int32_t width,
                              int32_t height) {
    *rows = (wits_bit_rows){.stride = (width + 7) / 8 + 1, .width = width, .height = height};
    uint8_t *block = wits_allocate(allocator, size_of(rows));
    if (!block) return false;
    memset(block, 0xff, size_of(rows));
    rows->origin = block + PADDING + rows->stride;
    return true;
}

bool wits_bit_rows_pack(wits_bit_rows *rows, const wits_allocator *allocator, int32_t width,
                        int32_t height, const uint8_t *cells) {
    if (!wits_bit_rows_make_solid(rows, allocator, width, height)) return false;
    for (int32_t y = 0; y < height; y++)
        for (int32_t x = 0; x < width; x += 8) {
            unsigned free_cells = 0;
            for (int32_t bit = 0; bit < 8 && x + bit < width; bit++)
                free_cells |= (unsigned)!*cells++ << bit;
            *wits_bit_rows_byte(rows, x, y) = (uint8_t)~free_cells;
        }
    return true;
}

/* Mirrors eight rows of eight bits in their diagonal, by swapping ever larger squares. */
static uint64_t transpose_square(uint64_t square) {
    static const uint64_t masks[] = {0x00aa00aa00aa00aaU, 0x0000cccc0000ccccU, 0x00000000f0f0f0f0U};
    for (unsigned level = 0; level < WITS_COUNT(masks); level++) {
        unsigned distance = 7U << level;
        uint64_t differing = (square ^ square >> distance) & masks[level];
        square ^= differing ^ differing << distance;
    }
    return square;
}

bool wits_bit_rows_transpose(wits_bit_rows *columns, const wits_allocator *allocator,
                             const wits_bit_rows *rows) {
    if (!wits_bit_rows_make_solid(columns, allocator, rows->height, rows->width)) return false;
    for (int32_t y = 0; y < rows->height; y += 8)
        for (int32_t x = 0; x < rows->width; x += 8) {
            uint64_t square = UINT64_MAX;
            uint8_t *bytes = (uint8_t *)&square;
            for (int32_t i = 0; i < 8 && y + i < rows->height; i++)
                bytes[i] = *wits_bit_rows_byte(rows, x, y + i);
            square = transpose_square(square);
            for (int32_t i = 0; i < 8 && x + i < rows->width; i++)
                *wits_bit_rows_byte(columns, y, x + i) = bytes[i];
        }
    return true;
}

bool wits_bit_rows_crop(wits_bit_rows *copy, const wits_allocator *allocator,
                        const wits_bit_rows *rows, wits_cell_range across, wits_cell_range down) {
    if (!wits_bit_rows_make_solid(copy, allocator, rows->width, rows->height)) return false;
    for (int32_t y = down.first; y <= down.last && across.first <= across.last; y++) {
        uint8_t *first = wits_bit_rows_byte(copy, across.first, y);
        uint8_t *last = wits_bit_rows_byte(copy, across.last, y);
        memcpy(first, wits_bit_rows_byte(rows, across.first, y), (size_t)(last - first) + 1);
        *first |= (uint8_t) ~(0xffU << (across.first & 7));
        *last |= (uint8_t)(0xfeU << (across.last & 7));
    }
    return true;
}

void wits_bit_rows_release(wits_bit_rows *rows, const wits_allocator *allocator) {
    if (rows->origin) wits_free(allocator, rows->origin - rows->stride - PADDING, size_of(rows));
    rows->origin = NULL;
}

void wits_bit_rows_fill(wits_bit_rows *rows, wits_cell_range across, int32_t y, bool wall) {
    for (int32_t x = across.first; x <= across.last; x = (x | 7) + 1) {
        unsigned bits = 0xffU << (x & 7);
        if ((x | 7) > across.last) bits &= 0xffU >> (7 - (across.last & 7));
        uint8_t *byte = wits_bit_rows_byte(rows, x, y);
        *byte = (uint8_t)(wall ? *byte | bits : *byte & ~bits);
    }
}
