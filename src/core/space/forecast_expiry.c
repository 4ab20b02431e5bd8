/* Expires the forecasts whose slack may be used up.
 *
 * An agent's own movement is measured from where it asked. That of the watched agents is bounded by
 * one odometer, which each update advances by their longest ordinary step. Anything else is a
 * disturbance, which expires only the forecasts that reach it: a watched agent comes or goes, or
 * makes a jump, which is a step too long to charge to everyone. */
#include <string.h>

#include "core/base/cpu.h"
#include "core/base/geometry.h"
#include "core/base/inline.h"
#include "core/space/forecasts_private.h"
#include "core/space/lane_lists.h"
#include "core/space/tag_groups.h"

enum {
    LANES = 8,
    SAMPLED_STEPS = 256, /* of each tag, to tell ordinary steps from jumps */
    TICKS_BETWEEN_REVIEWS = 64,
    /* Rough costs. A disturbance expires about so many forecasts, and making one again costs as
     * much as scanning so many slots. */
    EXPIRIES_PER_DISTURBANCE = 64,
    SLOTS_SCANNED_PER_EXPIRY = 256,
    SCANS_BEFORE_INDEX = 24,
    SLOTS_FOR_INDEX = 16384,
    MOST_FROM_INDEX = 1024
};

#define USUAL_SLACK 5.0F       /* metres */
#define SHORTEST_STEP 0x1p-12F /* the longest in the first class of a histogram */
#define HIGHEST_ODOMETER 64.0F /* above this, floats are too coarse */

/* Some watched tags of one agent. */
typedef struct tag_set {
    uint32_t bits;
    bool swept;
    float range;
} tag_set;

/* A body with these tags may now be, or no longer be, anywhere on a segment. */
typedef struct disturbance {
    wits_vector start, along;
    float inverse_squared_length, radius;
    uint32_t tags;
} disturbance;

static tag_set with_tag(const wits_forecasts *forecasts, tag_set set, wits_tag tag) {
    if (!wits_tag_is_watched(forecasts, tag)) return set;
    const wits_tag_watch *watch = &forecasts->by_tag.items[tag];
    return (tag_set){set.bits | wits_tag_bit(tag), set.swept || watch->swept,
                     wits_most(set.range, watch->range)};
}

static tag_set watched_tags_of(const wits_space *space, uint32_t slot) {
    if (space->id[slot] == 0) return (tag_set){0};
    tag_set set = with_tag(space->forecasts, (tag_set){0}, WITS_ANYONE);
    for (uint32_t i = wits_space_tag_count(space, slot); i-- > 0;)
        set = with_tag(space->forecasts, set, wits_space_tag_at(space, slot, i));
    return set;
}

bool wits_is_watched(const wits_space *space, uint32_t slot) {
    return watched_tags_of(space, slot).bits != 0;
}

/* The table may have grown for a space that then could not. */
static uint32_t slots_in(const wits_space *space, const wits_forecast_table *table) {
    return table->capacity < space->capacity ? table->capacity : space->capacity;
}

WITS_ALWAYS_INLINE bool is_used_up(const wits_forecast_table *table, size_t slot,
                                   wits_vector position, float used) {
    float dx = position.x - table->x[slot], dy = position.y - table->y[slot];
    float left = table->limit[slot] - used;
    return (left <= 0) | (dx * dx + dy * dy >= left * left);
}

WITS_ALWAYS_INLINE bool is_reached(const wits_forecast_table *table, size_t slot, disturbance by,
                                   float odometer) {
    float dx = table->x[slot] - by.start.x, dy = table->y[slot] - by.start.y;
    float share = (dx * by.along.x + dy * by.along.y) * by.inverse_squared_length;
    share = (fabsf(share) - fabsf(share - 1) + 1) / 2; /* clamped to 0..1, without a branch */
    dx -= share * by.along.x, dy -= share * by.along.y;
    float reach = table->range[slot] + (table->limit[slot] - odometer) + by.radius;
    return ((table->tags[slot] & by.tags) != 0) & (dx * dx + dy * dy <= reach * reach);
}

/* Expires those that a disturbance reaches or, with none, those whose slack is used up. Written so
 * that compilers vectorise it. */
