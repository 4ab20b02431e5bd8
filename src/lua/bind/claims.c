/* wits.claim, world:claimants, and what a `claim` node asks of its script. */
#include "core/world/claims.h"
#include "lua/bind/callbacks.h"
#include "lua/bind/claims.h"
#include "lua/bind/faults.h"
#include "lua/bind/handles.h"
#include "lua/bind/methods.h"
#include "lua/bind/name_gc.h"

#define CLAIMABLE "an agent, a point or a name"

/* An agent that has despawned is no resource at all. This uses no upvalues, so that it can run in a
 * protected call of its own. */
static wits_resource check_resource(lua_State *L, const wits_binding *binding, int index) {
    wits_world *world = binding->world;
    if (lua_type(L, index) == LUA_TSTRING && lua_rawlen(L, index) > 0) {
        wits_tag name;
        wits_status status =
            wits_world_tag(world, lua_tostring(L, index), lua_rawlen(L, index), &name);
        wits_check_status(L, status, WITS_LIMIT_OF_TAGS);
        return wits_named_resource(name);
    }
    if (!lua_istable(L, index)) wits_raise_wrong(L, index, "what is claimed", CLAIMABLE);
    uint32_t slot = wits_find_agent(L, binding, index);
    if (slot != WITS_NO_SLOT && !world->agents.items[slot].despawned)
        return wits_agent_resource(wits_world_handle(world, slot));
    if (wits_is_a(L, index, "wits.agent")) return (wits_resource){0};
    return wits_world_cell_resource(world, wits_check_point(L, index, "what is claimed"));
}

static wits_resource check_argument(lua_State *L, wits_binding *binding, int index) {
    wits_sweep_if_due(L, binding);
    wits_resource resource = check_resource(L, binding, index);
    bool is_foreign = !resource.kind && !wits_has_despawned(L, binding, index);
    if (is_foreign) wits_check_agent(L, binding, index); /* which raises */
    return resource;
}

static int decode_resource(lua_State *L) {
    enum { BINDING = 1, DECODED, WHAT };
    bool is_name = lua_type(L, WHAT) == LUA_TSTRING && lua_rawlen(L, WHAT) > 0;
    bool is_place = lua_istable(L, WHAT) &&
                    (wits_is_a(L, WHAT, "wits.agent") || lua_rawgeti(L, WHAT, 1) == LUA_TNUMBER ||
                     lua_getfield(L, WHAT, "x") == LUA_TNUMBER);
    if (!is_name && !is_place) {
        lua_pushfstring(L, "what is claimed must be " CLAIMABLE ", not %s",
                        wits_push_description(L, WHAT));
        return 1;
    }
    wits_resource *resource = lua_touserdata(L, DECODED);
    *resource = check_resource(L, lua_touserdata(L, BINDING), WHAT);
    return 0;
}

bool wits_read_resource(wits_binding *binding, const wits_call *call, wits_reply *reply) {
    lua_State *L = binding->dispatcher;
    if (!lua_toboolean(L, -2)) return true;
    wits_sweep_if_due(L, binding);
    return wits_decode_result(binding, call, decode_resource, &reply->resource) &&
           wits_keep_result(binding, call, -2, &reply->value);
}

/* A claim is a userdata that holds its id, and its binding as a user value. */
static int release(lua_State *L) {
    const wits_claim_id *id = luaL_testudata(L, 1, "wits.claim");
    if (!id) wits_raise(L, "call a claim's method with a colon, as in claim:release()");
    lua_getiuservalue(L, 1, 1);
    wits_world *world = wits_check_writable(L, luaL_checkudata(L, -1, "wits.binding"))->world;
    uint32_t index = world ? wits_claims_find(&world->brains.claims, *id) : 0;
    if (index) wits_claims_remove(&world->brains.claims, index);
    lua_pushboolean(L, index != 0);
    return 1;
}

