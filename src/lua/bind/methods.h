/* The parts from which core.c builds a world: its core, and each file's methods. */
#ifndef WITS_BIND_METHODS_H
#define WITS_BIND_METHODS_H

#include "lua/bind/binding.h"

void wits_create_core_world(lua_State *L, wits_binding *binding, int options);

extern const luaL_Reg WITS_BODY_METHODS[], WITS_BRAIN_METHODS[], WITS_ORDER_METHODS[],
    WITS_AGENT_EVENTS[], WITS_AGENT_QUERIES[];
extern const luaL_Reg WITS_TIME_METHODS[], WITS_POPULATION_METHODS[], WITS_WORLD_EVENTS[],
    WITS_WORLD_QUERIES[], WITS_NEWS_METHODS[], WITS_LEVEL_METHODS[], WITS_CLAIM_METHODS[],
    WITS_PATH_METHODS[];
extern const luaL_Reg WITS_SCENE_FUNCTIONS[], WITS_MACHINE_FUNCTIONS[], WITS_LEVEL_FUNCTIONS[],
    WITS_PROFILE_FUNCTIONS[], WITS_INSPECTION_FUNCTIONS[], WITS_HASH_FUNCTIONS[],
    WITS_PERCEPTION_FUNCTIONS[], WITS_PROBE_FUNCTIONS[], WITS_PICK_FUNCTIONS[],
    WITS_CLAIM_FUNCTIONS[], WITS_SAVE_FUNCTIONS[], WITS_RECORDING_FUNCTIONS[],
    WITS_SITUATION_FUNCTIONS[];

/* Adds what `wits explore` must know of features to the table on top of the stack. */
void wits_put_features(lua_State *L);

/* Results that methods in several files give. */
const wits_handle *wits_push_tagged(lua_State *L, const wits_world *world, wits_tag tag,
                                    uint32_t *count);
/* Pushes nil and the reason, and returns 2. */
int wits_push_unreachable(lua_State *L);

#endif
