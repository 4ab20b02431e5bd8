/* Stops transitions that cause each other without end. */
#include <stdio.h>

#include "core/brain/mind.h"

enum { LONGEST_SHOWN = 12 };

typedef struct message {
    char text[512];
    size_t length;
} message;

static void append(message *out, const char *before, const char *name) {
    size_t room = sizeof out->text - out->length;
    size_t written = (size_t)snprintf(out->text + out->length, room, "%s%s", before, name);
    out->length += written < room ? written : room - 1;
}

/* Where the last round of the cycle begins in the log; the log's count if it has nothing from this
 * tick. */
static uint32_t start_of_cycle(const wits_mind *mind) {
    const wits_transition_log *log = &mind->log;
    uint32_t count = wits_transition_log_count(log), start = count;
    while (start > 0 && count - start < LONGEST_SHOWN &&
           wits_transition_log_at(log, start - 1)->tick == mind->brains->now) {
        start--;
        if (wits_transition_log_at(log, start)->from == wits_transition_log_at(log, count - 1)->to)
            break;
    }
    return start;
}

static void describe_cycle(const wits_mind *mind, wits_name event, message *out) {
    const wits_names *names = &mind->brains->names;
    const wits_transition_log *log = &mind->log;
    uint32_t count = wits_transition_log_count(log), start = start_of_cycle(mind);
    if (start < count)
        append(out, ": ", wits_names_text(names, wits_transition_log_at(log, start)->from));
    for (uint32_t i = start; i < count; i++)
        append(out, " -> ", wits_names_text(names, wits_transition_log_at(log, i)->to));
    if (!event) return;
    append(out, ", on event '", wits_names_text(names, event));
    append(out, "'", "");
}

bool wits_loop_guard_step(wits_mind *mind, wits_name event) {
    uint32_t longest = wits_loop_limit(mind->brains);
    if (++mind->brains->chain_length <= longest) return true;
    mind->brains->loops_stopped++;
    message out;
    out.length = (size_t)snprintf(
        out.text, sizeof out.text,
        "a cycle of more than %u transitions, each caused by the one before", (unsigned)longest);
    describe_cycle(mind, event, &out);
    mind->brains->chain_length = 0; /* events from the fault's listener start a new chain */
    wits_mind_fault(mind, mind->last_leaf, out.text);
    return false;
}
