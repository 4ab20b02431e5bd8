#include <stdio.h>

#include "core/world/world.h"

/* Costs are in posted events, and roughly follow the time and memory that each thing takes. */
enum { COST_OF_STEP = 16, COST_OF_SPAWN = 64, COST_OF_EDIT = 2048, COST_OF_STATE = 256 };
enum { BASE_BUDGET = 1 << 24, BUDGET_PER_AGENT = 8 * COST_OF_STEP, MOST_HALVINGS = 12 };
enum { FREE_GENERATIONS = 2, MOST_REFUSALS = 3 };

static uint32_t waiting(const wits_world *world) {
    return world->queue.count - world->delivered;
}

/* Each storm halves the budget for the rest of its step, so many cost little more than one. */
void wits_storm_begin_drain(wits_world *world) {
    wits_storm *storm = &world->storm;
    uint32_t agents = wits_world_population(world), events = waiting(world);
    uint64_t budget =
        BASE_BUDGET + (uint64_t)BUDGET_PER_AGENT * (agents > events ? agents : events);
    storm->budget = budget >> (storm->count < MOST_HALVINGS ? storm->count : MOST_HALVINGS);
    storm->left_in_generation = events;
    storm->generation = storm->refusals = storm->suspect_count = 0;
    storm->spent = 0;
    storm->last_id = world->last_id;
}

void wits_storm_advance(wits_world *world) {
    wits_storm *storm = &world->storm;
    if (storm->left_in_generation-- > 0) return;
    storm->generation++;
    storm->left_in_generation = waiting(world);
}

static bool is_edit(wits_event event) {
    return event.kind == WITS_EVENT_EDIT || event.kind == WITS_EVENT_RELOAD;
}

static wits_mind *recipient(const wits_world *world, wits_event event) {
    if (is_edit(event) || event.kind == WITS_EVENT_UNPARK) return NULL;
    bool exists = world->agents.items[event.agent.slot].id == event.agent.id;
    return exists ? wits_world_mind(world, event.agent.slot) : NULL;
}

/* False if the event has nobody to reach. */
static bool identify_step(const wits_world *world, wits_event event, wits_storm_step *step) {
    *step = (wits_storm_step){.machine = event.agent.slot, .kind = (uint8_t)event.kind};
    const wits_mind *mind = recipient(world, event);
    if (!mind) return is_edit(event);
    step->machine = wits_mind_machine(mind)->index;
    step->state = wits_mind_state(mind);
    if (event.kind <= WITS_EVENT_BROADCAST) step->event = event.name;
    return true;
}

static void add_suspect(wits_storm *storm, wits_storm_step step) {
    for (uint32_t i = 0; i < storm->suspect_count; i++) {
        const wits_storm_step *known = &storm->suspects[i];
        if (known->machine == step.machine && known->state == step.state &&
            known->event == step.event && known->kind == step.kind)
            return;
    }
    if (storm->suspect_count < WITS_STORM_SUSPECTS) storm->suspects[storm->suspect_count++] = step;
}

static bool is_suspect(const wits_storm *storm, const wits_mind *mind) {
    for (uint32_t i = 0; i < storm->suspect_count; i++)
        if (storm->suspects[i].machine == wits_mind_machine(mind)->index) return true;
    return false;
}

static void describe_step(const wits_world *world, wits_storm_step step, char *text, size_t size) {
    static const char *const CAUSES[] = {
        [WITS_EVENT_FIRED] = "event",   [WITS_EVENT_BROADCAST] = "broadcast",
        [WITS_EVENT_SWITCH] = "switch", [WITS_EVENT_START] = "spawn",
        [WITS_EVENT_STOP] = "despawn",  [WITS_EVENT_EDIT] = "edit",
        [WITS_EVENT_RELOAD] = "reload",
    };
    const wits_names *names = &world->brains.names;
    const char *cause = CAUSES[step.kind];
    wits_name place = step.state ? step.state : world->machines.items[step.machine]->name;
    if (step.event)
        (void)snprintf(text, size, "%s '%s' in '%s' -> ", cause, wits_names_text(names, step.event),
                       wits_names_text(names, place));
    else (void)snprintf(text, size, "%s in '%s' -> ", cause, wits_names_text(names, place));
}

