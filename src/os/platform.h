/* What the executable needs of the operating system, beyond libuv and core/base/os.h. */
#ifndef WITS_OS_PLATFORM_H
#define WITS_OS_PLATFORM_H

#include <stdbool.h>
#include <stdio.h>

/* Signals have their POSIX numbers everywhere, since those decide the exit status. */
enum { WITS_SIGINT = 2, WITS_SIGPIPE = 13, WITS_SIGTERM = 15 };

/* Readies the standard streams for UTF-8 and colour codes. Call it before any file is opened. */
void wits_prepare_streams(void);

/* From now on a request to stop is only noted, and calls `wits_interrupt_soon` unless it is a
 * closed pipe. A second Ctrl-C ends the process at once. */
void wits_catch_signals(void);
/* The first such request, or 0. */
int wits_stop_signal(void);
const char *wits_signal_name(int number);
/* Between a call with true and one with false, a write to a closed pipe does nothing but fail. */
void wits_ignore_closed_pipes(bool ignore);

void wits_end_with_parent(void);
void wits_keep_from_children(int descriptor);

/* For this process's `getenv`, and for its children. */
bool wits_set_variable(const char *name, const char *value);

/* Gives a file the owner and permissions of another, if that exists, and as far as it may. */
void wits_copy_access(const char *model, FILE *file);

#endif
