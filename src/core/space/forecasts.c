/* Makes forecasts. forecast_expiry.c ends them. */
#include <string.h>

#include "core/base/assert.h"
#include "core/base/geometry.h"
#include "core/base/inline.h"
#include "core/space/forecasts_private.h"

enum { COLUMNS = 7, BYTES_PER_SLOT = COLUMNS * sizeof(float) };

/* Once in so many ticks no forecast renews itself, so those that nobody needs any more die out. */
enum { TICKS_BETWEEN_REFUSALS = 17 };

static bool grow_table(const wits_allocator *allocator, wits_forecast_table *table,
                       uint32_t slots) {
    if (slots <= table->capacity) return true;
    size_t capacity = slots;
    float *block = wits_grow_columns(allocator, table->x, COLUMNS, table->capacity * sizeof *block,
                                     capacity * sizeof *block);
    if (!block) return false;
    for (size_t slot = table->capacity; slot < capacity; slot++)
        block[2 * capacity + slot] = INFINITY;
    *table = (wits_forecast_table){.capacity = slots,
                                   .x = block,
                                   .y = block + capacity,
                                   .limit = block + 2 * capacity,
                                   .range = block + 3 * capacity,
                                   .tags = (uint32_t *)(block + 4 * capacity),
                                   .flags = (uint32_t *)(block + 5 * capacity),
                                   .sole = (uint32_t *)(block + 6 * capacity)};
    return true;
}

bool wits_forecasts_reserve(wits_space *space, uint32_t slots) {
    wits_forecasts *forecasts = space->forecasts;
    if (!grow_table(space->allocator, &forecasts->tables[WITS_FOR_SENSES], slots)) return false;
    space->forecast_flags = forecasts->tables[WITS_FOR_SENSES].flags;
    return WITS_RESERVE(space->allocator, &forecasts->measured, slots);
}

void wits_forecasts_release(wits_space *space) {
    const wits_allocator *allocator = space->allocator;
    wits_forecasts *forecasts = space->forecasts;
    if (!forecasts) return;
    for (int i = 0; i < WITS_FORECAST_TABLES; i++)
        wits_free(allocator, forecasts->tables[i].x,
                  (size_t)forecasts->tables[i].capacity * BYTES_PER_SLOT);
    WITS_RELEASE(allocator, &forecasts->empty_queries);
    WITS_RELEASE(allocator, &forecasts->measured);
    WITS_RELEASE(allocator, &forecasts->by_tag);
    WITS_RELEASE(allocator, &forecasts->watched_tags);
    wits_free(allocator, forecasts, sizeof *forecasts);
}

static wits_query widened(const wits_query *query) {
    return (wits_query){query->centre, query->range + wits_search_margin(query->range), query->tag,
                        query->except};
}

/* `distance` is that of the nearest in the widened search, or its range if `any` is false. */
static inline void complete(const wits_query *query, bool any, float distance,
                            wits_answer *answer) {
    float range = query->range;
    answer->tag = query->tag;
    answer->swept = answer->second = false;
    answer->found = any && distance <= range;
    /* Whoever was found keeps the answer true from well inside a long range, which is then not
     * disturbed by changes far away. */
    answer->range =
        answer->found ? wits_least(range, distance + wits_search_margin(distance)) : range;
    answer->slack = isinf(distance) ? INFINITY : fabsf(distance - answer->range);
}

static inline void complete_search(const wits_query *query, bool any, wits_answer *answer) {
    complete(query, any, any ? (float)sqrt(answer->nearest.squared_distance) : widened(query).range,
             answer);
}

void wits_forecast_ask(wits_space *space, const wits_query *query, wits_answer *answer) {
    wits_query wider = widened(query);
    complete_search(query, wits_space_nearest(space, &wider, &answer->nearest), answer);
}

void wits_forecast_ask_second(wits_space *space, const wits_query *query, wits_answer *answer) {
    wits_query wider = widened(query);
    wits_neighbour found[2] = {0};
    bool any = wits_space_within(space, &wider, found, 2) == 2;
    answer->nearest = found[1];
    complete_search(query, any, answer);
    answer->second = true;
}

static bool start_watching(wits_space *space, wits_tag tag) {
    wits_forecasts *forecasts = space->forecasts;
    if (!WITS_RESERVE(space->allocator, &forecasts->by_tag, (size_t)tag + 1) ||
        !WITS_PUSH(space->allocator, &forecasts->watched_tags, tag))
        return false;
    uint32_t count;
    const uint32_t *members = wits_space_members(space, tag, &count);
    for (uint32_t i = 0; i < count; i++)
        if (!wits_is_watched(space, members[i]))
            forecasts->measured.items[members[i]] = wits_space_position(space, members[i]);
    forecasts->by_tag.items[tag].watched = true;
    return true;
}

static bool watch_tag(wits_space *space, const wits_answer *answer) {
    wits_forecasts *forecasts = space->forecasts;
    if (!wits_tag_is_watched(forecasts, answer->tag) &&
        (forecasts->shared || !start_watching(space, answer->tag)))
        return false;
    wits_tag_watch *watch = &forecasts->by_tag.items[answer->tag];
    if (answer->range <= watch->range && answer->swept <= watch->swept) return true;
    if (forecasts->shared) return false;
    watch->range = wits_most(watch->range, answer->range);
    watch->swept |= answer->swept;
    return true;
}

static uint32_t pack_sole(const wits_answer *answer) {
    return answer->swept || answer->second ? 0 : (answer->tag + 1) << 1 | answer->found;
}

