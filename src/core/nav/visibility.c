/* Recursive shadowcasting, which stops at the first beam that gets far enough.
 *
 * Each quarter of the view is swept one row of cells at a time, away from the eye. A beam is a
 * range of slopes, and each run of walls in a row cuts its shadow out of the beam. */
#include "core/nav/visibility.h"

#include "core/base/geometry.h"
#include "core/nav/walls_private.h"

/* Shadows are narrowed by this much, so that rounding never hides what a ray would reach. */
static const double GRAZE = 1e-7;

/* One quarter of the view, in cells. Depth runs away from the eye, along x or y. */
typedef struct quarter {
    const wits_walls *walls;
    bool along_y;
    int32_t step;         /* 1 or -1: how depth changes the cell */
    int32_t first_row;    /* the one beyond the eye's own */
    double first_depth;   /* of that row's near side */
    double across, reach; /* the eye's other coordinate, and the distance asked about */
} quarter;

typedef struct beam {
    double low, high; /* slopes */
} beam;

static bool is_wall(const quarter *view, int32_t row, int32_t cell) {
    const wits_bit_rows *rows = &view->walls->rows;
    row = view->first_row + row * view->step;
    int32_t x = view->along_y ? cell : row, y = view->along_y ? row : cell;
    return x < 0 || y < 0 || x >= rows->width || y >= rows->height || wits_bit_rows_get(rows, x, y);
}

static double lesser(double a, double b) {
    return a < b ? a : b;
}

static double greater(double a, double b) {
    return a > b ? a : b;
}

static bool gets_through(const quarter *view, beam light, int32_t row) {
    for (; light.low <= light.high; row++) {
        double near = view->first_depth + row, far = near + 1;
        double steepest = greater(-light.low, light.high);
        if (far * far * (1 + steepest * steepest) >= view->reach * view->reach) return true;
        int32_t cell = (int32_t)floor(view->across + lesser(light.low * near, light.low * far));
        int32_t last = (int32_t)floor(view->across + greater(light.high * near, light.high * far));
        for (; cell <= last; cell++) {
            if (!is_wall(view, row, cell)) continue;
            double left = cell - view->across;
            while (cell < last && is_wall(view, row, cell + 1)) cell++;
            double right = cell + 1 - view->across;
            beam before = {light.low, lesser(light.high, lesser(left / near, left / far) + GRAZE)};
            light.low = greater(light.low, greater(right / near, right / far) - GRAZE);
            if (light.low > light.high) light = before;
            else if (gets_through(view, before, row + 1)) return true;
            else continue;
            break; /* nothing of the beam passes on the far side of these walls */
        }
    }
    return false;
}

/* The slopes of a quarter that the cone may cover, given the angle from its axis to the heading. */
static beam beam_of(double turn, double half_angle) {
    const double edge = WITS_PI / 4 + 1e-4;
    if (half_angle >= WITS_PI - edge) return (beam){-wits_tan(edge), wits_tan(edge)};
    turn = remainder(turn, 2 * WITS_PI);
    double low = greater(turn - half_angle, -edge), high = lesser(turn + half_angle, edge);
    return low <= high ? (beam){wits_tan(low), wits_tan(high)} : (beam){1, 0};
}

bool wits_walls_may_see_beyond(const wits_walls *walls, wits_cone cone, double distance) {
    wits_vector apex = wits_to_cells(walls->cell, cone.apex);
    double eye[] = {(double)apex.x - walls->extent.left, (double)apex.y - walls->extent.top};
    if (!(eye[0] >= 0 && eye[0] <= walls->rows.width && eye[1] >= 0 &&
          eye[1] <= walls->rows.height))
        return false;
    if (distance <= 0) return true;
    for (int side = 0; side < 4; side++) {
        quarter view = {.walls = walls, .along_y = side % 2, .step = side < 2 ? 1 : -1};
        double depth = eye[view.along_y];
        view.first_row = (int32_t)(view.step > 0 ? floor(depth) + 1 : ceil(depth) - 2);
        view.first_depth = view.step > 0 ? view.first_row - depth : depth - (view.first_row + 1);
        view.across = eye[!view.along_y];
        view.reach = distance / walls->cell;
        /* Slopes grow with the angle to the right and up, and against it down and to the left. */
        double turn = (cone.heading - side * WITS_PI / 2) * (side == 0 || side == 3 ? 1 : -1);
        if (gets_through(&view, beam_of(turn, cone.half_angle + 1e-4), 0)) return true;
    }
    return false;
}
