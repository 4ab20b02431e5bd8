/* Saves minds. States and tree nodes are given by their positions in the machine's outline. Watches
 * are left out: a loaded mind is awake, and makes them again. */
#include "core/brain/kinds.h"
#include "core/brain/mind.h"
#include "core/brain/save.h"

/* Values are numbered from 1, in the order in which they are first met. */
static void write_value(wits_save *save, wits_saved_value value) {
    wits_archive *archive = &save->archive;
    const wits_allocator *allocator = archive->allocator;
    if (!wits_archive_check_memory(
            archive, WITS_RESERVE(allocator, &save->value_numbers, (size_t)value.value + 1)))
        return;
    uint32_t *number = &save->value_numbers.items[value.value];
    if (value.value && !*number &&
        wits_archive_check_memory(archive, WITS_PUSH(allocator, &save->values, value)))
        *number = save->values.count;
    wits_archive_usually(archive, *number, 0, UINT32_MAX);
}

static wits_value read_value(wits_save *save, wits_saved_value value) {
    wits_archive *archive = &save->archive;
    const wits_scripts *scripts = &save->brains->scripts;
    uint64_t number = wits_archive_usually(archive, 0, 0, (uint64_t)save->values.count + 1);
    if (number == 0) return 0;
    if (number > save->values.count) {
        if (WITS_RESERVE(archive->allocator, &save->values, number))
            value.value = save->new_value(scripts->host);
        if (!wits_archive_check_memory(archive, value.value)) return 0;
        save->values.items[save->values.count++] = value;
    }
    return wits_retain(scripts, save->values.items[number - 1].value);
}

wits_value wits_transfer_value(wits_save *save, wits_saved_value value) {
    if (save->archive.reading) return read_value(save, value);
    write_value(save, value);
    return value.value;
}

wits_value wits_restored_agent_value(wits_save *save, uint32_t slot) {
    wits_archive *archive = &save->archive;
    if (!wits_archive_check_memory(
            archive, WITS_RESERVE(archive->allocator, &save->agent_values, archive->slot_count)))
        return 0;
    wits_value *value = &save->agent_values.items[slot];
    if (!*value) *value = save->new_value(save->brains->scripts.host);
    wits_archive_check_memory(archive, *value);
    return wits_retain(&save->brains->scripts, *value);
}

static wits_value transfer_payload(wits_save *save, const wits_mind *mind, wits_payload payload) {
    return wits_transfer_value(
        save, (wits_saved_value){payload.value, mind->agent.id, .payload = payload});
}

static wits_state_index transfer_state(wits_archive *archive, const wits_mind *mind,
                                       uint32_t state) {
    return (wits_state_index)wits_archive_uint(archive, state, mind->machine->states.count - 1);
}

/* A state's locals ----------------------------------------------------------------------------- */

/* One that was waiting is read with no thread, and so starts again at its next turn. */
static void transfer_coroutine(wits_archive *archive, wits_coroutine *coroutine, wits_role role,
                               wits_name name) {
    static const char *const PHASES[] = {[WITS_IDLE] = "idle",
                                         [WITS_WAITING] = "waiting",
                                         [WITS_SUCCEEDED] = "succeeded",
                                         [WITS_FAILED] = "failed"};
    uint8_t phase = (uint8_t)WITS_ARCHIVE_CHOICE(archive, coroutine->phase, PHASES);
    if (archive->reading)
        *coroutine = (wits_coroutine){.phase = phase, .role = (uint8_t)role, .name = name};
}

static float transfer_range(wits_archive *archive, float range, wits_amount amount) {
    if (amount.script) return wits_archive_float(archive, range, 0, INFINITY);
    return archive->reading ? (float)amount.number : range;
}

static void transfer_sense(wits_archive *archive, const wits_sense *sense, wits_local *local,
                           wits_ticks now) {
    if (!wits_kind_takes(&WITS_SENSE_KINDS[sense->kind], WITS_PARAMETER_SECONDS)) {
        local->sense.range = transfer_range(archive, local->sense.range, sense->first);
        local->sense.field_of_view =
            transfer_range(archive, local->sense.field_of_view, sense->second);
        return;
    }
    local->sense.duration = wits_archive_ticks(archive, local->sense.duration, WITS_NEVER);
    if (sense->kind != WITS_SENSE_HELD) return;
    local->sense.seen = wits_archive_ticks(archive, local->sense.seen, now);
    if (local->sense.seen)
        local->sense.since = wits_archive_ticks(archive, local->sense.since, local->sense.seen);
}

static uint32_t count_children(const wits_node *node) {
    uint32_t count = 0;
    for (uint32_t i = 1; i < node->size; i += node[i].size) count++;
    return count;
}

