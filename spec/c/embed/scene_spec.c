/* A scene in the Lua state of an engine, which has no Lua file of wits on any path. */
#include "../api/stage.h"

#include <lauxlib.h>
#include <lualib.h>
#include <signal.h>
#include <unistd.h>

#include "wits/lua.h"

#define SCENE(...) (&DESC(wits_scene_desc, .path = path, .globals = FUNCTIONS, __VA_ARGS__))
#define FIELD(name, kind, ...)                                                                     \
    {                                                                                              \
        name, {                                                                                    \
            WITS_TYPE_##kind, .as = { __VA_ARGS__ }                                                \
        }                                                                                          \
    }

static char folder[] = "/tmp/wits-scene-XXXXXX", path[64], message[1024];
static wits_world *world;
static heap memory;

static const char GUARD[] =
    "local m = require('wits').machine('guard', { on = { go = 'b' } })\n"
    "m:state('a', { exit = function(self, to) if not to then say('bye') end end })\n"
    "m:state('b', { enter = function(self, payload) %s end })\n"
    "return { params = { n = 1, word = 'hi' }, %s }\n";

static void write_scene(const char *enter, const char *keys) {
    FILE *file = fopen(path, "w");
    fprintf(file, GUARD, enter, keys);
    fclose(file);
}

static int say(lua_State *L) {
    for (int i = 1; i <= lua_gettop(L); i++, lua_pop(L, 1)) note("%s ", luaL_tolstring(L, i, NULL));
    return 0;
}

static int meddle(lua_State *L) {
    assert_ptr_equal(wits_lua_to_world(L, 1), world);
    REFUSED(wits_step(world), WITS_IN_CALLBACK, "wits_step");
    REFUSED(wits_lua_reload(world, NULL), WITS_IN_CALLBACK, "wits_lua_reload");
    REFUSED(wits_destroy_world(world), WITS_IN_CALLBACK, "wits_destroy_world");
    note("%s %u ", (char *)lua_touserdata(L, lua_upvalueindex(1)), wits_lua_to_agent(L, world, 1));
    OK(wits_lua_push_agent(L, world, spawn(world, AGENT(.brain = "guard", .name = "child"))));
    return 1;
}

static const luaL_Reg FUNCTIONS[] = {{"say", say}, {"meddle", meddle}, {NULL, NULL}};

static void evaluate(lua_State *L, const char *code) {
    if (luaL_dostring(L, code)) fail_msg("%s", lua_tostring(L, -1));
}

static int open_state(void **state) {
    diary[0] = '\0';
    memory = (heap){0};
    lua_State *L = *state = lua_newstate(resize, &memory);
    luaL_openlibs(L);
    evaluate(L, "package.path, package.cpath = '', ''");
    return 0;
}

/* Every test leaves the stack empty, and its worlds to lua_close. */
static int close_state(void **state) {
    int left = lua_gettop(*state);
    lua_close(*state);
    return left || memory.bytes;
}

static void load(lua_State *L, const wits_scene_desc *desc) {
    if (wits_lua_load(L, desc, &world, message, sizeof message)) fail_msg("%s", message);
}

static bool signal_is_taken(void) {
    struct sigaction action;
    sigaction(SIGVTALRM, NULL, &action);
    return action.sa_handler != SIG_DFL;
}

static void takes_the_signal_only_for_a_time_limit(void **state) {
    write_scene("while payload do end", "");
    load(*state, SCENE(.time_limit = INFINITY));
    OK(wits_fire(world, spawn(world, AGENT(.brain = "guard")), "go", NULL));
    OK(wits_lua_reload(world, NULL));
    assert_false(signal_is_taken());
    load(*state, SCENE(.time_limit = 0.25));
    REFUSED(wits_fire(world, spawn(world, AGENT(.brain = "guard")), "go", VARIANT(BOOLEAN, true)),
            WITS_FAULT, "main.lua:3: script ran too long");
    assert_true(signal_is_taken());
}

