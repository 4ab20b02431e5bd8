/* The settings of an agent's body, which spawn, get and set share. */
#ifndef WITS_WORLD_BODY_H
#define WITS_WORLD_BODY_H

#include "core/world/settings.h"
#include "core/world/world.h"

typedef struct wits_body_settings {
    wits_body body;
    struct {
        uint32_t color; /* 0xRRGGBBAA */
        bool colored, visible;
    } looks;
} wits_body_settings;

/* Each setting's name, type, place in wits_body_settings, and range. Lua needs nothing more for a
 * new one of a known type; the C API needs a member in wits_body_desc, which api/bodies.c copies.
 */
#define WITS_EACH_BODY_SETTING(X)                                                                  \
    X("x", NUMBER, body, position.x, &WITS_COORDINATE)                                             \
    X("y", NUMBER, body, position.y, &WITS_COORDINATE)                                             \
    X("vx", NUMBER, body, velocity.x, &WITS_COORDINATE)                                            \
    X("vy", NUMBER, body, velocity.y, &WITS_COORDINATE)                                            \
    X("heading", NUMBER, body, heading, &WITS_FINITE)                                              \
    X("speed", NUMBER, body, speed, &WITS_SIZE)                                                    \
    X("turn_rate", NUMBER, body, turn_rate, &WITS_EXTENT)                                          \
    X("acceleration", NUMBER, body, acceleration, &WITS_EXTENT)                                    \
    X("radius", NUMBER, body, radius, &WITS_SIZE)                                                  \
    X("color", COLOR, looks, color, NULL)                                                          \
    X("visible", BOOLEAN, looks, visible, NULL)                                                    \
    X("avoid", AVOIDANCE, body, avoid, &AVOIDANCES)                                                \
    X("costs", COSTS, body, costs, NULL)                                                           \
    X("driven", BOOLEAN, body, driven, NULL)                                                       \
    X("solid", BOOLEAN, body, solid, NULL)

#define WITS_NAME_OF_SETTING(name, ...) name,
/* For the initializer of an array. It ends with a comma. */
#define WITS_BODY_SETTING_NAMES WITS_EACH_BODY_SETTING(WITS_NAME_OF_SETTING)

extern const wits_setting WITS_BODY_SETTINGS[];

/* The places of the first two in that list, and the set of both. */
enum {
    WITS_SETTING_X,
    WITS_SETTING_Y,
    WITS_POSITION_SETTINGS = 1U << WITS_SETTING_X | 1U << WITS_SETTING_Y
};

wits_body_settings wits_default_body_settings(void);
/* For settings that were assigned directly, and not through wits_setting_set. */
bool wits_check_body_settings(const wits_body_settings *settings, wits_error *error);
wits_body_settings wits_world_body_settings(const wits_world *world, uint32_t slot);
/* False without memory, and then nothing has changed. */
bool wits_world_set_body_settings(wits_world *world, uint32_t slot,
                                  const wits_body_settings *settings);
/* Only the colour and the visibility. */
void wits_world_set_looks(wits_world *world, uint32_t slot, const wits_body_settings *settings);

#endif
