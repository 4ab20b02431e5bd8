/* Finds the bodies that have nobody close, several times quicker than a search round each would. */
#ifndef WITS_SPACE_LONERS_H
#define WITS_SPACE_LONERS_H

#include "core/space/contacts.h"

#define WITS_LONER (-1.0F)

/* Gives each place a mark: WITS_LONER, or else 0. No other solid body has its rim within `gap` of a
 * loner's. Only solid bodies are loners, and how many of those that qualify are found depends on
 * the processor. */
void wits_mark_loners(const wits_contacts *contacts, float gap, float *marks);
/* Takes the mark from all whose rims are within `gap` of this body's. False if they are too many.
 */
bool wits_unmark_loners_near(const wits_contacts *contacts, uint32_t place, float gap,
                             float *marks);

#endif