static void loads_with_the_engines_options(void **state) {
    lua_State *L = *state;
    write_scene("",
                "setup = function(w) say(w.params.n, w.params.word, extra, w:random(1000)) end");
    load(L, SCENE(.skip_setup = true));
    ASSERT_DIARY("");
    evaluate(L,
             "return { tick = 0.5, params = { n = 5, word = 'ho' }, globals = { extra = 'x' } }");
    load(L, SCENE(.options = -1, .seed = 7,
                  LIST(wits_field, params, param_count, FIELD("n", INTEGER, .integer = 9))));
    assert_true(wits_get_tick_seconds(world) == 0.5);
    evaluate(L, "return '9 ho x ' .. require('wits').world { seed = 7 }:random(1000) .. ' '");
    ASSERT_DIARY(lua_tostring(L, -1));
    lua_pop(L, 2);
}

static void assert_no_scene(lua_State *L, const wits_scene_desc *desc, wits_status status,
                            const char *part) {
    assert_int_equal(wits_lua_load(L, desc, &world, message, sizeof message), status);
    assert_null(world);
    ASSERT_HAS(message, part);
}

static void says_why_a_scene_does_not_load(void **state) {
    lua_State *L = *state, *bare = luaL_newstate();
    write_scene("?", "");
    assert_no_scene(L, SCENE(), WITS_LUA_ERROR, "main.lua:3: unexpected symbol");
    write_scene("", "setup = function() error('no') end");
    assert_no_scene(L, SCENE(), WITS_LUA_ERROR, "main.lua:4: no");
    assert_no_scene(L, SCENE(.params = &(wits_field)FIELD("wrod", STRING, .string = "x"), 1),
                    WITS_LUA_ERROR, "did you mean 'word'");
    assert_no_scene(L, SCENE(.params = &(wits_field)FIELD("n", AGENT, .agent = 1), 1), WITS_INVALID,
                    "cannot be an agent");
    assert_no_scene(L, &DESC(wits_scene_desc, .path = "nowhere"), WITS_LUA_ERROR, "cannot read");
    assert_no_scene(L, SCENE(.options = 3), WITS_INVALID, "options");
    assert_no_scene(L, SCENE(.time_limit = NAN), WITS_INVALID, "time_limit");
    assert_no_scene(L, NULL, WITS_INVALID, "wits_scene_desc is NULL");
    assert_no_scene(L, &(wits_scene_desc){sizeof(void *), .path = path}, WITS_INVALID, "sizeof(");
    assert_no_scene(NULL, SCENE(), WITS_INVALID, "L is NULL");
    assert_no_scene(bare, SCENE(), WITS_INVALID, "standard libraries");
    luaL_openlibs(bare);
    evaluate(bare, "package.loaded['wits.core'] = {}");
    assert_no_scene(bare, SCENE(), WITS_INVALID, "another copy");
    lua_close(bare);
}

static void spawns_with_a_scenes_brain_and_passes_payloads(void **state) {
    write_scene("say(self.hp, self:get('color'), self:has_tag('t'), type(payload) == 'table' and "
                "(payload.x or payload.name) or type(payload) == 'userdata' or payload)",
                "");
    load(*state, SCENE());
    wits_body_desc body = WITS_BODY_INIT;
    body.color = 0xff0000ff;
    wits_id agent =
        spawn(world, AGENT(.brain = "guard", .state = "b", .name = "Åsa", TAGS("t"), .body = &body,
                           .data = &body, .fields = &(wits_field)FIELD("hp", INTEGER, .integer = 3),
                           .field_count = 1));
    ASSERT_DIARY("3 #ff0000 true nil ");
    assert_int_equal(wits_find(world, "Åsa"), agent);
    assert_string_equal(wits_get_name(world, agent), "Åsa");
    assert_ptr_equal(wits_get_data(world, agent), &body);
    OK(wits_set_tag(world, agent, "t", false));
    OK(wits_fire(world, agent, "go", VARIANT(AGENT, .agent = agent)));
    OK(wits_switch(world, agent, "b", VARIANT(POINT, .point = {2, 3})));
    OK(wits_broadcast(world, NULL, "go", VARIANT(NUMBER, .number = 0.5)));
    OK(wits_fire_after(world, agent, 0, "go", VARIANT(POINTER, .pointer = &body)));
    run(world, 1);
    ASSERT_DIARY(
        "3 #ff0000 false Åsa 3 #ff0000 false 2.0 3 #ff0000 false 0.5 3 #ff0000 false true ");
    OK(wits_despawn(world, spawn(world, AGENT(.brain = "guard"))));
    ASSERT_DIARY("bye ");
    REFUSED(wits_spawn(world, AGENT(.brain = "gaurd"), NULL), WITS_INVALID, "did you mean 'guard'");
    REFUSED(wits_fire(world, agent, "og", NULL), WITS_INVALID, "unknown event 'og'");
    REFUSED(DEFINE(.name = "m"), WITS_INVALID, "defined by its scripts");
}

