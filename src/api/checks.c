/* Checks of arguments, with messages that name the one at fault. */
#include <stdarg.h>
#include <stdio.h>

#include "api/api.h"

void wits_set_error(wits_api *api, wits_status status, const char *format, ...) {
    char message[WITS_LONGEST_MESSAGE]; /* the old message may be one of the arguments */
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    memcpy(api->message, message, strlen(message) + 1);
    api->status = status;
}

wits_status wits_status_with_message(const wits_api *api, bool ok, char *message, size_t capacity) {
    if (message) (void)snprintf(message, capacity, "%s", ok ? "" : api->message);
    return wits_status_of(api, ok);
}

bool wits_report(wits_api *api, const wits_error *error, const char *type) {
    switch (error->kind) {
    case WITS_ERROR_VALUE:
        return WITS_REFUSE(api, error->status, "%s%s%s must be %s, not %g", type ? type : "",
                           type ? "." : "", error->member, error->wanted, error->value);
    case WITS_ERROR_LIMIT:
        return WITS_REFUSE(api, error->status, "past the limit of %.0f %s", error->value,
                           error->wanted);
    default: return WITS_REFUSE(api, error->status, "%s", error->text);
    }
}

bool wits_need_ok(wits_api *api, wits_status status, const char *limit) {
    if (status == WITS_OVER_LIMIT) return WITS_REFUSE(api, status, "past the limit of %s", limit);
    return status == WITS_OK || WITS_REFUSE(api, status, "%s", wits_status_text(status));
}

bool wits_need_idle(wits_api *api, const char *function) {
    return api && (!api->backend->is_busy(api) ||
                   WITS_REFUSE(api, WITS_IN_CALLBACK,
                               "%s cannot be called from one of the world's callbacks", function));
}

bool wits_need_text(wits_api *api, const char *text, const char *what) {
    return wits_need(api, text, what) &&
           (*text || WITS_REFUSE(api, WITS_INVALID, "%s is empty", what));
}

bool wits_need_number(wits_api *api, double number, const wits_range *range, const char *what) {
    return api &&
           (wits_in_range(number, range) || WITS_REFUSE(api, WITS_INVALID, "%s must be %s, not %g",
                                                        what, range->description, number));
}

bool wits_need_point(wits_api *api, wits_vector point, const char *what) {
    return api && ((wits_in_range(point.x, &WITS_COORDINATE) &&
                    wits_in_range(point.y, &WITS_COORDINATE)) ||
                   WITS_REFUSE(api, WITS_INVALID, "%s is %g, %g, but each must be %s", what,
                               point.x, point.y, WITS_COORDINATE.description));
}

bool wits_need_choice(wits_api *api, int choice, int last, const char *what) {
    return (choice >= 0 && choice <= last) ||
           WITS_REFUSE(api, WITS_INVALID, "%s is %d, which is not in its enum", what, choice);
}

bool wits_need_variant(wits_api *api, const wits_variant *variant, const char *what) {
    switch (variant->type) {
    case WITS_TYPE_STRING:
        return variant->as.string || WITS_REFUSE(api, WITS_INVALID, "%s is a NULL string", what);
    case WITS_TYPE_POINT: return wits_need_point(api, variant->as.point, what);
    case WITS_TYPE_AGENT:
        if (!api->world) return WITS_REFUSE(api, WITS_INVALID, "%s cannot be an agent", what);
        return wits_need_agent(api, variant->as.agent, &(uint32_t){0});
    default:
        return (unsigned)variant->type <= WITS_TYPE_POINTER ||
               WITS_REFUSE(api, WITS_INVALID, "%s has the type %d, which is not in its enum", what,
                           (int)variant->type);
    }
}

bool wits_need_fields(wits_api *api, const wits_field *fields, size_t count, const char *what) {
    bool ok = wits_need_array(api, fields, count, what);
    for (size_t i = 0; ok && i < count; i++)
        ok = wits_need_text(api, fields[i].name, "wits_field.name") &&
             wits_need_variant(api, &fields[i].value, fields[i].name);
    return ok;
}

bool wits_need_agent(wits_api *api, wits_id agent, uint32_t *slot) {
    if (!api) return false;
    *slot = wits_world_slot_from(api->world, agent, &api->hint);
    if (*slot != WITS_NO_SLOT) return true;
    if (agent == 0 || agent > api->world->last_id)
        return WITS_REFUSE(api, WITS_NO_AGENT, "there is no agent %u", (unsigned)agent);
    return WITS_REFUSE(api, WITS_NO_AGENT, "agent %u has despawned", (unsigned)agent);
}

bool wits_need_state(wits_api *api, wits_machine *machine, const char *state, wits_name *name) {
    if (!wits_need_text(api, state, "state")) return false;
    wits_error error;
    *name = wits_known_name(api->world, state);
    return wits_world_check_state(api->world, machine, *name, state, &error) ||
           wits_report(api, &error, NULL);
}

bool wits_number_tag(wits_api *api, const char *text, wits_tag *tag) {
    *tag = WITS_ANYONE;
    if (!api || !text) return api != NULL;
    *tag = wits_names_find(&api->world->tags, text, strlen(text));
    return *tag || (wits_need_text(api, text, "tag") && api->backend->add_tag(api, text, tag));
}

bool wits_sweep_names_if_due(wits_api *api) {
    return !wits_world_sweep_is_due(api->world) || api->backend->sweep_names(api);
}

bool wits_need_tag(wits_api *api, const char *text, wits_tag *tag) {
    return api && wits_sweep_names_if_due(api) && wits_number_tag(api, text, tag);
}

wits_name wits_known_name(const wits_world *world, const char *text) {
    return (wits_name)wits_names_find(&world->brains.names, text, strlen(text));
}

const char *wits_name_text(const wits_world *world, wits_name name) {
    return name ? wits_names_lend(&world->brains.names, name) : NULL;
}
