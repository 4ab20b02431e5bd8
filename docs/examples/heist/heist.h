/* A thief robs a museum, and five guards try to stop her. Chipmunk moves them, PhysicsFS serves the
 * scripts, and wits runs the guards' brains. The game draws nothing: `wits replay --follow` is its
 * window. */
#ifndef HEIST_H
#define HEIST_H

#include <chipmunk/chipmunk.h>
#include <lauxlib.h>
#include <wits/lua.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

enum { MOST_ACTORS = 16, TICKS_PER_SECOND = 60 };

typedef struct Options {
    const char *data, *load, *save, *record;
    uint64_t seed;
    long seconds;
    bool fast;
} Options;

/* One who has both an agent and a physical body. */
typedef struct Actor {
    wits_id agent;
    cpBody *body;
    cpBody *motor; /* the body is dragged towards this one's velocity */
} Actor;

typedef struct Game {
    lua_State *L;
    wits_world *world;
    cpSpace *space;
    Actor actors[MOST_ACTORS];
    size_t actor_count;
    wits_id thief, gem;
} Game;

static inline cpVect to_chipmunk(wits_vector v) {
    return cpv(v.x, v.y);
}

static inline wits_vector to_wits(cpVect v) {
    return (wits_vector){(float)v.x, (float)v.y};
}

/* main.c */
_Noreturn void die(const char *subject, const char *reason);

/* archive.c */
void open_archive(const char *path);
const void *read_asset(void *user, const char *path, size_t *size);
void close_archive(void);

/* game.c */
void check(const Game *game, wits_status status);
wits_vector position_of(const Game *game, wits_id agent);
void start_game(Game *game, const Options *options);
void run_tick(Game *game);
void save_game(const Game *game, const char *path);
void end_game(Game *game);

/* museum.c */
wits_vector door_farthest_from(wits_vector place);
void build_walls(cpSpace *space);
void share_walls(const Game *game);

/* physics.c */
void add_actor(Game *game, wits_id agent);
void move_actors(Game *game);
void teleport(const Game *game, wits_id agent, wits_vector place);
void free_physics(Game *game);

/* player.c */
void play(const Game *game);

/* progress.c */
bool guards_make_progress(const Game *game);

#endif
