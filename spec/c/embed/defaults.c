/* Prints the bodies that WITS_INIT makes. It is compiled as C and as C++. */
#include <stdio.h>
#include <wits/wits.h>

static void spawn_and_print(wits_world *world, const wits_body_desc *given) {
    wits_agent_desc agent = WITS_INIT(wits_agent_desc);
    wits_body_desc got = WITS_INIT(wits_body_desc);
    wits_id id;
    agent.body = given;
    if (wits_spawn(world, &agent, &id) != WITS_OK || wits_get_body(world, id, &got) != WITS_OK)
        return;
    printf("%g %g %g %g %d\n", got.speed, got.radius, got.turn_rate, got.acceleration, got.visible);
}

int main(void) {
    static const wits_body_desc usual = WITS_INIT(wits_body_desc);
    wits_body_desc turret = WITS_INIT(wits_body_desc);
    wits_world *world;
    if (wits_create_world(NULL, &world, NULL, 0) != WITS_OK) return 1;
    turret.speed = 0;
    spawn_and_print(world, &usual);
    spawn_and_print(world, &turret);
    return wits_destroy_world(world) != WITS_OK;
}
