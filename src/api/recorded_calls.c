#include "api/recorded_calls.h"

#include "core/world/orders.h"

static wits_journal *begin(wits_api *api, const char *method, wits_id agent) {
    wits_journal *journal = api->journal;
    wits_journal_call(journal, method);
    if (agent) wits_journal_agent(journal, agent);
    else wits_journal_world(journal);
    return journal;
}

/* Ends a call whose last argument is a table. */
static void end_with_table(wits_journal *journal) {
    wits_journal_end(journal);
    wits_journal_end(journal);
}

static void put_string(wits_journal *journal, const char *key, const char *text) {
    wits_journal_string(journal, key);
    wits_journal_string(journal, text);
}

static void put_number(wits_journal *journal, const char *key, double number) {
    wits_journal_string(journal, key);
    wits_journal_number(journal, number);
}

static void put_agent(wits_journal *journal, const char *key, wits_id agent) {
    wits_journal_string(journal, key);
    wits_journal_agent(journal, agent);
}

static void write_point(wits_journal *journal, wits_vector point) {
    wits_journal_variant(journal, &(wits_variant){WITS_TYPE_POINT, .as.point = point});
}

void wits_record_method(wits_api *api, const char *method, wits_id agent,
                        const wits_variant *arguments, size_t count) {
    wits_journal *journal = begin(api, method, agent);
    for (size_t i = 0; i < count; i++) wits_journal_variant(journal, &arguments[i]);
    wits_journal_end(journal);
}

static uint32_t differences(const wits_body_settings *before, const wits_body_settings *after) {
    static const char *const NAMES[] = {WITS_BODY_SETTING_NAMES};
    uint32_t differing = 0;
    for (size_t i = 0; i < WITS_COUNT(NAMES); i++)
        if (wits_setting_get(&WITS_BODY_SETTINGS[i], before) !=
            wits_setting_get(&WITS_BODY_SETTINGS[i], after))
            differing |= 1U << i;
    return differing;
}

void wits_record_spawn(wits_api *api, const wits_agent_desc *desc,
                       const wits_body_settings *settings) {
    wits_body_settings usual = wits_default_body_settings();
    wits_journal *journal = begin(api, "spawn", 0);
    wits_journal_table(journal);
    put_string(journal, "brain", desc->brain);
    put_string(journal, "state", desc->state);
    put_string(journal, "name", desc->name);
    wits_journal_settings(journal, api->world, settings, differences(&usual, settings));
    wits_journal_string(journal, "tags");
    wits_journal_table(journal);
    for (size_t i = 0; i < desc->tag_count; i++) {
        wits_journal_integer(journal, (int64_t)i + 1);
        wits_journal_string(journal, desc->tags[i]);
    }
    wits_journal_end(journal);
    wits_journal_string(journal, "data");
    wits_journal_table(journal);
    for (size_t i = 0; i < desc->field_count; i++) {
        wits_journal_string(journal, desc->fields[i].name);
        wits_journal_variant(journal, &desc->fields[i].value);
    }
    wits_journal_end(journal);
    end_with_table(journal);
}

void wits_record_body(wits_api *api, wits_id agent, const wits_body_settings *before,
                      const wits_body_settings *after) {
    wits_journal_set(api->journal, api->world, agent, after, differences(before, after));
}

static void write_route(wits_journal *journal, const wits_order *order) {
    wits_journal_table(journal);
    for (uint32_t i = 0; i < order->route.count; i++) {
        wits_journal_integer(journal, (int64_t)i + 1);
        write_point(journal, order->route.points[i]);
    }
    wits_journal_end(journal);
}

static void write_order_options(wits_journal *journal, const wits_order *order) {
    for (int i = 0; i < WITS_ORDER_OPTION_COUNT; i++) {
        const wits_setting *setting = &WITS_ORDER_OPTIONS[i].setting;
        if (!wits_order_takes(order->kind, &WITS_ORDER_OPTIONS[i])) continue;
        double value = wits_setting_get(setting, order);
        wits_journal_string(journal, setting->name);
        if (setting->type == WITS_SETTING_BOOLEAN) wits_journal_boolean(journal, value != 0);
        else wits_journal_number(journal, value);
    }
}

void wits_record_order(wits_api *api, wits_id agent, const wits_order *order,
                       const wits_order_desc *desc) {
    wits_journal *journal = begin(api, WITS_ORDER_NAMES[order->kind], agent);
    if (order->kind == WITS_ORDER_FOLLOW) {
        write_route(journal, order);
    } else if (order->kind == WITS_ORDER_FLOCK) {
        wits_journal_string(journal, desc->tag);
        wits_journal_number(journal, order->flock.range);
    } else if (order->target.agent.id) {
        wits_journal_agent(journal, order->target.agent.id);
    } else {
        wits_journal_number(journal, desc->point.x);
        wits_journal_number(journal, desc->point.y);
    }
    wits_journal_table(journal);
    write_order_options(journal, order);
    end_with_table(journal);
}

void wits_record_noise(wits_api *api, const wits_news *news, float range) {
    wits_journal *journal = begin(api, "noise", 0);
    wits_journal_number(journal, news->position.x);
    wits_journal_number(journal, news->position.y);
    wits_journal_number(journal, range);
    wits_journal_table(journal);
    put_agent(journal, "source", news->id);
    put_number(journal, "awareness", news->awareness);
    end_with_table(journal);
}

void wits_record_tell(wits_api *api, const wits_memory *memory, const wits_handles *audience) {
    wits_journal *journal = begin(api, "tell", 0);
    wits_journal_table(journal);
    wits_journal_coordinates(journal, memory->position);
    put_agent(journal, "agent", memory->agent);
    put_number(journal, "awareness", memory->awareness);
    put_number(journal, "time", memory->time);
    wits_journal_end(journal);
    wits_journal_table(journal);
    for (uint32_t i = 0; i < audience->count; i++) {
        wits_journal_integer(journal, (int64_t)i + 1);
        wits_journal_agent(journal, audience->items[i].id);
    }
    end_with_table(journal);
}

void wits_record_walls(wits_api *api, wits_extent extent, const uint8_t *cells) {
    wits_journal *journal = begin(api, "set_walls", 0);
    int32_t numbers[] = {extent.left, extent.top, extent.width, extent.height};
    for (size_t i = 0; i < WITS_COUNT(numbers); i++) wits_journal_integer(journal, numbers[i]);
    if (cells) wits_journal_text(journal, cells, (size_t)extent.width * (size_t)extent.height);
    wits_journal_end(journal);
}

void wits_record_cell(wits_api *api, const char *method, wits_cell cell, wits_variant value) {
    wits_vector centre = wits_to_metres(api->world->level->cell, cell.column + 0.5, cell.row + 0.5);
    WITS_RECORD(api, method, 0, wits_number_variant(centre.x), wits_number_variant(centre.y),
                value);
}

void wits_record_link(wits_api *api, const wits_link *link) {
    wits_journal *journal = begin(api, "link", 0);
    write_point(journal, link->from);
    write_point(journal, link->to);
    wits_journal_table(journal);
    put_string(journal, "terrain", api->world->level->terrains.items[link->terrain].name);
    put_number(journal, "length", link->length);
    wits_journal_string(journal, "one_way");
    wits_journal_boolean(journal, link->one_way);
    end_with_table(journal);
}
