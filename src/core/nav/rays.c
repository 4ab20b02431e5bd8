/* Segments and moving discs against the walls. */
#include "core/base/geometry.h"
#include "core/nav/walls_private.h"

/* An overlap this small is a float's rounding at the far side of the widest map. */
static const double GRAZE = 1.0 / WITS_WIDEST_MAP;

/* In cells, measured from the extent's corner. */
typedef struct point {
    double x, y;
} point;

static point on_grid(const wits_walls *walls, wits_vector position) {
    position = wits_to_cells(walls->cell, position);
    return (point){(double)position.x - walls->extent.left, (double)position.y - walls->extent.top};
}

static bool is_inside(const wits_bit_rows *rows, point p, double margin) {
    return p.x >= margin && p.x <= rows->width - margin && p.y >= margin &&
           p.y <= rows->height - margin;
}

/* A ray's progress along one axis. On a grid line that it never leaves, it runs between two cells;
 * otherwise `beside` is `cell`. */
typedef struct axis {
    int32_t cell, beside, step;
    double line; /* the next one to cross */
} axis;

static axis start_axis(double from, double to) {
    int32_t high = (int32_t)from, low = high - (high == from);
    if (to > from) return (axis){high, high, 1, high + 1};
    if (to < from) return (axis){low, low, -1, low};
    return (axis){high, low, 0, to};
}

static bool crosses_line(const axis *a, double to) {
    return (to - a->line) * a->step > 0;
}

static axis advanced(axis a) {
    return (axis){a.cell + a.step, a.beside + a.step, a.step, a.line + a.step};
}

static bool is_in_wall(const wits_bit_rows *rows, axis x, axis y) {
    return wits_bit_rows_get(rows, x.cell, y.cell) && wits_bit_rows_get(rows, x.beside, y.beside) &&
           wits_bit_rows_get(rows, x.cell, y.beside) && wits_bit_rows_get(rows, x.beside, y.cell);
}

/* Whether two walls touch, corner to corner, at a point of the grid. */
static bool is_pinched(const wits_bit_rows *rows, int32_t x, int32_t y) {
    return (wits_bit_rows_get(rows, x - 1, y - 1) && wits_bit_rows_get(rows, x, y)) ||
           (wits_bit_rows_get(rows, x, y - 1) && wits_bit_rows_get(rows, x - 1, y));
}

/* Positive when the ray meets the next vertical line before the horizontal one, zero when it goes
 * through their corner. Swapping the ends rounds alike, which keeps sight mutual. */
static double order_of_lines(point from, point to, axis x, axis y) {
    double side = (from.x - x.line) * (to.y - y.line) - (from.y - y.line) * (to.x - x.line);
    return side * x.step * y.step;
}

static bool trace(const wits_bit_rows *rows, point from, point to, point *hit) {
    *hit = from;
    if (!is_inside(rows, from, 0) || !isfinite(to.x + to.y)) return true;
    axis x = start_axis(from.x, to.x), y = start_axis(from.y, to.y);
    if (is_in_wall(rows, x, y)) return true;
    for (;;) {
        bool across = crosses_line(&x, to.x), down = crosses_line(&y, to.y);
        if (!across && !down) return false;
        if (across && down) {
            double order = order_of_lines(from, to, x, y);
            across = order >= 0, down = order <= 0;
        }
        point corner = {x.line, y.line};
        if (across) x = advanced(x);
        if (down) y = advanced(y);
        bool at_corner = (across || x.cell != x.beside) && (down || y.cell != y.beside);
        if (!is_in_wall(rows, x, y) &&
            !(at_corner && is_pinched(rows, (int32_t)corner.x, (int32_t)corner.y)))
            continue;
        *hit = corner;
        if (!down) hit->y = from.y + (to.y - from.y) * (corner.x - from.x) / (to.x - from.x);
        if (!across) hit->x = from.x + (to.x - from.x) * (corner.y - from.y) / (to.y - from.y);
        return true;
    }
}

static inline bool is_in_the_open(const wits_walls *walls, wits_vector from, wits_vector to,
                                  float cells) {
    return wits_walls_far_from(walls, wits_to_cells(walls->cell, from),
                               wits_to_cells(walls->cell, to), cells);
}

bool wits_walls_raycast(const wits_walls *walls, wits_vector from, wits_vector to,
                        wits_vector *hit) {
    if (is_in_the_open(walls, from, to, 0)) return false;
    point end;
    if (!trace(&walls->rows, on_grid(walls, from), on_grid(walls, to), &end)) return false;
    if (hit)
        *hit = wits_to_metres(walls->cell, end.x + walls->extent.left, end.y + walls->extent.top);
    return true;
}

/* Unlike fmin and fmax, these are single instructions. */
static double lesser(double a, double b) {
    return a < b ? a : b;
}

static double greater(double a, double b) {
    return a > b ? a : b;
}

static double clamp(double value, double low, double high) {
    return lesser(greater(value, low), high);
}

/* The ground that a disc covers on its way down from `top` to `bottom`. */
typedef struct capsule {
    point top, bottom;
    double radius;
} capsule;

typedef struct span {
    double low, high;
} span;

/* Widens a span to the chord that the disc at `centre` has in the row at `y`. */
static inline void add_disc(span *covered, point centre, double radius, double y) {
    double gap = centre.y - clamp(centre.y, y, y + 1);
    if (fabs(gap) >= radius) return;
    double half = sqrt(radius * radius - gap * gap);
    covered->low = lesser(covered->low, centre.x - half);
    covered->high = greater(covered->high, centre.x + half);
}

