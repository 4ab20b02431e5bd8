/* A save holds the outline of each machine: all that decides where a mind keeps its data, and what
 * that data means. A mind whose machine has changed since is read against the outline, and then
 * swapped, just as in a reload. */
#include "core/brain/kinds.h"
#include "core/brain/save.h"

enum { MOST_KINDS = 32 };

/* The cursors are the next of each thing to write, or to add. */
typedef struct outliner {
    wits_save *save;
    wits_archive *archive;
    wits_machine *machine;
    uint32_t sense, node, edge;
} outliner;

/* When reading, adds a zeroed item to one of the machine's arrays. False on failure. */
#define PROVIDE(self, array)                                                                       \
    (!(self)->archive->reading ||                                                                  \
     (wits_archive_check_memory((self)->archive,                                                   \
                                WITS_RESERVE((self)->machine->allocator, &(self)->machine->array,  \
                                             (self)->machine->array.count + 1)) &&                 \
      ++(self)->machine->array.count))

static unsigned transfer_kind(wits_archive *archive, unsigned kind, const wits_kind *kinds,
                              int count) {
    const char *names[MOST_KINDS];
    WITS_ASSERT(count <= MOST_KINDS);
    for (int i = 0; i < count; i++) names[i] = kinds[i].name;
    return wits_archive_choice(archive, kind, names, (size_t)count);
}

static wits_name transfer_name(const outliner *self, wits_name name) {
    return (wits_name)wits_archive_name(self->archive, &self->save->brains->names, name);
}

static wits_value transfer_script(const outliner *self, wits_value script) {
    wits_save *save = self->save;
    if (!wits_archive_bool(self->archive, script) || !self->archive->reading) return script;
    if (!save->placeholder) save->placeholder = save->new_value(save->brains->scripts.host);
    wits_archive_check_memory(self->archive, save->placeholder);
    return wits_retain(&save->brains->scripts, save->placeholder);
}

static void transfer_amount(const outliner *self, wits_amount *amount) {
    amount->script = transfer_script(self, amount->script);
    amount->number = wits_archive_double(self->archive, amount->number, 0, INFINITY);
}

static bool may_nest(const outliner *self, int depth) {
    return wits_archive_check(self->archive, depth <= WITS_DEEPEST + 1, "a machine is too deep");
}

static void transfer_sense(outliner *self, int depth) {
    wits_archive *archive = self->archive;
    if (!may_nest(self, depth) || !PROVIDE(self, senses)) return;
    uint32_t index = self->sense++, operands = 0;
    wits_sense *sense = &self->machine->senses.items[index];
    sense->kind = transfer_kind(archive, sense->kind, WITS_SENSE_KINDS, WITS_SENSE_KIND_COUNT);
    sense->tag = wits_archive_tag(archive, sense->tag);
    transfer_amount(self, &sense->first);
    transfer_amount(self, &sense->second);
    for (uint32_t i = 1; i < sense->size; i += sense[i].size) operands++;
    for (operands = wits_archive_count(archive, operands); operands > 0; operands--)
        transfer_sense(self, depth + 1);
    if (archive->reading) self->machine->senses.items[index].size = self->sense - index;
}

static void transfer_node(outliner *self, int depth) {
    wits_archive *archive = self->archive;
    if (!may_nest(self, depth) || !PROVIDE(self, nodes)) return;
    uint32_t index = self->node++, children = 0;
    wits_node *node = &self->machine->nodes.items[index];
    node->kind = transfer_kind(archive, node->kind, WITS_NODE_KINDS, WITS_NODE_KIND_COUNT);
    node->name = transfer_name(self, node->name);
    if (archive->reading) node->sense = self->sense;
    if (wits_kind_takes(&WITS_NODE_KINDS[node->kind], WITS_PARAMETER_SENSE))
        transfer_sense(self, 1);
    for (uint32_t i = 1; i < node->size; i += node[i].size) children++;
    for (children = wits_archive_count(archive, children); children > 0; children--)
        transfer_node(self, depth + 1);
    if (archive->reading) self->machine->nodes.items[index].size = self->node - index;
}

