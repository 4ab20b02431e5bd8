/* The museum's walls. Physics has them exactly, and wits has a grid of them for sight and paths. */
#include "heist.h"

enum { COLUMNS = 40, ROWS = 26 }; /* a cell is a metre wide, as in any scene by default */

static const cpVect DOORS[] = {{20, 23.5}, {3.5, 8.5}, {36.5, 8.5}};

static const double THICKNESS = 0.3;

/* clang-format off */
static const cpVect WALLS[][2] = {
    /* the outside */
    {{6, 1}, {34, 1}}, {{34, 1}, {39, 9}}, {{39, 9}, {36, 22}}, {{36, 22}, {23, 25}},
    {{23, 25}, {17, 25}}, {{17, 25}, {4, 22}}, {{4, 22}, {1, 9}}, {{1, 9}, {6, 1}},
    /* the treasury, which is open at its east and west corners */
    {{15.5, 10.5}, {20, 6.5}}, {{20, 6.5}, {24.5, 10.5}},
    {{15.5, 14.5}, {20, 18.5}}, {{20, 18.5}, {24.5, 14.5}},
    /* the galleries' screens */
    {{12, 1}, {9, 8}}, {{28, 1}, {31, 8}}, {{2.2, 14}, {9, 12.5}}, {{37.8, 14}, {31, 12.5}},
    {{9, 18}, {13, 19.5}}, {{31, 18}, {27, 19.5}},
};
/* clang-format on */

wits_vector door_farthest_from(wits_vector place) {
    cpVect from = to_chipmunk(place), farthest = DOORS[0];
    for (size_t i = 1; i < COUNT(DOORS); i++)
        if (cpvdist(from, DOORS[i]) > cpvdist(from, farthest)) farthest = DOORS[i];
    return to_wits(farthest);
}

void build_walls(cpSpace *space) {
    cpBody *ground = cpSpaceGetStaticBody(space);
    for (size_t i = 0; i < COUNT(WALLS); i++)
        cpSpaceAddShape(space, cpSegmentShapeNew(ground, WALLS[i][0], WALLS[i][1], THICKNESS / 2));
}

/* A cell is wall if a wall comes within half a cell of its centre, so no actor may be there yet. */
void share_walls(const Game *game) {
    uint8_t cells[ROWS][COLUMNS];
    for (int row = 0; row < ROWS; row++)
        for (int column = 0; column < COLUMNS; column++)
            cells[row][column] = cpSpacePointQueryNearest(game->space, cpv(column + 0.5, row + 0.5),
                                                          0.5, CP_SHAPE_FILTER_ALL, NULL) != NULL;
    check(game, wits_set_walls(game->world, 0, 0, COLUMNS, ROWS, &cells[0][0]));
}
