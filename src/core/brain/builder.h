/* Fills in a machine from wits_machine_create, for the Lua and the C front end alike. It keeps the
 * arrays' spans and sizes right, and checks each piece; wits_machine_compile then checks the whole.
 *
 * The first state stands for the machine. Give each state its rules, then its other edges, then its
 * tree. A piece is added before its callbacks are filled in, so that the machine owns each one at
 * once, and a pointer to it lasts until the next of its kind is added. NULL comes with an error. */
#ifndef WITS_BRAIN_BUILDER_H
#define WITS_BRAIN_BUILDER_H

#include "core/base/error.h"
#include "core/brain/kinds.h"

wits_state *wits_begin_state(wits_machine *machine, wits_name name, wits_error *error);
bool wits_add_initial(wits_machine *machine, wits_name state, wits_error *error);
bool wits_end_state(wits_machine *machine, wits_error *error);

/* These go in the first state, before its edges. A `sees` goes between `begin` and `end`. */
wits_perception *wits_begin_perception(wits_machine *machine, wits_error *error);
bool wits_end_perception(wits_machine *machine, wits_error *error);

/* If it is `sensed`, its sense comes next. */
wits_edge *wits_add_edge(wits_machine *machine, wits_name event, bool sensed, bool back,
                         wits_error *error);
bool wits_add_target(wits_machine *machine, wits_name state, wits_error *error);

/* The arguments start out as their defaults. Operands and children go between `begin` and `end`.
 * `senses` are a machine's, or those that a coroutine awaits. `depth` counts from 1. */
wits_sense *wits_begin_sense(const wits_allocator *allocator, wits_senses *senses,
                             wits_sense_kind kind, size_t operands, int depth, wits_error *error);
bool wits_end_sense(wits_senses *senses, uint32_t index, wits_error *error);
wits_node *wits_begin_node(wits_machine *machine, wits_node_kind kind, size_t children, int depth,
                           wits_error *error);
bool wits_end_node(wits_machine *machine, uint32_t index, wits_error *error);

#endif