/* Of a state's edges, only the rules with a sense keep anything in a mind. */
static void transfer_rules(outliner *self, wits_span edges) {
    uint32_t count = 0;
    for (uint32_t i = edges.begin; i < edges.end; i++)
        count += self->machine->edges.items[i].sensed;
    for (count = wits_archive_count(self->archive, count); count > 0; count--) {
        if (!PROVIDE(self, edges)) return;
        if (self->archive->reading)
            self->machine->edges.items[self->edge++] =
                (wits_edge){.sensed = true, .sense = self->sense};
        transfer_sense(self, 1);
    }
}

static void transfer_perceptions(outliner *self) {
    wits_machine *machine = self->machine;
    uint64_t count =
        wits_archive_uint(self->archive, machine->perceptions.count, WITS_MOST_PERCEPTIONS);
    for (uint32_t i = 0; i < count && PROVIDE(self, perceptions); i++) {
        double *forget = &machine->perceptions.items[i].forget;
        *forget = wits_archive_double(self->archive, *forget, 0, INFINITY);
        transfer_sense(self, 1);
    }
}

static void transfer_state(outliner *self, wits_state *state, bool is_root) {
    static const char *const HISTORIES[] = {[WITS_HISTORY_NONE] = "none",
                                            [WITS_HISTORY_SHALLOW] = "shallow",
                                            [WITS_HISTORY_DEEP] = "deep"};
    wits_archive *archive = self->archive;
    outliner start = *self;
    state->name = transfer_name(self, state->name);
    wits_archive_check(archive, state->name || is_root, "a state has no name");
    if (is_root) {
        transfer_perceptions(self);
    } else {
        state->parent_name = transfer_name(self, state->parent_name);
        state->parallel = wits_archive_bool(archive, state->parallel);
        state->interrupt = wits_archive_bool(archive, state->interrupt);
        state->history = WITS_ARCHIVE_CHOICE(archive, state->history, HISTORIES);
        state->run = transfer_script(self, state->run);
    }
    transfer_rules(self, state->edges);
    uint32_t tree_senses = self->sense;
    if (!is_root && wits_archive_bool(archive, wits_span_length(state->nodes)))
        transfer_node(self, 1);
    WITS_ASSERT(archive->reading || archive->failed || self->sense == state->senses.end);
    if (!archive->reading) return;
    state->edges = (wits_span){start.edge, self->edge};
    state->senses = (wits_span){start.sense, self->sense};
    state->nodes = (wits_span){start.node, self->node};
    state->tree_senses = tree_senses;
}

static bool compile(const outliner *self) {
    wits_archive *archive = self->archive;
    wits_problem problem;
    if (!wits_archive_check(archive, self->machine->states.count > 0, "a machine is empty"))
        return false;
    self->machine->name = self->machine->states.items[WITS_ROOT].name;
    return wits_machine_compile(self->machine, &self->save->brains->names, &problem) ||
           (wits_archive_check_memory(archive, problem.error.status != WITS_NO_MEMORY) &&
            wits_archive_check(archive, false, "a machine's states do not fit together"));
}

wits_machine *wits_transfer_outline(wits_save *save, wits_machine *machine) {
    wits_archive *archive = &save->archive;
    if (archive->reading)
        machine = wits_machine_create(save->brains->allocator, &save->brains->scripts);
    if (!machine) return wits_archive_check_memory(archive, false), NULL;
    outliner self = {.save = save, .archive = archive, .machine = machine};
    uint32_t count = wits_archive_count(archive, machine->states.count);
    for (uint32_t i = 0; i < count && PROVIDE(&self, states); i++)
        transfer_state(&self, &machine->states.items[i], i == WITS_ROOT);
    if (!archive->reading || compile(&self)) return machine;
    wits_machine_drop(machine);
    return NULL;
}

