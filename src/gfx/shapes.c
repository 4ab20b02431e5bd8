/* Shapes, with each edge pixel covered according to its distance from the outline. */
#include <math.h>
#include <stdlib.h>

#include "gfx/raster.h"

enum { SCANS_PER_ROW = 8 };

static void fill_span(uint32_t *row, int begin, int end, wits_rgba color, double coverage) {
    uint32_t share = (uint32_t)(wits_between(coverage, 0, 1) * wits_opacity(color) + 0.5);
    if (share == 256) {
        for (int x = begin; x < end; x++) row[x] = 0xFF000000 | color >> 8;
    } else if (share > 0) {
        for (int x = begin; x < end; x++) row[x] = wits_mix(row[x], color >> 8, share);
    }
}

static double length_of(double x, double y) {
    return sqrt(x * x + y * y);
}

/* How much of the pixel that starts at `pixel` lies between `low` and `high`. */
static double overlap(int pixel, double low, double high) {
    return wits_between(high - pixel, 0, 1) - wits_between(low - pixel, 0, 1);
}

/* Half the width of a disc at `offset` from its centre, or -1 where the row misses it. */
static double half_chord(double radius, double offset) {
    return radius > fabs(offset) ? sqrt(radius * radius - offset * offset) : -1;
}

static void cover_box_ends(uint32_t *row, int begin, int end, int y, wits_area box, double corner,
                           wits_rgba color) {
    double dy = fabs(y + 0.5 - box.y - box.height / 2) - (box.height / 2 - corner);
    for (int x = begin; x < end; x++) {
        double dx = fabs(x + 0.5 - box.x - box.width / 2) - (box.width / 2 - corner);
        double square =
            overlap(x, box.x, box.x + box.width) * overlap(y, box.y, box.y + box.height);
        bool rounded = corner > 0 && dx > 0 && dy > 0;
        wits_cover(&row[x], color, rounded ? corner + 0.5 - length_of(dx, dy) : square);
    }
}

void wits_draw_box(wits_image *image, wits_area box, double corner, wits_rgba color) {
    if (!(box.width > 0 && box.height > 0)) return;
    corner = wits_between(corner, 0, fmin(box.width, box.height) / 2);
    int left = wits_column_at(image, box.x), right = wits_column_at(image, box.x + box.width + 1);
    int begin = (int)wits_between(box.x + corner + 1, left, right);
    int end = (int)wits_between(box.x + box.width - corner, begin, right);
    int bottom = wits_row_at(image, box.y + box.height + 1);
    for (int y = wits_row_at(image, box.y); y < bottom; y++) {
        uint32_t *row = wits_pixel_row(image, y);
        cover_box_ends(row, left, begin, y, box, corner, color);
        fill_span(row, begin, end, color, overlap(y, box.y, box.y + box.height));
        cover_box_ends(row, end, right, y, box, corner, color);
    }
}

static void cover_rim(uint32_t *row, int begin, int end, wits_point offset, double inner,
                      double outer, wits_rgba color) {
    for (int x = begin; x < end; x++) {
        double distance = length_of(x + offset.x, offset.y);
        double hole = inner > 0 ? wits_between(inner + 0.5 - distance, 0, 1) : 0;
        wits_cover(&row[x], color, wits_between(outer + 0.5 - distance, 0, 1) - hole);
    }
}

void wits_draw_ring(wits_image *image, wits_point centre, double inner, double outer,
                    wits_rgba color) {
    int bottom = wits_row_at(image, centre.y + outer + 1);
    for (int y = wits_row_at(image, centre.y - outer); y < bottom; y++) {
        wits_point offset = {0.5 - centre.x, y + 0.5 - centre.y};
        double reach = half_chord(outer + 0.5, offset.y);
        double middle = half_chord((inner > 0 ? inner : outer) - 0.5, offset.y);
        int left = wits_column_at(image, centre.x - reach);
        int right = wits_column_at(image, centre.x + reach + 1);
        if (left >= right) continue;
        int begin = (int)wits_between(centre.x - middle + 1, left, right);
        int end = (int)wits_between(centre.x + middle, begin, right);

        uint32_t *row = wits_pixel_row(image, y);
        cover_rim(row, left, begin, offset, inner, outer, color);
        if (!(inner > 0)) fill_span(row, begin, end, color, 1);
        cover_rim(row, end, right, offset, inner, outer, color);
    }
}

