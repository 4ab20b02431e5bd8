/* wits.os.system: the clock, the environment, signals and files' permissions. */
#include <lauxlib.h>
#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "os/interrupt.h"
#include "os/os.h"

static volatile sig_atomic_t stop_signal;

static int system_clock(lua_State *L) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    lua_pushnumber(L, (double)now.tv_sec + (double)now.tv_nsec * 1e-9);
    return 1;
}

static int system_sleep(lua_State *L) {
    double seconds = fmax(luaL_checknumber(L, 1), 0);
    struct timespec span = {.tv_sec = (time_t)seconds, .tv_nsec = (long)(fmod(seconds, 1) * 1e9)};
    nanosleep(&span, NULL);
    return 0;
}

static int system_setenv(lua_State *L) {
    return luaL_fileresult(L, setenv(luaL_checkstring(L, 1), luaL_checkstring(L, 2), 1) == 0, NULL);
}

static int system_copy_access(lua_State *L) {
    const luaL_Stream *stream = luaL_checkudata(L, 2, LUA_FILEHANDLE);
    luaL_argcheck(L, stream->closef, 2, "the file is closed");
    struct stat model;
    if (stat(luaL_checkstring(L, 1), &model) != 0) return 0;
    int file = fileno(stream->f);
    /* Only root may give a file away. What one group was allowed must not pass to another. */
    bool same_group =
        fchown(file, model.st_uid, model.st_gid) == 0 || fchown(file, (uid_t)-1, model.st_gid) == 0;
    fchmod(file, model.st_mode & (S_IRWXU | S_IRWXO | (same_group ? S_IRWXG : 0)));
    return 0;
}

static void note_signal(int number) {
    if (!stop_signal) stop_signal = number;
    if (number != SIGPIPE) wits_interrupt_soon();
}

static int system_catch_signals(lua_State *L) {
    if (lua_toboolean(L, 1)) wits_allow_interrupts();
    struct sigaction action = {.sa_handler = note_signal, .sa_flags = SA_RESTART};
    (void)signal(SIGXFSZ, SIG_IGN); /* a write past a quota then fails, as on a full disk */
    sigaction(SIGPIPE, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    if (signal(SIGHUP, SIG_IGN) != SIG_IGN) sigaction(SIGHUP, &action, NULL); /* but for nohup */
    action.sa_flags |= SA_RESETHAND; /* a second Ctrl-C ends the process at once */
    sigaction(SIGINT, &action, NULL);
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
    if (!stop_signal) return 0;
    lua_pushinteger(L, stop_signal);
    lua_pushboolean(L, stop_signal == SIGPIPE);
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
                                         {NULL, NULL}};
    luaL_newlib(L, functions);
    return 1;
}
