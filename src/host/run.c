/* A run is a Lua state of its own, in an arena. The host calls the methods of one module
 * in it, and it calls the host's services; both ways, the values are copied. */
#include "host/run.h"

#include <lauxlib.h>
#include <setjmp.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/os.h"
#include "host/arena.h"
#include "host/library.h"
#include "host/marshal.h"
#include "host/module_cache.h"
#include "lua/base/userdata.h"
#include "lua/sandbox/watch.h"
#include "os/interrupt.h"

#define RUN "wits.host.run"
#define SNAPSHOT "wits.snapshot"

static const size_t ADDRESS_SPACE = (size_t)1 << (sizeof(size_t) > 4 ? 37 : 30);

typedef struct run {
    wits_arena *arena; /* NULL under WITS_MALLOC=1 */
    lua_State *guest;
    lua_State *host; /* while a request is under way; the run is at index 1 of its stack */
    int host_top;
    double seconds;  /* of processor time for each request; 0 for no limit */
    bool stuck;      /* jumped out of, and not yet restored */
    jmp_buf *escape; /* on the stack, since a userdata may not be aligned well enough */
    wits_trace stuck_at;
} run;

/* The bytes are not Lua's, whose collector would let as much again pile up as garbage. */
typedef struct snapshot {
    size_t size;
    char *bytes; /* NULL once it is freed */
} snapshot;

static run *check_idle_run(lua_State *L) {
    run *self = luaL_checkudata(L, 1, RUN);
    luaL_argcheck(L, self->guest, 1, "the run is closed");
    luaL_argcheck(L, !self->host, 1, "a request is under way");
    return self;
}

static run *check_usable_run(lua_State *L) {
    run *self = check_idle_run(L);
    luaL_argcheck(L, !self->stuck, 1, "the run got stuck, and has to be restored");
    return self;
}

/* Given an object, the other state and a count, calls the method that the other's top
 * values name with the rest of them. It runs protected, in the state that is being asked. */
static int answer(lua_State *L) {
    lua_State *asker = lua_touserdata(L, 2);
    int count = (int)lua_tointeger(L, 3);
    lua_settop(L, 1);
    wits_marshal(asker, L, count);
    const char *name = luaL_checkstring(L, 2);
    if (lua_getfield(L, 1, name) == LUA_TNIL) return luaL_error(L, "nothing answers '%s'", name);
    lua_replace(L, 2);
    lua_pushvalue(L, 1);
    lua_insert(L, 3);
    lua_call(L, count, LUA_MULTRET);
    return lua_gettop(L) - 1;
}

/* Has a method of the object on top of `L` answer the top `count` values of `asker`. */
static int ask(lua_State *L, lua_State *asker, int count) {
    lua_pushcfunction(L, answer);
    lua_insert(L, -2);
    lua_pushlightuserdata(L, asker);
    lua_pushinteger(L, count);
    return lua_pcall(L, 3, LUA_MULTRET, 0);
}

/* wits.host.callback(name, ...). Waiting for a disk or a pipe does not count as a script's time. */
static int call_host(lua_State *L) {
    const run *self = lua_touserdata(L, lua_upvalueindex(1));
    lua_State *host = self->host;
    if (!host) return luaL_error(L, "the host is not listening");
    lua_settop(host, self->host_top);
    lua_getiuservalue(host, 1, 1);
    wits_watch_count(&wits_watch_here()->write, 1);
    int status = ask(host, L, lua_gettop(L));
    wits_watch_count(&wits_watch_here()->write, 1);

    int count = lua_gettop(host) - self->host_top;
    wits_marshal(host, L, count);
    return status == LUA_OK ? count : lua_error(L);
}

/* Leaves the object that answers requests in the registry. */
static int prepare_guest(lua_State *L) {
    wits_open_library(L, lua_touserdata(L, 2));
    wits_use_module_cache(L);
    luaL_getsubtable(L, LUA_REGISTRYINDEX, LUA_LOADED_TABLE);
    lua_pushvalue(L, 1);
    lua_pushcclosure(L, call_host, 1);
    lua_setfield(L, -2, "wits.host.callback");
    lua_getglobal(L, "require");
    lua_pushstring(L, lua_touserdata(L, 3));
    lua_call(L, 1, 1);
    lua_rawsetp(L, LUA_REGISTRYINDEX, lua_touserdata(L, 1));
    return 0;
}

static int run_open(lua_State *L) {
    const char *folder = luaL_checkstring(L, 1), *module = luaL_checkstring(L, 2);
    luaL_checktype(L, 3, LUA_TTABLE);
    run *self = memset(lua_newuserdatauv(L, sizeof *self, 1), 0, sizeof *self);
    luaL_setmetatable(L, RUN);
    lua_pushvalue(L, 3);
    lua_setiuservalue(L, -2, 1);

    const char *on_heap = getenv("WITS_MALLOC");
    if (on_heap && strcmp(on_heap, "1") == 0) self->guest = luaL_newstate();
    else self->arena = wits_arena_create(ADDRESS_SPACE);
    if (self->arena) self->guest = lua_newstate(wits_arena_resize, self->arena);
    if (!self->guest) return luaL_error(L, "not enough memory for a run");

    lua_pushcfunction(self->guest, prepare_guest);
    lua_pushlightuserdata(self->guest, self);
    lua_pushlightuserdata(self->guest, (void *)folder);
    lua_pushlightuserdata(self->guest, (void *)module);
    if (lua_pcall(self->guest, 3, 0, 0) != LUA_OK)
        return luaL_error(L, "%s", lua_tostring(self->guest, -1));
    return 1;
}