static void transfer_plan(wits_archive *archive, wits_local *locals, uint32_t steps) {
    uint32_t length =
        (uint32_t)wits_archive_uint(archive, locals->plan.length, steps ? WITS_LONGEST_PLAN : 0);
    uint32_t position = locals->plan.position < length ? locals->plan.position : length;
    position = (uint32_t)wits_archive_uint(archive, position, length);
    if (archive->reading) locals->plan.length = length, locals->plan.position = position;
    for (uint32_t i = 0; i < length; i++) {
        uint8_t *step = &locals[1 + i / WITS_STEPS_IN_LOCAL].steps[i % WITS_STEPS_IN_LOCAL];
        *step = (uint8_t)wits_archive_uint(archive, *step, steps - 1);
    }
}

/* Which child a node is at, counted among its children. */
static uint32_t transfer_child(wits_archive *archive, const wits_node *nodes, uint32_t node,
                               uint32_t current) {
    uint64_t place = 0;
    for (uint32_t child = node + 1; child < current; child += nodes[child].size) place++;
    uint32_t count = count_children(&nodes[node]), child = node + 1;
    for (place = wits_archive_uint(archive, place, count ? count - 1 : 0); place > 0; place--)
        child += nodes[child].size;
    return child;
}

/* Only a running node has anything to save, and so only the children of one are listed. */
static void transfer_node(wits_save *save, wits_mind *mind, const wits_state *state,
                          uint32_t index) {
    static const char *const STATUSES[] = {"idle", "running", "finished"};
    wits_archive *archive = &save->archive;
    const wits_node *nodes = mind->machine->nodes.items, *node = &nodes[index];
    uint32_t place = index - state->nodes.begin;
    wits_local *local = &mind->locals[state->node_locals + place];
    unsigned status =
        WITS_ARCHIVE_CHOICE(archive, local->node.running ? 1 : 2 * local->node.finished, STATUSES);
    if (archive->reading) local->node.running = status == 1, local->node.finished = status == 2;
    if (!local->node.running) return;

    local->node.child = transfer_child(archive, nodes, index, local->node.child);
    local->node.ticks = wits_archive_ticks(archive, local->node.ticks, WITS_NEVER);
    local->node.finding = transfer_payload(
        save, mind, (wits_payload){WITS_PAYLOAD_FINDING, state->name, place, local->node.finding});
    if (node->kind == WITS_NODE_LOOP || node->kind == WITS_NODE_UTILITY ||
        node->kind == WITS_NODE_CLAIM)
        local->node.number = wits_archive_double(archive, local->node.number, 0, INFINITY);
    if (node->kind == WITS_NODE_ACTION)
        transfer_coroutine(archive, &mind->locals[node->local].coroutine, WITS_ROLE_LEAF,
                           node->name);
    if (node->kind == WITS_NODE_PLAN)
        transfer_plan(archive, &mind->locals[node->local], count_children(node));
    for (uint32_t child = index + 1; child < index + node->size; child += nodes[child].size)
        transfer_node(save, mind, state, child);
}

static void transfer_locals(wits_save *save, wits_mind *mind, const wits_state *state) {
    if (state->run)
        transfer_coroutine(&save->archive, &mind->locals[state->coroutine_locals.begin].coroutine,
                           WITS_ROLE_RUN, 0);
    if (wits_span_length(state->nodes)) transfer_node(save, mind, state, state->nodes.begin);
    for (uint32_t i = state->senses.begin; i < state->senses.end; i++)
        transfer_sense(&save->archive, &mind->machine->senses.items[i],
                       wits_sense_local(mind, state, i), mind->brains->now);
}

/* States --------------------------------------------------------------------------------------- */

static uint16_t transfer_flag(wits_archive *archive, uint16_t flags, uint16_t flag) {
    return wits_archive_bool(archive, flags & flag) ? flag : 0;
}

static void transfer_children(wits_save *save, wits_mind *mind, const wits_state *state,
                              uint16_t presence);

/* `presence` says whether the state is active or suspended. */
static void transfer_activation(wits_save *save, wits_mind *mind, wits_state_index index,
                                uint16_t presence) {
    wits_archive *archive = &save->archive;
    const wits_state *state = wits_state_at(mind->machine, index);
    wits_activation *activation = wits_activation_of(mind, state);
    wits_ticks now = mind->brains->now;
    if (archive->reading) {
        if (!wits_archive_check(archive, !activation->flags, "two states exclude each other"))
            return;
        wits_activate(mind, (wits_state_entry){index, 0});
    }
    uint16_t flags = presence | transfer_flag(archive, activation->flags, WITS_ACTIVATION_OPEN);
    flags |= transfer_flag(archive, activation->flags, WITS_ACTIVATION_BROKEN);
    wits_ticks clock = wits_archive_ticks(archive, wits_clock(mind, activation), now);
    if (archive->reading) {
        activation->flags = flags;
        activation->entered = presence == WITS_ACTIVATION_SUSPENDED ? clock : now - clock;
    }
    activation->payload = transfer_payload(
        save, mind, (wits_payload){WITS_PAYLOAD_OF_STATE, state->name, 0, activation->payload});
    transfer_locals(save, mind, state);
    if (index != WITS_ROOT) transfer_children(save, mind, state, presence);
}

