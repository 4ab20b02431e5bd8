/* Noises, telling and memories. */
#include "api/recorded_calls.h"

/* The host's value for the agent, who may be 0 or gone. */
static bool keep_subject(wits_api *api, wits_news *news) {
    if (news->id > api->world->last_id) return wits_need_agent(api, news->id, &(uint32_t){0});
    if (!news->id || wits_world_slot_of(api->world, news->id) == WITS_NO_SLOT) return true;
    return api->backend->keep(api, &(wits_variant){WITS_TYPE_AGENT, .as.agent = news->id},
                              &news->agent);
}

wits_status wits_make_noise(wits_world *world, wits_vector position, float range, wits_id source,
                            double awareness) {
    wits_api *api = wits_api_of(world);
    wits_news news = {.id = source, .position = position, .awareness = awareness};
    bool ok = wits_need_point(api, position, "position") &&
              wits_need_number(api, range, &WITS_SIZE, "range") &&
              wits_need_number(api, awareness, &WITS_FRACTION, "awareness") &&
              keep_subject(api, &news) &&
              wits_need_memory(api, wits_world_noise(world, news, range));
    if (wits_is_recorded(api, ok)) wits_record_noise(api, &news, range);
    if (news.agent) wits_release(&world->brains.scripts, news.agent);
    return wits_status_of(api, ok);
}

static bool tell(wits_api *api, const wits_memory *memory, const wits_handles *audience) {
    if (!wits_need(api, memory, "memory") ||
        !wits_need_point(api, memory->position, "wits_memory.position") ||
        !wits_need_number(api, memory->awareness, &WITS_FRACTION, "wits_memory.awareness") ||
        !wits_need_number(api, memory->time, &WITS_DURATION, "wits_memory.time"))
        return false;
    wits_world *world = api->world;
    wits_news news = {.id = memory->agent,
                      .position = memory->position,
                      .awareness = memory->awareness,
                      .time = wits_world_tick_at(world, memory->time)};
    bool ok = keep_subject(api, &news) &&
              wits_need_memory(api, wits_world_tell(world, news, audience->items, audience->count));
    if (wits_is_recorded(api, ok)) wits_record_tell(api, memory, audience);
    wits_release(&world->brains.scripts, news.agent);
    return ok;
}

wits_status wits_tell(wits_world *world, wits_id agent, const wits_memory *memory) {
    wits_api *api = wits_api_of(world);
    wits_handle handle = {.id = agent};
    return wits_status_of(api, wits_need_agent(api, agent, &handle.slot) &&
                                   tell(api, memory, &(wits_handles){&handle, 1, 1}));
}

wits_status wits_tell_tagged(wits_world *world, const char *tag, const wits_memory *memory) {
    wits_api *api = wits_api_of(world);
    if (!api) return WITS_INVALID;
    wits_handles audience = {0};
    bool ok = wits_list_tagged(api, tag, &audience) && tell(api, memory, &audience);
    WITS_RELEASE(&api->allocator, &audience);
    return wits_status_of(api, ok);
}

wits_status wits_get_memories(wits_world *world, wits_id agent, wits_memory *memories,
                              size_t capacity, size_t *count) {
    wits_api *api = wits_api_of(world);
    uint32_t slot;
    if (!wits_need_agent(api, agent, &slot) ||
        !wits_need_array(api, memories, capacity, "memories") || !wits_need(api, count, "count"))
        return wits_status_of(api, false);
    const wits_mind *mind = wits_world_mind(world, slot);
    wits_recalled recalled = WITS_BEFORE_MEMORIES;
    for (*count = 0; mind && wits_mind_next_memory(mind, &recalled); ++*count)
        if (*count < capacity) memories[*count] = recalled.memory;
    return WITS_OK;
}

wits_status wits_forget(wits_world *world, wits_id agent, const wits_id *other) {
    wits_api *api = wits_api_of(world);
    uint32_t slot;
    if (!wits_need_agent(api, agent, &slot)) return wits_status_of(api, false);
    wits_mind *mind = wits_world_mind(world, slot);
    if (mind && other) wits_mind_forget(mind, *other);
    else if (mind) wits_mind_forget_all(mind);
    if (api->journal && other) WITS_RECORD(api, "forget_id", agent, wits_number_variant(*other));
    else if (api->journal) wits_record_method(api, "forget", agent, NULL, 0);
    return WITS_OK;
}
