/* A memory stores its awareness at one tick and the rate at which that fades. Its present strength
 * is worked out from the time, so an agent can sleep while it forgets. One that has faded away
 * stays in the list, unseen by anybody, until the list next changes. */
#include "core/brain/memories.h"

#include "core/base/geometry.h"
#include "core/base/hash.h"
#include "core/brain/mind.h"
#include "core/brain/save.h"

typedef struct wits_memory_record {
    uint32_t id;
    wits_value agent;
    wits_vector position;
    double awareness, fade; /* the latter for each tick after `fades_from` */
    wits_ticks fades_from, time;
    float distance; /* when it was seen */
    uint8_t by, perception;
    bool in_view; /* at the agent's last look */
} record;

static wits_memories *memories_of(const wits_mind *mind) {
    uint32_t slot = mind->agent.slot;
    return slot < mind->brains->memories.capacity ? &mind->brains->memories.items[slot] : NULL;
}

static uint32_t count_of(const wits_memories *memories) {
    return memories ? memories->count : 0;
}

/* A faulted agent stops looking, and so loses sight of everyone. */
static bool is_visible(const record *memory, wits_ticks now) {
    return memory->in_view && now - memory->time <= 1;
}

static double awareness_at(const record *memory, wits_ticks tick) {
    if (tick <= memory->fades_from || is_visible(memory, tick)) return memory->awareness;
    double awareness = memory->awareness - (tick - memory->fades_from) * memory->fade;
    return awareness > WITS_AWARENESS_SLACK ? awareness : 0;
}

static void assign(const wits_mind *mind, record *memory, uint32_t perception) {
    const wits_machine *machine = mind->machine;
    double seconds = machine->perceptions.count ? machine->perceptions.items[perception].forget
                                                : WITS_DEFAULT_FORGET;
    memory->perception = (uint8_t)perception;
    memory->fade = seconds > mind->brains->tick ? mind->brains->tick / seconds : 1;
}

static record *find(const wits_memories *memories, uint32_t id) {
    for (uint32_t i = 0; i < count_of(memories); i++)
        if (memories->items[i].id == id) return &memories->items[i];
    return NULL;
}

static void drop(const wits_mind *mind, wits_memories *memories, record *memory) {
    wits_release(&mind->brains->scripts, memory->agent);
    *memory = memories->items[--memories->count];
}

static void drop_faded(const wits_mind *mind, wits_memories *memories) {
    for (uint32_t i = memories->count; i-- > 0;)
        if (awareness_at(&memories->items[i], mind->brains->now) == 0)
            drop(mind, memories, &memories->items[i]);
}

static wits_recalled recall(const wits_brains *brains, const record *memory) {
    return (wits_recalled){.memory = {.agent = memory->id,
                                      .position = memory->position,
                                      .by = (wits_perceived_by)memory->by,
                                      .awareness = awareness_at(memory, brains->now),
                                      .time = memory->time * brains->tick,
                                      .visible = is_visible(memory, brains->now)},
                           .agent = memory->agent,
                           .distance = memory->distance};
}

/* Between equals, the later wins, and then the nearer. */
static bool is_stronger(const wits_recalled *a, const wits_recalled *b) {
    if (a->memory.awareness != b->memory.awareness)
        return a->memory.awareness > b->memory.awareness;
    if (a->memory.time != b->memory.time) return a->memory.time > b->memory.time;
    if (a->distance != b->distance) return a->distance < b->distance;
    return a->memory.agent < b->memory.agent;
}

/* If the perception has no room for another memory, drops its weakest that is out of view and no
 * stronger than `awareness`. False if there is still no room. */
