/* tcod_paths MAP X0 Y0 X1 Y1 ...: times libtcod's A* on a Moving AI map, and prints JSON.
 * A digit in the map is a cell of that cost. */
#include <ctype.h>
#include <libtcod/path.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { WIDEST = 1024 };

typedef struct level {
    int width, height;
    unsigned char cost[WIDEST][WIDEST]; /* 0 for a wall */
} level;

static int number(const char *text) {
    return (int)strtol(text, NULL, 10);
}

/* Four lines of header, then a line for each row. */
static bool read_level(const char *path, level *map) {
    FILE *file = fopen(path, "r");
    if (!file) return false;
    char line[WIDEST + 3];
    for (int row = -4; row < WIDEST && fgets(line, sizeof line, file); row++) {
        int width = (int)strcspn(line, "\r\n");
        if (row < 0 || width == 0 || width > WIDEST) continue;
        map->width = width, map->height = row + 1;
        for (int x = 0; x < width; x++)
            map->cost[row][x] = isdigit(line[x]) ? line[x] - '0' : strchr(".GS", line[x]) != NULL;
    }
    fclose(file);
    return map->height > 0;
}

static float cost_without_cutting_corners(int x0, int y0, int x1, int y1, void *user) {
    const level *map = user;
    if (!map->cost[y1][x1] || !map->cost[y0][x1] || !map->cost[y1][x0]) return 0;
    return (float)(map->cost[y0][x0] + map->cost[y1][x1]) / 2;
}

static double cost_of(TCOD_path_t path, level *map) {
    double cost = 0;
    int x, y, next_x, next_y;
    TCOD_path_get_origin(path, &x, &y);
    for (; TCOD_path_walk(path, &next_x, &next_y, false); x = next_x, y = next_y)
        cost +=
            hypot(next_x - x, next_y - y) * cost_without_cutting_corners(x, y, next_x, next_y, map);
    return cost;
}

static double thread_clock(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

int main(int count, char **words) {
    static level map;
    if (count < 2 || !read_level(words[1], &map)) {
        fputs("Usage: tcod_paths MAP X0 Y0 X1 Y1 ...\n", stderr);
        return 2;
    }
    TCOD_path_t path = TCOD_path_new_using_function(map.width, map.height,
                                                    cost_without_cutting_corners, &map, sqrtf(2));
    double seconds = 0;
    printf("{\"costs\": [");
    for (char **ends = words + 2; ends + 4 <= words + count; ends += 4) {
        int x0 = number(ends[0]), y0 = number(ends[1]), x1 = number(ends[2]), y1 = number(ends[3]);
        double start = thread_clock();
        bool found = TCOD_path_compute(path, x0, y0, x1, y1);
        seconds += thread_clock() - start;
        printf("%s%.6f", ends == words + 2 ? "" : ", ", found ? cost_of(path, &map) : -1);
    }
    printf("], \"seconds\": %g}\n", seconds);
    TCOD_path_delete(path);
    return 0;
}