static void tells_the_engine_and_the_scene_alike(void **state) {
    write_scene("assert(not payload, 'ouch')",
                "world = { on_transition = function(_, from) say(from) end,"
                " on_fault = function(fault) say('', fault.state) end }");
    load(*state, SCENE(.on_transition = note_transition, .on_fault = note_fault));
    wits_id agent = spawn(world, AGENT(.brain = "guard"));
    OK(wits_fire(world, agent, "go", NULL));
    ASSERT_DIARY("1:a>b(go) a ");
    OK(wits_fire(world, agent, "go", VARIANT(BOOLEAN, true)));
    ASSERT_DIARY("fault of 1: main.lua:3: ouch (agent 1, state 'b', tick 0) b 1:b>b(go) b ");
}

static void reloads_and_resumes(void **state) {
    write_scene("error('old')", "");
    load(*state, SCENE());
    wits_id agent;
    const char *summary;
    REFUSED(wits_spawn(world, AGENT(.brain = "guard", .state = "b"), &agent), WITS_FAULT, "3: old");
    assert_false(wits_lua_needs_reload(world));
    write_scene("?", "");
    assert_true(wits_lua_needs_reload(world));
    REFUSED(wits_lua_reload(world, &summary), WITS_LUA_ERROR, "main.lua:3:");
    assert_false(wits_lua_needs_reload(world));
    write_scene("error('still')", "");
    REFUSED(wits_lua_reload(world, &summary), WITS_FAULT, "3: still");
    write_scene("say('new', self.id)", "update = function() error('late') end");
    OK(wits_lua_reload(world, &summary));
    lua_gc(*state, LUA_GCCOLLECT);
    ASSERT_HAS(summary, "main.lua");
    ASSERT_DIARY("new 1 ");
    REFUSED(wits_step(world), WITS_FAULT, "late (in update, tick 1)");
}

static void keeps_a_name_for_the_engine_after_its_state_has_gone(void **state) {
    write_scene("", "");
    load(*state, SCENE(.seed = 1));
    wits_id agent = spawn(world, AGENT(.brain = "guard"));
    const char *name = wits_get_state(world, agent);
    OK(wits_despawn(world, agent));
    FILE *file = fopen(path, "w");
    fputs("require('wits').machine('guard'):state('other') return {}", file);
    fclose(file);
    OK(wits_lua_reload(world, NULL));
    for (int n = 0; n < 3000; n++) {
        char event[16];
        snprintf(event, sizeof event, "%x", n * 16);
        OK(wits_broadcast(world, NULL, event, NULL));
    }
    assert_string_equal(name, "a");
}

static void lets_the_engines_functions_use_the_world(void **state) {
    write_scene("say(coroutine.wrap(meddle)(self).name)", "setup = function(w) meddle(w) end");
    load(*state, SCENE(.user = "mine"));
    OK(wits_fire(world, 1, "go", NULL));
    ASSERT_DIARY("mine 0 mine 1 child ");
    assert_string_equal(wits_get_state(world, 2), "a");
}

