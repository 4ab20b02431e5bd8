/* Images and grids of cells, stretched over a box. Boxes snap to whole pixels, so tiles meet. */
#include <math.h>

#include "gfx/raster.h"

enum { MOST_SAMPLES = 3 }; /* along each side of a pixel */
enum { BAND = 512 };

/* Keeps rounding errors from deciding which side of an edge a point is on, which would show. */
static const double TIE_BREAK = 0.000123;

/* Where a row or column of pixels falls in the source. */
typedef struct axis {
    double start, step; /* the source's coordinate is start + step * pixel */
    int low, high, samples;
    size_t stride;
} axis;

static double snap(double coordinate) {
    return floor(coordinate + 0.5 + TIE_BREAK);
}

/* The source runs from `from` for `length`, and has `size` items, `stride` apart, in all. */
static axis map_axis(double begin, double span, double from, double length, bool flipped, int size,
                     size_t stride) {
    double step = (flipped ? -length : length) / (snap(begin + span) - snap(begin));
    int low = (int)wits_between(from, 0, size - 1);
    return (axis){.start = (flipped ? from + length : from) - step * snap(begin) + TIE_BREAK,
                  .step = step,
                  .low = low,
                  .high = (int)wits_between(from + length - 1, low, size - 1),
                  .samples = (int)wits_between(ceil(fabs(step) - 0.01), 1, MOST_SAMPLES),
                  .stride = stride};
}

static size_t offset_of(const axis *along, double pixel, int sample) {
    static const double WITHIN[MOST_SAMPLES][MOST_SAMPLES] = {
        {0.5}, {0.25, 0.75}, {1 / 6.0, 0.5, 5 / 6.0}};
    double at = along->start + along->step * (pixel + WITHIN[along->samples - 1][sample]);
    return (size_t)wits_between(at, along->low, along->high) * along->stride;
}

/* A mean of colours in which each counts as much as it is opaque. */
typedef struct mean {
    uint32_t red, green, blue, alpha, count;
} mean;

static void add_to_mean(mean *sum, wits_rgba color) {
    uint32_t alpha = color & 0xFF;
    sum->red += (color >> 24) * alpha;
    sum->green += (color >> 16 & 0xFF) * alpha;
    sum->blue += (color >> 8 & 0xFF) * alpha;
    sum->alpha += alpha;
    sum->count++;
}

static wits_rgba mean_color(const mean *sum) {
    if (sum->alpha == 0) return 0;
    return sum->red / sum->alpha << 24 | sum->green / sum->alpha << 16 |
           sum->blue / sum->alpha << 8 | sum->alpha / sum->count;
}

static wits_rgba multiply(wits_rgba color, wits_rgba tint) {
    wits_rgba product = 0;
    for (int shift = 0; shift < 32; shift += 8)
        product |= (color >> shift & 0xFF) * (tint >> shift & 0xFF) / 255 << shift;
    return product;
}

typedef struct texture {
    const uint32_t *colors; /* an image's pixels, or the palette of the cells */
    const uint8_t *cells;
    axis across, down;
} texture;

static inline wits_rgba color_at(const texture *source, size_t offset) {
    if (source->cells) return source->colors[source->cells[offset]];
    return source->colors[offset] << 8 | source->colors[offset] >> 24;
}

static wits_rgba sample_many(const texture *source, double x, double y) {
    mean sum = {0};
    for (int i = 0; i < source->down.samples; i++) {
        size_t row = offset_of(&source->down, y, i);
        for (int j = 0; j < source->across.samples; j++)
            add_to_mean(&sum, color_at(source, row + offset_of(&source->across, x, j)));
    }
    return mean_color(&sum);
}

static inline void put(uint32_t *pixel, wits_rgba color, wits_rgba tint) {
    if ((color & 0xFF) == 0) return;
    if (tint != 0xFFFFFFFF) color = multiply(color, tint);
    if ((color & 0xFF) == 0xFF) *pixel = 0xFF000000 | color >> 8;
    else *pixel = wits_mix(*pixel, color >> 8, wits_opacity(color));
}

