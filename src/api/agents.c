/* Spawning and despawning, and agents' names, tags and engine pointers. */
#include "api/recorded_calls.h"

enum { FEW_TAGS = 8 };

void *wits_data_at(const wits_api *api, uint32_t slot) {
    if (slot >= api->agent_data.capacity) return NULL;
    wits_agent_data entry = api->agent_data.items[slot];
    return entry.id == api->world->agents.items[slot].id ? entry.data : NULL;
}

static bool attach(wits_api *api, wits_handle agent, void *data) {
    if (!wits_need_memory(api, WITS_RESERVE(&api->allocator, &api->agent_data, agent.slot + 1)))
        return false;
    api->agent_data.items[agent.slot] = (wits_agent_data){agent.id, data};
    return true;
}

static bool read_brain(wits_api *api, const wits_agent_desc *desc, wits_spawn_request *request) {
    return (!desc->brain || api->backend->find_machine(api, desc->brain, &request->machine)) &&
           (!desc->state || wits_need_state(api, request->machine, desc->state, &request->state));
}

static bool read_tags(wits_api *api, const wits_agent_desc *desc, wits_tag *tags) {
    bool ok = true;
    for (size_t i = 0; ok && i < desc->tag_count; i++)
        ok = wits_need_text(api, desc->tags[i], "one of wits_agent_desc.tags") &&
             wits_number_tag(api, desc->tags[i], &tags[i]);
    return ok;
}

/* The pointer is attached first, for `enter` to find. After a fault the agent exists. */
static bool add_agent(wits_api *api, const wits_agent_desc *desc, const wits_spawn_request *request,
                      wits_id *id) {
    wits_handle agent = {.id = api->world->last_id + 1};
    wits_error error;
    if (!wits_world_reserve(api->world, request->machine, &agent.slot, &error))
        return wits_report(api, &error, NULL);
    if (!attach(api, agent, desc->data)) return false;
    bool ok = api->backend->spawn(api, request, desc->fields, desc->field_count);
    if (api->world->last_id >= agent.id) *id = agent.id;
    else api->agent_data.items[agent.slot] = (wits_agent_data){0};
    return ok;
}

static bool spawn(wits_api *api, const wits_agent_desc *desc, wits_id *id) {
    wits_spawn_request request = {.settings = wits_default_body_settings(),
                                  .tag_count = (uint32_t)desc->tag_count,
                                  .name = desc->name,
                                  .name_length = desc->name ? strlen(desc->name) : 0};
    if (!wits_need_array(api, desc->tags, desc->tag_count, "wits_agent_desc.tags") ||
        !wits_need_fields(api, desc->fields, desc->field_count, "wits_agent_desc.fields") ||
        (desc->body && !wits_read_body(api, &request.settings, desc->body)) ||
        !wits_sweep_names_if_due(api) || !read_brain(api, desc, &request))
        return false;
    wits_tag few[FEW_TAGS];
    WITS_ARRAY(wits_tag) many = {0};
    if (desc->tag_count > FEW_TAGS &&
        !wits_need_memory(api, WITS_RESERVE(&api->allocator, &many, desc->tag_count)))
        return false;
    wits_tag *tags = many.items ? many.items : few;
    request.tags = tags;
    bool ok = read_tags(api, desc, tags) && add_agent(api, desc, &request, id);
    if (wits_is_recorded(api, ok)) wits_record_spawn(api, desc, &request.settings);
    WITS_RELEASE(&api->allocator, &many);
    return ok;
}

wits_status wits_spawn(wits_world *world, const wits_agent_desc *desc, wits_id *agent) {
    wits_api *api = wits_api_of(world);
    wits_agent_desc whole = {0};
    wits_id id = 0;
    bool ok = api && (!desc || WITS_READ(api, wits_agent_desc, &whole, desc, 0)) &&
              spawn(api, &whole, &id);
    if (agent) *agent = id;
    return wits_status_of(api, ok);
}

