/* Describes a moment of play as a set of features, for `wits explore`, which plays on from moments
 * that have a new one. The product of all agents' states would make every moment new, so a feature
 * joins just one thing, its group, with one place. app/explore/archive.lua keeps them. */
#include <math.h>

#include "core/base/hash.h"
#include "core/brain/debug_view.h"
#include "lua/bind/handles.h"
#include "lua/bind/methods.h"

enum { MET = 1, USUAL, PLAYERS, ROOTS, NOVELTY, CELL }; /* the arguments */

enum {
    FEW = 32,         /* up to this many agents are told apart; a crowd's go by their machines */
    MOST_FIELDS = 64, /* a larger table is described by its size alone */
    MOST_FACTS = 128,
    MOST_PLAYERS = 4,
    EXACT = 12, /* larger whole numbers are told apart by their magnitude alone */
    RECENT = 256
};

typedef enum feature_kind {
    PLACE,     /* where a player is */
    MILESTONE, /* the scene's `novelty` */
    PROGRESS,  /* all flags together, with the walls and who has gone */
    FACT,      /* one field's value */
    STATE,     /* one state that somebody is in, or an action of its tree */
    MIXTURE,   /* all states together */
    DURATION,  /* how long a state has lasted, in the place of a place */
    ENCOUNTER, /* who is next to a player, and on which side */
    ROAMING    /* where somebody else is */
} feature_kind;

static const char *const KIND_NAMES[] = {
    [PLACE] = "place",       [MILESTONE] = "milestone", [PROGRESS] = "progress",
    [FACT] = "fact",         [STATE] = "state",         [MIXTURE] = "mixture",
    [DURATION] = "duration", [ENCOUNTER] = "encounter", [ROAMING] = "roaming"};

typedef struct survey {
    lua_State *L;
    const wits_world *world;
    bool is_first, is_crowd;
    double cell;
    uint32_t players[MOST_PLAYERS], player_count; /* slots */
    uint64_t progress, mixture;
    uint64_t facts[MOST_FACTS];
    uint32_t fact_count;
    uint64_t recent[RECENT];      /* spares a crowd most look-ups in MET */
    uint64_t states[RECENT / 64]; /* a crowd's, as a set of bits */
} survey;

/* A feature has 28 bits of its group, 4 of its kind and 32 of its place. */
static void note(const survey *s, feature_kind kind, uint64_t group, uint32_t place) {
    lua_Integer feature = (lua_Integer)(group << 36 | (uint64_t)kind << 32 | place);
    if (lua_rawgeti(s->L, MET, feature) == LUA_TNIL) {
        lua_pushinteger(s->L, (lua_Integer)s->world->steps);
        lua_rawseti(s->L, MET, feature);
    }
    lua_pop(s->L, 1);
}

static uint32_t cell_at(double x, double y, double size) {
    return (uint32_t)(uint16_t)(int64_t)floor(x / size) << 16 | (uint16_t)(int64_t)floor(y / size);
}

static uint32_t cell_of(const survey *s, uint32_t slot, double cells) {
    return cell_at(s->world->space.x[slot], s->world->space.y[slot], cells * s->cell);
}

static void note_at_players(const survey *s, feature_kind kind, uint64_t group, double cells) {
    if (s->player_count == 0) note(s, kind, group, 0);
    for (uint32_t i = 0; i < s->player_count; i++)
        note(s, kind, group, cell_of(s, s->players[i], cells));
}

static uint32_t bits_in(uint64_t number) {
    return number ? 64 - (uint32_t)__builtin_clzll(number) : 0;
}

static uint64_t magnitude(lua_Integer number) {
    uint64_t size = number < 0 ? -(uint64_t)number : (uint64_t)number;
    return 2 * (size <= EXACT ? size : EXACT + bits_in(size)) + (number < 0);
}

/* Most facts never change, so those of the first moment count only once. */
static void add_fact(survey *s, uint64_t fact) {
    if (s->is_first) {
        lua_pushboolean(s->L, true);
        lua_rawseti(s->L, USUAL, (lua_Integer)fact);
        note(s, FACT, fact, 0);
        return;
    }
    bool is_usual = lua_rawgeti(s->L, USUAL, (lua_Integer)fact) != LUA_TNIL;
    lua_pop(s->L, 1);
    if (!is_usual && s->fact_count++ < MOST_FACTS) s->facts[s->fact_count - 1] = fact;
}

static uint64_t hash_text(lua_State *L, int index, uint64_t hash) {
    size_t length;
    const char *text = lua_tolstring(L, index, &length);
    return wits_hash_bytes(hash, text, length < MOST_FIELDS ? length : MOST_FIELDS);
}

