/* The senses of the body, and searches with a filter. */
#include "core/motion/sweeps.h"
#include "core/nav/collision.h"
#include "core/world/terrain.h"

enum { FIRST_BATCH = 8, BATCH_GROWTH = 8 };

static bool is_beyond(const wits_neighbour *neighbour, const wits_neighbour *last) {
    if (neighbour->squared_distance != last->squared_distance)
        return neighbour->squared_distance > last->squared_distance;
    return neighbour->agent.id > last->agent.id;
}

/* Applies the filter to those of the batch that lie beyond `last`, and advances `last`. */
static wits_verdict judge_batch(const wits_world *world, const wits_neighbour *batch,
                                uint32_t count, wits_filter filter, wits_neighbour *last) {
    wits_verdict verdict = WITS_REJECT;
    for (uint32_t i = 0; i < count && verdict == WITS_REJECT; i++) {
        if (!is_beyond(&batch[i], last) || !wits_world_has(world, batch[i].agent)) continue;
        *last = batch[i];
        verdict = filter.judge(filter.context, last->agent.slot);
        if (verdict == WITS_ACCEPT && !wits_world_has(world, last->agent)) verdict = WITS_REJECT;
    }
    return verdict;
}

/* The nearest agent that the filter accepts, or an id of 0. The filter may change the world. */
wits_status wits_world_search(wits_world *world, const wits_query *query, wits_filter filter,
                              wits_neighbour *found) {
    const wits_allocator *allocator = &world->settings.allocator;
    uint32_t population = wits_world_population(world);
    wits_neighbour few[FIRST_BATCH * BATCH_GROWTH], last = {.squared_distance = -1};
    *found = (wits_neighbour){0};
    for (uint32_t wanted = FIRST_BATCH;; wanted *= BATCH_GROWTH) {
        size_t size = (wanted > population ? population + 1 : wanted) * sizeof *few;
        wits_neighbour *batch = size <= sizeof few ? few : wits_allocate(allocator, size);
        if (!batch) return WITS_NO_MEMORY;
        uint32_t count = wits_space_within(&world->space, query, batch, size / sizeof *few);
        world->sweep.blockers++; /* the next batch needs the query's tag */
        wits_verdict verdict = judge_batch(world, batch, count, filter, &last);
        world->sweep.blockers--;
        if (batch != few) wits_free(allocator, batch, size);
        if (verdict == WITS_ACCEPT) *found = last;
        if (verdict != WITS_REJECT || count < wanted) return WITS_OK;
    }
}

bool wits_world_in_sight(const wits_world *world, wits_vector from, wits_vector to) {
    return !world->level->sight || !wits_walls_raycast(world->level->sight, from, to, NULL);
}

/* A body in smoke, or over water that it could not enter, looks from where it is. */
wits_vector wits_world_viewpoint(const wits_world *world, uint32_t slot) {
    wits_vector position = wits_space_position(&world->space, slot);
    bool enclosed = world->level->sight && wits_walls_contain(world->level->sight, position);
    return enclosed ? wits_motion_standpoint(world->motion, slot) : position;
}

typedef struct viewer {
    const wits_world *world;
    const wits_sense_query *sense;
    wits_vector position, heading;
    double least_cosine; /* of a bearing that is in the field of view */
    bool asked_filter;
} viewer;

static viewer viewer_of(const wits_world *world, const wits_sense_query *sense) {
    viewer self = {.world = world,
                   .sense = sense,
                   .position = wits_space_position(&world->space, sense->slot),
                   .least_cosine = -INFINITY};
    double widest_bearing = sense->field_of_view / 2.0 + 1e-6;
    if (sense->kind == WITS_SENSE_SEES && widest_bearing < WITS_PI) {
        self.heading = wits_motion_heading(world->motion, sense->slot);
        self.least_cosine = cos(widest_bearing);
    }
    return self;
}

static bool is_in_field_of_view(const viewer *self, wits_vector point) {
    if (isinf(self->least_cosine)) return true;
    double x = (double)point.x - self->position.x, y = (double)point.y - self->position.y;
    double ahead_x = self->heading.x, ahead_y = self->heading.y;
    double lengths = sqrt((x * x + y * y) * (ahead_x * ahead_x + ahead_y * ahead_y));
    return x * ahead_x + y * ahead_y >= self->least_cosine * lengths;
}

static bool is_in_view(const viewer *self, uint32_t other) {
    const wits_world *world = self->world;
    return is_in_field_of_view(self, wits_space_position(&world->space, other)) &&
           (!world->level->sight ||
            wits_world_in_sight(world, wits_world_viewpoint(world, self->sense->slot),
                                wits_world_viewpoint(world, other)));
}

static bool is_touching(const viewer *self, uint32_t other) {
    const wits_space *space = &self->world->space;
    uint32_t slot = self->sense->slot;
    double squared = wits_squared_distance(self->position, wits_space_position(space, other));
    return (float)sqrt(squared) <= space->radius[slot] + space->radius[other] ||
           wits_sweeps_cross(self->world->motion, slot, other);
}