WITS_ALWAYS_INLINE void scan_table(const wits_space *space, wits_forecast_table table,
                                   const disturbance *given) {
    const float *x = space->x, *y = space->y;
    float odometer = space->forecasts->odometer, used = odometer + space->forecasts->allowance;
    disturbance by = given ? *given : (disturbance){0};
    for (size_t first = 0, end = slots_in(space, &table); first < end; first += LANES) {
        uint32_t expired[LANES];
        if (given)
            for (size_t i = 0; i < LANES; i++)
                expired[i] = is_reached(&table, first + i, by, odometer);
        else
            for (size_t i = 0; i < LANES; i++)
                expired[i] =
                    is_used_up(&table, first + i, (wits_vector){x[first + i], y[first + i]}, used);
        for (size_t i = 0; i < LANES; i++)
            table.flags[first + i] |= expired[i] * WITS_FORECAST_EXPIRED;
    }
}

WITS_ALWAYS_INLINE void scan_tables(const wits_space *space, const disturbance *by) {
    for (int i = 0; i < WITS_FORECAST_TABLES; i++)
        if (by) scan_table(space, space->forecasts->tables[i], by);
        else scan_table(space, space->forecasts->tables[i], NULL);
}

#if WITS_X86
WITS_AVX2 static void scan_wide(const wits_space *space, const disturbance *by) {
    scan_tables(space, by);
}
#endif

static void scan(const wits_space *space, const disturbance *by) {
#if WITS_X86
    if (space->groups->avx2) {
        scan_wide(space, by);
        return;
    }
#endif
    scan_tables(space, by);
}

/* For the rest of the tick, asking again is cheaper than keeping track. */
static void suspend(wits_forecasts *forecasts) {
    forecasts->suspended = true;
    for (int i = 0; i < WITS_FORECAST_TABLES; i++) {
        const wits_forecast_table *table = &forecasts->tables[i];
        for (uint32_t slot = 0; slot < table->capacity; slot++)
            if (table->tags[slot]) table->flags[slot] |= WITS_FORECAST_EXPIRED;
    }
}

/* An agent is within its slack of where it asked, and its forecast reaches that much beyond its
 * range. False if too many are that near. */
static bool expire_through_index(wits_space *space, const disturbance *by, float range) {
    wits_query query = {.centre = wits_add(by->start, wits_scale(by->along, 0.5F)),
                        .range = range + 2 * wits_search_margin(range) + by->radius +
                                 wits_length(by->along) / 2 + 1,
                        .except = WITS_NO_SLOT};
    wits_neighbour found[MOST_FROM_INDEX];
    if (wits_space_count(space, &query) > MOST_FROM_INDEX) return false;
    uint32_t count = wits_space_within(space, &query, found, MOST_FROM_INDEX);
    for (int i = 0; i < WITS_FORECAST_TABLES; i++) {
        const wits_forecast_table *table = &space->forecasts->tables[i];
        for (uint32_t j = 0; j < count; j++) {
            uint32_t slot = found[j].agent.slot;
            if (slot < table->capacity && is_reached(table, slot, *by, space->forecasts->odometer))
                table->flags[slot] |= WITS_FORECAST_EXPIRED;
        }
    }
    return true;
}

static void disturb(wits_space *space, uint32_t slot, tag_set tags, wits_vector from,
                    wits_vector to) {
    wits_forecasts *forecasts = space->forecasts;
    if (!tags.bits || forecasts->suspended) return;
    if (++forecasts->disturbances >
            SCANS_BEFORE_INDEX + space->capacity / EXPIRIES_PER_DISTURBANCE ||
        forecasts->scans > SLOTS_SCANNED_PER_EXPIRY) {
        suspend(forecasts);
        return;
    }
    float length = wits_distance(from, to);
    disturbance by = {.start = from, .radius = space->radius[slot] + length, .tags = tags.bits};
    if (length > 1) { /* a shorter segment is simply covered by a disc */
        by.along = wits_subtract(to, from);
        by.inverse_squared_length = 1 / (length * length);
        by.radius = space->radius[slot] + 1e-4F * (length + tags.range);
    }
    bool index_pays = forecasts->scans >= SCANS_BEFORE_INDEX && space->capacity >= SLOTS_FOR_INDEX;
    if (index_pays && expire_through_index(space, &by, tags.range)) return;
    forecasts->scans++;
    scan(space, &by);
}

/* Only swept answers depend on the way between the ends of a long jump. */
static void jump(wits_space *space, uint32_t slot) {
    wits_vector from = space->forecasts->measured.items[slot],
                to = wits_space_position(space, slot);
    tag_set tags = watched_tags_of(space, slot);
    space->forecasts->measured.items[slot] = to;
    if (tags.swept || wits_distance(from, to) < 4 * USUAL_SLACK) {
        disturb(space, slot, tags, from, to);
    } else {
        disturb(space, slot, tags, from, from);
        disturb(space, slot, tags, to, to);
    }
}

static float squared_step(const wits_space *space, uint32_t slot) {
    wits_vector step =
        wits_subtract(wits_space_position(space, slot), space->forecasts->measured.items[slot]);
    return wits_dot(step, step);
}

