/* Looking, and the sense `aware`.
 *
 * Each perception looks through a `sees` that belongs to the machine's root. So it is armed,
 * watched and drawn as any other sense is, and costs nothing while its watch says that nobody is in
 * view. */
#include "core/brain/perception.h"

#include "core/base/vector.h"
#include "core/brain/memories.h"

typedef struct look {
    wits_mind *mind;
    uint32_t perception, noticed; /* the one that is looking, and how many it has noticed */
    uint32_t count;
    wits_sighting *sightings;
} look;

static wits_local *local_of(wits_mind *mind, uint32_t perception) {
    return wits_sense_local(mind, wits_state_at(mind->machine, WITS_ROOT), perception);
}

bool wits_perceptions_arm(wits_mind *mind) {
    uint32_t count = mind->machine->perceptions.count;
    return !count || wits_senses_arm(mind, wits_activations(mind), wits_sight_of(mind->machine, 0),
                                     local_of(mind, 0), count);
}

bool wits_perceptions_are_watched(wits_mind *mind) {
    for (uint32_t i = 0; i < mind->machine->perceptions.count; i++)
        if (!local_of(mind, i)->sense.watch) return false;
    return true;
}

/* The awareness that one tick in view adds. Zero if the filter refuses, or a script fails. */
static double gain_from(wits_mind *mind, const wits_sighting *sighting) {
    const wits_activation *root = wits_activations(mind);
    wits_amount notice = mind->machine->perceptions.items[sighting->perception].notice;
    wits_call call = {.role = WITS_ROLE_FILTER,
                      .script = wits_sight_of(mind->machine, sighting->perception)->script,
                      .other = sighting->agent.slot};
    wits_reply reply;
    if (call.script && !(wits_mind_call(mind, root, &call, &reply) && reply.yes)) return 0;
    call.role = WITS_ROLE_NOTICE;
    call.script = notice.script;
    call.distance = sighting->distance;
    reply.number = notice.number;
    if (call.script && !(wits_can_run(mind) && wits_mind_call(mind, root, &call, &reply))) return 0;
    return reply.number > mind->brains->tick ? mind->brains->tick / reply.number : 1;
}

/* Of two perceptions that see the same agent, the quicker counts. */
static void add_sighting(look *self, const wits_sighting *sighting) {
    uint32_t at = self->perception ? 0 : self->count;
    while (at < self->count && self->sightings[at].agent.id != sighting->agent.id) at++;
    if (at == self->count) self->sightings[self->count++] = *sighting;
    else if (sighting->gain > self->sightings[at].gain) self->sightings[at] = *sighting;
}

/* Rejects everyone, so that the search goes on to the next nearest in view. A search that has
 * asked a filter gives no watch, so the mind will look again in the next tick. */
static wits_verdict notice(void *context, uint32_t slot) {
    look *self = context;
    wits_mind *mind = self->mind;
    const wits_world_interface *world = &mind->brains->world;
    wits_whereabouts other = world->locate(world->context, slot);
    wits_vector own = world->locate(world->context, mind->agent.slot).position;
    wits_sighting sighting = {.agent = other.agent,
                              .position = other.position,
                              .distance = (float)sqrt(wits_squared_distance(own, other.position)),
                              .perception = self->perception};
    sighting.gain = gain_from(mind, &sighting);
    if (!wits_can_run(mind)) return WITS_GIVE_UP;
    if (sighting.gain == 0) return WITS_REJECT;
    add_sighting(self, &sighting);
    return ++self->noticed < WITS_MOST_MEMORIES ? WITS_REJECT : WITS_GIVE_UP;
}

static void look_through(look *self, uint32_t perception) {
    wits_mind *mind = self->mind;
    const wits_brains *brains = mind->brains;
    const wits_sense *sight = wits_sight_of(mind->machine, perception);
    wits_local *local = local_of(mind, perception);
    self->perception = perception;
    self->noticed = 0;
    if (!local->sense.watch) {
        wits_sense_query query = wits_sense_query_of(mind, sight, local);
        query.filter = (wits_filter){notice, self};
        query.may_poll = true;
        wits_sense_result seen = brains->world.sense(brains->world.context, &query);
        local->sense.watch = (uint8_t)seen.watch;
        local->sense.since = (wits_ticks)seen.slot;
        local->sense.answer = false;
    }
    if (!wits_is_probed(mind)) return;
    brains->scripts.probe(brains->scripts.host, &(wits_reasoning){.slot = mind->agent.slot,
                                                                  .outcome = WITS_PROBE_PERCEIVES,
                                                                  .sense = sight,
                                                                  .amount = local->sense.range,
                                                                  .elapsed = self->noticed});
}

/* The scripts that it calls may change memories, so those are brought up to date afterwards. */
void wits_perceive(wits_mind *mind) {
    if (wits_perceptions_are_watched(mind) && !wits_is_probed(mind)) return;
    wits_sighting sightings[WITS_MOST_PERCEPTIONS * WITS_MOST_MEMORIES];
    look self = {.mind = mind, .sightings = sightings};
    for (uint32_t i = 0; i < mind->machine->perceptions.count && wits_can_run(mind); i++)
        look_through(&self, i);
    if (wits_can_run(mind) && !wits_mind_see(mind, sightings, self.count))
        wits_mind_fault_no_memory(mind);
}

/* Whether the filter, if any, accepts the memory. If so, it may also give the host's copy. */
static bool offer(wits_sensing *sensing, wits_value filter, const wits_recalled *recalled,
                  wits_value *finding) {
    if (!filter && !finding) return true;
    const wits_scripts *scripts = &sensing->mind->brains->scripts;
    wits_value copy = scripts->memory_value(scripts->host, recalled);
    if (!copy) {
        wits_mind_fault_no_memory(sensing->mind);
        return false;
    }
    wits_reply reply = {.yes = true};
    if (filter) {
        wits_call call = {.role = WITS_ROLE_FILTER, .script = filter, .payload = copy};
        wits_mind_call(sensing->mind, sensing->activation, &call, &reply);
        sensing->stable_for = 0;
    }
    if (reply.yes && finding) *finding = copy;
    else wits_release(scripts, copy);
    return reply.yes;
}

/* Whatever strengthens a memory wakes the mind, so only fading limits how long it may sleep. */
bool wits_is_aware(wits_sensing *sensing, const wits_sense *sense, double level,
                   wits_value *finding) {
    wits_mind *mind = sensing->mind;
    wits_recalled recalled = WITS_BEFORE_MEMORIES;
    /* The count is bounded, as a filter could keep adding weaker memories. */
    for (int i = 0; i < WITS_MOST_PERCEPTIONS * WITS_MOST_MEMORIES && wits_can_run(mind); i++) {
        if (!wits_mind_next_memory(mind, &recalled) ||
            recalled.memory.awareness < level - WITS_AWARENESS_SLACK)
            return false;
        if (!offer(sensing, sense->script, &recalled, finding)) continue;
        sensing->stable_for = wits_sooner(sensing->stable_for, wits_mind_aware_for(mind, level));
        return true;
    }
    return false;
}
