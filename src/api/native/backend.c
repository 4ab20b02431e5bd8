/* The backend of a world whose machines are written in C. */
#include "api/native/native.h"
#include "core/world/hash.h"

static bool is_busy(const wits_api *api) {
    return ((const wits_native *)api)->busy;
}

void wits_native_begin_dispatch(wits_native *native) {
    native->fault[0] = '\0';
    native->busy = true;
}

bool wits_native_end_dispatch(wits_native *native) {
    wits_world_flush(native->api.world);
    native->busy = false;
    wits_native_collect(native);
    return !native->fault[0] || WITS_REFUSE(&native->api, WITS_FAULT, "%s", native->fault);
}

static bool step(wits_api *api) {
    wits_native_begin_dispatch((wits_native *)api);
    wits_status status = wits_world_step(api->world);
    return wits_native_end_dispatch((wits_native *)api) &&
           wits_need_ok(api, status, WITS_LIMIT_OF_TICKS);
}

static bool flush(wits_api *api) {
    wits_native_begin_dispatch((wits_native *)api);
    return wits_native_end_dispatch((wits_native *)api);
}

static bool keep(wits_api *api, const wits_variant *variant, wits_value *value) {
    *value = wits_native_keep((wits_native *)api, (wits_native_value){.variant = *variant});
    return wits_need_memory(api, *value != 0);
}

static bool sweep_names(wits_api *api) {
    wits_world_mark_names(api->world);
    wits_world_sweep_names(api->world);
    return true;
}

static bool add_name(wits_api *api, const char *text, wits_name *name) {
    return wits_need_ok(api, wits_world_name(api->world, text, strlen(text), name),
                        WITS_LIMIT_OF_NAMES);
}

static bool add_tag(wits_api *api, const char *text, wits_tag *tag) {
    return wits_need_ok(api, wits_world_tag(api->world, text, strlen(text), tag),
                        WITS_LIMIT_OF_TAGS);
}

static bool find_machine(wits_api *api, const char *name, wits_machine **machine) {
    *machine = wits_native_machine(api->world, name);
    return *machine || WITS_REFUSE(api, WITS_INVALID, "unknown machine '%s'", name);
}

static bool spawn(wits_api *api, const wits_spawn_request *request, const wits_field *fields,
                  size_t field_count) {
    (void)fields;
    if (field_count > 0)
        return WITS_REFUSE(api, WITS_INVALID, "wits_agent_desc.fields is for a scene: use `data`");
    return wits_need_memory(api, wits_world_spawn(api->world, request)) && wits_deliver(api);
}

static bool despawn(wits_api *api, uint32_t slot) {
    return wits_need_memory(api, wits_world_despawn(api->world, slot) == WITS_OK);
}

/* An address would differ from run to run, so a pointer counts by its type alone. */
static uint64_t hash_variant(uint64_t hash, const wits_variant *variant) {
    hash = wits_hash(hash, variant->type);
    switch (variant->type) {
    case WITS_TYPE_BOOLEAN: return wits_hash(hash, variant->as.boolean);
    case WITS_TYPE_INTEGER: return wits_hash(hash, (uint64_t)variant->as.integer);
    case WITS_TYPE_NUMBER: return wits_hash_number(hash, variant->as.number);
    case WITS_TYPE_STRING:
        return wits_hash_bytes(hash, variant->as.string, strlen(variant->as.string));
    case WITS_TYPE_AGENT: return wits_hash(hash, variant->as.agent);
    case WITS_TYPE_POINT:
        return wits_hash_number(wits_hash_number(hash, variant->as.point.x), variant->as.point.y);
    default: return hash;
    }
}

typedef struct hashing {
    const wits_native *native;
    uint64_t hash;
} hashing;

static void hash_payload(void *context, const wits_payload *payload) {
    hashing *self = context;
    self->hash = wits_hash(self->hash, wits_payload_key(self->native->api.world, payload));
    const wits_native_value *value = &self->native->values.items[payload->value];
    self->hash = hash_variant(self->hash, &value->variant);
    if (value->memory.awareness > 0)
        self->hash = wits_hash_number(self->hash ^ value->memory.agent, value->memory.awareness);
}

static bool hash(wits_api *api, uint64_t *result) {
    const wits_world *world = api->world;
    hashing self = {(const wits_native *)api, wits_world_hash(world)};
    wits_payload_visitor visitor = {hash_payload, &self};
    wits_world_each_queued_payload(world, &visitor);
    for (uint32_t i = 0; i < world->roster.count; i++) {
        wits_handle agent = world->roster.items[i];
        if (!wits_world_has(world, agent)) continue;
        const char *name = wits_name_index_text(&world->agent_names, agent.slot);
        self.hash = wits_hash_bytes(self.hash, name, name ? strlen(name) : 0);
        wits_world_each_payload(world, agent.slot, &visitor);
    }
    *result = self.hash;
    return true;
}

static void destroy(wits_api *api) {
    wits_native *native = (wits_native *)api;
    wits_allocator allocator = api->allocator;
    wits_world_destroy(api->world);
    if (native->pool) wits_pool_destroy(native->pool);
    wits_native_release_values(native);
    wits_api_release(api);
    wits_free(&allocator, native, sizeof *native);
}

const wits_backend WITS_NATIVE_BACKEND = {
    is_busy,      step,  flush,   keep, sweep_names,      add_name, add_tag,
    find_machine, spawn, despawn, hash, wits_native_save, destroy};