static void count_step(wits_step_counts counts, float squared, uint32_t weight) {
    if (squared == 0) return;
    float ratio = squared / (SHORTEST_STEP * SHORTEST_STEP);
    uint32_t bits;
    memcpy(&bits, &ratio, sizeof bits);
    int class = (int)(bits >> 23) - 127 + 1; /* ilogbf(ratio) + 1, without a call */
    counts[class < 0 ? 0 : class < WITS_STEP_CLASSES ? class : WITS_STEP_CLASSES - 1] += weight;
}

/* The length above which steps are best treated as jumps. It weighs the slack that a step takes
 * from every forecast against the cost of a disturbance for each longer one. */
static float longest_ordinary_step(const wits_space *space, const wits_step_counts counts) {
    float share_expired =
        wits_least((float)EXPIRIES_PER_DISTURBANCE / (float)space->capacity, 0.1F);
    float slack_per_jump = USUAL_SLACK * (share_expired + 1.0F / SLOTS_SCANNED_PER_EXPIRY);
    uint32_t jumps = 0;
    for (int i = 0; i < WITS_STEP_CLASSES; i++) jumps += counts[i];
    float best = 0, least_cost = (float)jumps * slack_per_jump, length = SHORTEST_STEP;
    for (int i = 0; jumps > 0; i++) {
        jumps -= counts[i];
        float cost = length + (float)jumps * slack_per_jump;
        if (cost < least_cost) best = length, least_cost = cost;
        length *= 1.4142137F;
    }
    return best;
}

static void sample_steps(const wits_space *space, wits_tag tag, wits_step_counts counts) {
    uint32_t count;
    const uint32_t *members = wits_space_members(space, tag, &count);
    uint32_t stride = count / SAMPLED_STEPS + 1;
    for (uint32_t i = space->forecasts->ticks % stride; i < count; i += stride)
        count_step(counts, squared_step(space, members[i]), stride);
}

/* Returns the longest squared step that was not a jump. */
static float measure_steps(wits_space *space, wits_tag tag, float ordinary) {
    uint32_t count;
    const uint32_t *members = wits_space_members(space, tag, &count);
    wits_vector *measured = space->forecasts->measured.items;
    float longest = 0;
    for (uint32_t i = 0; i < count; i++) {
        float squared = squared_step(space, members[i]);
        if (squared > ordinary * ordinary) jump(space, members[i]);
        else longest = wits_most(longest, squared);
        measured[members[i]] = wits_space_position(space, members[i]);
    }
    return longest;
}

static void advance_odometer(wits_forecasts *forecasts, float step) {
    if (step > 0) forecasts->odometer = (forecasts->odometer + step) * (1 + 1e-6F); /* rounds up */
    if (forecasts->odometer < HIGHEST_ODOMETER) return;
    for (int i = 0; i < WITS_FORECAST_TABLES; i++)
        for (uint32_t slot = 0; slot < forecasts->tables[i].capacity; slot++)
            forecasts->tables[i].limit[slot] =
                forecasts->tables[i].limit[slot] * (1 - 2e-7F) - forecasts->odometer;
    forecasts->odometer = 0;
}

void wits_forecasts_update(wits_space *space) {
    wits_forecasts *forecasts = space->forecasts;
    const wits_tag *tags = forecasts->watched_tags.items;
    uint32_t count = forecasts->watched_tags.count;
    if (forecasts->outdated && count > 0) {
        wits_step_counts counts = {0};
        for (uint32_t i = 0; i < count; i++) sample_steps(space, tags[i], counts);
        float ordinary = longest_ordinary_step(space, counts), longest = 0;
        for (uint32_t i = 0; i < count; i++)
            longest = wits_most(longest, measure_steps(space, tags[i], ordinary));
        advance_odometer(forecasts, sqrtf(longest));
        scan(space, NULL);
    }
    forecasts->outdated = forecasts->suspended = false;
    forecasts->disturbances = forecasts->scans = 0;
}

#if WITS_X86
WITS_AVX2 static uint32_t list_wide(const uint32_t *flags, uint32_t slots, uint32_t *expired) {
    _Static_assert(WITS_FORECAST_EXPIRED == 1, "the shift makes it the sign bit");
    uint32_t count = 0;
    for (uint32_t first = 0; first < slots; first += LANES) {
        __m256i signs = _mm256_slli_epi32(_mm256_loadu_si256((const __m256i *)&flags[first]), 31);
        unsigned set = (unsigned)_mm256_movemask_ps(_mm256_castsi256_ps(signs));
        count += wits_list_lanes(set, first, expired + count);
    }
    return count;
}
#endif

