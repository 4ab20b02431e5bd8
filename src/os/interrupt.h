/* Ends a request that keeps a run from stopping after Ctrl-C: a long tick, load or redo.
 *
 * A run first gets half a second to stop between ticks, with its results. Then a script is left at
 * its next instruction, and a little later anything else, wherever it is. */
#ifndef WITS_OS_INTERRUPT_H
#define WITS_OS_INTERRUPT_H

#include <stdbool.h>

/* Until the thread that makes the requests has called this, the others do nothing. */
void wits_allow_interrupts(void);

/* Starts the half second, unless it has started. Safe in a signal handler, on any thread. */
void wits_interrupt_soon(void);
void wits_cancel_interrupt(void);
bool wits_is_interrupted(void);

#endif
