/* The checks of requests.h. Spawning itself is in agents.c. */
#include "core/world/requests.h"

bool wits_world_check_loop_guard(const wits_world *world, wits_error *error) {
    return !wits_world_at_loop_limit(world) ||
           wits_fail(error, WITS_OVER_LIMIT,
                     "a chain of more than %d spawns, edits or transitions, each causing the next",
                     WITS_LOOP_GUARD_LIMIT);
}

bool wits_world_check_state(const wits_world *world, wits_machine *machine, wits_name name,
                            const char *text, wits_error *error) {
    if (!machine)
        return wits_fail(error, WITS_INVALID, "an agent needs a brain to start in a state");
    machine = wits_machine_latest(machine);
    if (name && wits_machine_find(machine, name)) return true;
    const wits_names *names = &world->brains.names;
    const char *owner = wits_names_text(names, machine->name);
    const char *meant = wits_machine_suggest_state(machine, names, text);
    if (!meant)
        return wits_fail(error, WITS_INVALID, "machine '%s': unknown state '%s'", owner, text);
    return wits_fail(error, WITS_INVALID, "machine '%s': unknown state '%s' (did you mean '%s'?)",
                     owner, text, meant);
}

static bool fail_unknown_event(const wits_names *names, const wits_machine *machine,
                               const char *event, wits_error *error) {
    const char *owner = wits_names_text(names, machine->name);
    const char *meant = wits_machine_suggest_event(machine, names, event);
    const char *state = wits_machine_suggest_state(machine, names, event);
    if (state && strcmp(state, event) == 0)
        return wits_fail(error, WITS_INVALID,
                         "unknown event '%s' in machine '%s': '%s' is a state, so use switch or "
                         "add an edge to it",
                         event, owner, state);
    if (meant)
        return wits_fail(error, WITS_INVALID,
                         "unknown event '%s' in machine '%s' (did you mean '%s'?)", event, owner,
                         meant);
    return wits_fail(error, WITS_INVALID, "unknown event '%s': machine '%s' names it in no 'on'",
                     event, owner);
}

bool wits_world_check_event(const wits_world *world, uint32_t slot, wits_name name,
                            const char *text, wits_error *error) {
    const wits_mind *mind = wits_world_mind(world, slot);
    if (!mind) return wits_world_check_brain(world, slot, error);
    return (name && wits_mind_expects(mind, name)) ||
           fail_unknown_event(&world->brains.names, wits_machine_latest(wits_mind_machine(mind)),
                              text, error);
}

bool wits_world_check_brain(const wits_world *world, uint32_t slot, wits_error *error) {
    if (wits_world_mind(world, slot)) return true;
    unsigned id = world->agents.items[slot].id;
    const char *name = wits_name_index_text(&world->agent_names, slot);
    if (name) return wits_fail(error, WITS_INVALID, "agent %u '%s' has no brain", id, name);
    return wits_fail(error, WITS_INVALID, "agent %u has no brain", id);
}

bool wits_world_check_posted(const wits_world *world, wits_status status, wits_error *error) {
    if (status != WITS_OVER_LIMIT) return status == WITS_OK || wits_fail_memory(error);
    return wits_fail_limit(error, "limits.events", "waiting events", world->settings.limits.events);
}
