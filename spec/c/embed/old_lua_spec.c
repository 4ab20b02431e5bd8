/* An engine whose Lua is older than the headers that wits was built with. */
#include "../api/stage.h"

#include <lauxlib.h>
#include <lualib.h>

#include "wits/lua.h"

/* Takes the place of the shared library's own. */
const char lua_ident[] = "$LuaVersion: Lua 5.4.3 $";

static void is_refused_by_its_release(void **state) {
    (void)state;
    char message[256];
    lua_State *L = luaL_newstate();
    luaL_openlibs(L);
    assert_int_equal(wits_lua_open(L, message, sizeof message), WITS_INVALID);
    assert_non_null(strstr(message, "wits needs Lua 5.4.4 or a later 5.4, and this is Lua 5.4.3"));
    lua_close(L);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(is_refused_by_its_release)};
    return cmocka_run_group_tests_name("api: an old Lua", tests, NULL, NULL);
}