/* One of the state's children, and all that is inside it. Returns which. */
static wits_state_index transfer_branch(wits_save *save, wits_mind *mind, const wits_state *parent,
                                        wits_state_index child, uint16_t presence) {
    child = transfer_state(&save->archive, mind, child);
    const wits_state *state = wits_state_at(mind->machine, child);
    bool is_child =
        child && !state->history && wits_state_at(mind->machine, state->parent) == parent;
    if (wits_archive_check(&save->archive, is_child, "a state is outside its parent"))
        transfer_activation(save, mind, child, presence);
    return child;
}

static void transfer_children(wits_save *save, wits_mind *mind, const wits_state *state,
                              uint16_t presence) {
    if (!state->first_child) return;
    if (!state->parallel) {
        wits_state_index child = wits_activations(mind)[state->activations.begin + 1].state;
        transfer_branch(save, mind, state, child, presence);
        return;
    }
    for (wits_state_index i = state->first_child; i;
         i = wits_state_at(mind->machine, i)->next_sibling)
        transfer_activation(save, mind, i, presence);
}

/* The suspended states, oldest first, and then the active one. All but the first are interrupts. */
static void transfer_tops(wits_save *save, wits_mind *mind) {
    wits_archive *archive = &save->archive;
    const wits_state *root = wits_state_at(mind->machine, WITS_ROOT);
    uint32_t count =
        (uint32_t)wits_archive_uint(archive, mind->suspension_count, mind->machine->states.count);
    if (!wits_archive_check_memory(archive, wits_suspensions_reserve(mind, count))) return;
    mind->suspension_count = count;
    for (uint32_t i = 0; i <= count && !archive->failed; i++) {
        wits_suspension *suspension = i < count ? wits_suspension_at(mind, i) : NULL;
        wits_state_index *top = suspension ? &suspension->top : &mind->top;
        *top = transfer_branch(save, mind, root, *top,
                               suspension ? WITS_ACTIVATION_SUSPENDED : WITS_ACTIVATION_ACTIVE);
        wits_archive_check(archive, i == 0 || wits_state_at(mind->machine, *top)->interrupt,
                           "a state has suspended another, and is no interrupt");
        if (suspension)
            suspension->order = save->transfer_order(archive, mind->agent.slot, suspension->order);
    }
}

/* What outlives its state ---------------------------------------------------------------------- */

static void transfer_remembered(wits_save *save, wits_mind *mind, const wits_state *history,
                                wits_state_index index) {
    const wits_state *state = wits_state_at(mind->machine, index);
    const wits_state *parent = wits_state_at(mind->machine, history->parent);
    if (!wits_archive_check(&save->archive, !state->history && wits_state_contains(parent, state),
                            "a history state remembers one outside its parent"))
        return;
    uint32_t place = state->activations.begin - parent->activations.begin - 1;
    wits_state_entry *entry = &mind->locals[history->history_locals.begin + place].saved;
    if (save->archive.reading &&
        !wits_archive_check(&save->archive, !entry->state, "two states exclude each other"))
        return;
    entry->state = index;
    entry->payload = transfer_payload(
        save, mind, (wits_payload){WITS_PAYLOAD_REMEMBERED, state->name, 0, entry->payload});
}

/* The states that it remembers, up to a 0. */
static void transfer_history(wits_save *save, wits_mind *mind, const wits_state *history) {
    wits_span left = history->history_locals;
    for (;; left.begin++) {
        while (left.begin < left.end && !mind->locals[left.begin].saved.state) left.begin++;
        wits_state_index index = transfer_state(
            &save->archive, mind, left.begin < left.end ? mind->locals[left.begin].saved.state : 0);
        if (!index) return;
        transfer_remembered(save, mind, history, index);
    }
}

static void transfer_lasting_locals(wits_save *save, wits_mind *mind) {
    const wits_machine *machine = mind->machine;
    bool has_history = wits_span_length(machine->history_locals) > 0;
    for (uint32_t i = 1; has_history && i < machine->states.count; i++)
        if (wits_state_at(machine, i)->history)
            transfer_history(save, mind, wits_state_at(machine, i));
    bool has_cooldowns = machine->local_count > machine->history_locals.end;
    for (uint32_t i = 0; has_cooldowns && i < machine->nodes.count; i++) {
        if (machine->nodes.items[i].kind != WITS_NODE_COOLDOWN) continue;
        wits_ticks *end = &mind->locals[machine->nodes.items[i].local].cooldown_end;
        *end = wits_archive_ticks(&save->archive, *end, WITS_NEVER);
    }
}