static bool is_perceived(const viewer *self, uint32_t other) {
    if (self->sense->kind == WITS_SENSE_SEES) return is_in_view(self, other);
    return self->sense->kind != WITS_SENSE_TOUCHING || is_touching(self, other);
}

static wits_verdict judge_candidate(void *context, uint32_t slot) {
    viewer *self = context;
    wits_filter filter = self->sense->filter;
    if (!is_perceived(self, slot)) return WITS_REJECT;
    self->asked_filter = filter.judge != NULL;
    return filter.judge ? filter.judge(filter.context, slot) : WITS_ACCEPT;
}

/* An answer that no forecast covers. `found` is a slot, or WITS_NO_SLOT. */
static wits_sense_result polled(wits_world *world, const wits_sense_query *sense, bool holds,
                                uint32_t found) {
    if (!sense->may_poll || sense->forecast_only)
        return (wits_sense_result){holds, found, WITS_WATCH_NONE};
    world->space.forecast_flags[sense->slot] |= WITS_FORECAST_POLLED;
    return (wits_sense_result){holds, found, WITS_WATCH_POLLED};
}

/* A filter may change its mind at any time, so an answer that it had a part in gets no watch. */
static wits_sense_result search_candidates(wits_world *world, const wits_sense_query *sense,
                                           const wits_query *query, uint32_t nearest) {
    viewer self = viewer_of(world, sense);
    if (!sense->filter.judge && is_perceived(&self, nearest))
        return polled(world, sense, true, nearest);
    wits_neighbour found;
    if (wits_world_search(world, query, (wits_filter){judge_candidate, &self}, &found) != WITS_OK)
        wits_mind_fault_no_memory(wits_world_mind(world, sense->slot));
    if (self.asked_filter)
        return (wits_sense_result){found.agent.id != 0, found.agent.slot, WITS_WATCH_NONE};
    return polled(world, sense, found.agent.id != 0, found.agent.slot);
}

/* The greatest distance to the centre of any body whose rim is within `margin` of this one's. */
static float touching_range(const wits_space *space, const wits_sense_query *sense, float margin) {
    wits_neighbour large[WITS_MOST_LARGE];
    uint32_t count = wits_space_large_near(space, sense->slot, margin, large);
    float widest = space->sizes.usual;
    for (uint32_t i = 0; i < count; i++)
        if (wits_space_has_tag(space, large[i].agent.slot, sense->tag))
            widest = fmaxf(widest, space->radius[large[i].agent.slot]);
    return space->radius[sense->slot] + widest + margin;
}

static wits_sense_result sense_neighbours(wits_world *world, const wits_sense_query *sense) {
    wits_space *space = &world->space;
    wits_query query = {wits_space_position(space, sense->slot), sense->range, sense->tag,
                        sense->slot};
    bool swept = sense->kind == WITS_SENSE_TOUCHING;
    if (sense->forecast_only && !wits_forecasts_can_ask(space, sense->tag))
        return (wits_sense_result){0};
    if (swept && !sense->forecast_only && !wits_want_sweeps(world->motion))
        wits_mind_fault_no_memory(wits_world_mind(world, sense->slot));
    if (swept)
        query.range = space->radius[sense->slot] + space->sizes.widest +
                      wits_sweeps_margin(world->motion, sense->slot);

    wits_answer answer;
    wits_forecast_ask(space, &query, &answer);
    answer.swept = swept;
    uint32_t nearest = answer.found ? answer.nearest.agent.slot : WITS_NO_SLOT;
    if (!answer.found || (sense->kind == WITS_SENSE_NEAR && !sense->filter.judge)) {
        if (wits_forecast_cover(space, sense->slot, &answer))
            return (wits_sense_result){answer.found, nearest, WITS_WATCH_FORECAST};
        return polled(world, sense, answer.found, nearest);
    }
    if (sense->forecast_only) return (wits_sense_result){0};
    if (swept)
        query.range = touching_range(space, sense, wits_sweeps_margin(world->motion, sense->slot));
    return search_candidates(world, sense, &query, nearest);
}

void wits_world_prepare_senses(wits_world *world, const wits_machine *machine) {
    for (uint32_t i = 0; i < machine->perceptions.count; i++)
        world->acoustics.keenest =
            fmax(world->acoustics.keenest, machine->perceptions.items[i].hearing);
    for (uint32_t i = 0; i < machine->senses.count; i++)
        if (machine->senses.items[i].kind == WITS_SENSE_TOUCHING) wits_want_sweeps(world->motion);
}

wits_sense_result wits_world_sense(void *world, const wits_sense_query *sense) {
    const wits_motion *motion = ((wits_world *)world)->motion;
    if (sense->kind == WITS_SENSE_ARRIVED)
        return polled(world, sense, wits_motion_arrived(motion, sense->slot), WITS_NO_SLOT);
    if (sense->kind == WITS_SENSE_BLOCKED)
        return polled(world, sense, wits_motion_blocked(motion, sense->slot), WITS_NO_SLOT);
    if (sense->kind == WITS_SENSE_ON_TERRAIN)
        return polled(world, sense, wits_world_is_on_terrain(world, sense), WITS_NO_SLOT);
    return sense_neighbours(world, sense);
}
