#include "lua/sandbox/line_hook.h"

#include "lua/sandbox/script.h"

#include <lauxlib.h>
#include <stdbool.h>

enum { EVENTS = LUA_MASKLINE | LUA_MASKCALL | LUA_MASKRET, SLOTS = 8 };

/* Setting a hook visits every frame of the stack, which is not worth it past this many. */
enum { DEEP_STACK = 64 };

/* Listening slows a script down, which must not count against its time limit. The limit applies
 * again after this many events, so that an endless loop still ends. */
enum { EVENTS_OFF_THE_CLOCK = 1 << 26 };

/* The registry holds a `listening` under this address, with these user values. */
static const char KEY;
enum { LISTENER = 1, IGNORED, GUARD, USER_VALUES = GUARD };

typedef struct listening {
    long events;
    bool guarded;
} listening;

static const char *const EVENT_NAMES[] = {[LUA_HOOKCALL] = "call",
                                          [LUA_HOOKRET] = "return",
                                          [LUA_HOOKLINE] = "line",
                                          [LUA_HOOKTAILCALL] = "tail call"};

/* Pushes the running function, and tells whether the listener wants to hear of it. */
static bool push_function(lua_State *L, lua_Debug *event, int state) {
    lua_getinfo(L, "f", event);
    if (lua_iscfunction(L, -1)) return false;
    lua_getiuservalue(L, state, IGNORED);
    lua_pushvalue(L, -2);
    bool is_wanted = lua_rawget(L, -2) == LUA_TNIL;
    lua_pop(L, 2);
    return is_wanted;
}

static bool guard_holds(lua_State *L, int state) {
    lua_getiuservalue(L, state, GUARD);
    int guard = lua_gettop(L);
    for (int i = 1; lua_rawgeti(L, guard, i) == LUA_TTABLE; i += 3) {
        lua_rawgeti(L, guard, i + 1);
        lua_rawget(L, -2);
        lua_rawgeti(L, guard, i + 2);
        if (!lua_rawequal(L, -1, -2)) return false;
        lua_settop(L, guard);
    }
    return true;
}

static void hook(lua_State *L, lua_Debug *event);

/* With the hook off, as Lua would otherwise track the listener's own lines at several times the
 * cost. A listener that fails misses an event, and the script goes on as it would have. */
static void call_unhooked(lua_State *L, int arguments, bool is_in_hook) {
    int mask = lua_gethookmask(L);
    lua_Debug frame;
    if (lua_gethook(L) == hook && !(is_in_hook && lua_getstack(L, DEEP_STACK, &frame)))
        lua_sethook(L, NULL, 0, 0);
    if (lua_pcall(L, arguments, 0, 0) != LUA_OK) lua_pop(L, 1);
    if (!lua_gethook(L)) lua_sethook(L, hook, mask, 0); /* unless the watch has set its own */
}

static void hook(lua_State *L, lua_Debug *event) {
    int top = lua_gettop(L), state = top + 1;
    if (lua_rawgetp(L, LUA_REGISTRYINDEX, &KEY) == LUA_TNIL) {
        lua_sethook(L, NULL, 0, 0);
    } else {
        listening *self = lua_touserdata(L, state);
        if (self->events++ < EVENTS_OFF_THE_CLOCK) wits_script_progress();
        if (!(self->guarded && guard_holds(L, state)) && push_function(L, event, state)) {
            int function = lua_gettop(L);
            lua_getiuservalue(L, state, LISTENER);
            lua_pushstring(L, EVENT_NAMES[event->event]);
            lua_pushvalue(L, function);
            lua_pushinteger(L, event->currentline);
            lua_pushlightuserdata(L, event->i_ci);
            call_unhooked(L, 4, true);
        }
    }
    lua_settop(L, top);
}

int wits_set_line_listener(lua_State *L) {
    bool listens = !lua_isnoneornil(L, 1), guarded = lua_istable(L, 3);
    lua_settop(L, USER_VALUES);
    if (listens) {
        luaL_checktype(L, 2, LUA_TTABLE);
        *(listening *)lua_newuserdatauv(L, sizeof(listening), USER_VALUES) =
            (listening){.guarded = guarded};
        for (int value = LISTENER; value <= USER_VALUES; value++) {
            lua_pushvalue(L, value);
            lua_setiuservalue(L, -2, value);
        }
    } else {
        lua_pushnil(L); /* each coroutine drops its hook when it next runs */
    }
    lua_rawsetp(L, LUA_REGISTRYINDEX, &KEY);
    if (listens) lua_sethook(L, hook, guarded ? LUA_MASKLINE : EVENTS, 0);
    return 0;
}

void wits_line_hook_pass(lua_State *L, lua_State *coroutine) {
    if (lua_gethook(L) == hook) lua_sethook(coroutine, hook, lua_gethookmask(L), 0);
}

static int call_listener(lua_State *L) {
    if (lua_rawgetp(L, LUA_REGISTRYINDEX, &KEY) == LUA_TNIL) return 0;
    lua_getiuservalue(L, -1, LISTENER);
    lua_pushstring(L, lua_toboolean(L, 1) ? "resume" : "yield");
    lua_pushvalue(L, 2);
    lua_call(L, 2, 0);
    return 0;
}

static void tell_of_switch(lua_State *L, lua_State *coroutine, bool resumes) {
    if (L == coroutine || lua_gethookmask(L) != EVENTS) return;
    if (!lua_checkstack(L, SLOTS) || !lua_checkstack(coroutine, 1)) return;
    lua_pushcfunction(L, call_listener);
    lua_pushboolean(L, resumes);
    lua_pushthread(coroutine);
    lua_xmove(coroutine, L, 1);
    call_unhooked(L, 2, false);
}

int wits_line_hook_resume(lua_State *coroutine, lua_State *L, int arguments, int *results) {
    if (lua_gethook(L) != hook) return lua_resume(coroutine, L, arguments, results);
    tell_of_switch(L, coroutine, true);
    wits_line_hook_pass(L, coroutine);
    int status = lua_resume(coroutine, L, arguments, results);
    if (lua_gethook(L) == hook) tell_of_switch(L, coroutine, false);
    return status;
}
