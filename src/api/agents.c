/* Who there is: spawning, names, tags and the engine's pointers. */
#include "api/api.h"

void *wits_data_at(const wits_api *api, uint32_t slot) {
    if (slot >= api->links.capacity) return NULL;
    wits_link link = api->links.items[slot];
    return link.id == api->world->agents.items[slot].id ? link.data : NULL;
}

static bool attach(wits_api *api, wits_handle agent, void *data) {
    if (!wits_need_memory(api, WITS_RESERVE(&api->allocator, &api->links, agent.slot + 1)))
        return false;
    api->links.items[agent.slot] = (wits_link){agent.id, data};
    return true;
}

static bool check_spawn(wits_api *api, const wits_agent_desc *desc) {
    if (desc->state && !desc->brain)
        return WITS_REFUSE(api, WITS_INVALID, "an agent needs a brain to start in a state");
    if (desc->brain && wits_world_at_loop_limit(api->world))
        return wits_accept_count(api, WITS_OVER_LIMIT, "spawns or transitions in one chain",
                                 WITS_LOOP_GUARD_LIMIT);
    bool fine = wits_need_array(api, desc->tags, desc->tag_count, "wits_agent_desc.tags");
    for (size_t i = 0; fine && i < desc->tag_count; i++)
        fine = wits_need_text(api, desc->tags[i], "one of wits_agent_desc.tags");
    return fine && wits_need_fields(api, desc->fields, desc->field_count, "wits_agent_desc.fields");
}

/* The pointer is attached first, for `enter` to find. After a fault the agent exists. */
static bool spawn(wits_api *api, wits_agent_desc desc, wits_id *id) {
    wits_world *world = api->world;
    wits_body_desc body = WITS_BODY_INIT;
    wits_handle agent = {.id = world->last_id + 1};
    if (!check_spawn(api, &desc) || (desc.body && !wits_read_body(api, &body, desc.body)) ||
        !wits_accept_count(api, wits_world_reserve(world, &agent.slot), "agents",
                           world->settings.limits.agents) ||
        !attach(api, agent, desc.data))
        return false;
    desc.body = &body;
    bool fine = api->backend->spawn(api, &desc);
    if (world->last_id >= agent.id) *id = agent.id;
    else api->links.items[agent.slot] = (wits_link){0};
    return fine;
}

wits_status wits_spawn(wits_world *world, const wits_agent_desc *desc, wits_id *agent) {
    wits_api *api = wits_api_of(world);
    wits_agent_desc whole = {0};
    wits_id id = 0;
    bool fine = api && (!desc || WITS_READ(api, wits_agent_desc, &whole, desc, 0)) &&
                spawn(api, whole, &id);
    if (agent) *agent = id;
    return wits_answer(api, fine);
}

wits_status wits_despawn(wits_world *world, wits_id agent) {
    wits_api *api = wits_api_of(world);
    uint32_t slot;
    return wits_answer(api, wits_need_agent(api, agent, &slot) &&
                                api->backend->despawn(api, slot) && wits_deliver(api));
}

bool wits_exists(const wits_world *world, wits_id agent) {
    uint32_t slot = world ? wits_world_slot_of(world, agent) : WITS_NO_SLOT;
    return slot != WITS_NO_SLOT && wits_world_has(world, (wits_handle){slot, agent});
}

wits_id wits_find(wits_world *world, const char *name) {
    wits_api *api = wits_api_of(world);
    return wits_need(api, name, "name") ? api->backend->find(api, name) : 0;
}

bool wits_gather(wits_api *api, const char *tag, wits_handles *agents) {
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
        !wits_gather(api, tag, &found))
        return wits_answer(api, false);
    *count = found.count;
    for (size_t i = 0; i < found.count && i < capacity; i++) agents[i] = found.items[i].id;
    WITS_RELEASE(&api->allocator, &found);
    return WITS_OK;
}

const char *wits_get_name(wits_world *world, wits_id agent) {
    wits_api *api = wits_api_of(world);
    uint32_t slot;
    return wits_need_agent(api, agent, &slot) ? api->backend->name_of(api, slot) : NULL;
}

void *wits_get_data(wits_world *world, wits_id agent) {
    wits_api *api = wits_api_of(world);
    uint32_t slot;
    return wits_need_agent(api, agent, &slot) ? wits_data_at(api, slot) : NULL;
}

wits_status wits_set_data(wits_world *world, wits_id agent, void *data) {
    wits_api *api = wits_api_of(world);
    uint32_t slot;
    return wits_answer(api, wits_need_agent(api, agent, &slot) &&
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
    return wits_answer(api, need_tag_of(api, agent, &slot, tag, &number) &&
                                wits_need_memory(api, wits_world_set_tag(world, slot, number,
                                                                         present) == WITS_OK));
}
