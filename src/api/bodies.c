/* An agent's body: all of it, or just its position and velocity. */
#include "api/recorded_calls.h"
#include "core/base/geometry.h"

static wits_body_desc encode(const wits_world *world, const wits_body_settings *settings) {
    const wits_body *body = &settings->body;
    const wits_cost_table *costs = &world->level->tables.items[body->costs];
    return (wits_body_desc){
        .position = body->position,
        .velocity = body->velocity,
        .heading = body->heading,
        .speed = body->speed,
        .radius = body->radius,
        .turn_rate = body->turn_rate,
        .acceleration = body->acceleration,
        .avoid = body->avoid,
        .driven = body->driven,
        .non_solid = !body->solid,
        .visible = settings->looks.visible,
        .color = settings->looks.color,
        .costs = costs->overrides.items,
        .cost_count = costs->overrides.count,
    };
}

static void decode(const wits_body_desc *desc, wits_body_settings *settings) {
    wits_body *body = &settings->body;
    body->position = desc->position;
    body->velocity_given = !wits_same(body->velocity, desc->velocity);
    body->velocity = desc->velocity;
    body->heading = desc->heading;
    body->speed = desc->speed;
    body->radius = desc->radius;
    body->turn_rate = desc->turn_rate;
    body->acceleration = desc->acceleration;
    body->avoid = desc->avoid;
    body->driven = desc->driven;
    body->solid = !desc->non_solid;
    /* 0 means no colour here, but a script may have chosen transparent black. */
    if (settings->looks.color != desc->color) settings->looks.colored = desc->color != 0;
    settings->looks.color = desc->color;
    settings->looks.visible = desc->visible;
}

bool wits_read_body(wits_api *api, wits_body_settings *settings, const wits_body_desc *given) {
    wits_body_desc present = encode(api->world, settings), whole = present;
    if (!WITS_READ(api, wits_body_desc, &whole, given, 0)) return false;
    /* Costs that were got may name a terrain that a reload has removed, and stay as they are. */
    if ((whole.costs != present.costs || whole.cost_count != present.cost_count) &&
        !wits_need_costs(api, whole.costs, whole.cost_count, &settings->body.costs))
        return false;
    decode(&whole, settings);
    wits_error error;
    return wits_check_body_settings(settings, &error) || wits_report(api, &error, "wits_body_desc");
}

wits_status wits_get_body(wits_world *world, wits_id agent, wits_body_desc *body) {
    wits_api *api = wits_api_of(world);
    uint32_t slot;
    if (!wits_need_agent(api, agent, &slot) || !wits_need_size(api, body, "wits_body_desc"))
        return wits_status_of(api, false);
    wits_body_settings settings = wits_world_body_settings(world, slot);
    wits_body_desc whole = encode(world, &settings);
    memcpy(&whole.size, body, sizeof whole.size);
    memset(body, 0, whole.size);
    memcpy(body, &whole, whole.size < sizeof whole ? whole.size : sizeof whole);
    return WITS_OK;
}

wits_status wits_set_body(wits_world *world, wits_id agent, const wits_body_desc *body) {
    wits_api *api = wits_api_of(world);
    uint32_t slot;
    if (!wits_need_agent(api, agent, &slot)) return wits_status_of(api, false);
    wits_body_settings before = wits_world_body_settings(world, slot), settings = before;
    wits_error error;
    bool ok = wits_read_body(api, &settings, body) &&
              (wits_world_set_body_settings(world, slot, &settings) || wits_fail_memory(&error) ||
               wits_report(api, &error, "wits_body_desc"));
    if (wits_is_recorded(api, ok)) wits_record_body(api, agent, &before, &settings);
    return wits_status_of(api, ok);
}

static bool need_arrays(wits_api *api, const wits_id *agents, const wits_vector *vectors,
                        size_t count, const char *what) {
    return wits_need_array(api, agents, count, "agents") &&
           wits_need_array(api, vectors, count, what);
}

wits_status wits_get_positions(wits_world *world, const wits_id *agents, wits_vector *positions,
                               size_t count) {
    wits_api *api = wits_api_of(world);
    if (!need_arrays(api, agents, positions, count, "position")) return wits_status_of(api, false);
    bool ok = true;
    for (size_t i = 0; i < count; i++) {
        uint32_t slot;
        if (!wits_need_agent(api, agents[i], &slot)) ok = false;
        else positions[i] = wits_space_position(&world->space, slot);
    }
    return wits_status_of(api, ok);
}

wits_status wits_get_velocities(wits_world *world, const wits_id *agents, wits_vector *velocities,
                                size_t count) {
    wits_api *api = wits_api_of(world);
    if (!need_arrays(api, agents, velocities, count, "velocity")) return wits_status_of(api, false);
    bool ok = true;
    for (size_t i = 0; i < count; i++) {
        uint32_t slot;
        if (!wits_need_agent(api, agents[i], &slot)) ok = false;
        else velocities[i] = wits_motion_velocity(world->motion, slot);
    }
    return wits_status_of(api, ok);
}

static bool place(wits_api *api, wits_id agent, wits_vector position) {
    uint32_t slot;
    if (!wits_need_agent(api, agent, &slot)) return false;
    if (!wits_need_point(api, position, "position"))
        return WITS_REFUSE(api, WITS_INVALID, "agent %u: %s", (unsigned)agent, api->message);
    wits_world_place(api->world, slot, position);
    if (api->journal) wits_journal_place(api->journal, agent, position);
    return true;
}

wits_status wits_set_positions(wits_world *world, const wits_id *agents,
                               const wits_vector *positions, size_t count) {
    wits_api *api = wits_api_of(world);
    if (!need_arrays(api, agents, positions, count, "position")) return wits_status_of(api, false);
    bool ok = true;
    for (size_t i = 0; i < count; i++) ok &= place(api, agents[i], positions[i]);
    return wits_status_of(api, ok);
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