/* A capsule is convex, so it covers one span of each row. That span ends on an end's disc, or on a
 * disc whose point of contact with the capsule's side lies on the row's top or bottom edge. */
static span span_in_row(const capsule *c, double slope, double contact, double y) {
    span covered = {INFINITY, -INFINITY};
    double heights[] = {y - contact, y + 1 + contact};
    add_disc(&covered, c->top, c->radius, y);
    add_disc(&covered, c->bottom, c->radius, y);
    for (size_t i = 0; i < WITS_COUNT(heights); i++) {
        if (heights[i] <= c->top.y || heights[i] >= c->bottom.y) continue;
        point centre = {c->top.x + (heights[i] - c->top.y) * slope, heights[i]};
        add_disc(&covered, centre, c->radius, y);
    }
    return covered;
}

/* Whether any wall is in the row near the part of the axis that is level with it, give or take the
 * radius. Most rows have none, and are spared the roots of the exact span. */
static bool has_wall_near(const wits_bit_rows *rows, const capsule *c, double slope, int32_t y) {
    double above = y - c->radius, below = y + 1 + c->radius;
    double from = above > c->top.y ? c->top.x + (above - c->top.y) * slope : c->top.x;
    double to = below < c->bottom.y ? c->top.x + (below - c->top.y) * slope : c->bottom.x;
    int32_t first = (int32_t)(lesser(from, to) - c->radius);
    int32_t last = (int32_t)(greater(from, to) + c->radius);
    return wits_bit_rows_next(rows, first, last, y, true) <= last;
}

static inline bool covers_wall(const wits_bit_rows *rows, span covered, int32_t y) {
    if (covered.low >= covered.high) return false;
    int32_t last = (int32_t)covered.high;
    if (last == covered.high) last--;
    return wits_bit_rows_next(rows, (int32_t)covered.low, last, y, true) <= last;
}

static bool is_disc_clear(const wits_bit_rows *rows, point centre, double radius) {
    if (!is_inside(rows, centre, radius)) return false;
    for (int32_t y = (int32_t)(centre.y - radius); y < centre.y + radius; y++) {
        span covered = {INFINITY, -INFINITY};
        add_disc(&covered, centre, radius, y);
        if (covers_wall(rows, covered, y)) return false;
    }
    return true;
}

static bool is_clear(const wits_bit_rows *rows, const capsule *c) {
    double dx = c->bottom.x - c->top.x, dy = c->bottom.y - c->top.y;
    double slope = dy > 0 ? dx / dy : 0;
    double contact = dy > 0 ? c->radius * fabs(dx) / sqrt(dx * dx + dy * dy) : 0;
    for (int32_t y = (int32_t)(c->top.y - c->radius); y < c->bottom.y + c->radius; y++)
        if (has_wall_near(rows, c, slope, y) &&
            covers_wall(rows, span_in_row(c, slope, contact, y), y))
            return false;
    return true;
}

static bool can_sweep(const wits_walls *walls, wits_vector from, wits_vector to, float radius) {
    radius = (float)(radius / walls->cell);
    if (radius <= 2 * GRAZE) return !wits_walls_raycast(walls, from, to, NULL);
    if (is_in_the_open(walls, from, to, radius)) return true;
    if (wits_same(from, to))
        return is_disc_clear(&walls->rows, on_grid(walls, from), radius - GRAZE);
    bool downward = from.y < to.y;
    capsule swept = {.top = on_grid(walls, downward ? from : to),
                     .bottom = on_grid(walls, downward ? to : from),
                     .radius = radius - GRAZE};
    return is_inside(&walls->rows, swept.top, swept.radius) &&
           is_inside(&walls->rows, swept.bottom, swept.radius) && is_clear(&walls->rows, &swept);
}

/* The next share of the way, after `after`, at which it passes `low` or `high`; or 1 or more. */
static double next_crossing(double from, double to, double low, double high, double after) {
    double first = (low - from) / (to - from), second = (high - from) / (to - from);
    return fmin(first > after ? first : 1, second > after ? second : 1);
}

/* Sweeps the disc along the points of the box that are nearest to the segment's. Those lie on a
 * line that bends wherever the segment passes a side. */
static bool can_sweep_within(const wits_walls *walls, wits_box box, wits_vector from,
                             wits_vector to, float radius) {
    wits_vector start = wits_confine(from, box), along = wits_subtract(to, from);
    for (double done = 0; done < 1;) {
        done = fmin(next_crossing(from.x, to.x, box.low.x, box.high.x, done),
                    next_crossing(from.y, to.y, box.low.y, box.high.y, done));
        wits_vector end =
            wits_confine(done < 1 ? wits_add_scaled(from, along, (float)done) : to, box);
        if (!can_sweep(walls, start, end, radius)) return false;
        start = end;
    }
    return true;
}

bool wits_walls_passable(const wits_walls *walls, wits_vector from, wits_vector to, float radius) {
    if (!can_sweep(walls, from, to, radius)) return false;
    wits_box box = wits_fence_for(walls, radius)->box;
    bool starts_inside = wits_same(from, wits_confine(from, box));
    bool ends_inside = wits_same(to, wits_confine(to, box));
    if (starts_inside && ends_inside) return true;
    return (ends_inside || wits_walls_is_free_spot(walls, to)) &&
           can_sweep_within(walls, box, from, to, radius);
}
