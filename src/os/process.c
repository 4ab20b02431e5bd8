/* wits.os.process: this process's resources and streams, and its links to others. */
#include <errno.h>
#include <lauxlib.h>
#include <stdbool.h>
#include <stdio.h>
#include <uv.h>

#include "core/base/os.h"
#include "os/link.h"
#include "os/os.h"

static int process_cores(lua_State *L) {
    lua_pushinteger(L, uv_available_parallelism());
    return 1;
}

static int process_has_room(lua_State *L) {
    size_t size = (size_t)luaL_checkinteger(L, 1);
    void *probe = wits_pages_reserve(size);
    lua_pushboolean(L, probe && wits_pages_commit(probe, size));
    if (probe) wits_pages_free(probe, size);
    return 1;
}

static int process_is_terminal(lua_State *L) {
    const luaL_Stream *stream = luaL_checkudata(L, 1, LUA_FILEHANDLE);
    lua_pushboolean(L, stream->closef && uv_guess_handle(fileno(stream->f)) == UV_TTY);
    return 1;
}

/* A stream remembers that a write failed, but not why. Writing once more finds that out. */
static int process_flush(lua_State *L) {
    const luaL_Stream *stream = luaL_checkudata(L, 1, LUA_FILEHANDLE);
    luaL_argcheck(L, stream->closef, 1, "the file is closed");
    if (fflush(stream->f) != 0) return luaL_fileresult(L, false, NULL);
    bool has_failed = ferror(stream->f);
    if (has_failed && fputc('\n', stream->f) != EOF && fflush(stream->f) == 0) errno = EIO;
    return luaL_fileresult(L, !has_failed, NULL);
}

int wits_open_process(lua_State *L) {
    static const luaL_Reg functions[] = {{"spawn", wits_link_spawn},
                                         {"filter", wits_link_filter},
                                         {"parent", wits_link_parent},
                                         {"ready", wits_link_ready},
                                         {"cores", process_cores},
                                         {"is_terminal", process_is_terminal},
                                         {"flush", process_flush},
                                         {"has_room", process_has_room},
                                         {NULL, NULL}};
    wits_link_define(L);
    luaL_newlib(L, functions);
    return 1;
}
