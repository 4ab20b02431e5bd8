/* wits.pick: decodes its options, and puts the core's candidates to `filter` and `score`. */
#include "core/world/pick.h"

#include "lua/bind/handles.h"
#include "lua/bind/methods.h"

/* The stack of `pick`: its arguments, and then the value of each option. */
enum { AGENT = 1, OPTIONS, NOTES };
enum { TAG = NOTES + 1, RANGE, HIDDEN_FROM, VISIBLE_FROM, AROUND, MIN, MAX, FILTER, SCORE };
static const char *const KEYS[] = {"tag", "range", "hidden_from", "visible_from", "around",
                                   "min", "max",   "filter",      "score",        NULL};

enum { MOST_NOTES = 4096 };

static const char *const OBJECTIONS[] = {
    [WITS_PICK_GONE] = "gone",        [WITS_PICK_TOO_NEAR] = "min",
    [WITS_PICK_TOO_FAR] = "max",      [WITS_PICK_CLAIMED] = "claimed",
    [WITS_PICK_SEEN] = "hidden_from", [WITS_PICK_UNSEEN] = "visible_from"};

static double optional_extent(lua_State *L, int index, const char *what, double otherwise) {
    return lua_isnil(L, index) ? otherwise : wits_check_number(L, index, what, &WITS_EXTENT);
}

static wits_target check_target(lua_State *L, const wits_binding *binding, int index,
                                const char *what) {
    if (wits_is_a(L, index, "wits.agent")) return wits_check_target(L, binding, &index);
    if (!lua_istable(L, index)) wits_raise_wrong(L, index, what, "an agent or a point");
    return (wits_target){.point = wits_check_point(L, index, what)};
}

static wits_optional_point optional_viewpoint(lua_State *L, const wits_binding *binding, int index,
                                              const char *what) {
    if (lua_isnil(L, index)) return (wits_optional_point){0};
    wits_target target = check_target(L, binding, index, what);
    if (target.agent.id) target.point = wits_world_viewpoint(binding->world, target.agent.slot);
    return (wits_optional_point){target.point, true};
}

static wits_vector check_around(lua_State *L, const wits_binding *binding) {
    wits_target target =
        check_target(L, binding, lua_isnil(L, AROUND) ? AGENT : AROUND, "pick: around");
    return target.agent.id ? wits_space_position(&binding->world->space, target.agent.slot)
                           : target.point;
}

static wits_pick_query check_query(lua_State *L, wits_binding *binding) {
    wits_check_table(L, OPTIONS, "pick: options");
    wits_check_options(L, OPTIONS, KEYS);
    for (const char *const *key = KEYS; *key; key++) lua_getfield(L, OPTIONS, *key);
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    if (lua_isnil(L, TAG) && lua_isnil(L, RANGE))
        wits_raise(L, "pick needs a tag to choose among agents, or a range to choose among cells");
    if (!lua_isnil(L, FILTER)) wits_check_callable(L, FILTER, "pick: filter");
    if (!lua_isnil(L, SCORE)) wits_check_callable(L, SCORE, "pick: score");

    wits_pick_query query = {.scored = !lua_isnil(L, SCORE), .thorough = !lua_isnil(L, NOTES)};
    query.range = optional_extent(L, RANGE, "pick: range", INFINITY);
    query.min = optional_extent(L, MIN, "pick: min", 0);
    query.max = optional_extent(L, MAX, "pick: max", INFINITY);
    query.hidden_from = optional_viewpoint(L, binding, HIDDEN_FROM, "pick: hidden_from");
    query.visible_from = optional_viewpoint(L, binding, VISIBLE_FROM, "pick: visible_from");
    query.around = check_around(L, binding);
    query.tag = wits_optional_tag(L, binding, TAG);
    query.agent = wits_world_handle(binding->world, wits_check_agent(L, binding, AGENT));
    wits_error error;
    if (!wits_check_pick(binding->world, &query, &error)) wits_raise_error(L, &error, 0);
    return query;
}

static int collect(lua_State *L) {
    wits_pick_release(luaL_checkudata(L, 1, "wits.pick"));
    return 0;
}

/* The collector owns the pick, since a script's error may jump over its release. */
static wits_pick *push_pick(lua_State *L) {
    wits_pick *pick = lua_newuserdatauv(L, sizeof *pick, 0);
    *pick = (wits_pick){0};
    if (luaL_newmetatable(L, "wits.pick")) {
        lua_pushcfunction(L, collect);
        lua_pushvalue(L, -1);
        lua_setfield(L, -3, "__gc");
        lua_setfield(L, -2, "__close");
    }
    lua_setmetatable(L, -2);
    lua_toclose(L, -1);
    return pick;
}

static void push_candidate(lua_State *L, const wits_candidate *candidate) {
    if (candidate->agent.id) wits_push_agent(L, candidate->agent.slot);
    else wits_push_point(L, candidate->point);
}

