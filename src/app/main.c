/* Finds the Lua half of wits and hands the command line to it. */
#include <fcntl.h>
#include <lauxlib.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "app/workbench/markers.h"
#include "gfx/gfx.h"
#include "host/library.h"
#include "host/run.h"
#include "os/os.h"
#include "wits/base.h"

/* Beside the executable in a build tree, and under the same prefix once installed. */
static const char *const LIBRARY_FOLDERS[] = {"lua", "../share/lua/5.4"};

static const char *push_library_folder(lua_State *L, const char *executable) {
    lua_pushlstring(L, executable, (size_t)(strrchr(executable, '/') - executable));
    const char *home = lua_tostring(L, -1);
    for (size_t i = 0; i < sizeof LIBRARY_FOLDERS / sizeof *LIBRARY_FOLDERS; i++) {
        const char *folder = lua_pushfstring(L, "%s/%s", home, LIBRARY_FOLDERS[i]);
        char tidy[PATH_MAX];
        if (access(lua_pushfstring(L, "%s/wits/app", folder), R_OK) == 0 && realpath(folder, tidy))
            return lua_pushstring(L, tidy);
    }
    luaL_error(L, "cannot find its Lua files in %s/%s or %s/%s", home, LIBRARY_FOLDERS[0], home,
               LIBRARY_FOLDERS[1]);
    return NULL;
}

/* The module wits.app.installation: where this copy of wits is. */
static void describe_installation(lua_State *L, const char *executable, const char *folder) {
    luaL_getsubtable(L, LUA_REGISTRYINDEX, LUA_LOADED_TABLE);
    luaL_getsubtable(L, -1, "wits.app.installation");
    lua_pushstring(L, executable);
    lua_setfield(L, -2, "executable");
    lua_pushstring(L, folder);
    lua_setfield(L, -2, "library");
    lua_pushliteral(L, WITS_VERSION);
    lua_setfield(L, -2, "version");
}

static int start(lua_State *L) {
    char **arguments = (char **)lua_touserdata(L, 1);
    char executable[PATH_MAX];
    if (!realpath("/proc/self/exe", executable)) return luaL_error(L, "cannot find itself");
    const char *folder = push_library_folder(L, executable);

    wits_open_library(L, folder);
    wits_preload(L, "wits.os.system", wits_open_system);
    wits_preload(L, "wits.os.process", wits_open_process);
    wits_preload(L, "wits.os.filter", wits_open_filter);
    wits_preload(L, "wits.gfx.image", wits_open_image);
    wits_preload(L, "wits.gfx.bidi", wits_open_bidi);
    wits_preload(L, "wits.gfx.font", wits_open_font);
    wits_preload(L, "wits.gfx.window", wits_open_window);
    wits_preload(L, "wits.host.run", wits_open_run);
    wits_preload(L, "wits.app.workbench.markers", wits_open_markers);
    describe_installation(L, executable, folder);

    lua_getglobal(L, "require");
    lua_pushliteral(L, "wits.app.cli");
    lua_call(L, 1, 1);
    lua_newtable(L);
    for (int i = 1; arguments[i]; i++) {
        lua_pushstring(L, arguments[i]);
        lua_rawseti(L, -2, i);
    }
    lua_call(L, 1, 1);
    return 1;
}

static int add_traceback(lua_State *L) {
    luaL_traceback(L, L, luaL_tolstring(L, 1, NULL), 1);
    return 1;
}

/* If a standard stream is closed, the next file opened would get its number, and all that is
 * printed. A read-only stand-in makes those writes fail instead. */
static void reserve_standard_streams(void) {
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        if (fcntl(stream, F_GETFD) < 0) (void)open("/dev/null", O_RDONLY);
}

int main(int count, char **arguments) {
    reserve_standard_streams();
    lua_State *L = count > 0 ? luaL_newstate() : NULL;
    if (!L) return EXIT_FAILURE;
    lua_pushcfunction(L, add_traceback);
    lua_pushcfunction(L, start);
    lua_pushlightuserdata(L, (void *)arguments);

    int status = EXIT_FAILURE;
    if (lua_pcall(L, 1, 1, 1) == LUA_OK) status = (int)lua_tointeger(L, -1);
    else fprintf(stderr, "wits: %s\n", lua_tostring(L, -1));
    lua_close(L);
    return status;
}
