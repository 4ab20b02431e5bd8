/* driven STEPS: what a C host pays for 1,000 driven agents. ../driven.lua does the same in LuaJIT.
 * Each frame puts positions in, steps if STEPS is 1, takes velocities out and adds them up. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "wits/wits.h"

enum { AGENTS = 1000, FRAMES = 4000 };

static wits_id agents[AGENTS];
static wits_vector positions[AGENTS], velocities[AGENTS];

static void check(wits_status status) {
    if (status != WITS_OK) abort();
}

static void spawn(wits_world *world, int i) {
    int column = i % 40, row = i / 40;
    wits_body_desc body = WITS_BODY_INIT;
    body.driven = true;
    body.position = positions[i] = (wits_vector){(float)column * 2, (float)row * 2};
    check(
        wits_spawn(world, &(wits_agent_desc){sizeof(wits_agent_desc), .body = &body}, agents + i));
    wits_order_desc order = {sizeof order, WITS_ORDER_SEEK, .point = {1000, 1000}};
    check(wits_give_order(world, agents[i], &order));
}

int main(int count, char **arguments) {
    bool steps = count > 1 && arguments[1][0] == '1';
    wits_world *world;
    check(wits_create_world(&(wits_world_desc){.size = sizeof(wits_world_desc)}, &world, NULL, 0));
    for (int i = 0; i < AGENTS; i++) spawn(world, i);
    check(wits_step(world));

    clock_t start = clock();
    for (int frame = 0; frame < FRAMES; frame++) {
        check(wits_set_positions(world, agents, positions, AGENTS));
        if (steps) check(wits_step(world));
        check(wits_get_velocities(world, agents, velocities, AGENTS));
        for (int i = 0; i < AGENTS; i++) {
            positions[i].x += velocities[i].x / 60;
            positions[i].y += velocities[i].y / 60;
        }
    }
    double seconds = (double)(clock() - start) / CLOCKS_PER_SEC / FRAMES;
    printf("{\"seconds\":%g,\"x\":%g}\n", seconds, positions[AGENTS - 1].x);
    return wits_destroy_world(world);
}
