/* An engine's calls, drawn at random and recorded, give the same hash in `wits replay`. */
#include "../api/stage.h"
#include "../trials.h"

#include <lauxlib.h>
#include <libgen.h>
#include <lualib.h>
#include <unistd.h>

#include "wits/lua.h"

enum { SIDE = 16, MOST_GUARDS = 12 };

static char recording[] = "/tmp/wits-recording-XXXXXX", message[1024];
static const char *specs_folder;
static wits_world *world;
static uint64_t dice;

static const char MAIN[] = "local guard = require 'brains.guard'\n"
                           "return { world = { terrain = { mud = { cost = 3, speed = 0.5 } } } }";
static const char GUARD[] =
    "local wits = require 'wits'\n"
    "local guard = wits.machine('guard', { on = { alarm = 'alert', calm = 'idle' },\n"
    "  perception = { range = 3 }, think = 0.1 })\n"
    "guard:state('idle', { reason = function(self) self.heard = listen(self) end })\n"
    "guard:state('alert', { enter = function(self, payload) self.clue = payload end })\n";

static const void *read_file(void *user, const char *path, size_t *size) {
    (void)user;
    const char *text = strcmp(path, "game/main.lua") == 0           ? MAIN
                       : strcmp(path, "game/brains/guard.lua") == 0 ? GUARD
                                                                    : NULL;
    if (text) *size = strlen(text);
    return text;
}

static uint32_t draw(uint32_t count) {
    dice = dice * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(dice >> 33) % count;
}

static wits_vector draw_point(void) {
    float x = 1 + (float)draw(1400) / 100;
    return AT(x, 1 + (float)draw(1400) / 100);
}

static wits_id draw_guard(void) {
    wits_id guards[MOST_GUARDS + 1];
    size_t count;
    OK(wits_list_agents(world, NULL, guards, COUNT(guards), &count));
    return guards[draw(count < COUNT(guards) ? (uint32_t)count : COUNT(guards))];
}

static wits_variant draw_variant(void) {
    switch (draw(8)) {
    case 0: return *VARIANT(BOOLEAN, .boolean = draw(2));
    case 1: return *VARIANT(INTEGER, .integer = -(int64_t)draw(9));
    case 2: return *VARIANT(NUMBER, .number = draw(9) / 7.0);
    case 3: return *VARIANT(STRING, .string = "警");
    case 4: return *VARIANT(AGENT, .agent = draw_guard());
    case 5: return *VARIANT(POINT, .point = draw_point());
    case 6: return *VARIANT(POINTER, .pointer = &dice);
    default: return *VARIANT(NIL, 0);
    }
}

static void draw_body(wits_body_desc *body) {
    static const wits_terrain_cost WADING[] = {{"mud", 0.5}}, DRY[] = {{"mud", INFINITY}};
    if (draw(2)) body->position = draw_point();
    if (draw(2)) body->heading = (float)draw(6);
    if (draw(4) == 0) body->velocity = AT(1, 0.5F);
    if (draw(2)) return;
    body->speed = (float)draw(4);
    body->avoid = (wits_avoidance)draw(3);
    body->driven = draw(3) == 0;
    body->non_solid = draw(4) == 0;
    body->color = 0x10203001 + draw(9);
    body->costs = draw(2) ? WADING : DRY;
    body->cost_count = draw(2);
}

static void spawn_guard(void) {
    wits_body_desc body = WITS_INIT(wits_body_desc);
    draw_body(&body);
    OK(wits_spawn(world, AGENT(.brain = "guard", .name = "a", .body = &body, TAGS("guard")), NULL));
}

static void give_order(wits_id guard) {
    wits_vector route[] = {draw_point(), AT(3, 3)};
    wits_order_desc order = {sizeof order, (wits_order_kind)draw(WITS_ORDER_FLOCK + 1),
                             .route = route, .route_count = 2, .tag = "guard"};
    order.point = draw_point();
    order.target = draw(2) ? draw_guard() : draw(2) * 999;
    order.within = (float)draw(2);
    order.range = (float)draw(4);
    order.loop = order.partial = draw(2);
    (void)wits_give_order(world, guard, &order);
}

static void change_level(void) {
    static const uint8_t OPEN[SIDE * SIDE] = {[SIDE + 2] = 7};
    int32_t column = (int32_t)draw(SIDE), row = (int32_t)draw(SIDE);
    wits_link_desc link = {sizeof link, draw_point(), AT(8, 8), .terrain = "mud"};
    switch (draw(9)) {
    case 0: (void)wits_set_walls(world, 0, 0, SIDE, SIDE, draw(4) ? OPEN : NULL); break;
    case 1: (void)wits_set_wall(world, column, row, true); break;
    case 2: (void)wits_add_link(world, &link, NULL); break;
    case 3: (void)wits_remove_link(world, draw(3)); break;
    default: (void)wits_set_terrain(world, column, row, draw(4) ? "mud" : NULL);
    }
}