void wits_transfer_mind(wits_save *save, wits_mind *mind) {
    wits_archive *archive = &save->archive;
    mind->faulted = wits_archive_bool(archive, mind->faulted);
    bool has_started = wits_archive_bool(archive, mind->top);
    wits_archive_check(archive, has_started || mind->faulted, "a brain has not started");
    if (has_started) {
        transfer_activation(save, mind, WITS_ROOT, WITS_ACTIVATION_ACTIVE);
        transfer_tops(save, mind);
        transfer_lasting_locals(save, mind);
    }
    wits_transfer_memories(save, mind);
    wits_transfer_transition_log(archive, &mind->log, &mind->brains->names, mind->brains->now);
    if (has_started && archive->reading && !archive->failed) wits_states_changed(mind);
}

/* Claims --------------------------------------------------------------------------------------- */

/* The `part` of a scope that belongs to a node of the state; 0 for a node that can have none. */
static uint32_t part_of_node(const wits_mind *mind, const wits_state *state, uint32_t place) {
    const wits_node *node = &mind->machine->nodes.items[state->nodes.begin + place];
    if (node->kind != WITS_NODE_ACTION && node->kind != WITS_NODE_CLAIM) return 0;
    uint32_t local = node->kind == WITS_NODE_ACTION ? node->local : state->node_locals + place;
    return 1 + local - state->coroutine_locals.begin;
}

void wits_transfer_scope(wits_save *save, const wits_mind *mind, wits_scope *scope) {
    wits_archive *archive = &save->archive;
    scope->state = transfer_state(archive, mind, scope->state);
    const wits_state *state = wits_state_at(mind->machine, scope->state);
    uint32_t count = wits_span_length(state->nodes), node = scope->part ? count : 0;
    while (node > 0 && part_of_node(mind, state, node - 1) != scope->part) node--;
    node = (uint32_t)wits_archive_uint(archive, node, count);
    if (archive->reading && node) scope->part = part_of_node(mind, state, node - 1);
}

/* After loading -------------------------------------------------------------------------------- */

void wits_mind_leave_outline(wits_mind *mind) {
    const wits_machine *current = mind->machine->replacement;
    for (uint32_t i = 1; i < mind->machine->activation_count; i++) {
        wits_activation *activation = &wits_activations(mind)[i];
        const wits_state *state = wits_state_of(mind, activation);
        if (wits_span_length(state->nodes) &&
            wits_state_at(current, state->successor)->restart == WITS_RESTART_TASKS)
            wits_tree_abort(mind, activation);
    }
    wits_mind_swap(mind, current, false);
}

/* The first active state from `index` on with a coroutine that must start again, or the count. */
static uint32_t next_to_restart(const wits_mind *mind, uint32_t index) {
    for (; index < mind->machine->activation_count; index++) {
        const wits_activation *activation = &wits_activations(mind)[index];
        wits_span locals = wits_state_of(mind, activation)->coroutine_locals;
        for (uint32_t i = locals.begin;
             activation->flags & WITS_ACTIVATION_ACTIVE && i < locals.end; i++)
            if (wits_coroutine_must_restart(&mind->locals[i].coroutine)) return index;
    }
    return index;
}

/* Gives what wits_mind_after_flush does. An action's finding takes a walk of its tree to find. */
static wits_mind *restart_coroutines_of(wits_mind *mind, uint32_t index) {
    wits_activation *activation = &wits_activations(mind)[index];
    const wits_state *state = wits_state_of(mind, activation);
    wits_coroutine *run = &mind->locals[state->coroutine_locals.begin].coroutine;
    if (state->run && wits_coroutine_must_restart(run)) {
        wits_coroutine_poll(mind, activation, run);
        mind = wits_mind_after_flush(mind);
        if (!mind || next_to_restart(mind, index) != index ||
            index >= mind->machine->activation_count)
            return mind;
        activation = &wits_activations(mind)[index];
    }
    return wits_state_of(mind, activation)->needs & WITS_NEEDS_TREE
               ? wits_tree_tick(mind, activation)
               : mind;
}

void wits_mind_restart_coroutines(wits_mind *mind) {
    if (!wits_can_run(mind)) return;
    for (uint32_t i = 1; mind && (i = next_to_restart(mind, i)) < mind->machine->activation_count;
         i++)
        mind = restart_coroutines_of(mind, i);
    if (mind) wits_mind_wake(mind);
}