wits_status wits_despawn(wits_world *world, wits_id agent) {
    wits_api *api = wits_api_of(world);
    uint32_t slot;
    bool ok =
        wits_need_agent(api, agent, &slot) && api->backend->despawn(api, slot) && wits_deliver(api);
    if (wits_is_recorded(api, ok)) wits_record_method(api, "despawn", agent, NULL, 0);
    return wits_status_of(api, ok);
}

bool wits_exists(const wits_world *world, wits_id agent) {
    uint32_t slot = world ? wits_world_slot_of(world, agent) : WITS_NO_SLOT;
    return slot != WITS_NO_SLOT && wits_world_has(world, (wits_handle){slot, agent});
}

wits_id wits_find(wits_world *world, const char *name) {
    if (!wits_need(wits_api_of(world), name, "name")) return 0;
    uint32_t slot = wits_name_index_find(&world->agent_names, name, strlen(name));
    return slot == WITS_NO_SLOT ? 0 : world->agents.items[slot].id;
}

bool wits_list_tagged(wits_api *api, const char *tag, wits_handles *agents) {
    wits_tag number;
    if (!wits_need_tag(api, tag, &number)) return false;
    uint32_t count;
    wits_space_members(&api->world->space, number, &count);
    if (!wits_need_memory(api, WITS_RESERVE(&api->allocator, agents, count))) return false;
    wits_world_list(api->world, number, agents->items);
    agents->count = count;
    return true;
}

wits_status wits_list_agents(wits_world *world, const char *tag, wits_id *agents, size_t capacity,
                             size_t *count) {
    wits_api *api = wits_api_of(world);
    wits_handles found = {0};
    if (!wits_need(api, count, "count") || !wits_need_array(api, agents, capacity, "agents") ||
        !wits_list_tagged(api, tag, &found))
        return wits_status_of(api, false);
    *count = found.count;
    for (size_t i = 0; i < found.count && i < capacity; i++) agents[i] = found.items[i].id;
    WITS_RELEASE(&api->allocator, &found);
    return WITS_OK;
}

const char *wits_get_name(wits_world *world, wits_id agent) {
    wits_api *api = wits_api_of(world);
    uint32_t slot;
    return wits_need_agent(api, agent, &slot) ? wits_name_index_text(&world->agent_names, slot)
                                              : NULL;
}

void *wits_get_data(wits_world *world, wits_id agent) {
    wits_api *api = wits_api_of(world);
    uint32_t slot;
    return wits_need_agent(api, agent, &slot) ? wits_data_at(api, slot) : NULL;
}

wits_status wits_set_data(wits_world *world, wits_id agent, void *data) {
    wits_api *api = wits_api_of(world);
    uint32_t slot;
    return wits_status_of(api, wits_need_agent(api, agent, &slot) &&
                                   attach(api, (wits_handle){slot, agent}, data));
}

static bool need_tag_of(wits_api *api, wits_id agent, uint32_t *slot, const char *text,
                        wits_tag *tag) {
    return wits_need_agent(api, agent, slot) && wits_need(api, text, "tag") &&
           wits_need_tag(api, text, tag);
}

bool wits_has_tag(wits_world *world, wits_id agent, const char *tag) {
    uint32_t slot;
    wits_tag number;
    return need_tag_of(wits_api_of(world), agent, &slot, tag, &number) &&
           wits_space_has_tag(&world->space, slot, number);
}

wits_status wits_set_tag(wits_world *world, wits_id agent, const char *tag, bool present) {
    wits_api *api = wits_api_of(world);
    uint32_t slot;
    wits_tag number;
    bool ok = need_tag_of(api, agent, &slot, tag, &number) &&
              wits_need_memory(api, wits_world_set_tag(world, slot, number, present) == WITS_OK);
    if (wits_is_recorded(api, ok))
        WITS_RECORD(api, present ? "add_tag" : "remove_tag", agent, wits_string_variant(tag));
    return wits_status_of(api, ok);
}
