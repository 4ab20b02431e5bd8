/* wits.os.system: the clock, the environment, signals, and what lfs does not tell of files. */
#include <lauxlib.h>
#include <math.h>
#include <uv.h>

#include "core/base/os.h"
#include "os/interrupt.h"
#include "os/os.h"
#include "os/platform.h"

static int system_clock(lua_State *L) {
    lua_pushnumber(L, wits_seconds());
    return 1;
}

static int system_sleep(lua_State *L) {
    wits_thread_sleep(fmax(luaL_checknumber(L, 1), 0));
    return 0;
}

static int system_setenv(lua_State *L) {
    return luaL_fileresult(L, wits_set_variable(luaL_checkstring(L, 1), luaL_checkstring(L, 2)),
                           NULL);
}

static int system_copy_access(lua_State *L) {
    const luaL_Stream *stream = luaL_checkudata(L, 2, LUA_FILEHANDLE);
    luaL_argcheck(L, stream->closef, 2, "the file is closed");
    wits_copy_access(luaL_checkstring(L, 1), stream->f);
    return 0;
}

static int system_identify(lua_State *L) {
    uv_fs_t request;
    int error = uv_fs_stat(NULL, &request, luaL_checkstring(L, 1), NULL);
    uv_stat_t file = request.statbuf;
    uv_fs_req_cleanup(&request);
    if (error) return 0;
    lua_pushfstring(L, "%I %I", (lua_Integer)file.st_dev, (lua_Integer)file.st_ino);
    lua_pushinteger(L, file.st_ctim.tv_sec);
    return 2;
}

static int system_catch_signals(lua_State *L) {
    if (lua_toboolean(L, 1)) wits_allow_interrupts();
    wits_catch_signals();
    return 0;
}

static int system_cancel_interrupt(lua_State *L) {
    (void)L;
    wits_cancel_interrupt();
    return 0;
}

static int system_interrupted(lua_State *L) {
    lua_pushboolean(L, wits_is_interrupted());
    return 1;
}

static int system_signal(lua_State *L) {
    int stop_signal = wits_stop_signal();
    if (!stop_signal) return 0;
    lua_pushinteger(L, stop_signal);
    lua_pushboolean(L, stop_signal == WITS_SIGPIPE);
    return 2;
}

int wits_open_system(lua_State *L) {
    static const luaL_Reg functions[] = {{"clock", system_clock},
                                         {"sleep", system_sleep},
                                         {"setenv", system_setenv},
                                         {"catch_signals", system_catch_signals},
                                         {"signal", system_signal},
                                         {"interrupted", system_interrupted},
                                         {"cancel_interrupt", system_cancel_interrupt},
                                         {"copy_access", system_copy_access},
                                         {"identify", system_identify},
                                         {NULL, NULL}};
    luaL_newlib(L, functions);
    return 1;
}
