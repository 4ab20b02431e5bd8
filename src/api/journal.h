/* The journal: what a host does to its world, as the bytes that a recording keeps
 * (docs/recording-format.md). Writing never fails a call. Without memory it sets `failed`, and the
 * recorder then stops.
 *
 * A call of the C API is written as the Lua method that does the same. So a recording needs only
 * the released Lua API to play. Lua's own values are written by wits/recording/objects.lua. */
#ifndef WITS_API_JOURNAL_H
#define WITS_API_JOURNAL_H

#include "core/world/body.h"
#include "wits/wits.h"

typedef struct wits_journal {
    wits_allocator allocator;
    WITS_ARRAY(char) bytes;
    bool failed;
    bool host_has_control; /* no script is running, or one is waiting for the host's function */

    /* The run of moves at the end of the bytes, if its end is theirs. */
    uint32_t run_start, run_end, run_length, run_settings;
    bool run_is_in_order;
    wits_id last_moved;
    uint32_t in_order; /* how many of the latest moves were each of the next id */
} wits_journal;

void wits_journal_bytes(wits_journal *journal, const void *bytes, size_t length);
void wits_journal_clear(wits_journal *journal);

/* As wits_set_position does. */
void wits_journal_place(wits_journal *journal, wits_id agent, wits_vector position);
/* As agent:set does. `given` has a bit for each of WITS_BODY_SETTINGS. */
void wits_journal_set(wits_journal *journal, const wits_world *world, wits_id agent,
                      const wits_body_settings *settings, uint32_t given);
/* As assigning to one of an agent's fields does. */
void wits_journal_assign(wits_journal *journal, wits_id agent, const char *name,
                         const wits_variant *value);

/* A call is its start, its values with the receiver first, and its end. A table is its start, its
 * keys and values by turns, and its end. */
void wits_journal_call(wits_journal *journal, const char *method);
void wits_journal_table(wits_journal *journal);
void wits_journal_end(wits_journal *journal);
void wits_journal_world(wits_journal *journal);
/* NULL, or the agent 0, is nil. */
void wits_journal_agent(wits_journal *journal, wits_id agent);
void wits_journal_string(wits_journal *journal, const char *text);
void wits_journal_text(wits_journal *journal, const void *bytes, size_t length);
void wits_journal_variant(wits_journal *journal, const wits_variant *variant);
void wits_journal_boolean(wits_journal *journal, bool boolean);
void wits_journal_integer(wits_journal *journal, int64_t integer);
void wits_journal_number(wits_journal *journal, double number);
/* These two write keys and values of a table. */
void wits_journal_coordinates(wits_journal *journal, wits_vector point);
void wits_journal_settings(wits_journal *journal, const wits_world *world,
                           const wits_body_settings *settings, uint32_t given);

#endif
