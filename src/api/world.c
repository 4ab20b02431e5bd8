/* Stepping, hashing and destroying a world of either kind. */
#include "api/api.h"

const char *wits_version(void) {
    return WITS_VERSION;
}

const char *wits_status_text(wits_status status) {
    switch (status) {
    case WITS_OK: return "no failure";
    case WITS_NO_MEMORY: return "not enough memory";
    case WITS_INVALID: return "an argument is wrong";
    case WITS_OVER_LIMIT: return "past a limit";
    case WITS_UNREACHABLE: return "no path leads there";
    case WITS_NO_AGENT: return "no such agent";
    case WITS_IN_CALLBACK: return "not possible in a callback";
    case WITS_FAULT: return "a brain has failed";
    case WITS_LUA_ERROR: return "the scripts did not load";
    }
    return "an unknown status";
}

const char *wits_last_error(const wits_world *world) {
    const wits_api *api = wits_api_of(world);
    return api ? api->message : "world is NULL";
}

wits_status wits_destroy_world(wits_world *world) {
    wits_api *api = wits_api_of(world);
    if (!api) return WITS_OK;
    if (!wits_need_idle(api, __func__)) return api->status;
    api->backend->destroy(api);
    return WITS_OK;
}

wits_status wits_step(wits_world *world) {
    wits_api *api = wits_api_of(world);
    return wits_status_of(api, wits_need_idle(api, __func__) && api->backend->step(api));
}

bool wits_deliver(wits_api *api) {
    return api->backend->is_busy(api) || api->backend->flush(api);
}

int64_t wits_get_ticks(const wits_world *world) {
    return world ? world->brains.now : 0;
}

double wits_get_tick_seconds(const wits_world *world) {
    return world ? world->brains.tick : 0;
}

wits_status wits_get_hash(wits_world *world, uint64_t *hash) {
    wits_api *api = wits_api_of(world);
    return wits_status_of(api, wits_need(api, hash, "hash") && api->backend->hash(api, hash));
}

bool wits_keep_save(wits_api *api, const char *bytes, size_t size) {
    if (!wits_need_memory(api, WITS_RESERVE(&api->allocator, &api->save, size))) return false;
    memcpy(api->save.items, bytes, size);
    api->save.count = (uint32_t)size;
    return true;
}

wits_status wits_save_world(wits_world *world, const void **bytes, size_t *size) {
    wits_api *api = wits_api_of(world);
    if (!wits_need(api, bytes, "bytes") || !wits_need(api, size, "size") ||
        !wits_need_idle(api, __func__) || !api->backend->save(api))
        return wits_status_of(api, false);
    *bytes = api->save.items;
    *size = api->save.count;
    return WITS_OK;
}

void wits_api_release(wits_api *api) {
    WITS_RELEASE(&api->allocator, &api->agent_data);
    WITS_RELEASE(&api->allocator, &api->save);
}
