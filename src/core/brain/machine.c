/* A machine's lifetime, and look-ups by name. */
#include "core/brain/machine.h"

#include "core/base/suggestion.h"

wits_machine *wits_machine_create(const wits_allocator *allocator, const wits_scripts *scripts) {
    wits_machine *machine = wits_allocate(allocator, sizeof *machine);
    if (machine)
        *machine =
            (wits_machine){.allocator = allocator, .scripts = scripts, .think = 1, .references = 1};
    return machine;
}

void wits_senses_release_values(const wits_scripts *scripts, const wits_sense *senses,
                                uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        wits_release(scripts, senses[i].script);
        wits_release(scripts, senses[i].first.script);
        wits_release(scripts, senses[i].second.script);
    }
}

static void release_values(const wits_machine *machine) {
    const wits_scripts *scripts = machine->scripts;
    for (uint32_t i = 0; i < machine->states.count; i++) {
        const wits_state *state = wits_state_at(machine, i);
        wits_value callbacks[] = {state->enter,  state->exit, state->stay,
                                  state->reason, state->act,  state->run};
        for (size_t j = 0; j < WITS_COUNT(callbacks); j++) wits_release(scripts, callbacks[j]);
    }
    for (uint32_t i = 0; i < machine->edges.count; i++) {
        wits_release(scripts, machine->edges.items[i].guard);
        wits_release(scripts, machine->edges.items[i].action);
    }
    for (uint32_t i = 0; i < machine->nodes.count; i++) {
        wits_release(scripts, machine->nodes.items[i].script);
        wits_release(scripts, machine->nodes.items[i].fact_names);
        wits_release(scripts, machine->nodes.items[i].amount.script);
    }
    for (uint32_t i = 0; i < machine->perceptions.count; i++)
        wits_release(scripts, machine->perceptions.items[i].notice.script);
    wits_senses_release_values(scripts, machine->senses.items, machine->senses.count);
}

static void destroy(wits_machine *machine) {
    const wits_allocator *allocator = machine->allocator;
    release_values(machine);
    WITS_RELEASE(allocator, &machine->states);
    WITS_RELEASE(allocator, &machine->edges);
    WITS_RELEASE(allocator, &machine->destinations);
    WITS_RELEASE(allocator, &machine->nodes);
    WITS_RELEASE(allocator, &machine->senses);
    WITS_RELEASE(allocator, &machine->perceptions);
    WITS_RELEASE(allocator, &machine->directory);
    WITS_RELEASE(allocator, &machine->events);
    wits_free(allocator, machine, sizeof *machine);
}

void wits_machine_drop(wits_machine *machine) {
    while (machine && --machine->references == 0) {
        wits_machine *held = machine->superseded ? machine->replacement : NULL;
        destroy(machine);
        machine = held;
    }
}

static const uint32_t *find_entry(const uint32_t *entries, uint32_t count, wits_name name) {
    uint32_t low = 0, high = count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (entries[middle] >> 16 < name) low = middle + 1;
        else high = middle;
    }
    return low < count && entries[low] >> 16 == name ? &entries[low] : NULL;
}

wits_state_index wits_machine_find(const wits_machine *machine, wits_name state) {
    const uint32_t *entry = find_entry(machine->directory.items, machine->directory.count, state);
    return entry ? (wits_state_index)*entry : 0;
}

bool wits_machine_names_event(const wits_machine *machine, wits_name event) {
    return find_entry(machine->events.items, machine->events.count, event) != NULL;
}

static const char *suggest(const uint32_t *entries, uint32_t count, const wits_names *names,
                           const char *given) {
    wits_suggestion suggestion = {.given = given};
    for (uint32_t i = 0; i < count; i++)
        wits_suggestion_offer(&suggestion, wits_names_text(names, entries[i] >> 16));
    return suggestion.best;
}

const char *wits_machine_suggest_state(const wits_machine *machine, const wits_names *names,
                                       const char *given) {
    return suggest(machine->directory.items, machine->directory.count, names, given);
}

const char *wits_machine_suggest_event(const wits_machine *machine, const wits_names *names,
                                       const char *given) {
    return suggest(machine->events.items, machine->events.count, names, given);
}