/* Counts no further than is needed to tell that it has too many. */
static int count_fields(lua_State *L, int table) {
    int count = 0;
    for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1)) {
        if (++count <= MOST_FIELDS) continue;
        lua_pop(L, 2);
        break;
    }
    return count;
}

static void describe_value(survey *s, uint64_t path, int depth, bool is_progress);

static void describe_fields(survey *s, uint64_t path, int depth, bool is_progress) {
    lua_State *L = s->L;
    int table = lua_gettop(L);
    if (count_fields(L, table) > MOST_FIELDS) return;
    for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1)) {
        if (lua_type(L, -2) == LUA_TSTRING)
            describe_value(s, hash_text(L, -2, path), depth - 1, is_progress);
        else if (lua_isinteger(L, -2) && lua_type(L, -1) != LUA_TTABLE)
            describe_value(s, wits_hash(path, magnitude(lua_tointeger(L, -2))), 0, is_progress);
    }
}

/* Describes the top of the stack. Fractions are left out: they are mostly clocks and positions. */
static void describe_value(survey *s, uint64_t path, int depth, bool is_progress) {
    lua_State *L = s->L;
    int type = lua_type(L, -1);
    if (type == LUA_TBOOLEAN) {
        add_fact(s, wits_hash(path, (uint64_t)lua_toboolean(L, -1)));
        if (is_progress && lua_toboolean(L, -1)) s->progress += path;
    } else if (type == LUA_TSTRING) {
        add_fact(s, hash_text(L, -1, path));
    } else if (lua_isinteger(L, -1)) {
        add_fact(s, wits_hash(path, magnitude(lua_tointeger(L, -1))));
    } else if (type == LUA_TTABLE) {
        add_fact(s, wits_hash(path, magnitude((lua_Integer)lua_rawlen(L, -1))));
        bool is_agent = wits_find_agent(L, wits_binding_of(L), -1) != WITS_NO_SLOT;
        if (depth > 0 && !is_agent) describe_fields(s, path, depth, is_progress);
    }
}

/* A root is a table, or a function whose variables may hold the game's state. */
static void describe_roots(survey *s) {
    lua_State *L = s->L;
    for (int i = 1; lua_rawgeti(L, ROOTS, i) != LUA_TNIL; i++, lua_pop(L, 1)) {
        uint64_t path = wits_hash(ROOTS, (uint64_t)i);
        if (lua_istable(L, -1)) describe_fields(s, path, 2, i > 1);
        for (int n = 1; lua_isfunction(L, -1); n++, lua_pop(L, 1)) {
            const char *name = lua_getupvalue(L, -1, n);
            if (!name) break;
            describe_value(s, wits_hash(path, (uint64_t)n), strcmp(name, "_ENV") != 0, true);
        }
    }
    lua_pop(L, 1);
}

static void describe_encounter(const survey *s, uint32_t slot, uint64_t who) {
    const wits_space *space = &s->world->space;
    for (uint32_t i = 0; i < s->player_count; i++) {
        double dx = space->x[slot] - space->x[s->players[i]];
        double dy = space->y[slot] - space->y[s->players[i]];
        if (fabs(dx) < s->cell && fabs(dy) < s->cell)
            note(s, ENCOUNTER, who, cell_at(dx, dy, s->cell / 2));
    }
}

/* Returns a hash of the mind's states. */
static uint64_t describe_mind(survey *s, const wits_mind *mind, uint64_t who) {
    uint64_t states = 0;
    wits_visit visit;
    for (uint32_t cursor = 0; wits_mind_next_visit(mind, &cursor, &visit);) {
        if (visit.state == WITS_ROOT) continue;
        uint64_t state = wits_hash(who, (uint64_t)visit.state << 1 | visit.suspended);
        uint32_t duration = bits_in((uint64_t)visit.ticks / 32);
        uint64_t *recent = &s->recent[(state + duration) % RECENT];
        states += state;
        for (uint32_t node = 0; !s->is_crowd && wits_mind_next_action(mind, &visit, &node);)
            note_at_players(s, STATE, wits_hash(state, node), 4);
        if (*recent == state + duration) continue;
        *recent = state + duration;
        s->states[state % RECENT / 64] |= UINT64_C(1) << state % 64;
        note_at_players(s, STATE, state, 2);
        note(s, DURATION, state, duration);
    }
    return states;
}

static bool is_player(const survey *s, uint32_t slot) {
    for (uint32_t i = 0; i < s->player_count; i++)
        if (s->players[i] == slot) return true;
    return false;
}

