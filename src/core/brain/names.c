#include "core/brain/names.h"

#include "core/brain/mind.h"

static void mark_senses(const wits_sense *senses, uint32_t count, wits_names *tags) {
    for (uint32_t i = 0; i < count; i++) wits_names_mark(tags, senses[i].tag);
}

static void mark_version(const wits_machine *machine, wits_names *names, wits_names *tags) {
    wits_names_mark(names, machine->name);
    if (machine->retired) return;
    for (uint32_t i = 0; i < machine->states.count; i++) {
        wits_names_mark(names, machine->states.items[i].name);
        wits_names_mark(names, machine->states.items[i].parent_name);
    }
    for (uint32_t i = 0; i < machine->edges.count; i++)
        wits_names_mark(names, machine->edges.items[i].event);
    for (uint32_t i = 0; i < machine->destinations.count; i++)
        wits_names_mark(names, machine->destinations.items[i].name);
    for (uint32_t i = 0; i < machine->nodes.count; i++)
        wits_names_mark(names, machine->nodes.items[i].name);
    mark_senses(machine->senses.items, machine->senses.count, tags);
}

void wits_machine_mark_names(const wits_machine *machine, wits_names *names, wits_names *tags) {
    for (; machine; machine = machine->replacement) mark_version(machine, names, tags);
}

static void mark_coroutines(const wits_mind *mind, wits_span locals, wits_names *tags) {
    for (uint32_t i = locals.begin; i < locals.end; i++) {
        const wits_coroutine *coroutine = &mind->locals[i].coroutine;
        wits_names_mark(&mind->brains->names, coroutine->event);
        wits_names_mark(&mind->brains->names, coroutine->name);
        if (coroutine->awaited)
            mark_senses(coroutine->awaited->senses, coroutine->awaited->size, tags);
    }
}

static void mark_log(const wits_transition_log *log, wits_names *names) {
    for (uint32_t i = 0; i < wits_transition_log_count(log); i++) {
        const wits_log_entry *entry = wits_transition_log_at(log, i);
        wits_names_mark(names, entry->from);
        wits_names_mark(names, entry->to);
        wits_names_mark(names, entry->event);
    }
}

static void mark_action_log(const wits_action_log *log, wits_names *names) {
    for (uint32_t i = 0; i < log->entries.count; i++) {
        wits_names_mark(names, log->entries.items[i].state);
        wits_names_mark(names, log->entries.items[i].action);
    }
}

void wits_mind_mark_names(const wits_mind *mind, wits_names *tags) {
    wits_names *names = &mind->brains->names;
    if (mind->machine->superseded) wits_machine_mark_names(mind->machine, names, tags);
    wits_names_mark(names, mind->last_leaf);
    mark_log(&mind->log, names);
    mark_action_log(wits_mind_action_log(mind), names);
    for (uint32_t i = 0; i < mind->machine->activation_count; i++) {
        const wits_activation *activation = &wits_activations(mind)[i];
        if (activation->flags & WITS_ACTIVATION_PRESENT)
            mark_coroutines(mind, wits_state_of(mind, activation)->coroutine_locals, tags);
    }
}
