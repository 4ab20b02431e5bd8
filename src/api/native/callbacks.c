/* The core's calls to C. */
#include <stdio.h>

#include "api/native/native.h"

static wits_id id_at(const wits_native *native, uint32_t slot) {
    return native->api.world->agents.items[slot].id;
}

static wits_id other_of(const wits_native *native, const wits_call *call) {
    if (call->role != WITS_ROLE_FILTER && call->role != WITS_ROLE_NOTICE) return 0;
    return call->payload ? native->values.items[call->payload].memory.agent
                         : id_at(native, call->other);
}

static void fault(void *host, uint32_t slot, wits_name state, const char *problem);

static bool call_back(void *host, const wits_call *call, wits_reply *reply) {
    const wits_native *native = host;
    wits_world *world = native->api.world;
    const wits_native_value *script = &native->values.items[call->script];
    const char *leaf = wits_name_text(world, call->leaf);
    wits_memory memory = native->values.items[call->payload].memory;
    wits_context context = {
        .world = world,
        .user = script->user,
        .data = wits_data_at(&native->api, call->slot),
        .agent = id_at(native, call->slot),
        .other = other_of(native, call),
        .state = wits_name_text(world, call->state),
        .from = call->role == WITS_ROLE_ENTER ? leaf : NULL,
        .to = call->role == WITS_ROLE_EXIT ? leaf : NULL,
        .event = wits_name_text(world, call->event),
        .payload = native->values.items[call->payload].variant,
        .dt = call->dt,
        .memory = memory.awareness > 0 ? &memory : NULL,
    };
    if (script->predicate) reply->yes = script->predicate(&context);
    else if (script->callback) script->callback(&context);
    else reply->number = script->time_to_notice(&context, call->distance);
    if (reply->number >= 0) return true;
    fault(host, call->slot, call->state, "time_to_notice must give a number that is not negative");
    return false;
}

static bool on_trace(void *host, const wits_trace_record *record) {
    const wits_api *api = host;
    api->on_transition(&(wits_transition){
        .world = api->world,
        .user = api->user,
        .agent = id_at(host, record->slot),
        .from = wits_name_text(api->world, record->from),
        .to = wits_name_text(api->world, record->to),
        .event = wits_name_text(api->world, record->event),
    });
    return true;
}

static void fault(void *host, uint32_t slot, wits_name state, const char *problem) {
    wits_native *native = host;
    const wits_api *api = &native->api;
    wits_id agent = id_at(native, slot);
    char message[sizeof native->fault];
    (void)snprintf(message, sizeof message, "%s (agent %u, state '%s', tick %d)", problem,
                   (unsigned)agent, wits_names_text(&api->world->brains.names, state),
                   (int)api->world->brains.now);
    if (api->on_fault) api->on_fault(&(wits_fault){api->world, api->user, agent, message, ""});
    else if (!native->fault[0]) memcpy(native->fault, message, strlen(message) + 1);
}

static wits_value agent_value(void *host, uint32_t slot) {
    wits_variant agent = {WITS_TYPE_AGENT, .as.agent = id_at(host, slot)};
    return wits_native_keep(host, (wits_native_value){.variant = agent});
}

static wits_value memory_value(void *host, const wits_recalled *recalled) {
    wits_variant point = {WITS_TYPE_POINT, .as.point = recalled->memory.position};
    return wits_native_keep(host,
                            (wits_native_value){.variant = point, .memory = recalled->memory});
}

wits_world_settings wits_native_settings(wits_native *native) {
    return (wits_world_settings){
        .allocator = native->api.allocator,
        .scripts = {.host = native,
                    .call = call_back,
                    .on_trace = on_trace,
                    .fault = fault,
                    .agent_value = agent_value,
                    .memory_value = memory_value,
                    .references = &native->references},
    };
}
