#include "core/world/body.h"

#include "wits/wits.h"

static const wits_range AVOIDANCES = {WITS_AVOID_NONE, WITS_AVOID_STEER, "a value of its enum"};

/* NOLINTBEGIN(bugprone-macro-parentheses): a member's name cannot be in parentheses */
#define DESCRIBE(name, type, part, member, range)                                                  \
    {name, #member, WITS_SETTING_##type, offsetof(wits_body_settings, part.member), range},
/* NOLINTEND(bugprone-macro-parentheses) */

const wits_setting WITS_BODY_SETTINGS[] = {WITS_EACH_BODY_SETTING(DESCRIBE)};

wits_body_settings wits_default_body_settings(void) {
    const wits_body_desc usual = WITS_BODY_INIT;
    return (wits_body_settings){.body = {.speed = usual.speed,
                                         .radius = usual.radius,
                                         .turn_rate = usual.turn_rate,
                                         .acceleration = usual.acceleration,
                                         .solid = true},
                                .looks.visible = usual.visible};
}

bool wits_check_body_settings(const wits_body_settings *settings, wits_error *error) {
    for (size_t i = 0; i < WITS_COUNT(WITS_BODY_SETTINGS); i++)
        if (!wits_setting_check(&WITS_BODY_SETTINGS[i], settings, error)) return false;
    return true;
}

wits_body_settings wits_world_body_settings(const wits_world *world, uint32_t slot) {
    const wits_agent *agent = &world->agents.items[slot];
    return (wits_body_settings){wits_motion_body(world->motion, slot),
                                {agent->color, agent->colored, agent->visible}};
}

void wits_world_set_looks(wits_world *world, uint32_t slot, const wits_body_settings *settings) {
    wits_agent *agent = &world->agents.items[slot];
    agent->color = settings->looks.color;
    agent->colored = settings->looks.colored;
    agent->visible = settings->looks.visible;
}

bool wits_world_set_body_settings(wits_world *world, uint32_t slot,
                                  const wits_body_settings *settings) {
    if (!wits_world_set_body(world, slot, &settings->body)) return false;
    wits_world_set_looks(world, slot, settings);
    return true;
}
