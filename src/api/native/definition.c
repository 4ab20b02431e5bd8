/* Copies a machine's descriptors into the core. Each part is appended while still blank, so that
 * the draft owns a callback as soon as it is held. */
#include "api/native/native.h"

typedef struct reader {
    wits_api *api;
    wits_machine *draft;
    void *user;
} reader;

/* The arrays start out zeroed, and never shrink. */
#define APPEND(self, array)                                                                        \
    (((array)->count < WITS_MOST_PARTS ||                                                          \
      wits_accept_count((self)->api, WITS_OVER_LIMIT, "states, edges or senses in one machine",    \
                        WITS_MOST_PARTS)) &&                                                       \
     wits_need_memory((self)->api,                                                                 \
                      WITS_RESERVE(&(self)->api->allocator, array, (array)->count + 1)) &&         \
     ++(array)->count)

#define LAST(array) (&(array).items[(array).count - 1])

static bool hold(const reader *self, wits_callback callback, wits_predicate predicate,
                 wits_value *value) {
    if (!callback && !predicate) return true;
    wits_holding holding = {.callback = callback, .predicate = predicate, .user = self->user};
    *value = wits_hold((wits_native *)self->api, holding);
    return wits_need_memory(self->api, *value != 0);
}

static bool read_name(const reader *self, const char *text, const char *what, wits_name *name) {
    return wits_need_text(self->api, text, what) &&
           self->api->backend->add_name(self->api, text, name);
}

static bool read_destination(const reader *self, const char *state, const char *what,
                             wits_span *span) {
    wits_machine *draft = self->draft;
    *span = (wits_span){draft->destinations.count, draft->destinations.count + (state != NULL)};
    return !state || (APPEND(self, &draft->destinations) &&
                      read_name(self, state, what, &LAST(draft->destinations)->name));
}

static bool read_look(const reader *self, const wits_sense_desc *desc, wits_sense *sense) {
    if (desc->kind != WITS_SENSE_TOUCHING)
        sense->first.number = desc->range == 0 ? INFINITY : desc->range;
    if (desc->kind == WITS_SENSE_SEES) sense->second.number = desc->fov == 0 ? INFINITY : desc->fov;
    return wits_need_number(self->api, desc->range, &WITS_EXTENT, "wits_sense_desc.range") &&
           wits_need_number(self->api, desc->fov, &WITS_EXTENT, "wits_sense_desc.fov") &&
           wits_number_tag(self->api, desc->tag, &sense->tag) &&
           hold(self, NULL, desc->filter, &sense->script);
}

static bool read_duration(wits_api *api, const wits_sense_desc *desc, wits_sense *sense) {
    sense->first.number = desc->seconds;
    if (desc->kind == WITS_SENSE_AFTER) sense->second.number = desc->max_seconds;
    return wits_need_number(api, desc->seconds, &WITS_EXTENT, "wits_sense_desc.seconds") &&
           (sense->second.number == 0 || desc->max_seconds >= desc->seconds ||
            WITS_REFUSE(api, WITS_INVALID, "wits_sense_desc.max_seconds is below its seconds"));
}

static bool read_particulars(const reader *self, const wits_sense_desc *desc, wits_sense *sense) {
    sense->kind = desc->kind;
    switch (desc->kind) {
    case WITS_SENSE_NEAR:
    case WITS_SENSE_SEES:
    case WITS_SENSE_TOUCHING: return read_look(self, desc, sense);
    case WITS_SENSE_AFTER:
    case WITS_SENSE_HELD: return read_duration(self->api, desc, sense);
    case WITS_SENSE_CUSTOM:
        if (desc->filter) return hold(self, NULL, desc->filter, &sense->script);
        return WITS_REFUSE(self->api, WITS_INVALID, "a custom sense needs wits_sense_desc.filter");
    default:
        return wits_need_choice(self->api, (int)desc->kind, WITS_SENSE_CUSTOM,
                                "wits_sense_desc.kind");
    }
}

static bool check_operands(wits_api *api, const wits_sense_desc *desc) {
    bool takes_many = desc->kind == WITS_SENSE_ANY || desc->kind == WITS_SENSE_ALL;
    bool takes_one = desc->kind == WITS_SENSE_HELD || desc->kind == WITS_SENSE_NO;
    if (takes_many ? desc->operand_count > 0 : desc->operand_count == takes_one) return true;
    return WITS_REFUSE(api, WITS_INVALID, "wits_sense_desc.operand_count is %zu, but must be %s",
                       desc->operand_count,
                       takes_many  ? "1 or more"
                       : takes_one ? "1"
                                   : "0");
}

static bool read_sense(const reader *self, const wits_sense_desc *array, size_t index, int depth) {
    wits_senses *senses = &self->draft->senses;
    uint32_t place = senses->count;
    wits_sense_desc desc = {0};
    if (depth > WITS_DEEPEST)
        return wits_accept_count(self->api, WITS_OVER_LIMIT, "levels of senses", WITS_DEEPEST);
    if (!WITS_READ(self->api, wits_sense_desc, &desc, array, index) || !APPEND(self, senses) ||
        !read_particulars(self, &desc, &senses->items[place]) || !check_operands(self->api, &desc))
        return false;
    for (size_t i = 0; i < desc.operand_count; i++)
        if (!read_sense(self, desc.operands, i, depth + 1)) return false;
    senses->items[place].size = senses->count - place;
    return true;
}

