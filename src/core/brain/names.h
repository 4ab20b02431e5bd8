/* Marks the names and tags that machines and minds use, for world/names.c to keep. */
#ifndef WITS_BRAIN_NAMES_H
#define WITS_BRAIN_NAMES_H

#include "core/brain/brain.h"

/* Marks those of the machine and of its replacements. It may be NULL, or half read. */
void wits_machine_mark_names(const wits_machine *machine, wits_names *names, wits_names *tags);
/* Marks what it uses besides its machine, and its machine too if that has been superseded. */
void wits_mind_mark_names(const wits_mind *mind, wits_names *tags);

#endif