static void crosses_over(void **state) {
    lua_State *L = *state, *other = luaL_newstate();
    write_scene("", "");
    load(lua_newthread(L), SCENE());
    lua_pop(L, 1);
    lua_gc(L, LUA_GCCOLLECT);
    OK(wits_lua_push_world(L, world));
    lua_setglobal(L, "world");
    evaluate(L, "return world:spawn { x = 4 }, require('wits').world():spawn {}, 'text'");
    assert_true(position_of(world, wits_lua_to_agent(L, world, 1)).x == 4);
    assert_false(wits_lua_to_world(L, 2) || wits_lua_to_world(L, 3) || wits_lua_to_world(L, 4) ||
                 wits_lua_to_agent(L, world, 2) || wits_lua_to_agent(L, NULL, 1));
    OK(wits_lua_push_agent(L, world, 1));
    assert_true(lua_rawequal(L, 1, -1));
    REFUSED(wits_lua_push_agent(L, world, 2), WITS_NO_AGENT, "no agent 2");
    REFUSED(wits_lua_push_world(other, world), WITS_INVALID, "another Lua state");
    assert_int_equal(lua_gettop(other), 0);
    lua_close(other);

    OK(wits_destroy_world(world));
    assert_null(wits_lua_to_world(L, 1));
    lua_settop(L, 0);
    evaluate(L,
             "world:step(); local weak = setmetatable({ world }, { __mode = 'v' }); world = nil\n"
             "for _ = 1, 4 do collectgarbage() end; assert(not weak[1])");
    wits_create_world(NULL, &world, NULL, 0);
    REFUSED(wits_lua_reload(world, NULL), WITS_INVALID, "not from wits_lua_load");
    REFUSED(wits_lua_push_world(L, world), WITS_INVALID, "not from wits_lua_load");
    wits_destroy_world(world);
}

static void note_traceback(const wits_fault *fault) {
    note("%s", fault->traceback);
}

static void gives_the_calls_that_led_to_a_fault(void **state) {
    write_scene("local function inner() error('no') end inner()", "");
    load(*state, SCENE(.on_fault = note_traceback));
    spawn(world, AGENT(.brain = "guard", .state = "b"));
    ASSERT_HAS(diary, "inner");
}

static void faults_when_an_always_does_not_hold(void **state) {
    write_scene("", "always = { early = function(world) return world:ticks() < 2 end }");
    load(*state, SCENE());
    OK(wits_step(world));
    REFUSED(wits_step(world), WITS_FAULT, "always 'early' does not hold (tick 2)");
}

static void outlasts_what_the_engine_does_to_the_standard_libraries(void **state) {
    lua_State *L = *state;
    assert_int_equal(wits_lua_open(L, NULL, 0), WITS_OK);
    evaluate(L, "function string.shout(text) return text .. '!' end\n"
                "getmetatable('').__metatable, string.dump = false, nil\n"
                "local next, G, loaded = next, _G, package.loaded\n"
                "local all = { io, os, debug, math, table, coroutine, utf8, package, G, loaded }\n"
                "for _, each in next, all do for key in next, each do each[key] = nil end end");
    write_scene("say(math.max(1, 2), table.concat { 'a', ('b'):upper() }, self.typo.x)", "");
    load(L, SCENE());
    REFUSED(wits_spawn(world, AGENT(.brain = "guard", .state = "b"), NULL), WITS_FAULT, "lua:3:");
    write_scene("say(math.max(1, 2), table.concat { 'a', ('b'):upper() })", "");
    assert_true(wits_lua_needs_reload(world));
    OK(wits_lua_reload(world, NULL));
    ASSERT_DIARY("2 aB ");
    load(L, &DESC(wits_scene_desc, .path = "scripts/stealth"));
    run(world, 60);
    evaluate(L, "return ('hey'):shout()");
    assert_string_equal(lua_tostring(L, -1), "hey!");
    lua_pop(L, 1);
}

static int finalize(lua_State *L) {
    (void)L;
    note("%s", wits_status_text(wits_step(world)));
    note(", %s", wits_status_text(wits_destroy_world(world)));
    return 0;
}

/* The engine's box is older than the world, so a closing state comes to it last. */
static void lets_a_finalizer_destroy_a_world_that_closing_has_ended(void **state) {
    lua_register(*state, "finalize", finalize);
    evaluate(*state, "box = setmetatable({}, { __gc = finalize })");
    write_scene("", "");
    load(*state, SCENE());
    assert_int_equal(close_state(state), 0);
    ASSERT_DIARY("an argument is wrong, no failure");
    open_state(state);
}

static void waits_for_a_main_thread_that_has_yielded(void **state) {
    lua_State *L = *state;
    int results;
    write_scene("", "");
    load(L, SCENE());
    luaL_loadstring(L, "coroutine.yield()");
    assert_int_equal(lua_resume(L, NULL, 0, &results), LUA_YIELD);
    REFUSED(wits_step(world), WITS_INVALID, "main thread has yielded");
    assert_int_equal(lua_resume(L, NULL, 0, &results), LUA_OK);
    OK(wits_step(world));
}