static void report(const wits_world *world, wits_mind *mind, wits_name state, uint32_t halted) {
    char cycle[512] = "", message[sizeof cycle + 128];
    for (uint32_t i = 0; i < world->storm.suspect_count; i++) {
        size_t length = strlen(cycle);
        describe_step(world, world->storm.suspects[i], cycle + length, sizeof cycle - length);
    }
    (void)snprintf(message, sizeof message,
                   "a storm, in which each step of a cycle causes more: %s...; stopped %u %s",
                   cycle, (unsigned)halted, halted == 1 ? "agent" : "agents");
    wits_mind_fault(mind, state, message);
}

/* Any agent of a machine that took part could restart the storm, so all halt, with one fault. */
static void stop(wits_world *world) {
    wits_storm *storm = &world->storm;
    wits_storm_step first = storm->suspects[0];
    wits_mind *culprit = NULL;
    uint32_t halted = 0;
    storm->stopped = true;
    storm->count++;
    for (uint32_t slot = 0; slot < world->agents.count; slot++) {
        wits_mind *mind = wits_world_mind(world, slot);
        if (!mind || !is_suspect(storm, mind)) continue;
        if (!culprit || (wits_mind_machine(culprit)->index != first.machine &&
                         wits_mind_machine(mind)->index == first.machine))
            culprit = mind;
        wits_mind_halt(mind);
        halted++;
    }
    world->brains.chain_length = 0;
    if (!culprit) return;
    bool has_state = first.state && wits_mind_machine(culprit)->index == first.machine;
    report(world, culprit, has_state ? first.state : wits_mind_state(culprit), halted);
}

/* An edit compiles the whole machine, and moves each of its agents across. */
static uint64_t cost_of_edit(wits_machine *machine) {
    uint64_t states = wits_machine_latest(machine)->states.count;
    return COST_OF_EDIT + COST_OF_STATE * states + 4 * (uint64_t)machine->references;
}

static uint64_t cost_of_posts(const wits_world *world, uint32_t count) {
    uint64_t cost = count ? COST_OF_STEP + count : 0;
    for (uint32_t i = world->queue.count - count; i < world->queue.count; i++) {
        wits_event event = world->queue.items[i];
        if (event.kind == WITS_EVENT_START) cost += COST_OF_SPAWN;
        if (wits_is_shared_broadcast(event)) cost += world->audience.count;
        if (is_edit(event)) cost += cost_of_edit(world->machines.items[event.agent.slot]);
    }
    return cost;
}

void wits_storm_deliver(wits_world *world, wits_event event,
                        void (*deliver)(wits_world *, wits_event)) {
    wits_storm *storm = &world->storm;
    uint32_t before = waiting(world), refusals = storm->refusals;
    /* An event that still posts more when the budget is nearly spent is part of the cycle. */
    bool is_late = refusals > 0 || storm->spent > storm->budget / 4 * 3;
    wits_storm_step step = {0};
    bool is_known = is_late && identify_step(world, event, &step);
    storm->at_new_agent = event.agent.id > storm->last_id;
    deliver(world, event);

    uint32_t posts = waiting(world) - before;
    if (storm->generation >= FREE_GENERATIONS) storm->spent += cost_of_posts(world, posts);
    if (!is_known || (posts == 0 && storm->refusals == refusals)) return;
    const wits_mind *mind = recipient(world, event);
    if (mind && !step.state) step.state = wits_mind_state(mind); /* it has only now started */
    add_suspect(storm, step);
    if (storm->spent > storm->budget || storm->refusals >= MOST_REFUSALS) stop(world);
}
