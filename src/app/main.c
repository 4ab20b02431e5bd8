/* Finds the Lua half of wits and hands the command line to it. */
#include <lauxlib.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <uv.h>

#include "app/workbench/markers.h"
#include "gfx/gfx.h"
#include "host/library.h"
#include "host/run.h"
#include "os/os.h"
#include "os/platform.h"
#include "wits/base.h"

enum { LONGEST_PATH = 4096 };

static bool is_folder(const char *path) {
    uv_fs_t request;
    bool found = uv_fs_stat(NULL, &request, path, NULL) == 0 && request.statbuf.st_mode & S_IFDIR;
    uv_fs_req_cleanup(&request);
    return found;
}

/* With the slashes that all of wits uses, whatever the platform's own are. */
static const char *push_executable(lua_State *L) {
    char path[LONGEST_PATH];
    size_t size = sizeof path;
    if (uv_exepath(path, &size) != 0) luaL_error(L, "cannot find itself");
    return luaL_gsub(L, path, LUA_DIRSEP, "/");
}

static const char *push_parent(lua_State *L, const char *path) {
    const char *slash = strrchr(path, '/');
    return lua_pushlstring(L, path, slash ? (size_t)(slash - path) : 0);
}

/* Beside the executable in a build tree, and under the same prefix once installed. */
static const char *push_library_folder(lua_State *L, const char *executable) {
    const char *home = push_parent(L, executable);
    const char *built = lua_pushfstring(L, "%s/lua", home);
    const char *installed = lua_pushfstring(L, "%s/share/lua/5.4", push_parent(L, home));
    if (is_folder(lua_pushfstring(L, "%s/wits/app", built))) return built;
    if (is_folder(lua_pushfstring(L, "%s/wits/app", installed))) return installed;
    luaL_error(L, "cannot find its Lua files in %s or %s", built, installed);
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
    const char *executable = push_executable(L);
    const char *folder = push_library_folder(L, executable);

    wits_open_library(L, folder);
    wits_preload(L, "wits.os.system", wits_open_system);
    wits_preload(L, "wits.os.process", wits_open_process);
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

int main(int count, char **arguments) {
    wits_prepare_streams();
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
