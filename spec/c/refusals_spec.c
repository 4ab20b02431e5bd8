/* Refuses each allocation of a busy world in turn. The world is in refusals.lua. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <lauxlib.h>
#include <lualib.h>
#include <stdbool.h>
#include <stdlib.h>

typedef struct heap {
    lua_Integer grants, refusals; /* still to come, in that order */
    size_t bytes;
} heap;

static const char *program;

static bool refuses(heap *self) {
    if (self->refusals == 0 || self->grants-- > 0) return false;
    self->refusals--;
    return true;
}

static void *resize(void *user, void *block, size_t old_size, size_t new_size) {
    heap *self = user;
    if (!block) old_size = 0;
    if (new_size > old_size && refuses(self)) return NULL;
    self->bytes += new_size - old_size;
    if (new_size > 0) return realloc(block, new_size);
    free(block);
    return NULL;
}

/* ration(grants, refusals) gives how many refusals were left over from the last ration. */
static int ration(lua_State *L) {
    heap *self = lua_touserdata(L, lua_upvalueindex(1));
    lua_pushinteger(L, self->refusals);
    self->grants = luaL_checkinteger(L, 1);
    self->refusals = luaL_checkinteger(L, 2);
    return 1;
}

static void refuse_each(lua_Integer in_a_row) {
    heap memory = {0};
    lua_State *L = lua_newstate(resize, &memory);
    luaL_openlibs(L);
    assert_int_equal(LUA_OK, luaL_loadfile(L, "spec/c/refusals.lua"));
    lua_pushstring(L, program);
    lua_pushlightuserdata(L, &memory);
    lua_pushcclosure(L, ration, 1);
    lua_pushinteger(L, in_a_row);
    if (lua_pcall(L, 3, 0, 0) != LUA_OK) fail_msg("%s", lua_tostring(L, -1));
    lua_close(L);
    assert_int_equal(0, memory.bytes);
}

/* Lua collects its garbage and asks again, so it takes two refusals to stop it. */
static void a_world_recovers_from_any_refusal(void **state) {
    (void)state;
    refuse_each(2);
}

static void a_world_recovers_from_having_no_memory_at_all(void **state) {
    (void)state;
    refuse_each(LUA_MAXINTEGER);
}

int main(int count, char **arguments) {
    (void)count;
    program = arguments[0];
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_world_recovers_from_any_refusal),
        cmocka_unit_test(a_world_recovers_from_having_no_memory_at_all),
    };
    return cmocka_run_group_tests_name("refusals", tests, NULL, NULL);
}
