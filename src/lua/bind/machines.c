/* What wits.machine.registry calls: each machine is compiled to a draft, and then installed. */
#include "lua/bind/definition.h"
#include "lua/bind/events.h"
#include "lua/bind/handles.h"
#include "lua/bind/methods.h"
#include "lua/bind/name_gc.h"

static wits_machine *take_draft(wits_binding *binding) {
    wits_machine *draft = binding->draft;
    binding->draft = NULL;
    return draft;
}

/* compile(machine, initial, ...) makes the draft that `install` takes. Gives true; or false, a
 * message, and the positions of the state and the edge at fault. */
static int compile(lua_State *L) {
    wits_binding *binding = wits_check_writable(L, wits_binding_of(L));
    wits_brains *brains = &binding->world->brains;
    wits_check_loop_guard(L, binding->world);
    wits_machine_drop(take_draft(binding));
    wits_sweep_if_due(L, binding);
    binding->draft = wits_machine_create(brains->allocator, &brains->scripts);
    if (!binding->draft) wits_raise_no_memory(L);
    wits_read_machine(L, binding);

    wits_problem problem;
    lua_pushboolean(L, wits_machine_compile(binding->draft, &brains->names, &problem));
    if (lua_toboolean(L, -1)) return 1;
    wits_machine_drop(take_draft(binding));
    lua_pushstring(L, problem.error.text);
    lua_pushinteger(L, problem.state);
    lua_pushinteger(L, problem.edge);
    return 4;
}

static int discard(lua_State *L) {
    wits_binding *binding = wits_binding_of(L);
    wits_machine_drop(take_draft(binding));
    wits_values_sweep(L, binding);
    return 0;
}

/* install(index, resume) adds the draft to the world's machines, or queues it to replace one. */
static int install(lua_State *L) {
    wits_binding *binding = wits_binding_of(L);
    wits_world *world = binding->world;
    uint32_t index = (uint32_t)luaL_checkinteger(L, 1);
    wits_machine *draft = take_draft(binding);
    wits_status status = index < world->machines.count
                             ? wits_world_replace_machine(world, index, draft, lua_toboolean(L, 2))
                             : wits_world_add_machine(world, draft);
    wits_check_status(L, status, NULL);
    return 0;
}

/* agent_count(index) gives the number of agents with that machine. */
static int agent_count(lua_State *L) {
    const wits_world *world = wits_binding_of(L)->world;
    lua_pushinteger(L, world->machines.items[luaL_checkinteger(L, 1)]->references - 1);
    return 1;
}

/* retire(index) says that nobody will have that machine again, which frees its names. */
static int retire(lua_State *L) {
    const wits_world *world = wits_binding_of(L)->world;
    wits_machine_latest(world->machines.items[luaL_checkinteger(L, 1)])->retired = true;
    return 0;
}

/* machine_of(agent) gives the index of its machine. */
static int machine_of(lua_State *L) {
    const wits_binding *binding = wits_binding_of(L);
    const wits_mind *mind = wits_world_mind(binding->world, wits_check_agent(L, binding, 1));
    if (mind) lua_pushinteger(L, wits_mind_machine(mind)->index);
    return mind ? 1 : 0;
}

const luaL_Reg WITS_MACHINE_FUNCTIONS[] = {
    {"compile", compile}, {"discard", discard},
    {"install", install}, {"agent_count", agent_count},
    {"retire", retire},   {"machine_of", machine_of},
    {NULL, NULL},
};