static void opens_the_module_alone(void **state) {
    for (int i = 0; i < 2; i++) assert_int_equal(wits_lua_open(*state, NULL, 0), WITS_OK);
    evaluate(*state, "assert(require('wits').version == '" WITS_VERSION "')\n"
                     "assert(not pcall(require('wits').world, { map = 'nowhere.tmx' }))");
}

static bool keep_busy(lua_State *L) {
    if (wits_lua_load(L, SCENE(.on_transition = note_transition), &world, NULL, 0)) return true;
    unsigned failed = wits_spawn(world, AGENT(.brain = "guard", .name = "n", TAGS("t")), NULL);
    failed |= wits_set_tag(world, wits_find(world, "n"), "u", true);
    failed |= wits_broadcast(world, "u", "go", VARIANT(POINT, .point = {1, 1}));
    failed |= wits_step(world);
    failed |= wits_get_hash(world, &(uint64_t){0});
    failed |= wits_despawn(world, 1);
    OK(wits_destroy_world(world));
    return failed != 0;
}

/* Refusing every allocation in turn takes seconds, so only `make sanitize` does. */
#ifdef WITS_DEBUG
enum { STRIDE = 1 };
#else
enum { STRIDE = 7 };
#endif

/* Lua collects and asks again after a refusal, so each comes twice. */
static void survives_each_refusal_of_memory(void **state) {
    lua_State *L = *state;
    write_scene("self:seek(payload)", "");
    assert_false(keep_busy(L));
    long failures = 0;
    for (long grants = 0; memory.refusals < 2; grants += STRIDE) {
        diary[0] = '\0';
        memory.grants = grants;
        memory.refusals = 2;
        failures += keep_busy(L);
        assert_int_equal(lua_gettop(L), 0);
    }
    memory.refusals = 0;
    assert_true(failures > 200 / STRIDE);
    assert_false(keep_busy(L));
}

static void finishes_opening_after_a_refusal(void **state) {
    static const char CODE[] = "return require('wits').world()";
    for (long grants = 0;; grants += STRIDE) {
        assert_int_equal(close_state(state), 0);
        open_state(state);
        lua_State *L = *state;
        memory.grants = grants;
        memory.refusals = 2;
        (void)wits_lua_open(L, NULL, 0);
        if (memory.refusals == 2) break;
        memory.refusals = 0;
        assert_int_equal(wits_lua_open(L, NULL, 0), WITS_OK);
        evaluate(L, CODE);
        lua_settop(L, 0);
    }
    memory.refusals = 0;
    lua_settop(*state, 0);
}

#define LUA_TEST(test) cmocka_unit_test_setup_teardown(test, open_state, close_state)

static void goes_on_from_a_save(void **state) {
    write_scene("say('entered')", "loaded = function() say('loaded') end");
    load(*state, SCENE(.seed = 3));
    wits_world *original = world;
    spawn(original, AGENT(.brain = "guard", .state = "b"));
    const void *bytes;
    size_t size;
    uint64_t before, after;
    OK(wits_save_world(original, &bytes, &size));
    load(*state, SCENE(.saved = bytes, .saved_size = size));
    OK(wits_get_hash(original, &before));
    OK(wits_get_hash(world, &after));
    assert_int_equal(before, after);
    assert_string_equal(diary, "entered loaded ");
    assert_int_equal(wits_lua_load(*state, SCENE(.saved = bytes, .saved_size = size - 1), &world,
                                   message, sizeof message),
                     WITS_LUA_ERROR);
    assert_non_null(strstr(message, "cut short"));
}

static wits_variant field_of(wits_id agent, const char *name) {
    wits_variant value;
    OK(wits_lua_get_field(world, agent, name, &value));
    return value;
}

