/* avoid = "push". Moving out of overlaps is not enough: a crowd that all wants one spot would press
 * its middle flat, and shake. So a body also does not walk into those that it queues behind.
 *
 * Each lane of a vector is one pusher, and all meet their first neighbour, then their second. */
#include "core/motion/push_simd.h"

#include "core/motion/linear_program_simd.h"

#define SLOP 1e-3F     /* the overlap that walking may cause, so that bodies do come to touch */
#define DEFERENCE 0.8F /* how much more than half of an overlap falls to the one behind */

/* The fields of wits_figure, in their order. */
typedef union figures {
    struct {
        floats x, y, wish_x, wish_y, radius;
        masks id, leader, queue;
    };
    floats words[LANES];
} figures;

typedef struct pushers {
    figures self;
    floats goal_x, goal_y;
    floats train_x, train_y;
    floats out_x, out_y, overlaps; /* the sum of the ways out, and their number */
    floats company;                /* the number of neighbours */
    masks head_on;                 /* it walks straight at one of them */
    wits_lane_limits limits;
} pushers;

typedef struct meeting {
    figures other;
    masks real;            /* a lane whose neighbours have run out meets itself */
    floats away_x, away_y; /* a unit vector from the other body to this one */
    floats touching, gap;
    masks ahead, behind; /* in this one's queue. One that is neither is shoved aside. */
} meeting;

WITS_ALWAYS_INLINE void load(const wits_huddle *huddle, const uint32_t *places, size_t stride,
                             figures *into) {
#pragma GCC unroll 8
    for (size_t lane = 0; lane < LANES; lane++)
        into->words[lane] = *(const floats *)&huddle->figures[places[lane * stride]];
    transpose(into->words);
}

/* The velocity that a leader's whole train can count on each other to share. Without it they would
 * have to set off one after another. */
static inline wits_vector train_velocity(const wits_motion *motion, uint32_t slot, bool is_led) {
    const wits_mover *mover = &motion->movers[slot];
    if (!is_led || mover->leg != WITS_LEG_LAST) return (wits_vector){0};
    return wits_shorten(wits_velocity(motion, mover->task.target.agent.slot), motion->speed[slot]);
}

WITS_ALWAYS_INLINE void begin(const wits_motion *motion, const wits_huddle *huddle, pushers *all) {
    load(huddle, huddle->selves, 1, &all->self);
    floats goal_x = {0}, goal_y = {0}, train_x = {0}, train_y = {0};
#pragma GCC unroll 8
    for (int lane = 0; lane < LANES; lane++) {
        uint32_t slot = huddle->slots[lane];
        bool is_led = huddle->figures[huddle->selves[lane]].leader != 0;
        wits_vector train = train_velocity(motion, slot, is_led);
        goal_x[lane] = motion->goal_x[slot], goal_y[lane] = motion->goal_y[slot];
        train_x[lane] = train.x, train_y[lane] = train.y;
    }
    all->goal_x = goal_x, all->goal_y = goal_y;
    all->train_x = train_x, all->train_y = train_y;
    all->out_x = all->out_y = all->overlaps = all->company = ALL(0);
    all->head_on = (masks){0};
    all->limits.count = 0;
    all->limits.speed = all->self.wish_x * all->self.wish_x + all->self.wish_y * all->self.wish_y;
    RAISE(all->limits.speed, train_x * train_x + train_y * train_y);
    take_roots(&all->limits.speed);
}

WITS_ALWAYS_INLINE void measure(const figures *self, meeting *met) {
    floats dx = self->x - met->other.x, dy = self->y - met->other.y, distance = dx * dx + dy * dy;
    take_roots(&distance);
    masks apart = BELOW(ALL(WITS_SAME_SPOT), distance);
    floats inverse = WHERE(apart, 1 / distance);
    met->real = DIFFERENT(self->id, met->other.id);
    met->away_x = dx * inverse, met->away_y = dy * inverse;
    met->touching = self->radius + met->other.radius;
    LOWER(met->touching, ALL(WITS_FARTHEST));
    met->gap = distance - met->touching;

    masks stacked = met->real & ~apart;
    if (!any_lane(&stacked)) return;
    for (int lane = 0; lane < LANES; lane++) {
        if (!stacked[lane]) continue;
        wits_vector away = wits_parting(self->id[lane], met->other.id[lane]);
        met->away_x[lane] = away.x, met->away_y[lane] = away.y;
    }
}

