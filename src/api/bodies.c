/* An agent's body: all of it, or just its position and velocity. */
#include "api/api.h"

bool wits_read_body(wits_api *api, wits_body_desc *whole, const wits_body_desc *given) {
    return WITS_READ(api, wits_body_desc, whole, given, 0) &&
           wits_need_point(api, whole->position, "wits_body_desc.position") &&
           wits_need_point(api, whole->velocity, "wits_body_desc.velocity") &&
           wits_need_number(api, whole->heading, &WITS_FINITE, "wits_body_desc.heading") &&
           wits_need_number(api, whole->speed, &WITS_SIZE, "wits_body_desc.speed") &&
           wits_need_number(api, whole->radius, &WITS_SIZE, "wits_body_desc.radius") &&
           wits_need_number(api, whole->turn_rate, &WITS_EXTENT, "wits_body_desc.turn_rate") &&
           wits_need_number(api, whole->acceleration, &WITS_EXTENT,
                            "wits_body_desc.acceleration") &&
           wits_need_choice(api, (int)whole->avoid, WITS_AVOID_STEER, "wits_body_desc.avoid");
}

wits_body wits_core_body(const wits_body_desc *body) {
    return (wits_body){
        .position = body->position,
        .velocity = body->velocity,
        .heading = body->heading,
        .speed = body->speed,
        .radius = body->radius,
        .turn_rate = body->turn_rate,
        .acceleration = body->acceleration,
        .avoid = body->avoid,
        .driven = body->driven,
    };
}

void wits_set_looks(wits_world *world, uint32_t slot, const wits_body_desc *body) {
    wits_agent *agent = &world->agents.items[slot];
    if (agent->color != body->color) agent->colored = body->color != 0;
    agent->color = body->color;
    agent->visible = body->visible;
}

static wits_body_desc describe(const wits_world *world, uint32_t slot) {
    wits_body body = wits_motion_body(world->motion, slot);
    return (wits_body_desc){
        .position = body.position,
        .velocity = body.velocity,
        .heading = body.heading,
        .speed = body.speed,
        .radius = body.radius,
        .turn_rate = body.turn_rate,
        .acceleration = body.acceleration,
        .avoid = body.avoid,
        .driven = body.driven,
        .visible = world->agents.items[slot].visible,
        .color = world->agents.items[slot].color,
    };
}

wits_status wits_get_body(wits_world *world, wits_id agent, wits_body_desc *body) {
    wits_api *api = wits_api_of(world);
    uint32_t slot;
    if (!wits_need_agent(api, agent, &slot) || !wits_need_size(api, body, "wits_body_desc"))
        return wits_answer(api, false);
    wits_body_desc whole = describe(world, slot);
    memcpy(&whole.size, body, sizeof whole.size);
    memset(body, 0, whole.size);
    memcpy(body, &whole, whole.size < sizeof whole ? whole.size : sizeof whole);
    return WITS_OK;
}

wits_status wits_set_body(wits_world *world, wits_id agent, const wits_body_desc *body) {
    wits_api *api = wits_api_of(world);
    uint32_t slot;
    if (!wits_need_agent(api, agent, &slot)) return wits_answer(api, false);
    wits_body_desc whole = describe(world, slot);
    if (!wits_read_body(api, &whole, body)) return wits_answer(api, false);
    wits_body core = wits_core_body(&whole);
    wits_world_set_body(world, slot, &core);
    wits_set_looks(world, slot, &whole);
    return WITS_OK;
}

static bool need_arrays(wits_api *api, const wits_id *agents, const wits_vector *vectors,
                        size_t count, const char *what) {
    return wits_need_array(api, agents, count, "agents") &&
           wits_need_array(api, vectors, count, what);
}

wits_status wits_get_positions(wits_world *world, const wits_id *agents, wits_vector *positions,
                               size_t count) {
    wits_api *api = wits_api_of(world);
    if (!need_arrays(api, agents, positions, count, "position")) return wits_answer(api, false);
    bool fine = true;
    for (size_t i = 0; i < count; i++) {
        uint32_t slot;
        if (!wits_need_agent(api, agents[i], &slot)) fine = false;
        else positions[i] = wits_space_position(&world->space, slot);
    }
    return wits_answer(api, fine);
}

wits_status wits_get_velocities(wits_world *world, const wits_id *agents, wits_vector *velocities,
                                size_t count) {
    wits_api *api = wits_api_of(world);
    if (!need_arrays(api, agents, velocities, count, "velocity")) return wits_answer(api, false);
    bool fine = true;
    for (size_t i = 0; i < count; i++) {
        uint32_t slot;
        if (!wits_need_agent(api, agents[i], &slot)) fine = false;
        else velocities[i] = wits_motion_velocity(world->motion, slot);
    }
    return wits_answer(api, fine);
}

static bool place(wits_api *api, wits_id agent, wits_vector position) {
    uint32_t slot;
    if (!wits_need_agent(api, agent, &slot)) return false;
    if (!wits_need_point(api, position, "position"))
        return WITS_REFUSE(api, WITS_INVALID, "agent %u: %s", (unsigned)agent, api->message);
    wits_world_place(api->world, slot, position);
    return true;
}

wits_status wits_set_positions(wits_world *world, const wits_id *agents,
                               const wits_vector *positions, size_t count) {
    wits_api *api = wits_api_of(world);
    if (!need_arrays(api, agents, positions, count, "position")) return wits_answer(api, false);
    bool fine = true;
    for (size_t i = 0; i < count; i++) fine &= place(api, agents[i], positions[i]);
    return wits_answer(api, fine);
}

wits_status wits_get_position(wits_world *world, wits_id agent, wits_vector *position) {
    return wits_get_positions(world, &agent, position, 1);
}

wits_status wits_set_position(wits_world *world, wits_id agent, wits_vector position) {
    return wits_set_positions(world, &agent, &position, 1);
}

wits_status wits_get_velocity(wits_world *world, wits_id agent, wits_vector *velocity) {
    return wits_get_velocities(world, &agent, velocity, 1);
}
