/* A mind's perceptions, and the sense `aware`: see perception.c. */
#ifndef WITS_BRAIN_PERCEPTION_H
#define WITS_BRAIN_PERCEPTION_H

#include "core/brain/mind.h"

/* Works out their ranges and fields of view. False after a fault. */
bool wits_perceptions_arm(wits_mind *mind);
/* Whether the mind will be woken when anyone comes into view, and so need not look. */
bool wits_perceptions_are_watched(wits_mind *mind);
void wits_perceive(wits_mind *mind);
bool wits_is_aware(wits_sensing *sensing, const wits_sense *sense, double level,
                   wits_value *finding);

#endif