static bool read_edge(const reader *self, const wits_edge_desc *desc) {
    if (desc->on && desc->when)
        return WITS_REFUSE(self->api, WITS_INVALID, "an edge cannot have both `on` and `when`");
    if (desc->to && desc->back)
        return WITS_REFUSE(self->api, WITS_INVALID, "an edge cannot have both `to` and `back`");
    if (!APPEND(self, &self->draft->edges)) return false;
    wits_edge *edge = LAST(self->draft->edges);
    edge->back = desc->back;
    edge->sensed = desc->when != NULL;
    edge->sense = self->draft->senses.count;
    return (!desc->on || read_name(self, desc->on, "wits_edge_desc.on", &edge->event)) &&
           (!desc->when || read_sense(self, desc->when, 0, 1)) &&
           read_destination(self, desc->to, "wits_edge_desc.to", &edge->to) &&
           hold(self, NULL, desc->guard, &edge->guard) &&
           hold(self, desc->action, NULL, &edge->action);
}

static bool read_edges(const reader *self, const wits_state_desc *state, bool rules) {
    for (size_t i = 0; i < state->edge_count; i++) {
        wits_edge_desc desc = {0};
        if (!WITS_READ(self->api, wits_edge_desc, &desc, state->edges, i)) return false;
        if ((desc.on == NULL) == rules && !read_edge(self, &desc)) return false;
    }
    return true;
}

static bool check_history(wits_api *api, const wits_state_desc *desc) {
    bool acts = desc->enter || desc->exit || desc->stay || desc->reason || desc->act ||
                desc->edge_count || desc->parallel || desc->interrupt;
    return wits_need_choice(api, (int)desc->history, WITS_HISTORY_DEEP,
                            "wits_state_desc.history") &&
           (!desc->history || !acts ||
            WITS_REFUSE(api, WITS_INVALID, "a history state can only have `parent` and `initial`"));
}

static bool fill_in_state(const reader *self, const wits_state_desc *desc, wits_state *state) {
    const wits_machine *draft = self->draft;
    state->parallel = desc->parallel;
    state->interrupt = desc->interrupt;
    state->history = desc->history;
    state->edges.begin = draft->edges.count;
    state->senses.begin = draft->senses.count;
    if (!read_edges(self, desc, true) || !read_edges(self, desc, false)) return false;
    state->edges.end = draft->edges.count;
    state->senses.end = state->tree_senses = draft->senses.count;
    return check_history(self->api, desc) &&
           (!desc->parent || read_name(self, desc->parent, "parent", &state->parent_name)) &&
           read_destination(self, desc->initial, "initial", &state->initial) &&
           hold(self, desc->enter, NULL, &state->enter) &&
           hold(self, desc->exit, NULL, &state->exit) &&
           hold(self, desc->stay, NULL, &state->stay) &&
           hold(self, desc->reason, NULL, &state->reason) &&
           hold(self, desc->act, NULL, &state->act);
}

static bool blame_state(const reader *self, uint32_t index) {
    wits_api *api = self->api;
    if (index == WITS_ROOT) return false;
    const char *name = wits_name_text(api->world, wits_state_at(self->draft, index)->name);
    return WITS_REFUSE(api, api->status, "state '%s': %s", name, api->message);
}

static bool read_state(const reader *self, const wits_state_desc *desc, const char *what) {
    wits_machine *draft = self->draft;
    return APPEND(self, &draft->states) &&
           read_name(self, desc->name, what, &LAST(draft->states)->name) &&
           (fill_in_state(self, desc, LAST(draft->states)) ||
            blame_state(self, draft->states.count - 1));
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
    self->draft->name = wits_state_at(self->draft, WITS_ROOT)->name;
    self->draft->think = wits_at_least_one(wits_ticks_in(desc->think, api->world->brains.tick));
    for (size_t i = 0; i < desc->state_count; i++) {
        wits_state_desc state = {0};
        if (!WITS_READ(api, wits_state_desc, &state, desc->states, i) ||
            !read_state(self, &state, "wits_state_desc.name"))
            return false;
    }
    wits_problem problem;
    wits_status status = wits_machine_compile(self->draft, &api->world->brains.names, &problem);
    if (status == WITS_OK) return true;
    wits_complain(api, status, "%s", problem.message);
    return problem.edge && blame_state(self, problem.state);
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
    reader self = {api, wits_machine_create(brains->allocator, &brains->scripts), desc->user};
    if (!wits_need_memory(api, self.draft != NULL)) return false;
    if (read_machine(&self, desc))
        return wits_need_memory(api, wits_world_add_machine(api->world, self.draft) == WITS_OK);
    wits_machine_drop(self.draft);
    return false;
}

wits_status wits_define_machine(wits_world *world, const wits_machine_desc *desc) {
    wits_api *api = wits_api_of(world);
    wits_machine_desc whole = {0};
    return wits_answer(api,
                       WITS_READ(api, wits_machine_desc, &whole, desc, 0) && define(api, &whole));
}