static bool make_room(const wits_mind *mind, wits_memories *memories, uint32_t perception,
                      double awareness) {
    if (memories->count < WITS_MOST_MEMORIES) return true;
    uint32_t count = 0;
    record *weakest = NULL;
    wits_recalled least = WITS_BEFORE_MEMORIES;
    for (record *memory = memories->items; memory < memories->items + memories->count; memory++) {
        if (memory->perception != perception) continue;
        count++;
        wits_recalled recalled = recall(mind->brains, memory);
        if (recalled.memory.visible || !is_stronger(&least, &recalled)) continue;
        weakest = memory;
        least = recalled;
    }
    if (count < WITS_MOST_MEMORIES) return true;
    if (!weakest || least.memory.awareness > awareness) return false;
    drop(mind, memories, weakest);
    return true;
}

bool wits_mind_reserve_memory(wits_mind *mind) {
    wits_brains *brains = mind->brains;
    if (!WITS_RESERVE(brains->allocator, &brains->memories, mind->agent.slot + 1)) return false;
    wits_memories *memories = memories_of(mind);
    drop_faded(mind, memories);
    return WITS_RESERVE(brains->allocator, memories, memories->count + 1);
}

static void refresh(const wits_mind *mind, record *memory, const wits_sighting *sighting) {
    wits_ticks now = mind->brains->now;
    double awareness = awareness_at(memory, now - 1) + sighting->gain;
    memory->awareness = awareness < 1 - WITS_AWARENESS_SLACK ? awareness : 1;
    memory->fades_from = memory->time = now;
    memory->position = sighting->position;
    memory->distance = sighting->distance;
    memory->by = WITS_BY_SIGHT;
    memory->in_view = true;
    assign(mind, memory, sighting->perception);
}

static bool add_sighted(wits_mind *mind, const wits_sighting *sighting) {
    const wits_scripts *scripts = &mind->brains->scripts;
    if (!wits_mind_reserve_memory(mind)) return false;
    record memory = {.id = sighting->agent.id,
                     .agent = scripts->agent_value(scripts->host, sighting->agent.slot)};
    if (!memory.agent) return false;
    refresh(mind, &memory, sighting);
    wits_memories *memories = memories_of(mind);
    if (make_room(mind, memories, sighting->perception, 1))
        memories->items[memories->count++] = memory;
    else wits_release(scripts, memory.agent);
    return true;
}

/* The known are refreshed first, so that a newcomer never takes the place of one in view. */
bool wits_mind_see(wits_mind *mind, const wits_sighting *sightings, uint32_t count) {
    wits_memories *memories = memories_of(mind);
    bool changed = count > 0;
    for (uint32_t i = 0; i < count_of(memories); i++) {
        changed |= memories->items[i].in_view;
        memories->items[i].in_view = false;
    }
    if (changed) wits_mind_wake(mind);
    uint32_t known = 0;
    for (uint32_t i = 0; i < count; i++) {
        record *memory = find(memories, sightings[i].agent.id);
        if (memory) refresh(mind, memory, &sightings[i]);
        known += memory != NULL;
    }
    for (uint32_t i = 0; known < count && i < count; i++)
        if (!find(memories_of(mind), sightings[i].agent.id) && !add_sighted(mind, &sightings[i]))
            return false;
    return true;
}

/* News keeps its strength for one think, or `aware(0.5)` would miss a noise of 0.5. A word that has
 * all but faded, or that the agent has had before, does not: two who kept telling each other would
 * never forget it. */
static void strengthen(const wits_mind *mind, record *memory, const wits_news *news) {
    wits_ticks now = mind->brains->now, think = mind->machine->think;
    bool is_stale = news->by == WITS_BY_WORD &&
                    (news->time == memory->time || news->awareness <= think * memory->fade);
    wits_ticks until = is_stale ? now : wits_later(now, think);
    if (news->awareness < awareness_at(memory, until)) return;
    memory->awareness = fmax(news->awareness, awareness_at(memory, now));
    if (until > memory->fades_from) memory->fades_from = until;
}

