#include "core/nav/lines.h"

#include "core/base/geometry.h"

/* Visits the cells under a segment, in order. Places along it are shares of its length. */
typedef struct cell_walk {
    wits_cell cell, step;
    double next_x, next_y, each_x, each_y; /* the next grid lines, and the spacing of the rest */
    double entered;                        /* where it entered this cell; from 1 on, it is over */
} cell_walk;

static cell_walk start_walk(double size, wits_vector from, wits_vector to) {
    wits_cell cell = wits_cell_at(size, from);
    from = wits_to_cells(size, from), to = wits_to_cells(size, to);
    double dx = (double)to.x - from.x, dy = (double)to.y - from.y;
    return (cell_walk){
        .cell = cell,
        .step = {dx > 0 ? 1 : -1, dy > 0 ? 1 : -1},
        .next_x = dx != 0 ? ((double)cell.column + (dx > 0) - from.x) / dx : INFINITY,
        .next_y = dy != 0 ? ((double)cell.row + (dy > 0) - from.y) / dy : INFINITY,
        .each_x = 1 / fabs(dx),
        .each_y = 1 / fabs(dy),
    };
}

static void advance(cell_walk *walk) {
    if (walk->next_x < walk->next_y) {
        walk->entered = walk->next_x;
        walk->cell.column += walk->step.column, walk->next_x += walk->each_x;
    } else {
        walk->entered = walk->next_y;
        walk->cell.row += walk->step.row, walk->next_y += walk->each_y;
    }
}

bool wits_walls_lead_to(const wits_walls *walls, wits_vector from, wits_vector to) {
    wits_vector hit;
    if (!wits_walls_raycast(walls, from, to, &hit)) return true;
    double size = wits_walls_cell_size(walls);
    wits_cell last = wits_cell_at(size, to);
    if (!wits_walls_solid(walls, last.column, last.row)) return false;

    /* The line must stay in the wall. All is wall beyond the map, which it cannot enter again. */
    double rounding = 1e-3 * size / wits_distance(hit, to);
    for (cell_walk walk = start_walk(size, hit, to); walk.entered < 1; advance(&walk)) {
        if (fmin(walk.next_x, walk.next_y) - walk.entered <= rounding) continue;
        if (!wits_extent_covers(wits_walls_extent(walls), walk.cell)) break;
        if (!wits_walls_solid(walls, walk.cell.column, walk.cell.row)) return false;
    }
    return true;
}

bool wits_level_exposes(const wits_level *level, wits_costs costs, wits_vector from,
                        wits_vector target) {
    const wits_walls *own = wits_level_walls(level, costs);
    if (!wits_walls_lead_to(level->walls, from, target)) return false;
    return own == level->walls || level->sight == level->walls ||
           wits_walls_lead_to(level->sight, from, target) || wits_walls_lead_to(own, from, target);
}

bool wits_level_alters_speed(const wits_level *level) {
    for (uint32_t terrain = 1; level->painted && terrain < level->terrains.count; terrain++)
        if (level->cells_of[terrain] > 0 && level->terrains.items[terrain].speed != 1) return true;
    return false;
}

float wits_level_same_speed_for(const wits_level *level, wits_vector from, wits_vector to) {
    const wits_terrain *terrains = level->terrains.items;
    cell_walk walk = start_walk(level->cell, from, to);
    float speed = terrains[wits_level_terrain_of(level, walk.cell)].speed;
    while (walk.entered < 1 && terrains[wits_level_terrain_of(level, walk.cell)].speed == speed)
        advance(&walk);
    return (float)fmin(walk.entered, 1) * wits_distance(from, to);
}
