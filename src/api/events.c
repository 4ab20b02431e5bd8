/* Sending events, and asking which state they have led to. */
#include "api/recorded_calls.h"

static bool need_mind(wits_api *api, wits_id agent, wits_handle *handle, const wits_mind **mind) {
    handle->id = agent;
    if (!wits_need_agent(api, agent, &handle->slot)) return false;
    *mind = wits_world_mind(api->world, handle->slot);
    wits_error error;
    return wits_world_check_brain(api->world, handle->slot, &error) ||
           wits_report(api, &error, NULL);
}

static bool read_event(wits_api *api, wits_id agent, const char *text, wits_event *event) {
    event->agent.id = agent;
    if (!wits_need_agent(api, agent, &event->agent.slot) || !wits_need_text(api, text, "event"))
        return false;
    event->name = wits_known_name(api->world, text);
    wits_error error;
    return wits_world_check_event(api->world, event->agent.slot, event->name, text, &error) ||
           wits_report(api, &error, NULL);
}

static bool keep(wits_api *api, const wits_variant *payload, wits_value *value) {
    return !payload || payload->type == WITS_TYPE_NIL ||
           (wits_need_variant(api, payload, "payload") && api->backend->keep(api, payload, value));
}

static bool posted(wits_api *api, wits_status status) {
    wits_error error;
    return wits_world_check_posted(api->world, status, &error) || wits_report(api, &error, NULL);
}

static bool sent(wits_api *api, wits_status status) {
    return posted(api, status) && wits_deliver(api);
}

wits_status wits_fire(wits_world *world, wits_id agent, const char *event,
                      const wits_variant *payload) {
    wits_api *api = wits_api_of(world);
    wits_event fired = {.kind = WITS_EVENT_FIRED};
    bool ok = read_event(api, agent, event, &fired) && keep(api, payload, &fired.payload) &&
              sent(api, wits_world_post(world, fired));
    if (wits_is_recorded(api, ok))
        WITS_RECORD(api, "fire", agent, wits_string_variant(event), wits_variant_or_nil(payload));
    return wits_status_of(api, ok);
}

wits_status wits_fire_after(wits_world *world, wits_id agent, double seconds, const char *event,
                            const wits_variant *payload) {
    wits_api *api = wits_api_of(world);
    wits_event fired = {.kind = WITS_EVENT_FIRED};
    if (!wits_need_number(api, seconds, &WITS_DURATION, "seconds") ||
        !read_event(api, agent, event, &fired) || !keep(api, payload, &fired.payload))
        return wits_status_of(api, false);
    wits_ticks delay = wits_ticks_in(seconds, world->brains.tick);
    bool ok = posted(api, wits_world_post_later(world, fired, delay, &(wits_timer_id){0}));
    if (wits_is_recorded(api, ok))
        WITS_RECORD(api, "fire_after", agent, wits_number_variant(seconds),
                    wits_string_variant(event), wits_variant_or_nil(payload));
    return wits_status_of(api, ok);
}

wits_status wits_switch(wits_world *world, wits_id agent, const char *state,
                        const wits_variant *payload) {
    wits_api *api = wits_api_of(world);
    wits_event change = {.kind = WITS_EVENT_SWITCH};
    const wits_mind *mind;
    bool ok = need_mind(api, agent, &change.agent, &mind) &&
              wits_need_state(api, wits_mind_machine(mind), state, &change.name) &&
              keep(api, payload, &change.payload) && sent(api, wits_world_post(world, change));
    if (wits_is_recorded(api, ok))
        WITS_RECORD(api, "switch", agent, wits_string_variant(state), wits_variant_or_nil(payload));
    return wits_status_of(api, ok);
}

wits_status wits_broadcast(wits_world *world, const char *tag, const char *event,
                           const wits_variant *payload) {
    wits_api *api = wits_api_of(world);
    if (!wits_need_text(api, event, "event")) return wits_status_of(api, false);
    wits_handles audience = {0};
    wits_value value = 0;
    wits_name name;
    bool ok = wits_list_tagged(api, tag, &audience) && api->backend->add_name(api, event, &name) &&
              keep(api, payload, &value) &&
              sent(api, wits_world_broadcast(world, name, value, audience.items, audience.count));
    if (wits_is_recorded(api, ok))
        WITS_RECORD(api, "broadcast", 0, wits_string_variant(event), wits_variant_or_nil(payload),
                    wits_string_variant(tag));
    WITS_RELEASE(&api->allocator, &audience);
    return wits_status_of(api, ok);
}

const char *wits_get_state(wits_world *world, wits_id agent) {
    wits_handle handle;
    const wits_mind *mind;
    if (!need_mind(wits_api_of(world), agent, &handle, &mind)) return NULL;
    return wits_name_text(world, wits_mind_state(mind));
}

bool wits_in_state(wits_world *world, wits_id agent, const char *state) {
    wits_api *api = wits_api_of(world);
    wits_handle handle;
    const wits_mind *mind;
    wits_name name;
    return need_mind(api, agent, &handle, &mind) &&
           wits_need_state(api, wits_mind_machine(mind), state, &name) &&
           wits_mind_is_in(mind, wits_machine_find(wits_mind_machine(mind), name));
}
