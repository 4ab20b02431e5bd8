/* The rules, and the life of the world: load, tick, save. */
#include <errno.h>
#include <lualib.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "heist.h"

static const float REACH = 1, ALARM_RANGE = 18; /* metres */

void check(const Game *game, wits_status status) {
    if (status != WITS_OK) die("wits", wits_last_error(game->world));
}

wits_vector position_of(const Game *game, wits_id agent) {
    wits_vector place;
    check(game, wits_get_position(game->world, agent, &place));
    return place;
}

static int64_t get_count(const Game *game, const char *field) {
    wits_variant value;
    check(game, wits_lua_get_field(game->world, game->thief, field, &value));
    return value.type == WITS_TYPE_INTEGER ? value.as.integer : 0;
}

static void add_one(const Game *game, const char *field) {
    wits_variant value = {WITS_TYPE_INTEGER, .as.integer = get_count(game, field) + 1};
    check(game, wits_lua_set_field(game->world, game->thief, field, &value));
}

/* Scripts call this as throw_out(agent). */
static int throw_out(lua_State *L) {
    const Game *game = lua_touserdata(L, lua_upvalueindex(1));
    luaL_argexpected(L, wits_lua_to_agent(L, game->world, 1) == game->thief, 1, "the thief");
    add_one(game, "arrests");
    teleport(game, game->thief, door_farthest_from(position_of(game, game->thief)));
    return 0;
}

static void take_gem_if_near(const Game *game) {
    wits_vector here = position_of(game, game->thief);
    wits_id gem;
    check(game, wits_nearest(game->world, here, "gem", REACH, 0, &gem));
    if (!gem) return;
    add_one(game, "gems");
    check(game, wits_fire(game->world, gem, "taken", NULL));
    check(game, wits_make_noise(game->world, here, ALARM_RANGE, game->thief, 0.5));
}

static void report_fault(const wits_fault *fault) {
    (void)fprintf(stderr, "%s\n%s\n", fault->message, fault->traceback);
}

static void *read_save(const char *path, size_t *size) {
    struct stat about;
    FILE *file = fopen(path, "rb");
    void *bytes = file && stat(path, &about) == 0 ? malloc((size_t)about.st_size + 1) : NULL;
    if (!bytes) die(path, strerror(errno));
    *size = fread(bytes, 1, (size_t)about.st_size, file);
    (void)fclose(file);
    return bytes;
}

static void load_world(Game *game, const Options *options) {
    static const luaL_Reg FUNCTIONS[] = {{"throw_out", throw_out}, {NULL, NULL}};
    wits_scene_desc scene = WITS_INIT(wits_scene_desc);
    scene.path = "ai";
    scene.read = read_asset;
    scene.globals = FUNCTIONS;
    scene.user = game;
    scene.on_fault = report_fault;
    scene.seed = options->seed;
    scene.record = options->record;
    void *saved = options->load ? read_save(options->load, &scene.saved_size) : NULL;
    scene.saved = saved;

    char message[1024];
    if (wits_lua_load(game->L, &scene, &game->world, message, sizeof message) != WITS_OK)
        die("wits", message);
    free(saved);
}

/* All that lasts is kept on agents, so a loaded game is rebuilt just as a new one is built. */
void start_game(Game *game, const Options *options) {
    *game = (Game){.L = luaL_newstate(), .space = cpSpaceNew()};
    luaL_openlibs(game->L);
    load_world(game, options);
    game->thief = wits_find(game->world, "thief");
    game->gem = wits_find(game->world, "gem");
    build_walls(game->space);
    if (!options->load) share_walls(game); /* a save has them */

    wits_id actors[MOST_ACTORS];
    size_t count;
    check(game, wits_list_agents(game->world, "actor", actors, MOST_ACTORS, &count));
    if (count > MOST_ACTORS) die("the scene", "it has too many actors");
    for (size_t i = 0; i < count; i++) add_actor(game, actors[i]);
}

void run_tick(Game *game) {
    play(game);
    move_actors(game);
    take_gem_if_near(game);
    check(game, wits_step(game->world));
}

/* The old save stays until the new one is whole. */
void save_game(const Game *game, const char *path) {
    const void *bytes;
    size_t size;
    check(game, wits_save_world(game->world, &bytes, &size));
    char draft[FILENAME_MAX];
    (void)snprintf(draft, sizeof draft, "%s.new", path);
    FILE *file = fopen(draft, "wb");
    if (!file || fwrite(bytes, 1, size, file) != size || fclose(file) || rename(draft, path))
        die(path, strerror(errno));
}

void end_game(Game *game) {
    printf("tick %lld: %lld gems, %lld arrests\n", (long long)wits_get_ticks(game->world),
           (long long)get_count(game, "gems"), (long long)get_count(game, "arrests"));
    wits_destroy_world(game->world); /* which completes the recording */
    lua_close(game->L);
    free_physics(game);
}