bool wits_mind_learn(wits_mind *mind, const wits_news *news, uint32_t perception) {
    if (!wits_mind_reserve_memory(mind)) return false;
    wits_memories *memories = memories_of(mind);
    record *memory = find(memories, news->id);
    if (!memory) {
        if (news->awareness == 0 || !make_room(mind, memories, perception, news->awareness))
            return true;
        memory = &memories->items[memories->count++];
        *memory = (record){
            .id = news->id, .agent = wits_retain(&mind->brains->scripts, news->agent), .time = -1};
        assign(mind, memory, perception);
    }
    strengthen(mind, memory, news);
    bool is_newer = news->by == WITS_BY_SOUND || news->time > memory->time;
    if (is_newer && !is_visible(memory, mind->brains->now)) {
        memory->position = news->position;
        memory->time = news->time;
        memory->by = (uint8_t)news->by;
        memory->distance = 0;
        memory->in_view = false;
    }
    wits_mind_wake(mind);
    return true;
}

void wits_mind_forget(wits_mind *mind, uint32_t id) {
    record *memory = find(memories_of(mind), id);
    if (!memory) return;
    drop(mind, memories_of(mind), memory);
    wits_mind_wake(mind);
}

void wits_mind_forget_all(wits_mind *mind) {
    wits_memories *memories = memories_of(mind);
    if (!memories) return;
    while (memories->count) drop(mind, memories, memories->items);
    WITS_RELEASE(mind->brains->allocator, memories);
    wits_mind_wake(mind);
}

bool wits_mind_next_memory(const wits_mind *mind, wits_recalled *recalled) {
    const wits_memories *memories = memories_of(mind);
    wits_recalled best = {0};
    for (uint32_t i = 0; i < count_of(memories); i++) {
        wits_recalled each = recall(mind->brains, &memories->items[i]);
        if (is_stronger(recalled, &each) && is_stronger(&each, &best)) best = each;
    }
    if (best.memory.awareness == 0) return false;
    *recalled = best;
    return true;
}

wits_ticks wits_mind_aware_for(const wits_mind *mind, double level) {
    const wits_memories *memories = memories_of(mind);
    double longest = 0;
    for (uint32_t i = 0; i < count_of(memories); i++) {
        const record *memory = &memories->items[i];
        double spare = memory->awareness - fmax(level, 2 * WITS_AWARENESS_SLACK);
        if (spare < 0) continue;
        if (memory->fade == 0) return WITS_NEVER;
        longest = fmax(longest, memory->fades_from - mind->brains->now + spare / memory->fade - 1);
    }
    return longest < WITS_NEVER ? (wits_ticks)longest : WITS_NEVER;
}

/* The new machine's perception of the same tag, for choice in the same place; or else its first. */
static uint32_t successor_of(const wits_machine *old, const wits_machine *new, uint32_t former) {
    uint32_t successor = 0;
    for (uint32_t i = new->perceptions.count; former < old->perceptions.count &&i-- > 0;) {
        if (wits_sight_of(new, i)->tag != wits_sight_of(old, former)->tag) continue;
        successor = i;
        if (i == former) break;
    }
    return successor;
}

void wits_mind_migrate_memories(wits_mind *mind, const wits_machine *old) {
    wits_memories *memories = memories_of(mind);
    wits_ticks now = mind->brains->now;
    for (uint32_t i = 0; i < count_of(memories); i++) {
        record *memory = &memories->items[i], before = *memory;
        assign(mind, memory, successor_of(old, mind->machine, memory->perception));
        if (memory->fade == before.fade || memory->fades_from >= now) continue;
        memory->awareness = awareness_at(&before, now);
        memory->fades_from = now;
    }
}

