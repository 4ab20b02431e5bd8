/* Carries faults from the middle of the core to the call that caused them, or to on_fault. */
#include "lua/bind/faults.h"
#include "lua/bind/handles.h"

void wits_push_hook(lua_State *L, const char *name) {
    lua_rawgeti(L, WITS_PRIVATE, WITS_PRIVATE_HOOKS);
    lua_getfield(L, -1, name);
    lua_remove(L, -2);
}

void wits_hold_fault(lua_State *L, wits_binding *binding) {
    if (binding->faults < WITS_FAULTS_SHOWN)
        lua_rawseti(L, WITS_PRIVATE, WITS_PRIVATE_FAULTS + binding->faults);
    else lua_pop(L, 1);
    binding->faults++;
}

/* Pushes the message at `first`, followed by those above it. */
static void push_joined(lua_State *L, int first, lua_Integer count) {
    int last = lua_gettop(L);
    lua_pushvalue(L, first);
    lua_pushfstring(L, "\nand %I more %s:", count - 1, count == 2 ? "fault" : "faults");
    for (int fault = first + 1; fault <= last; fault++) {
        lua_pushliteral(L, "\n\t");
        if (lua_isstring(L, fault)) lua_pushvalue(L, fault);
        else wits_push_description(L, fault);
    }
    lua_pushstring(L, count > WITS_FAULTS_SHOWN ? "\n\t..." : "");
    lua_concat(L, lua_gettop(L) - last);
}

/* An error that is no string is on_fault's own, and goes to the caller as it is. */
void wits_raise_faults(lua_State *L, wits_binding *binding) {
    lua_Integer count = binding->faults;
    int first = lua_gettop(L) + 1;
    binding->faults = 0;
    for (int i = 0; i < count && i < WITS_FAULTS_SHOWN; i++) {
        lua_rawgeti(L, WITS_PRIVATE, WITS_PRIVATE_FAULTS + i);
        lua_pushnil(L);
        lua_rawseti(L, WITS_PRIVATE, WITS_PRIVATE_FAULTS + i);
    }
    if (count > 1 && lua_isstring(L, first)) push_joined(L, first, count);
    else lua_settop(L, first);
    lua_error(L);
}

/* Takes the hooks and their `fault`'s arguments. Text may come as a C string, since making a Lua
 * string can raise, and only here is that caught. */
static int call_fault_hook(lua_State *L) {
    for (int i = 2; i <= lua_gettop(L); i++) {
        if (!lua_islightuserdata(L, i)) continue;
        lua_pushstring(L, lua_touserdata(L, i));
        lua_replace(L, i);
    }
    lua_getfield(L, 1, "fault");
    lua_replace(L, 1);
    lua_call(L, lua_gettop(L) - 1, 1);
    return 1;
}

/* Takes a message and a traceback from the stack. The hook returns what to raise, if anything. */
static void report(wits_binding *binding, const wits_call *call, int status) {
    lua_State *L = binding->dispatcher;
    int message = lua_gettop(L) - 1;
    lua_pushcfunction(L, call_fault_hook);
    lua_rawgeti(L, WITS_PRIVATE, WITS_PRIVATE_HOOKS);
    lua_pushvalue(L, message);
    lua_pushvalue(L, message + 1);
    if (call->slot == WITS_NO_SLOT) lua_pushnil(L);
    else wits_push_agent(L, call->slot);
    wits_push_name(L, call->state);
    wits_push_value(L, call->script);
    lua_pushlightuserdata(L, (void *)wits_fault_kind(status));
    wits_script_limits limits = binding->limits;
    /* The fault may be that a script holds all the memory that it is allowed. */
    if (limits.memory < SIZE_MAX / 2) limits.memory *= 2;
    lua_pushboolean(L, wits_allow_call(binding, WITS_SITE_OF_ON_FAULT, &limits.seconds));
    int hook_status = wits_script_call(L, 8, 1, &limits);
    if (hook_status != LUA_OK) {
        lua_pop(L, 1);
        wits_note_failure(binding, WITS_SITE_OF_ON_FAULT, hook_status, -1);
        if (lua_isstring(L, message)) lua_pushvalue(L, message);
    }
    if (!lua_isnil(L, -1)) wits_hold_fault(L, binding);
    lua_settop(L, message - 1);
}

/* For what a failed wits_script_call left on the stack. */
void wits_report_error(wits_binding *binding, uint32_t slot, wits_name state, int status) {
    if (slot != WITS_NO_SLOT)
        wits_note_failure(binding, wits_site_of(binding, slot, state), status, -2);
    report(binding, &(wits_call){.slot = slot, .state = state}, status);
}

/* For a message that has its line already. */
bool wits_report_text(wits_binding *binding, uint32_t slot, wits_name state, int status,
                      const char *message) {
    lua_pushlightuserdata(binding->dispatcher, (void *)message);
    lua_pushboolean(binding->dispatcher, false);
    report(binding, &(wits_call){.slot = slot, .state = state}, status);
    return false;
}

/* For a message with no line, which the hook takes from the call's script or state. */
bool wits_refuse_call(wits_binding *binding, const wits_call *call, const char *message) {
    lua_pushlightuserdata(binding->dispatcher, (void *)message);
    lua_pushnil(binding->dispatcher);
    report(binding, call, LUA_ERRRUN);
    return false;
}