/* Each rule overrides those before it. Both bodies come to the same verdict. */
WITS_ALWAYS_INLINE void rank(const pushers *all, meeting *met) {
    const figures *self = &all->self, *other = &met->other;
    /* Going the same way, the one in front is ahead. */
    masks queued = BELOW(ALL(0), self->wish_x * other->wish_x + self->wish_y * other->wish_y);
    masks ahead = BELOW(met->away_x * (self->wish_x + other->wish_x) +
                            met->away_y * (self->wish_y + other->wish_y),
                        ALL(0));
    /* With the same goal, the nearer is, or else the older. */
    masks rivals = ~DIFFERENT(self->queue, other->queue) & DIFFERENT(self->queue, WITS_NO_QUEUE);
    floats theirs_x = other->x - all->goal_x, theirs_y = other->y - all->goal_y;
    floats lead = met->away_x * ((self->x - all->goal_x) + theirs_x) +
                  met->away_y * ((self->y - all->goal_y) + theirs_y);
    masks level = ~BELOW(lead + 0, ALL(0)); /* adding 0 makes -0 a tie too */
    masks nearer = BELOW(ALL(0), lead) | (level & SIGN(other->id - self->id));
    ahead = (rivals & nearer) | (~rivals & ahead);
    /* A leader is ahead of its train, and so is anyone who does not give way. */
    masks follows = ~DIFFERENT(other->leader, self->id);
    masks leads = ~DIFFERENT(self->leader, other->id) | ~DIFFERENT(other->queue, WITS_GIVES_NO_WAY);
    met->ahead = leads | (~follows & (queued | rivals) & ahead);
    met->behind = ~met->ahead & (follows | queued | rivals);
}

/* The body may go half of the way to the other, since the other may take the rest. */
WITS_ALWAYS_INLINE void keep_behind(pushers *all, const meeting *met, float ticks_per_second) {
    const figures *self = &all->self;
    /* The order itself stops the body at its leader. */
    masks obstacle = met->real & DIFFERENT(self->leader, met->other.id);
    masks companion = DIFFERENT(self->leader, 0) & ~DIFFERENT(self->leader, met->other.leader);
    floats room = met->gap + SLOP * met->touching;
    RAISE(room, ALL(0));
    floats least = WHERE(companion, all->train_x * met->away_x + all->train_y * met->away_y) -
                   room * (ticks_per_second / 2);
    all->limits.items[all->limits.count++] =
        (wits_lane_limit){met->away_x, met->away_y,
                          CHOOSE(obstacle & (met->ahead | companion), least, ALL(WITS_NO_LIMIT))};

    floats closing = -(met->away_x * self->wish_x + met->away_y * self->wish_y);
    floats squared_speed = self->wish_x * self->wish_x + self->wish_y * self->wish_y;
    all->head_on |= obstacle & ~met->behind & BELOW(ALL(0), closing) &
                    BELOW(0.9998F * squared_speed, closing * closing);
}

WITS_ALWAYS_INLINE void note_overlap(pushers *all, const meeting *met) {
    masks overlapping = met->real & BELOW(met->gap, ALL(0));
    floats share = 1 + WHERE(met->ahead, ALL(DEFERENCE)) - WHERE(met->behind, ALL(DEFERENCE));
    floats depth = WHERE(overlapping, -met->gap * share);
    all->out_x += met->away_x * depth, all->out_y += met->away_y * depth;
    all->overlaps += WHERE(overlapping, ALL(1));
    all->company += WHERE(met->real, ALL(1));
}

WITS_ALWAYS_INLINE void walk(const pushers *all, floats *x, floats *y) {
    floats wish_x = all->self.wish_x, wish_y = all->self.wish_y;
    /* Meeting a lone body dead ahead, it would have no side to slide off to. */
    masks veers = all->head_on & BELOW(all->company, ALL(2));
    *x = CHOOSE(veers, wish_x * 0.995F - wish_y * 0.0998F, wish_x);
    *y = CHOOSE(veers, wish_y * 0.995F + wish_x * 0.0998F, wish_y);
    masks walks = BELOW(ALL(0), wish_x * wish_x + wish_y * wish_y);
    wits_lane_limits_solve(&all->limits, &walks, x, y);
}

WITS_ALWAYS_INLINE void push(const wits_motion *motion, wits_huddle *huddle) {
    float ticks_per_second = 1 / motion->tick;
    pushers all;
    begin(motion, huddle, &all);
    /* Two loops, since in one the processor would wait for each root and division. */
    meeting meetings[WITS_MOST_ENCOUNTERS];
    for (uint32_t i = 0; i < huddle->most_others; i++) {
        load(huddle, &huddle->others[0][i], WITS_CONTACT_ROOM, &meetings[i].other);
        measure(&all.self, &meetings[i]);
    }
    for (uint32_t i = 0; i < huddle->most_others; i++) {
        rank(&all, &meetings[i]);
        keep_behind(&all, &meetings[i], ticks_per_second);
        note_overlap(&all, &meetings[i]);
    }
    floats x, y;
    walk(&all, &x, &y);
    /* Everyone moves at once, so each takes less of its overlaps the more it has. */
    RAISE(all.overlaps, ALL(2));
    LOWER(all.overlaps, ALL(4));
    floats haste = ticks_per_second / all.overlaps;
    x += all.out_x * haste, y += all.out_y * haste;
    for (uint32_t lane = 0; lane < huddle->size; lane++)
        huddle->chosen[lane] = wits_tame((wits_vector){x[lane], y[lane]});
}

#if WITS_X86
WITS_AVX2 static void push_wide(const wits_motion *motion, wits_huddle *huddle) {
    push(motion, huddle);
}
#endif

void wits_huddle_push(const wits_motion *motion, wits_huddle *huddle) {
#if WITS_X86
    if (motion->avx2) {
        push_wide(motion, huddle);
        return;
    }
#endif
    push(motion, huddle);
}