static void jump_out(void *context) {
    run *self = context;
    const wits_watch *watch = wits_watch_here();
    if (watch->write % 2 == 1) return;
    if (!wits_is_interrupted() && !wits_watch_missed_deadline(watch)) {
        if (!watch->frame) return;
        wits_trace_capture(&self->stuck_at, watch->frame->L);
    }
    longjmp(*self->escape, 1);
}

/* False if the request got stuck, or was interrupted. */
static bool attempt(run *self, int *status) {
    if (wits_is_interrupted()) return false;
    jmp_buf escape;
    self->escape = &escape;
    if (setjmp(escape) != 0) return false;
    wits_script_on_stuck(jump_out, self);
    lua_settop(self->guest, 0);
    lua_rawgetp(self->guest, LUA_REGISTRYINDEX, self);
    *status = ask(self->guest, self->host, self->host_top - 1);
    wits_script_on_stuck(NULL, NULL);
    return true;
}

/* The process is about to end, and the run's worker threads may still be using its arena. */
static int abandon(lua_State *L, run *self) {
    wits_script_reset();
    self->guest = NULL;
    self->arena = NULL;
    lua_pushliteral(L, "interrupted");
    return lua_error(L);
}

static int run_request(lua_State *L) {
    run *self = check_usable_run(L);
    self->host = L;
    self->host_top = lua_gettop(L);
    int status = LUA_OK;
    wits_watch *watch = wits_watch_here();
    wits_watchdog_set_deadline(watch, self->seconds);
    self->stuck = !attempt(self, &status);
    wits_script_on_stuck(NULL, NULL);
    bool timed_out = self->stuck && wits_watch_missed_deadline(watch);
    wits_watchdog_set_deadline(watch, 0);
    self->host = NULL;

    if (self->stuck && wits_is_interrupted()) return abandon(L, self);
    lua_settop(L, 1);
    lua_pushboolean(L, !self->stuck && status == LUA_OK);
    if (self->stuck) wits_script_reset();
    if (timed_out) return 1;
    if (self->stuck) {
        lua_pushliteral(L, "script ran too long, inside one library call");
        wits_trace_describe(&self->stuck_at, L, 3);
        lua_remove(L, 3);
    } else {
        wits_marshal(self->guest, L, lua_gettop(self->guest));
        lua_settop(self->guest, 0);
    }
    return lua_gettop(L) - 1;
}

static int run_limit(lua_State *L) {
    const run *self = check_usable_run(L);
    lua_Number bytes = luaL_checknumber(L, 2);
    bool fits = bytes >= 0 && bytes < (lua_Number)ADDRESS_SPACE;
    if (self->arena) wits_arena_set_limit(self->arena, fits ? (size_t)bytes : ADDRESS_SPACE);
    return 0;
}

static int run_limit_time(lua_State *L) {
    check_idle_run(L)->seconds = luaL_checknumber(L, 2);
    return 0;
}

static int run_snapshot(lua_State *L) {
    const run *self = check_usable_run(L);
    if (!self->arena) return 0;
    snapshot *copy = lua_newuserdatauv(L, sizeof *copy, 1);
    *copy = (snapshot){.size = wits_arena_save(self->arena, NULL, 0)};
    luaL_setmetatable(L, SNAPSHOT);
    lua_pushvalue(L, 1);
    lua_setiuservalue(L, -2, 1);
    copy->bytes = wits_pages_allocate(copy->size);
    if (!copy->bytes) return 0;
    wits_arena_save(self->arena, copy->bytes, copy->size);
    lua_pushinteger(L, (lua_Integer)copy->size);
    return 2;
}

static int snapshot_free(lua_State *L) {
    snapshot *copy = luaL_checkudata(L, 1, SNAPSHOT);
    if (copy->bytes) wits_pages_free(copy->bytes, copy->size);
    copy->bytes = NULL;
    return 0;
}

static int run_restore(lua_State *L) {
    run *self = check_idle_run(L);
    const snapshot *copy = luaL_checkudata(L, 2, SNAPSHOT);
    luaL_argcheck(L, copy->bytes, 2, "the snapshot was freed");
    lua_getiuservalue(L, 2, 1);
    luaL_argcheck(L, lua_rawequal(L, 1, -1), 2, "a snapshot of another run");
    wits_arena_restore(self->arena, copy->bytes, copy->size);
    self->stuck = false;
    return 0;
}

static int run_close(lua_State *L) {
    run *self = luaL_checkudata(L, 1, RUN);
    luaL_argcheck(L, !self->host, 1, "a request is under way");
    if (self->guest && !self->stuck) lua_close(self->guest);
    wits_arena_destroy(self->arena);
    self->guest = NULL;
    self->arena = NULL;
    return 0;
}

static int run_mute(lua_State *L) {
    wits_watch_here()->muted = lua_toboolean(L, 1);
    return 0;
}

int wits_open_run(lua_State *L) {
    static const luaL_Reg methods[] = {{"request", run_request}, {"limit_time", run_limit_time},
                                       {"limit", run_limit},     {"snapshot", run_snapshot},
                                       {"restore", run_restore}, {"close", run_close},
                                       {"__gc", run_close},      {NULL, NULL}};
    static const luaL_Reg functions[] = {{"open", run_open}, {"mute", run_mute}, {NULL, NULL}};
    static const luaL_Reg snapshot_methods[] = {
        {"free", snapshot_free}, {"__gc", snapshot_free}, {NULL, NULL}};
    wits_define_type(L, SNAPSHOT, snapshot_methods);
    wits_define_type(L, RUN, methods);
    luaL_newlib(L, functions);
    return 1;
}
