/* Anti-aliased drawing into memory, so that every machine shows the same pixels, with or without a
 * GPU or a display. Coordinates are pixels; any number is safe, and what is outside the clip box
 * costs nothing. */
#ifndef WITS_GFX_RASTER_H
#define WITS_GFX_RASTER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef uint32_t wits_rgba; /* 0xRRGGBBAA */

typedef struct wits_point {
    double x, y;
} wits_point;

typedef struct wits_area {
    double x, y, width, height;
} wits_area;

typedef struct wits_image {
    int width, height;
    double density; /* pixels to a point */
    struct {
        int left, top, right, bottom;
    } clip;
    uint32_t pixels[]; /* 0xAARRGGBB, row by row; drawing takes them to be opaque */
} wits_image;

/* A part of an image, to be flipped, fitted to a box, and turned clockwise about its centre. */
typedef struct wits_sprite {
    const wits_image *image;
    wits_area part;
    wits_rgba tint; /* multiplies its colours */
    double angle;
    bool flip_x, flip_y;
} wits_sprite;

void wits_draw_box(wits_image *image, wits_area box, double corner, wits_rgba color);
/* An `inner` radius of zero or less makes a disc. */
void wits_draw_ring(wits_image *image, wits_point centre, double inner, double outer,
                    wits_rgba color);
void wits_draw_line(wits_image *image, wits_point from, wits_point to, double width,
                    wits_rgba color);
/* Fills by the even-odd rule. False without memory. */
bool wits_draw_polygon(wits_image *image, const wits_point *points, size_t count, wits_rgba color);

void wits_draw_sprite(wits_image *image, wits_area box, const wits_sprite *sprite);
/* Stretches a grid of bytes over `box`, each in its colour from `palette`. */
void wits_draw_cells(wits_image *image, wits_area box, const uint8_t *cells, int columns, int rows,
                     const wits_rgba palette[256]);

/* A NaN gives `low`. */
static inline double wits_between(double value, double low, double high) {
    return value > low ? (value < high ? value : high) : low;
}

/* The column or row that holds a coordinate, brought into the clip box or just past its end. */
static inline int wits_column_at(const wits_image *image, double x) {
    return (int)wits_between(x, image->clip.left, image->clip.right);
}

static inline int wits_row_at(const wits_image *image, double y) {
    return (int)wits_between(y, image->clip.top, image->clip.bottom);
}

static inline uint32_t *wits_pixel_row(wits_image *image, int row) {
    return image->pixels + (size_t)row * (size_t)image->width;
}

/* Mixes two 0xRRGGBB colours; `share`, out of 256, is that of the second. */
static inline uint32_t wits_mix(uint32_t under, uint32_t over, uint32_t share) {
    uint32_t red_blue = (under & 0xFF00FF) * (256 - share) + (over & 0xFF00FF) * share;
    uint32_t green = (under & 0xFF00) * (256 - share) + (over & 0xFF00) * share;
    return 0xFF000000 | (red_blue >> 8 & 0xFF00FF) | (green >> 8 & 0xFF00);
}

static inline uint32_t wits_opacity(wits_rgba color) {
    return (color & 0xFF) + (color >> 7 & 1);
}

static inline void wits_cover(uint32_t *pixel, wits_rgba color, double coverage) {
    uint32_t share = (uint32_t)(wits_between(coverage, 0, 1) * wits_opacity(color) + 0.5);
    *pixel = wits_mix(*pixel, color >> 8, share);
}

#endif
