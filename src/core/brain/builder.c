#include "core/brain/builder.h"

#define LAST(array) (&(array).items[(array).count - 1])

#define APPEND(allocator, array, error, ...)                                                       \
    (has_room((array)->count, error) &&                                                            \
     (WITS_PUSH(allocator, array, __VA_ARGS__) || wits_fail_memory(error)))

static bool has_room(uint32_t count, wits_error *error) {
    return count < WITS_MOST_PARTS ||
           wits_fail_limit(error, NULL, "edges, senses or tree nodes in one machine",
                           WITS_MOST_PARTS);
}

wits_state *wits_begin_state(wits_machine *machine, wits_name name, wits_error *error) {
    wits_state state = {.name = name,
                        .edges.begin = machine->edges.count,
                        .senses.begin = machine->senses.count,
                        .nodes.begin = machine->nodes.count};
    if (machine->states.count == WITS_ROOT) machine->name = name;
    return APPEND(machine->allocator, &machine->states, error, state) ? LAST(machine->states)
                                                                      : NULL;
}

bool wits_end_state(wits_machine *machine, wits_error *error) {
    wits_state *state = LAST(machine->states);
    state->edges.end = machine->edges.count;
    state->senses.end = machine->senses.count;
    state->nodes.end = machine->nodes.count;
    state->tree_senses = wits_span_length(state->nodes)
                             ? machine->nodes.items[state->nodes.begin].sense
                             : state->senses.end;
    bool acts = state->enter || state->exit || state->stay || state->reason || state->act ||
                state->run || state->parallel || state->interrupt ||
                wits_span_length(state->edges) || wits_span_length(state->nodes);
    return !state->history || !acts ||
           wits_fail(error, WITS_INVALID, "a history state can only have `parent` and `initial`");
}

static bool add_destination(wits_machine *machine, wits_span *span, wits_name state,
                            wits_error *error) {
    if (!wits_span_length(*span)) span->begin = span->end = machine->destinations.count;
    if (!APPEND(machine->allocator, &machine->destinations, error,
                (wits_destination){.name = state}))
        return false;
    span->end++;
    return true;
}

bool wits_add_initial(wits_machine *machine, wits_name state, wits_error *error) {
    return add_destination(machine, &LAST(machine->states)->initial, state, error);
}

wits_perception *wits_begin_perception(wits_machine *machine, wits_error *error) {
    wits_perception perception = {{WITS_DEFAULT_NOTICE, 0}, WITS_DEFAULT_FORGET, .hearing = 1};
    bool ok =
        machine->perceptions.count < WITS_MOST_PERCEPTIONS
            ? APPEND(machine->allocator, &machine->perceptions, error, perception)
            : wits_fail_limit(error, NULL, "perceptions in one machine", WITS_MOST_PERCEPTIONS);
    return ok ? LAST(machine->perceptions) : NULL;
}

bool wits_end_perception(wits_machine *machine, wits_error *error) {
    static const char WANTED[] = "a number that is not negative";
    const wits_perception *perception = LAST(machine->perceptions);
    if (!(perception->notice.number >= 0))
        return wits_fail_value(error, "notice", WANTED, perception->notice.number);
    if (!(perception->forget >= 0))
        return wits_fail_value(error, "forget", WANTED, perception->forget);
    return (perception->hearing >= 0 && isfinite(perception->hearing)) ||
           wits_fail_value(error, "hearing", "a finite number that is not negative",
                           perception->hearing);
}

wits_edge *wits_add_edge(wits_machine *machine, wits_name event, bool sensed, bool back,
                         wits_error *error) {
    wits_edge edge = {event, sensed, back, .sense = machine->senses.count};
    bool ok = event && sensed
                  ? wits_fail(error, WITS_INVALID, "an edge cannot have both `on` and `when`")
                  : APPEND(machine->allocator, &machine->edges, error, edge);
    return ok ? LAST(machine->edges) : NULL;
}

bool wits_add_target(wits_machine *machine, wits_name state, wits_error *error) {
    wits_edge *edge = LAST(machine->edges);
    if (edge->back)
        return wits_fail(error, WITS_INVALID, "an edge cannot have both `to` and `back`");
    return add_destination(machine, &edge->to, state, error);
}

/* `count` is that of its operands or children. */
static bool check_nesting(const wits_kind *kind, size_t count, int depth, wits_error *error) {
    if (depth > WITS_DEEPEST) return wits_fail_limit(error, NULL, "levels of senses", WITS_DEEPEST);
    bool one = wits_kind_takes(kind, WITS_PARAMETER_OPERAND) ||
               wits_kind_takes(kind, WITS_PARAMETER_CHILD);
    bool many = wits_kind_takes(kind, WITS_PARAMETER_OPERANDS) ||
                wits_kind_takes(kind, WITS_PARAMETER_CHILDREN);
    if (many) return count > 0 || wits_fail_value(error, "operand_count", "1 or more", 0);
    return count == one || wits_fail_value(error, "operand_count", one ? "1" : "0", (double)count);
}

static void *with_defaults(const wits_kind *kind, void *owner) {
    for (const wits_parameter *parameter = kind->parameters; parameter->type; parameter++)
        if (parameter->wanted) wits_amount_of(owner, parameter)->number = parameter->fallback;
    return owner;
}

static bool check_amounts(const wits_kind *kind, void *owner, wits_error *error) {
    for (const wits_parameter *parameter = kind->parameters; parameter->type; parameter++) {
        if (!parameter->wanted) continue;
        double number = wits_amount_of(owner, parameter)->number;
        if (parameter->type == WITS_PARAMETER_MOST_SECONDS && number != 0 &&
            !(number >= wits_amount_of(owner, parameter - 1)->number))
            return wits_fail(error, WITS_INVALID,
                             "wits_sense_desc.max_seconds is below its seconds");
        if (!(number >= 0 && number <= parameter->most))
            return wits_fail_value(error, parameter->name, parameter->wanted, number);
    }
    return true;
}

wits_sense *wits_begin_sense(const wits_allocator *allocator, wits_senses *senses,
                             wits_sense_kind kind, size_t operands, int depth, wits_error *error) {
    bool ok = check_nesting(&WITS_SENSE_KINDS[kind], operands, depth, error) &&
              APPEND(allocator, senses, error, (wits_sense){.kind = kind});
    return ok ? with_defaults(&WITS_SENSE_KINDS[kind], LAST(*senses)) : NULL;
}

bool wits_end_sense(wits_senses *senses, uint32_t index, wits_error *error) {
    wits_sense *sense = &senses->items[index];
    sense->size = senses->count - index;
    return check_amounts(&WITS_SENSE_KINDS[sense->kind], sense, error);
}

wits_node *wits_begin_node(wits_machine *machine, wits_node_kind kind, size_t children, int depth,
                           wits_error *error) {
    wits_node node = {.kind = kind, .sense = machine->senses.count};
    if (kind == WITS_NODE_PLAN && children > WITS_MOST_STEPS) {
        wits_fail_limit(error, NULL, "steps in a plan", WITS_MOST_STEPS);
        return NULL;
    }
    bool ok = check_nesting(&WITS_NODE_KINDS[kind], children, depth, error) &&
              APPEND(machine->allocator, &machine->nodes, error, node);
    return ok ? with_defaults(&WITS_NODE_KINDS[kind], LAST(machine->nodes)) : NULL;
}

bool wits_end_node(wits_machine *machine, uint32_t index, wits_error *error) {
    wits_node *node = &machine->nodes.items[index];
    node->size = machine->nodes.count - index;
    return check_amounts(&WITS_NODE_KINDS[node->kind], node, error);
}
