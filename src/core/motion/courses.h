/* A steering body need not solve ORCA in every tick. It looks round ten times a second, and holds
 * its course in between. It remembers the few who could touch it meanwhile, and looks again early
 * if one of those gets in its way, if its intentions change, or if somebody appears nearby. */
#ifndef WITS_MOTION_COURSES_H
#define WITS_MOTION_COURSES_H

#include "core/motion/threats.h"

enum { WITS_MOST_CLOSE = 3 };

/* What a body decided when it last looked round. */
typedef struct wits_course {
    wits_vector intended, velocity;  /* before and after avoidance */
    uint64_t until;                  /* the tick at which it looks again */
    uint32_t close[WITS_MOST_CLOSE]; /* the slots of those who could touch it before then */
    uint32_t close_count;
} wits_course;

/* Ends the courses that a spawn or a teleport has spoilt. Call it at the start of a step. */
void wits_prepare_courses(wits_motion *motion);
/* Chooses the velocities of a block's bodies that hold their course, once they have their desired
 * ones, and takes them out of WITS_LOOKING. */
void wits_hold_courses(wits_motion *motion, uint32_t block);
/* Has the body keep to the velocity for as long as its threats allow. */
void wits_set_course(wits_motion *motion, uint32_t slot, wits_vector velocity,
                     const wits_threats *threats);

static inline void wits_end_course(wits_motion *motion, uint32_t slot) {
    if (slot < motion->courses.capacity) motion->courses.items[slot].until = 0;
}

/* For a body that has appeared, jumped, grown or become faster, which no course allowed for. */
static inline void wits_note_surprise(wits_motion *motion, uint32_t slot) {
    wits_include(motion, WITS_SURPRISING, slot, true);
}

#endif