void wits_draw_line(wits_image *image, wits_point from, wits_point to, double width,
                    wits_rgba color) {
    double dx = to.x - from.x, dy = to.y - from.y, length = length_of(dx, dy);
    double reach = fmax(width, 1) / 2 + 0.5, strength = wits_between(width, 0, 1);
    wits_point unit = length > 0 ? (wits_point){dx / length, dy / length} : (wits_point){1, 0};
    double per_dy = dy == 0 ? 0 : 1 / dy, lead = dx * dy < 0 ? -reach : reach;
    int bottom = wits_row_at(image, fmax(from.y, to.y) + reach + 1);
    for (int y = wits_row_at(image, fmin(from.y, to.y) - reach); y < bottom; y++) {
        /* Only the stretch of the line that passes within reach of this row matters to it. */
        double down = y + 0.5 - from.y;
        double first = dy == 0 ? fmin(dx, 0) : dx * wits_between((down - lead) * per_dy, 0, 1);
        double last = dy == 0 ? fmax(dx, 0) : dx * wits_between((down + lead) * per_dy, 0, 1);
        int right = wits_column_at(image, from.x + last + reach + 0.5);

        uint32_t *row = wits_pixel_row(image, y);
        for (int x = wits_column_at(image, from.x + first - reach + 0.5); x < right; x++) {
            double across = x + 0.5 - from.x;
            double along = across * unit.x + down * unit.y, aside = across * unit.y - down * unit.x;
            double beyond = along - wits_between(along, 0, length);
            double distance = beyond == 0 ? fabs(aside) : length_of(beyond, aside);
            if (distance < reach)
                wits_cover(&row[x], color, wits_between(reach - distance, 0, 1) * strength);
        }
    }
}

static int compare_numbers(const void *a, const void *b) {
    double first = *(const double *)a, second = *(const double *)b;
    return (first > second) - (first < second);
}

/* Adds one horizontal scan to `steps`, whose running sum is each pixel's coverage. */
static void scan_polygon(const wits_image *image, const wits_point *points, size_t count, double y,
                         double *crossings, double *steps) {
    size_t found = 0;
    for (size_t i = 0, previous = count - 1; i < count; previous = i++) {
        wits_point a = points[previous], b = points[i];
        if ((a.y <= y) == (b.y <= y)) continue;
        double x = a.x + (b.x - a.x) * (y - a.y) / (b.y - a.y);
        crossings[found++] = wits_between(x, image->clip.left, image->clip.right);
    }
    qsort(crossings, found, sizeof *crossings, compare_numbers);
    for (size_t i = 0; i < found; i++) {
        int column = (int)crossings[i];
        double change = (i % 2 ? -1.0 : 1.0) / SCANS_PER_ROW, late = crossings[i] - column;
        steps[column] += change * (1 - late);
        steps[column + 1] += change * late;
    }
}

bool wits_draw_polygon(wits_image *image, const wits_point *points, size_t count, wits_rgba color) {
    wits_point low = {INFINITY, INFINITY}, high = {-INFINITY, -INFINITY};
    for (size_t i = 0; i < count; i++) {
        low = (wits_point){fmin(low.x, points[i].x), fmin(low.y, points[i].y)};
        high = (wits_point){fmax(high.x, points[i].x), fmax(high.y, points[i].y)};
    }
    int left = wits_column_at(image, low.x - 1), right = wits_column_at(image, high.x + 2);
    if (left >= right) return true;
    double *crossings = calloc(count + (size_t)image->width + 2, sizeof *crossings);
    if (!crossings) return false;
    double *steps = crossings + count;

    int bottom = wits_row_at(image, high.y + 1);
    for (int y = wits_row_at(image, low.y); y < bottom; y++) {
        for (int scan = 0; scan < SCANS_PER_ROW; scan++)
            scan_polygon(image, points, count, y + (scan + 0.5) / SCANS_PER_ROW, crossings, steps);
        uint32_t *row = wits_pixel_row(image, y);
        double coverage = 0;
        for (int x = left; x < right; x++) {
            coverage += steps[x];
            steps[x] = 0;
            if (coverage > 1e-3) wits_cover(&row[x], color, coverage);
        }
    }
    free(crossings);
    return true;
}
