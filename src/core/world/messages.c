/* Messages about names that a machine does not have. */
#include <stdio.h>

#include "core/world/world.h"

void wits_word_unknown_event(const wits_world *world, uint32_t slot, const char *event,
                             char *message, size_t size) {
    const wits_names *names = &world->brains.names;
    const wits_machine *machine =
        wits_machine_latest(wits_mind_machine(wits_world_mind(world, slot)));
    const char *name = wits_names_text(names, machine->name);
    const char *meant = wits_machine_suggest_event(machine, names, event);
    const char *state = wits_machine_suggest_state(machine, names, event);
    if (state && strcmp(state, event) == 0)
        (void)snprintf(message, size,
                       "unknown event '%s' in machine '%s': '%s' is a state, so use switch or add "
                       "an edge to it",
                       event, name, state);
    else if (meant)
        (void)snprintf(message, size, "unknown event '%s' in machine '%s' (did you mean '%s'?)",
                       event, name, meant);
    else
        (void)snprintf(message, size, "unknown event '%s': machine '%s' names it in no 'on'", event,
                       name);
}

void wits_word_unknown_state(const wits_world *world, const wits_machine *machine,
                             const char *state, char *message, size_t size) {
    const wits_names *names = &world->brains.names;
    const char *name = wits_names_text(names, machine->name);
    const char *meant = wits_machine_suggest_state(machine, names, state);
    if (meant)
        (void)snprintf(message, size, "machine '%s': unknown state '%s' (did you mean '%s'?)", name,
                       state, meant);
    else (void)snprintf(message, size, "machine '%s': unknown state '%s'", name, state);
}
