/* An agent's body: its settings, and its removal. */
#ifndef WITS_BIND_BODY_H
#define WITS_BIND_BODY_H

#include "lua/bind/binding.h"

/* Despawns the agent at `index`, and leaves its exits in the queue. */
void wits_queue_despawn(lua_State *L, const wits_binding *binding, int index);

typedef struct wits_settings {
    wits_body body;
    wits_agent looks;
} wits_settings;

#define WITS_SETTING_NAMES                                                                         \
    "x", "y", "vx", "vy", "heading", "speed", "turn_rate", "acceleration", "radius", "color",      \
        "visible", "avoid", "driven"

/* `given` and `places` are as wits_unpack_options has them for WITS_SETTING_NAMES. */
void wits_read_settings(lua_State *L, uint32_t given, const int *places, wits_settings *settings);

#endif
