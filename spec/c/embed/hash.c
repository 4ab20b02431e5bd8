/* hash SCENE TICKS runs a scene as an engine would, and prints its hash. It is both C and C++. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#ifdef __cplusplus
#include <lua.hpp>
#else
#include <lauxlib.h>
#include <lualib.h>
#endif
#include <wits/lua.h>

static void count(const wits_transition *transition) {
    ++*(long *)transition->user;
}

int main(int argc, char **argv) {
    if (argc != 3) return EXIT_FAILURE;
    lua_State *L = luaL_newstate();
    luaL_openlibs(L);
    long transitions = 0;
    wits_scene_desc scene = WITS_INIT(wits_scene_desc);
    scene.path = argv[1];
    scene.on_transition = count;
    scene.user = &transitions;
    wits_world *world;
    char message[512];
    uint64_t hash = 0;
    wits_status status = wits_lua_load(L, &scene, &world, message, sizeof message);
    for (long left = strtol(argv[2], NULL, 10); left > 0 && !status; left--)
        status = wits_step(world);
    if (!status) status = wits_get_hash(world, &hash);
    if (status) fprintf(stderr, "%s\n", world ? wits_last_error(world) : message);
    else printf("%016" PRIx64 " %ld\n", hash, transitions);
    lua_close(L);
    return status ? EXIT_FAILURE : EXIT_SUCCESS;
}