/* Others may already have used their allowance, and may use it again in the opposite direction. */
WITS_ALWAYS_INLINE bool cover(wits_space *space, wits_forecast_table *table, uint32_t slot,
                              const wits_answer *answer) {
    const wits_forecasts *forecasts = space->forecasts;
    WITS_ASSERT(!forecasts->outdated);
    wits_vector position = wits_space_position(space, slot);
    if (!table->tags[slot]) table->x[slot] = position.x, table->y[slot] = position.y;
    float gone = wits_distance(position, (wits_vector){table->x[slot], table->y[slot]});
    float slack = answer->slack;
    if (!isinf(slack)) slack -= 1e-4F + 1e-5F * (answer->range + slack); /* for rounding */
    slack -= gone + forecasts->allowance;
    if (forecasts->suspended || !(slack > gone + forecasts->allowance) || !watch_tag(space, answer))
        return false;
    bool is_only = !table->tags[slot] ||
                   (table->sole[slot] == pack_sole(answer) && table->range[slot] == answer->range);
    table->sole[slot] = is_only ? pack_sole(answer) : 0;
    table->limit[slot] = wits_least(table->limit[slot], forecasts->odometer + slack);
    table->range[slot] = wits_most(table->range[slot], answer->range);
    table->tags[slot] |= wits_tag_bit(answer->tag);
    return true;
}

static void clear(wits_forecast_table *table, uint32_t slot) {
    table->limit[slot] = INFINITY;
    table->range[slot] = 0;
    table->tags[slot] = table->sole[slot] = 0;
    table->flags[slot] &= ~(uint32_t)WITS_FORECAST_EXPIRED;
}

bool wits_forecast_cover(wits_space *space, uint32_t slot, const wits_answer *answer) {
    return cover(space, &space->forecasts->tables[WITS_FOR_SENSES], slot, answer);
}

bool wits_forecast_renew(wits_space *space, uint32_t slot) {
    wits_forecast_table *table = &space->forecasts->tables[WITS_FOR_SENSES];
    uint32_t sole = table->sole[slot];
    wits_query query = {wits_space_position(space, slot), table->range[slot], (sole >> 1) - 1,
                        slot};
    if (!sole || !space->id[slot] || space->forecasts->ticks % TICKS_BETWEEN_REFUSALS == 0 ||
        !wits_forecasts_can_ask(space, query.tag))
        return false;
    /* An answer that rounding could change has too little slack to be covered. */
    wits_query wider = widened(&query);
    float distance = wits_space_rough_distance(space, &wider);
    wits_answer answer;
    complete(&query, !isinf(distance), distance, &answer);
    clear(table, slot);
    return pack_sole(&answer) == sole && cover(space, table, slot, &answer);
}

void wits_forecast_fetch(const wits_space *space, uint32_t slot) {
    const wits_forecast_table *table = &space->forecasts->tables[WITS_FOR_SENSES];
    const void *columns[] = {space->x,     space->y,     space->id,   table->x,   table->y,
                             table->limit, table->range, table->tags, table->sole};
#pragma GCC unroll 9
    for (size_t i = 0; i < WITS_COUNT(columns); i++)
        __builtin_prefetch((const uint32_t *)columns[i] + slot);
}

void wits_forecast_clear(wits_space *space, uint32_t slot) {
    clear(&space->forecasts->tables[WITS_FOR_SENSES], slot);
}

void wits_forecasts_share(wits_space *space, bool shared) {
    wits_forecasts *forecasts = space->forecasts;
    forecasts->shared = shared;
    for (uint32_t i = 0; shared && i < forecasts->watched_tags.count; i++)
        wits_space_prepare(space, forecasts->watched_tags.items[i]);
}

bool wits_forecasts_can_ask(const wits_space *space, wits_tag tag) {
    return !space->forecasts->shared || wits_tag_is_watched(space->forecasts, tag);
}

static bool reserve_cache(wits_space *space) {
    wits_forecasts *forecasts = space->forecasts;
    return WITS_RESERVE(space->allocator, &forecasts->empty_queries, space->capacity) &&
           grow_table(space->allocator, &forecasts->tables[WITS_FOR_QUERIES], space->capacity);
}

bool wits_space_nearest_cached(wits_space *space, const wits_query *query,
                               wits_neighbour *nearest) {
    wits_forecasts *forecasts = space->forecasts;
    wits_forecast_table *table = &forecasts->tables[WITS_FOR_QUERIES];
    uint32_t slot = query->except;
    if (space->id[slot] == 0 || (slot >= table->capacity && !reserve_cache(space)))
        return wits_space_nearest(space, query, nearest);
    if (forecasts->outdated) wits_forecasts_update(space);

    wits_empty_queries *empty = &forecasts->empty_queries.items[slot];
    if (table->flags[slot]) {
        clear(table, slot);
        empty->count = 0;
    }
    for (uint32_t i = 0; i < empty->count; i++)
        if (empty->tags[i] == query->tag && query->range <= empty->ranges[i]) return false;

    wits_answer answer;
    wits_forecast_ask(space, query, &answer);
    if (answer.found) {
        *nearest = answer.nearest;
    } else if (cover(space, table, slot, &answer)) {
        if (empty->count < WITS_CACHED_QUERIES) empty->count++;
        empty->tags[empty->count - 1] = query->tag;
        empty->ranges[empty->count - 1] = query->range;
    }
    return answer.found;
}
