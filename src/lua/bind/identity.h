/* Who an agent is. A script can overwrite the fields `id` and `name`, so nothing here reads them.
 */
#ifndef WITS_BIND_IDENTITY_H
#define WITS_BIND_IDENTITY_H

#include <lua.h>

/* The id of an agent of any world, even after its despawn; 0 for any other value. */
lua_Integer wits_agent_id(lua_State *L, int index);

/* identify(agent) gives its id, and the name that it was spawned with. */
int wits_identify(lua_State *L);
/* An agent's __tostring. */
int wits_describe_agent(lua_State *L);

/* The binding's user values: weak tables by agent. The core has the ids of the living. */
enum { WITS_GIVEN_NAMES = 1, WITS_DEPARTED_IDS, WITS_IDENTITY_TABLES = WITS_DEPARTED_IDS };

/* Makes those tables, and lets the agents' metatable, on top of the stack, lead to them. */
void wits_keep_identities(lua_State *L, int binding);
/* Pops a value into one of those tables, for an agent of the running function's world. */
void wits_note_identity(lua_State *L, int table, int agent);

#endif