static void spread_news(wits_id guard, wits_id other) {
    wits_memory memory = {other, draw_point(), .awareness = 0.7, .time = 0.5};
    switch (draw(5)) {
    case 0: (void)wits_make_noise(world, draw_point(), 9, draw(2) * other, 0.6); break;
    case 1: (void)wits_tell(world, guard, &memory); break;
    case 2: (void)wits_tell_tagged(world, "guard", &memory); break;
    case 3: (void)wits_forget(world, guard, &other); break;
    default: (void)wits_forget(world, guard, NULL);
    }
}

/* Some of these are refused, which must leave no trace. */
static void act(void) {
    wits_id guard = draw_guard(), other = draw_guard();
    wits_variant value = draw_variant();
    wits_body_desc body = WITS_INIT(wits_body_desc);
    size_t count;
    OK(wits_list_agents(world, NULL, NULL, 0, &count));
    switch (draw(18)) {
    case 0: count < MOST_GUARDS ? spawn_guard() : (void)wits_despawn(world, guard); break;
    case 1: (void)wits_fire(world, guard, draw(2) ? "calm" : "unknown", &value); break;
    case 2: (void)wits_fire_after(world, guard, 0.05, "alarm", &value); break;
    case 3: (void)wits_switch(world, guard, "alert", &value); break;
    case 4: (void)wits_broadcast(world, draw(2) ? "odd" : NULL, "calm", &value); break;
    case 5: (void)wits_set_tag(world, guard, "odd", draw(2)); break;
    case 6: (void)wits_set_position(world, guard, draw_point()); break;
    case 7: (void)wits_face(world, guard, &value); break;
    case 8:
        OK(wits_get_body(world, guard, &body));
        draw_body(&body);
        (void)wits_set_body(world, guard, &body);
        break;
    case 9:
    case 10: change_level(); break;
    case 11:
    case 12: spread_news(guard, other); break;
    case 13:
    case 14: (void)wits_lua_set_field(world, guard, draw(2) ? "marked" : "clue", &value); break;
    default: give_order(guard);
    }
}

static int listen(lua_State *L) {
    if (draw(3) == 0) act();
    lua_pushinteger(L, draw(99));
    lua_setfield(L, 1, "marked");
    lua_pushinteger(L, draw(99));
    return 1;
}

static void on_transition(const wits_transition *transition) {
    if (draw(4) == 0) (void)wits_set_position(world, transition->agent, draw_point());
}

static uint64_t play(lua_State *L, const char *file) {
    static const luaL_Reg FUNCTIONS[] = {{"listen", listen}, {NULL, NULL}};
    wits_scene_desc scene = DESC(wits_scene_desc, .path = "./game/", .globals = FUNCTIONS,
                                 .on_transition = on_transition, .read = read_file, .record = file);
    if (wits_lua_load(L, &scene, &world, message, sizeof message)) fail_msg("%s", message);
    for (int i = 0; i < 4; i++) spawn_guard();
    for (int tick = 0; tick < 400; tick++) {
        act();
        OK(wits_step(world));
        act();
    }
    uint64_t hash;
    OK(wits_get_hash(world, &hash));
    OK(wits_destroy_world(world));
    return hash;
}

static void assert_replays(uint64_t hash) {
    char command[1024], line[1024] = "", expected[32];
    (void)snprintf(command, sizeof command, "'%s/../../../wits' replay %s --headless --json",
                   specs_folder, recording);
    FILE *output = popen(command, "r"); /* NOLINT(cert-env33-c): it is the program under test */
    assert_non_null(fgets(line, sizeof line, output));
    assert_int_equal(pclose(output), 0);
    (void)snprintf(expected, sizeof expected, "%016llx", (unsigned long long)hash);
    ASSERT_HAS(line, expected);
}

static void every_call_replays_and_recording_changes_nothing(void **state) {
    (void)state;
    lua_State *L = luaL_newstate();
    luaL_openlibs(L);
    for (uint64_t seed = 1; seed <= trials(3); seed++) {
        dice = seed;
        uint64_t unrecorded = play(L, NULL);
        dice = seed;
        assert_int_equal(play(L, recording), unrecorded);
        assert_replays(unrecorded);
    }
    lua_close(L);
}

int main(int count, char **arguments) {
    (void)count;
    specs_folder = dirname(arguments[0]);
    close(mkstemp(recording));
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_call_replays_and_recording_changes_nothing),
    };
    int failures = cmocka_run_group_tests_name("recording", tests, NULL, NULL);
    (void)remove(recording);
    return failures;
}