/* A sum, since the order of the list depends on when faded memories were dropped. */
uint64_t wits_mind_hash_memories(const wits_mind *mind, uint64_t hash) {
    const wits_memories *memories = memories_of(mind);
    uint64_t sum = 0;
    for (uint32_t i = 0; i < count_of(memories); i++) {
        const record *memory = &memories->items[i];
        double awareness = awareness_at(memory, mind->brains->now);
        if (awareness == 0) continue;
        uint64_t share = wits_hash(memory->id, (uint64_t)memory->time << 32 | memory->by);
        share = wits_hash(share, (uint64_t)memory->fades_from << 1 | memory->in_view);
        share = wits_hash_number(wits_hash_number(share, memory->position.x), memory->position.y);
        sum += wits_hash_number(wits_hash_number(share, memory->distance), awareness);
    }
    return sum ? wits_hash(hash, sum) : hash;
}

static void transfer_record(wits_save *save, const wits_mind *mind, record *memory) {
    static const char *const SOURCES[] = {
        [WITS_BY_SIGHT] = "sight", [WITS_BY_SOUND] = "sound", [WITS_BY_WORD] = "word"};
    wits_archive *archive = &save->archive;
    const wits_world_interface *world = &mind->brains->world;
    memory->id = wits_archive_uint32(archive, memory->id);
    uint32_t slot = archive->slot_of(archive->world, memory->id);
    wits_vector near = {0};
    if (slot == WITS_NO_SLOT) {
        memory->agent = wits_transfer_value(
            save, (wits_saved_value){memory->agent, mind->agent.id, .is_remembered = true});
    } else {
        if (archive->reading) memory->agent = wits_restored_agent_value(save, slot);
        near = world->locate(world->context, slot).position;
    }
    memory->position = wits_archive_vector_near(archive, memory->position, near, WITS_HUGE);
    memory->distance = wits_archive_float(archive, memory->distance, 0, INFINITY);
    memory->awareness = wits_archive_double(archive, memory->awareness, 0, 1);
    wits_ticks now = mind->brains->now;
    memory->time = now - wits_archive_ticks(archive, now - memory->time, now + 1);
    wits_ticks seen = memory->time > 0 ? memory->time : 0;
    memory->fades_from = (wits_ticks)wits_archive_usually(archive, (uint64_t)memory->fades_from,
                                                          (uint64_t)seen, WITS_NEVER);
    memory->by = (uint8_t)WITS_ARCHIVE_CHOICE(archive, memory->by, SOURCES);
    memory->in_view = wits_archive_bool(archive, memory->in_view);
    uint32_t perceptions = mind->machine->perceptions.count;
    uint64_t perception =
        wits_archive_usually(archive, memory->perception, 0, perceptions ? perceptions - 1 : 0);
    if (archive->reading) assign(mind, memory, (uint32_t)perception);
}

static void write_memories(wits_save *save, const wits_mind *mind) {
    const wits_memories *memories = memories_of(mind);
    uint32_t count = 0;
    for (uint32_t i = 0; i < count_of(memories); i++)
        count += awareness_at(&memories->items[i], mind->brains->now) > 0;
    wits_archive_count(&save->archive, count);
    for (uint32_t i = 0; i < count_of(memories); i++)
        if (awareness_at(&memories->items[i], mind->brains->now) > 0)
            transfer_record(save, mind, &memories->items[i]);
}

static void read_memories(wits_save *save, const wits_mind *mind) {
    wits_archive *archive = &save->archive;
    wits_brains *brains = mind->brains;
    uint32_t count = wits_archive_count(archive, 0);
    if (count == 0 ||
        !wits_archive_check_memory(
            archive, WITS_RESERVE(brains->allocator, &brains->memories, archive->slot_count) &&
                         WITS_RESERVE(brains->allocator, memories_of(mind), count)))
        return;
    for (wits_memories *memories = memories_of(mind); memories->count < count && !archive->failed;)
        transfer_record(save, mind, &memories->items[memories->count++]);
}

void wits_transfer_memories(wits_save *save, const wits_mind *mind) {
    if (save->archive.reading) read_memories(save, mind);
    else write_memories(save, mind);
}