/* Comparing ------------------------------------------------------------------------------------ */

static bool same_amount(wits_amount a, wits_amount b) {
    return a.number == b.number && !a.script == !b.script;
}

static bool same_senses(const wits_machine *old, uint32_t first_old, const wits_machine *new,
                        uint32_t first_new, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        const wits_sense *a = &old->senses.items[first_old + i],
                         *b = &new->senses.items[first_new + i];
        if (a->kind != b->kind || a->size != b->size || a->tag != b->tag ||
            !same_amount(a->first, b->first) || !same_amount(a->second, b->second))
            return false;
    }
    return true;
}

/* Whether the state's `run` and tree can carry on from where they were. */
static bool same_tasks(const wits_machine *old, const wits_state *before, const wits_machine *new,
                       const wits_state *after) {
    uint32_t nodes = wits_span_length(before->nodes),
             senses = before->senses.end - before->tree_senses;
    if (!before->run != !after->run || nodes != wits_span_length(after->nodes) ||
        senses != after->senses.end - after->tree_senses)
        return false;
    for (uint32_t i = 0; i < nodes; i++) {
        const wits_node *a = &old->nodes.items[before->nodes.begin + i];
        const wits_node *b = &new->nodes.items[after->nodes.begin + i];
        if (a->kind != b->kind || a->size != b->size || a->name != b->name) return false;
    }
    return same_senses(old, before->tree_senses, new, after->tree_senses, senses);
}

bool wits_outline_fits(const wits_machine *outline, const wits_machine *current) {
    if (outline->states.count != current->states.count ||
        outline->senses.count != current->senses.count ||
        outline->perceptions.count != current->perceptions.count)
        return false;
    for (uint32_t i = 0; i < outline->perceptions.count; i++)
        if (outline->perceptions.items[i].forget != current->perceptions.items[i].forget)
            return false;
    for (uint32_t i = 0; i < outline->states.count; i++) {
        const wits_state *a = wits_state_at(outline, i), *b = wits_state_at(current, i);
        if ((i != WITS_ROOT && a->name != b->name) || a->parent != b->parent ||
            a->parallel != b->parallel || a->interrupt != b->interrupt ||
            a->history != b->history || a->senses.end != b->senses.end ||
            !same_tasks(outline, a, current, b))
            return false;
    }
    return same_senses(outline, 0, current, 0, outline->senses.count);
}

/* Each rule continues the first old one with the same sense, looking on from the last match. */
static void match_rules(const wits_machine *outline, const wits_state *before,
                        wits_machine *current, const wits_state *after) {
    uint32_t count = wits_span_length(before->edges), next = 0;
    for (uint32_t i = after->edges.begin; i < after->edges.end; i++) {
        wits_edge *rule = &current->edges.items[i];
        for (uint32_t tried = 0; rule->sensed && !rule->former && tried < count; tried++) {
            uint32_t edge = before->edges.begin + next++ % count;
            uint32_t sense = outline->edges.items[edge].sense;
            if (same_senses(outline, sense, current, rule->sense,
                            outline->senses.items[sense].size))
                rule->former = edge + 1;
        }
    }
}

void wits_match_outline(const wits_machine *outline, wits_machine *current) {
    for (uint32_t i = 0; i < current->edges.count; i++) current->edges.items[i].former = 0;
    for (uint32_t i = 0; i < current->states.count; i++) {
        current->states.items[i].former = 0;
        current->states.items[i].restart = WITS_KEEP;
    }
    match_rules(outline, outline->states.items, current, current->states.items);
    for (uint32_t i = 1; i < outline->states.count; i++) {
        const wits_state *before = wits_state_at(outline, i);
        wits_state_index successor = wits_machine_find(current, before->name);
        wits_state *after = &current->states.items[successor];
        if (!successor || after->former) continue;
        after->former = (wits_state_index)i;
        if (!same_tasks(outline, before, current, after)) after->restart = WITS_RESTART_TASKS;
        match_rules(outline, before, current, after);
    }
}
