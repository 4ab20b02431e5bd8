/* Decodes a machine's descriptors for the core's builder. */
#include "api/native/native.h"
#include "core/brain/builder.h"

typedef struct reader {
    wits_api *api;
    wits_machine *draft;
    void *user;
    const wits_machine_desc *desc;
    wits_error *error;
} reader;

/* Takes what the builder answered. */
static bool built(const reader *self, bool ok) {
    return ok || wits_report(self->api, self->error, "wits_sense_desc");
}

static bool keep_callback(const reader *self, wits_callback callback, wits_predicate predicate,
                          wits_value *value) {
    if (!callback && !predicate) return true;
    wits_native_value item = {.callback = callback, .predicate = predicate, .user = self->user};
    *value = wits_native_keep((wits_native *)self->api, item);
    return wits_need_memory(self->api, *value != 0);
}

static bool read_name(const reader *self, const char *text, const char *what, wits_name *name) {
    return wits_need_text(self->api, text, what) &&
           self->api->backend->add_name(self->api, text, name);
}

static bool read_destination(const reader *self, const char *state, const char *what,
                             bool (*add)(wits_machine *, wits_name, wits_error *)) {
    wits_name name = 0;
    return !state || (read_name(self, state, what, &name) &&
                      built(self, add(self->draft, name, self->error)));
}

/* The member that holds an amount of that type. Zero stands for the default. */
static double amount_in(const wits_sense_desc *desc, wits_parameter_type type) {
    switch (type) {
    case WITS_PARAMETER_DISTANCE: return desc->range;
    case WITS_PARAMETER_NUMBER: return desc->level;
    case WITS_PARAMETER_ANGLE: return desc->fov;
    case WITS_PARAMETER_SECONDS: return desc->seconds;
    case WITS_PARAMETER_MOST_SECONDS: return desc->max_seconds;
    default: return 0;
    }
}

static bool read_argument(const reader *self, const wits_sense_desc *desc,
                          const wits_parameter *parameter, wits_sense *sense) {
    void *field = wits_argument(sense, parameter);
    double amount = amount_in(desc, parameter->type);
    if (amount != 0) wits_amount_of(sense, parameter)->number = amount;
    if (parameter->type == WITS_PARAMETER_TAG) return wits_number_tag(self->api, desc->tag, field);
    uint8_t terrain;
    if (parameter->type == WITS_PARAMETER_TERRAIN)
        return wits_need_text(self->api, desc->terrain, "wits_sense_desc.terrain") &&
               wits_need_terrain(self->api, desc->terrain, &terrain) &&
               wits_number_tag(self->api, desc->terrain, field);
    if (parameter->type == WITS_PARAMETER_SCRIPT && !desc->filter)
        return WITS_REFUSE(self->api, WITS_INVALID, "a custom sense needs wits_sense_desc.filter");
    if (parameter->type == WITS_PARAMETER_SCRIPT || parameter->type == WITS_PARAMETER_FILTER)
        return keep_callback(self, NULL, desc->filter, field);
    return true;
}

static bool read_sense(const reader *self, const wits_sense_desc *array, size_t index, int depth) {
    wits_api *api = self->api;
    wits_error *error = self->error;
    wits_senses *senses = &self->draft->senses;
    uint32_t position = senses->count;
    wits_sense_desc desc = {0};
    if (!WITS_READ(api, wits_sense_desc, &desc, array, index) ||
        !wits_need_choice(api, (int)desc.kind, WITS_SENSE_KIND_COUNT - 1, "wits_sense_desc.kind"))
        return false;
    wits_sense *sense = wits_begin_sense(self->draft->allocator, senses, desc.kind,
                                         desc.operand_count, depth, error);
    if (!sense && error->kind == WITS_ERROR_VALUE)
        return WITS_REFUSE(api, error->status, "wits_sense_desc.%s is %.0f, but must be %s",
                           error->member, error->value, error->wanted);
    if (!sense) return built(self, false);
    for (const wits_parameter *each = WITS_SENSE_KINDS[desc.kind].parameters; each->type; each++)
        if (!read_argument(self, &desc, each, sense)) return false;
    for (size_t i = 0; i < desc.operand_count; i++)
        if (!read_sense(self, desc.operands, i, depth + 1)) return false;
    return built(self, wits_end_sense(senses, position, error));
}

static bool read_edge(const reader *self, const wits_edge_desc *desc) {
    wits_name event = 0;
    if (desc->on && !read_name(self, desc->on, "wits_edge_desc.on", &event)) return false;
    wits_edge *edge = wits_add_edge(self->draft, event, desc->when, desc->back, self->error);
    if (!edge) return built(self, false);
    return (!desc->when || read_sense(self, desc->when, 0, 1)) &&
           read_destination(self, desc->to, "wits_edge_desc.to", wits_add_target) &&
           keep_callback(self, NULL, desc->guard, &edge->guard) &&
           keep_callback(self, desc->action, NULL, &edge->action);
}

static bool read_edges(const reader *self, const wits_state_desc *state, bool rules) {
    for (size_t i = 0; i < state->edge_count; i++) {
        wits_edge_desc desc = {0};
        if (!WITS_READ(self->api, wits_edge_desc, &desc, state->edges, i)) return false;
        if ((desc.on == NULL) == rules && !read_edge(self, &desc)) return false;
    }
    return true;
}

