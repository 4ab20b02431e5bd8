/* What minds need in order to be saved and loaded. core/world/save.h has the steps. */
#ifndef WITS_BRAIN_SAVE_H
#define WITS_BRAIN_SAVE_H

#include "core/base/archive.h"
#include "core/brain/brain.h"
#include "core/brain/hash.h"

/* A machine that some agent has. */
typedef struct wits_saved_machine {
    /* When saving, the machine itself. When loading, its outline: the states, senses and tree nodes
     * in their old order, with no scripts. Giving a state there another `name` renames it. */
    wits_machine *saved;
    wits_machine *current; /* when loading: the world's machine that takes its agents */
} wits_saved_machine;

/* A value that the world refers to. */
typedef struct wits_saved_value {
    wits_value value;
    /* When saving, where it was first met. */
    uint32_t agent;     /* an id */
    bool is_remembered; /* it is what a memory is about, and `payload` says nothing */
    wits_payload payload;
} wits_saved_value;

typedef struct wits_save {
    wits_archive archive;
    WITS_ARRAY(wits_saved_machine) machines;
    WITS_ARRAY(wits_saved_value) values; /* each once */
    /* When loading: a reference for the front end to fill in later, or 0 without memory. It gets
     * the scripts' host. */
    wits_value (*new_value)(void *host);

    /* The rest is the core's own. */
    struct wits_world *world;
    wits_brains *brains;
    WITS_ARRAY(uint32_t) value_numbers;   /* by wits_value: its place in `values`, from 1 */
    WITS_ARRAY(uint32_t) machine_numbers; /* likewise, by the machine's index */
} wits_save;

#endif
