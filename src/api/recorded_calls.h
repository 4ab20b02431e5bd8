/* Each call of the C API that changes a world, written to the journal as the Lua method that does
 * the same. A call is written after it has run, so its arguments are known to be valid. */
#ifndef WITS_API_RECORDED_CALLS_H
#define WITS_API_RECORDED_CALLS_H

#include "api/api.h"
#include "api/journal.h"

/* Whether to write a call that has ended so. One with a fault was still carried out. */
static inline bool wits_is_recorded(const wits_api *api, bool ok) {
    return api && api->journal && (ok || api->status == WITS_FAULT);
}

/* The receiver is the agent, or the world for 0. */
void wits_record_method(wits_api *api, const char *method, wits_id agent,
                        const wits_variant *arguments, size_t count);
#define WITS_RECORD(api, method, agent, ...)                                                       \
    wits_record_method(api, method, agent, (const wits_variant[]){__VA_ARGS__},                    \
                       sizeof((const wits_variant[]){__VA_ARGS__}) / sizeof(wits_variant))

static inline wits_variant wits_string_variant(const char *text) {
    return (wits_variant){text ? WITS_TYPE_STRING : WITS_TYPE_NIL, .as.string = text};
}

static inline wits_variant wits_number_variant(double number) {
    return (wits_variant){WITS_TYPE_NUMBER, .as.number = number};
}

static inline wits_variant wits_variant_or_nil(const wits_variant *variant) {
    return variant ? *variant : (wits_variant){WITS_TYPE_NIL, {0}};
}

void wits_record_spawn(wits_api *api, const wits_agent_desc *desc,
                       const wits_body_settings *settings);
void wits_record_body(wits_api *api, wits_id agent, const wits_body_settings *before,
                      const wits_body_settings *after);
void wits_record_order(wits_api *api, wits_id agent, const wits_order *order,
                       const wits_order_desc *desc);
void wits_record_noise(wits_api *api, const wits_news *news, float range);
void wits_record_tell(wits_api *api, const wits_memory *memory, const wits_handles *audience);
void wits_record_walls(wits_api *api, wits_extent extent, const uint8_t *cells);
void wits_record_cell(wits_api *api, const char *method, wits_cell cell, wits_variant value);
void wits_record_link(wits_api *api, const wits_link *link);

#endif