static bool read_perception(const reader *self, size_t index) {
    wits_api *api = self->api;
    wits_perception_desc desc = {0};
    if (!WITS_READ(api, wits_perception_desc, &desc, self->desc->perceptions, index) ||
        !wits_need_number(api, desc.range, &WITS_EXTENT, "wits_perception_desc.range") ||
        !wits_need_number(api, desc.fov, &WITS_EXTENT, "wits_perception_desc.fov"))
        return false;
    wits_perception *perception = wits_begin_perception(self->draft, self->error);
    if (!perception) return built(self, false);
    if (desc.notice != 0) perception->notice.number = desc.notice;
    if (desc.forget != 0) perception->forget = desc.forget;
    if (desc.hearing != 0 || desc.deaf) perception->hearing = desc.deaf ? 0 : desc.hearing;
    if (desc.time_to_notice) {
        wits_native_value item = {.time_to_notice = desc.time_to_notice, .user = self->user};
        perception->notice.script = wits_native_keep((wits_native *)api, item);
        if (!wits_need_memory(api, perception->notice.script != 0)) return false;
    }
    wits_sense_desc sight = {sizeof sight,        WITS_SENSE_SEES, .tag = desc.tag,
                             .range = desc.range, .fov = desc.fov, .filter = desc.filter};
    return read_sense(self, &sight, 0, 1) &&
           (wits_end_perception(self->draft, self->error) ||
            wits_report(api, self->error, "wits_perception_desc"));
}

static bool fill_in_state(const reader *self, const wits_state_desc *desc, wits_state *state) {
    state->parallel = desc->parallel;
    state->interrupt = desc->interrupt;
    state->history = desc->history;
    return read_edges(self, desc, true) && read_edges(self, desc, false) &&
           wits_need_choice(self->api, (int)desc->history, WITS_HISTORY_DEEP,
                            "wits_state_desc.history") &&
           (!desc->parent || read_name(self, desc->parent, "parent", &state->parent_name)) &&
           read_destination(self, desc->initial, "initial", wits_add_initial) &&
           keep_callback(self, desc->enter, NULL, &state->enter) &&
           keep_callback(self, desc->exit, NULL, &state->exit) &&
           keep_callback(self, desc->stay, NULL, &state->stay) &&
           keep_callback(self, desc->reason, NULL, &state->reason) &&
           keep_callback(self, desc->act, NULL, &state->act) &&
           built(self, wits_end_state(self->draft, self->error));
}

static bool fail_in_state(const reader *self, uint32_t index) {
    wits_api *api = self->api;
    if (index == WITS_ROOT) return false;
    const char *name = wits_name_text(api->world, wits_state_at(self->draft, index)->name);
    return WITS_REFUSE(api, api->status, "state '%s': %s", name, api->message);
}

static bool read_state(const reader *self, const wits_state_desc *desc, const char *what) {
    wits_name name = 0;
    if (!read_name(self, desc->name, what, &name)) return false;
    wits_state *state = wits_begin_state(self->draft, name, self->error);
    if (!state) return built(self, false);
    bool is_root = self->draft->states.count == 1;
    for (size_t i = 0; is_root && i < self->desc->perception_count; i++)
        if (!read_perception(self, i)) return false;
    return fill_in_state(self, desc, state) || fail_in_state(self, self->draft->states.count - 1);
}

static bool read_machine(const reader *self, const wits_machine_desc *desc) {
    wits_api *api = self->api;
    wits_state_desc root = {.name = desc->name,
                            .edges = desc->edges,
                            .edge_count = desc->edge_count,
                            .initial = desc->initial};
    if (!wits_need_number(api, desc->think, &WITS_DURATION, "wits_machine_desc.think") ||
        !read_state(self, &root, "wits_machine_desc.name"))
        return false;
    self->draft->think = wits_at_least_one(wits_ticks_in(desc->think, api->world->brains.tick));
    for (size_t i = 0; i < desc->state_count; i++) {
        wits_state_desc state = {0};
        if (!WITS_READ(api, wits_state_desc, &state, desc->states, i) ||
            !read_state(self, &state, "wits_state_desc.name"))
            return false;
    }
    wits_problem problem;
    if (wits_machine_compile(self->draft, &api->world->brains.names, &problem)) return true;
    wits_report(api, &problem.error, NULL);
    return problem.edge && fail_in_state(self, problem.state);
}

wits_machine *wits_native_machine(const wits_world *world, const char *name) {
    wits_name number = wits_known_name(world, name);
    for (uint32_t i = 0; i < world->machines.count; i++)
        if (world->machines.items[i]->name == number) return world->machines.items[i];
    return NULL;
}

static bool define(wits_api *api, const wits_machine_desc *desc) {
    wits_brains *brains = &api->world->brains;
    if (api->backend != &WITS_NATIVE_BACKEND)
        return WITS_REFUSE(api, WITS_INVALID, "a scene's machines are defined by its scripts");
    if (desc->name && wits_native_machine(api->world, desc->name))
        return WITS_REFUSE(api, WITS_INVALID, "machine '%s' is defined already", desc->name);
    wits_error error;
    reader self = {api, wits_machine_create(brains->allocator, &brains->scripts), desc->user, desc,
                   &error};
    if (!wits_need_memory(api, self.draft != NULL)) return false;
    if (read_machine(&self, desc))
        return wits_need_memory(api, wits_world_add_machine(api->world, self.draft) == WITS_OK);
    wits_machine_drop(self.draft);
    return false;
}

wits_status wits_define_machine(wits_world *world, const wits_machine_desc *desc) {
    wits_api *api = wits_api_of(world);
    wits_machine_desc whole = {0};
    return wits_status_of(api, WITS_READ(api, wits_machine_desc, &whole, desc, 0) &&
                                   define(api, &whole));
}
