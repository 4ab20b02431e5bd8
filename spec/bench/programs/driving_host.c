/* driving_host SCENE GUARDS TICKS [RECORDING]: an engine in C that moves every body itself. It
 * prints its processor time and the world's hash as JSON. driving_host.lua does the same in Lua. */
#include <lauxlib.h>
#include <lualib.h>
#include <stdlib.h>
#include <time.h>

#include "wits/lua.h"

enum { MOST_AGENTS = 1 << 17 };

static wits_world *world;
static wits_id agents[MOST_AGENTS];
static wits_vector positions[MOST_AGENTS], velocities[MOST_AGENTS];
static size_t count;

static void check(bool ok, const char *message) {
    if (ok) return;
    (void)fprintf(stderr, "%s\n", message ? message : wits_last_error(world));
    exit(EXIT_FAILURE);
}

static void take_over(void) {
    check(wits_list_agents(world, NULL, agents, MOST_AGENTS, &count) == WITS_OK, NULL);
    check(count <= MOST_AGENTS, "too many agents");
    for (size_t i = 0; i < count; i++) {
        wits_body_desc body = WITS_INIT(wits_body_desc);
        check(wits_get_body(world, agents[i], &body) == WITS_OK, NULL);
        body.driven = true;
        check(wits_set_body(world, agents[i], &body) == WITS_OK, NULL);
        positions[i] = body.position;
    }
}

static void tick(float dt) {
    check(wits_set_positions(world, agents, positions, count) == WITS_OK &&
              wits_step(world) == WITS_OK &&
              wits_get_velocities(world, agents, velocities, count) == WITS_OK,
          NULL);
    for (size_t i = 0; i < count; i++) {
        positions[i].x += velocities[i].x * dt;
        positions[i].y += velocities[i].y * dt;
    }
}

int main(int argc, char **argv) {
    check(argc >= 4, "usage: driving_host SCENE GUARDS TICKS [RECORDING]");
    lua_State *L = luaL_newstate();
    luaL_openlibs(L);
    wits_field guards = {"guards", {WITS_TYPE_INTEGER, .as.integer = strtol(argv[2], NULL, 10)}};
    wits_scene_desc scene = {sizeof scene, argv[1], .params = &guards, .param_count = 1,
                             .record = argv[4]};
    char message[1024];
    check(wits_lua_load(L, &scene, &world, message, sizeof message) == WITS_OK, message);
    take_over();

    clock_t start = clock();
    for (long left = strtol(argv[3], NULL, 10); left > 0; left--)
        tick((float)wits_get_tick_seconds(world));
    double seconds = (double)(clock() - start) / CLOCKS_PER_SEC;

    uint64_t hash;
    check(wits_get_hash(world, &hash) == WITS_OK, NULL);
    printf("{\"seconds\":%g,\"bodies\":%zu,\"hash\":\"%016llx\"}\n", seconds, count,
           (unsigned long long)hash);
    wits_destroy_world(world);
    lua_close(L);
}