/* An agent goes by its rank, since ids would make every respawn look new. */
static void describe_agent(survey *s, uint32_t slot, uint32_t rank) {
    const wits_mind *mind = wits_world_mind(s->world, slot);
    bool plays = is_player(s, slot);
    uint64_t who = (uint64_t)(mind ? wits_mind_machine(mind)->index + 1 : 0) << 40;
    if (!s->is_crowd) who |= (uint64_t)(rank + 1) << 20;
    uint64_t doing = who + (mind ? describe_mind(s, mind, who) : 0);
    if (!plays) describe_encounter(s, slot, wits_hash(doing, 0));
    if (s->is_crowd && !plays) return;
    s->mixture += doing;
    if (!plays) note(s, ROAMING, wits_hash(doing, 0), cell_of(s, slot, 2));
    wits_push_agent(s->L, slot);
    describe_fields(s, who, plays ? 2 : 1, plays);
    lua_pop(s->L, 1);
}

/* One of the first agents that has gone may be a key that was picked up. */
static void describe_agents(survey *s) {
    const wits_world *world = s->world;
    uint32_t rank = 0, present = 0;
    for (uint32_t i = 0; i < world->roster.count; i++) {
        wits_handle agent = world->roster.items[i];
        if (!wits_world_has(world, agent)) continue;
        if (agent.id <= FEW) present |= 1U << (agent.id - 1);
        describe_agent(s, agent.slot, rank++);
    }
    add_fact(s, wits_hash(PLAYERS, magnitude(rank)));
    if (s->is_crowd) return;
    for (uint32_t id = 1; id <= FEW && id <= world->last_id; id++)
        if (!(present >> (id - 1) & 1)) add_fact(s, wits_hash(MET, id));
    s->progress += wits_hash(MET, present);
}

/* A number counts as it is, however large: the author has chosen it. */
static uint64_t hash_novelty(lua_State *L) {
    if (lua_type(L, NOVELTY) == LUA_TNUMBER) return wits_hash_number(1, lua_tonumber(L, NOVELTY));
    size_t length;
    const char *text = lua_tolstring(L, NOVELTY, &length);
    return text ? wits_hash_bytes(2, text, length) : 0;
}

/* note_features(met, usual, players, roots, novelty, cell) gives each feature that `met` lacks the
 * present step. The first call fills `usual`. The first root is left out of PROGRESS. */
static int note_features(lua_State *L) {
    const wits_binding *binding = wits_binding_of(L);
    for (int i = MET; i <= ROOTS; i++) luaL_checktype(L, i, LUA_TTABLE);
    survey s = {.L = L, .world = binding->world, .cell = luaL_checknumber(L, CELL)};
    s.is_first = s.world->steps == 0;
    s.is_crowd = wits_world_population(s.world) > FEW;
    while (s.player_count < MOST_PLAYERS && lua_rawgeti(L, PLAYERS, s.player_count + 1))
        s.players[s.player_count++] = wits_check_agent(L, binding, lua_gettop(L));
    lua_settop(L, CELL);

    uint64_t novelty = hash_novelty(L);
    s.progress = wits_level_hash(s.world->level, novelty);
    describe_roots(&s);
    describe_agents(&s);
    for (size_t i = 0; s.is_crowd && i < WITS_COUNT(s.states); i++)
        s.mixture = wits_hash(s.mixture, s.states[i]);

    /* With too many, which ones were kept would depend on the order of lua_next. */
    for (uint32_t i = 0; s.fact_count <= MOST_FACTS && i < s.fact_count; i++)
        note_at_players(&s, FACT, s.facts[i], 2);
    if (s.player_count) note_at_players(&s, PLACE, 0, 1);
    if (novelty) note_at_players(&s, MILESTONE, novelty, 1);
    note_at_players(&s, PROGRESS, wits_hash(s.progress, 0), 1);
    note_at_players(&s, MIXTURE, wits_hash(s.mixture, 0), 8);
    return 0;
}

const luaL_Reg WITS_SITUATION_FUNCTIONS[] = {{"note_features", note_features}, {NULL, NULL}};

/* split_feature(feature) gives its kind, its group, and the column and row of its place. */
static int split_feature(lua_State *L) {
    uint64_t feature = (uint64_t)luaL_checkinteger(L, 1), kind = feature >> 32 & 15;
    luaL_argcheck(L, kind < WITS_COUNT(KIND_NAMES), 1, "not a feature");
    lua_pushstring(L, KIND_NAMES[kind]);
    lua_pushinteger(L, (lua_Integer)(feature >> 32));
    lua_pushinteger(L, (int16_t)(feature >> 16));
    lua_pushinteger(L, (int16_t)feature);
    return 4;
}

void wits_put_features(lua_State *L) {
    lua_pushcfunction(L, split_feature);
    lua_setfield(L, -2, "split_feature");
    wits_put_integer(L, "most_players", MOST_PLAYERS);
}
