/* How bodies got to where they are: each one's sweep, which is the segment that it covered in the
 * last tick, and the velocity that a driven body's positions imply. */
#ifndef WITS_MOTION_SWEEPS_H
#define WITS_MOTION_SWEEPS_H

#include "core/motion/motion.h"

enum { WITS_MOST_LONG_SWEEPS = 64 };

/* The latest move of a driven body. Its own velocity is what its order wants, since a host that
 * read back its own moves would never stop making them. */
typedef struct wits_drive {
    wits_vector start;     /* NaN after a teleport */
    wits_vector velocity;  /* as other bodies see it */
    uint64_t tick;         /* motion's count of ticks at the move */
    uint64_t engine_until; /* before this tick, an engine is taken to be moving the body */
    uint16_t interval;     /* ticks since the move before, and for how many the velocity lasts */
    bool velocity_given;   /* by the host, so the move does not decide it */
    bool after_senses; /* some minds had already looked, so the sweep lasts into the next tick */
} wits_drive;

typedef struct wits_sweeps {
    bool wanted, out_of_memory;
    bool sensing;                        /* minds have begun to look in this tick */
    WITS_ARRAY(float) start_x, start_y;  /* by slot; NaN after a spawn or a teleport */
    float longest, longest_after_senses; /* bounds on the sweeps that are not listed */
    /* Bodies that went far. Listing them keeps everyone's searches short. */
    uint32_t long_count, long_slots[WITS_MOST_LONG_SWEEPS];
} wits_sweeps;

/* Has sweeps recorded from now on. False if there was no memory for those of the last tick. */
bool wits_want_sweeps(wits_motion *motion);
/* The gap within which two bodies count as touching. One that avoids is kept out of overlaps, so
 * without it rounding would decide whether it touches those that it rests against. */
float wits_contact_gap(const wits_motion *motion, uint32_t slot, uint32_t other);
/* Whether the two bodies came into contact, and began to part again, within the last tick. */
bool wits_sweeps_cross(const wits_motion *motion, uint32_t slot, uint32_t other);
/* How far from the body's rim that of another can be, which counts as touching it: by a sweep that
 * crosses this one's, or by being within wits_contact_gap. */
float wits_sweeps_margin(const wits_motion *motion, uint32_t slot);
/* Has those whom the body's sweep may cross look again. Forecasts follow positions, so call it when
 * a sweep starts to matter for any reason but a move along it. */
void wits_sweep_announce(wits_motion *motion, uint32_t slot);
uint64_t wits_sweep_hash(const wits_motion *motion, uint32_t slot, uint64_t hash);

/* The stages of a tick: before minds look, just before bodies move, and after they have. */
void wits_sweeps_begin_sensing(wits_motion *motion);
void wits_sweeps_begin_step(wits_motion *motion);
void wits_sweeps_end_step(wits_motion *motion, float longest_step);

/* The body is where it is without having travelled there. */
void wits_note_teleport(wits_motion *motion, uint32_t slot);
/* The host has placed a driven body that was at `from`, or has given it that velocity. */
void wits_note_driven_move(wits_motion *motion, uint32_t slot, wits_vector from, bool by_engine);
void wits_note_driven_velocity(wits_motion *motion, uint32_t slot, wits_vector velocity);
wits_vector wits_driven_velocity(const wits_motion *motion, uint32_t slot);
/* Whether a driven body's latest move took it past the point, no farther than `miss` to one side.
 */
bool wits_drove_past(const wits_motion *motion, uint32_t slot, wits_vector point, float miss);

#endif
