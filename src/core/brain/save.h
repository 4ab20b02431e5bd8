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
    bool is_remembered; /* it is a despawned agent in a memory, and `payload` says nothing */
    wits_payload payload;
} wits_saved_value;

typedef struct wits_save {
    wits_archive archive;
    WITS_ARRAY(wits_saved_machine) machines;
    WITS_ARRAY(wits_saved_value) values; /* each once */
    /* When loading, by slot, up to its capacity: 0, or a value that is to stand for the agent. */
    WITS_ARRAY(wits_value) agent_values;
    /* When loading: a reference for the front end to fill in later, or 0 without memory. It gets
     * the scripts' host. */
    wits_value (*new_value)(void *host);

    /* The rest is the core's own. */
    wits_brains *brains;
    WITS_ARRAY(uint32_t) value_numbers;   /* by wits_value: its place in `values`, from 1 */
    WITS_ARRAY(uint32_t) machine_numbers; /* likewise, by the machine's index */
    wits_value placeholder;               /* stands for every script of an outline */
    void *(*transfer_order)(wits_archive *archive, uint32_t slot,
                            void *order); /* a suspended one */
    struct wits_undo *undo;               /* what restoring has replaced */
} wits_save;

/* Here and in the other parts of the core, `transfer` writes a thing or reads it, as the archive
 * does. Reading fills in a thing that is all zero, and leaves it safe to destroy if it fails. */

/* save_outline.c. Reading gives a new machine, or NULL. */
wits_machine *wits_transfer_outline(wits_save *save, wits_machine *machine);
/* Whether a mind of the one is, just as it stands, a mind of the other. */
bool wits_outline_fits(const wits_machine *outline, const wits_machine *current);
/* Tells `current` which of its states and rules continue those of the outline, as for a swap. */
void wits_match_outline(const wits_machine *outline, wits_machine *current);

/* save_mind.c. A value that was read is the caller's to release. */
wits_value wits_transfer_value(wits_save *save, wits_saved_value value);
wits_value wits_restored_agent_value(wits_save *save, uint32_t slot);
void wits_transfer_mind(wits_save *save, wits_mind *mind);
/* The state and the tree node of a claim's scope, whose agent has this mind. */
void wits_transfer_scope(wits_save *save, const wits_mind *mind, wits_scope *scope);
/* Moves a mind from an outline that has been matched to the current machine. */
void wits_mind_leave_outline(wits_mind *mind);
/* Starts the coroutines of active states that were waiting at the save. It drains the queue. */
void wits_mind_restart_coroutines(wits_mind *mind);

/* memories.c */
void wits_transfer_memories(wits_save *save, const wits_mind *mind);

#endif