uint32_t wits_forecasts_list_expired(const wits_space *space, uint32_t slots, uint32_t *expired) {
    const uint32_t *flags = space->forecast_flags;
    uint32_t slot = 0, count = 0;
#if WITS_X86
    if (space->groups->avx2) {
        slot = slots / LANES * LANES;
        count = list_wide(flags, slot, expired);
    }
#endif
    for (; slot < slots; slot++) {
        expired[count] = slot;
        count += flags[slot] & WITS_FORECAST_EXPIRED;
    }
    return count;
}

/* Stops watching the tags on which no forecast depends any more. */
static void review_tags(wits_forecasts *forecasts) {
    uint32_t wanted = 0, kept = 0;
    for (int i = 0; i < WITS_FORECAST_TABLES; i++) {
        const wits_forecast_table *table = &forecasts->tables[i];
        for (uint32_t slot = 0; slot < table->capacity; slot++)
            wanted |= table->flags[slot] & WITS_FORECAST_EXPIRED ? 0 : table->tags[slot];
    }
    for (uint32_t i = 0; i < forecasts->watched_tags.count; i++) {
        wits_tag tag = forecasts->watched_tags.items[i];
        if (wanted & wits_tag_bit(tag)) forecasts->watched_tags.items[kept++] = tag;
        else forecasts->by_tag.items[tag] = (wits_tag_watch){0};
    }
    forecasts->watched_tags.count = kept;
}

void wits_forecasts_end_tick(wits_space *space) {
    wits_forecasts *forecasts = space->forecasts;
    forecasts->outdated = true;
    if (forecasts->watched_tags.count == 0) return;
    forecasts->allowance = longest_ordinary_step(space, forecasts->placements);
    memset(forecasts->placements, 0, sizeof forecasts->placements);
    if (++forecasts->ticks % TICKS_BETWEEN_REVIEWS == 0) review_tags(forecasts);
}

static void expire_own(wits_forecasts *forecasts, uint32_t slot) {
    for (int i = 0; i < WITS_FORECAST_TABLES; i++)
        if (slot < forecasts->tables[i].capacity)
            forecasts->tables[i].flags[slot] |= WITS_FORECAST_EXPIRED;
}

/* While the forecasts are outdated, the next update sees the move. */
void wits_forecasts_note_placed(wits_space *space, uint32_t slot) {
    wits_forecasts *forecasts = space->forecasts;
    if (forecasts->outdated) return;
    float allowance = forecasts->allowance, used = forecasts->odometer + allowance;
    for (int i = 0; i < WITS_FORECAST_TABLES; i++) {
        const wits_forecast_table *table = &forecasts->tables[i];
        if (slot < table->capacity &&
            is_used_up(table, slot, wits_space_position(space, slot), used))
            table->flags[slot] |= WITS_FORECAST_EXPIRED;
    }
    if (!wits_is_watched(space, slot)) return;
    float squared = squared_step(space, slot);
    count_step(forecasts->placements, squared, 1);
    if (squared > allowance * allowance) jump(space, slot);
}

/* Forecasts know of the agent only where it was measured. */
static void disturb_in_place(wits_space *space, uint32_t slot, tag_set tags) {
    wits_vector place = space->forecasts->measured.items[slot];
    disturb(space, slot, tags, place, place);
}

void wits_forecasts_note_joining(wits_space *space, uint32_t slot, wits_tag tag) {
    wits_forecasts *forecasts = space->forecasts;
    if (tag == WITS_ANYONE) expire_own(forecasts, slot);
    if (tag == WITS_ANYONE || !wits_is_watched(space, slot))
        forecasts->measured.items[slot] = wits_space_position(space, slot);
    disturb_in_place(space, slot, with_tag(forecasts, (tag_set){0}, tag));
}

void wits_forecasts_note_leaving(wits_space *space, uint32_t slot, wits_tag tag) {
    if (tag == WITS_ANYONE) expire_own(space->forecasts, slot);
    disturb_in_place(space, slot, with_tag(space->forecasts, (tag_set){0}, tag));
}

void wits_forecasts_note_resized(wits_space *space, uint32_t slot) {
    tag_set tags = watched_tags_of(space, slot);
    expire_own(space->forecasts, slot);
    if (tags.swept) disturb_in_place(space, slot, tags);
}

void wits_forecasts_note_sweep(wits_space *space, uint32_t slot, wits_vector start) {
    tag_set tags = watched_tags_of(space, slot);
    if (tags.swept) disturb(space, slot, tags, start, wits_space_position(space, slot));
}
