/* An agent's body: its settings, and its removal. */
#ifndef WITS_BIND_BODY_H
#define WITS_BIND_BODY_H

#include "core/world/body.h"
#include "lua/bind/binding.h"

/* Despawns the agent at `index`, and leaves its exits in the queue. */
void wits_queue_despawn(lua_State *L, const wits_binding *binding, int index);

/* `given` and `places` are what wits_unpack_options gives for WITS_BODY_SETTING_NAMES. */
void wits_read_settings(lua_State *L, uint32_t given, const int *places,
                        wits_body_settings *settings);
/* Decodes the Lua value at `index`, and has the core check it and store it in the object. */
void wits_read_setting(lua_State *L, int index, const wits_setting *setting, void *object);

#endif