/* Leaves the result on the stack. The candidate is on top of it. */
static void call_script(lua_State *L, int script, const wits_candidate *candidate) {
    lua_pushvalue(L, script);
    lua_pushvalue(L, -2);
    lua_pushvalue(L, AGENT);
    if (script == SCORE) lua_pushnumber(L, candidate->cost);
    lua_call(L, script == SCORE ? 3 : 2, 1);
}

static bool passes_filter(lua_State *L, const wits_candidate *candidate) {
    if (lua_isnil(L, FILTER)) return true;
    call_script(L, FILTER, candidate);
    bool passes = lua_toboolean(L, -1);
    lua_pop(L, 1);
    return passes;
}

static double score_of(lua_State *L, const wits_candidate *candidate) {
    static const wits_range ANY = {-INFINITY, INFINITY, "a number"};
    if (lua_isnil(L, SCORE)) return 0;
    call_script(L, SCORE, candidate);
    double score = wits_check_number(L, -1, "pick: the result of score", &ANY);
    lua_pop(L, 1);
    return score;
}

/* Gives what ruled the candidate out, or else NULL and sets its score. */
static const char *ask_scripts(lua_State *L, wits_binding *binding, wits_pick *pick,
                               wits_candidate *candidate) {
    const wits_world *world = binding->world;
    const char *objection = NULL;
    push_candidate(L, candidate);
    if (!passes_filter(L, candidate)) objection = "filter";
    else if (!wits_world_has(world, pick->query.agent) ||
             (candidate->agent.id && !wits_world_has(world, candidate->agent)))
        objection = OBJECTIONS[WITS_PICK_GONE];
    else candidate->score = score_of(L, candidate);
    lua_pop(L, 1);
    /* If the scripts left nobody with the tag, its number may have gone to another. */
    pick->query.tag = wits_optional_tag(L, binding, TAG);
    return objection;
}

static bool wants_notes(lua_State *L) {
    return !lua_isnil(L, NOTES) && lua_rawlen(L, NOTES) < MOST_NOTES;
}

static void push_note(lua_State *L, const wits_candidate *candidate, const char *objection) {
    wits_push_point(L, candidate->point);
    wits_put_number(L, "cost", candidate->cost);
    if (candidate->agent.id) wits_put_integer(L, "id", candidate->agent.id);
    if (objection) wits_put_string(L, "objection", objection);
    else if (!lua_isnil(L, SCORE)) wits_put_number(L, "score", candidate->score);
}

static void add_note(lua_State *L, const wits_candidate *candidate, const char *objection) {
    push_note(L, candidate, objection);
    lua_rawseti(L, NOTES, (lua_Integer)lua_rawlen(L, NOTES) + 1);
}

static const wits_candidate *choose(lua_State *L, wits_binding *binding, wits_pick *pick) {
    wits_world *world = binding->world;
    for (wits_candidate candidate; wits_pick_next(pick, world, &candidate);) {
        const char *objection = OBJECTIONS[candidate.objection];
        if (!objection) objection = ask_scripts(L, binding, pick, &candidate);
        if (wants_notes(L)) add_note(L, &candidate, objection);
        if (objection) continue;
        wits_pick_accept(pick, candidate);
        if (!pick->query.scored && wits_pick_best(pick, world)) break;
    }
    if (pick->out_of_memory) wits_raise_no_memory(L);
    return wits_pick_best(pick, world);
}

/* Watching must not change the run, so no script is asked about the candidates that are left. */
static void finish_notes(lua_State *L, wits_world *world, wits_pick *pick,
                         const wits_candidate *best) {
    for (wits_candidate candidate; wants_notes(L) && wits_pick_next(pick, world, &candidate);)
        add_note(L, &candidate, OBJECTIONS[candidate.objection]);
    lua_pushvalue(L, NOTES);
    wits_put_number(L, "cell", world->level->cell);
    wits_put_boolean(L, "cut", !wants_notes(L));
    if (best) push_note(L, best, NULL);
    else lua_pushnil(L);
    lua_setfield(L, -2, "best");
}

/* pick(agent, options [, notes]) also lists in `notes` what became of each candidate. */
static int pick(lua_State *L) {
    wits_binding *binding = wits_binding_of(L);
    lua_settop(L, NOTES);
    wits_pick_query query = check_query(L, binding);
    wits_pick *state = push_pick(L);
    wits_pick_start(state, binding->world, &query);
    const wits_candidate *best = choose(L, binding, state);
    if (!lua_isnil(L, NOTES)) finish_notes(L, binding->world, state, best);
    if (!best) {
        lua_pushnil(L);
        return 1;
    }
    push_candidate(L, best);
    lua_pushnumber(L, best->cost);
    return 2;
}

const luaL_Reg WITS_PICK_FUNCTIONS[] = {{"pick", pick}, {NULL, NULL}};
