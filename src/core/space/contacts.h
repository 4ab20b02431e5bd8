/* Who nearly touches whom, for a whole crowd at once.
 *
 * The neighbour index answers any query about any points. This asks less and is several times
 * quicker: cells are as wide as the longest reach, so nine of them hold every answer, and answers
 * are not ranked. The plane is wrapped round a table of cells, so empty space costs nothing. */
#ifndef WITS_SPACE_CONTACTS_H
#define WITS_SPACE_CONTACTS_H

#include "core/space/space.h"

/* The arrays of bodies are in order of cell. */
typedef struct wits_contacts {
    WITS_ARRAY(float) x, y, radius;
    WITS_ARRAY(uint32_t) slots;
    WITS_ARRAY(uint32_t) homes;  /* each body's cell, in the order of the space's members */
    WITS_ARRAY(uint32_t) starts; /* by cell */
    double cells_per_metre;
    uint32_t last_cell, row_stride;
    bool avx2;
} wits_contacts;

/* The most bodies that a search looks at, and the room that it needs to list them. */
enum { WITS_MOST_CONTACTS = 144, WITS_CONTACT_ROOM = WITS_MOST_CONTACTS + 16 };

#define WITS_TOO_CROWDED UINT32_MAX

/* Sorts the solid bodies into cells, for searches up to that gap. False without memory. */
bool wits_contacts_build(wits_contacts *contacts, const wits_space *space, float widest_gap);
void wits_contacts_release(wits_contacts *contacts, const wits_allocator *allocator);

/* Lists the slots of the others whose rims are within `gap` of this body's, and counts them. It may
 * miss a large body, and must not be asked about one. It gives up with WITS_TOO_CROWDED in
 * overcrowded cells. */
uint32_t wits_contacts_find(const wits_contacts *contacts, const wits_space *space, uint32_t slot,
                            float gap, uint32_t found[WITS_CONTACT_ROOM]);

#endif