/* For up to BAND columns that each take one sample, whose place is worked out only once. */
static void enlarge_band(wits_image *image, int left, int right, int top, int bottom,
                         const texture *source, wits_rgba tint) {
    size_t offsets[BAND];
    for (int x = left; x < right; x++) offsets[x - left] = offset_of(&source->across, x, 0);
    for (int y = top; y < bottom; y++) {
        uint32_t *row = wits_pixel_row(image, y);
        size_t source_row = offset_of(&source->down, y, 0);
        for (int x = left; x < right; x++)
            put(&row[x], color_at(source, source_row + offsets[x - left]), tint);
    }
}

static void stretch(wits_image *image, wits_area box, const texture *source, wits_rgba tint) {
    int left = wits_column_at(image, snap(box.x)), top = wits_row_at(image, snap(box.y));
    int right = wits_column_at(image, snap(box.x + box.width));
    int bottom = wits_row_at(image, snap(box.y + box.height));
    if (source->across.samples == 1 && source->down.samples == 1) {
        for (int x = left; x < right; x += BAND)
            enlarge_band(image, x, right - x > BAND ? x + BAND : right, top, bottom, source, tint);
        return;
    }
    for (int y = top; y < bottom; y++) {
        uint32_t *row = wits_pixel_row(image, y);
        for (int x = left; x < right; x++) put(&row[x], sample_many(source, x, y), tint);
    }
}

static void stretch_turned(wits_image *image, wits_area box, const texture *source,
                           const wits_sprite *sprite) {
    double cosine = cos(sprite->angle), sine = sin(sprite->angle);
    wits_point half = {box.width / 2, box.height / 2}, centre = {box.x + half.x, box.y + half.y};
    wits_point reach = {fabs(half.x * cosine) + fabs(half.y * sine),
                        fabs(half.x * sine) + fabs(half.y * cosine)};
    int right = wits_column_at(image, centre.x + reach.x + 1);
    int bottom = wits_row_at(image, centre.y + reach.y + 1);
    for (int y = wits_row_at(image, centre.y - reach.y); y < bottom; y++) {
        for (int x = wits_column_at(image, centre.x - reach.x); x < right; x++) {
            double dx = x + 0.5 - centre.x, dy = y + 0.5 - centre.y;
            double along = dx * cosine + dy * sine, down = dy * cosine - dx * sine;
            if (!(fabs(along) <= half.x && fabs(down) <= half.y)) continue;
            wits_rgba color = sample_many(source, centre.x + along - 0.5, centre.y + down - 0.5);
            put(&wits_pixel_row(image, y)[x], color, sprite->tint);
        }
    }
}

/* Whole quarter turns only exchange and flip the axes. */
static texture texture_of(const wits_sprite *sprite, wits_area box, int quarters) {
    const wits_image *source = sprite->image;
    double from[] = {sprite->part.x, sprite->part.y};
    double length[] = {sprite->part.width, sprite->part.height};
    bool flipped[] = {sprite->flip_x != (quarters >= 2),
                      sprite->flip_y != (quarters == 1 || quarters == 2)};
    int size[] = {source->width, source->height};
    size_t stride[] = {1, (size_t)source->width};
    int x = quarters % 2, y = 1 - x;
    return (texture){
        .colors = source->pixels,
        .across = map_axis(box.x, box.width, from[x], length[x], flipped[x], size[x], stride[x]),
        .down = map_axis(box.y, box.height, from[y], length[y], flipped[y], size[y], stride[y])};
}

void wits_draw_sprite(wits_image *image, wits_area box, const wits_sprite *sprite) {
    double turns = sprite->angle / M_PI_2;
    bool square = fabs(turns - round(turns)) < 1e-6;
    int quarters = square ? ((int)fmod(round(turns), 4) + 4) % 4 : 0;
    if (quarters % 2 == 1) {
        double shift = (box.width - box.height) / 2;
        box = (wits_area){box.x + shift, box.y - shift, box.height, box.width};
    }
    texture source = texture_of(sprite, box, quarters);
    if (square) stretch(image, box, &source, sprite->tint);
    else stretch_turned(image, box, &source, sprite);
}

void wits_draw_cells(wits_image *image, wits_area box, const uint8_t *cells, int columns, int rows,
                     const wits_rgba palette[256]) {
    texture grid = {.cells = cells,
                    .colors = palette,
                    .across = map_axis(box.x, box.width, 0, columns, false, columns, 1),
                    .down = map_axis(box.y, box.height, 0, rows, false, rows, (size_t)columns)};
    stretch(image, box, &grid, 0xFFFFFFFF);
}
