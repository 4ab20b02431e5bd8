/* What the core asks of its host: calls to scripts, and traces for listeners. Nothing here
 * raises. */
#include "lua/bind/callbacks.h"
#include "lua/bind/faults.h"
#include "lua/bind/handles.h"
#include "lua/bind/perception.h"
#include "lua/bind/probe.h"

/* False when there is no such listener, and then pushes nothing. */
static bool push_listener(lua_State *L, int place) {
    if (lua_rawgeti(L, WITS_PRIVATE, place) != LUA_TNIL) return true;
    lua_pop(L, 1);
    return false;
}

static bool tell(wits_binding *binding, int listener, const wits_trace_record *record) {
    lua_State *L = binding->dispatcher;
    if (!push_listener(L, listener)) return true;
    int first = lua_gettop(L);
    wits_script_limits limits = binding->limits;
    if (listener == WITS_PRIVATE_ON_TRANSITION && binding->runaways.count &&
        !wits_allow_call(binding, wits_site_of(binding, record->slot, record->to),
                         &limits.seconds)) {
        lua_pop(L, 1);
        return wits_report_skipped(binding, record->slot, record->to);
    }
    wits_push_agent(L, record->slot);
    wits_push_name(L, record->from);
    wits_push_name(L, record->to);
    wits_push_name(L, record->event);
    if (listener == WITS_PRIVATE_TRACER) {
        lua_pushinteger(L, (lua_Integer)record->kind + 1);
        wits_push_name(L, record->state);
        wits_push_name(L, record->action);
        const wits_machine *machine =
            wits_mind_machine(wits_world_mind(binding->world, record->slot));
        lua_pushinteger(L, machine->index);
        /* Once a replacement waits, Lua knows the edges by their places in that. */
        lua_pushinteger(L, machine->replacement ? 0 : record->edge);
        if (record->node && !machine->replacement) {
            lua_pushinteger(L, record->node);
            lua_pushinteger(L, record->cause);
        }
    }
    int status = wits_script_call(L, lua_gettop(L) - first, 0, &limits);
    if (status == LUA_OK) return true;
    wits_report_error(binding, record->slot, record->to, status);
    return false;
}

static bool on_trace(void *host, const wits_trace_record *record) {
    bool traced = tell(host, WITS_PRIVATE_TRACER, record);
    return (record->kind != WITS_TRACE_TRANSITION ||
            tell(host, WITS_PRIVATE_ON_TRANSITION, record)) &&
           traced;
}

static void fault(void *host, uint32_t slot, wits_name state, const char *message) {
    wits_refuse_call(host, &(wits_call){.slot = slot, .state = state}, message);
}

static wits_value agent_value(void *host, uint32_t slot) {
    wits_binding *binding = host;
    wits_value value;
    wits_push_agent(binding->dispatcher, slot);
    wits_try_keep(binding->dispatcher, binding, -1, &value);
    lua_pop(binding->dispatcher, 1);
    return value;
}

static void update(void *host, double dt) {
    wits_binding *binding = host;
    lua_State *L = binding->dispatcher;
    if (!push_listener(L, WITS_PRIVATE_UPDATE)) return;
    lua_rawgeti(L, WITS_PRIVATE, WITS_PRIVATE_WORLD);
    lua_pushnumber(L, dt);
    int status = wits_script_call(L, 2, 0, &binding->limits);
    if (status == LUA_OK) return;
    lua_pushnil(L);
    lua_rawseti(L, WITS_PRIVATE, WITS_PRIVATE_UPDATE);
    wits_report_error(binding, WITS_NO_SLOT, 0, status);
}

static void removed(void *host, uint32_t slot) {
    wits_binding *binding = host;
    wits_agent_index_remove(&binding->agent_index, slot);
    lua_pushboolean(binding->dispatcher, false);
    lua_rawseti(binding->dispatcher, WITS_AGENTS, (lua_Integer)slot + 1);
}

wits_world_settings wits_host_settings(wits_binding *binding) {
    return (wits_world_settings){
        .allocator = binding->allocator,
        .scripts = {binding, wits_call_script, on_trace, fault, agent_value, wits_memory_value,
                    &binding->references, wits_probe_reasoning},
        .update = update,
        .removed = removed,
    };
}
