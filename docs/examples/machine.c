/* A guard written in C, with no Lua: it patrols, chases a thief who runs by, and gives up.
 *
 *     cc machine.c $(pkg-config --cflags --libs wits) -o machine
 */
#include <stdio.h>
#include <stdlib.h>

#include <wits/wits.h>

static void check(wits_world *world, wits_status status) {
    if (status == WITS_OK) return;
    fprintf(stderr, "%s\n", wits_last_error(world));
    exit(EXIT_FAILURE);
}

static void patrol(const wits_context *self) {
    static const wits_vector route[] = {{0, 0}, {4, 0}};
    wits_order_desc order = {sizeof order, WITS_ORDER_FOLLOW, .route = route, .route_count = 2,
                             .loop = true};
    check(self->world, wits_give_order(self->world, self->agent, &order));
}

/* What the sense found arrives as the payload. */
static void chase(const wits_context *self) {
    wits_order_desc order = {sizeof order, WITS_ORDER_SEEK, .target = self->payload.as.agent};
    check(self->world, wits_give_order(self->world, self->agent, &order));
}

static wits_status define_guard(wits_world *world) {
    wits_sense_desc near = {sizeof near, WITS_SENSE_NEAR, .tag = "thief", .range = 5};
    wits_sense_desc gone = {sizeof gone, WITS_SENSE_NO, .operands = &near, .operand_count = 1};
    wits_edge_desc spot = {sizeof spot, .when = &near, .to = "chase"};
    wits_edge_desc lose = {sizeof lose, .when = &gone, .to = "patrol"};
    wits_edge_desc doze = {sizeof doze, .on = "nightfall", .to = "sleep"};
    wits_state_desc states[] = {
        {sizeof *states, "patrol", .enter = patrol, .edges = &spot, .edge_count = 1},
        {sizeof *states, "chase", .enter = chase, .edges = &lose, .edge_count = 1},
        {sizeof *states, .name = "sleep"},
    };
    wits_machine_desc guard = {sizeof guard, "guard", states, 3, .edges = &doze, .edge_count = 1};
    return wits_define_machine(world, &guard);
}

static wits_status release_thief(wits_world *world) {
    wits_body_desc body = WITS_INIT(wits_body_desc);
    body.position = (wits_vector){20, 3};
    body.speed = 6;
    const char *tags[] = {"thief"};
    wits_agent_desc desc = {sizeof desc, .tags = tags, .tag_count = 1, .body = &body};
    wits_id thief;
    check(world, wits_spawn(world, &desc, &thief));
    wits_order_desc run = {sizeof run, WITS_ORDER_MOVE, .point = {-1, 0}};
    return wits_give_order(world, thief, &run);
}

static void print_transition(const wits_transition *change) {
    double seconds = (double)wits_get_ticks(change->world) * wits_get_tick_seconds(change->world);
    printf("%.1f s  %s: %s -> %s\n", seconds, wits_get_name(change->world, change->agent),
           change->from, change->to);
}

int main(void) {
    wits_world_desc desc = WITS_INIT(wits_world_desc);
    desc.on_transition = print_transition;
    wits_world *world;
    char message[256];
    if (wits_create_world(&desc, &world, message, sizeof message) != WITS_OK) {
        fprintf(stderr, "%s\n", message);
        return EXIT_FAILURE;
    }

    wits_agent_desc guard = {sizeof guard, .brain = "guard", .name = "Rolf"};
    check(world, define_guard(world));
    check(world, wits_spawn(world, &guard, NULL));
    check(world, release_thief(world));
    for (int tick = 0; tick < 360; tick++) check(world, wits_step(world));
    check(world, wits_broadcast(world, NULL, "nightfall", NULL));
    wits_destroy_world(world);
    return EXIT_SUCCESS;
}
