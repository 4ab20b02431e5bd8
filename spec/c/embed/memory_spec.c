/* What a patrolling guard costs in memory, counting all that loading its scene allocates. */
#include "../api/stage.h"

#include <lauxlib.h>
#include <lualib.h>

#include "wits/lua.h"

enum { MOST_BYTES = 700, TICKS = 30 };

/* Guards are in one of two states, and have a route and one field of their own. */
static const char SCENE[] =
    "local wits = require 'wits'\n"
    "local near = wits.sense.near('player', 5)\n"
    "local function patrol(self)\n"
    "  local x, y = self.home % 256 + 0.5, self.home // 256 + 0.5\n"
    "  self:follow({ { x, y }, { x + 9, y }, { x + 9, y + 9 }, { x, y + 9 } }, { loop = true })\n"
    "end\n"
    "wits.machine('guard')\n"
    "  :state('patrol', { enter = patrol, when = { { near, to = 'chase' } } })\n"
    "  :state('chase', { enter = function(self, player) self:seek(player) end,\n"
    "                    when = { { wits.sense.no(near), to = 'patrol' } } })\n"
    "return { params = { guards = 0 }, setup = function(world)\n"
    "  for i = 1, world.params.guards do\n"
    "    local home = i * 7919 % 65536\n"
    "    world:spawn { brain = 'guard', tags = { 'guard' }, x = home % 256 + 0.5,\n"
    "                  y = home // 256 + 0.5, speed = 3, data = { home = home } }\n"
    "  end\n"
    "  for i = 1, 20 do world:spawn { tags = { 'player' }, x = 12 * i, y = 12 * i } end\n"
    "end }\n";

static const void *read_scene(void *user, const char *path, size_t *size) {
    (void)user;
    *size = sizeof SCENE - 1;
    return strstr(path, "guards.lua") ? SCENE : NULL;
}

static size_t bytes_in_use(lua_State *L, const heap *memory) {
    lua_gc(L, LUA_GCCOLLECT);
    lua_gc(L, LUA_GCCOLLECT); /* for what finalizers have let go */
    return memory->bytes;
}

static size_t bytes_for_each(int guards) {
    heap memory = {0};
    lua_State *L = lua_newstate(resize, &memory);
    luaL_openlibs(L);
    assert_int_equal(luaL_dostring(L, "package.path, package.cpath = '', ''"), LUA_OK);
    char message[512];
    assert_int_equal(wits_lua_open(L, message, sizeof message), WITS_OK);
    assert_int_equal(luaL_dostring(L, "require 'wits'"), LUA_OK);
    size_t before = bytes_in_use(L, &memory);

    wits_world *world;
    wits_field count = {"guards", {WITS_TYPE_INTEGER, .as.integer = guards}};
    wits_scene_desc desc = DESC(wits_scene_desc, .path = "guards.lua", .read = read_scene,
                                .params = &count, .param_count = 1, .time_limit = INFINITY);
    if (wits_lua_load(L, &desc, &world, message, sizeof message)) fail_msg("%s", message);
    for (int tick = 0; tick < TICKS; tick++) OK(wits_step(world));
    size_t bytes = bytes_in_use(L, &memory) - before;
    lua_close(L);
    return bytes / (size_t)guards;
}

/* At the first size fixed costs weigh most, and at the second hash tables have just doubled. */
static void keeps_a_guard_under_700_bytes(void **state) {
    (void)state;
    assert_in_range(bytes_for_each(5000), 1, MOST_BYTES - 1);
    assert_in_range(bytes_for_each(8200), 1, MOST_BYTES - 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(keeps_a_guard_under_700_bytes)};
    return cmocka_run_group_tests_name("api: memory", tests, NULL, NULL);
}