wits_claim_id *wits_push_claim(lua_State *L) {
    static const luaL_Reg METHODS[] = {{"release", release}, {NULL, NULL}};
    wits_claim_id *id = lua_newuserdatauv(L, sizeof *id, 1);
    *id = (wits_claim_id){0};
    lua_pushvalue(L, WITS_BINDING);
    lua_setiuservalue(L, -2, 1);
    if (luaL_newmetatable(L, "wits.claim")) {
        luaL_newlib(L, METHODS);
        lua_setfield(L, -2, "__index");
        lua_pushcfunction(L, release);
        lua_setfield(L, -2, "__close");
        wits_put_boolean(L, "__metatable", false);
    }
    lua_setmetatable(L, -2);
    return id;
}

static uint32_t optional_capacity(lua_State *L, int index) {
    if (lua_isnil(L, index)) return 1;
    if (lua_type(L, index) != LUA_TNUMBER || !(lua_tonumber(L, index) >= 0))
        wits_raise_wrong(L, index, "claim: capacity", "a number that is not negative");
    return wits_capacity_of(lua_tonumber(L, index));
}

static int claim(lua_State *L) {
    wits_binding *binding = wits_check_writable(L, wits_binding_of(L));
    lua_settop(L, 3);
    uint32_t capacity = optional_capacity(L, 3);
    wits_claim_id *id = wits_push_claim(L);
    wits_resource resource = check_argument(L, binding, 2);
    uint32_t slot = wits_check_agent(L, binding, 1);
    const char *refusal;
    wits_check_status(L, wits_world_claim(binding->world, slot, resource, capacity, id, &refusal),
                      WITS_LIMIT_OF_CLAIMS);
    if (!refusal) return 1;
    lua_pushnil(L);
    lua_pushstring(L, refusal);
    return 2;
}

static int claimants(lua_State *L) {
    wits_binding *binding = wits_check_world(L);
    const wits_claims *claims = &binding->world->brains.claims;
    wits_resource resource = check_argument(L, binding, 2);
    lua_newtable(L);
    for (uint32_t i = wits_claims_on(claims, resource); i;
         i = wits_claims_next(claims, i, WITS_BY_RESOURCE)) {
        uint32_t slot = claims->pool.items[i].holder.slot;
        if (wits_claims_held(claims, resource, slot) != i) continue;
        wits_push_agent(L, slot);
        wits_append(L);
    }
    return 1;
}

static void push_resource(lua_State *L, const wits_world *world, wits_resource resource) {
    if (resource.kind == WITS_RESOURCE_AGENT) wits_push_agent(L, resource.agent.slot);
    else if (resource.kind == WITS_RESOURCE_NAME)
        lua_pushstring(L, wits_names_text(&world->tags, resource.name));
    else
        wits_push_point(L, wits_to_metres(world->level->cell, resource.cell.column + 0.5,
                                          resource.cell.row + 0.5));
}

/* claims_of(agent) lists what it holds, with a cell as its centre, and gives the size of a cell. */
static int claims_of(lua_State *L) {
    const wits_binding *binding = wits_binding_of(L);
    const wits_claims *claims = &binding->world->brains.claims;
    uint32_t slot = wits_check_agent(L, binding, 1);
    lua_newtable(L);
    for (uint32_t i = wits_claimant_at(claims, slot).first_held; i;
         i = wits_claims_next(claims, i, WITS_BY_HOLDER)) {
        wits_resource resource = claims->pool.items[i].resource;
        if (wits_claims_held(claims, resource, slot) != i) continue;
        push_resource(L, binding->world, resource);
        wits_append(L);
    }
    lua_pushnumber(L, binding->world->level->cell);
    return 2;
}

const luaL_Reg WITS_CLAIM_METHODS[] = {{"claimants", claimants}, {NULL, NULL}};
const luaL_Reg WITS_CLAIM_FUNCTIONS[] = {{"claim", claim}, {"claims_of", claims_of}, {NULL, NULL}};