static void reads_and_writes_fields(void **state) {
    write_scene("say(self.hp, self.word, self.friend.name, self.home.y, self.gone)\n"
                "self.hp, self.plan, self.pace, self.calm = self.hp - 1, {}, 0.5, false",
                "");
    load(*state, SCENE(.seed = 1));
    wits_id guard = spawn(world, AGENT(.brain = "guard")), bob = spawn(world, AGENT(.name = "bob"));
    wits_field fields[] = {
        FIELD("hp", INTEGER, .integer = 7),          FIELD("word", STRING, .string = "警"),
        FIELD("friend", AGENT, .agent = bob),        FIELD("home", POINT, .point = {1, 2}),
        FIELD("entity", POINTER, .pointer = &world), FIELD("gone", BOOLEAN, .boolean = true)};
    for (size_t i = 0; i < COUNT(fields); i++)
        OK(wits_lua_set_field(world, guard, fields[i].name, &fields[i].value));
    OK(wits_lua_set_field(world, guard, "gone", NULL));
    OK(wits_fire(world, guard, "go", NULL));
    assert_string_equal(diary, "7 警 bob 2.0 nil ");

    OK(wits_despawn(world, bob));
    for (size_t i = 0; i + 1 < COUNT(fields); i++)
        assert_int_equal(field_of(guard, fields[i].name).type, fields[i].value.type);
    assert_int_equal(field_of(guard, "hp").as.integer, 6);
    assert_string_equal(field_of(guard, "word").as.string, "警");
    assert_int_equal(field_of(guard, "friend").as.agent, bob);
    assert_true(field_of(guard, "home").as.point.y == 2);
    assert_ptr_equal(field_of(guard, "entity").as.pointer, &world);
    assert_true(field_of(guard, "pace").as.number == 0.5);
    assert_int_equal(field_of(guard, "calm").type, WITS_TYPE_BOOLEAN);
    assert_int_equal(field_of(guard, "name").type, WITS_TYPE_NIL);

    wits_variant value = {WITS_TYPE_INTEGER, .as.integer = 9};
    REFUSED(wits_lua_get_field(world, guard, "plan", &value), WITS_INVALID, "'plan' holds a table");
    REFUSED(wits_lua_get_field(world, guard, "speed", &value), WITS_INVALID, "not a field");
    REFUSED(wits_lua_get_field(world, bob, "hp", &value), WITS_NO_AGENT, "despawned");
    REFUSED(wits_lua_get_field(world, guard, NULL, &value), WITS_INVALID, "name is NULL");
    assert_int_equal(value.as.integer, 9);
    REFUSED(wits_lua_set_field(world, guard, "speed", &value), WITS_INVALID, "a body setting");
    REFUSED(wits_lua_set_field(world, guard, "id", &value), WITS_INVALID, "cannot change");
    REFUSED(wits_lua_set_field(world, guard, "friend", &fields[2].value), WITS_NO_AGENT, "agent 2");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        LUA_TEST(takes_the_signal_only_for_a_time_limit), /* first, as the signal stays taken */
        LUA_TEST(loads_with_the_engines_options),
        LUA_TEST(says_why_a_scene_does_not_load),
        LUA_TEST(spawns_with_a_scenes_brain_and_passes_payloads),
        LUA_TEST(tells_the_engine_and_the_scene_alike),
        LUA_TEST(reloads_and_resumes),
        LUA_TEST(goes_on_from_a_save),
        LUA_TEST(keeps_a_name_for_the_engine_after_its_state_has_gone),
        LUA_TEST(lets_the_engines_functions_use_the_world),
        LUA_TEST(crosses_over),
        LUA_TEST(reads_and_writes_fields),
        LUA_TEST(gives_the_calls_that_led_to_a_fault),
        LUA_TEST(outlasts_what_the_engine_does_to_the_standard_libraries),
        LUA_TEST(lets_a_finalizer_destroy_a_world_that_closing_has_ended),
        LUA_TEST(waits_for_a_main_thread_that_has_yielded),
        LUA_TEST(faults_when_an_always_does_not_hold),
        LUA_TEST(opens_the_module_alone),
        LUA_TEST(survives_each_refusal_of_memory),
        LUA_TEST(finishes_opening_after_a_refusal),
    };
    if (!mkdtemp(folder)) return EXIT_FAILURE;
    snprintf(path, sizeof path, "%s/main.lua", folder);
    int failures = cmocka_run_group_tests_name("api: scenes", tests, NULL, NULL);
    return failures + (unlink(path) != 0) + (rmdir(folder) != 0);
}
